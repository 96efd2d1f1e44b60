"""The linear solver finishes battles that become linear. It must find what the other solvers do."""

from functools import partial
from random import Random

import pytest

import brute_force
import grandfront
from brute_force.battles import CHOSEN, drawn
from brute_force.compare import assert_exact, figures_of
from editions import REVISED, SECOND
from grandfront.odds.scenario import scenario_for
from grandfront.odds.solvers.markov import forward

RULES = {"revised": REVISED, "1942": SECOND}
SOLVE = forward.solve
LAND = {"infantry": 20, "artillery": 6, "tank": 8, "fighter": 5, "bomber": 2}
SEA = {"submarine": 4, "destroyer": 3, "fighter": 3, "carrier": 2, "battleship": 2}


@pytest.fixture
def hand_off(monkeypatch):
    """Call it to say whether battles are handed off, whatever their size."""
    return lambda hands_off: monkeypatch.setattr(forward, "solve", partial(SOLVE, hands_off=hands_off))


@pytest.mark.parametrize("feature", CHOSEN)
def test_small_battles_against_brute_force(feature, hand_off):
    hand_off(True)
    for battle in (drawn(feature, seed) for seed in range(4, 8)):
        expected = brute_force.odds(**battle)
        assert_exact(RULES[battle.pop("game")].odds(**battle), expected)


def assert_same_either_way(rules, battle, hand_off):
    results = []
    for hands_off in (False, True):
        hand_off(hands_off)
        results.append(rules.odds(**battle))
    assert [odds.method for odds in results] == ["exact", "exact"]
    expected, found = map(figures_of, results)
    assert max(abs(found[key] - expected[key]) for key in [*found, *expected]) < 1e-9


def large(seed):
    rng = Random(seed)
    most = SEA if seed % 3 == 0 else LAND
    attack, defend = ({kind: rng.randint(1, n) for kind, n in most.items()} for _ in range(2))
    order = partial(rng.sample, list(most), 3)
    choices = [{}, {"attack_order": order(), "defend_order": order()}, {"retreat_after": 3}, {"retreat_below": 4}]
    if most is SEA:
        choices += [{"defend_submerge": "against-air"}]
    else:
        defend["aa_gun"] = rng.randint(1, 3)
        choices += [{"bombard": "2 battleships"}, {"keep_land": True}, {"waves": ["3 tanks, 2 fighters"]}]
    return {"attack": attack, "defend": defend, **rng.choice(choices)}


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("rules", [REVISED, SECOND, grandfront.load("1942", options={"low_luck": True})])
def test_large_battles_against_the_general_solver(rules, seed, hand_off):
    assert_same_either_way(rules, large(seed), hand_off)


@pytest.mark.parametrize("rules", [REVISED, SECOND])
@pytest.mark.parametrize("order", [["destroyer", "transport"], None])
@pytest.mark.parametrize("defend", ["12 destroyers", "10 destroyers, 3 transports"])
def test_a_last_unit_that_cannot_score(rules, order, defend, hand_off):
    battle = {"attack": "12 destroyers, 2 transports", "defend": defend, "attack_order": order}
    assert_same_either_way(rules, battle, hand_off)


def test_a_large_battle_against_a_gun_is_handed_off_by_default():
    scenario = scenario_for(SECOND._set_up, {})
    battle = scenario.battle(scenario.attacker.read(LAND), scenario.defender.read(LAND | {"aa_gun": 1}))
    arguments = battle.prepared.policy_program, battle.starts(), 1, 0, None, 10**10, 1 << 28
    work = {}
    for hands_off in (None, True, False):
        forward.clear_state_caches()
        work[hands_off] = SOLVE(*arguments, hands_off).work
    assert work[None] == work[True] != work[False]
