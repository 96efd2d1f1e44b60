"""The tables, the set-up, the marks on figures, and variant files that replace figures."""

import contextlib
import io
import json
from collections import Counter
from functools import cache

import pytest

import grandfront
from grandfront.cli import main
from grandfront.testing import Scene

ORIGINAL, ADVANCED = GAMES = ("flames", "flames-advanced")
NATIONS = ("Germany", "USSR", "Japan", "China", "UK", "USA")
GREAT_POWERS = ("Germany", "USSR", "Japan", "UK", "USA")
CAPITALS = dict(
    zip(NATIONS, ("Germany", "Russia", "Japan", "Szechwan", "United Kingdom", "Eastern United States"), strict=True)
)
CHINA = {"Anhwei", "Sinkiang", "Szechwan", "Yunnan"}

ORIGINAL_COLUMNS = ("land", "air", "naval", "bombing", "hit_points", "move", "bulk", "cost")
ORIGINAL_UNITS = {
    "infantry": (1, 0, 0, 0, 2, 1, 1, 2),
    "artillery": (3, 0, 0, 0, 1, 1, 1, 5),
    "tank": (3, 0, 0, 0, 4, 2, 2, 8),
    "fighter": (1, 4, 1, 0, 4, 4, 0, 10),
    "dive_bomber": (4, 2, 3, 0, 4, 4, 0, 12),
    "strategic_bomber": (2, 2, 1, 4, 6, 6, 0, 18),
    "submarine": (0, 0, 3, 0, 2, 2, 0, 8),
    "destroyer": (0, 1, 2, 0, 4, 2, 0, 10),
    "cruiser": (0, 2, 3, 0, 7, 2, 0, 16),
    "battleship": (0, 4, 8, 0, 16, 2, 0, 40),
    "carrier": (0, 2, 0, 0, 8, 2, 0, 22),
    "transport": (0, 0, 0, 0, 3, 2, 0, 8),
}
ADVANCED_COLUMNS = ("land", "air", "naval", "anti_sub", "bombing", "hit_points", "move", "bulk", "cost")
ADVANCED_UNITS = {
    "light_infantry": (0.7, 0, 0, 0, 0, 2, 1, 1, 1),
    "infantry": (1, 0, 0, 0, 0, 2, 1, 1, 2),
    "blockhouse": (1.5, 0, 0, 0, 0, 5, 0, 0, 6),
    "artillery": (2, 0, 0, 0, 0, 1, 1, 2, 5),
    "light_tank": (1.2, 0, 0, 0, 0, 3, 2, 2, 5),
    "medium_tank": (1.6, 0, 0, 0, 0, 4, 2, 3, 7),
    "battle_tank": (2.6, 0, 0, 0, 0, 6, 2, 4, 10),
    "fighter": (0.4, 1.6, 0.4, 0.2, 0, 4, 4, 2, 10),
    "dive_bomber": (1.4, 0.8, 1.2, 0.5, 0, 4, 4, 3, 11),
    "torpedo_bomber": (0.7, 0.6, 1.8, 0.9, 0, 4, 4, 3, 11),
    "strategic_bomber": (0.8, 0.9, 0.5, 0.5, 2.4, 7, 8, 6, 22),
    "jet_fighter": (0.4, 3.6, 0.4, 0.2, 0, 8, 4, 2, 12),
    "jet_fighter_bomber": (2, 2.6, 1.8, 0.8, 0.8, 8, 4, 3, 14),
    "flying_wing": (1.4, 3, 1.4, 1.1, 5, 12, 8, 6, 24),
    "submarine": (0, 0, 1.8, 0, 0, 2, 2, 0, 8),
    "destroyer": (0, 0.5, 1, 1.2, 0, 4, 2, 0, 10),
    "cruiser": (0, 1, 2, 0.4, 0, 7, 2, 0, 16),
    "battleship": (0, 2, 5, 0, 0, 16, 2, 0, 40),
    "carrier": (0, 1, 0, 0, 0, 8, 2, 0, 22),
    "transport": (0, 0, 0, 0, 0, 3, 2, 0, 8),
}
TABLES = {ORIGINAL: (ORIGINAL_COLUMNS, ORIGINAL_UNITS), ADVANCED: (ADVANCED_COLUMNS, ADVANCED_UNITS)}

