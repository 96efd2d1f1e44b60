"""The turn, income, purchases, placement, facilities and victory."""

import pytest

import grandfront
from grandfront.testing import Scene

NATIONS = ("Germany", "USSR", "Japan", "China", "UK", "USA")
US_ZONES = ("SZ18", "SZ19", "SZ53", "SZ55", "SZ64")


def convoy(power, *zones):
    return dict.fromkeys(zones, f"{power}: 1 transport")


def income(rules, power, units, resource="PU", **more):
    """What a power collects in a turn in which it does nothing."""
    scene = Scene(rules, power, "research", units, **more)
    before = scene.view.cash(power, resource)
    return scene.play("done").until("research").view.cash(power, resource) - before


def value(scene, space):
    return scene.view.to_json()["spaces"][space]["value"]


def placing(rules, power, units, purchase, **more):
    scene = Scene(rules, power, "purchase", units, cash={power: 400}, stock={power: {"MP": 40}}, **more)
    return scene.play(f"buy {purchase}").until("placement")


def works(rules):
    return "1 major complex" if "major_complex" in rules.units else "1 ic_0"


class TestTurn:
    def test_nations_play_in_order(self, either):
        game, turns = either.new_game(1), []
        while game.round == 1:
            if game.decision.kind == "research":
                turns.append(game.decision.power)
            game.push(game.decision.default)
        assert tuple(turns) == NATIONS

    @pytest.mark.parametrize(("edition", "paid_by"), [("original", 6), ("advanced", 2)])
    def test_phases_and_the_place_of_income(self, request, edition, paid_by):
        game, kinds, manpower = request.getfixturevalue(edition).new_game(1), [], []
        game.push("done")
        game.push("buy 1 tank")
        start = game.view().cash("Germany", "MP")
        while not kinds or kinds[-1] != "research":
            kinds.append(game.decision.kind)
            manpower.append(game.view().cash("Germany", "MP"))
            game.push(game.decision.default)
        assert kinds == ["purchase", "combat-move", "noncombat-move", "second-flight", "placement", "research"]
        assert manpower == [start] * (paid_by - 1) + [2 * start] * (7 - paid_by)


