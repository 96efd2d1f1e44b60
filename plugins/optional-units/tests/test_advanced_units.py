import pytest

from grandfront.testing import Scene, check_battle

GREAT_POWERS = ["Germany", "USSR", "Japan", "UK", "USA"]
UNITS = ["aa_gun", "mechanized_infantry", "military_truck", "medium_bomber"]
BOMBER = ("air", "land", "naval", "anti_sub", "bombing", "hit_points")
LEVELS = [
    (0.7, 0.8, 0.9, 0.7, 1.2, 5),
    (0.9, 0.8, 0.9, 0.7, 1.2, 6),
    (0.9, 1.0, 1.1, 0.9, 1.7, 6),
    (1.1, 1.0, 1.1, 0.9, 1.7, 7),
    (1.1, 1.0, 1.1, 0.9, 1.7, 8),
    (1.1, 1.2, 1.4, 1.1, 2.2, 8),
]


def lab(rules, power, techs=(), units=None, eus=20, round=1):
    return Scene(rules, power, "research", units or {}, techs={power: techs}, stock={power: {"EU": eus}}, round=round)


def pools(scene, side):
    volleys = (event.data for event in scene.events if event.kind == "volley")
    return {each["step"]: each["pool"] for each in volleys if (each["side"], each["round"]) == (side, 1)}


@pytest.mark.parametrize(
    ("unit", "price"),
    [
        pytest.param("aa_gun", {"PU": 6}, marks=pytest.mark.rule("advanced-aa-gun")),
        pytest.param("mechanized_infantry", {"PU": 3, "MP": 1}, marks=pytest.mark.rule("mechanized-infantry")),
        pytest.param("military_truck", {"PU": 5}, marks=pytest.mark.rule("military-truck")),
        pytest.param("medium_bomber", {"PU": 14}, marks=pytest.mark.rule("advanced-medium-bomber")),
    ],
)
def test_the_great_powers_pay(advanced, measure, unit, price):
    for power in GREAT_POWERS:
        assert measure(advanced, power).prices().get(unit) == price


@pytest.mark.parametrize("unit", UNITS)
def test_china_builds_none(advanced, unit):
    assert unit in Scene(advanced, "China", "purchase", {}, cash={"China": 50}).refuses(f"buy 1 {unit}").reason


@pytest.mark.parametrize(
    ("unit", "stats"), [("aa_gun", (1, 1, 1)), ("mechanized_infantry", (1, 2, 2)), ("military_truck", (0, 1, 2))]
)
def test_land_unit_stats(advanced, measure, unit, stats):
    assert measure(advanced, "UK").stats(unit, "land", "hit_points", "move") == stats


@pytest.mark.parametrize(("unit", "fit"), list(zip(UNITS, [2, 2, 2, 1], strict=True)))
def test_sizes_fill_a_transport(advanced, unit, fit):
    scene = Scene(advanced, "UK", "noncombat-move", {"India": f"UK: 3 {unit}, 1 infantry", "SZ35": "UK: 1 transport"})
    scene.play(f"{'load' if unit == 'medium_bomber' else 'move'} {fit} {unit} from India to SZ35")
    assert scene.view.units("SZ35")["UK"][unit] == fit
    scene.refuses("move 1 infantry from India to SZ35")


@pytest.mark.rule("advanced-aa-gun")
def test_the_set_up_s_aa_gun_fires_at_a_raid(advanced):
    game = advanced.new_game(0, position={"power": "UK", "phase": "combat-move"})
    game.push("raid 1 strategic bomber from UK to Italy")
    volleys = [event.data for event in game.push("done") if event.kind == "volley"]
    assert (volleys[0]["step"], volleys[0]["side"], volleys[0]["pool"]) == ("dogfight", "defender", 15)


def test_raiders_cannot_hit_an_aa_gun(advanced):
    units = {"UK": "UK: 3 strategic bombers, 3 fighters", "France": "Germany: 1 aa gun, 1 fighter, 1 ic_2"}
    scene = Scene(advanced, "UK", "combat-move", units)
    scene.play("raid 3 strategic bombers, 3 fighters from UK to France", "done").until("noncombat-move")
    assert pools(scene, "defender")["dogfight"] == 15 + 18
    defenders = scene.view.units("France")["Germany"]
    assert (defenders.get("aa_gun"), defenders.get("fighter")) == (1, None)


def test_in_a_land_battle_an_aa_gun_only_answers_strafing(advanced):
    scene = Scene(advanced, "Japan", "combat", {"India": "Japan: 1 dive bomber; UK: 1 aa gun"})
    assert pools(scene, "defender") == {"return-fire": 15}


@pytest.mark.parametrize(("hits", "left"), [(2, {"mechanized_infantry", "military_truck", "aa_gun"}), (5, {"aa_gun"})])
def test_main_combat_hits_infantry_then_the_tank_class_then_the_gun(advanced, hits, left):
    defenders = "UK: 1 infantry, 1 mechanized infantry, 1 military truck, 1 aa gun"
    units = {"Yunnan": f"Japan: {hits} infantry", "Burma": defenders}
    scene = Scene(advanced, "Japan", "combat-move", units, owners={"Yunnan": "Japan"})
    scene.play(f"move {hits} infantry from Yunnan to Burma", "done").until("retreat")
    assert set(scene.view.units("Burma")["UK"]) == left


