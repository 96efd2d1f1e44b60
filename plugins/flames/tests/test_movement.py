"""Land, sea, air, rail and freight."""

import pytest

from grandfront.testing import Scene


def combat(rules, power, units, **more):
    return Scene(rules, power, "combat-move", units, **more)


def noncombat(rules, power, units, **more):
    return Scene(rules, power, "noncombat-move", units, **more)


def count(scene, space, power, unit):
    return scene.view.units(space).get(power, {}).get(unit, 0)


class TestLand:
    def test_infantry_and_artillery_move_one_and_tanks_two(self, either):
        scene = noncombat(either, "Germany", {"France": "Germany: 1 infantry, 1 artillery, 2 tanks"})
        scene.refuses("move 1 infantry from France to Poland")
        scene.refuses("move 1 artillery from France to Poland")
        scene.refuses("move 1 tank from France to Belorussia")
        scene.play("move 1 tank from France to Poland", "move 1 infantry from France to Germany")
        scene.refuses("move 1 infantry from Germany to Poland")
        assert scene.at("Germany") == "Germany: 1 infantry"

    def test_neutral_land_is_closed_to_troops_and_aircraft(self, either):
        units = {"France": "Germany: 1 tank, 1 fighter", "Gibraltar": "UK: 1 infantry"}
        scene = combat(either, "Germany", units)
        scene.refuses("move 1 tank from France to Switzerland")
        scene.refuses("move 1 tank from France to Gibraltar")
        scene.refuses("move 1 fighter from France to Gibraltar via Spain Portugal")

    def test_enemy_units_end_a_move(self, either):
        scene = combat(either, "Germany", {"Finland": "Germany: 1 tank", "Karelia": "USSR: 1 infantry"})
        scene.refuses("move 1 tank from Finland to Archangel")

    def test_a_tank_takes_empty_land_and_may_finish_in_its_own(self, either):
        scene = combat(either, "Germany", {"Finland": "Germany: 1 tank"})
        scene.play("move 1 tank from Finland to Belorussia via Karelia", "done")
        assert scene.view.owner("Karelia") == "Germany"
        assert "tank" in scene.at("Belorussia")

    def test_a_facility_does_not_stop_a_tank_and_passes_intact(self, advanced):
        scene = combat(advanced, "Germany", {"Finland": "Germany: 1 tank", "Karelia": "USSR: 1 ic_3, 1 rail_2"})
        scene.play("move 1 tank from Finland to Archangel", "done")
        assert scene.view.units("Karelia") == {"Germany": {"ic_3": 1, "rail_2": 1}}
        assert scene.view.owner("Archangel") == "Germany"

    def test_a_noncombat_move_keeps_out_of_enemy_land(self, either):
        noncombat(either, "Germany", {"Finland": "Germany: 1 tank"}).refuses("move 1 tank from Finland to Karelia")

    def test_units_that_fought_stay_while_others_follow_them(self, either):
        scene = combat(either, "Germany", {"Finland": "Germany: 6 tanks, 1 infantry", "Karelia": "USSR: 1 artillery"})
        scene.play("move 6 tanks from Finland to Karelia").until("noncombat-move")
        scene.refuses("move 1 tank from Karelia to Finland")
        assert count(scene.play("move 1 infantry from Finland to Karelia"), "Karelia", "Germany", "infantry") == 1

    def test_a_blockhouse_never_moves(self, advanced):
        scene = noncombat(
            advanced, "Germany", {"Germany": "Germany: 1 blockhouse, 1 rail_5", "SZ5": "Germany: 1 transport"}
        )
        for order in ("move {} to Poland", "move {} to SZ5", "rail {} to Poland", "load {} to SZ5"):
            scene.refuses(order.format("1 blockhouse from Germany"))


