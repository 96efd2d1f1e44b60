"""Plays a plan forward under the real rules, and scores where it leads."""

from collections import defaultdict
from functools import cache, partial
from random import Random
from typing import Any, NamedTuple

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

PRIZE_SHARE = 0.8  # of a territory that changes hands
INCOME_TURNS = 3  # its further worth, if it is still held a round later
SECOND_REPLY = 0.6  # the weight of the second enemy to move
VICTORY = 200
MOST_ACTIONS = 5_000


class Move(NamedTuple):
    """A game in which a general has given all the orders of a move but the last, if there is one."""

    game: Game
    general: GeneralBot
    last_order: Any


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


class Playouts:
    """They start from a view, and are scored in money for its side."""

    def __init__(self, view: View) -> None:
        assert view.power is not None
        self._start, self._power = view.state, view.state.world.power(view.power)
        self._side = [power for power in view.state.world.powers if power.side is self._power.side]
        self._prize = cache(partial(rough_prize, self._start, self._power, weights=WEIGHTS))

    def short(self, move: Move, seed: int) -> float:
        """To the end of the turn, less what the next two enemies could gain by their plans."""
        game, total = self._play(move, seed, 1, 0)
        state = game.view(self._power.name).state
        order, enemies = state.world.turn_order, state.enemies(self._power)
        next_up = order.index(state.power) if game.decision else 0
        coming = [power for power in (*order[next_up:], *order[:next_up]) if power in enemies]
        for number, power in enumerate(coming[:2] if game.decision else ()):
            standing, gain = _reply(state, power)
            total -= SECOND_REPLY * gain if number else standing + gain
        return total

    def long(self, move: Move, seed: int) -> float:
        """To the end of its next turn, with generals in every seat."""
        return self._play(move, seed, len(self._start.world.turn_order) + 1, INCOME_TURNS)[1]

    def _play(self, move: Move, seed: int, turns: int, income_turns: float) -> tuple[Game, float]:
        game, luck, rng = move.game.copy(seed=seed), Luck(self._start, self._side), Random(0)
        generals = defaultdict[str, GeneralBot](GeneralBot, {self._power.name: move.general.fork()})
        events = game.push(move.last_order) if move.last_order else []
        for _ in range(MOST_ACTIONS):
            luck.note(events)
            turns -= sum(event.kind == "turn" for event in events)
            if not (decision := game.decision) or turns <= 0:
                break
            events = game.push(generals[decision.power].choose(game.view(decision.power), rng))
        return game, self._score(game, income_turns) - luck.worth()

    def _score(self, game: Game, income_turns: float) -> float:
        state, start, side = game.view(self._power.name).state, self._start, self._side
        total = material(state, side)
        for space in state.world.land:
            if gained := (state["owner", space] in side) - (start["owner", space] in side):
                worth = PRIZE_SHARE * self._prize(space)
                total += gained * (worth + income_turns * state["value", space])
        if game.winner:
            total += VICTORY if game.winner == self._power.side.name else -VICTORY
        return total
