import re

import pytest
from pytest import approx

import grandfront
from editions import BOTH, REVISED, SECOND
from grandfront.testing import Scene


def land_battle(rules, attack, defend, dice=(), **more):
    units = {"Russia": f"USSR: {attack}", "West Russia": f"Germany: {defend}"}
    return Scene(rules, "USSR", "combat-move", units, dice=dice, **more).play(
        f"move {attack} from Russia to West Russia", "done"
    )


def sea_battle(rules, attack, defend, dice=(), **more):
    scene = Scene(rules, "UK", "combat-move", {"SZ7": f"UK: {attack}", "SZ6": f"Germany: {defend}"}, dice=dice, **more)
    scene.play(f"move {attack} from SZ7 to SZ6", "done")
    return scene.play("fight") if scene.decision.kind == "engagement" else scene


@BOTH
def test_units_that_are_hit_fire_back(rules):
    scene = land_battle(rules, "1 tank", "1 inf", [3, 2])
    assert (scene.at("West Russia"), scene.view.owner("West Russia")) == ("", "Germany")


@BOTH
@pytest.mark.rule("artillery-support")
def test_artillery_supports_one_infantry_on_attack(rules):
    assert (
        land_battle(rules, "2 inf, 1 art", "3 inf", [2, 2, 6, 6, 6, 6])
        .at("West Russia")
        .endswith("Germany: 2 infantry")
    )


@BOTH
@pytest.mark.rule("two-hit-battleships")
def test_a_battleship_takes_two_hits_and_is_then_whole(rules):
    scene = sea_battle(rules, "1 bb", "1 dd", [4, 1])
    assert scene.at("SZ6") == "UK: 1 battleship"
    assert "damage" not in scene.view.to_json()["units"][0]


@BOTH
def test_the_owner_chooses_losses_and_must_take_every_hit(rules):
    scene = land_battle(rules, "2 tanks", "2 inf, 1 tank", [1, 1, 6, 6, 6])
    assert (scene.decision.power, str(scene.decision.default)) == ("Germany", "lose 2 infantry")
    assert scene.refuses("lose 1 infantry").code == "wrong-count"
    assert scene.refuses("lose 2 tanks").code == "bad-casualty"
    assert scene.play("lose 1 tank, 1 inf").at("West Russia") == "USSR: 2 tank; Germany: 1 infantry"


@BOTH
def test_retreat_goes_where_a_land_unit_came_from(rules):
    scene = land_battle(rules, "1 inf, 1 fighter", "1 inf", [6] * 3)
    assert scene.refuses("retreat to Caucasus").code == "bad-retreat"
    assert scene.play("retreat").at("Russia") == "USSR: 1 infantry"
    assert scene.refuses("move 1 inf from Russia to Caucasus").code == "already-moved"


@BOTH
def test_allies_defend_together_but_attack_alone(rules):
    scene = Scene(
        rules, "Germany", "combat-move", {"SZ6": "Germany: 1 dd; Japan: 1 bb; UK: 1 dd; USA: 1 dd"}, dice=[6, 1, 1]
    )
    assert scene.play("done").rolls() == [[6], [1, 1]]
    assert scene.at("SZ6") == "UK: 1 destroyer; Japan: 1 battleship; USA: 1 destroyer"


@BOTH
@pytest.mark.rule("submarine-first-strike")
def test_a_torpedoed_ship_does_not_fire(rules):
    assert sea_battle(rules, "1 sub", "1 carrier", [2, 1]).until("noncombat-move").at("SZ6") == "UK: 1 submarine"


@BOTH
@pytest.mark.rule("submarine-targets")
def test_submarines_cannot_hit_aircraft_and_a_stranded_fighter_gets_one_step(rules):
    scene = sea_battle(rules, "2 subs", "1 carrier, 1 fighter", [1, 1, 6])
    while scene.decision.kind in ("submerge", "retreat"):
        scene.play("submerge" if scene.decision.kind == "submerge" and scene.rolls() else "stay")
    assert (scene.decision.kind, scene.decision.power) == ("stranded", "Germany")
    assert scene.refuses("land 1 fighter to Germany").code == "no-landing"
    assert scene.play("land 1 fighter to Norway").at("Norway") == "Germany: 1 fighter"