@pytest.mark.rule("mechanized-infantry")
def test_mechanized_infantry_needs_manpower_and_a_factory(advanced):
    scene = Scene(advanced, "Germany", "purchase", {"Germany": "Germany: 1 ic_2"}, stock={"Germany": {"MP": 1}})
    assert "mechanized_infantry" in scene.decision.answers[0]["fields"]["units"]["most"]
    assert "MP" in scene.refuses("buy 2 mechanized infantry").reason
    scene.play("buy 1 mechanized infantry").until("placement").refuses("place 1 mechanized infantry in France")
    assert scene.play("place 1 mechanized infantry in Germany").view.units("Germany")["Germany"]["mechanized_infantry"]


def test_mechanized_infantry_drives_through_empty_land(advanced):
    scene = Scene(advanced, "Germany", "combat-move", {"West Russia": "Germany: 1 mechanized infantry"})
    scene.play("move 1 mechanized infantry from West Russia to Vologda via Archangel").until("noncombat-move")
    assert scene.view.owner("Archangel") == scene.view.owner("Vologda") == "Germany"


def test_mechanized_infantry_gains_from_no_track(advanced, measure):
    germany = measure(advanced, "Germany", ["combat_5", "light_tanks_4", "medium_tanks_7", "battle_tanks_4"])
    assert germany.stats("mechanized_infantry", "land", "hit_points") == (1, 2)


@pytest.mark.rule("military-truck")
def test_a_new_truck_ships_two_size_points_each_turn(advanced):
    scene = Scene(advanced, "Germany", "purchase", {"Germany": "Germany: 1 ic_2", "France": "Germany: 5 infantry"})
    assert "military_truck" in scene.decision.answers[0]["fields"]["units"]["most"]
    scene.play("buy 1 military truck").until("noncombat-move").refuses("rail 1 infantry from France to Ukraine")
    for shipped in (2, 4):
        scene.until("purchase", "USSR").until("noncombat-move", "Germany")
        scene.refuses("rail 3 infantry from France to Ukraine")
        scene.play("rail 2 infantry from France to Ukraine").refuses("rail 1 infantry from France to Ukraine")
        assert scene.at("Ukraine") == f"Germany: {shipped} infantry"


def test_a_truck_reaches_land_just_conquered_and_rail_does_not(advanced):
    units = {"Germany": "Germany: 1 rail_2, 3 infantry", "West Russia": "Germany: 1 infantry, 1 military truck"}
    scene = Scene(advanced, "Germany", "combat-move", units)
    scene.play("move 1 infantry from West Russia to Archangel").until("noncombat-move")
    scene.play("rail 2 infantry from Germany to Archangel").refuses("rail 1 infantry from Germany to Archangel")
    assert scene.at("Archangel") == "Germany: 3 infantry"


def test_moving_a_truck_does_not_renew_its_capacity(advanced):
    scene = Scene(advanced, "Germany", "noncombat-move", {"France": "Germany: 3 infantry, 1 military truck"})
    scene.play("rail 1 infantry from France to Poland", "move 1 military truck from France to Germany")
    scene.play("rail 1 infantry from France to Poland").refuses("rail 1 infantry from France to Poland")
    assert scene.at("Poland") == "Germany: 2 infantry"


@pytest.mark.parametrize("cargo", ["military truck", "medium tank"])
def test_trucks_ship_neither_trucks_nor_a_larger_unit_between_them(advanced, cargo):
    scene = Scene(advanced, "Germany", "noncombat-move", {"France": "Germany: 1 medium tank, 3 military trucks"})
    scene.refuses(f"rail 1 {cargo} from France to Ukraine")


def test_the_refusal_to_ship_a_truck_does_not_blame_capacity(advanced):
    scene = Scene(advanced, "Germany", "noncombat-move", {"France": "Germany: 3 military trucks"})
    assert "does not fit" not in scene.refuses("rail 1 military truck from France to Ukraine").reason


def test_a_truck_serves_only_its_owner_s_connected_land(advanced):
    units = {"Libya": "Germany: 1 military truck, 1 infantry", "France": "Germany: 1 infantry"}
    scene = Scene(advanced, "Germany", "noncombat-move", units)
    for trip in ("Libya to Italy", "France to Poland", "Libya to Egypt"):
        scene.refuses(f"rail 1 infantry from {trip}")
    assert scene.play("rail 1 infantry from Libya to Morocco").at("Morocco") == "Germany: 1 infantry"


def test_a_truck_at_sea_ships_nothing(advanced):
    units = {"SZ5": "Germany: 1 transport, 1 military truck", "Germany": "Germany: 1 infantry"}
    Scene(advanced, "Germany", "noncombat-move", units).refuses("rail 1 infantry from Germany to Ukraine")


