"""Sampling from cached states. Its chances are checked in tests/odds, against the brute-force solver."""

import pytest

from editions import SECOND
from grandfront.odds.scenario import Scenario
from grandfront.odds.solvers.markov.sampler import MarkovSampler
from grandfront.odds.solvers.outcomes import Endings

AMPLE, WORK = 32 << 20, 10**9
SEA = "4 subs, 2 dd, 3 fighters, 1 cruiser, 1 bb", "2 subs, 2 dd, 2 fighters, 1 carrier, 1 bb"
HUGE = "900 subs, 900 fighters", "900 subs, 900 fighters, 900 bb"


def battle_of(attack, defend):
    scenario = Scenario(SECOND._ruleset)
    return scenario.battle(scenario.attacker.read(attack), scenario.defender.read(defend))


def sampled(battle, memory, parts):
    sampler = MarkovSampler(battle.prepared.policy_program, battle.counts, 1, 0, memory)
    endings = Endings(battle.prepared.program)
    for first, trials in parts:
        sampler.run(7, first, trials, endings)
    return endings.rows(), endings.rounds


def test_a_trial_does_not_depend_on_what_the_cache_holds():
    battle = battle_of(*SEA)
    whole = sampled(battle, AMPLE, [(0, 3000)])
    assert sum(weight for *_, weight in whole[0]) == 3000
    assert sampled(battle, AMPLE, [(1999, 1001), (0, 1999)]) == whole
    assert sampled(battle, 60_000, [(0, 3000)]) == whole  # this cache fills, and is begun again


def test_a_cache_too_small_for_one_battle_is_an_error():
    with pytest.raises(MemoryError):
        sampled(battle_of(*SEA), 1000, [(0, 1)])


@pytest.mark.parametrize(
    ("armies", "trials", "pays"),
    [(SEA, 20_000, True), (SEA, 100, False), (HUGE, 10**6, False)],
)
def test_it_pays_only_if_many_trials_meet_the_same_states(armies, trials, pays):
    battle = battle_of(*armies)
    assert MarkovSampler(battle.prepared.policy_program, battle.counts, 1, 0, AMPLE).pays(7, trials, WORK) is pays


@pytest.mark.parametrize("threads", [2, 3])
def test_threads_give_one_result(threads):
    assert SECOND.odds(*SEA, trials=50_000, seed=1, threads=threads) == SECOND.odds(*SEA, trials=50_000, seed=1)