@pytest.mark.rule("submarine-submerging")
def test_in_revised_each_submarine_may_submerge_after_a_round():
    scene = sea_battle(REVISED, "1 bb", "2 subs", [6, 6, 6, 6, 1]).play("stay")
    assert (scene.decision.power, scene.decision.kind) == ("Germany", "submerge")
    assert scene.play("submerge 1 sub").at("SZ6") == "Germany: 1 submarine; UK: 1 battleship"
    assert scene.decision.kind == "noncombat-move"


@pytest.mark.rule("submarine-submerging")
def test_in_1942_submarines_submerge_before_any_dice_the_attacker_first():
    scene = sea_battle(SECOND, "1 sub", "1 sub")
    assert (scene.decision.power, scene.decision.kind) == ("UK", "submerge")
    assert not scene.play("stay", "submerge").rolls()
    assert scene.at("SZ6") == "Germany: 1 submarine; UK: 1 submarine"


@pytest.mark.rule("transports-lost-last")
def test_a_transport_is_lost_last():
    assert (
        sea_battle(SECOND, "1 dd, 1 transport", "1 dd", [1, 1]).until("noncombat-move").at("SZ6") == "UK: 1 transport"
    )


@pytest.mark.rule("defenceless-transports")
def test_defenceless_transports_are_destroyed_without_dice_with_their_cargo():
    scene = sea_battle(SECOND, "1 dd", "2 transports, 1 tank")
    assert (scene.at("SZ6"), scene.rolls()) == ("UK: 1 destroyer", [])


@pytest.mark.rule("lone-aa")
@pytest.mark.parametrize(("defend", "rolls"), [("2 aa", []), ("1 inf, 2 aa", [[1], [6]])])
def test_aaa_left_alone_is_destroyed_without_dice(defend, rolls):
    scene = land_battle(SECOND, "1 inf", defend, [1, 6])
    if scene.decision.kind == "casualties":
        scene.play("lose 1 infantry")
    assert (scene.at("West Russia"), scene.rolls()) == ("USSR: 1 infantry", rolls)


@pytest.mark.rule("aa-fire")
def test_in_revised_one_gun_fires_at_each_type_of_aircraft_apart():
    scene = land_battle(REVISED, "2 fighters, 1 bomber", "1 inf, 2 aa", [6, 6, 1, 6, 6, 6])
    assert scene.rolls("aa-fire") == [[6, 6], [1]]
    assert scene.at("West Russia").startswith("USSR: 2 fighter;")


@pytest.mark.rule("aa-capture")
def test_in_revised_a_gun_is_captured():
    assert land_battle(REVISED, "1 inf", "1 inf, 1 aa", [1, 6]).at("West Russia") == "USSR: 1 infantry, 1 aa_gun"


def assault(rules, fleet, dice, enemy_fleet=None):
    units = {"SZ6": f"UK: {fleet}" + (f"; Germany: {enemy_fleet}" if enemy_fleet else ""), "Norway": "Germany: 3 inf"}
    return Scene(rules, "UK", "combat-move", units, dice=dice).play("move 1 inf from SZ6 to Norway", "done")


@pytest.mark.rule("bombardment")
@pytest.mark.parametrize(("rules", "shots"), [(REVISED, 2), (SECOND, 1)])
def test_how_many_ships_bombard(rules, shots):
    scene = assault(rules, "1 transport, 1 inf, 2 bb", [6] * 6)
    assert scene.until("noncombat-move").rolls("bombardment") == [[6] * shots]
    assert scene.decision.allows("move 1 bb from SZ6 to SZ3") == (shots == 1)


@BOTH
def test_a_sea_battle_comes_first_and_forfeits_bombardment(rules):
    scene = assault(rules, "1 transport, 1 inf, 1 bb", [1, 6, 6, 1, 1, 1], "1 dd").until("noncombat-move")
    assert [event.data["space"] for event in scene.events if event.kind == "battle"] == ["SZ6", "Norway"]
    assert not scene.rolls("bombardment")


@BOTH
def test_transports_that_retreat_keep_their_cargo(rules):
    units = {"SZ7": "UK: 1 dd, 1 transport, 1 inf", "SZ6": "Germany: 1 dd"}
    scene = Scene(rules, "UK", "combat-move", units, dice=[6, 6])
    scene.play("move 1 dd, 1 transport from SZ7 to SZ6", "move 1 inf from SZ6 to Norway", "done", "retreat")
    assert (scene.at("SZ7"), scene.view.owner("Norway")) == ("UK: 1 infantry, 1 transport, 1 destroyer", "Germany")
    scene.refuses("move 1 inf from SZ7 to United Kingdom")


