import pytest

import grandfront
from grandfront.testing import Scene

HIT, MISS = [1], [6]
BURMA = {"Burma": "Japan"}


def fight(rules, power, space, armies, dice, **more):
    return Scene(rules, power, "combat", {space: armies}, dice=dice, **more).until("noncombat-move")


@pytest.mark.rule("hardened-infantry")
def test_each_kill_hardens_one_attacker(original):
    scene = fight(original, "UK", "Burma", "UK: 5 infantry; Japan: 2 infantry", HIT * 5 + MISS * 2, owners=BURMA)
    assert scene.at("Burma") == "UK: 3 infantry, 2 hardened_infantry"
    assert scene.view.owner("Burma") == "UK"


@pytest.mark.rule("hardened-infantry")
def test_defenders_are_hardened_too(original):
    scene = fight(original, "Japan", "India", "Japan: 1 infantry; UK: 3 infantry", MISS + HIT * 3)
    assert scene.at("India") == "UK: 2 infantry, 1 hardened_infantry"


@pytest.mark.rule("blood-and-iron")
def test_germany_hardens_two_for_each_kill(original):
    scene = fight(original, "Germany", "India", "Germany: 5 infantry; UK: 2 infantry", HIT * 10 + MISS * 2)
    assert scene.at("India") == "Germany: 1 infantry, 4 hardened_infantry"


@pytest.mark.rule("blood-and-iron")
def test_germany_hardens_two_in_defence(original):
    scene = fight(original, "UK", "France", "UK: 1 infantry; Germany: 3 infantry", MISS + HIT * 6)
    assert scene.at("France") == "Germany: 1 infantry, 2 hardened_infantry"


def test_hardened_infantry_brings_blood_and_iron(load):
    rules = load("flames", "optional-units:hardened-infantry")
    scene = fight(rules, "Germany", "India", "Germany: 4 infantry; UK: 1 infantry", HIT * 8 + MISS)
    assert scene.at("India") == "Germany: 2 infantry, 2 hardened_infantry"


def test_without_blood_and_iron_germany_hardens_one(load):
    rules = load("flames", "optional-units:hardened-infantry", without=("blood-and-iron",))
    scene = fight(rules, "Germany", "India", "Germany: 5 infantry; UK: 2 infantry", HIT * 10 + MISS * 2)
    assert scene.at("India") == "Germany: 3 infantry, 2 hardened_infantry"


@pytest.mark.parametrize("power", ["USSR", "Japan", "China", "UK", "USA"])
def test_hardened_infantry_stats(original, measure, power):
    assert measure(original, power).stats("hardened_infantry", "land", "hit_points", "move") == (2, 3, 1)


def test_prussian_tradition_makes_germany_s_stronger(original, measure):
    assert measure(original, "Germany").stats("hardened_infantry", "land", "hit_points", "move") == (4, 5, 1)


def test_it_cannot_be_bought(original, measure):
    assert "hardened_infantry" not in measure(original, "Germany").prices()
    refusal = Scene(original, "Germany", "purchase", {}).refuses("buy 1 hardened infantry")
    assert "hardened_infantry" in refusal.reason


def test_other_kills_harden_nobody(original):
    scene = fight(original, "UK", "France", "UK: 5 infantry; Germany: 1 tank, 1 artillery", HIT * 5 + MISS * 6)
    assert scene.at("France") == "UK: 5 infantry"


def test_kills_by_any_unit_count_but_only_infantry_is_hardened(original):
    scene = fight(original, "Japan", "India", "Japan: 1 infantry, 2 tanks; UK: 3 infantry", HIT * 7 + MISS * 3)
    assert scene.at("India") == "Japan: 2 tank, 1 hardened_infantry"


def test_kills_by_strafing_count(original):
    armies = "Japan: 3 infantry, 1 dive bomber; UK: 2 infantry"
    scene = fight(original, "Japan", "India", armies, HIT * 4)
    assert scene.view.units("India")["Japan"] == {"infantry": 1, "hardened_infantry": 2, "dive_bomber": 1}


def test_a_hardened_victim_counts_and_a_veteran_takes_no_place(original):
    armies = "Japan: 2 infantry, 1 hardened infantry; UK: 1 hardened infantry"
    scene = fight(original, "Japan", "India", armies, HIT * 4 + MISS * 2)
    assert scene.at("India") == "Japan: 1 infantry, 2 hardened_infantry"


def test_the_dead_are_not_hardened(original):
    scene = fight(original, "Japan", "India", "Japan: 1 infantry, 1 tank; UK: 2 infantry", HIT * 6)
    assert scene.at("India") == "Japan: 1 tank"