class TestIncome:
    def test_without_the_penalty_the_starting_cash_is_a_full_income(self):
        assert grandfront.load("flames", without=["income-penalty"]).new_game(1).view().cash("Germany") == 109

    @pytest.mark.rule("income-penalty")
    def test_germany_collects_31_in_round_1(self, original):
        game = original.new_game(1)
        while game.decision.power == "Germany":
            game.push(game.decision.default)
        assert game.view().cash("Germany") == 25 + 31

    @pytest.mark.rule("income-penalty")
    def test_the_us_holding_135_collects_105_in_round_2(self, original):
        taken = ("France", "Eastern Canada", "India", "Egypt", "Persia", "Trans-Jordan")  # 101 + 16 + 5 + 5 + 4 + 2 + 2
        assert income(original, "USA", convoy("USA", *US_ZONES), owners=dict.fromkeys(taken, "USA"), round=2) == 105

    @pytest.mark.rule("income-penalty")
    @pytest.mark.parametrize(
        ("power", "zones", "gross", "penalties"),
        [
            ("Germany", ["SZ3"], 109, [78, 62, 36, 12]),
            ("USSR", [], 99, [30, 24, 12, 6]),
            ("Japan", ["SZ37", "SZ47", "SZ48", "SZ49", "SZ60"], 76, [60, 48, 30, 12]),
            ("UK", ["SZ6", "SZ7", "SZ23", "SZ24", "SZ28", "SZ33", "SZ40"], 59, [24, 18, 12, 6]),
            ("USA", US_ZONES, 101, [48, 30, 18, 6]),
        ],
    )
    def test_the_penalty_fades_by_round_5(self, original, power, zones, gross, penalties):
        collected = [income(original, power, convoy(power, *zones), round=n) for n in (1, 2, 3, 4, 5, 9)]
        assert collected == [gross - penalty for penalty in (*penalties, 0, 0)]

    def test_china_has_no_penalty(self, either):
        assert income(either, "China", {}) == 12

    def test_the_penalty_takes_no_savings_and_no_manpower(self, original):
        owners = {"Germany": "USSR", "France": "UK"}
        assert income(original, "Germany", {}, owners=owners) == 0
        assert income(original, "Germany", {}, "MP", owners=owners) == 13 - 3 - 2

    def test_conquered_land_pays_pus_but_no_manpower(self, advanced):
        assert income(advanced, "USSR", {}, owners={"France": "USSR"}) == 50 + 9
        assert income(advanced, "USSR", {}, "MP", owners={"France": "USSR"}) == 33

    def test_a_nation_without_its_capital_collects_and_builds(self, advanced):
        assert income(advanced, "USSR", {}, owners={"Russia": "Germany"}) == 50 - 17
        scene = placing(advanced, "USSR", {"Caucasus": "USSR: 1 ic_0"}, "1 artillery", owners={"Russia": "Germany"})
        assert "1 artillery" in scene.play("place 1 artillery in Caucasus").at("Caucasus")

    def test_taking_a_capital_takes_no_treasury(self, either):
        scene = Scene(
            either, "Germany", "combat-move", {"West Russia": "Germany: 1 tank"}, cash={"USSR": 9, "Germany": 0}
        )
        scene.play("move 1 tank from West Russia to Russia").until("noncombat-move")
        assert (scene.view.owner("Russia"), scene.view.cash("USSR"), scene.view.cash("Germany")) == ("Germany", 9, 0)

    @pytest.mark.parametrize(("edition", "collected"), [("original", 99 + 5 - 30), ("advanced", 50)])
    def test_a_conquest_pays_on_its_turn_only_in_original(self, request, edition, collected):
        scene = Scene(
            request.getfixturevalue(edition), "USSR", "purchase", {"Russia": "USSR: 1 tank"}, cash={"USSR": 0}
        )
        scene.until("combat-move").play("move 1 tank from Russia to West Russia")
        assert scene.until("research").view.cash("USSR") == collected

    def test_facilities_yield_in_advanced(self, advanced):
        units = {"Russia": "USSR: 1 ic_0, 2 ic_10, 1 rail_3", "Vologda": "USSR: 1 mpc_4"}
        assert [income(advanced, "USSR", units, resource) for resource in ("PU", "EU")] == [50 + 20 + 4, 3]

    @pytest.mark.rule("american-industry")
    def test_each_us_city_yields_two_more_pus(self, advanced):
        units = convoy("USA", *US_ZONES, "SZ22") | {"Eastern United States": "USA: 2 ic_3", "Brazil": "USA: 1 mpc_1"}
        assert income(advanced, "USA", units) == 45 + 2 * (3 + 2) + 1