class TestNationalLand:
    @pytest.mark.rule("national-land")
    @pytest.mark.parametrize("unit", ["infantry", "tank", "fighter"])
    def test_an_ally_s_land_is_closed(self, either, refused, unit):
        scene = noncombat(either, "UK", {"Persia": f"UK: 1 {unit}"})
        refused(scene, f"move 1 {unit} from Persia to Caucasus", "Caucasus", "national-land")

    @pytest.mark.rule("national-land")
    def test_a_tank_may_not_cross_it_to_attack(self, either, refused):
        scene = combat(either, "UK", {"Persia": "UK: 1 tank", "Ukraine": "Germany: 1 infantry"})
        refused(scene, "move 1 tank from Persia to Ukraine", "national-land")

    @pytest.mark.rule("national-land")
    def test_troops_may_not_go_ashore_there(self, either, refused):
        scene = noncombat(either, "UK", {"SZ4": "UK: 1 transport, 1 infantry"})
        refused(scene, "move 1 infantry from SZ4 to Archangel", "national-land")

    @pytest.mark.rule("national-land")
    def test_it_is_no_landing_place_for_an_attack(self, either):
        scene = combat(either, "UK", {"India": "UK: 1 fighter", "Ukraine": "Germany: 1 infantry"})
        scene.refuses("move 1 fighter from India to Ukraine")

    def test_aircraft_may_fly_over_it(self, either):
        scene = combat(either, "UK", {"Persia": "UK: 1 fighter", "Ukraine": "Germany: 1 infantry"})
        assert count(scene.play("move 1 fighter from Persia to Ukraine"), "Ukraine", "UK", "fighter") == 1

    @pytest.mark.parametrize(
        ("power", "start", "goal"), [("UK", "Western Canada", "Alaska"), ("USA", "Alaska", "Western Canada")]
    )
    def test_the_uk_and_us_share_theirs(self, either, power, start, goal):
        scene = noncombat(either, power, {start: f"{power}: 1 infantry, 1 fighter"})
        scene.play(f"move 1 infantry, 1 fighter from {start} to {goal}").until("research")
        assert scene.at(goal) == f"{power}: 1 infantry, 1 fighter"

    @pytest.mark.rule("national-land")
    def test_liberators_stay_but_nobody_follows_them(self, either):
        scene = combat(either, "UK", {"Persia": "UK: 2 infantry"}, owners={"Caucasus": "Germany"})
        scene.play("move 1 infantry from Persia to Caucasus").until("noncombat-move")
        scene.refuses("move 1 infantry from Persia to Caucasus")
        assert scene.until("research").at("Caucasus") == "UK: 1 infantry"

    def test_liberators_may_leave_later(self, either):
        scene = noncombat(either, "UK", {"Caucasus": "UK: 1 infantry"})
        scene.refuses("move 1 infantry from Caucasus to Russia")
        assert scene.play("move 1 infantry from Caucasus to Persia").at("Persia") == "UK: 1 infantry"


class TestSea:
    def test_in_original_enemy_ships_stop_a_ship(self, original):
        for blocker in ("destroyer", "submarine", "transport"):
            units = {"SZ5": "Germany: 1 cruiser", "SZ6": f"UK: 1 {blocker}", "SZ7": "UK: 1 cruiser"}
            combat(original, "Germany", units).refuses("move 1 cruiser from SZ5 to SZ7")

    def test_in_original_only_a_destroyer_stops_a_sub(self, original):
        units = {"SZ5": "Germany: 1 submarine", "SZ6": "UK: 1 battleship, 1 cruiser", "SZ7": "UK: 1 transport"}
        scene = combat(original, "Germany", units).play("move 1 submarine from SZ5 to SZ7")
        assert count(scene, "SZ7", "Germany", "submarine") == 1
        combat(original, "Germany", units | {"SZ6": "UK: 1 destroyer"}).refuses("move 1 submarine from SZ5 to SZ7")

    @pytest.mark.rule("open-seas")
    @pytest.mark.parametrize("ship", ["submarine", "cruiser", "transport"])
    def test_in_advanced_ships_sail_through_a_fleet(self, advanced, ship):
        scene = noncombat(advanced, "Germany", {"SZ5": f"Germany: 1 {ship}", "SZ6": "UK: 1 destroyer"})
        assert scene.play(f"move 1 {ship} from SZ5 to SZ7").at("SZ7") == f"Germany: 1 {ship}"

    @pytest.mark.rule("open-seas")
    def test_in_advanced_a_landing_sails_through_a_fleet(self, advanced):
        units = {"Germany": "Germany: 1 infantry", "SZ5": "Germany: 1 transport", "SZ6": "UK: 1 battleship"}
        scene = combat(advanced, "Germany", units)
        scene.play("move 1 infantry from Germany to United Kingdom via SZ5, SZ6, SZ7").until("noncombat-move")
        assert scene.view.owner("United Kingdom") == "Germany"

    @pytest.mark.parametrize("ship", ["submarine", "cruiser"])
    @pytest.mark.parametrize("enemy", ["submarine", "transport", "cruiser"])
    def test_a_noncombat_move_may_not_end_among_enemy_ships(self, either, ship, enemy):
        scene = noncombat(either, "Germany", {"SZ5": f"Germany: 1 {ship}", "SZ6": f"UK: 1 {enemy}"})
        scene.refuses(f"move 1 {ship} from SZ5 to SZ6")

    def test_ships_that_fought_make_no_noncombat_move(self, either):
        scene = combat(either, "Germany", {"SZ5": "Germany: 2 battleships", "SZ6": "UK: 1 transport"})
        scene.play("move 2 battleships from SZ5 to SZ6").until("noncombat-move")
        assert scene.at("SZ6") == "Germany: 2 battleship"
        scene.refuses("move 1 battleship from SZ6 to SZ5")

    @pytest.mark.rule("canals")
    def test_a_canal_is_closed_to_the_enemy(self, either, refused):
        refused(
            noncombat(either, "Germany", {"SZ17": "Germany: 1 cruiser"}), "move 1 cruiser from SZ17 to SZ34", "Suez"
        )
        refused(noncombat(either, "Japan", {"SZ19": "Japan: 1 submarine"}), "move 1 sub from SZ19 to SZ18", "Panama")

    @pytest.mark.rule("canals")
    def test_a_canal_taken_this_turn_stays_closed(self, either):
        units = {"SZ17": "Germany: 1 cruiser", "Egypt": "Germany: 1 infantry"}
        scene = combat(either, "Germany", units, owners={"Egypt": "Germany"})
        scene.play("move 1 infantry from Egypt to Trans-Jordan").until("noncombat-move")
        scene.refuses("move 1 cruiser from SZ17 to SZ34")

    def test_a_canal_is_open_to_any_ally(self, either):
        scene = noncombat(either, "USSR", {"SZ17": "USSR: 1 cruiser"})
        assert scene.play("move 1 cruiser from SZ17 to SZ34").at("SZ34") == "USSR: 1 cruiser"


