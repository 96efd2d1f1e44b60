import pytest

import grandfront

# Belorussia is landlocked, and on the usual board only Karelia keeps it in touch with the USSR.
POCKET = {"Belorussia": "USSR", "Karelia": "Germany"}


def end_of_turn(scene, power, units, **more):
    return scene(power, "noncombat-move", units, **more).until("research")


@pytest.mark.rule("starvation")
@pytest.mark.parametrize(("present", "starved"), [(3, 1), (5, 1), (6, 2), (8, 2), (9, 3), (13, 4)])
def test_one_in_each_full_three_starves(scene, present, starved):
    game = end_of_turn(scene, "USSR", {"Belorussia": f"USSR: {present} infantry"}, owners=POCKET)
    assert game.at("Belorussia") == f"USSR: {present - starved} infantry"


def test_two_do_not_starve_and_aircraft_and_facilities_do_not_count(scene):
    army = "USSR: 2 infantry, 3 fighter, 1 ic_2"
    assert end_of_turn(scene, "USSR", {"Belorussia": army}, owners=POCKET).at("Belorussia") == army


def test_lend_lease_that_was_set_aside_does_not_count(scene):
    game = scene("USSR", "purchase", {"Belorussia": "USSR: 2 infantry, 1 ic_2"}, owners=POCKET)
    assert game.play("buy 6 lend lease").until("research").at("Belorussia") == "USSR: 2 infantry, 1 ic_2"


def test_the_owner_chooses_and_by_default_the_cheapest_go(scene):
    units = {"Belorussia": "USSR: 3 infantry, 1 blockhouse, 2 medium tanks, 1 fighter"}
    game = scene("USSR", "noncombat-move", units, owners=POCKET).until("starvation", "USSR")
    for wrong in ("1 infantry", "3 infantry", "2 blockhouses", "1 infantry, 1 fighter"):
        assert game.refuses(f"lose {wrong}").rule.endswith("starvation")
    assert (
        game.play(game.decision.default).at("Belorussia") == "USSR: 1 infantry, 1 blockhouse, 2 medium_tank, 1 fighter"
    )
    game.game.pop()
    assert (
        game.play("lose 1 blockhouse, 1 medium tank").at("Belorussia") == "USSR: 3 infantry, 1 medium_tank, 1 fighter"
    )


def test_only_the_nation_whose_turn_it_is_starves_and_counts_its_own(scene):
    units = {"Belorussia": "USSR: 2 infantry; UK: 4 infantry"}
    game = end_of_turn(scene, "USSR", units, owners=POCKET)
    assert game.at("Belorussia") == "USSR: 2 infantry; UK: 4 infantry"
    assert game.until("research", "USA").at("Belorussia") == "USSR: 2 infantry; UK: 3 infantry"


@pytest.mark.parametrize("holder", ["USSR", "UK"])
def test_one_friendly_neighbour_breaks_the_ring(scene, holder):
    game = end_of_turn(scene, "USSR", {"Belorussia": "USSR: 6 infantry"}, owners=POCKET | {"Karelia": holder})
    assert game.at("Belorussia") == "USSR: 6 infantry"


def test_a_neutral_neighbour_breaks_the_ring(scene):
    game = end_of_turn(scene, "UK", {"Gibraltar": "UK: 3 infantry", "SZ13": "Germany: 1 sub", "SZ14": "Germany: 1 sub"})
    assert game.at("Gibraltar") == "UK: 3 infantry"


def test_no_mans_land_closes_the_ring(scene):
    units = {"Belorussia": "USSR: 3 infantry", "Karelia": "USSR: 1 artillery", "Finland": "Germany: 1 artillery"}
    game = scene("Germany", "combat-move", units, owners={"Belorussia": "USSR"})
    game.play("move 1 artillery from Finland to Karelia", "done").until("research", "Japan")
    assert game.view.owner("Karelia") is None
    assert game.at("Belorussia") == "USSR: 2 infantry"


@pytest.mark.parametrize(
    ("second_zone", "left"),
    [
        ("USA: 1 submarine", 2),
        ("UK: 1 destroyer", 2),
        ("USA: 1 carrier", 2),
        ("USA: 3 transports", 3),
        ("USA: 1 transport, 1 infantry", 3),
        ("Germany: 1 battleship", 3),
    ],
)
def test_an_island_starves_if_each_zone_holds_an_enemy_warship(scene, second_zone, left):
    game = end_of_turn(scene, "Japan", {"Japan": "Japan: 3 infantry", "SZ60": "USA: 1 cruiser", "SZ62": second_zone})
    assert game.at("Japan") == f"Japan: {left} infantry"


@pytest.mark.parametrize(("blockade", "left"), [({}, 3), ({"SZ36": "Japan: 1 submarine"}, 2)])
def test_a_coast_must_be_cut_off_by_land_and_sea(scene, blockade, left):
    game = end_of_turn(scene, "UK", {"Malaya": "UK: 3 infantry"} | blockade, owners={"Malaya": "UK"})
    assert game.at("Malaya") == f"UK: {left} infantry"


def test_troops_at_sea_do_not_starve(scene):
    ring = dict.fromkeys(("SZ21", "SZ25", "SZ27"), "Germany: 1 submarine")
    game = end_of_turn(scene, "UK", {"SZ26": "UK: 1 transport, 3 infantry"} | ring)
    assert game.at("SZ26") == "UK: 3 infantry, 1 transport"


def test_each_pocket_starves_once_and_new_units_count(scene):
    units = {"Japan": "Japan: 4 infantry, 1 artillery", "Okinawa": "Japan: 5 infantry, 1 artillery"}
    game = scene("Japan", "purchase", units | dict.fromkeys(("SZ51", "SZ60", "SZ62"), "USA: 1 submarine"))
    game.play("buy 1 infantry").until("placement").play("place 1 infantry in Japan").until("research")
    assert game.at("Japan") == game.at("Okinawa") == "Japan: 3 infantry, 1 artillery"


def test_a_game_in_which_a_pocket_is_closed_starves_and_is_relieved(scene, table, tmp_path):
    units = {"Belorussia": "USSR: 9 infantry, 1 artillery", "Finland": "Germany: 1 infantry"}
    game = scene("USSR", "research", units | {"Archangel": "USSR: 4 medium tanks"}, owners={"Belorussia": "USSR"})
    game.turn(2, "Germany", "combat-move")
    assert game.at("Belorussia") == "USSR: 9 infantry, 1 artillery"
    game.play("move 1 infantry from Finland to Karelia", "done").until("starvation", "USSR")

    game.game.save(tmp_path / "pocket.json")
    game = table.of(grandfront.open_game(tmp_path / "pocket.json"))
    assert (game.game.round, game.decision.space) == (2, "Belorussia")
    assert game.play("lose 2 infantry, 1 artillery").at("Belorussia") == "USSR: 7 infantry"
    assert game.turn(3, "Japan").at("Belorussia") == "USSR: 5 infantry"
    assert game.turn(4, "Japan").at("Belorussia") == "USSR: 4 infantry"

    game.turn(5, "USSR", "combat-move").play("move 4 medium tanks from Archangel to Karelia", "done").turn(6, "Japan")
    assert (game.view.owner("Karelia"), game.at("Belorussia")) == ("USSR", "USSR: 4 infantry")