class TestConvoysAndFood:
    @pytest.mark.rule("convoys")
    @pytest.mark.parametrize("ships", ["Germany: 1 battleship", "Japan: 1 transport"])
    def test_a_convoy_territory_needs_its_owner_s_transport(self, either, ships):
        norway = 5 if "tank" in either.units else 3
        assert income(either, "Germany", convoy("Germany", "SZ3")) - income(either, "Germany", {"SZ3": ships}) == norway

    @pytest.mark.rule("convoys")
    def test_panama_needs_a_transport_on_each_side(self, original):
        def collected(*zones):
            return income(original, "USA", convoy("USA", *zones)) - income(original, "USA", {})

        # The West Indies, worth 3, share SZ18.
        assert [collected("SZ19"), collected("SZ18"), collected("SZ18", "SZ19")] == [0, 3, 3 + 3]

    @pytest.mark.rule("convoys")
    def test_a_conqueror_needs_a_convoy_too(self, advanced):
        owners = {"Norway": "USSR"}
        assert [income(advanced, "USSR", units, owners=owners) for units in ({}, convoy("USSR", "SZ3"))] == [50, 53]

    @pytest.mark.rule("food")
    @pytest.mark.parametrize(
        ("power", "home", "zones", "loss"),
        [("UK", "United Kingdom", [], 2), ("UK", "United Kingdom", ["SZ7"], 1), ("Japan", "Japan", ["SZ62"], 1)],
    )
    def test_each_empty_food_zone_costs_a_point_in_each_round(self, either, power, home, zones, loss):
        scene = Scene(either, power, "research", convoy(power, *zones))
        start = value(scene, home)
        for rounds in (1, 2):
            assert value(scene.play("done").until("research", power), home) == start - rounds * loss

    def test_food_transports_keep_the_value(self, either):
        scene = Scene(either, "UK", "research", convoy("UK", "SZ6", "SZ7"))
        start = value(scene, "United Kingdom")
        assert value(scene.play("done").until("research"), "United Kingdom") == start

    @pytest.mark.rule("food")
    def test_hunger_stops_at_a_value_of_one(self, either):
        scene = Scene(either, "UK", "research", {}, state={"value": {"United Kingdom": 2}})
        assert value(scene.play("done").until("research"), "United Kingdom") == 1

    @pytest.mark.parametrize(("edition", "loss"), [("original", 2), ("advanced", 0)])
    def test_hunger_comes_before_income_only_in_original(self, request, edition, loss):
        rules = request.getfixturevalue(edition)
        assert income(rules, "UK", convoy("UK", "SZ6", "SZ7")) - income(rules, "UK", {}) == loss

    def test_a_transport_placed_this_turn_brings_food(self, either):
        scene = placing(either, "Japan", {"Japan": f"Japan: {works(either)}"}, "1 transport")
        start = value(scene, "Japan")
        assert value(scene.play("place 1 transport in SZ60").until("research"), "Japan") == start


class TestPurchase:
    def test_infantry_costs_pus_and_manpower(self, either, refused):
        scene = Scene(either, "USSR", "purchase", {}, cash={"USSR": 20}, stock={"USSR": {"MP": 3}})
        refused(scene, "buy 4 infantry", "MP")
        scene.play("buy 2 infantry")
        assert (scene.view.cash("USSR"), scene.view.cash("USSR", "MP")) == (16, 1)

    @pytest.mark.rule("unit-lists")
    def test_what_each_nation_may_buy_at_the_start(self, either):
        everything = {name for name, unit in either.units.items() if unit["domain"] != "fixed"} - {"lend_lease"}
        usual = everything - {"light_infantry", "battle_tank", "jet_fighter", "jet_fighter_bomber", "flying_wing"}
        chinese = {"light_infantry" if "light_infantry" in everything else "infantry", "artillery", "fighter"}
        for nation in NATIONS:
            units, owners = {"France": f"{nation}: {works(either)}"}, {"France": nation}
            decision = Scene(either, nation, "purchase", units, owners=owners, cash={nation: 99}).decision
            allowed = {unit for unit in either.units if decision.allows(f"buy 1 {unit}")} - {"lend_lease"}
            assert allowed == (chinese if nation == "China" else usual), nation


