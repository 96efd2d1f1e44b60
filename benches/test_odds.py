"""The odds calculator, through the public API and on one thread unless it says otherwise.

The engine keeps compiled programs and small caches between calls, but never an answer. So an exact battle is timed in
two ways: as one of a run of battles that all differ, and alone with its cache dropped before each call.
"""

import os
from itertools import count, product
from random import Random

import pytest

import grandfront
from grandfront.odds.solvers.markov.forward import clear_state_caches

from .real_battles import solve
from .timing import Work

RULES = grandfront.load("1942")
TRIALS = 200_000
BATTLES = {
    "small": ({"inf": 3, "art": 1, "tank": 1}, {"inf": 4}),
    "medium": (
        {"inf": 10, "art": 3, "tank": 4, "fighter": 2, "bomber": 1},
        {"inf": 12, "art": 2, "tank": 2, "fighter": 2},
    ),
    "large": (
        {"inf": 40, "art": 10, "tank": 15, "fighter": 6, "bomber": 3},
        {"inf": 55, "art": 6, "tank": 8, "fighter": 6, "bomber": 1},
    ),
    "sea": (
        {"sub": 4, "dd": 2, "fighter": 3, "cruiser": 1, "bb": 1},
        {"sub": 2, "dd": 2, "fighter": 2, "carrier": 1, "bb": 1},
    ),
}
FLEET = (
    "8 submarines, 4 destroyers, 8 fighters, 2 bombers, 1 cruiser, 4 carriers, 2 battleships",
    "5 submarines, 5 destroyers, 8 fighters, 4 carriers, 2 battleships, 1 cruiser",
)
SEA_WINS = 0.954526209
ORDER = "infantry, artillery, tank, submarine, destroyer, fighter, bomber, cruiser, carrier, battleship"
ORDERS = {"attack_order": ORDER, "defend_order": ORDER}
MOST_TIMES_LIMIT = {"medium": 4, "large": 1.5, "sea": 8}
VARIETY = 64


def text(army):
    return ", ".join(f"{number} {name}" for name, number in army.items())


def typed(size):
    return tuple(map(text, BATTLES[size]))


def neighbours(army):
    """The armies of the same size that have at most one more or less of each type, and one of each at least."""
    for changes in product((-1, 0, 1), repeat=len(army)):
        counts = [number + change for number, change in zip(army.values(), changes, strict=True)]
        if not sum(changes) and all(counts):
            yield text(dict(zip(army, counts, strict=True)))


def varied(size):
    battles = list(product(*map(neighbours, BATTLES[size])))
    return Random(1).sample(battles, min(VARIETY, len(battles)))


def solving(limit, size):
    return ("limit.c", limit[size]["solve"]) if size in limit else ("limit.c's medium", limit["medium"]["solve"])


@pytest.mark.parametrize("size", ["medium", "large", "sea"])
def test_exact_with_armies_varied(race, limit, size):
    battles, (name, peer) = varied(size), solving(limit, size)

    def run():
        return [RULES.odds(*battle, **ORDERS).attacker_wins for battle in battles]

    assert len(set(race(run, name, peer * len(battles), at_most=MOST_TIMES_LIMIT[size]))) > len(battles) // 2


@pytest.mark.parametrize("size", list(BATTLES))
def test_exact_with_no_chart_kept(race, limit, size):
    battle = typed(size)

    def run():
        clear_state_caches()
        return RULES.odds(*battle, **ORDERS)

    odds = race(run, *solving(limit, size), at_most=MOST_TIMES_LIMIT.get(size))
    assert odds.attacker_wins == pytest.approx(limit[size]["attacker_wins"] if size in limit else SEA_WINS, abs=1e-9)


def test_exact_medium_with_its_distributions(race, limit):
    battle = typed("medium")

    def run():
        odds = RULES.odds(*battle)
        return odds.attacker_survivors, odds.defender_survivors

    assert sum(race(run, *solving(limit, "medium"))[0].values()) == pytest.approx(1)