class TestTransports:
    @pytest.mark.parametrize(
        ("edition", "load"),
        [
            ("original", "4 infantry"),
            ("original", "2 tanks"),
            ("original", "1 tank, 2 artillery"),
            ("advanced", "2 artillery"),
            ("advanced", "1 medium tank, 1 infantry"),
            ("advanced", "1 battle tank"),
        ],
    )
    def test_four_size_points_fill_one(self, request, edition, load):
        units = {"Germany": f"Germany: {load}", "Norway": "Germany: 1 infantry", "SZ5": "Germany: 1 transport"}
        scene = noncombat(request.getfixturevalue(edition), "Germany", units)
        assert scene.play(f"move {load} from Germany to SZ5").at("Germany") == ""
        scene.refuses("move 1 infantry from Norway to SZ5")

    @pytest.mark.rule("national-ships")
    def test_an_ally_s_transport_takes_no_troops(self, either):
        scene = noncombat(either, "UK", {"United Kingdom": "UK: 1 infantry", "SZ7": "USA: 1 transport"})
        scene.refuses("move 1 infantry from United Kingdom to SZ7")

    @pytest.mark.rule("national-ships")
    def test_an_ally_s_carrier_takes_no_aircraft(self, either):
        scene = noncombat(either, "UK", {"United Kingdom": "UK: 1 fighter", "SZ7": "USA: 1 carrier"})
        scene.refuses("move 1 fighter from United Kingdom to SZ7")

    @pytest.mark.rule("hostile-loading")
    def test_troops_load_beside_enemy_ships(self, either):
        units = {"Germany": "Germany: 1 infantry", "SZ5": "Germany: 1 transport; UK: 1 destroyer"}
        scene = combat(either, "Germany", units)
        scene.play("move 1 infantry from Germany to United Kingdom via SZ5, SZ6").until("noncombat-move")
        assert scene.at("United Kingdom") == "Germany: 1 infantry"

    def test_a_landing_goes_ahead_once_the_zone_is_cleared(self, either):
        units = {"SZ5": "Germany: 1 transport, 1 infantry, 2 battleships", "SZ6": "UK: 1 transport"}
        scene = combat(either, "Germany", units).play("move 1 transport, 2 battleships from SZ5 to SZ6")
        scene.play("move 1 infantry from SZ6 to United Kingdom").until("noncombat-move")
        assert scene.view.owner("United Kingdom") == "Germany"

    def test_a_landing_waits_even_for_a_sub(self, either):
        units = {"SZ5": "Germany: 1 transport, 1 infantry, 1 battleship", "SZ6": "UK: 1 submarine"}
        scene = combat(either, "Germany", units).play("move 1 transport, 1 battleship from SZ5 to SZ6")
        scene.play("move 1 infantry from SZ6 to United Kingdom").until("retreat").play("retreat")
        assert scene.view.owner("United Kingdom") == "UK"
        assert count(scene, "SZ5", "Germany", "infantry") == 1