class TestPlacement:
    def test_a_major_complex_places_its_territory_s_value(self, original):
        scene = placing(
            original,
            "Germany",
            {"Poland": "Germany: 1 major complex", "Italy": "Germany: 1 major complex"},
            "6 artillery",
        )
        scene.play("place 5 artillery in Poland").refuses("place 1 artillery in Poland")

    def test_a_minor_complex_places_two_and_no_capital_ship(self, original, refused):
        units = {"Italy": "Germany: 1 minor complex", "Germany": "Germany: 1 major complex"}
        scene = placing(original, "Germany", units, "2 tanks, 1 cruiser, 1 battleship, 1 carrier")
        scene.refuses("place 1 battleship in SZ15")
        scene.refuses("place 1 carrier in SZ15")
        scene.play("place 1 cruiser in SZ15", "place 1 tank in Italy").refuses("place 1 tank in Italy")
        assert scene.play("place 1 battleship in SZ5").at("SZ5") == "Germany: 1 battleship"

    def test_the_refusal_of_a_capital_ship_at_a_minor_complex_says_why(self, original, refused):
        units = {"Italy": "Germany: 1 minor complex", "Germany": "Germany: 1 major complex"}
        refused(placing(original, "Germany", units, "1 battleship"), "place 1 battleship in SZ15", "capital ship")

    @pytest.mark.parametrize(("facility", "limit"), [("1 ic_0", 10), ("1 ic_1, 1 ic_7", 20), ("1 mpc_3", 3)])
    def test_limits_in_advanced(self, advanced, facility, limit):
        units = {"Poland": f"Germany: {facility}", "Germany": "Germany: 1 ic_0"}
        scene = placing(advanced, "Germany", units, f"{limit + 1} artillery")
        scene.play(f"place {limit} artillery in Poland").refuses("place 1 artillery in Poland")

    def test_infantry_goes_two_to_an_mp_outside_the_complex_s_limit(self, original):
        scene = placing(original, "Germany", {"Italy": "Germany: 1 minor complex"}, "8 infantry, 2 tanks")
        scene.refuses("place 3 infantry in Italy")
        scene.refuses("place 1 tank in France")
        scene.play("place 2 infantry, 2 tanks in Italy", "place 4 infantry in France").refuses(
            "place 1 infantry in France"
        )

    def test_infantry_needs_the_nation_s_own_manpower(self, either, refused):
        units = {"Norway": f"Germany: {works(either)}", "Karelia": f"Germany: {works(either)}"}
        scene = placing(either, "Germany", units, "1 infantry", owners={"Karelia": "Germany"})
        refused(scene, "place 1 infantry in Norway", "MP")
        refused(scene, "place 1 infantry in Karelia", "MP")

    def test_nothing_is_placed_in_land_taken_this_turn(self, either):
        units = {"Russia": f"USSR: 1 tank, {works(either)}", "Caucasus": f"Germany: {works(either)}"}
        scene = Scene(either, "USSR", "purchase", units, owners={"Caucasus": "Germany"}).play("buy 1 infantry, 1 tank")
        scene.until("combat-move").play("move 1 tank from Russia to Caucasus").until("placement")
        scene.refuses("place 1 infantry in Caucasus")
        scene.refuses("place 1 tank in Caucasus")

    @pytest.mark.parametrize("enemy", ["destroyer", "submarine", "transport"])
    def test_ships_go_beside_the_complex_where_there_is_no_enemy(self, either, refused, enemy):
        scene = placing(
            either, "UK", {"United Kingdom": f"UK: {works(either)}", "SZ6": f"Germany: 1 {enemy}"}, "1 cruiser"
        )
        refused(scene, "place 1 cruiser in SZ6", "enemy")
        scene.refuses("place 1 cruiser in SZ9")
        assert scene.play("place 1 cruiser in SZ8").at("SZ8") == "UK: 1 cruiser"

    def test_a_blockhouse_goes_in_any_own_land_once_a_turn(self, advanced):
        scene = placing(
            advanced, "Germany", {"Libya": "Germany: 1 blockhouse"}, "3 blockhouses", owners={"Egypt": "Germany"}
        )
        scene.refuses("place 2 blockhouses in Egypt")
        scene.refuses("place 1 blockhouse in Japan")
        scene.play("place 1 blockhouse in Libya", "place 1 blockhouse in Egypt").refuses("place 1 blockhouse in Libya")
        assert scene.at("Libya") == "Germany: 2 blockhouse"

    @pytest.mark.rule("refunds")
    def test_what_cannot_be_placed_is_sold_back_in_full(self, advanced):
        scene = Scene(
            advanced,
            "China",
            "purchase",
            {"Szechwan": "China: 1 mpc_1"},
            cash={"China": 40},
            stock={"China": {"MP": 20}},
        )
        scene.play("buy 20 light infantry, 3 artillery").until("research")
        # 9 MPs place 18 infantry, and the MPC one artillery.
        assert scene.view.cash("China") == 40 - 18 - 5 + 12 + 1
        assert scene.view.cash("China", "MP") == 20 - 18 + 9

    @pytest.mark.rule("carrier-placement")
    def test_new_aircraft_may_start_on_an_old_carrier(self, either):
        units = {
            "Japan": f"Japan: {works(either)}",
            "SZ60": "Japan: 1 carrier, 1 fighter",
            "SZ62": "Germany: 1 carrier",
        }
        scene = placing(either, "Japan", units, "3 fighters, 1 bomber")
        scene.refuses("place 1 bomber in SZ60")
        scene.refuses("place 1 fighter in SZ62")
        scene.play("place 2 fighters in SZ60").refuses("place 1 fighter in SZ60")

    @pytest.mark.rule("carrier-placement")
    def test_aircraft_at_the_complex_may_board_a_new_carrier(self, either):
        units = {
            "Japan": f"Japan: {works(either)}, 4 fighters",
            "SZ60": "Japan: 1 carrier",
            "Manchuria": "Japan: 1 fighter",
        }
        scene = placing(either, "Japan", units, "1 carrier, 1 artillery").play("place 1 carrier in SZ62")
        assert scene.decision.allows("board 3 fighters from Japan to SZ62")
        scene.refuses("board 1 fighter from Japan to SZ60")
        scene.refuses("board 1 fighter from Manchuria to SZ62")
        scene.play("board 3 fighters from Japan to SZ62").refuses("board 1 fighter from Japan to SZ62")


