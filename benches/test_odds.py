"""One thread, through the public API. The engine keeps compiled programs, but never an answer."""

from itertools import count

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


def test_sampled_beside_triplea(race, triplea):
    seeds = count()
    race(lambda: RULES.odds(*BATTLES["medium"], trials=TRIALS, seed=next(seeds)), "TripleA", triplea["battle"] * TRIALS)
