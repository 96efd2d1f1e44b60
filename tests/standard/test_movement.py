import pytest

import grandfront
from editions import BOTH, REVISED, SECOND
from grandfront.testing import Scene


@BOTH
def test_land_units_stop_in_hostile_territory_and_must_attack(rules):
    scene = Scene(rules, "USSR", "combat-move", {"Russia": "USSR: 1 inf, 1 tank", "West Russia": "Germany: 1 inf"})
    assert scene.refuses("move 1 inf from Russia to Caucasus").code == "no-attack"
    assert scene.refuses("move 1 inf from Russia to Ukraine").code == "out-of-range"
    assert scene.refuses("move 1 tank from Russia to Belorussia").code == "blocked"
    assert scene.refuses("move 2 tanks from Russia to West Russia").code == "not-enough-units"
    scene.play("move 1 tank from Russia to Ukraine")
    assert (scene.events[0].kind, scene.view.owner("Ukraine")) == ("turn", "USSR")


@BOTH
def test_noncombat_uses_friendly_land_including_that_just_taken(rules):
    scene = Scene(rules, "USSR", "combat-move", {"Russia": "USSR: 2 inf, 1 fighter"})
    scene.play("move 1 inf from Russia to West Russia", "done", "move 1 inf from Russia to West Russia")
    assert scene.refuses("move 1 inf from West Russia to Russia").code == "already-moved"
    assert scene.refuses("move 1 fighter from Russia to West Russia").code == "no-landing"
    assert scene.at("West Russia") == "USSR: 2 infantry"


@BOTH
def test_neutrals_cannot_be_entered_or_flown_over(rules):
    scene = Scene(rules, "USSR", "noncombat-move", {"Caucasus": "USSR: 1 inf, 1 fighter"})
    assert scene.refuses("move 1 inf from Caucasus to Turkey").code == "impassable"
    assert scene.refuses("move 1 fighter from Caucasus to Persia via Turkey").code == "impassable"
    assert "Turkey" not in scene.game.reach("Caucasus", "fighter")


@BOTH
@pytest.mark.rule("aa-noncombat")
def test_guns_move_only_in_the_noncombat_move(rules):
    scene = Scene(rules, "USSR", "combat-move", {"Russia": "USSR: 1 aa"})
    assert scene.refuses("move 1 aa from Russia to West Russia").code == "wrong-phase"
    assert scene.play("done", "move 1 aa from Russia to Caucasus").at("Caucasus") == "USSR: 1 aa_gun"


def test_reach_by_phase():
    game = SECOND.new_game(0)
    first = dict.fromkeys(["Archangel", "Caucasus", "Kazakh S.S.R.", "Novosibirsk", "Vologda"], 1)
    second = ["Karelia S.S.R.", "Evenki National Okrug", "Persia", "Sinkiang", "Szechwan"]
    assert game.reach("Russia", "tank", phase="noncombat") == first | dict.fromkeys(second, 2)
    assert game.reach("Russia", "tank", phase="combat") == {"West Russia": 1, "Ukraine S.S.R.": 2}
    assert game.reach("Russia", "infantry") == first | {"West Russia": 1}
    assert not game.reach("Russia", "battleship")


@BOTH
def test_ships_stop_in_a_hostile_zone(rules):
    scene = Scene(rules, "Germany", "combat-move", {"SZ5": "Germany: 1 dd", "SZ6": "UK: 1 bb", "SZ7": "UK: 1 bb"})
    assert scene.refuses("move 1 dd from SZ5 to SZ7").code == "blocked"
    assert scene.play("done").refuses("move 1 dd from SZ5 to SZ6").code == "blocked"


@BOTH
@pytest.mark.rule("submarine-passing")
def test_a_submarine_passes_any_ship_but_a_destroyer(rules):
    scene = Scene(rules, "Germany", "noncombat-move", {"SZ5": "Germany: 1 sub", "SZ6": "UK: 1 bb"})
    assert scene.play("move 1 sub from SZ5 to SZ7").at("SZ7") == "Germany: 1 submarine"
    scene = Scene(rules, "Germany", "noncombat-move", {"SZ5": "Germany: 1 sub", "SZ6": "UK: 1 dd"})
    assert scene.refuses("move 1 sub from SZ5 to SZ7").rule.endswith("destroyer-detection")