# Track: top level, what each level adds, the levels that add a hit point, and the unit that gets it.
TRACKS = {
    "combat": (5, {"infantry.land": 0.1, "light_infantry.land": 0.1}, (), None),
    "artillery": (5, {"artillery.land": 0.2}, (), None),
    "light_tanks": (4, {"light_tank.land": 0.1}, (3,), "light_tank"),
    "medium_tanks": (7, {"medium_tank.land": 0.1}, (3, 6), "medium_tank"),
    "battle_tanks": (4, {"battle_tank.land": 0.2}, (4,), "battle_tank"),
    "piston_engines": (7, {}, (), None),
    "fighters": (7, {"fighter.air": 0.2}, (2, 4, 6), "fighter"),
    "dive_bombers": (7, {f"dive_bomber.{stat}": 0.1 for stat in ("air", "land", "naval")}, (3, 6), "dive_bomber"),
    "torpedo_bombers": (7, {"torpedo_bomber.naval": 0.2, "torpedo_bomber.anti_sub": 0.1}, (3, 6), "torpedo_bomber"),
    "strategic_bombers": (
        7,
        {"strategic_bomber.bombing": 0.3, "strategic_bomber.air": 0.1},
        (2, 4, 6),
        "strategic_bomber",
    ),
    "jet_engines": (3, {}, (), None),
    "jet_fighters": (3, {"jet_fighter.air": 0.4}, (2, 3), "jet_fighter"),
    "jet_fighter_bombers": (
        3,
        {"jet_fighter_bomber.air": 0.2, "jet_fighter_bomber.land": 0.2},
        (2, 3),
        "jet_fighter_bomber",
    ),
    "radar": (
        3,
        {f"{unit}.air": 0.1 for unit in ("fighter", "jet_fighter", "jet_fighter_bomber", "dive_bomber")}
        | {f"{unit}_bomber.{stat}": 0.1 for unit in ("dive", "torpedo") for stat in ("naval", "anti_sub")},
        (),
        None,
    ),
    "rockets": (3, {f"{unit}.land": 0.1 for unit in ("artillery", "dive_bomber", "torpedo_bomber")}, (), None),
}
PISTON_TRACKS = ("fighters", "dive_bombers", "torpedo_bombers", "strategic_bombers")


@cache
def shown(*arguments):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        assert main([*arguments, "--json"]) == 0
    return json.loads(output.getvalue())


@cache
def figures(game, part="value"):
    return {figure["key"]: figure[part] for figure in shown("rules", game)["figures"]}


@cache
def board(game):
    return {space["name"]: space for space in shown("board", game)["spaces"]}


def land_of(game, nation):
    return {name: space for name, space in board(game).items() if space["owner"] == nation}


def having(game, field):
    return {name: space["fields"][field] for name, space in board(game).items() if space["fields"].get(field)}


def facilities(game, nation):
    units = shown("rules", game)["units"]
    armies = {name: space["units"].get(nation, {}) for name, space in board(game).items()}
    fixed = {name: {u: n for u, n in army.items() if units[u]["domain"] == "fixed"} for name, army in armies.items()}
    return {name: army for name, army in fixed.items() if army}


@pytest.mark.parametrize("game", GAMES)
class TestUnits:
    def test_the_table(self, game):
        columns, table = TABLES[game]
        units = shown("rules", game)["units"]
        mobile = {name: unit for name, unit in units.items() if unit["domain"] != "fixed" and name != "lend_lease"}
        assert {name: tuple(unit[column] for column in columns) for name, unit in mobile.items()} == table

    def test_only_infantry_costs_manpower(self, game):
        costs = {
            name: unit["also_costs"] for name, unit in shown("rules", game)["units"].items() if unit.get("also_costs")
        }
        assert costs == {name: {"MP": 1} for name in TABLES[game][1] if name.endswith("infantry")}

    def test_classes(self, game):
        units, names = shown("rules", game)["units"], set(TABLES[game][1])
        expected = {
            "infantry_class": {"infantry", "light_infantry"},
            "tank_class": {"tank", "light_tank", "medium_tank", "battle_tank"},
            "blitz": {"tank", "light_tank", "medium_tank", "battle_tank"},
            "artillery_class": {"artillery"},
            "escort_class": {"destroyer", "cruiser"},
            "capital_class": {"battleship", "carrier"},
            "sub_class": {"submarine"},
            "transport_class": {"transport"},
            "carrier_based": {"fighter", "dive_bomber", "torpedo_bomber"},
        }
        for trait, members in expected.items():
            assert {name for name in units if units[name][trait]} == members & names, trait
        assert (units["carrier"]["berths"], units["transport"]["holds"]) == (3, 4)