class TestAir:
    def test_the_flight_out_and_back_must_fit_the_range(self, either):
        units = {"France": "Germany: 1 fighter", "Karelia": "USSR: 1 infantry", "Archangel": "USSR: 1 infantry"}
        scene = combat(either, "Germany", units)
        scene.refuses("move 1 fighter from France to Archangel")
        assert count(scene.play("move 1 fighter from France to Karelia"), "Karelia", "Germany", "fighter") == 1

    def test_land_taken_this_turn_is_no_airfield_in_either_flight(self, either):
        scene = combat(either, "Germany", {"Finland": "Germany: 1 infantry, 1 fighter"})
        scene.play("move 1 infantry from Finland to Karelia")
        scene.until("noncombat-move").refuses("move 1 fighter from Finland to Karelia")
        scene.until("second-flight").refuses("move 1 fighter from Finland to Karelia")

    def test_a_carrier_holds_three_small_aircraft(self, either):
        units = {"Japan": "Japan: 3 fighters, 1 dive bomber, 1 bomber", "SZ60": "Japan: 1 carrier"}
        scene = noncombat(either, "Japan", units)
        scene.refuses("move 1 bomber from Japan to SZ60")
        scene.play("move 2 fighters, 1 dive bomber from Japan to SZ60").refuses("move 1 fighter from Japan to SZ60")

    def test_a_carrier_s_planned_move_supplies_the_landing_place(self, either):
        units = {"United Kingdom": "UK: 2 dive bombers", "SZ22": "Germany: 1 transport"}
        owners = dict.fromkeys(("Brazil", "West Indies", "Central America", "East Mexico"), "Germany")
        order = "move 2 dive bombers from United Kingdom to SZ22"
        combat(either, "UK", units, owners=owners).refuses(order)
        scene = combat(either, "UK", units | {"SZ11": "UK: 1 carrier"}, owners=owners).play(order).until("research")
        assert scene.view.units("SZ22")["UK"] == {"dive_bomber": 2, "carrier": 1}

    @pytest.mark.rule("second-flight")
    def test_two_noncombat_flights_have_the_full_range_each(self, either):
        scene = noncombat(either, "USA", {"Alaska": "USA: 1 fighter"})
        scene.refuses("move 1 fighter from Alaska to Brazil")
        scene.play("move 1 fighter from Alaska to Eastern United States", "done")
        assert (scene.decision.power, scene.decision.kind) == ("USA", "second-flight")
        scene.play("move 1 fighter from Eastern United States to Greenland")
        assert scene.at("Greenland") == "USA: 1 fighter"

    @pytest.mark.rule("second-flight")
    def test_a_combat_flight_is_followed_by_a_full_one(self, either):
        scene = combat(either, "Germany", {"Germany": "Germany: 3 dive bombers", "SZ6": "UK: 1 transport"})
        scene.play("move 3 dive bombers from Germany to SZ6").until("noncombat-move")
        scene.refuses("move 3 dive bombers from SZ6 to Libya")
        scene.play("move 3 dive bombers from SZ6 to Germany", "done", "move 3 dive bombers from Germany to Morocco")
        assert scene.at("Morocco") == "Germany: 3 dive_bomber"

    def test_there_is_no_third_flight(self, either):
        scene = noncombat(either, "Germany", {"Germany": "Germany: 1 fighter"})
        scene.play("move 1 fighter from Germany to Poland", "done", "move 1 fighter from Poland to Norway")
        scene.refuses("move 1 fighter from Norway to Germany")

    def test_only_aircraft_move_in_the_second_flight(self, either, refused):
        scene = noncombat(either, "Germany", {"Germany": "Germany: 1 fighter, 1 tank", "SZ5": "Germany: 1 carrier"})
        scene.until("second-flight").refuses("move 1 carrier from SZ5 to SZ6")
        scene.refuses("move 1 fighter from Germany to SZ6")
        refused(scene, "move 1 tank from Germany to Poland", "tank", "this phase")

    def test_aircraft_do_not_ride_a_carrier(self, either):
        scene = noncombat(either, "Japan", {"SZ60": "Japan: 1 carrier, 1 fighter"})
        assert scene.play("move 1 carrier from SZ60 to SZ59").at("SZ59") == "Japan: 1 carrier"
        scene.refuses("done")


