"""Tunes the general's weights by SPSA, in self-play on the lab's workers.

A whole game is a noisy measure, since a small change early on leads to another game. So each trial is short: two
generals, whose weights differ by a random step up and down, play a few rounds from one position, once from each side.
The result is the lead in material and income, less the luck of the dice.
It prints the new weights, for evaluation/weights.py. Keep them only if a match of whole games agrees.
"""

import json
from argparse import ArgumentParser
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import closing
from functools import cache
from math import exp, tanh
from random import Random
from statistics import fmean
from typing import NamedTuple

import grandfront
from grandfront.bots.general import GeneralBot
from grandfront.bots.general.evaluation.weights import WEIGHTS
from grandfront.bots.scoring import Luck, material
from grandfront.lab.workers import Processes
from grandfront.play.standing import production

RULESETS = (
    *[("revised", (), (("victory_cities", 9),)), ("1942", (), ())] * 3,
    ("revised", ("wonder-weapons",), (("victory_cities", 9),)),
    ("1942", ("simple-flak-subs",), ()),
)
ROUNDS, STARTS = 6, (0, 0, 0, 2, 4)  # the rounds of a trial, and those that may be played before it
TRIALS_FROM_A_POSITION, POSITIONS_IN_A_BATCH = 4, 8
INCOME_TURNS, VICTORY = 5, 80  # what each is worth
LUCK = 1.6  # the luck of a battle grows in the rounds that follow
UNSHIPPED = 0.2  # the share of its price that is taken off a land unit which cannot march to an enemy capital
NOISE = 100  # a result counts for less and less beyond this, so that a few routs do not decide

# A weight moves by factors. One step multiplies it by e to this power, or a smaller one if play is touchy about it.
STEP = 0.35
SMALL_STEPS = {
    0.05: ("later",),
    0.08: ("counter",),
    0.1: ("caution", "strafe_caution", "their_caution", "prize_reach"),
    0.15: ("land_risk", "trust", "air_attack", "shipping", "rear_site", "sinking", "income_reach", "fleet_reach"),
    0.2: ("fear", "sea_fear", "landing_fear", "sea_risk", "defence_share", "air_defence", "unit_price", "voyage"),
}
STEPS = {name: step for step, names in SMALL_STEPS.items() for name in names}
SHARES = (
    "later",
    "patience",
    "recapture",
    "attrition",
    "defence_share",
    "income_reach",
    "prize_reach",
    "fleet_reach",
)  # below 1
LONG_TERM = (
    "daring",
    "impatience",
    "victory",
    "near_victory",
    "city_at_stake",
    "thrift",
    "variety",
    "navy",
    "navy_need",
)
SET_BY_PUZZLES = ("unguarded", "strafe_caution", "most_sway")
SET_BY_DEMAND = ("naval_air", "hunting", "guarding")
TUNED = [name for name in WEIGHTS if name not in LONG_TERM + SET_BY_PUZZLES + SET_BY_DEMAND]


class Trials(NamedTuple):
    """One job for a worker. The weights are `centre` as far as the position, and then each pair in turn."""

    seed: int
    centre: Mapping[str, float]
    pairs: list[tuple[Mapping[str, float], Mapping[str, float]]]


@cache
def rules_for(number: int) -> grandfront.Rules:
    game, variants, options = RULESETS[number]
    return grandfront.load(game, variants, options=dict(options))