@pytest.mark.rule("call-off-landing")
def test_a_landing_may_be_called_off_after_a_sea_battle():
    scene = assault(REVISED, "1 transport, 1 inf, 1 bb", [1, 6], "1 dd").play("call-off")
    assert scene.play("move 1 inf from SZ6 to United Kingdom").at("United Kingdom") == "UK: 1 infantry"


@pytest.mark.parametrize(("rules", "home"), [(REVISED, "Karelia"), (SECOND, "Finland")])
def test_who_may_retreat_from_a_landing(rules, home):
    units = {"SZ6": "UK: 1 transport, 1 inf", home: "UK: 1 tank, 1 fighter", "Norway": "Germany: 1 inf"}
    scene = Scene(rules, "UK", "combat-move", units, owners={home: "UK"}, dice=[6] * 4 + [1, 6, 6])
    scene.play("move 1 inf from SZ6 to Norway", f"move 1 tank, 1 fighter from {home} to Norway", "done", "retreat")
    assert scene.at(home) == ("" if rules is REVISED else "UK: 1 tank")
    assert scene.view.owner("Norway") == "UK"


def three_fronts(rules):
    units = {
        "SZ6": "UK: 1 transport, 1 inf", "Norway": "Germany: 1 inf", "Egypt": "UK: 1 inf", "Libya": "Germany: 1 inf",
        "United Kingdom": "UK: 1 bomber", "Germany": "Germany: 1 factory",
    }  # fmt: skip
    scene = Scene(rules, "UK", "combat-move", units, dice=[6, 6, 1, 6, 1, 6])
    return scene.play(
        "move 1 inf from SZ6 to Norway", "move 1 inf from Egypt to Libya", "raid 1 bomber from UK to Germany", "done"
    )


@pytest.mark.rule("battle-order")
def test_in_1942_raids_and_then_landings_come_first():
    assert [event.data["space"] for event in three_fronts(SECOND).events if event.kind == "battle"] == [
        "Germany",
        "Norway",
        "Libya",
    ]


def test_in_revised_the_attacker_picks_the_order():
    scene = three_fronts(REVISED)
    assert scene.refuses("fight Russia").code == "not-ready"
    assert (
        next(event for event in scene.play("fight in Libya").events if event.kind == "battle").data["space"] == "Libya"
    )


@pytest.mark.rule("low-luck")
@pytest.mark.parametrize("game", ["revised", "1942"])
@pytest.mark.parametrize(("die", "left"), [(3, 4), (4, 5)])
def test_low_luck_21_gives_three_hits_and_a_fourth_on_1_to_3(game, die, left):
    scene = land_battle(grandfront.load(game, options={"low_luck": True}), "7 tanks", "8 inf", [die, 6])
    assert scene.at("West Russia") == f"USSR: 5 tank; Germany: {left} infantry"


def test_low_luck_odds():
    assert SECOND.odds("2 tanks", "1 infantry", low_luck=True).attacker_left["tank"] == approx(2 - 1 / 3)


def test_low_luck_aa_fire_kills_one_of_each_full_six_and_shares_a_die_for_the_rest():
    rules = grandfront.load("revised", options={"low_luck": True})
    scene = land_battle(rules, "7 fighters, 2 bombers", "1 inf, 1 aa", [4, 6, 6, 6])
    assert scene.at("West Russia").startswith("USSR: 6 fighter, 2 bomber")


def test_the_owner_chooses_among_like_units_with_different_missions():
    units = {"SZ7": "UK: 2 transports, 2 tanks", "United Kingdom": "UK: 1 fighter", "SZ6": "Germany: 1 sub"}
    scene = Scene(REVISED, "UK", "combat-move", units, dice=[1, 1])
    scene.play(
        "move 2 transports from SZ7 to SZ6", "move 1 tank from SZ6 to Norway", "move 1 tank from SZ6 to Western Europe"
    )
    scene.play("move 1 fighter from UK to SZ6", "done")
    number = re.search(r"(#\d+): UK's transport with UK's 1 tank for Norway", scene.decision.prompt)[1]
    scene.play(f"lose 1 transport using {number}").until("noncombat-move")
    assert (scene.view.owner("Norway"), scene.view.owner("Western Europe")) == ("Germany", "UK")