class TestAirFreight:
    @pytest.mark.rule("air-freight")
    def test_a_transport_carries_two_fighters(self, advanced):
        scene = noncombat(advanced, "UK", {"Eastern Canada": "UK: 3 fighters", "SZ10": "UK: 1 transport"})
        assert scene.decision.allows("load 2 fighters from Eastern Canada to SZ10")
        scene.play("load 2 fighters from Eastern Canada to SZ10").refuses("load 1 fighter from Eastern Canada to SZ10")
        scene.play("move 1 transport from SZ10 to SZ7", "unload 2 fighters from SZ7 to United Kingdom")
        assert scene.at("United Kingdom") == "UK: 2 fighter"

    def test_original_has_none(self, original):
        scene = noncombat(original, "UK", {"United Kingdom": "UK: 1 fighter", "SZ7": "UK: 1 transport"})
        scene.refuses("load 1 fighter from United Kingdom to SZ7")

    def test_a_bomber_is_too_large(self, advanced):
        scene = noncombat(advanced, "UK", {"United Kingdom": "UK: 1 bomber", "SZ7": "UK: 2 transports"})
        scene.refuses("load 1 bomber from United Kingdom to SZ7")

    def test_it_takes_the_place_of_both_flights(self, advanced):
        units = {"United Kingdom": "UK: 1 fighter", "Iceland": "UK: 1 fighter", "SZ7": "UK: 1 transport"}
        scene = noncombat(advanced, "UK", units).play("load 1 fighter from United Kingdom to SZ7")
        scene.refuses("move 1 fighter from SZ7 to Iceland")
        scene.play("unload 1 fighter from SZ7 to United Kingdom").refuses(
            "move 1 fighter from United Kingdom to Iceland"
        )
        scene.until("second-flight").refuses("move 1 fighter from United Kingdom to Iceland")

    def test_an_aircraft_that_has_flown_is_not_loaded(self, advanced):
        scene = noncombat(advanced, "UK", {"Iceland": "UK: 1 fighter", "SZ7": "UK: 1 transport"})
        scene.play("move 1 fighter from Iceland to United Kingdom").refuses("load 1 fighter from United Kingdom to SZ7")
        scene.until("second-flight").refuses("load 1 fighter from United Kingdom to SZ7")

    def test_it_unloads_only_at_an_airfield_of_its_own(self, advanced):
        scene = noncombat(advanced, "UK", {"Iceland": "UK: 1 fighter", "SZ3": "UK: 1 transport"})
        scene.play("load 1 fighter from Iceland to SZ3").refuses("unload 1 fighter from SZ3 to Norway")
        scene.play("move 1 transport from SZ3 to SZ4").refuses("unload 1 fighter from SZ4 to Archangel")

    def test_cargo_stays_aboard_and_cannot_take_off(self, advanced):
        units = {"United Kingdom": "UK: 1 fighter", "SZ7": "UK: 1 transport", "France": "Germany: 1 infantry"}
        scene = noncombat(advanced, "UK", units).play("load 1 fighter from United Kingdom to SZ7")
        scene.until("research").until("combat-move", "UK").refuses("move 1 fighter from SZ7 to France")
        scene.until("noncombat-move").refuses("move 1 fighter from SZ7 to United Kingdom")
        assert scene.play("unload 1 fighter from SZ7 to United Kingdom").at("United Kingdom") == "UK: 1 fighter"

    def test_cargo_does_not_fight_and_sinks_with_its_ship(self, advanced):
        units = {"United Kingdom": "UK: 2 fighters", "SZ7": "UK: 1 transport", "France": "Germany: 1 dive bomber"}
        scene = noncombat(advanced, "UK", units).play("load 2 fighters from United Kingdom to SZ7")
        scene.until("combat-move", "Germany").play("move 1 dive bomber from France to SZ7").until("noncombat-move")
        assert scene.at("SZ7") == "Germany: 1 dive_bomber"


