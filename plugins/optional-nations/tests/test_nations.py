import pytest

import grandfront
from grandfront.testing import Scene

MINORS = ["Italy", "Finland", "Romania"]
CAPITALS = {"Italy": "Rome", "Finland": "Helsinki", "Romania": "Bucharest"}
LAND = {
    "Italy": {"Italy": 4, "Sicily": 1, "Libya": 1, "Southern Europe": 1},
    "Finland": {"Finland": 3, "Baltic States": 2},
    "Romania": {"Bulgaria Romania": 8},
}
FACILITY = {"Italy": "ic_4", "Finland": "mpc_3", "Romania": "ic_2"}
# PUs are land plus facility levels; EUs are one for an IC and one as a going concern.
INCOME = {"Italy": (7 + 4, 4, 2), "Finland": (5 + 3, 2, 1), "Romania": (8 + 2, 3, 2)}
AIR_TRACKS = ["piston_engines", "fighters", "dive_bombers", "torpedo_bombers"]
CAPS = {
    "Italy": {"artillery": 3, "light_tanks": 4} | dict.fromkeys(AIR_TRACKS, 7),
    "Finland": {"artillery": 5, "medium_tanks": 7} | dict.fromkeys(AIR_TRACKS, 7),
    "Romania": {"artillery": 5, "medium_tanks": 7} | dict.fromkeys(AIR_TRACKS, 7),
}
USUAL_PRICES = {
    "light_infantry": 1, "infantry": 2, "blockhouse": 6, "artillery": 5, "light_tank": 5, "medium_tank": 7,
    "battle_tank": 10, "fighter": 10, "dive_bomber": 11, "torpedo_bomber": 11, "strategic_bomber": 22,
    "jet_fighter": 12, "jet_fighter_bomber": 14, "flying_wing": 24, "submarine": 8, "destroyer": 10, "cruiser": 16,
    "battleship": 40, "carrier": 22, "transport": 8,
}  # fmt: skip
COMMON = [
    "artillery", "destroyer", "cruiser", "battleship", "transport", "submarine", "fighter", "dive_bomber",
    "torpedo_bomber",
]  # fmt: skip
BUILDS = {
    "Italy": [*COMMON, "light_infantry", "light_tank", "blockhouse"],
    "Finland": [*COMMON, "infantry", "medium_tank", "strategic_bomber"],
    "Romania": [*COMMON, "infantry", "medium_tank", "strategic_bomber"],
}
SURCHARGES = {
    "artillery": 1, "blockhouse": 1, "destroyer": 2, "transport": 2, "cruiser": 3, "battleship": 8, "fighter": 2,
    "dive_bomber": 2, "torpedo_bomber": 2,
}  # fmt: skip


def lab(rules, power, techs=(), eus=30, round=9):
    return Scene(rules, power, "research", {}, techs={power: techs}, stock={power: {"EU": eus}}, round=round)


@pytest.mark.parametrize(
    "power",
    [
        pytest.param("Italy", marks=pytest.mark.rule("italy")),
        pytest.param("Finland", marks=pytest.mark.rule("finland")),
        pytest.param("Romania", marks=pytest.mark.rule("romania")),
    ],
)
def test_a_nation_holds_its_land_and_earns_from_it(rules, holdings, purse, play_round, power):
    game = rules.new_game(0)
    assert holdings(game.view(), power) == LAND[power]
    assert purse(game.view(), power) == INCOME[power]
    assert (power, "purchase") in play_round(game)
    assert purse(game.view(), power) == tuple(2 * amount for amount in INCOME[power])


@pytest.mark.parametrize("power", MINORS)
def test_its_only_facilities_are_in_its_capital(rules, power):
    units = rules.new_game(0).view().to_json()["units"]
    own = [unit for unit in units if unit["owner"] == power and unit["type"][-1].isdigit()]
    assert sorted(unit["type"] for unit in own) == [FACILITY[power], "rail_1"]
    assert {unit["space"] for unit in own} == {next(iter(LAND[power]))}