def test_in_revised_any_ship_blocks_and_a_submarine_cannot_stay_among_them():
    scene = Scene(REVISED, "Germany", "noncombat-move", {"SZ5": "Germany: 1 sub, 1 dd", "SZ6": "UK: 1 transport"})
    assert (
        scene.refuses("move 1 dd from SZ5 to SZ7").code == scene.refuses("move 1 sub from SZ5 to SZ6").code == "blocked"
    )


@pytest.mark.parametrize(
    "ship",
    [
        pytest.param("sub", marks=pytest.mark.rule("submarines-do-not-block")),
        pytest.param("transport", marks=pytest.mark.rule("transports-do-not-block")),
    ],
)
def test_in_1942_only_surface_warships_block(ship):
    scene = Scene(SECOND, "Germany", "noncombat-move", {"SZ5": "Germany: 1 cruiser", "SZ6": f"UK: 1 {ship}"})
    assert scene.play("move 1 cruiser from SZ5 to SZ7").at("SZ7") == "Germany: 1 cruiser"


def test_in_1942_a_submarine_may_end_its_move_among_enemies():
    scene = Scene(SECOND, "Germany", "noncombat-move", {"SZ5": "Germany: 1 sub", "SZ6": "UK: 1 dd"})
    assert scene.play("move 1 sub from SZ5 to SZ6").refuses("move 1 sub from SZ6 to SZ7").code == "already-moved"


@pytest.mark.parametrize(
    ("answer", "left"), [("fight", "UK: 1 destroyer"), ("ignore", "Germany: 1 transport; UK: 1 destroyer")]
)
def test_in_1942_the_mover_chooses_whether_to_attack_ships_that_do_not_block(answer, left):
    scene = Scene(SECOND, "UK", "combat-move", {"SZ6": "Germany: 1 transport; UK: 1 dd"}).play("done")
    assert scene.decision.kind == "engagement"
    assert scene.play(answer).at("SZ6") == left


@pytest.mark.rule("closed-straits")
def test_closed_straits():
    rules = grandfront.load("1942", options={"closed_straits": True})
    scene = Scene(rules, "Germany", "noncombat-move", {"SZ15": "Germany: 1 bb"})
    assert scene.refuses("move 1 bb from SZ15 to SZ16").rule == "1942:closed-straits"


@BOTH
def test_ships_that_start_beside_the_enemy_may_leave_or_must_fight(rules):
    scene = Scene(rules, "UK", "combat-move", {"SZ6": "UK: 2 dd; Germany: 1 dd"}, dice=[1, 6])
    scene.play("move 1 dd from SZ6 to SZ3", "done")
    assert (scene.at("SZ6"), scene.rolls()) == ("UK: 1 destroyer", [[1], [6]])
    assert scene.refuses("move 1 dd from SZ3 to SZ2").code == "already-moved"


@BOTH
def test_a_ships_combat_move_needs_a_purpose(rules):
    units = {"SZ2": "UK: 1 dd", "SZ7": "UK: 1 transport", "United Kingdom": "UK: 1 inf", "SZ22": "UK: 1 bb"}
    scene = Scene(rules, "UK", "combat-move", units)
    start = scene.game.digest()
    assert scene.refuses("move 1 bb from SZ22 to SZ25").code == "no-attack"
    scene.play("move 1 inf from United Kingdom to SZ7", "move 1 transport from SZ7 to SZ6", "move 1 dd from SZ2 to SZ6")
    assert scene.refuses("done").code == "no-attack"
    assert scene.play(scene.decision.default).game.digest() == start


@BOTH
def test_transports_alone_cannot_attack(rules):
    scene = Scene(rules, "UK", "combat-move", {"SZ7": "UK: 1 transport", "SZ6": "Germany: 1 dd"})
    assert scene.refuses("move 1 transport from SZ7 to SZ6").code == "no-attack"