class TestRail:
    @pytest.mark.rule("rail")
    @pytest.mark.parametrize("level", [1, 2, 5])
    def test_a_level_ships_six_size_points_any_distance(self, advanced, level):
        scene = noncombat(
            advanced, "USSR", {"Russia": f"USSR: 1 rail_{level}", "Caucasus": "USSR: 12 tanks, 1 infantry"}
        )
        order = f"rail {2 * level} tanks from Caucasus to Soviet Far East"
        assert scene.decision.allows(order)
        scene.refuses(f"rail {2 * level} tanks, 1 infantry from Caucasus to Soviet Far East")
        scene.play(order).refuses("rail 1 infantry from Caucasus to Russia")
        assert count(scene, "Soviet Far East", "USSR", "medium_tank") == 2 * level

    def test_capacity_returns_each_turn(self, advanced):
        scene = noncombat(advanced, "USSR", {"Russia": "USSR: 1 rail_1, 6 infantry"})
        scene.play("rail 6 infantry from Russia to Yakut").until("research").until("noncombat-move", "USSR")
        assert scene.play("rail 6 infantry from Yakut to Karelia").at("Karelia") == "USSR: 6 infantry"

    def test_passengers_make_no_other_move(self, advanced):
        units = {"Russia": "USSR: 1 rail_5, 2 tanks", "SZ4": "USSR: 1 transport"}
        scene = noncombat(advanced, "USSR", units)
        scene.play("move 1 tank from Russia to Vologda").refuses("rail 1 tank from Vologda to Yakut")
        scene.play("rail 1 tank from Russia to Archangel").refuses("move 1 tank from Archangel to Karelia")
        scene.refuses("move 1 tank from Archangel to SZ4")
        scene.refuses("rail 1 tank from Archangel to Yakut")

    def test_troops_that_came_by_sea_do_not_go_on_by_rail(self, advanced):
        scene = noncombat(advanced, "USSR", {"Russia": "USSR: 1 rail_1", "SZ4": "USSR: 1 transport, 1 infantry"})
        scene.play("move 1 infantry from SZ4 to Archangel").refuses("rail 1 infantry from Archangel to Yakut")

    def test_it_keeps_to_own_land_that_is_joined_to_the_hub(self, advanced):
        units = {"Russia": "USSR: 1 rail_5, 1 infantry, 1 fighter", "Buryatia": "USSR: 1 infantry"}
        scene = noncombat(advanced, "USSR", units, owners={"Yakut": "Japan"})
        for goal in ("Yakut", "Buryatia", "Sinkiang", "SZ4", "Russia"):
            scene.refuses(f"rail 1 infantry from Russia to {goal}")
        scene.refuses("rail 1 infantry from Buryatia to Soviet Far East")
        scene.refuses("rail 1 fighter from Russia to Vologda")

    def test_it_does_not_reach_land_conquered_this_turn(self, advanced):
        scene = combat(advanced, "USSR", {"Russia": "USSR: 1 rail_1, 2 infantry"})
        scene.play("move 1 infantry from Russia to West Russia").until("noncombat-move")
        scene.refuses("rail 1 infantry from Russia to West Russia")

    def test_a_captured_hub_works_from_the_next_turn(self, advanced):
        units = {"Karelia": "USSR: 1 rail_1", "Finland": "Germany: 1 infantry", "France": "Germany: 1 infantry"}
        scene = combat(advanced, "Germany", units).play("move 1 infantry from Finland to Karelia")
        scene.until("noncombat-move").refuses("rail 1 infantry from France to Poland")
        scene.until("research").until("noncombat-move", "Germany").play("rail 1 infantry from France to Norway")
        assert scene.at("Norway") == "Germany: 1 infantry"

    def test_two_networks_add_up_but_do_not_split_a_unit(self, advanced):
        units = {"Russia": "USSR: 1 rail_1, 3 battle tanks, 4 infantry", "Vologda": "USSR: 1 rail_1"}
        scene = noncombat(advanced, "USSR", units)
        scene.refuses("rail 3 battle tanks from Russia to Yakut")
        assert (
            count(scene.play("rail 2 battle tanks, 4 infantry from Russia to Yakut"), "Yakut", "USSR", "infantry") == 4
        )

    def test_a_load_that_can_be_shared_between_two_networks_is_accepted(self, advanced):
        # Of the 12 and the 6 points, 3 + 3 fill the second and 4 + 4 + 4 the first, whichever is tried first.
        for near, far in ((1, 2), (2, 1)):
            units = {"Russia": f"USSR: 1 rail_{near}, 3 battle tanks, 2 tanks", "Vologda": f"USSR: 1 rail_{far}"}
            assert noncombat(advanced, "USSR", units).decision.allows(
                "rail 3 battle tanks, 2 tanks from Russia to Yakut"
            )

    def test_no_train_runs_in_the_combat_move_or_the_second_flight(self, advanced):
        scene = combat(advanced, "USSR", {"Russia": "USSR: 1 rail_1, 1 infantry, 1 fighter"})
        assert not scene.decision.allows("rail 1 infantry from Russia to Yakut")
        assert not scene.until("second-flight").decision.allows("rail 1 infantry from Russia to Yakut")