class TestTechTables:
    @pytest.mark.parametrize("track", TRACKS)
    def test_each_level_of_a_track(self, track):
        top, gains, tougher, unit = TRACKS[track]
        table = figures(ADVANCED)
        assert f"techs.{track}_{top + 1}.price.EU" not in table
        for level in range(1, top + 1):
            key = f"techs.{track}_{level}"
            needs = {"battle_tanks_1": ["medium_tanks_5"], "jet_engines_1": ["piston_engines_4"]}.get(
                f"{track}_{level}", []
            )
            if track in PISTON_TRACKS:
                needs = [f"piston_engines_{level}"]
            elif track.startswith("jet_fighter"):
                needs = [f"jet_engines_{level}"]
            effect = {} if (track, level) == ("combat", 1) else dict(gains)
            if level in tougher:
                effect[f"{unit}.hit_points"] = 1
            assert table[f"{key}.price.EU"] == (1 if level % 2 else 2), key
            assert table.get(f"{key}.needs", []) == needs, key
            assert {k.removeprefix(f"{key}.add."): v for k, v in table.items() if k.startswith(f"{key}.add.")} == effect
        assert table.get(f"techs.{track}_1.earliest", 1) == {"radar": 2, "rockets": 3, "jet_engines": 3}.get(track, 1)

    def test_top_levels_add_up_on_every_unit(self, advanced, stats_of):
        techs = {"Germany": [f"{track}_{top}" for track, (top, *_) in TRACKS.items()]}
        view, gains = Scene(advanced, "Germany", "research", {}, techs=techs).view, Counter()
        for track, (top, each, tougher, unit) in TRACKS.items():
            gains.update({key: gain * (top - (track == "combat")) for key, gain in each.items()})
            gains[f"{unit}.hit_points"] += len(tougher)
        for unit, row in ADVANCED_UNITS.items():
            expected = [base + gains[f"{unit}.{column}"] for column, base in zip(ADVANCED_COLUMNS, row, strict=True)]
            assert stats_of(view, "Germany", unit, *ADVANCED_COLUMNS) == pytest.approx(expected), unit

    @pytest.mark.parametrize(
        ("tech", "powers", "earliest", "points", "surcharge"),
        [
            ("jets", ("Germany", "UK", "USA"), 3, 20, {"fighter": 2}),
            ("improved_jets", ("Germany",), 6, 15, {"fighter": 2}),
            ("long_range_aircraft", ("USA",), 2, 10, {}),
            ("superfortress", ("USA",), 5, 15, {"strategic_bomber": 3}),
            ("radar", GREAT_POWERS, 2, 10, {}),
            ("improved_fighters", GREAT_POWERS, 2, 10, {"fighter": 2}),
            ("improved_tanks", ("Germany", "USSR", "UK", "USA"), 2, 10, {"tank": 1}),
        ],
    )
    def test_the_original_list(self, tech, powers, earliest, points, surcharge):
        table, key = figures(ORIGINAL), f"techs.{tech}"
        assert set(table[f"{key}.powers"]) == set(powers)
        assert (table[f"{key}.earliest"], table[f"{key}.price.RP"]) == (earliest, points)
        assert {k.rpartition(".")[2]: v for k, v in table.items() if k.startswith(f"{key}.per_unit.")} == surcharge

    def test_starting_techs_in_original(self, original):
        view = original.new_game(1).view()
        held = {"Germany": ["prussian_tradition"], "USSR": ["scorched_earth"], "Japan": ["kate"]}
        assert {nation: view.techs(nation) for nation in NATIONS if view.techs(nation)} == held

    def test_starting_techs_in_advanced(self, advanced):
        view = advanced.new_game(1).view()
        common = {f"{track}_1" for track in ("combat", "light_tanks", "piston_engines", *PISTON_TRACKS)}
        expected = {nation: common | {"medium_tanks_2"} for nation in GREAT_POWERS}
        expected |= {"Japan": common, "China": {"combat_1"}}
        expected["USA"] |= {"rapid_industrialization", "wartime_economy"}
        assert {nation: set(view.techs(nation)) for nation in NATIONS} == expected


