"""Techs in both editions, and conversions."""

import pytest

import grandfront
from grandfront.testing import Scene


def lab(rules, power, units=None, *, points=60, cash=100, techs=(), round=6):
    """A power's research phase, with RPs or EUs to spend."""
    stock = {power: {"RP" if "research_centre" in rules.units else "EU": points}}
    return Scene(
        rules, power, "research", units or {}, cash={power: cash}, stock=stock, techs={power: techs}, round=round
    )


def end_turn(scene):
    return scene.play("done").until("research")


def next_turn(scene):
    power = scene.decision.power
    return scene.play("done").until("research", power)


def offered(scene):
    answers = [answer for answer in scene.decision.answers if answer["do"] == "research"]
    return {tech for answer in answers for tech in answer["fields"]["tech"]["choices"]}


class TestOriginal:
    @pytest.mark.rule("research")
    def test_a_tech_takes_effect_when_the_turn_ends(self, original, stats_of):
        scene = lab(original, "USSR", {"Russia": "USSR: 1 tank"})
        assert scene.decision.allows("research improved tanks")
        scene.play("research improved tanks").until("noncombat-move")
        assert stats_of(scene.view, "USSR", "tank", "land", "hit_points") == (3, 4)
        assert stats_of(end_turn(scene).view, "USSR", "tank", "land", "hit_points") == (4, 5)
        assert stats_of(scene.view, "UK", "tank", "land", "hit_points") == (3, 4)

    @pytest.mark.rule("research")
    def test_rps_are_bought_at_two_pus(self, original, refused):
        scene = lab(original, "Germany", points=4, cash=13)
        assert scene.decision.allows("fund 6")
        refused(scene, "fund 7", "14 PU", "13")
        scene.refuses("fund 0")
        assert not scene.decision.allows({"do": "fund", "points": -3})
        scene.play("fund 6", "research radar")
        assert (scene.view.cash("Germany"), scene.view.cash("Germany", "RP")) == (1, 0)

    @pytest.mark.parametrize(
        ("power", "techs", "unit", "expected"),
        [
            ("UK", ["improved fighters"], "fighter", {"air": 5, "hit_points": 5}),
            ("UK", ["jets"], "fighter", {"air": 9, "hit_points": 9, "carrier_based": False}),
            ("UK", ["improved fighters", "jets"], "fighter", {"air": 9, "hit_points": 9}),
            (
                "Germany",
                ["improved fighters", "jets", "improved jets"],
                "fighter",
                {"air": 11, "hit_points": 10, "carrier_based": False},
            ),
            ("USA", ["long range aircraft"], "fighter", {"move": 6}),
            ("USA", ["long range aircraft"], "dive_bomber", {"move": 6}),
            ("USA", ["long range aircraft"], "strategic_bomber", {"move": 8}),
            ("USA", ["superfortress"], "strategic_bomber", {"move": 8, "bombing": 6, "hit_points": 8}),
            ("USA", ["superfortress", "long range aircraft"], "strategic_bomber", {"move": 10, "bombing": 6}),
        ],
    )
    def test_effects(self, original, stats_of, power, techs, unit, expected):
        scene = lab(original, power)
        for tech in techs:
            next_turn(scene.play(f"research {tech}"))
        assert {stat: stats_of(scene.view, power, unit, stat) for stat in expected} == expected

    def test_radar_helps_only_ships_and_complexes_that_have_an_air_value(self, original, stats_of):
        view = end_turn(lab(original, "Japan").play("research radar")).view
        gains = {name: stats_of(view, "Japan", name, "air") - unit["air"] for name, unit in original.units.items()}
        helped = ("destroyer", "cruiser", "battleship", "carrier", "major_complex", "minor_complex")
        assert {name: gain for name, gain in gains.items() if gain} == dict.fromkeys(helped, 1)

    def test_several_techs_in_a_turn_each_with_its_surcharge(self, original):
        units = {
            "Alaska": "USA: 2 fighters, 1 bomber, 3 tanks; UK: 4 tanks",
            "SZ53": "USA: 1 carrier, 1 fighter, 1 transport, 1 tank",
        }
        scene = lab(original, "USA", units).play("research jets", "research superfortress", "research improved tanks")
        assert scene.view.cash("USA") == 100 - 3 * 2 - 3 - 4
        assert scene.view.cash("USA", "RP") == 60 - 20 - 15 - 10

    @pytest.mark.parametrize(
        ("power", "tech", "given", "words"),
        [
            ("Germany", "jets", {"round": 2}, ["round 3"]),
            ("UK", "jets", {"round": 5}, ["round 6"]),
            ("USA", "jets", {"round": 5}, ["round 6"]),
            ("USSR", "radar", {"round": 1}, ["round 2"]),
            ("USA", "superfortress", {"round": 4}, ["round 5"]),
            ("Germany", "improved_jets", {"round": 5, "techs": ["jets"]}, ["round 6"]),
            ("Germany", "improved_jets", {}, ["needs jets"]),
            ("Japan", "jets", {}, ["only", "Germany"]),
            ("Japan", "improved_tanks", {}, ["only", "USSR"]),
            ("China", "radar", {}, ["only"]),
            ("UK", "long_range_aircraft", {}, ["only USA"]),
            ("UK", "kate", {}, ["only Japan"]),
            ("Japan", "kate", {}, ["already"]),
            ("UK", "improved_fighters", {"techs": ["jets"]}, ["replaces"]),
            ("UK", "radar", {"points": 9}, ["10 RP", "9"]),
            ("UK", "jets", {"cash": 5, "units": {"India": "UK: 3 fighters"}}, ["6 PU", "5"]),
        ],
    )
    def test_refusals_name_the_tech_and_the_cause(self, original, refused, power, tech, given, words):
        scene = lab(original, power, **given)
        refused(scene, f"research {tech}", tech, *words)
        assert tech not in offered(scene)

    def test_a_prerequisite_must_be_a_turn_old_and_nothing_is_bought_twice(self, original, refused):
        scene = lab(original, "Germany").play("research jets")
        refused(scene, "research improved jets", "jets")
        refused(scene, "research jets", "already")

    def test_the_list_on_offer(self, original):
        assert offered(lab(original, "Germany", round=1)) == set()
        assert offered(lab(original, "Germany", round=3)) == {"jets", "radar", "improved_fighters", "improved_tanks"}
        assert offered(lab(original, "China")) == set()

    def test_jets_leave_carriers_for_good(self, original):
        scene = lab(original, "UK", {"SZ35": "UK: 1 carrier, 2 fighters, 1 dive bomber"})
        next_turn(scene.play("research jets"))
        assert scene.at("India") == "UK: 2 fighter"
        assert scene.at("SZ35") == "UK: 1 dive_bomber, 1 carrier"
        scene.until("noncombat-move").refuses("move 1 fighter from India to SZ35")

    def test_jets_leave_a_carrier_for_their_own_land_not_an_ally_s(self, original):
        scene = end_turn(lab(original, "UK", {"SZ4": "UK: 1 carrier, 1 fighter"}).play("research jets"))
        assert scene.at("Iceland") == "UK: 1 fighter"

    def test_a_new_price_and_leave_to_build_apply_at_once(self, tmp_path, stats_of, refused):
        text = """
            units.cruiser.built_by = []
            techs.improved_tanks = { units.tank.cost = 6, opens = ["cruiser"] }
        """
        (path := tmp_path / "house.toml").write_text(text)
        rules, units = grandfront.load("flames", [path]), {"Germany": "Germany: 1 major complex"}
        refused(lab(rules, "Germany", units).play("done"), "buy 1 cruiser", "improved_tanks")
        scene = lab(rules, "Germany", units).play("research improved tanks", "done", "buy 1 tank, 1 cruiser")
        assert scene.view.cash("Germany") == 100 - 6 - 16
        assert stats_of(scene.view, "Germany", "tank", "land") == 3