def test_hardening_waits_for_the_end_and_reaches_both_sides_after_a_retreat(original):
    units = {"Burma": "Japan: 3 infantry", "India": "UK: 3 infantry"}
    scene = Scene(original, "Japan", "combat-move", units, owners=BURMA, dice=(HIT * 2 + MISS) * 2)
    scene.play("move 3 infantry from Burma to India", "done").until("retreat")
    assert scene.view.units("India") == {"Japan": {"infantry": 2}, "UK": {"infantry": 2}}
    scene.play("retreat")
    assert scene.at("Burma") == "Japan: 1 infantry, 1 hardened_infantry"
    assert scene.at("India") == "UK: 1 infantry, 1 hardened_infantry"


def test_infantry_that_stayed_behind_is_not_hardened_by_a_retreat_to_it(original):
    units = {"Burma": "Japan: 3 infantry, 2 tanks", "India": "UK: 4 infantry"}
    scene = Scene(original, "Japan", "combat-move", units, owners=BURMA, dice=HIT * 6 + MISS * 5)
    scene.play("move 1 infantry, 2 tanks from Burma to India", "done").until("retreat").play("retreat")
    assert scene.at("Burma") == "Japan: 2 infantry, 2 tank, 1 hardened_infantry"


def test_hardening_gives_no_second_move(original):
    units = {"Burma": "Japan: 2 infantry", "India": "UK: 1 infantry"}
    scene = Scene(original, "Japan", "combat-move", units, owners=BURMA, dice=HIT * 2 + MISS)
    scene.play("move 2 infantry from Burma to India", "done").until("noncombat-move")
    assert scene.at("India") == "Japan: 1 infantry, 1 hardened_infantry"
    scene.refuses("move 1 hardened infantry from India to Burma")


def test_troops_that_land_are_hardened(original):
    units = {"SZ35": "Japan: 1 transport, 3 infantry", "India": "UK: 1 infantry"}
    scene = Scene(original, "Japan", "combat-move", units, dice=HIT * 3 + MISS)
    scene.play("move 3 infantry from SZ35 to India", "done").until("noncombat-move")
    assert scene.at("India") == "Japan: 2 infantry, 1 hardened_infantry"


def test_infantry_that_drowns_hardens_nobody(original):
    armies = "Japan: 1 battleship, 1 transport, 2 infantry; UK: 1 transport, 2 infantry"
    scene = fight(original, "Japan", "SZ35", armies, HIT * 8)
    assert scene.view.units("SZ35") == {"Japan": {"infantry": 2, "battleship": 1, "transport": 1}}


def test_kills_do_not_carry_over_to_the_next_battle(original):
    units = {"India": "Japan: 1 infantry, 2 tanks; UK: 3 infantry", "Persia": "Japan: 3 infantry; UK: 1 artillery"}
    scene = Scene(original, "Japan", "combat", units, dice=HIT * 7 + MISS * 3 + HIT * 3 + MISS * 3)
    scene.play("fight in India").until("noncombat-move")
    assert scene.at("Persia") == "Japan: 3 infantry"


@pytest.mark.parametrize(("holder", "guest"), [("UK", "USA"), ("USA", "UK")])
def test_allies_share_the_kills_and_the_holder_comes_first(original, holder, guest):
    armies = f"Japan: 3 infantry; {holder}: 2 infantry; {guest}: 4 infantry"
    scene = fight(original, "Japan", "India", armies, MISS * 3 + HIT * 6, owners={"India": holder})
    assert scene.view.units("India") == {
        holder: {"hardened_infantry": 2},
        guest: {"infantry": 3, "hardened_infantry": 1},
    }


def test_it_shields_tanks_as_infantry_does(original):
    units = {"Burma": "Japan: 1 artillery", "India": "UK: 1 hardened infantry, 1 tank"}
    scene = Scene(original, "Japan", "combat-move", units, owners=BURMA, dice=HIT * 3 + MISS * 5)
    scene.play("move 1 artillery from Burma to India", "done")
    assert scene.view.units("India")["UK"] == {"tank": 1}


def test_it_is_small_cargo(original):
    scene = Scene(original, "UK", "noncombat-move", {"India": "UK: 5 hardened infantry", "SZ35": "UK: 1 transport"})
    scene.refuses("move 5 hardened infantry from India to SZ35")
    scene.play("move 4 hardened infantry from India to SZ35")
    assert scene.at("India") == "UK: 1 hardened_infantry"


def test_a_save_in_mid_battle_remembers_the_kills(original, tmp_path):
    units = {"Burma": "Japan: 3 infantry", "India": "UK: 3 infantry"}
    scene = Scene(original, "Japan", "combat-move", units, owners=BURMA, dice=HIT * 2 + MISS * 4)
    scene.play("move 3 infantry from Burma to India", "done").until("retreat").game.save(tmp_path / "game.json")
    game = grandfront.open_game(tmp_path / "game.json")
    game.push("retreat")
    assert game.view().units("Burma") == {"Japan": {"infantry": 2, "hardened_infantry": 1}}
