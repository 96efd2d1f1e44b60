"""The default bot. It plans a whole turn by search, over estimates that it takes from the ruleset's own odds."""

from collections.abc import Iterator, Mapping
from random import Random
from typing import Any

from grandfront.bots.general import battles, production
from grandfront.bots.general.briefing import Staff
from grandfront.bots.general.orders import Attempt, attack_orders, march_orders
from grandfront.bots.general.plan import Plan
from grandfront.bots.general.search import Search
from grandfront.bots.general.theatre import unit_rows
from grandfront.play.view import View
from grandfront.standard.factories import Factories
from grandfront.standard.terrain import Terrain

MOST_ADVICE = 200
IN_BATTLE = {"retreat": battles.retreats, "casualties": battles.casualties, "engagement": battles.engagements}
PLANNED = ("bid", "purchase", "combat-move", "noncombat-move", "placement")


class GeneralBot:
    def __init__(self) -> None:
        self._staff = Staff()
        self._moment: tuple[Any, ...] = ()
        self._agenda: list[Iterator[Attempt]] = []
        self._advice_left = 0
        self._draft: tuple[Any, Plan] | None = None

    def choose(self, view: View, rng: Random) -> str | Mapping[str, Any]:
        decision, state = view.decision, view.state
        assert decision is not None
        self._view, self._rng = view, rng
        moment = state.rules, state["round"], state.power, state["phase"], decision.power, decision.kind
        if moment != self._moment:
            self._moment, self._advice_left = moment, MOST_ADVICE
            self._agenda = [self._phase(decision.kind)] if decision.kind in PLANNED else []
        if decision.kind not in PLANNED:
            self._agenda = [self._advised(), *([IN_BATTLE[decision.kind](view)] if decision.kind in IN_BATTLE else [])]
            self._agenda.reverse()
        while self._agenda:
            attempt = next(self._agenda[-1], None)
            if attempt is None:
                self._agenda.pop()
            elif decision.allows(attempt.action):
                return attempt.action
            else:
                self._agenda.append(iter(attempt.otherwise))
        return decision.default

    def _advised(self, only_first: bool = False) -> Iterator[Attempt]:
        """The plugins' advice, asked for afresh after each piece that is taken."""
        view = None
        while view is not self._view:
            view = self._view
            for advice in view.advice:
                if view is self._view and advice.worth > 0 and self._advice_left and (advice.first or not only_first):
                    self._advice_left -= 1
                    yield Attempt(advice.action)

    def _plan(self, combat: bool, passes: int) -> Plan:
        """The plan on which the purchase was based is taken up again, if it is still for this position."""
        state = self._view.state
        lines = Factories(state).lines
        basis = combat, state.rules, state["round"], state.power, state.tables, lines, unit_rows(state)
        basis += state.raw("owner"), state.raw("relations")
        fresh = self._draft is None or self._draft[0] != basis
        if self._draft is None or fresh:
            self._draft = basis, Plan(self._staff.brief(state, state.power, lines, combat=combat))
        plan = self._draft[1]
        plan.recruit(production.waiting(state))
        Search(plan).improve(passes if fresh else 1, fresh)
        return plan

    def _phase(self, kind: str) -> Iterator[Attempt]:
        """It is resumed after each action, so it reads the newest view at each step."""
        yield from self._advised(only_first=True)
        if kind == "purchase":
            yield from self._advised()  # the plan would leave no money for it
            yield from production.repairs(self._view)
            yield from production.purchases(self._view.state, self._plan(True, 1))
        elif kind == "bid":
            state = self._view.state
            yield from production.bid_placements(state, state.world.power(self._view.power), self._staff)
        elif kind == "placement":
            yield from production.placements(self._view.state, self._staff)
        elif kind == "combat-move":
            state = self._view.state
            yield from attack_orders(Terrain(state, state.power), self._plan(True, 2))
        else:
            yield from march_orders(self._view.state, self._plan(False, 2))
        yield from self._advised()
