"""Makes the plan for a move, and checks its great battles against the game's own odds."""

from collections.abc import Sequence
from math import log
from random import Random
from typing import Any

from grandfront.bots.general.build_model import build_model
from grandfront.bots.general.evaluation.weights import Weights
from grandfront.bots.general.model import unit_rows
from grandfront.bots.general.search.local_search import LocalSearch
from grandfront.bots.general.search.plan import Plan
from grandfront.bots.general.search.to_actions import army, planned_units
from grandfront.errors import GrandfrontError
from grandfront.plugin import Space, State, View
from grandfront.standard.combat.pending_battles import defenders_in
from grandfront.standard.economy.factories import Line

GREAT_BATTLE = 50  # the money that it takes into one
TRIALS = 150
SURPRISE = 0.5  # in standard deviations: an estimate that is further out calls for a new plan


class Planner:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._basis: tuple[Any, ...] = ()
        self._plan: Plan | None = None

    def plan(self, state: State, lines: Sequence[Line], combat: bool, recruits: list[int]) -> Plan:
        """The plan behind the purchase is taken up again for the combat move, if nothing else has changed."""
        slots = state.raw("owner"), state.raw("relations")
        basis = combat, state.rules, state["round"], state.power, state.tables, lines, unit_rows(state), slots
        if fresh := basis != self._basis or self._plan is None:
            self._basis, self._plan = basis, Plan(build_model(state, state.power, lines, self._weights, combat=combat))
        assert self._plan is not None
        self._plan.recruit(recruits)
        LocalSearch(self._plan).improve(fresh)
        if fresh and not combat and self._weights["effort"] > 1:
            LocalSearch(self._plan).improve(False)
        return self._plan


def _lead(chance: float) -> float:
    """About the standard deviations by which a side with this chance leads."""
    chance = min(max(chance, 0.02), 0.98)
    return round(log(chance / (1 - chance)) / 1.7, 2)


def _true_chance(view: View, plan: Plan, space: Space, rng: Random) -> float:
    state, defence = view.state, dict[str, dict[str, int]]()
    units = [unit for unit in planned_units(state, plan) if (unit.mission or unit.space) is space and unit.id]
    attack = army(unit for unit in units if unit.type.domain != "land" or space.kind == "land")
    for unit in defenders_in(state, space):
        counts = defence.setdefault(unit.owner.name, {})
        counts[unit.type.name] = counts.get(unit.type.name, 0) + 1
    keywords = {"attacker": view.power, "where": space.name, "trials": TRIALS, "seed": rng.getrandbits(32)}
    return view.odds(attack, defence, **keywords).attacker_wins


def check_great_battles(view: View, plan: Plan, rng: Random) -> None:
    """A rule may favour one side in ways that no rating shows, as one that holds only in some places does."""
    surprised = False
    for index, chance, stake, _ in plan.attacks():
        space = view.state.world.spaces[index]
        if stake >= GREAT_BATTLE and chance < 0.99 and not view.state.units(space, view.state.power):
            try:
                error = _lead(_true_chance(view, plan, space, rng)) - _lead(chance)
            except GrandfrontError:
                continue
            if error < -SURPRISE:
                plan.correct(index, error)
                surprised = True
    if surprised:
        LocalSearch(plan).improve(False)