@pytest.mark.parametrize("power", MINORS)
def test_it_takes_over_germany_s_troops_there(rules, load, power):
    before, after = load().new_game(0).view(), rules.new_game(0).view()

    def troops(view, space):
        armies = view.units(space).items()
        return {owner: {kind: n for kind, n in army.items() if kind in USUAL_PRICES} for owner, army in armies}

    for space in LAND[power].keys() - {"Sicily"}:
        assert troops(after, space) == {power: troops(before, space)["Germany"]}


@pytest.mark.parametrize(("power", "tanks"), [("Italy", "light_tanks_1"), *((p, "medium_tanks_2") for p in MINORS[1:])])
def test_starting_techs(rules, power, tanks):
    techs = rules.new_game(0).view().to_json()["powers"][power]["techs"]
    assert set(techs) == {"combat_1", tanks, *(f"{track}_1" for track in AIR_TRACKS)}


@pytest.mark.parametrize("power", MINORS)
def test_what_it_builds_and_pays(rules, power):
    for unit, price in USUAL_PRICES.items():
        scene = Scene(rules, power, "purchase", {}, cash={power: 100})
        if unit in BUILDS[power]:
            surcharge = SURCHARGES.get(unit, 0) if power == "Italy" else 0
            assert scene.play(f"buy 1 {unit}").view.cash(power) == 100 - price - surcharge, unit
        else:
            reason = scene.refuses(f"buy 1 {unit}").reason
            assert power in reason
            assert unit in reason


def test_italy_must_afford_the_surcharge(rules):
    assert "48" in Scene(rules, "Italy", "purchase", {}, cash={"Italy": 47}).refuses("buy 1 battleship").reason


def test_an_unplaced_unit_is_refunded_with_its_surcharge(rules):
    scene = Scene(rules, "Italy", "purchase", {}, cash={"Italy": 48}).play("buy 1 battleship")
    earned = 7 - 1  # Sicily has no convoy
    assert scene.until("purchase", "USSR").view.cash("Italy") == 48 + earned


@pytest.mark.parametrize(("power", "track"), [(power, track) for power in MINORS for track in CAPS[power]])
def test_a_track_is_open_up_to_its_cap(rules, power, track):
    cap = CAPS[power][track]
    engines = ["piston_engines_7"] * (track in AIR_TRACKS[1:])
    scene = lab(rules, power, [f"{track}_{cap - 1}", *engines]).play(f"research {track}_{cap}")
    assert f"{track}_{cap}" in scene.view.techs(power)
    assert scene.view.cash(power, "EU") == 30 - (1 if cap % 2 else 2)


def test_italian_artillery_stops_at_3(rules):
    reason = lab(rules, "Italy", ["artillery_3"]).refuses("research artillery 4").reason
    assert "artillery" in reason
    assert "3" in reason


@pytest.mark.parametrize("power", MINORS)
def test_at_its_caps_only_the_transfer_is_left(rules, choices, power):
    scene = lab(rules, power, [f"{track}_{cap}" for track, cap in CAPS[power].items()])
    assert [tech.partition("_")[2] for tech in choices(scene)] == ["tech_transfer"]
    other_tanks = "medium_tanks_1" if power == "Italy" else "light_tanks_1"
    for tech in ("combat_2", other_tanks, "battle_tanks_1", "strategic_bombers_1", "jet_engines_1", "radar_1"):
        assert tech.rpartition("_")[0] in scene.refuses(f"research {tech}").reason
    for tech in ("flying_wings", "nuclear_programme"):
        assert tech in scene.refuses(f"research {tech}").reason


@pytest.mark.parametrize("power", MINORS)
def test_research_needs_its_prerequisite_and_its_price(rules, power):
    assert "piston_engines_2" in lab(rules, power).refuses("research fighters 2").reason
    assert "EU" in lab(rules, power, eus=1).refuses("research piston engines 2").reason


