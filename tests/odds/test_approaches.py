"""The odds of an attack count all that stands between the order and the prize."""

from math import sqrt
from random import Random

import pytest
from pytest import approx

import brute_force
import grandfront
from editions import REVISED, SECOND
from grandfront import GrandfrontError
from grandfront.testing import Scene

PLAYS = 500


def landing(rules, fleet, enemy, garrison="", troops="2 infantry", **more):
    units = {"SZ7": f"UK: {fleet}, {troops}", "SZ6": f"Germany: {enemy}"}
    units |= {"Norway": f"Germany: {garrison}"} if garrison else {}
    scene = Scene(rules, "UK", "combat-move", units, **more)
    return scene.play(f"move {fleet} from SZ7 to SZ6", f"move {troops} from SZ6 to Norway")


def past_the_gun(order, rules=REVISED, dice=()):
    units = {
        "Belorussia": "Germany: 1 fighter, 1 bomber",
        "Archangel": "Germany: 1 tank",
        "West Russia": "USSR: 1 aa_gun",
        "Russia": "USSR: 1 infantry, 1 factory",
    }
    owners = {"West Russia": "USSR", "Archangel": "Germany"}
    return Scene(rules, "Germany", "combat-move", units, owners=owners, dice=dice).play(order)


def test_troops_are_unlikely_to_get_past_three_battleships():
    odds = landing(SECOND, "1 transport, 1 destroyer", "3 battleships").game.view("UK").odds_at("Norway")
    assert odds.captures < 0.01


def test_a_landing_shares_the_fate_of_its_escort():
    # The destroyers hit on 2: of the 20 in 36 rounds that decide it, 8 go to each side and 4 sink both.
    odds = landing(SECOND, "1 transport, 1 destroyer", "1 destroyer").game.odds_at("Norway")
    assert (odds.method, odds.captures, odds.defender_wins) == ("exact", approx(3 / 5), approx(2 / 5))
    assert odds.attacker_left == approx({"infantry": 6 / 5, "transport": 3 / 5, "destroyer": 2 / 5})
    assert odds.attacker_survivors == approx({0: 2 / 5, 3: 1 / 5, 4: 2 / 5})
    assert (odds.attacker_loss, odds.defender_loss) == approx((8 * 3 / 5 + (7 + 6) * 2 / 5, 8 * 3 / 5))
    assert odds.damage == {}


def test_ships_that_must_fight_do_not_bombard():
    # Without the battleship's shot, one infantry beats another 1 time in 4. The transport sinks only after its escort.
    at_sea = float(brute_force.odds("1942", "1 battleship, 1 transport", "1 destroyer").figures()["attacker_wins"])
    odds = landing(SECOND, "1 transport, 1 battleship", "1 destroyer", "1 infantry", "1 infantry").game.odds_at(
        "Norway"
    )
    assert odds.captures == approx(at_sea / 4)


def test_submarines_that_may_be_ignored_stop_nothing():
    assert landing(SECOND, "1 transport, 1 destroyer", "3 submarines").game.odds_at("Norway").captures == 1


def test_defenders_that_submerge_let_the_troops_land():
    game = landing(REVISED, "1 transport, 1 battleship", "1 submarine").game
    # The battleship takes the one torpedo that is fired.
    assert game.odds_at("Norway", defend_submerge="always").captures == approx(1)


def test_the_odds_go_on_from_the_middle_of_the_sea_battle():
    scene = landing(SECOND, "1 transport, 2 destroyers", "1 destroyer", dice=[6, 6, 1]).play("done").until("retreat")
    assert scene.game.odds_at("Norway").captures == approx(3 / 5)


def test_a_landing_whose_sea_battle_was_broken_off_is_no_attack():
    scene = landing(SECOND, "1 transport, 1 destroyer", "1 destroyer", dice=[6, 6]).play("done", "retreat")
    with pytest.raises(GrandfrontError, match="sent nothing"):
        scene.game.odds_at("Norway")


