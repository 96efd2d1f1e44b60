import pytest

import grandfront

WITHHELD = {"rapid_industrialization", "wartime_economy"}
# 48 of territory and five ICs at level 2; a wartime economy adds 2 PUs for each.
FULL_PUS, FULL_EUS, WARTIME_PUS = 48 + 5 * 2, 5, 48 + 5 * 4


@pytest.fixture
def opening(table, spring_rules):
    return table.of(spring_rules.new_game(1))


def at_war(scene):
    held = WITHHELD & set(scene.view.techs("USA"))
    assert held in (set(), WITHHELD)
    assert len(scene.said("war")) == bool(held)
    return bool(held)


@pytest.mark.rule("spring-1941")
def test_the_axis_has_yet_to_make_its_gains(opening):
    returned = {
        "USSR": ["Baltic States", "Belorussia", "West Russia", "Ukraine S.S.R."],
        "UK": ["Malaya", "Borneo", "East Indies", "New Guinea", "Solomon Islands"],
        "USA": ["Philippine Islands", "Wake Island"],
    }
    for power, spaces in returned.items():
        for space in spaces:
            assert opening.view.owner(space) == power
            assert set(opening.view.units(space)) <= {power}


def test_the_axis_keeps_its_troops_and_nobody_starts_in_a_battle(opening, rules):
    def axis_troops(view):
        units = view.to_json()["units"]
        return sorted(
            (u["owner"], u["type"]) for u in units if u["owner"] in ("Germany", "Japan") and u["type"] != "transport"
        )

    assert axis_troops(opening.view) == axis_troops(rules.new_game(1).view())
    opening.turn(2, "Germany")
    assert not opening.said("battle")
    assert not at_war(opening)


def test_land_that_was_returned_is_liberated_for_its_new_owner(spring):
    scene = spring(
        "USA",
        "combat-move",
        {"Burma": "UK: 1 infantry", "SZ36": "USA: 1 transport, 1 infantry"},
        owners={"Malaya": "Japan"},
        state={"us_at_war": 1},
    )
    scene.play("move 1 infantry from SZ36 to Malaya", "done").until("noncombat-move")
    assert scene.view.owner("Malaya") == "UK"