class TestLendLease:
    @pytest.fixture
    def aid(self, either):
        """The UK has set 12 PUs aside, and is to make its noncombat move."""
        works = "1 minor complex" if "minor_complex" in either.units else "1 mpc_1"
        units = {
            "United Kingdom": f"UK: {works}, 1 infantry",
            "Karelia": f"USSR: {works}",
            "Norway": f"Germany: {works}",
            "SZ6": "UK: 2 transports",
            "SZ7": "UK: 1 transport",
            "SZ10": "UK: 1 transport",
            "SZ2": "Germany: 1 battleship",
        }
        scene = Scene(either, "UK", "purchase", units, cash={"UK": 20, "USSR": 0})
        return scene.play("buy 12 lend lease").until("noncombat-move")

    @pytest.mark.rule("lend-lease")
    def test_twelve_pus_may_be_set_aside_in_a_turn(self, either, refused):
        scene = Scene(either, "USA", "purchase", {}, cash={"USA": 30})
        assert scene.decision.allows("buy 12 lend lease")
        refused(scene, "buy 13 lend lease", "12", "lend-lease")
        scene.play("buy 7 lend lease").refuses("buy 6 lend lease")
        assert scene.view.cash("USA") == 23

    def test_the_owner_of_the_complex_gets_them(self, aid):
        aid.play("load 12 lend lease from United Kingdom to SZ6", "move 2 transports from SZ6 to SZ4")
        aid.play("unload 12 lend lease from SZ4 to Karelia")
        assert (aid.view.cash("USSR"), aid.at("SZ4")) == (12, "UK: 2 transport")
        assert "UK" not in aid.view.units("Karelia")

    def test_six_fill_a_transport(self, aid):
        aid.refuses("load 7 lend lease from United Kingdom to SZ7")
        assert count(aid.play("load 6 lend lease from United Kingdom to SZ7"), "SZ7", "UK", "lend_lease") == 6

    def test_they_share_a_transport_with_nothing(self, aid):
        aid.play("load 1 lend lease from United Kingdom to SZ7").refuses("move 1 infantry from United Kingdom to SZ7")
        aid.game.pop()
        aid.play("move 1 infantry from United Kingdom to SZ7").refuses("load 1 lend lease from United Kingdom to SZ7")

    def test_only_what_was_bought_is_loaded_and_only_at_a_complex(self, aid):
        aid.refuses("load 1 lend lease from Eastern Canada to SZ10")
        aid.refuses("load 1 lend lease from United Kingdom to SZ10")
        aid.play("load 12 lend lease from United Kingdom to SZ6").refuses(
            "load 1 lend lease from United Kingdom to SZ7"
        )

    def test_they_unload_only_at_a_friendly_complex(self, aid, refused):
        aid.play("load 12 lend lease from United Kingdom to SZ6")
        refused(aid, "unload 6 lend lease from SZ6 to Norway", "Norway", "complex")
        aid.refuses("unload 6 lend lease from SZ6 to Karelia")
        aid.refuses("move 6 lend lease from SZ6 to United Kingdom")
        refused(aid.play("move 2 transports from SZ6 to SZ4"), "unload 6 lend lease from SZ4 to Archangel", "complex")

    def test_a_transport_that_has_unloaded_sails_no_further(self, aid):
        aid.play("load 6 lend lease from United Kingdom to SZ7", "unload 6 lend lease from SZ7 to United Kingdom")
        aid.refuses("move 1 transport from SZ7 to SZ8")

    def test_they_may_stay_at_sea_for_several_turns(self, aid):
        aid.play("load 6 lend lease from United Kingdom to SZ7").until("research").until("combat-move", "UK")
        aid.until("noncombat-move").play("move 1 transport from SZ7 to SZ4")
        before = aid.view.cash("USSR")
        assert aid.play("unload 6 lend lease from SZ4 to Karelia").view.cash("USSR") == before + 6

    def test_they_capture_nothing(self, aid):
        aid.play("load 6 lend lease from United Kingdom to SZ6").until("research").until("combat-move", "UK")
        aid.refuses("move 6 lend lease from SZ6 to Norway")

    def test_they_sink_with_the_ship(self, aid):
        aid.play("load 6 lend lease from United Kingdom to SZ7").until("combat-move", "Germany")
        assert (
            aid.play("move 1 battleship from SZ2 to SZ7").until("noncombat-move").at("SZ7") == "Germany: 1 battleship"
        )

    def test_what_is_not_loaded_is_refunded(self, aid):
        unshipped = aid.game.copy()
        while unshipped.decision.power == "UK":
            unshipped.push(unshipped.decision.default)
        aid.play("load 5 lend lease from United Kingdom to SZ7").until("research")
        assert aid.view.cash("UK") == unshipped.view().cash("UK") - 5

    def test_like_troops_they_stay_aboard_in_a_hostile_zone(self, original):
        units = {"SZ4": "UK: 1 transport, 6 lend lease; Germany: 1 transport", "Karelia": "USSR: 1 minor complex"}
        combat(original, "UK", units).until("noncombat-move").refuses("unload 6 lend lease from SZ4 to Karelia")

    def test_an_empty_transport_that_fought_is_not_said_to_lack_room(self, original):
        units = {"India": "UK: 1 minor complex", "SZ34": "UK: 1 transport, 3 battleships", "SZ35": "Japan: 1 transport"}
        scene = Scene(original, "UK", "purchase", units).play("buy 6 lend lease").until("combat-move")
        scene.play("move 1 transport, 3 battleships from SZ34 to SZ35").until("noncombat-move")
        assert "has room" not in scene.refuses("load 6 lend lease from India to SZ35").reason

    def test_an_order_for_nothing_is_refused(self, aid):
        assert not aid.decision.allows("load 0 lend lease from United Kingdom to SZ7")
        assert not aid.decision.allows({"do": "unload", "units": {}, "from": "SZ7", "to": "United Kingdom"})

    def test_using_must_name_a_transport_that_can_take_them(self, aid):
        (far,) = [unit["id"] for unit in aid.view.to_json()["units"] if unit["space"] == "SZ10"]
        aid.refuses(f"load 6 lend lease from United Kingdom to SZ7 using #{far}")


