"""Makes several plans for a move. All get a short playout, and the best few get long ones."""

from random import Random
from statistics import fmean
from typing import NamedTuple

from grandfront.bots.general import GeneralBot
from grandfront.bots.general.evaluation.weights import WEIGHTS, Weights
from grandfront.bots.marshal.playout import Move, Playouts
from grandfront.errors import RulesError
from grandfront.play.game import Game
from grandfront.play.view import View


class Search(NamedTuple):
    """How much work a move gets."""

    plans: int
    finalists: int  # the general's usual plan is always one
    long_playouts: int  # for each of those


SEARCHES = {"combat-move": Search(9, 3, 4), "noncombat-move": Search(10, 3, 3)}
# The weights that differ from one plan to the next, and by what factor at most.
VARIED = {
    **{"caution": 1.35, "conquest": 2, "sinking": 1.3, "trust": 1.5, "counter": 1.3, "air_worth": 2},
    **{"fear": 1.5, "land_risk": 1.7, "sea_risk": 2, "exposure": 2, "doubt": 2, "toll": 2.5, "landing_fear": 1.5},
    **{"holding": 1.7, "trading": 1.7, "parity": 1.5, "income_sway": 2, "guard_sway": 2, "siege_sway": 2},
}
SHORT_WEIGHT, MOST_SHORT = 0.6, 30  # a short playout counts so much beside the long ones, up to this lead
HEAD_START = 3  # of the usual plan, whose weights are tuned
MOST_ORDERS = 2_000


def _varied_weights(rng: Random) -> Weights:
    factors = {name: rng.uniform(1, most) for name, most in VARIED.items()}
    return {name: WEIGHTS[name] * (by if rng.random() < 0.5 else 1 / by) for name, by in factors.items()}


def _plan_move(game: Game, weights: Weights) -> Move:
    """It stops short of the order that would end the move, so that each playout can have dice of its own."""
    assert game.decision is not None
    power, kind, general, rng = game.decision.power, game.decision.kind, GeneralBot(weights), Random(0)
    for _ in range(MOST_ORDERS):
        if not game.decision or (game.decision.power, game.decision.kind) != (power, kind):
            break
        order = general.choose(game.view(power), rng)
        if not isinstance(order, str) and order["do"] == "done":
            return Move(game, general, order)
        game.push(order)
    return Move(game, general, None)


def best_weights(view: View, rng: Random, search: Search) -> Weights:
    """Those of the general whose plan does best. Every plan meets the same dice."""
    try:
        start = view.sample_game(rng.getrandbits(48))
    except RulesError:  # a plugin keeps secrets that it cannot sample
        return {}
    distinct: dict[str, tuple[Weights, Move]] = {}
    for weights in ({}, *(_varied_weights(rng) for _ in range(search.plans - 1))):
        move = _plan_move(start.copy(), weights)
        distinct.setdefault(repr(move.game.log), (weights, move))
    plans = list(distinct.values())
    if len(plans) == 1:
        return {}
    playouts, (first, *seeds) = Playouts(view), [rng.getrandbits(48) for _ in range(1 + search.long_playouts)]
    short = [playouts.short(move, first) for _, move in plans]
    rivals = sorted(range(1, len(plans)), key=short.__getitem__, reverse=True)[: search.finalists - 1]

    def worth(number: int) -> float:
        lead = max(-MOST_SHORT, min(MOST_SHORT, short[number] - short[0]))
        results = [playouts.long(plans[number][1], seed) for seed in seeds]
        return fmean(results) + (SHORT_WEIGHT * lead if number else HEAD_START)

    return plans[max([0, *rivals], key=worth)][0]