class TestFacilities:
    def researching(self, rules, units, eus=20, power="Germany", **more):
        return Scene(rules, power, "research", units, stock={power: {"EU": eus}}, **more)

    @pytest.mark.rule("facilities")
    def test_a_research_centre_costs_20_and_yields_on_that_turn(self, original, refused):
        scene = Scene(original, "USSR", "research", {}, cash={"USSR": 39}, stock={"USSR": {"RP": 0}})
        assert scene.decision.allows("build research centre in Vologda")
        scene.refuses("build research centre in Poland")
        scene.refuses("build research centre in Sinkiang")
        refused(scene.play("build research centre in Vologda"), "build research centre in Russia", "20 PU", "19")
        assert scene.play("done").until("research").view.cash("USSR", "RP") == 5

    def test_a_research_centre_yields_to_its_captor(self, original):
        units = {"Finland": "Germany: 1 infantry", "Karelia": "USSR: 2 research centres"}
        scene = Scene(original, "Germany", "combat-move", units, stock={"Germany": {"RP": 0}})
        assert scene.play("move 1 infantry from Finland to Karelia").until("research").view.cash("Germany", "RP") == 10

    @pytest.mark.parametrize(
        ("edition", "facility"),
        [
            ("original", "major_complex"),
            ("original", "minor_complex"),
            ("original", "tank"),
            ("advanced", "ic"),
            ("advanced", "ic_1"),
            ("advanced", "laboratory"),
            ("advanced", "mpc_3"),
            ("advanced", "blockhouse"),
        ],
    )
    def test_these_cannot_be_built(self, request, refused, edition, facility):
        scene = Scene(request.getfixturevalue(edition), "Germany", "research", {}, cash={"Germany": 99})
        refused(scene, f"build {facility} in France", facility)

    @pytest.mark.rule("facilities")
    def test_a_city_gains_two_levels_a_turn_at_two_eus_each(self, advanced):
        scene = self.researching(advanced, {"Germany": "Germany: 1 ic_2"})
        assert scene.decision.allows("upgrade ic in Germany")
        scene.play("upgrade ic in Germany", "upgrade ic in Germany").refuses("upgrade ic in Germany")
        assert (scene.at("Germany"), scene.view.cash("Germany", "EU")) == ("Germany: 1 ic_4", 16)
        assert (
            scene.play("done").until("research", "Germany").play("upgrade ic in Germany").at("Germany")
            == "Germany: 1 ic_5"
        )

    def test_upgrade_takes_the_lowest_city_that_can_rise_or_the_one_named(self, advanced):
        scene = self.researching(advanced, {"Germany": "Germany: 1 ic_0, 1 ic_4, 1 ic_7"})
        scene.play(*["upgrade ic in Germany"] * 3, "upgrade ic_7 in Germany")
        assert scene.view.units("Germany") == {"Germany": {"ic_2": 1, "ic_5": 1, "ic_8": 1}}

    @pytest.mark.rule("american-industry")
    def test_a_us_city_gains_a_level_for_one_eu(self, advanced):
        scene = self.researching(advanced, {"Alaska": "USA: 1 ic_2"}, power="USA")
        assert scene.play("upgrade ic in Alaska").view.cash("USA", "EU") == 19

    @pytest.mark.parametrize(
        ("facility", "build", "upgrade", "top"), [("mpc", 2, 1, 5), ("rail", 4, 3, 5), ("nuclear_centre", 4, 4, 3)]
    )
    def test_building_and_raising(self, advanced, refused, facility, build, upgrade, top):
        units = {"Poland": f"Germany: 1 {facility}_{top - 1}", "Italy": f"Germany: 1 {facility}_{top}"}
        scene = self.researching(advanced, units, techs={"Germany": ["nuclear_programme"]})
        assert scene.play(f"build {facility} in France").view.cash("Germany", "EU") == 20 - build
        assert scene.play(f"upgrade {facility} in Poland").view.cash("Germany", "EU") == 20 - build - upgrade
        assert (scene.at("France"), scene.at("Poland")) == (f"Germany: 1 {facility}_1", f"Germany: 1 {facility}_{top}")
        scene.refuses(f"build {facility} in France")
        refused(scene, f"upgrade {facility} in France", "turn")
        refused(scene, f"upgrade {facility} in Italy", "top")

    def test_upgrades_that_are_refused(self, advanced, refused):
        units = {"Germany": "Germany: 1 ic_10, 1 laboratory", "Italy": "Germany: 1 ic_1", "Japan": "Japan: 1 ic_1"}
        scene = self.researching(advanced, units, eus=1)
        refused(scene, "upgrade ic in Germany", "top")
        refused(scene, "upgrade ic in Italy", "2 EU")
        refused(scene, "upgrade ic in Japan", "Japan")
        refused(scene, "upgrade laboratory in Germany", "laboratory")

    def test_an_mpc_needs_land_worth_three_with_no_city(self, advanced, refused):
        scene = self.researching(advanced, {"Italy": "Germany: 1 ic_0", "Poland": "Germany: 1 rail_1"})
        refused(scene, "build mpc in Algeria", "3")
        refused(scene, "build mpc in Italy", "Italy")
        assert "mpc_1" in scene.play("build mpc in Poland").at("Poland")

    def test_a_new_mpc_yields_and_places_on_that_turn(self, advanced):
        scene = self.researching(advanced, {}, power="USSR", cash={"USSR": 5}).play("build mpc in Vologda", "done")
        scene.play("buy 1 artillery").until("placement").play("place 1 artillery in Vologda")
        assert scene.view.cash("USSR") == 51

    def test_a_nuclear_centre_needs_its_tech(self, advanced, refused):
        refused(self.researching(advanced, {}), "build nuclear centre in Germany", "nuclear_programme")

    @pytest.mark.parametrize("facility", ["mpc", "rail"])
    def test_china_s_list_of_units_does_not_bar_facilities(self, advanced, facility):
        scene = self.researching(advanced, {}, power="China")
        assert scene.play(f"build {facility} in Yunnan").at("Yunnan") == f"China: 1 {facility}_1"

    def test_china_may_build_a_research_centre(self, original):
        scene = Scene(original, "China", "research", {}, cash={"China": 20})
        assert scene.play("build research centre in Yunnan").at("Yunnan") == "China: 1 research_centre"