@pytest.mark.parametrize("level", range(6))
def test_medium_bomber_stats_at_each_level(advanced, measure, level):
    techs = [f"medium_bombers_{level}"] if level else []
    assert measure(advanced, "UK", techs).stats("medium_bomber", *BOMBER) == LEVELS[level]


def test_a_medium_bomber_flies_6_and_cannot_use_carriers(advanced, measure):
    assert measure(advanced, "UK").move("medium_bomber") == 6
    scene = Scene(advanced, "UK", "noncombat-move", {"India": "UK: 1 medium bomber", "SZ35": "UK: 1 carrier"})
    scene.refuses("move 1 medium bomber from India to SZ35")


@pytest.mark.rule("advanced-medium-bomber")
@pytest.mark.parametrize("power", GREAT_POWERS)
def test_the_great_powers_climb_the_track(advanced, on_offer, power):
    for level, price in enumerate([1, 2, 1, 1, 2], 1):
        held, order = [f"medium_bombers_{level - 1}"] * (level > 1), f"research medium bombers {level}"
        scene = lab(advanced, power, held)
        assert f"medium_bombers_{level}" in on_offer(scene)
        assert scene.play(order).view.cash(power, "EU") == 20 - price
        assert "EU" in lab(advanced, power, held, eus=price - 1).refuses(order).reason


def test_the_track_is_climbed_in_order_and_not_by_china(advanced):
    assert "medium_bombers" in lab(advanced, "China").refuses("research medium bombers 1").reason
    scene = lab(advanced, "UK")
    assert "medium_bombers_1" in scene.refuses("research medium bombers 2").reason
    assert "medium_bombers" in scene.play("research medium bombers 1").refuses("research medium bombers 2").reason


@pytest.mark.parametrize(
    ("techs", "stats"),
    [
        (["radar_2"], (0.9, 0.8, 1.1, 0.9, 1.2, 5)),
        (["rockets_3"], (0.7, 1.1, 0.9, 0.7, 1.2, 5)),
        (["radar_3", "rockets_1", "medium_bombers_5"], (1.4, 1.3, 1.7, 1.4, 2.2, 8)),
        (["piston_engines_7", "dive_bombers_7", "torpedo_bombers_7", "strategic_bombers_7", "fighters_7"], LEVELS[0]),
    ],
)
def test_medium_bombers_borrow_from_other_categories_only(advanced, measure, techs, stats):
    assert measure(advanced, "UK", techs).stats("medium_bomber", *BOMBER) == stats


def test_flying_wings_convert_the_researcher_s_medium_bombers_at_once(advanced):
    units = {
        "Alaska": "USA: 2 medium bombers",
        "India": "UK: 1 medium bomber; USA: 1 medium bomber",
        "SZ56": "USA: 1 transport",
    }
    scene = lab(advanced, "USA", ["piston_engines_4", "jet_engines_2"], units, round=6)
    assert "flying_wings" in scene.refuses("convert 1 medium bomber in Alaska").reason
    before = scene.view.cash("USA")
    scene.play("research flying wings")
    assert scene.at("Alaska") == "USA: 2 flying_wing"
    assert scene.view.units("India") == {"UK": {"medium_bomber": 1}, "USA": {"flying_wing": 1}}
    assert scene.view.cash("USA") == before


def test_a_medium_bomber_that_was_cargo_converts_free_later(advanced):
    units = {"Alaska": "USA: 1 medium bomber", "SZ64": "USA: 1 transport"}
    setting = {"techs": {"USA": ["piston_engines_4", "jet_engines_2"]}, "stock": {"USA": {"EU": 6}}, "round": 6}
    scene = Scene(advanced, "USA", "noncombat-move", units, **setting)
    scene.play("load 1 medium bomber from Alaska to SZ64").until("research", "USA").play("research flying wings")
    assert scene.view.units("SZ64")["USA"] == {"transport": 1, "medium_bomber": 1}
    scene.until("noncombat-move").play("unload 1 medium bomber from SZ64 to Alaska").until("research", "USA")
    before = scene.view.cash("USA")
    assert scene.play("convert 1 medium bomber in Alaska").at("Alaska") == "USA: 1 flying_wing"
    assert scene.view.cash("USA") == before


@pytest.mark.parametrize(
    ("attack", "defend", "where", "techs"),
    [
        (
            "3 mechanized infantry, 1 military truck, 1 light tank",
            "3 infantry, 1 aa gun, 1 military truck",
            "India",
            [],
        ),
        ("2 medium bombers, 1 infantry", "2 infantry, 2 aa guns, 1 fighter", "India", ["medium_bombers_2"]),
        ("2 medium bombers", "1 cruiser, 1 destroyer, 1 submarine", "SZ12", ["radar_1"]),
    ],
)
def test_played_sampled_and_exact_battles_agree(advanced, attack, defend, where, techs):
    setting = {"attacker": "Germany", "defender": "UK", "where": where}
    check_battle(advanced, attack, defend, attack_tech=techs, plays=80, seed=3, **setting)