def test_an_aircraft_must_get_past_the_guns_on_its_way():
    scene = past_the_gun("move 1 fighter from Belorussia to Russia via West Russia")
    odds = scene.play("move 1 tank from Archangel to Russia").game.odds_at("Russia")
    both, alone = (
        brute_force.odds("revised", army, "1 infantry").figures() for army in ("1 tank, 1 fighter", "1 tank")
    )
    assert odds.captures == approx(5 / 6 * both["captures"] + 1 / 6 * alone["captures"])
    assert odds.attacker_loss == approx(5 / 6 * both["attacker_loss"] + 1 / 6 * (10 + alone["attacker_loss"]))


@pytest.mark.parametrize("sampling", [{}, {"trials": 20_000, "seed": 1}])
def test_so_must_a_raid(sampling):
    odds = past_the_gun("raid 1 bomber from Belorussia to Russia via West Russia").game.odds_at("Russia", **sampling)
    expected = {0: 1 / 6} | dict.fromkeys(range(1, 7), 5 / 36)
    assert odds.damage == approx(expected, abs=0.01 if sampling else 1e-9)
    assert odds.attacker_wins == approx(5 / 6, abs=0.01 if sampling else 1e-9)


@pytest.mark.parametrize(("lost", "price", "left"), [("fighter", 10, "bomber"), ("bomber", 15, "fighter")])
def test_the_odds_go_on_from_the_middle_of_a_guns_fire(tmp_path, lost, price, left):
    (path := tmp_path / "owner-picks.toml").write_text("battles.flyover.aa-fire.each_type = false")
    scene = past_the_gun("move 1 tank from Archangel to Russia", grandfront.load("revised", [path]), [1, 6])
    scene.play("move 1 fighter, 1 bomber from Belorussia to Russia via West Russia", "done")
    assert (scene.decision.kind, scene.decision.space) == ("casualties", "West Russia")
    expected = brute_force.odds("revised", f"1 tank, 1 {left}", "1 infantry", attack_order=[lost]).figures()
    odds = scene.game.odds_at("Russia", attack_order=[lost])
    assert (odds.captures, odds.attacker_loss) == approx((expected["captures"], price + expected["attacker_loss"]))


def test_a_gun_that_only_other_aircraft_cross_does_not_count():
    scene = past_the_gun("raid 1 bomber from Belorussia to Russia via West Russia")
    assert scene.play("move 1 tank from Archangel to Russia").game.odds_at("Russia").captures == approx(1 / 2)


@pytest.mark.parametrize("rules", [REVISED, SECOND], ids=["revised", "1942"])
def test_the_odds_of_a_landing_are_those_of_play(rules):
    attack = (
        rules,
        "2 transports, 1 destroyer, 1 battleship",
        "1 submarine, 2 destroyers",
        "1 infantry",
        "2 infantry, 1 tank",
    )
    game = landing(*attack).game
    exact, sampled = game.odds_at("Norway"), game.odds_at("Norway", trials=20_000, seed=1)
    captures = troops = 0
    for seed in range(PLAYS):
        view = (
            landing(*attack, dice=Random(seed).choices(range(1, 7), k=300))
            .play("done")
            .until("noncombat-move")
            .game.view()
        )
        captures += view.owner("Norway") == "UK"
        troops += sum(view.units("Norway").get("UK", {}).values())
    assert captures / PLAYS == approx(exact.captures, abs=2 / sqrt(PLAYS))
    assert troops / PLAYS == approx(exact.attacker_left["infantry"] + exact.attacker_left["tank"], abs=5 / sqrt(PLAYS))
    assert (sampled.method, sampled.trials) == ("sampled", 20_000)
    assert (sampled.captures, sampled.swing) == (approx(exact.captures, abs=0.015), approx(exact.swing, abs=0.7))
    assert game.odds_at("Norway", trials=20_000, seed=1, threads=2) == sampled


@pytest.mark.parametrize(("defend", "chance"), [("", 5 / 6), ("1 fighter", 5 / 6), ("1 factory", 5 / 6), ("0 aa", 1)])
def test_a_raid_meets_the_gun_of_the_set_up(defend, chance):
    assert REVISED.odds("1 bomber", defend, raid=True, where="Germany").attacker_wins == approx(chance)