class TestLiberationAndVictory:
    @pytest.mark.rule("liberation")
    @pytest.mark.parametrize("capital", ["USSR", "Germany"])
    def test_land_and_facilities_go_back_to_the_ally(self, either, capital):
        units = {"Persia": "UK: 1 infantry", "Caucasus": f"Germany: {works(either)}"}
        scene = Scene(either, "UK", "combat-move", units, owners={"Caucasus": "Germany", "Russia": capital})
        scene.play("move 1 infantry from Persia to Caucasus").until("noncombat-move")
        assert scene.view.owner("Caucasus") == "USSR"
        assert set(scene.view.units("Caucasus")) == {"USSR", "UK"}

    def test_the_enemy_s_own_land_goes_to_the_captor(self, either):
        scene = Scene(either, "UK", "combat-move", {"Egypt": "UK: 1 infantry"}, owners={"Libya": "Japan"})
        assert scene.play("move 1 infantry from Egypt to Libya").until("noncombat-move").view.owner("Libya") == "UK"

    def finish_round(self, rules, holder, power="UK", **spared):
        world = rules.new_game(1).view().state.world
        owners = {space.name: holder for space in world.land if world.field(space, "goal")} | spared
        game = Scene(rules, power, "research", {}, owners=owners).game
        turns = set()
        while game.decision and game.round == 1:
            turns.add(game.decision.power)
            game.push(game.decision.default)
        return game.winner, turns

    @pytest.mark.rule("victory")
    @pytest.mark.parametrize(("holder", "ally", "side"), [("Germany", "Japan", "Axis"), ("USSR", "China", "Allies")])
    def test_europe_and_mainland_asia_win_once_the_round_is_over(self, either, holder, ally, side):
        assert self.finish_round(either, holder, Burma=ally) == (side, {"UK", "USA"})

    @pytest.mark.parametrize("last", ["Gibraltar", "Malaya", "United Kingdom"])
    def test_one_territory_short_is_no_win(self, either, last):
        assert self.finish_round(either, "Germany", **{last: "UK"})[0] is None

    def test_at_the_round_limit_the_side_with_more_value_leads(self, either):
        game = either.new_game(1, max_rounds=1)
        while game.decision:
            game.push(game.decision.default)
        assert game.leader == "Allies"