@pytest.mark.parametrize("power", MINORS)
@pytest.mark.parametrize(("holder", "bonus"), [(None, 1), ("USSR", 0), ("Germany", 0), ("", 0)])
def test_a_going_concern_needs_its_capital(load, power, holder, bonus):
    rules = load("optional-nations", without=("italian-rebellion",))
    owners = {} if holder is None else {CAPITALS[power]: holder}
    scene = Scene(rules, power, "purchase", {}, owners=owners, stock={power: {"EU": 0}}).until("combat-move", power)
    assert scene.view.cash(power, "EU") == bonus


def test_the_captor_of_a_capital_gets_no_bonus(rules):
    scene = Scene(rules, "USSR", "purchase", {}, owners={"Helsinki": "USSR"}, stock={"USSR": {"EU": 0}})
    assert scene.until("combat-move").view.cash("USSR", "EU") == 0


@pytest.mark.parametrize(("lost", "mps"), [("Libya", 1), ("Southern Europe", 1), ("Sicily", 0)])
def test_half_of_italy_s_manpower_lies_abroad(rules, lost, mps):
    scene = Scene(rules, "Italy", "purchase", {}, owners={lost: "UK"}, stock={"Italy": {"MP": 0}})
    assert scene.until("combat-move").view.cash("Italy", "MP") == 4 - mps


@pytest.mark.parametrize("lost", LAND["Finland"])
def test_finland_s_manpower_lies_in_both_its_territories(rules, lost):
    scene = Scene(rules, "Finland", "purchase", {}, owners={lost: "USSR"}, stock={"Finland": {"MP": 0}})
    assert scene.until("combat-move").view.cash("Finland", "MP") == 1


@pytest.mark.parametrize(("power", "hits", "left"), [("Finland", 5, 2), ("Finland", 6, 1), ("Romania", 4, 1)])
def test_only_finnish_infantry_takes_three_hits(rules, power, hits, left):
    units = {"Karelia": f"USSR: {hits} infantry", "Finland": f"{power}: 3 infantry"}
    scene = Scene(rules, "USSR", "combat-move", units).play(f"move {hits} infantry from Karelia to Finland", "done")
    assert scene.until("retreat").view.units("Finland")[power] == {"infantry": left}


@pytest.mark.parametrize("power", MINORS)
def test_its_rail_ships_6_size_points(rules, power):
    home = next(iter(LAND[power]))
    goal = "Norway" if power == "Finland" else "Ukraine"
    scene = Scene(rules, power, "noncombat-move", {home: f"{power}: 1 rail_1, 7 infantry"})
    scene.refuses(f"rail 7 infantry from {home} to {goal}")
    assert scene.play(f"rail 6 infantry from {home} to {goal}").at(goal) == f"{power}: 6 infantry"


def test_sicily_is_an_island_that_needs_a_convoy(rules):
    scene = Scene(rules, "Italy", "purchase", {"Italy": "Italy: 1 infantry", "SZ15": "Italy: 1 transport"})
    assert scene.until("noncombat-move", "Italy").view.cash("Italy") == INCOME["Italy"][0] + 7
    assert scene.play("move 1 infantry from Italy to Sicily via SZ15").at("Sicily") == "Italy: 1 infantry"


@pytest.mark.parametrize(("sicily", "winner"), [("Italy", None), ("UK", "Allies")])
def test_the_allies_need_sicily_to_win(rules, holdings, play_round, sicily, winner):
    view = rules.new_game(0).view()
    spaces = {space: {"owner": "UK"} for power in ["Germany", "Japan", *MINORS] for space in holdings(view, power)}
    game = rules.new_game(0, position={"clear": True, "power": "USA", "spaces": spaces | {"Sicily": {"owner": sicily}}})
    play_round(game)
    assert game.winner == winner


def test_germany_liberates_a_minor_s_land_and_facilities_for_it(rules):
    units = {"Germany": "Germany: 1 infantry", "Bucharest": "USSR: 1 ic_2"}
    scene = Scene(rules, "Germany", "combat-move", units, owners={"Bucharest": "USSR"})
    scene.play("move 1 infantry from Germany to Bucharest").until("noncombat-move")
    assert scene.view.owner("Bucharest") == "Romania"
    assert scene.view.units("Bucharest")["Romania"] == {"ic_2": 1}