@BOTH
@pytest.mark.parametrize(
    ("army", "fits"),
    [
        ("2 inf", True),
        ("1 inf, 1 tank", True),
        ("1 inf, 1 aa", True),
        ("3 inf", False),
        ("1 tank, 1 art", False),
        ("1 factory", False),
    ],
)
def test_what_a_transport_holds(rules, army, fits):
    scene = Scene(rules, "UK", "noncombat-move", {"United Kingdom": f"UK: {army}", "SZ6": "UK: 1 transport"})
    assert scene.decision.allows(f"move {army} from United Kingdom to SZ6") == fits


@BOTH
def test_loading_and_offloading_are_a_whole_move(rules):
    units = {"Western Canada": "UK: 1 tank", "Eastern Canada": "UK: 1 tank", "SZ1": "UK: 2 transports"}
    scene = Scene(rules, "UK", "noncombat-move", units).play("move 1 tank from Western Canada to Eastern Canada")
    assert scene.refuses("move 2 tanks from Eastern Canada to SZ1").code == "not-enough-units"
    scene.play("move 1 tank from Eastern Canada to United Kingdom via SZ1, " + ("SZ2" if rules is REVISED else "SZ7"))
    assert scene.at("United Kingdom") == "UK: 1 tank"
    scene.refuses("move 1 tank from United Kingdom to SZ6")


@BOTH
def test_an_allys_transport_takes_three_turns(rules):
    scene = Scene(rules, "UK", "noncombat-move", {"United Kingdom": "UK: 1 inf", "SZ7": "USA: 1 transport"})
    scene.play("move 1 inf from United Kingdom to SZ7").refuses("move 1 inf from SZ7 to United Kingdom")
    scene.until("noncombat-move", "USA").play("move 1 transport from SZ7 to SZ6").until("combat-move", "UK")
    assert scene.play("move 1 inf from SZ6 to Norway", "done").view.owner("Norway") == "UK"


def test_in_revised_a_transport_that_fought_may_load_or_offload_but_not_both():
    units = {"SZ7": "UK: 1 dd, 1 transport", "SZ6": "Germany: 1 dd", "United Kingdom": "UK: 1 inf"}
    scene = Scene(REVISED, "UK", "combat-move", units, owners={"Norway": "UK"}, dice=[1, 6])
    scene.play("move 1 dd, 1 transport from SZ7 to SZ6", "done", "move 1 inf from United Kingdom to SZ6")
    assert scene.refuses("move 1 inf from SZ6 to Norway").code == "already-moved"


@BOTH
def test_aircraft_share_one_allowance_and_must_be_able_to_land(rules):
    scene = Scene(
        rules,
        "USSR",
        "combat-move",
        {"Russia": "USSR: 1 fighter", "Ukraine": "Germany: 1 inf", "Germany": "Germany: 1 inf"},
        dice=[1, 6],
    )
    assert scene.refuses("move 1 fighter from Russia to Germany").code == "no-landing"
    scene.play("move 1 fighter from Russia to Ukraine", "done")
    assert scene.view.owner("Ukraine") == "Germany"
    assert scene.refuses("move 1 fighter from Ukraine to Novosibirsk").code == "out-of-range"
    assert scene.play("land").at("Russia") == "USSR: 1 fighter"


@BOTH
def test_bombers_and_third_fighters_cannot_land_on_a_carrier(rules):
    scene = Scene(
        rules, "UK", "noncombat-move", {"United Kingdom": "UK: 3 fighters, 1 bomber", "SZ6": "USA: 1 carrier"}
    )
    scene.refuses("move 1 bomber from United Kingdom to SZ6")
    scene.refuses("move 3 fighters from United Kingdom to SZ6")
    assert (
        scene.play("move 2 fighters from United Kingdom to SZ6").until("purchase").at("SZ6")
        == "UK: 2 fighter; USA: 1 carrier"
    )


@pytest.mark.rule("fighters-as-cargo")
def test_in_revised_fighters_left_aboard_are_cargo():
    scene = Scene(
        REVISED, "UK", "combat-move", {"SZ7": "UK: 1 carrier, 1 fighter", "SZ6": "Germany: 1 dd"}, dice=[1, 6]
    )
    scene.play("move 1 carrier from SZ7 to SZ6", "done")
    assert (scene.rolls(side="attacker"), scene.at("SZ6")) == ([[1]], "UK: 1 fighter, 1 carrier")