@pytest.fixture(scope="module")
def bidding():
    return grandfront.load("flames-advanced", options={"bid": "China:7,Germany:12"})


class TestBids:
    def opening(self, rules, power):
        game = rules.new_game(1)
        while game.decision.kind == "bid" and game.decision.power != power:
            game.push("done")
        assert (game.decision.kind, game.decision.power) == ("bid", power)
        return game

    @pytest.mark.rule("bids")
    def test_a_bid_buys_units_and_the_change_is_kept(self, bidding):
        game = self.opening(bidding, "Germany")
        game.push("place 2 artillery in Libya")
        assert not game.decision.allows("place 1 artillery in Libya")
        while game.decision.kind == "bid":
            game.push("done")
        assert game.view().units("Libya")["Germany"]["artillery"] == 2
        assert game.view().cash("Germany") == 74 + 2

    @pytest.mark.parametrize(
        ("power", "order"),
        [
            ("China", "place 1 light tank in Yunnan"),
            ("Germany", "place 1 battle tank in Poland"),
            ("Germany", "place 1 light infantry in Poland"),
            ("Germany", "place 1 ic_10 in Poland"),
            ("Germany", "place 1 lend lease in Germany"),
            ("Germany", "place 1 artillery in Japan"),
        ],
    )
    def test_a_bid_buys_only_what_the_nation_could_build_for_its_own_land(self, bidding, power, order):
        assert not self.opening(bidding, power).decision.allows(order)

    def test_infantry_from_a_bid_may_stand_where_there_is_no_manpower(self, bidding):
        game = self.opening(bidding, "Germany")
        game.push("place 2 infantry in Libya")
        assert game.view().units("Libya")["Germany"]["infantry"] == 3