@pytest.mark.parametrize(
    ("kind", "phase"), [("combat-move", "combat"), ("noncombat-move", "noncombat"), ("second-flight", "noncombat")]
)
def test_reach_agrees_with_the_moves_that_are_accepted(either, kind, phase):
    units = {
        "Persia": "UK: 1 tank, 1 infantry, 1 fighter",
        "United Kingdom": "UK: 1 bomber",
        "Ukraine": "Germany: 1 infantry",
        "Libya": "Germany: 1 infantry",
        "SZ17": "UK: 1 submarine, 1 cruiser",
        "SZ15": "Germany: 1 destroyer",
        "SZ14": "Germany: 1 transport",
        "SZ35": "USA: 1 carrier",
        "SZ32": "UK: 1 carrier",
    }
    scene = combat(either, "UK", units, owners={"Trans-Jordan": "Germany"}).until(kind)
    spaces = scene.view.to_json()["spaces"]
    assert len(spaces) == 161
    movers = [("Persia", "fighter"), ("United Kingdom", "bomber")]
    if kind != "second-flight":
        movers += [("Persia", "tank"), ("Persia", "infantry"), ("SZ17", "submarine"), ("SZ17", "cruiser")]
    for start, unit in movers:
        trips = {goal: f"1 {unit} from {start} to {goal}" for goal in spaces.keys() - {start}}
        verbs = ("move", "raid") if unit == "bomber" else ("move",)
        accepted = {goal for goal in trips for verb in verbs if scene.decision.allows(f"{verb} {trips[goal]}")}
        assert set(scene.game.reach(start, unit, phase=phase, power="UK")) == accepted, unit