@pytest.mark.parametrize("game", GAMES)
class TestBoard:
    def test_the_map_is_that_of_1942(self, game):
        def outline(spaces):
            return {name: (s["kind"], s["impassable"], set(s["neighbours"])) for name, s in spaces.items()}

        assert outline(board(game)) == outline(board("1942"))
        assert shown("board", game)["canals"] == shown("board", "1942")["canals"]

    def test_owners_are_those_of_1942_but_for_china(self, game):
        expected = {name: "China" if name in CHINA else space["owner"] for name, space in board("1942").items()}
        assert {name: space["owner"] for name, space in board(game).items()} == expected

    def test_sides(self, game):
        sides = {power["name"]: power["side"] for power in shown("board", game)["powers"]}
        assert sides == {nation: "Axis" if nation in ("Germany", "Japan") else "Allies" for nation in NATIONS}

    def test_units_are_those_of_1942_with_a_transport_for_each_safe_lane(self, game):
        renamed = {"bomber": "strategic_bomber", "tank": "tank" if game == ORIGINAL else "medium_tank"}
        sides = {power["name"]: power["side"] for power in shown("board", game)["powers"]}
        expected = Counter()
        for name, space in board("1942").items():
            for owner, army in space["units"].items():
                for unit in army.keys() - {"aa_gun", "factory"}:
                    expected[name, "China" if name in CHINA else owner, renamed.get(unit, unit)] = army[unit]
        in_russia, in_caucasus, tanks = (12, 7, 2) if game == ORIGINAL else (11, 4, 1)  # these even the game
        expected["Russia", "USSR", "infantry"] += in_russia
        expected["Caucasus", "USSR", "infantry"] += in_caucasus
        expected["Russia", "USSR", renamed["tank"]] += tanks
        lanes = having(game, "convoy") | having(game, "food")
        for nation in NATIONS:
            for zone in {zone for name in land_of(game, nation) for zone in lanes.get(name, ())}:
                if all(sides[owner] == sides[nation] for place, owner, _ in expected if place == zone):
                    expected[zone, nation, "transport"] += 1
        found = {
            (name, owner, unit): count
            for name, space in board(game).items()
            for owner, army in space["units"].items()
            for unit, count in army.items()
            if unit in TABLES[game][1]
        }
        assert found == dict(expected)

    @pytest.mark.parametrize("what", ["value", "manpower"])
    def test_totals_are_shared_by_largest_remainder(self, game, what):
        totals = {
            (ORIGINAL, "value"): (109, 99, 76, 12, 59, 101),
            (ORIGINAL, "manpower"): (13, 22, 6, 6, 7, 7),
            (ADVANCED, "value"): (60, 50, 30, 12, 40, 45),
            (ADVANCED, "manpower"): (20, 33, 9, 9, 11, 11),
        }[game, what]
        for nation, total in zip(NATIONS, totals, strict=True):
            land = land_of(game, nation)
            got = {name: (space | space["fields"]).get(what, 0) for name, space in land.items()}
            barred = having(game, "convoy") if what == "manpower" else {}
            weights = {name: 0 if name in barred else board("1942")[name]["value"] for name in land}
            shares = {name: divmod(total * weight, sum(weights.values())) for name, weight in weights.items()}
            up = [rest for name, (whole, rest) in shares.items() if got[name] == whole + 1]
            down = [rest for name, (whole, rest) in shares.items() if got[name] == whole]
            assert sum(got.values()) == total, nation
            assert len(up) + len(down) == len(land), nation
            assert not up or min(up) >= max([1, *down]), nation

    def test_convoy_territories(self, game):
        spaces = board(game)
        land = {name for name, space in spaces.items() if space["kind"] == "land" and not space["impassable"]}
        islands = {name for name in land if all(spaces[near]["kind"] == "sea" for near in spaces[name]["neighbours"])}
        africa = {"Anglo-Egyptian Sudan", "Belgian Congo", "French Equatorial Africa", "French West Africa"}
        africa |= {"Italian East Africa", "Rhodesia"}
        expected = islands - {"Japan"} | africa | {"Norway", "Alaska", "Mexico", "Central America"}
        convoys = having(game, "convoy")
        assert set(convoys) == expected | ({"Brazil"} if game == ADVANCED else set())
        assert convoys.pop("Central America") == ["SZ18", "SZ19"]
        for name, zones in convoys.items():
            assert zones == [near for near in spaces[name]["neighbours"] if spaces[near]["kind"] == "sea"][:1], name

    def test_food_zones(self, game):
        assert having(game, "food") == {"United Kingdom": ["SZ6", "SZ7"], "Japan": ["SZ60"]}

    def test_the_goal_is_europe_and_mainland_asia(self, game):
        spaces, mainland, frontier = board(game), set(), ["Germany"]
        while frontier:
            mainland.add(name := frontier.pop())
            near = (each for each in spaces[name]["neighbours"] if spaces[each]["owner"] and each != "Egypt")
            frontier += [each for each in near if each not in mainland]
        assert set(having(game, "goal")) == mainland | {"United Kingdom", "Gibraltar"}