class TestAdvanced:
    @pytest.mark.rule("research")
    def test_a_level_works_at_once(self, advanced, stats_of):
        scene = lab(advanced, "Germany", points=3, round=1)
        assert scene.decision.allows("research medium tanks 3")
        assert stats_of(scene.view, "Germany", "medium_tank", "land", "hit_points") == (1.8, 4)
        scene.play("research medium tanks 3", "research combat 2")
        assert stats_of(scene.view, "Germany", "medium_tank", "land", "hit_points") == (1.9, 5)
        assert stats_of(scene.view, "Germany", "infantry", "land") == 1.1
        assert scene.view.cash("Germany", "EU") == 0

    def test_a_track_rises_by_one_level_in_a_turn(self, advanced, refused, stats_of):
        scene = lab(advanced, "UK")
        for level in range(1, 5):
            refused(scene.play(f"research artillery {level}"), f"research artillery {level + 1}", "one level")
            next_turn(scene)
        scene.play("research artillery 5")
        assert stats_of(scene.view, "UK", "artillery", "land") == 3
        assert scene.view.cash("UK", "EU") == 60 - (1 + 2 + 1 + 2 + 1)

    def test_an_engine_opens_its_tracks_on_the_same_turn(self, advanced, stats_of):
        scene = lab(advanced, "Japan").play("research piston engines 2", "research fighters 2")
        assert stats_of(scene.view, "Japan", "fighter", "air", "hit_points") == (2, 5)

    @pytest.mark.parametrize(
        ("power", "tech", "given", "words"),
        [
            ("UK", "radar_1", {"round": 1}, ["round 2"]),
            ("UK", "rockets_1", {"round": 2}, ["round 3"]),
            ("UK", "jet_engines_1", {"round": 2, "techs": ["piston_engines_4"]}, ["round 3"]),
            ("UK", "jet_engines_1", {"techs": ["piston_engines_3"]}, ["piston_engines_4"]),
            ("UK", "jet_fighters_1", {}, ["jet_engines_1"]),
            ("UK", "fighters_2", {}, ["piston_engines_2"]),
            ("UK", "battle_tanks_1", {"techs": ["medium_tanks_4"]}, ["medium_tanks_5"]),
            ("UK", "combat_3", {}, ["combat_2"]),
            ("Japan", "medium_tanks_2", {}, ["medium_tanks_1"]),
            ("UK", "medium_tanks_1", {}, ["already"]),
            ("UK", "combat_2", {"points": 1}, ["2 EU", "1"]),
            ("China", "combat_3", {"techs": ["combat_2"]}, ["cap", "combat_2"]),
            ("China", "artillery_3", {"techs": ["artillery_2"]}, ["cap", "artillery_2"]),
            ("China", "light_tanks_1", {}, ["China"]),
            ("UK", "flying_wings", {"techs": ["jet_engines_2"]}, ["only"]),
            ("USA", "flying_wings", {"techs": ["jet_engines_1"]}, ["jet_engines_2"]),
            ("USA", "flying_wings", {"techs": ["jet_engines_2"], "round": 5}, ["round 6"]),
            ("USA", "flying_wings", {"techs": ["jet_engines_2"], "points": 5}, ["6 EU"]),
            ("USSR", "nuclear_programme", {}, ["only"]),
            ("Germany", "nuclear_programme", {}, ["laboratory"]),
            ("USA", "nuclear_programme", {"round": 5}, ["round 6"]),
            ("USA", "nuclear_programme", {"points": 9}, ["10 EU"]),
            ("Germany", "wartime_economy", {}, ["only USA"]),
        ],
    )
    def test_refusals_name_the_tech_and_the_cause(self, advanced, refused, power, tech, given, words):
        scene = lab(advanced, power, **given)
        refused(scene, f"research {tech}", tech, *words)
        assert tech not in offered(scene)

    def test_the_list_on_offer(self, advanced):
        first = {"combat_2", "artillery_1", "light_tanks_2", "medium_tanks_3", "piston_engines_2"}
        assert offered(lab(advanced, "Germany", round=1)) == first
        assert offered(lab(advanced, "China")) == {"combat_2", "artillery_1"}

    def test_a_level_above_the_top_is_an_error_that_changes_nothing(self, advanced):
        game = lab(advanced, "UK", techs=["combat_5"]).game
        before = game.digest()
        with pytest.raises(grandfront.IllegalAction, match=r"combat.6"):
            game.push("research combat 6")
        assert game.digest() == before

    @pytest.mark.parametrize(("power", "units"), [("USA", {}), ("Germany", {"Germany": "Germany: 1 laboratory"})])
    def test_the_nuclear_programme_opens_nuclear_centres(self, advanced, power, units):
        site = "Alaska" if power == "USA" else "Poland"
        scene = lab(advanced, power, units).play("research nuclear programme", f"build nuclear centre in {site}")
        assert (scene.at(site), scene.view.cash(power, "EU")) == (f"{power}: 1 nuclear_centre_1", 60 - 10 - 4)

    @pytest.mark.rule("unit-lists")
    @pytest.mark.parametrize(
        ("unit", "tech", "held", "cost"),
        [
            ("battle_tank", "battle_tanks_1", "medium_tanks_5", 10),
            ("jet_fighter", "jet_fighters_1", "jet_engines_1", 12),
            ("jet_fighter_bomber", "jet_fighter_bombers_1", "jet_engines_1", 14),
            ("flying_wing", "flying_wings", "jet_engines_2", 24),
        ],
    )
    def test_a_tech_opens_its_unit_on_the_same_turn(self, advanced, refused, unit, tech, held, cost):
        scene = lab(advanced, "Germany", {"Germany": "Germany: 1 ic_0"}, techs=[held])
        refused(scene.play("done"), f"buy 1 {unit}", unit, tech, "unit-lists")
        scene.game.pop()
        assert scene.play(f"research {tech}", "done", f"buy 1 {unit}").view.cash("Germany") == 100 - cost

    @pytest.mark.rule("unit-lists")
    @pytest.mark.parametrize(
        ("power", "unit"), [("China", "infantry"), ("China", "medium_tank"), ("UK", "light_infantry")]
    )
    def test_a_unit_that_is_not_on_a_nation_s_list_is_refused_by_name(self, advanced, refused, power, unit):
        scene = lab(advanced, power, {"Szechwan": "China: 1 ic_0"}).play("done")
        refused(scene, f"buy 1 artillery, 1 {unit}", power, unit)

    def test_nothing_is_received_without_a_tech_transfer(self, advanced, refused):
        refused(lab(advanced, "Japan"), "receive medium tanks 1", "transfer")