def test_in_1942_fighters_fly_after_their_carrier():
    scene = Scene(SECOND, "USA", "noncombat-move", {"SZ43": "USA: 1 carrier, 1 fighter"}).play(
        "move 1 carrier from SZ43 to SZ42"
    )
    assert scene.at("SZ43") == "USA: 1 fighter"
    assert scene.play("move 1 fighter from SZ43 to SZ42").until("purchase").at("SZ42") == "USA: 1 fighter, 1 carrier"


@BOTH
def test_a_fighter_with_nowhere_to_land_is_lost(rules):
    near = rules.new_game(0).reach("SZ22", "fighter")
    hostile = {name: "Germany" for name in near if not name.startswith("SZ")}
    scene = Scene(rules, "UK", "noncombat-move", {"SZ22": "UK: 1 fighter"}, owners=hostile)
    assert scene.play("done").at("SZ22") == ""


@pytest.mark.rule("aa-fly-over")
def test_fly_over_fire_comes_after_the_moves_and_on_each_crossing():
    units = {"Russia": "USSR: 2 fighters", "West Russia": "Germany: 1 aa", "Belorussia": "Germany: 1 inf"}
    scene = Scene(REVISED, "USSR", "combat-move", units, dice=[1, 2, 1, 6, 1])
    assert not scene.play("move 2 fighters from Russia to Belorussia via West Russia").rolls()
    assert scene.play("done").at("Belorussia") == "USSR: 1 fighter"
    scene.play("move 1 fighter from Belorussia to Russia via West Russia", "done")
    assert (scene.rolls("aa-fire"), scene.at("Russia")) == ([[1, 2], [1]], "")


def test_aircraft_fly_around_guns_when_they_can():
    scene = Scene(REVISED, "USSR", "noncombat-move", {"Karelia": "USSR: 1 fighter", "West Russia": "Germany: 1 aa"})
    assert not scene.play("move 1 fighter from Karelia to Caucasus", "done").rolls()


def test_landing_sends_home_a_fighter_whose_berth_another_needs():
    units = {"United Kingdom": "UK: 1 factory, 1 fighter", "Eastern United States": "UK: 1 fighter"}
    scene = Scene(SECOND, "UK", "purchase", units | dict.fromkeys(["SZ6", "SZ8"], "Germany: 1 transport"))
    scene.play(
        "buy 1 carrier", "done", "move 1 fighter from Eastern US to SZ8", "move 1 fighter from UK to SZ6", "done"
    )
    assert scene.until("noncombat-move").refuses("done").code == "must-land"
    scene.play("land", "done").until("purchase")
    assert (scene.at("SZ8"), scene.at("United Kingdom")) == ("UK: 1 fighter, 1 carrier", "UK: 1 factory, 1 fighter")


def test_a_carrier_that_aircraft_count_on_cannot_be_drawn_into_a_battle():
    units = {
        "Carolines": "Japan: 1 fighter, 1 bomber",
        "SZ52": "Japan: 1 carrier; USA: 1 transport",
        "SZ56": "USA: 1 dd",
    }
    scene = Scene(SECOND, "Japan", "combat-move", units).play("move 1 fighter from Carolines to SZ56")
    assert scene.refuses("move 1 bomber from Carolines to SZ52").code == "no-landing"
    assert scene.play("done").refuses("fight").code == "no-landing"


@BOTH
def test_an_assault_may_be_loaded_in_several_orders(rules):
    scene = Scene(rules, "UK", "combat-move", {"SZ6": "UK: 2 transports", "United Kingdom": "UK: 2 inf, 2 tanks"})
    scene.play("move 2 tanks from UK to Norway via SZ6", "move 2 inf from UK to Norway via SZ6", "done")
    assert scene.at("Norway") == "UK: 2 infantry, 2 tank"


@BOTH
def test_a_landing_from_a_hostile_zone_that_nobody_attacks_must_be_recalled(rules):
    scene = Scene(rules, "UK", "combat-move", {"SZ6": "USA: 1 transport; UK: 1 inf; Germany: 1 dd"})
    assert scene.play("move 1 inf from SZ6 to Norway").refuses("done").code == "no-attack"
    assert scene.play("recall").play("done").view.owner("Norway") == "Germany"
