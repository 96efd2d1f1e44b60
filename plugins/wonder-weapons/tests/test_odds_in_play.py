"""The odds make the choices that play makes by default, and keep those that were made already."""

import pytest
from pytest import approx

from grandfront import GrandfrontError
from grandfront.testing import check_battle

FANATICS = {"attacker": "Germany", "defender": "UK", "where": "India", "defend_tech": ["fanaticism"]}


@pytest.mark.parametrize("how", [{}, {"trials": 500}, {"trials": 50_000}, {"low_luck": True, "trials": 500}])
def test_spare_hits_of_aircraft_alone_leave_a_factory_standing(rules, how):
    odds = rules.odds("3 fighters", "1 infantry, 1 factory", **FANATICS, **how)
    assert odds.defender_loss == approx(3 * (odds.attacker_wins + odds.draw))


def test_a_spare_hit_goes_on_a_factory_that_troops_would_capture(rules):
    odds = rules.odds("2 tanks", "1 infantry, 1 factory", retreat_after=1, **FANATICS)
    assert odds.defender_loss == approx(3 * 3 / 4 + 15 / 4)


def test_the_factory_is_kept_once_the_troops_are_dead(rules):
    # Round 1 hits 0, 1, 2 or 3 times with 5, 11, 7 and 1 in 24. After a miss, the infantry is dead 1 time in 3.
    odds = rules.odds("1 infantry, 2 fighters", "1 infantry, 1 factory", retreat_after=2, **FANATICS)
    first = 3 * 19 / 24 + 15 * 8 / 24
    assert odds.defender_loss == approx(first + 5 / 24 * (2 / 3 * first + 1 / 3 * 3 * 3 / 4))


@pytest.mark.parametrize("attack", ["3 fighters", "1 infantry, 3 fighters"])
def test_play_agrees_about_spare_hits(rules, attack):
    check_battle(rules, attack, "2 infantry, 1 factory", **FANATICS, plays=60)


def test_spare_hits_that_wait_for_a_victim_are_dropped_too(armed):
    units = {"Persia": "Germany: 3 fighters", "India": "UK: 1 infantry, 1 factory"}
    scene = armed("UK: fanaticism", "Germany", "combat-move", units, owners={"Persia": "Germany"}, dice=[1, 1, 1, 6])
    scene.play("move 3 fighters from Persia to India", "done")
    assert scene.decision.kind == "casualties"
    assert scene.game.odds_at().defender_loss == approx(3)


@pytest.fixture
def dogfight(armed):
    """Germany is to aim its one shot at a British fighter or at the American one, which is not improved."""
    units = {"Norway": "Germany: 1 fighter", "SZ5": "Germany: 4 battleships"}
    units["SZ6"] = "UK: 2 fighters, 2 carriers; USA: 1 fighter"
    scene = armed("Germany: improved-fighters; UK: improved-fighters", "Germany", "combat-move", units)
    return scene.play("move 1 fighter from Norway to SZ6", "move 4 battleships from SZ5 to SZ6", "done")


@pytest.mark.parametrize("how", [{}, {"trials": 20_000, "seed": 1}])
def test_naming_the_default_target_leaves_the_odds_as_they_were(dogfight, how):
    before = dogfight.game.odds_at()
    dogfight.play(dogfight.decision.default)
    assert (dogfight.decision.kind, dogfight.decision.power) == ("targeting", "UK")
    after, within = dogfight.game.odds_at(**how), 0.03 if how else 1e-9
    assert after.attacker_wins == approx(before.attacker_wins, abs=within)
    assert after.attacker_left == approx(before.attacker_left, abs=within)


def test_a_target_that_was_named_stands(dogfight):
    # The hit is as likely on either, and it is better to be rid of an improved fighter.
    wins = {}
    for unit in dogfight.view.to_json()["units"]:
        if unit["type"] == "fighter" and unit["owner"] != "Germany":
            game = dogfight.game.copy()
            game.push({"do": "target", "units": {"fighter": 1}, "using": [unit["id"]]})
            wins[unit["owner"]] = game.odds_at().attacker_wins
    assert wins["UK"] > wins["USA"] + 1e-6


def test_a_raid_refuses_a_weapon_that_it_never_reads(rules):
    with pytest.raises(GrandfrontError, match="this raid never reads heavy"):
        rules.odds("1 bomber", "", raid=True, where="Germany", attack_tech="heavy-tanks")