class TestStart:
    def test_resources_in_original(self, original):
        view = original.new_game(1).view()
        found = [tuple(view.cash(nation, resource) for resource in ("PU", "MP", "RP")) for nation in NATIONS]
        assert found == [(25, 13, 10), (57, 22, 5), (16, 6, 5), (12, 6, 0), (35, 7, 5), (71, 7, 5)]

    def test_resources_in_advanced_are_a_turn_of_income(self, advanced):
        view = advanced.new_game(1).view()
        found = [tuple(view.cash(nation, resource) for resource in ("PU", "MP", "EU")) for nation in NATIONS]
        assert found == [
            (60 + 14, 20, 7),
            (50 + 10, 33, 5),
            (30 + 4, 9, 4),
            (12, 9, 1),
            (40 + 8, 11, 4),
            (45 + 20, 11, 5),
        ]

    @pytest.mark.parametrize(("nation", "centres"), [("Germany", 2), ("USSR", 1), ("Japan", 1), ("UK", 1), ("USA", 1)])
    def test_facilities_in_original(self, nation, centres):
        factories = [name for name, space in board("1942").items() if "factory" in space["units"].get(nation, {})]
        expected = {name: {"minor_complex": 1} for name in factories}
        expected[CAPITALS[nation]] = {"major_complex": 1, "research_centre": centres}
        assert facilities(ORIGINAL, nation) == expected

    def test_china_has_a_minor_complex_in_original(self):
        assert facilities(ORIGINAL, "China") == {"Szechwan": {"minor_complex": 1}}

    def test_facilities_in_advanced_are_dealt_from_the_capital(self):
        assert {nation: facilities(ADVANCED, nation) for nation in NATIONS} == {
            "Germany": {"Germany": {"ic_2": 4, "rail_2": 1, "laboratory": 1}, "Italy": {"ic_2": 3}},
            "USSR": {"Russia": {"ic_2": 2, "rail_2": 1}, "Caucasus": {"ic_2": 2}, "Karelia S.S.R.": {"ic_2": 1}},
            "Japan": {"Japan": {"ic_1": 4, "rail_1": 1}},
            "China": {"Szechwan": {"ic_0": 1}},
            "UK": {"United Kingdom": {"ic_2": 2, "rail_1": 1}, "India": {"ic_2": 2}},
            "USA": {"Eastern United States": {"ic_2": 3, "rail_2": 1}, "Western United States": {"ic_2": 2}},
        }


def keys(text):
    """Each line is a prefix and then its endings."""
    return [f"{line.split()[0]}.{end}" for line in text.strip().splitlines() for end in line.split()[1:]]


SOURCED = {
    ORIGINAL: """
        numbers hit_on hit_die hits_per_sub_hit infantry_per_mp lend_lease_a_turn raid_hit_on raid_value_loss rp_price
        powers.Germany gross manpower penalties
        powers.USSR gross manpower penalties
        powers.Japan gross manpower penalties
        powers.China gross manpower penalties
        powers UK.manpower USA.manpower
        units infantry.move artillery.move tank.move lend_lease.per_transport
        units major_complex.air major_complex.places_per_value minor_complex.air minor_complex.places
        units.research_centre build_pu rp_yield
        techs long_range_aircraft.add.strategic_bomber.move superfortress.add.strategic_bomber.move
    """,
    ADVANCED: """
        numbers infantry_per_mp
        units.ic upgrade_eu levels_a_turn eu_yield pu_per_level places hit_points
        units.mpc build_eu upgrade_eu levels_a_turn least_value
        units rail.build_eu rail.upgrade_eu ic_0.hit_points
    """,
}
# Sourced for Original, and carried over.
INHERITED = "numbers hit_on hit_die lend_lease_a_turn\nunits.lend_lease per_transport cost"


@pytest.mark.parametrize("game", GAMES)
class TestMarks:
    def test_every_figure_has_a_mark(self, game):
        assert set(figures(game, "mark").values()) == {"sourced", "ours"}

    def test_every_cell_of_the_unit_table_is_a_figure(self, game):
        columns, table = TABLES[game]
        cells = {f"units.{unit}.{c}": v for unit, row in table.items() for c, v in zip(columns, row, strict=True) if v}
        assert {key: figures(game).get(key) for key in cells} == cells

    def test_every_number_of_the_rules_is_a_figure(self, game, request):
        rules = request.getfixturevalue("original" if game == ORIGINAL else "advanced")
        numbers = {f"numbers.{name}" for name in rules.new_game(1).view().state.world.numbers}
        unused = {"numbers.bombard_per_landed"}
        assert numbers - unused - set(figures(game)) == set()

    def test_what_the_designer_states_is_marked_sourced(self, game):
        assert [key for key in keys(SOURCED[game]) if figures(game, "mark").get(key) != "sourced"] == []

    def test_no_number_of_ours_is_marked_sourced(self, game):
        numeric = [k for k, v in figures(game).items() if type(v[0] if v and type(v) is list else v) in (int, float)]
        claimed = {key for key in numeric if figures(game, "mark")[key] == "sourced"}
        levels = {f"units.ic_{level}.level" for level in range(11)}
        assert claimed - levels - set(keys(SOURCED[game])) - set(keys(INHERITED)) == set()


