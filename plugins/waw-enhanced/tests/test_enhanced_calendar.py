import pytest

# Who, on whom, the first round, the clause, and a border between them.
DATES = [
    ("Germany", "USSR", 3, "6.7", "Rumania", "Ukraine"),
    ("Japan", "USSR", 4, "7.2", "Manchuria", "Buryatia"),
    ("Britain", "Japan", 5, "8.1", "Burma", "Thailand"),
    ("France", "Japan", 5, "8.1", "Indo-China", "Thailand"),
    ("US", "Germany", 4, "9.1", "Panama", "Colombia"),
    ("US", "Japan", 4, "9.1", "Panama", "Colombia"),
    ("USSR", "Germany", 3, "10.1", "East Poland", "Poland"),
    ("USSR", "Japan", 4, "10.1", "Buryatia", "Manchuria"),
]
each_date = pytest.mark.parametrize(("power", "target", "first", "clause", "start", "goal"), DATES)
DUTCH = {"SZ38": "Belgian-Dutch: 1 submarine, 1 cruiser"}


@pytest.fixture(params=["whole", "alone"])
def dated(request, enhanced, alone):
    """Scenes of the calendar: once within the whole variant, and once by itself."""
    return enhanced if request.param == "whole" else alone("calendar")


def declaring(power):
    return "combat-move" if power in ("Germany", "Italy", "Japan") else "politics"


def targets(scene):
    answers = (answer for answer in scene.decision.to_json()["answers"] if answer["do"] == "declare-war")
    return {power for answer in answers for power in answer["fields"]["power"]["choices"]}


@pytest.mark.rule("calendar")
@each_date
def test_war_cannot_be_declared_a_round_early(enhanced, power, target, first, clause, start, goal):
    scene = enhanced(power, declaring(power), round=first - 1)
    assert target not in targets(scene)
    if scene.decision.kind != declaring(power):  # a power with nothing to do in politics is not asked
        scene.until("combat-move", power)
    refusal = str(scene.refuses(f"declare-war {target}"))
    assert clause in refusal and f"round {first}" in refusal
    assert target in targets(enhanced(power, declaring(power), round=first))


@pytest.mark.rule("calendar")
@each_date
def test_an_attack_a_round_early_is_refused_by_its_clause(dated, power, target, first, clause, start, goal):
    units = {start: f"{power}: 1 infantry, 1 bomber", goal: f"{target}: 1 infantry, 1 factory"}
    scene = dated(power, "combat-move", units, owners={start: power, goal: target}, round=first - 1)
    for order in ("move 1 infantry", "move 1 bomber", "raid 1 bomber"):
        assert clause in str(scene.refuses(f"{order} from {start} to {goal}"))
    assert goal not in scene.game.reach(start, "infantry", phase="combat")


@pytest.mark.rule("calendar")
@each_date
def test_the_attack_may_be_made_on_its_date(dated, power, target, first, clause, start, goal):
    units, owners = {start: f"{power}: 1 infantry"}, {start: power, goal: target}
    scene = dated(power, declaring(power), units, owners=owners, round=first).play(f"declare-war {target}")
    scene.until("combat-move", power).play(f"move 1 infantry from {start} to {goal}").until("noncombat-move")
    assert scene.view.owner(goal) != target


@pytest.mark.rule("calendar")
@each_date
def test_an_early_attack_at_sea_is_refused_by_its_clause(enhanced, power, target, first, clause, start, goal):
    units = {"SZ43": f"{power}: 1 carrier, 1 fighter, 1 cruiser", "SZ44": f"{target}: 1 transport"}
    scene = enhanced(power, "combat-move", units, round=first - 1)
    for unit in ("cruiser", "fighter"):
        assert clause in str(scene.refuses(f"move 1 {unit} from SZ43 to SZ44"))