def play(game: grandfront.Game, ours: Mapping[str, float], theirs: Mapping[str, float], last_round: int) -> float:
    """The first side has `ours`. Return its lead."""
    state, rng = game.view().state, Random(0)
    first = state.world.contenders[0]
    side = [power for power in state.world.powers if power.side is first]
    bots = {power.name: GeneralBot(ours if power in side else theirs) for power in state.world.powers}
    luck = Luck(state, side)
    while (decision := game.decision) and game.round <= last_round:
        luck.note(game.push(bots[decision.power].choose(game.view(decision.power), rng)))
    state = game.view().state
    world, income = state.world, production(state)
    lead = material(state, side) + INCOME_TURNS * (2 * income[first.name] - sum(income.values()))
    for power in world.turn_order:
        capitals = world.set_of(
            each.capital for each in world.turn_order if each.side is not power.side and each.capital
        )
        mainland = world.distances(capitals, world.land).reached
        far = sum(unit.stats.cost for unit in state.units_of(power, domain="land") if unit.space not in mainland)
        lead -= UNSHIPPED * far * (1 if power in side else -1)
    if game.winner:
        lead += VICTORY if game.winner == first.name else -VICTORY
    return lead - LUCK * luck.worth()


def run_trials(job: Trials) -> list[float]:
    """For each pair, by how much the first did better."""
    rng = Random(job.seed)
    rules, played = rules_for(job.seed % len(RULESETS)), rng.choice(STARTS)
    game = rules.new_game(job.seed)
    play(game, job.centre, job.centre, played)
    results = []
    for up, down in job.pairs:
        seed = rng.getrandbits(48)
        leads = [play(game.copy(seed=seed), *seats, played + ROUNDS) for seats in ((up, down), (down, up))]
        results.append((leads[0] - leads[1]) / 2)
    return results


class TrialWorkers(Processes):
    def submit(self, job: Trials) -> "Future[list[float]]":
        return self.pool().submit(run_trials, job)


def weights_at(steps: Mapping[str, float]) -> dict[str, float]:
    """Those that are so many steps from the general's own."""
    found = {name: WEIGHTS[name] * exp(STEPS.get(name, STEP) * count) for name, count in steps.items()}
    return {name: min(value, 0.98) if name in SHARES else value for name, value in found.items()}


def tune(trials: int, rate: float, seed: int, jobs: int) -> dict[str, float]:
    """The mean of the last quarter of the path. It is the same on any number of workers."""
    rng, place, path = Random(seed), dict.fromkeys(TUNED, 0.0), []
    batches = max(1, trials // (TRIALS_FROM_A_POSITION * POSITIONS_IN_A_BATCH))

    def ends(way: Mapping[str, int]) -> tuple[dict[str, float], dict[str, float]]:
        up, down = ({name: place[name] + sign * way[name] for name in TUNED} for sign in (1, -1))
        return weights_at(up), weights_at(down)

    with closing(TrialWorkers(jobs)) as workers:
        for batch in range(batches):
            ways = [
                [{name: rng.choice((-1, 1)) for name in TUNED} for _ in range(TRIALS_FROM_A_POSITION)]
                for _ in range(POSITIONS_IN_A_BATCH)
            ]
            work = [Trials(rng.getrandbits(48), weights_at(place), list(map(ends, own))) for own in ways]
            for own, results in zip(ways, workers.play(iter(work)), strict=True):
                for way, result in zip(own, results, strict=True):
                    push = rate * (1 - 0.6 * batch / batches) * tanh(result / NOISE)
                    place = {name: place[name] + push * way[name] for name in TUNED}
            path.append(place)
    last = path[-max(1, len(path) // 4) :]
    return weights_at({name: fmean(each[name] for each in last) for name in TUNED})


def main() -> None:
    flags = ArgumentParser(prog="python -m benches.tune", description=__doc__)
    flags.add_argument("--trials", type=int, default=3200, help="pairs of short games (default 3200)")
    flags.add_argument("--rate", type=float, default=0.04, help="the steps that a rout result moves each weight")
    flags.add_argument("--seed", type=int, default=1)
    flags.add_argument("--jobs", type=int, default=2)
    args = flags.parse_args()
    if min(args.trials, args.rate, args.jobs) <= 0:
        flags.error("--trials, --rate and --jobs must be above 0")
    tuned = tune(args.trials, args.rate, args.seed, args.jobs)
    print(json.dumps({name: float(f"{value:.3g}") for name, value in tuned.items()}, indent=4))


if __name__ == "__main__":
    main()