# What the texts of the optional packages do not state.
RULINGS = {
    (ORIGINAL, "optional-units"): """
        units.hardened_infantry bulk cost also_costs.MP
        units aa_gun.meets_raids
        techs.long_range_aircraft.add torpedo_bomber.move medium_bomber.move
    """,
    (ADVANCED, "optional-units"): """
        units mechanized_infantry.blitz military_truck.blitz medium_bomber.raid_dice medium_bomber.converts_free
    """,
    (ADVANCED, "optional-nations"): """
        powers.Italy splits_from capital holds
        powers.Finland splits_from capital holds
        powers.Romania splits_from capital holds
        regions africa
    """,
    (ADVANCED, "optional-rules"): """
        numbers neutral_percent neutral_lend_lease
        regions atlantic canada also_chinese
        techs guerrilla_warfare.price.EU mobile_factories.price.EU scorched_earth.price.EU
        techs.all_kamikazes powers includes
    """,
}


@pytest.mark.parametrize(("game", "package"), RULINGS)
def test_an_optional_package_marks_its_rulings_as_ours(game, package):
    pytest.importorskip(f"grandfront_{package.replace('-', '_')}")
    listed = shown("rules", game, "--with", package)["figures"]
    marks = {each["key"]: each["mark"] for each in listed if each["set_by"].startswith(package)}
    on_board = {key for key in marks if key.startswith("spaces.") and ".buildings." not in key}
    assert {key for key in marks if marks[key] == "ours"} == on_board | set(keys(RULINGS[game, package]))
    assert not [key for key in marks if key.endswith((".summary", ".aliases"))]


def load(tmp_path, game, text):
    path = tmp_path / "house.toml"
    path.write_text(text)
    return grandfront.load(game, [path])


def value(view, space):
    return view.to_json()["spaces"][space]["value"]


