import pytest

import grandfront
from grandfront.testing import Scene

NORTH_AFRICA = {"Morocco": "UK", "Algeria": "USA", "Libya": "UK"}
ITALY = {
    "Italy": "Italy: 1 ic_4, 1 rail_1",
    "Southern Europe": "Italy: 2 infantry, 1 fighter",
    "Ukraine": "Italy: 1 artillery; Germany: 1 infantry",
    "SZ16": "Italy: 1 transport, 1 infantry",
}


def italians(view):
    return [unit for unit in view.to_json()["units"] if unit["owner"] == "Italy"]


def landing(rules, goal, owners=None, units=None):
    units = ITALY | {"SZ15": "UK: 1 transport, 4 infantry"} | (units or {})
    scene = Scene(rules, "UK", "combat-move", units, owners=owners)
    return scene.play(f"move 4 infantry from SZ15 to {goal}").until("noncombat-move")


def opening(rules, spaces):
    """The real set-up with some spaces changed, at the first British turn."""
    scene = Scene(rules, "UK", "purchase", {})
    scene.game, scene.events = rules.new_game(11, position={"power": "UK", "spaces": spaces}), []
    return scene


@pytest.mark.rule("italian-rebellion")
def test_the_fall_of_rome(rules, holdings):
    scene = landing(rules, "Rome", {"Caucasus": "Italy"})
    assert italians(scene.view) == []
    assert holdings(scene.view, "Italy") == {}
    assert {scene.view.owner(space) for space in ("Sicily", "Libya", "Southern Europe", "Caucasus")} == {"Germany"}
    assert scene.view.owner("Rome") == "UK"
    assert scene.view.units("Rome") == {"UK": {"infantry": 4, "ic_4": 1, "rail_1": 1}}
    assert scene.at("Ukraine") == "Germany: 1 infantry"


@pytest.mark.rule("italian-rebellion")
@pytest.mark.parametrize(("last", "owners"), [("Sicily", NORTH_AFRICA), ("Libya", {"Libya": "Italy", "Sicily": "USA"})])
def test_the_loss_of_africa_and_sicily_in_either_order(rules, last, owners):
    scene = landing(rules, last, NORTH_AFRICA | owners)
    assert italians(scene.view) == []
    assert (scene.view.owner(last), scene.view.owner("Rome")) == ("UK", "Germany")
    assert scene.at("Rome") == "Germany: 1 ic_4, 1 rail_1"


@pytest.mark.parametrize(
    ("space", "holder"),
    [
        ("Morocco", "Germany"), ("Algeria", "Germany"), ("Libya", "Italy"), ("Libya", ""), ("Egypt", "Italy"),
        ("Anglo-Egyptian Sudan", "Germany"), ("Belgian Congo", "Germany"), ("French West Africa", "Germany"),
        ("French Equatorial Africa", "Germany"), ("Italian East Africa", "Japan"), ("Rhodesia", "Japan"),
        ("South Africa", "Japan"), ("Madagascar", "Japan"),
    ],
)  # fmt: skip
def test_any_part_of_africa_that_is_not_allied_keeps_italy_in(rules, space, holder):
    scene = landing(rules, "Sicily", NORTH_AFRICA | {space: holder})
    assert (scene.view.owner("Sicily"), scene.view.owner("Rome")) == ("UK", "Italy")


def test_africa_without_sicily_is_not_enough(rules):
    scene = landing(rules, "Libya", NORTH_AFRICA | {"Libya": "Italy"})
    assert (scene.view.owner("Libya"), scene.view.owner("Rome")) == ("UK", "Italy")


def test_trans_jordan_is_not_in_africa(rules):
    assert italians(landing(rules, "Sicily", NORTH_AFRICA | {"Trans-Jordan": "Germany"}).view) == []


def test_rome_as_no_man_s_land_is_not_conquered(rules):
    units = ITALY | {"Italy": "Italy: 1 artillery; UK: 1 artillery"}
    scene = Scene(rules, "UK", "combat", units)
    assert (scene.view.owner("Rome"), scene.view.owner("Libya")) == (None, "Italy")