class TestConversions:
    @pytest.mark.rule("conversions")
    def test_medium_tanks_become_battle_tanks_for_the_difference(self, advanced):
        scene = lab(
            advanced, "Germany", {"Poland": "Germany: 3 medium tanks"}, techs=["battle_tanks_1", "medium_tanks_5"]
        )
        assert scene.play("research battle tanks 2").decision.allows("convert 2 medium tanks in Poland")
        scene.play("convert 2 medium tanks in Poland")
        assert (scene.at("Poland"), scene.view.cash("Germany")) == ("Germany: 1 medium_tank, 2 battle_tank", 94)
        scene.until("noncombat-move").play("move 2 battle tanks from Poland to France")

    @pytest.mark.rule("conversions")
    def test_bombers_become_flying_wings_free_on_any_later_turn(self, advanced):
        scene = lab(advanced, "USA", {"Alaska": "USA: 2 bombers"}, techs=["jet_engines_2"]).play(
            "research flying wings"
        )
        cash = next_turn(scene).view.cash("USA")
        assert scene.decision.allows("convert 1 bomber in Alaska")
        scene.play("convert 1 bomber in Alaska")
        assert (scene.at("Alaska"), scene.view.cash("USA")) == ("USA: 1 strategic_bomber, 1 flying_wing", cash)

    @pytest.mark.parametrize(
        ("order", "given", "word"),
        [
            ("1 medium tank in Poland", {"techs": ["battle_tanks_1"]}, "battle_tanks_2"),
            ("1 medium tank, 1 bomber in Poland", {}, "flying_wings"),
            ("1 light tank in Poland", {}, "light_tank"),
            ("3 medium tanks in Poland", {}, "2 medium_tank"),
            ("2 medium tanks in Poland", {"cash": 5}, "6 PU"),
            ("1 medium tank in SZ5", {}, "cargo"),
            ("1 medium tank in Japan", {}, "Japan"),
        ],
    )
    def test_refusals(self, advanced, refused, order, given, word):
        units = {
            "Poland": "Germany: 2 medium tanks, 1 light tank, 1 bomber",
            "SZ5": "Germany: 1 transport, 1 medium tank",
            "Japan": "Japan: 1 medium tank",
        }
        refused(lab(advanced, "Germany", units, **({"techs": ["battle_tanks_2"]} | given)), f"convert {order}", word)

    def test_units_convert_only_in_the_research_phase(self, advanced):
        scene = lab(advanced, "Germany", {"Poland": "Germany: 1 medium tank"}, techs=["battle_tanks_2"])
        for kind in ("purchase", "combat-move", "noncombat-move"):
            assert not scene.until(kind).decision.allows("convert 1 medium tank in Poland")