def cold(attack, defend, **keywords):
    def run():
        clear_state_caches()
        return solve(RULES, {"attack": attack, "defend": defend, **keywords})[0]

    return run


@pytest.mark.parametrize(("size", "most"), [("medium", 10), ("large", 2)])
def test_exact_with_a_gun(race, limit, size, most):
    attack, defend = typed(size)
    wins = race(cold(attack, f"{defend}, 1 aa"), "limit.c without it", limit[size]["solve"], at_most=most)
    assert wins < limit[size]["attacker_wins"]


def test_exact_with_two_guns_and_bombardment(race, limit):
    attack, defend = typed("large")
    run = cold(attack, f"{defend}, 2 aa", bombard="1 battleship, 1 cruiser")
    assert race(run, "limit.c without them", limit["large"]["solve"], at_most=4) > cold(attack, f"{defend}, 2 aa")()


def test_exact_fleet(race, limit):
    assert 0.5 < race(cold(*FLEET), "limit.c's large", limit["large"]["solve"], at_most=4) < 1


def test_exact_ten_times_large(race, limit):
    attack, defend = ({name: 10 * number for name, number in army.items()} for army in BATTLES["large"])
    assert race(lambda: RULES.odds(attack, defend), "limit.c's large", limit["large"]["solve"]).method == "exact"


def test_batch_of_random_mixes(race, limit):
    rng, kinds = Random(1), ("inf", "art", "tank", "fighter", "bomber")
    armies = [{kind: rng.randint(1, 10) for kind in rng.sample(kinds, rng.randint(1, 5))} for _ in range(4000)]
    battles = list(zip(armies[::2], armies[1::2], strict=True))

    def run():
        return grandfront.load("1942").odds_batch(battles)  # fresh rules, so that every program is compiled anew

    assert len(race(run, "limit.c's medium", limit["medium"]["solve"] * len(battles))) == len(battles)


def sampling(rules, battle, trials=TRIALS, **keywords):
    seeds = count()
    return lambda: rules.odds(*battle, trials=trials, seed=next(seeds), **keywords)


@pytest.mark.parametrize("size", ["small", "medium", "large"])
def test_sampled(race, limit, size):
    target = 0.5 if size == "medium" else None
    odds = race(sampling(RULES, typed(size)), "limit.c", limit[size]["battle"] * TRIALS, target)
    assert odds.attacker_wins == pytest.approx(limit[size]["attacker_wins"], abs=0.006)


def test_sampled_with_every_weapon(race, limit):
    rules = grandfront.load("revised", ["wonder-weapons"])
    held = [tech.name for tech in rules.new_game(0).view().state.world.techs]
    techs = {"attack_tech": held, "defend_tech": held, "where": "Germany"}
    run = sampling(rules, typed("medium"), 10_000, **techs)
    odds = race(run, "limit.c's plain medium", limit["medium"]["battle"] * 10_000, 0.05)
    assert odds.attacker_wins == pytest.approx(rules.odds(*typed("medium"), **techs).attacker_wins, abs=0.02)


def test_sampled_sea(race, limit):
    odds = race(sampling(RULES, typed("sea"), 10_000, **ORDERS), "limit.c's medium", limit["medium"]["battle"] * 10_000)
    assert odds.attacker_wins == pytest.approx(SEA_WINS, abs=0.011)


def test_sampled_beside_triplea(race, triplea):
    odds = race(sampling(RULES, typed("medium")), "TripleA", triplea["battle"] * TRIALS)
    assert odds.trials == TRIALS


@pytest.mark.skipif((os.cpu_count() or 1) < 2, reason="there is only one core")
@pytest.mark.parametrize(("size", "trials"), [("medium", 10_000_000), ("sea", 1_000_000)])
def test_two_threads(race, size, trials):
    def run(threads):
        return RULES.odds(*typed(size), trials=trials, seed=1, threads=threads)

    assert race(lambda: run(2), "one thread", Work.calling(lambda: run(1)), 1.7, threaded=True) == run(1)