def test_without_the_rule_italy_fights_on_and_gets_rome_back(load):
    scene = landing(
        load("optional-nations", without=("italian-rebellion",)), "Rome", units={"France": "Germany: 9 inf"}
    )
    scene.until("combat-move", "Germany").play("move 9 infantry from France to Rome").until("noncombat-move", "Italy")
    assert scene.view.owner("Rome") == "Italy"


def test_a_tank_that_drives_through_rome_starts_it(rules):
    scene = Scene(rules, "UK", "combat-move", ITALY | {"France": "UK: 1 medium tank"}, owners={"France": "UK"})
    scene.play("move 1 medium tank from France to Southern Europe via Italy").until("noncombat-move")
    assert italians(scene.view) == []
    assert scene.view.owner("Southern Europe") == "UK"


def test_battles_still_to_be_fought_against_italians_are_walkovers(rules):
    units = {
        "France": "UK: 4 infantry",
        "Italy": "Italy: 1 infantry",
        "Egypt": "UK: 1 infantry, 1 fighter",
        "Libya": "Italy: 9 infantry",
    }
    scene = Scene(rules, "UK", "combat-move", units, owners={"France": "UK"})
    scene.play("move 4 infantry from France to Rome", "move 1 infantry, 1 fighter from Egypt to Libya", "done")
    scene.play("fight in Italy").until("noncombat-move")
    assert (scene.view.owner("Libya"), scene.at("Libya")) == ("UK", "UK: 1 infantry, 1 fighter")
    assert scene.until("purchase", "USA").at("Egypt") == "UK: 1 fighter"


def test_a_landing_goes_ahead_when_the_fleet_in_its_way_vanishes(rules):
    units = {
        "France": "UK: 1 medium tank",
        "SZ17": "UK: 1 destroyer, 1 transport, 1 infantry",
        "SZ15": "Italy: 2 battleships",
    }
    scene = Scene(rules, "UK", "combat-move", units, owners={"France": "UK"})
    scene.play("move 1 destroyer, 1 transport from SZ17 to SZ15", "move 1 infantry from SZ15 to Sicily")
    scene.play("move 1 medium tank from France to France via Italy").until("noncombat-move")
    assert (scene.view.owner("Sicily"), scene.at("SZ15")) == ("UK", "UK: 1 destroyer, 1 transport")


def test_germans_in_italian_land_stay_and_fight(rules):
    units = {
        "Italy": "UK: 4 infantry; Italy: 1 infantry",
        "Libya": "UK: 1 infantry; Italy: 5 infantry; Germany: 3 infantry",
    }
    scene = Scene(rules, "UK", "combat", units)
    scene.play("fight in Italy").until("noncombat-move")
    assert (scene.view.owner("Libya"), scene.at("Libya")) == ("Germany", "Germany: 3 infantry")


@pytest.mark.parametrize("liberator", ["Germany", "Romania", "Japan"])
def test_land_that_began_as_italian_is_liberated_for_germany(rules, liberator):
    owners = {"Libya": "UK", "Algeria": liberator}
    scene = landing(rules, "Rome", owners, {"Algeria": f"{liberator}: 1 infantry"})
    scene.until("combat-move", liberator).play("move 1 infantry from Algeria to Libya").until("noncombat-move")
    assert scene.view.owner("Libya") == "Germany"


def test_it_works_when_italy_has_a_turn_of_its_own(load, play_round):
    scene = landing(load("optional-nations:italian-rebellion"), "Rome")
    play_round(scene.game)
    buyers = [power for power, kind in play_round(scene.game) if kind == "purchase"]
    assert buyers == ["Germany", "USSR", "Japan", "China", "UK", "USA"]


