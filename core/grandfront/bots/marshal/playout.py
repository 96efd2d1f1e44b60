"""Plays the rest of a turn under the real rules, and scores the position by the enemy's best replies."""

from collections import defaultdict
from random import Random
from typing import Any

from grandfront.bots.general import GeneralBot
from grandfront.bots.general.build_model import build_model
from grandfront.bots.general.evaluation.territory_values import rough_prize
from grandfront.bots.general.evaluation.weights import WEIGHTS
from grandfront.bots.general.purchase import most_defenders
from grandfront.bots.general.search.local_search import LocalSearch
from grandfront.bots.general.search.plan import Plan
from grandfront.bots.scoring import Luck, material
from grandfront.play.game import Game
from grandfront.play.view import View
from grandfront.plugin import Power, State
from grandfront.standard.economy.factories import Factories

T = dict(reply=1.0, second=0.6, terr=0.8, turns=0, land=4.5, sea=9.0)
MOST_ACTIONS = 10_000


def _reply(state: State, power: Power) -> tuple[float, float]:
    """What the position is worth to a power if it moves next: as it stands, and the gain from its best plan."""
    if state.power is not power:
        state = state.copy()
        state["turn"] = power
    lines = Factories(state).lines
    plan = Plan(build_model(state, power, lines, WEIGHTS, combat=True))
    before = plan.absolute_worth()
    plan.recruit(most_defenders(state, lines))
    LocalSearch(plan).improve(True)
    return before, plan.gain()


class Judge:
    """It scores for the side of a view's power, from the position of that view."""

    def __init__(self, view: View) -> None:
        assert view.power is not None
        self._start, self._power = view.state, view.state.world.power(view.power)
        self._side = [power for power in view.state.world.powers if power.side is self._power.side]

    def play_out(self, game: Game, general: GeneralBot, last_order: Any) -> float:
        """`general` has planned the move that `last_order` ends, and fights its battles."""
        luck, rng, others = Luck(self._start, self._side), Random(0), defaultdict[str, GeneralBot](GeneralBot)
        turns, events = T["turns"], game.push(last_order) if last_order else []
        for _ in range(MOST_ACTIONS):
            luck.note(events)
            turns -= sum(event.kind == "turn" for event in events)
            if not (decision := game.decision) or turns < 0:
                break
            plays_on = decision.power == self._power.name and decision.kind not in ("noncombat-move", "purchase")
            bot = general if plays_on else others[decision.power]
            if decision.kind == "noncombat-move" and decision.power == self._power.name:
                general = bot
            events = game.push(bot.choose(game.view(decision.power), rng))
        return self._score(game) - luck.worth(T["land"], T["sea"])

    def _score(self, game: Game) -> float:
        state, start, side = game.view(self._power.name).state, self._start, self._side
        total = material(state, side)
        for space in state.world.land if state.raw("owner") != start.raw("owner") else ():
            if gained := (state["owner", space] in side) - (start["owner", space] in side):
                total += gained * T["terr"] * rough_prize(start, self._power, space, WEIGHTS)
        if game.winner:
            return total + WEIGHTS["victory"] * (1 if game.winner == self._power.side.name else -1)
        order, enemies = state.world.turn_order, state.enemies(self._power)
        next_up = order.index(state.power) if game.decision else 0
        coming = [power for power in (*order[next_up:], *order[:next_up]) if power in enemies]
        for number, power in enumerate(coming[:2] if game.decision else ()):
            standing, gain = _reply(state, power)
            total -= T["second"] * gain if number else T["reply"] * (standing + gain)
        return total