@pytest.mark.rule("spring-1941")
def test_the_eu_penalty_ends_on_the_second_turn_and_the_pu_penalty_on_the_fourth(opening):
    assert opening.funds("USA") == (FULL_PUS // 2, FULL_EUS // 2)
    assert [opening.income("USA") for _ in range(5)] == [
        (FULL_PUS // 2, FULL_EUS // 2),
        (FULL_PUS // 2, FULL_EUS),
        (FULL_PUS // 2, FULL_EUS),
        (FULL_PUS, FULL_EUS),
        (FULL_PUS, FULL_EUS),
    ]
    assert not at_war(opening)


def test_manpower_and_other_nations_pay_no_penalty(opening):
    assert opening.income("USSR") == (62 + 5 * 2, 5)
    opening.income("USA")
    assert opening.view.cash("USA", "MP") == 2 * 11


@pytest.mark.parametrize("tech", sorted(WITHHELD))
def test_the_neutral_us_cannot_research_what_is_withheld(spring, tech):
    scene = spring("USA", "research", {}, stock={"USA": {"EU": 30}}, round=9)
    assert tech not in scene.offers()
    assert tech in scene.refuses(f"research {tech}").reason


@pytest.mark.parametrize(("state", "price"), [({}, 2), ({"us_at_war": 1}, 1)])
def test_an_ic_level_is_cheap_only_at_war(spring, state, price):
    scene = spring("USA", "research", {"Eastern United States": "USA: 1 ic_2"}, stock={"USA": {"EU": 5}}, state=state)
    scene.play("upgrade ic in Eastern United States")
    assert scene.view.cash("USA", "EU") == 5 - price


@pytest.mark.rule("spring-1941")
def test_a_game_in_which_japan_strikes_in_the_second_round(opening):
    game = opening.turn(1, "USA", "purchase")
    game.refuses("buy 25 lend lease")
    assert game.income("USA") == (FULL_PUS // 2, FULL_EUS // 2)
    assert game.refuses("move 1 destroyer from SZ53 to SZ50").rule.endswith("spring-1941")

    game.turn(2, "Japan", "combat-move").play("move 1 battleship from SZ60 to SZ48")
    assert not at_war(game)
    game.play("done").fight()
    assert game.at("SZ48") == "Japan: 1 battleship"
    assert at_war(game)

    game.turn(2, "USA").play("upgrade ic in Western United States", "done")
    game.refuses("buy 13 lend lease")
    # One more level, and the Philippines, worth 3, have lost their convoy.
    assert game.income("USA") == (WARTIME_PUS + 1 - 3, FULL_EUS)
    game.play("move 1 destroyer, 1 submarine from SZ53 to SZ50", "done").turn(3, "Germany")
    assert [event.data["space"] for event in game.said("battle")] == ["SZ48", "SZ50"]
    assert at_war(game)


def test_a_german_attack_before_the_first_us_turn_ends_both_penalties(opening):
    opening.until("combat-move").play("move 2 submarines from SZ9 to SZ2", "done").fight()
    assert at_war(opening)
    assert opening.income("USA") == (WARTIME_PUS, FULL_EUS)  # Greenland is worth nothing


def test_a_game_in_which_the_us_fires_first_and_germany_answers(opening):
    game = opening.turn(1, "USA", "combat-move").play("move 1 destroyer from SZ11 to SZ9", "done")
    game.fight()
    game.turn(2, "Germany", "combat-move")
    assert [event.data["space"] for event in game.said("battle")] == ["SZ9"]
    assert not at_war(game)
    game.play("done").until("noncombat-move").play("move 1 battleship from SZ15 to SZ13")
    assert game.income("USA") == (FULL_PUS // 2, FULL_EUS)
    game.turn(3, "Germany", "combat-move").play("move 1 battleship from SZ13 to SZ22", "done").until("noncombat-move")
    assert at_war(game)


WAYS_IN = {
    "ships": ("Japan", {"SZ59": "Japan: 1 cruiser", "SZ52": "USA: 1 transport"}, "move 1 cruiser from SZ59 to SZ52"),
    "a sub": ("Germany", {"SZ9": "Germany: 1 destroyer", "SZ12": "USA: 1 sub"}, "move 1 destroyer from SZ9 to SZ12"),
    "a mixed fleet": (
        "Germany",
        {"SZ9": "Germany: 1 sub", "SZ10": "UK: 2 destroyers; USA: 1 transport"},
        "move 1 sub from SZ9 to SZ10",
    ),
    "strafing": (
        "Japan",
        {"Iwo Jima": "Japan: 1 fighter", "SZ52": "USA: 1 battleship"},
        "move 1 fighter from Iwo Jima to SZ52",
    ),
    "a failed attack on land": (
        "Japan",
        {"Western Canada": "Japan: 1 infantry", "Alaska": "USA: 5 infantry"},
        "move 1 infantry from Western Canada to Alaska",
    ),
    "walking in": ("Japan", {"Western Canada": "Japan: 1 infantry"}, "move 1 infantry from Western Canada to Alaska"),
    "a landing": ("Japan", {"SZ52": "Japan: 1 transport, 1 infantry"}, "move 1 infantry from SZ52 to Wake Island"),
    "a british garrison": (
        "Japan",
        {"Western Canada": "Japan: 1 infantry", "Alaska": "UK: 5 infantry"},
        "move 1 infantry from Western Canada to Alaska",
    ),
    "a raid": (
        "Japan",
        {"Western Canada": "Japan: 1 bomber", "Western United States": "USA: 1 ic_2"},
        "raid 1 bomber from Western Canada to Western United States",
    ),
    "a raid that is shot down": (
        "Japan",
        {"Western Canada": "Japan: 1 bomber", "Western United States": "USA: 1 ic_2, 5 fighters"},
        "raid 1 bomber from Western Canada to Western United States",
    ),
    "a blitz": (
        "Japan",
        {"Western Canada": "Japan: 1 light tank"},
        "move 1 light tank from Western Canada to Western Canada via Alaska",
    ),
}


@pytest.mark.parametrize("way", WAYS_IN)
def test_an_attack_brings_the_us_into_the_war(spring, way):
    power, units, order = WAYS_IN[way]
    scene = spring(power, "combat-move", units, owners={"Western Canada": "Japan"})
    assert not at_war(scene)
    scene.play(order, "done").until("noncombat-move")
    assert at_war(scene)


NO_WAY_IN = {
    "an ally's land": (
        {"Western Canada": "Japan: 4 infantry", "Eastern Canada": "USA: 1 infantry"},
        "move 4 infantry from Western Canada to Eastern Canada",
    ),
    "sailing through": (
        {"SZ59": "Japan: 1 cruiser", "SZ52": "USA: 1 destroyer", "SZ44": "UK: 1 transport"},
        "move 1 cruiser from SZ59 to SZ44 via SZ52",
    ),
    "flying over": (
        {"Western Canada": "Japan: 1 bomber", "Alaska": "USA: 1 infantry", "SZ64": "UK: 1 transport"},
        "move 1 bomber from Western Canada to SZ64 via Alaska",
    ),
}


@pytest.mark.parametrize("way", NO_WAY_IN)
def test_other_attacks_leave_the_us_neutral(spring, way):
    units, order = NO_WAY_IN[way]
    scene = spring("Japan", "combat-move", units, owners={"Western Canada": "Japan"}).play(order, "done")
    scene.until("noncombat-move")
    assert scene.said("battle")
    assert not at_war(scene)


def test_undo_takes_the_us_out_of_the_war_again(spring):
    _, units, order = WAYS_IN["ships"]
    scene = spring("Japan", "combat-move", units).play(order, "done")
    assert set(scene.view.techs("USA")) >= WITHHELD
    scene.game.pop()
    assert not WITHHELD & set(scene.view.techs("USA"))


@pytest.mark.parametrize(
    ("start", "zone", "enemy", "allowed"),
    [
        ("SZ11", "SZ9", "Germany: 1 submarine", True),
        ("SZ8", "SZ6", "Germany: 1 transport", True),
        ("SZ6", "SZ5", "Germany: 1 transport", False),
        ("SZ13", "SZ14", "Germany: 1 transport", False),
        ("SZ56", "SZ53", "Germany: 1 submarine", False),
        ("SZ11", "SZ12", "Japan: 1 submarine", False),
        ("SZ11", "SZ12", "Germany: 1 submarine; Japan: 1 submarine", False),
    ],
)
def test_the_neutral_us_attacks_only_german_ships_in_the_atlantic(spring, start, zone, enemy, allowed):
    units, order = {start: "USA: 3 destroyers", zone: enemy}, f"move 3 destroyers from {start} to {zone}"
    scene = spring("USA", "combat-move", units)
    assert (zone in scene.game.reach(start, "destroyer", phase="combat")) == allowed
    if allowed:
        assert scene.play(order, "done").fight() == "attacker_wins"
        assert not at_war(scene)
    else:
        assert scene.refuses(order).rule.endswith("spring-1941")
    assert spring("USA", "combat-move", units, state={"us_at_war": 1}).play(order, "done").fight() == "attacker_wins"


@pytest.mark.parametrize(
    ("units", "order"),
    [
        ({"SZ13": "USA: 1 transport, 1 infantry"}, "move 1 infantry from SZ13 to Morocco"),
        ({"Gibraltar": "USA: 1 bomber", "France": "Germany: 1 ic_2"}, "raid 1 bomber from Gibraltar to France"),
        ({"Gibraltar": "USA: 1 bomber", "France": "Germany: 1 infantry"}, "move 1 bomber from Gibraltar to France"),
        ({"Alaska": "USA: 1 medium tank"}, "move 1 medium tank from Alaska to Western Canada"),
        ({"Alaska": "USA: 1 medium tank"}, "move 1 medium tank from Alaska to Alaska via Western Canada"),
        ({"Alaska": "USA: 1 medium tank"}, "move 1 medium tank from Alaska to Western United States"),
    ],
)
def test_the_neutral_us_attacks_no_land(spring, units, order):
    owners = {"Western Canada": "Japan"}
    assert spring("USA", "combat-move", units, owners=owners).refuses(order).rule.endswith("spring-1941")
    spring("USA", "combat-move", units, owners=owners, state={"us_at_war": 1}).play(order)


def test_neutral_aircraft_may_attack_in_the_atlantic_and_fly_home(spring):
    scene = spring("USA", "combat-move", {"Eastern United States": "USA: 4 torpedo bombers", "SZ12": "Germany: 1 sub"})
    scene.play("move 4 torpedo bombers from Eastern United States to SZ12", "done").until("research")
    assert scene.at("SZ12") == ""
    assert sum(unit["owner"] == "USA" for unit in scene.view.to_json()["units"]) == 4


@pytest.mark.parametrize(("state", "most"), [({}, 24), ({"us_at_war": 1}, 12)])
def test_the_lend_lease_limit(spring, state, most):
    scene = spring("USA", "purchase", {"Eastern United States": "USA: 1 ic_2"}, cash={"USA": 50}, state=state)
    assert str(most) in scene.refuses(f"buy {most + 1} lend lease").reason
    scene.play(f"buy {most} lend lease")
    assert scene.view.cash("USA") == 50 - most


def test_the_uk_keeps_the_usual_lend_lease_limit(spring):
    spring("UK", "purchase", {"United Kingdom": "UK: 1 ic_2"}, cash={"UK": 50}).refuses("buy 13 lend lease")


def test_neutral_lend_lease_reaches_britain(spring):
    units = {"Eastern United States": "USA: 1 ic_2", "SZ11": "USA: 4 transports", "United Kingdom": "UK: 1 ic_2"}
    scene = spring("USA", "purchase", units, cash={"USA": 24}).play("buy 24 lend lease").until("noncombat-move")
    scene.play("load 24 lend lease from Eastern United States to SZ11", "move 4 transports from SZ11 to SZ9")
    scene.turn(2, "USA", "noncombat-move").play("move 4 transports from SZ9 to SZ7")
    before = scene.view.cash("UK")
    scene.play("unload 24 lend lease from SZ7 to United Kingdom")
    assert scene.view.cash("UK") == before + 24


@pytest.mark.rule("spring-1941")
@pytest.mark.parametrize(
    ("unit", "start", "goal", "host"),
    [
        ("medium_tank", "SZ7", "United Kingdom", "UK"),
        ("artillery", "SZ7", "United Kingdom", "UK"),
        ("strategic_bomber", "Eastern Canada", "United Kingdom", "UK"),
        ("medium_tank", "SZ4", "Archangel", "USSR"),
        ("artillery", "SZ4", "Archangel", "USSR"),
        ("dive_bomber", "Alaska", "Soviet Far East", "USSR"),
        ("fighter", "Midway", "Soviet Far East", "USSR"),
        ("fighter", "India", "Yunnan", "China"),
    ],
)
def test_a_host_takes_over_what_it_is_sent_in_its_own_income_phase(spring, unit, start, goal, host):
    ship = ", 1 transport" * start.startswith("SZ")
    scene = spring("USA", "noncombat-move", {start: f"USA: 1 {unit}{ship}"}, round=3)
    scene.play(f"move 1 {unit} from {start} to {goal}").until("purchase", host)
    assert scene.at(goal) == f"USA: 1 {unit}"
    assert scene.play("done").at(goal) == f"{host}: 1 {unit}"


@pytest.mark.parametrize(
    ("unit", "start", "goal"),
    [
        ("infantry", "SZ7", "United Kingdom"),
        ("infantry", "SZ4", "Archangel"),
        ("infantry", "SZ61", "Yunnan"),
        ("artillery", "SZ61", "Yunnan"),
        ("strategic_bomber", "India", "Yunnan"),
    ],
)
def test_what_a_host_may_not_be_sent(spring, unit, start, goal):
    ship = ", 1 transport" * start.startswith("SZ")
    scene = spring("USA", "noncombat-move", {start: f"USA: 1 {unit}{ship}"})
    assert goal in scene.refuses(f"move 1 {unit} from {start} to {goal}").reason


def test_units_in_canada_stay_american(spring):
    scene = spring("USA", "noncombat-move", {"Eastern United States": "USA: 1 infantry, 1 medium tank"})
    scene.play("move 1 infantry, 1 medium tank from Eastern United States to Eastern Canada").turn(2, "USA")
    assert scene.at("Eastern Canada") == "USA: 1 infantry, 1 medium_tank"


def test_at_war_units_stop_changing_hands_and_the_usual_borders_return(spring):
    units = {
        "SZ9": "Germany: 1 submarine",
        "SZ12": "USA: 1 transport",
        "United Kingdom": "USA: 1 artillery",
        "Archangel": "USA: 1 artillery",
        "SZ7": "USA: 1 transport, 1 infantry",
        "SZ4": "USA: 1 transport, 1 medium tank",
    }
    scene = spring("Germany", "combat-move", units).play("move 1 submarine from SZ9 to SZ12", "done")
    scene.until("noncombat-move", "USA").play("move 1 infantry from SZ7 to United Kingdom")
    assert scene.refuses("move 1 medium tank from SZ4 to Archangel").rule.endswith("national-land")
    assert scene.at("United Kingdom") == "USA: 1 infantry, 1 artillery"
    assert scene.at("Archangel") == "USA: 1 artillery"


@pytest.mark.rule("spring-1941")
@pytest.mark.parametrize(
    ("power", "tech", "held", "first"),
    [
        ("Germany", "radar_1", [], 2 + 2),
        ("UK", "rockets_1", [], 3 + 2),
        ("Germany", "jet_engines_1", ["piston_engines_4"], 3 + 2),
        ("Germany", "flying_wings", ["jet_engines_2"], 6 + 2),
        ("USA", "nuclear_programme", [], 6 + 2),
        ("Japan", "japanese_tech_transfer", [], 7 + 2),
        ("Germany", "piston_engines_2", [], 3),
        ("USSR", "piston_engines_2", [], 3),
    ],
)
def test_research_is_delayed(spring, power, tech, held, first):
    early, due = (
        spring(power, "research", {}, techs={power: held}, stock={power: {"EU": 20}}, round=round)
        for round in (first - 1, first)
    )
    assert tech not in early.offers()
    refusal = early.refuses(f"research {tech}")
    assert refusal.rule.endswith("spring-1941")
    assert f"round {first}" in refusal.reason
    assert tech in due.research(tech).view.techs(power)


def test_techs_with_no_earliest_round_are_not_delayed(opening):
    opening.research("artillery_1").research("medium_tanks_3").turn(1, "Japan").research("kamikaze")
    assert {"artillery_1", "medium_tanks_3"} <= set(opening.view.techs("Germany"))


@pytest.mark.parametrize("tech", ["jet_engines_1", "rockets_1"])
def test_jets_and_rockets_wait_two_rounds_even_with_no_earliest_round(table, load, tmp_path, tech):
    (path := tmp_path / "house.toml").write_text(f"techs.{tech}.earliest = 1")
    rules, held = load("optional-rules", str(path)), {"Germany": ["piston_engines_4"]}
    assert [tech in table(rules, "Germany", "research", {}, techs=held, round=n).offers() for n in (2, 3)] == [0, 1]


def test_a_garrison_for_land_that_is_not_returned_is_refused(load, tmp_path):
    (path := tmp_path / "house.toml").write_text("spaces.Poland.garrison.infantry = 2")
    with pytest.raises(grandfront.GrandfrontError, match=r"house.*spaces\.Poland\.garrison"):
        load("optional-rules", str(path))