def test_a_game_in_which_rome_falls(rules, holdings, purse, play_round, tmp_path):
    fleet = {"UK": "1 cruiser, 2 battleships, 2 transports, 8 infantry"}
    scene = opening(rules, {"SZ14": {"units": fleet}})
    scene.until("combat-move").play("move 2 battleships, 1 cruiser, 2 transports from SZ14 to SZ15")
    scene.play("move 8 infantry from SZ15 to Italy")
    before = scene.game.digest()
    pushed = len(scene.game.log)
    scene.until("noncombat-move")
    assert (scene.view.owner("Rome"), italians(scene.view)) == ("UK", [])
    assert purse(scene.view, "Italy") == (0, 0, 0)
    assert purse(scene.view, "Germany") == (50, 11, 5)

    undone = scene.game.copy()
    while len(undone.log) > pushed:
        undone.pop()
    assert undone.digest() == before

    scene.game.save(tmp_path / "game.json")
    scene.game = grandfront.open_game(tmp_path / "game.json")
    scene.until("combat-move", "Germany")
    # Germany gains Libya and Southern Europe, but has lost the transport for Sicily, and gets none of their MPs.
    assert purse(scene.view, "Germany") == (50 + 50 + 2, 11 + 11, 5 + 5)
    scene.play("move 3 infantry, 2 medium tanks from Germany to Italy", "move 1 infantry, 2 tanks from France to Italy")
    scene.until("combat-move", "Romania").play("move 1 fighter from Bucharest to Italy").until("noncombat-move")
    assert scene.view.owner("Rome") == "Germany"
    assert scene.view.units("Rome")["Germany"]["ic_4"] == 1

    for _ in range(2):
        asked = {power for power, _ in play_round(scene.game)}
        assert asked == {"Germany", "Finland", "Romania", "USSR", "Japan", "China", "UK", "USA"}
    # Rome's IC yields to Germany, but there is no going concern any more.
    assert purse(scene.view, "Germany")[1:] == (3 * 11, 3 * 5 + 1)
    assert (purse(scene.view, "Italy"), holdings(scene.view, "Italy")) == ((0, 0, 0), {})


def test_a_game_in_which_africa_and_then_sicily_fall(rules, holdings, purse, play_round, tmp_path):
    spaces = {
        "Egypt": {"units": {"UK": "12 infantry"}},
        "SZ17": {"units": {"UK": "3 battleships, 1 transport, 1 infantry"}},
        "SZ13": {"units": {"USA": "3 transports, 12 infantry"}},
    }
    scene = opening(rules, spaces)
    scene.until("combat-move", "UK").play("move 12 infantry from Egypt to Libya")
    scene.until("combat-move", "USA").play("move 12 infantry from SZ13 to Morocco")
    scene.until("combat-move", "UK").play("move 6 infantry from Libya to Algeria").until("noncombat-move")
    assert [scene.view.owner(space) for space in ("Morocco", "Algeria", "Libya")] == ["USA", "UK", "UK"]
    scene.game.save(tmp_path / "before.json")
    scene.game = grandfront.open_game(tmp_path / "before.json")

    scene.until("purchase", "Italy").play("buy 2 light infantry").until("combat-move", "UK")
    assert scene.view.cash("Italy", "MP") == 4 + 3 + 3 - 2
    german = purse(scene.view, "Germany")
    scene.play("move 3 battleships, 1 transport from SZ17 to SZ15", "move 1 infantry from SZ15 to Sicily")
    scene.until("noncombat-move")
    assert (italians(scene.view), holdings(scene.view, "Italy")) == ([], {})
    assert [scene.view.owner(space) for space in ("Sicily", "Rome", "Southern Europe")] == ["UK", "Germany", "Germany"]
    assert purse(scene.view, "Germany") == german
    scene.game.save(tmp_path / "after.json")
    scene.game = grandfront.open_game(tmp_path / "after.json")

    scene.until("research", "Germany").play("upgrade ic in Rome").until("purchase").play("buy 1 artillery, 1 infantry")
    scene.until("noncombat-move").play("rail 1 infantry from France to Southern Europe").until("placement")
    assert scene.view.cash("Germany", "MP") == german[1] - 1 + 11
    scene.refuses("place 1 infantry in Rome")
    scene.play("place 1 artillery in Rome")
    assert scene.view.units("Rome") == {"Germany": {"artillery": 1, "ic_5": 1, "rail_1": 1}}
    assert "Italy" not in {power for _ in range(2) for power, _ in play_round(scene.game)}
    assert purse(scene.view, "Italy") == (0, 0, 0)
