"""Makes several plans for a move, and keeps playing the better half of them until one is left."""

from dataclasses import dataclass, field
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from grandfront.bots.general import GeneralBot
from grandfront.bots.general.evaluation.weights import WEIGHTS, Weights
from grandfront.bots.marshal.playout import Judge
from grandfront.play.game import Game
from grandfront.play.view import View


class Search(NamedTuple):
    """How much work a move gets."""

    plans: int
    heats: tuple[int, ...]  # the playouts that each plan has had after each heat
    margin: float  # by which another plan must beat the usual one


SEARCHES = {"combat-move": Search(10, (1, 3, 6), 1), "noncombat-move": Search(10, (1,), 0.5)}
# The weights that differ from one plan to the next, and by what factor at most.
TEMPERAMENT = {
    **{"caution": 1.35, "conquest": 2, "sinking": 1.3, "trust": 1.5, "attrition": 2, "air_worth": 2},
    **{"fear": 1.3, "land_risk": 1.7, "sea_risk": 2, "exposure": 2, "doubt": 2, "toll": 2.5, "landing_fear": 1.5},
    **{"holding": 1.7, "trading": 1.7, "recapture": 1.5, "income_sway": 2, "guard_sway": 2, "siege_sway": 2},
}
MOST_ORDERS = 2_000


@dataclass
class _Candidate:
    weights: Weights
    general: GeneralBot
    game: Game  # with all of its orders given but the last
    last: Any
    head_start: float
    results: list[float] = field(default_factory=list)

    def worth(self) -> float:
        return fmean(self.results) + self.head_start


def _temperament(rng: Random) -> Weights:
    factors = {name: rng.uniform(1, most) for name, most in TEMPERAMENT.items()}
    return {name: WEIGHTS[name] * (by if rng.random() < 0.5 else 1 / by) for name, by in factors.items()}


def _give_orders(game: Game, general: GeneralBot, rng: Random) -> Any:
    """Return the order that would end the move, or None if something else has come up first."""
    assert game.decision is not None
    power, kind = game.decision.power, game.decision.kind
    for _ in range(MOST_ORDERS):
        if not game.decision or (game.decision.power, game.decision.kind) != (power, kind):
            break
        order = general.choose(game.view(power), rng)
        if not isinstance(order, str) and order["do"] == "done":
            return order
        game.push(order)
    return None


def best_weights(view: View, rng: Random, search: Search) -> Weights:
    """Those of the general whose plan does best. Every plan meets the same dice."""
    start, plans = view.sample_game(rng.getrandbits(48)), dict[str, _Candidate]()
    for number in range(search.plans):
        weights = _temperament(rng) if number else {}
        game, general = start.copy(), GeneralBot(weights)
        last = _give_orders(game, general, Random(0))
        plans.setdefault(repr(game.log), _Candidate(weights, general, game, last, 0 if number else search.margin))
    judge, left = Judge(view), list(plans.values())
    seeds = [rng.getrandbits(48) for _ in range(search.heats[-1])]
    for playouts in search.heats:
        for plan in left if len(left) > 1 else ():
            for seed in seeds[len(plan.results) : playouts]:
                plan.results.append(judge.play_out(plan.game.copy(seed=seed), plan.general, plan.last))
        left = sorted(left, key=_Candidate.worth, reverse=True)[: (len(left) + 1) // 2] if len(left) > 1 else left
    return left[0].weights
