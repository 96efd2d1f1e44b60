"""Battles of hit points and pooled dice: 20 mixed units a side, with aircraft."""

import pytest

import grandfront

from .test_odds import sampling

TRIALS = 20_000
TARGET = 1 / 50
BATTLES = {
    "land": (
        "8 infantry, 3 artillery, 4 tanks, 2 fighters, 2 dive bombers, 1 bomber",
        "9 infantry, 4 artillery, 3 tanks, 3 fighters, 1 dive bomber",
    ),
    "sea": (
        "5 subs, 4 destroyers, 2 cruisers, 1 battleship, 2 carriers, 3 fighters, 3 dive bombers",
        "3 subs, 4 destroyers, 2 cruisers, 1 battleship, 2 carriers, 2 transports, 4 fighters, 2 dive bombers",
    ),
}


@pytest.mark.parametrize("terrain", list(BATTLES))
@pytest.mark.parametrize("game", ["flames", "flames-advanced"])
def test_sampled_hit_points(race, limit, game, terrain):
    rules = grandfront.load(game)
    odds = race(
        sampling(rules, BATTLES[terrain], TRIALS), "limit.c's medium", limit["medium"]["battle"] * TRIALS, TARGET
    )
    # A retreat that never comes keeps the battle on the general sampler, which rolls every die.
    rolled = rules.odds(*BATTLES[terrain], trials=2000, seed=0, retreat_below=1)
    assert odds.attacker_wins == pytest.approx(rolled.attacker_wins, abs=0.05)
    assert odds.rounds == pytest.approx(rolled.rounds, rel=0.1)