def test_a_variant_file_changes_italy_and_adds_a_nation(load, holdings, purse, play_round, tmp_path):
    path = tmp_path / "hungary.toml"
    path.write_text(
        """
        overrides = ["optional-nations:italy"]
        [powers.Italy]
        surcharges = { submarine = 3 }
        going_concern = { EU = 2 }
        holds = ["Italy", "Sicily", "Algeria"]
        gross = 12
        starts_with = ["artillery_2"]
        [powers.Hungary]
        side = "Axis"
        splits_from = "Germany"
        capital = "Poland"
        holds = ["Poland"]
        gross = 3
        """
    )
    rules = load("optional-nations", str(path))
    game = rules.new_game(0)
    assert holdings(game.view(), "Hungary") == {"Poland": 3}
    assert sum(holdings(game.view(), "Germany").values()) == 60 - 12 - 5 - 8 - 3
    assert holdings(game.view(), "Italy") == {"Italy": 8, "Sicily": 2, "Algeria": 2}  # by weights of 4, 1 and 1
    assert game.view().owner("Libya") == game.view().owner("Southern Europe") == "Germany"
    assert "artillery_2" in game.view().techs("Italy")
    assert ("Hungary", "purchase") in play_round(game)
    assert purse(game.view(), "Hungary")[0] == 2 * 3
    assert purse(game.view(), "Italy")[2] == 2 * (1 + 2)
    assert Scene(rules, "Italy", "purchase", {}, cash={"Italy": 11}).play("buy 1 submarine").view.cash("Italy") == 0


@pytest.fixture
def house(load, tmp_path):
    def house(text):
        (path := tmp_path / "house.toml").write_text(f'overrides = ["optional-nations"]\n{text}')
        return load("optional-nations", str(path))

    return house


def test_a_value_set_outright_comes_out_of_germany_s_total(house, holdings):
    view = house('spaces."Bulgaria Romania".value = 10\nspaces.Finland.value = 4').new_game(0).view()
    assert holdings(view, "Romania") | holdings(view, "Finland") == {
        "Bulgaria Romania": 10,
        "Finland": 4,
        "Baltic States": 1,
    }
    assert sum(holdings(view, "Germany").values()) == 60 - 7 - 5 - 10


def test_the_first_bonus_reaches_each_resource_that_is_not_set_outright(house, purse):
    view = house("powers.Italy.stock.MP = 9\npowers.Finland.going_concern.PU = 3\npowers.Romania.stock.EU = 5")
    view = view.new_game(0).view()
    assert [purse(view, power) for power in MINORS] == [(11, 9, 2), (8 + 3, 2, 1), (10, 3, 5)]


def test_a_great_power_may_have_the_traits_of_a_minor(house):
    rules = house('powers.Japan = { starts_with = ["radar_1"], surcharges.fighter = 3, going_concern.EU = 2 }')
    view = rules.new_game(0).view()
    assert ("radar_1" in view.techs("Japan"), view.cash("Japan", "EU")) == (True, 4 + 2)
    assert Scene(rules, "Japan", "purchase", {}, cash={"Japan": 20}).play("buy 1 fighter").view.cash("Japan") == 7


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("powers.Italy.holds = { Italy = 6, Sicily = 1 }", "powers.Italy.holds"),
        ('powers.Italy.holds = ["Italy", "Egypt"]', "Egypt is not a territory of Germany"),
        ('powers.Finland.holds = ["Norway"]', "capital, Finland"),
        ('powers.Japan.holds = ["India"]', "powers.Japan.holds"),
        ('powers.Hungary = { side = "Axis", splits_from = "Germany", holds = ["Poland"] }', "gross"),
    ],
)
def test_land_that_cannot_be_given_is_refused_by_name(house, text, named):
    with pytest.raises(grandfront.GrandfrontError, match=f"house.*{named}"):
        house(text)