class TestVariantFiles:
    def test_the_example_of_the_readme(self, tmp_path, stats_of, refused):
        text = """
            games = ["flames-advanced"]
            units.medium_tank = { land = 1.8, cost = 8 }
            units.ic.upgrade_eu = 3
            techs.radar_1 = { earliest = 4, price.EU = 2 }
            powers.Germany.gross = 70
            spaces.France.value = 12
            numbers.raid_rounds = 2
        """
        rules = load(tmp_path, ADVANCED, text)
        view = rules.new_game(1).view()
        assert stats_of(view, "Germany", "medium_tank", "land", "cost") == (2.0, 8)
        assert (view.cash("Germany"), value(view, "France")) == (70 + 14, 12)
        refused(Scene(rules, "Germany", "research", {}, round=3), "research radar 1", "round 4", "house")
        scene = Scene(rules, "Germany", "research", {"Germany": "Germany: 1 ic_5"}, round=4)
        assert scene.play("research radar 1", "upgrade ic in Germany").view.cash("Germany", "EU") == 7 - 2 - 3

    @pytest.mark.parametrize("game", GAMES)
    def test_every_figure_can_be_set_under_the_key_that_is_shown(self, tmp_path, game):
        def toml(item):
            if isinstance(item, dict):
                return "{" + ", ".join(f"{json.dumps(key)} = {toml(each)}" for key, each in item.items()) + "}"
            return json.dumps(item)

        rules = load(tmp_path, game, "\n".join(f"{key} = {toml(item)}" for key, item in figures(game).items()))
        view = rules.new_game(1).view()
        assert all(view.units(name) == space["units"] for name, space in board(game).items())
        assert rules.units["fighter"]["air"] == figures(game)["units.fighter.air"]

    def test_a_replaced_figure_is_no_longer_called_sourced(self, tmp_path):
        (path := tmp_path / "house.toml").write_text("numbers.rp_price = 3\nsourced.units.tank.cost = 9")
        listed = {each["key"]: each for each in shown("rules", ORIGINAL, "--with", str(path))["figures"]}
        assert listed.get("numbers.rp_price", {}).get("mark") != "sourced"
        assert (listed["units.tank.cost"]["value"], listed["units.tank.cost"]["mark"]) == (9, "sourced")

    def test_figures_of_original_take_effect(self, tmp_path, refused):
        text = """
            numbers = { rp_price = 3, lend_lease_a_turn = 18, infantry_per_mp = 1, food_loss = 4, food_floor = 10 }
            units.research_centre = { build_pu = 10, rp_yield = 7 }
            units.infantry.also_costs.MP = 2
            units.minor_complex.places = 1
            techs.improved_tanks = { earliest = 1, price.RP = 4, per_unit.tank = 5 }
            powers.Germany = { penalties = [9, 100], manpower = 26 }
            powers.China.builds = ["tank"]
            powers.USSR.shares_land_with = ["China"]
            spaces.Italy.manpower = 2
            spaces.Libya.convoy = ["SZ14"]
            spaces.Poland.buildings.minor_complex = 1
        """
        rules = load(tmp_path, ORIGINAL, text)
        view = rules.new_game(1).view()
        assert [view.cash("Germany", resource) for resource in ("PU", "MP", "RP")] == [100, 26, 14]
        assert view.units("Poland")["Germany"]["minor_complex"] == 1
        scene = Scene(rules, "Germany", "research", {"Italy": "Germany: 2 tanks, 1 minor complex"})
        scene.play("fund 2", "build research centre in Italy", "research improved tanks", "done")
        scene.play("buy 18 lend lease, 3 infantry, 2 artillery")
        spent = 6 + 10 + 10 + 18 + 6 + 10
        assert [scene.view.cash("Germany", resource) for resource in ("PU", "MP", "RP")] == [100 - spent, 20, 12]
        scene.until("placement").play("place 2 infantry, 1 artillery in Italy")
        refused(scene, "place 1 infantry in Italy")
        assert value(Scene(rules, "UK", "placement", {}).until("research", "USA").view, "United Kingdom") == 10
        scene = Scene(rules, "China", "purchase", {"Szechwan": "China: 1 minor complex"})
        refused(scene, "buy 1 infantry", "house")
        assert scene.play("buy 1 tank").view.cash("China") == 4
        scene = Scene(rules, "USSR", "noncombat-move", {"Kazakh": "USSR: 1 infantry"})
        assert scene.play("move 1 infantry from Kazakh to Sinkiang").at("Sinkiang") == "USSR: 1 infantry"

    def test_figures_of_advanced_take_effect(self, tmp_path, stats_of, refused):
        text = """
            powers.Japan = { cities = { ic_1 = 0, ic_5 = 2 }, caps = ["combat_2"] }
            powers.UK = { cash = 5, stock.EU = 9 }
            spaces.Manchuria.factory = true
            units.rail.rail_per_level = 2
            units.mpc = { least_value = 1, pu_per_level = 3 }
            units.light_tank.converts_to = "medium_tank"
            units.cruiser.built_by = ["UK"]
            techs.combat_2.add.infantry.land = 0.5
        """
        rules = load(tmp_path, ADVANCED, text)
        view = rules.new_game(1).view()
        assert view.units("Manchuria")["Japan"]["ic_5"] == view.units("Japan")["Japan"]["ic_5"] == 1
        assert [view.cash(nation, resource) for nation in ("Japan", "UK") for resource in ("PU", "EU")] == [40, 2, 5, 9]
        units = {"Japan": "Japan: 1 ic_1", "Manchuria": "Japan: 1 light tank, 3 infantry, 1 rail_1"}
        scene = Scene(rules, "Japan", "research", units, stock={"Japan": {"EU": 4}})
        refused(scene, "research artillery 1", "house")
        scene.play("research combat 2", "build mpc in Malaya", "convert 1 light tank in Manchuria", "done")
        assert stats_of(scene.view, "Japan", "infantry", "land") == 1.5
        refused(scene, "buy 1 cruiser", "cruiser", "house")
        scene.until("noncombat-move").play("rail 2 infantry from Manchuria to Kwangtung")
        refused(scene, "rail 1 infantry from Manchuria to Kwangtung")
        # No convoy runs, which leaves 30 - 12 from land.
        assert scene.view.cash("Japan") == 40 - 2 + 18 + 1 + 3

    def test_add_raises_a_value_or_a_treasury_that_is_worked_out(self, tmp_path):
        view = load(tmp_path, ADVANCED, "add.spaces.France.value = 2\nadd.powers.UK.cash = 5").new_game(1).view()
        assert (value(view, "France"), view.cash("UK")) == (9 + 2, 48 + 5)

    def test_an_added_yield_reaches_the_starting_cash(self, tmp_path):
        assert load(tmp_path, ADVANCED, "add.units.ic.pu_per_level = 1").new_game(1).view().cash("USSR") == 50 + 5 * 4

    def test_an_inland_convoy_needs_its_coast(self, tmp_path):
        rules = load(tmp_path, ORIGINAL, 'spaces.Norway.convoy_coast = "Finland"')

        def income(finland):
            units, owners = {"SZ3": "Germany: 1 transport"}, {"Finland": finland}
            return Scene(rules, "Germany", "income", units, owners=owners, cash={"Germany": 0}).view.cash("Germany")

        assert (income("Germany"), income("USSR")) == (31, 31 - 3 - 5)

    @pytest.mark.parametrize(
        ("game", "text", "key"),
        [
            (ADVANCED, "units.fighter.air = 1.25", "units.fighter.air"),
            (ORIGINAL, "units.tank.land = -1", "units.tank.land"),
            (ORIGINAL, "units.tank.hit_points = 0", "units.tank.hit_points"),
            (ORIGINAL, "units.tank.lnad = 2", "lnad"),
            (ORIGINAL, 'powers.Germany.gross = "lots"', "powers.Germany.gross"),
            (ORIGINAL, "powers.Germany.gross = -5", "powers.Germany.gross"),
            (ORIGINAL, "powers.Germany.penalties = 5", "powers.Germany.penalties"),
            (ORIGINAL, 'powers.China.builds = ["elephant"]', "powers.China.builds"),
            (ORIGINAL, "techs.jets.price.EU = 3", "techs.jets.price"),
            (ORIGINAL, 'techs.jets.needs = ["warp"]', "techs.jets.needs"),
            (ORIGINAL, 'spaces.Norway.convoy = ["Finland"]', "spaces.Norway.convoy"),
            (ORIGINAL, "spaces.Poland.buildings.battleship = 1", "Poland"),
            (ORIGINAL, "numbers.raid_round = 2", "raid_round"),
            (ORIGINAL, "numbers.hit_die = 0", "numbers.hit_die"),
            (ORIGINAL, "numbers.hits_per_sub_hit = 0", "numbers.hits_per_sub_hit"),
            (ORIGINAL, "numbers.rp_price = -2", "numbers.rp_price"),
            (ADVANCED, "powers.Japan.cities.ic_11 = 1", "powers.Japan.cities"),
            (ADVANCED, "powers.Japan.cities.ic = 1", "Japan"),
            (ADVANCED, 'units.light_tank.converts_to = "battleship"', "units.light_tank.converts_to"),
            (ADVANCED, "powers.Japan.penalties = [10, 10]", "powers.Japan.penalties"),
            (ORIGINAL, 'units.artillery.converts_to = "tank"', "units.artillery.converts_to"),
            (ORIGINAL, 'techs.jets.transfers_from = "Germany"', "techs.jets.transfers_from"),
            (ORIGINAL, "units.research_centre.eu_yield = 1", "units.research_centre.eu_yield"),
            (ORIGINAL, "powers.UK.units.major_complex.build_eu = 1", "powers.UK.units.major_complex.build_eu"),
            (ADVANCED, "techs.radar_1.add.ic.rp_yield = 1", "techs.radar_1.add.ic.rp_yield"),
            (ADVANCED, "units.infantry.pu_yield = 1", "units.infantry.pu_yield"),
            (ADVANCED, "units.fighter.converts_free = true", "units.fighter.converts_free"),
            (ADVANCED, 'spaces.Poland.convoy_coast = "Germany"', "spaces.Poland.convoy_coast"),
            (ADVANCED, "spaces.SZ5.weight = 2", "spaces.SZ5.weight"),
            (ADVANCED, 'powers.Japan.caps = ["flying_wings"]', "powers.Japan.caps"),
            (ADVANCED, 'powers.Japan.caps = ["radar_1", "radar_2"]', "powers.Japan.caps"),
            (ADVANCED, 'techs.radar_1.needs_unit = "fighter"', "techs.radar_1.needs_unit"),
            (ADVANCED, 'techs.radar_1.needs_unit = "ic"', "techs.radar_1.needs_unit"),
            (ADVANCED, 'techs.radar_1.needs_unit_for = ["UK"]', "techs.radar_1.needs_unit_for"),
            (ADVANCED, 'techs.radar_1.transfers = ["fighters"]', "techs.radar_1.transfers"),
            (ADVANCED, 'techs.radar_1 = { transfers = ["figters"], transfers_from = "UK" }', "figters"),
        ],
    )
    def test_a_bad_figure_is_an_error_that_names_the_file_and_the_key(self, tmp_path, game, text, key):
        with pytest.raises(grandfront.GrandfrontError) as failure:
            load(tmp_path, game, text).new_game(1)
        assert "house" in str(failure.value)
        assert key in str(failure.value)
