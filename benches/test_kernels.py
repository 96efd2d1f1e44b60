"""One thread, through the public API. The engine keeps compiled programs, but never an answer."""

from itertools import count
from timeit import repeat

import numpy
import pytest

import grandfront

RULES = grandfront.load("1942")
TRIALS = 1_000_000
BATTLES = {
    "small": ("3 infantry, 1 artillery, 1 tank", "4 infantry"),
    "medium": ("10 inf, 3 art, 4 tanks, 2 fighters, 1 bomber", "12 inf, 2 art, 2 tanks, 2 fighters"),
    "large": ("40 inf, 10 art, 15 tanks, 6 fighters, 3 bombers", "55 inf, 6 art, 8 tanks, 6 fighters, 1 bomber"),
    "sea": ("4 subs, 2 dd, 3 fighters, 1 cruiser, 1 bb", "2 subs, 2 dd, 2 fighters, 1 carrier, 1 bb"),
}
ORDER = "infantry, artillery, tank, submarine, destroyer, fighter, bomber, cruiser, carrier, battleship"


def best_time(call, number=20):
    return min(repeat(call, number=number, repeat=7)) / number


def test_dice(benchmark, compare):
    generator = numpy.random.default_rng(1)
    assert len(benchmark(grandfront.Dice(seed=1).roll, 1_000_000)) == 1_000_000
    compare("NumPy", best_time(lambda: generator.integers(1, 7, 1_000_000, dtype=numpy.uint8)), target=5)


@pytest.mark.parametrize("size", ["small", "medium", "large"])
def test_sampled(benchmark, compare, limit, size):
    seeds = count()
    odds = benchmark(lambda: RULES.odds(*BATTLES[size], trials=TRIALS, seed=next(seeds)))
    assert odds.attacker_wins == pytest.approx(limit[size]["attacker_wins"], abs=0.003)
    compare("limit.c", limit[size]["battle"] * TRIALS, target=0.1 if size == "medium" else None)


def test_sampled_with_every_weapon(benchmark, compare, limit):
    rules = grandfront.load("revised", ["wonder-weapons"])
    techs = [tech.name for tech in rules.new_game(0).view().state.world.techs]
    odds = benchmark(rules.odds, *BATTLES["medium"], attack_tech=techs, defend_tech=techs, trials=100_000, seed=1)
    exact = rules.odds(*BATTLES["medium"], attack_tech=techs, defend_tech=techs)
    assert odds.attacker_wins == pytest.approx(exact.attacker_wins, abs=0.008)
    compare("limit.c on the plain medium battle", limit["medium"]["battle"] * 100_000)


def test_sampled_sea(benchmark, compare, limit):
    odds = benchmark(RULES.odds, *BATTLES["sea"], attack_order=ORDER, defend_order=ORDER, trials=100_000, seed=1)
    assert odds.attacker_wins == pytest.approx(0.954526209, abs=0.004)
    compare("limit.c on the medium battle", limit["medium"]["battle"] * 100_000)


@pytest.mark.parametrize("size", list(BATTLES))
def test_exact(benchmark, compare, limit, size):
    odds = benchmark(RULES.odds, *BATTLES[size], attack_order=ORDER, defend_order=ORDER)
    assert odds.attacker_wins == pytest.approx(limit[size]["attacker_wins"] if size in limit else 0.954526209, abs=1e-9)
    compare("limit.c" + " on the medium battle" * (size == "sea"), limit.get(size, limit["medium"])["solve"])


def test_reach(benchmark, compare):
    game = grandfront.load("revised").new_game(seed=1)
    spaces = game.view().state.world.spaces
    borders = {space.name: [near.name for near in space.neighbours if not near.impassable] for space in spaces}

    def plain_search():
        steps, edge = {"Germany": 0}, ["Germany"]
        for step in range(1, 5):
            edge = [
                near for space in edge for near in borders[space] if near not in steps and steps.setdefault(near, step)
            ]
        return steps

    assert {"Germany": 0, **benchmark(game.reach, "Germany", "fighter")} == plain_search()
    compare("a Python search with no rules", best_time(plain_search, 500))
