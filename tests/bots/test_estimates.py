"""The general's ratings against arithmetic, and its estimates against exact odds."""

from collections import Counter
from random import Random
from statistics import fmean

import pytest

import grandfront
from editions import REVISED, SECOND
from grandfront.bots.general.evaluation.lanchester import UnitValues, estimate
from grandfront.bots.general.evaluation.unit_values import UnitRater, unit_values

MIXES = {
    "Russia": ["infantry"] * 6 + ["artillery", "tank", "tank", "fighter"],
    "SZ5": ["submarine", "destroyer", "destroyer", "carrier", "battleship", "fighter", "fighter"],
}


def punch(rules, unit, role):
    state = rules.new_game(0).view().state
    return UnitRater(state.rules).rate(state, state.tables[0], state.world.unit_type(unit))[role][0]["punch"]


@pytest.mark.parametrize(("unit", "attack", "defence"), [("infantry", 1, 2), ("tank", 3, 3), ("bomber", 4, 1)])
def test_a_rating_is_the_hits_of_one_round(unit, attack, defence):
    rated = punch(REVISED, unit, "attack"), punch(REVISED, unit, "defence")
    assert rated == pytest.approx((attack / 6, defence / 6), abs=1e-3)


def test_a_rating_shows_a_battle_step_that_no_stat_does(variant):
    source = """
        def set_up(rules):
            mortars = Volley(Units("infantry"), side="attacker", strength=3, spends=False)
            rules.battle("land").add("mortars", mortars, first=True)
        RULES = [Rule("mortars", "", set_up)]
    """
    rules = grandfront.load("revised", [variant("mortars", source)])
    assert punch(rules, "infantry", "attack") == pytest.approx(1 / 6 + 3 / 6, abs=1e-3)


@pytest.mark.parametrize("rules", [REVISED, SECOND], ids=["revised", "1942"])
@pytest.mark.parametrize(("where", "size"), [("Russia", 3), ("Russia", 15), ("SZ5", 5)])
def test_estimates_are_close_to_exact_odds(rules, where, size):
    state, rng, errors = rules.new_game(0).view().state, Random(size), []
    values, kind = unit_values(state)[0], state.world.unit_type
    for _ in range(25):
        armies = [Counter(rng.choices(MIXES[where], k=rng.randint(size, size * 3 // 2))) for _ in range(2)]
        odds = rules.odds(*armies, where=where)
        guess = estimate(
            *([(values, kind(name).index, n) for name, n in army.items()] for army in armies), where == "SZ5"
        )
        losses = odds.attacker_loss + odds.defender_loss
        swing = guess["defender_loss"] - guess["attacker_loss"] - odds.defender_loss + odds.attacker_loss
        errors.append((abs(guess["win"] - odds.attacker_wins), abs(swing) / losses))
    chances, swings = zip(*errors, strict=True)
    assert fmean(chances) < (0.06 if where == "SZ5" else 0.02) and fmean(swings) < 0.1


def test_an_unknown_type_is_refused():
    with pytest.raises(ValueError, match="no such type"):
        estimate([(UnitValues([]), 0, 1)], [], False)