@pytest.mark.rule("calendar")
def test_an_early_landing_drop_or_kamikaze_is_refused_by_its_clause(enhanced):
    units = {
        "SZ62": "Japan: 1 transport, 1 infantry",
        "Manchuria": "Japan: 1 fighter, 1 paratrooper, 1 air transport",
        "SZ63": "USSR: 1 cruiser",
    }
    scene = enhanced("Japan", "combat-move", units, round=3)
    assert "7.2" in str(scene.refuses("move 1 infantry from SZ62 to Buryatia"))
    assert "7.2" in str(scene.refuses("drop 1 paratrooper from Manchuria to Buryatia"))
    assert "7.2" in str(scene.refuses("kamikaze 1 fighter from Manchuria to SZ63"))


@pytest.mark.rule("calendar")
def test_italy_is_bound_by_germanys_treaty_and_covered_by_its_dates(enhanced):
    assert "6.7" in str(enhanced("Italy", "combat-move", out=["France"]).refuses("declare-war USSR"))
    assert "9.1" in str(enhanced("US", "politics", round=3).refuses("declare-war Italy"))
    assert "10.1" in str(enhanced("USSR", "politics").refuses("declare-war Italy"))


@pytest.mark.parametrize(("power", "target"), [("Japan", "Britain"), ("Japan", "US"), ("Germany", "US")])
def test_the_axis_may_attack_the_west_from_round_1(dated, power, target):
    scene = dated(power, "combat-move", round=1)
    assert target in targets(scene)
    assert target not in targets(scene.play(f"declare-war {target}"))


def test_a_power_that_is_attacked_may_strike_back_before_its_date(dated):
    scene = dated("Japan", "combat-move", {"Burma": "Britain: 1 infantry"}).play("declare-war Britain")
    scene.until("combat-move", "Britain").play("move 1 infantry from Burma to Thailand").until("noncombat-move")
    assert scene.view.owner("Thailand") == "Britain"


@pytest.mark.rule("calendar")
def test_being_attacked_lifts_the_limit_against_the_attacker_only(dated):
    assert "9.1" in str(dated("US", "politics", wars=["Japan-US"], round=3).refuses("declare-war Germany"))


def test_a_soviet_ship_stays_out_of_an_early_german_battle(dated):
    units = {"SZ5": "Germany: 1 cruiser", "SZ6": "USSR: 1 cruiser; Britain: 1 transport"}
    scene = dated("Germany", "combat-move", units, dice=[1, 6]).play("move 1 cruiser from SZ5 to SZ6")
    assert scene.until("noncombat-move").view.units("SZ6") == {"Germany": {"cruiser": 1}, "USSR": {"cruiser": 1}}


@pytest.mark.rule("calendar")
def test_the_dutch_fleet_is_released_as_round_4_begins_and_sails_in_it(dated):
    scene = dated("Britain", "noncombat-move", DUTCH, round=3)
    scene.refuses("move 1 cruiser from SZ38 to SZ35")
    assert scene.until("noncombat-move", "US").at("SZ38") == DUTCH["SZ38"]
    assert scene.until("purchase", "Germany").at("SZ38") == "Britain: 1 submarine, 1 cruiser"
    scene.until("noncombat-move", "Britain").play("move 1 cruiser from SZ38 to SZ35")
    assert (scene.game.round, scene.at("SZ35")) == (4, "Britain: 1 cruiser")


def test_the_dutch_fleet_is_released_sooner_if_japan_attacks_britain(dated):
    scene = dated("Japan", "combat-move", DUTCH).play("declare-war Britain")
    assert scene.at("SZ38") == "Britain: 1 submarine, 1 cruiser"


def us_income(scenes, **more):
    return scenes("US", "noncombat-move", cash={"US": 0}, **more).until("purchase", "Germany").view.cash("US")


@pytest.mark.rule("calendar")
def test_us_peace_time_production_ends_in_round_4(dated):
    assert [us_income(dated, round=number) for number in (1, 3, 4, 5)] == [18, 18, 35, 35]


def test_war_ends_us_peace_time_production_sooner(dated):
    assert us_income(dated, wars=["Japan-US"]) == 35
