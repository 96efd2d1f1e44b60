import pytest

from grandfront.testing import Scene

TREATY = {"Italy": "italian_tech_transfer", "Finland": "finnish_tech_transfer", "Romania": "romanian_tech_transfer"}
PRICES = [("Italy", 2), ("Finland", 1), ("Romania", 2)]
EVERYTHING = [
    "combat_5", "artillery_5", "light_tanks_4", "medium_tanks_7", "battle_tanks_4", "piston_engines_7", "fighters_7",
    "dive_bombers_7", "torpedo_bombers_7", "strategic_bombers_7", "jet_engines_3", "jet_fighters_3",
    "jet_fighter_bombers_3", "radar_3", "rockets_3", "flying_wings",
]  # fmt: skip
JETS = ["piston_engines_4", "jet_engines_1"]


def lab(rules, power, own=(), german=EVERYTHING, eus=9, round=5, treaty=True, units=None):
    techs = {"Germany": german, power: [*own, *[TREATY[power]] * treaty]}
    setting = {"techs": techs, "stock": {power: {"EU": eus}}, "cash": {power: 50}, "round": round}
    return Scene(rules, power, "research", units or {}, **setting)


@pytest.mark.rule("minor-tech-transfer")
@pytest.mark.parametrize(("power", "price"), PRICES)
def test_it_is_paid_once_and_gives_a_tech_each_turn(rules, choices, power, price):
    scene = lab(rules, power, treaty=False)
    assert TREATY[power] in choices(scene)
    assert "transfer" in scene.refuses("receive artillery 1").reason
    scene.play(f"research {TREATY[power]}", "receive artillery 1")
    assert scene.view.cash(power, "EU") == 9 - price
    assert "one tech" in scene.refuses("receive piston engines 2").reason
    before = scene.until("purchase", "USSR").until("research", power).view.cash(power, "EU")
    assert "artillery_2" in scene.play("receive artillery 2").view.techs(power)
    assert scene.view.cash(power, "EU") == before
    scene.refuses(f"research {TREATY[power]}")


@pytest.mark.parametrize(("power", "price"), PRICES)
def test_it_needs_round_5_and_its_price(rules, power, price):
    order = f"research {TREATY[power]}"
    assert "round 5" in lab(rules, power, round=4, treaty=False).refuses(order).reason
    if price > 1:
        assert "EU" in lab(rules, power, eus=price - 1, treaty=False).refuses(order).reason


@pytest.mark.parametrize("power", ["Germany", "Japan", "Italy", "Romania"])
def test_nobody_else_gets_finland_s_price(rules, power):
    scene = Scene(rules, power, "research", {}, round=5)
    assert "finnish_tech_transfer" in scene.refuses("research finnish tech transfer").reason


@pytest.mark.parametrize("power", TREATY)
def test_the_tracks_on_offer(rules, choices, power):
    expected = {
        "artillery_1", "piston_engines_5", "fighters_2", "dive_bombers_2", "torpedo_bombers_2", "strategic_bombers_1",
        "jet_engines_2", "jet_fighters_1", "jet_fighter_bombers_1", *["medium_tanks_3"] * (power != "Italy"),
    }  # fmt: skip
    assert choices(lab(rules, power, JETS), "receive") == expected
    for tech in sorted(expected):
        assert tech in lab(rules, power, JETS).play(f"receive {tech}").view.techs(power)
    scene = lab(rules, power, JETS)
    others = ["light_tanks_2", "medium_tanks_1"] if power == "Italy" else ["light_tanks_1"]
    for tech in ["combat_2", "battle_tanks_1", "radar_1", "rockets_1", "flying_wings", *others]:
        assert tech in scene.refuses(f"receive {tech}").reason


def test_germany_must_have_it(rules):
    reason = lab(rules, "Italy", german=[]).refuses("receive artillery 1").reason
    assert "Germany" in reason
    assert "artillery_1" in reason


def test_what_germany_researches_comes_the_same_turn(rules):
    scene = Scene(rules, "Germany", "research", {}, techs={"Italy": [TREATY["Italy"]]}, round=5)
    scene.play("research artillery 1").until("research", "Italy").play("receive artillery 1")
    assert "artillery_1" in scene.view.techs("Italy")


def test_each_nation_gets_its_own_transfer_without_any_eus(rules):
    techs = {"Germany": EVERYTHING} | {power: [tech] for power, tech in TREATY.items()}
    scene = Scene(rules, "Germany", "research", {}, techs=techs, stock={power: {"EU": 0} for power in TREATY}, round=5)
    for power in TREATY:
        assert "artillery_1" in scene.until("research", power).play("receive artillery 1").view.techs(power)
    assert scene.game.round == 5


@pytest.mark.parametrize(
    ("tech", "missing"),
    [
        ("artillery_2", "artillery_1"),
        ("fighters_2", "piston_engines_2"),
        ("jet_engines_1", "piston_engines_4"),
        ("jet_fighters_1", "jet_engines_1"),
    ],
)
def test_prerequisites_are_the_receiver_s_own(rules, tech, missing):
    assert missing in lab(rules, "Romania").refuses(f"receive {tech}").reason


def test_a_tech_already_held_does_not_use_up_the_transfer(rules):
    scene = lab(rules, "Finland")
    scene.refuses("receive medium tanks 1")
    assert "medium_tanks_3" in scene.play("receive medium tanks 3").view.techs("Finland")


def test_italy_s_cap_binds_a_transfer(rules):
    assert "artillery" in lab(rules, "Italy", ["artillery_3"]).refuses("receive artillery 4").reason


@pytest.mark.parametrize(("first", "second"), [("research", "receive"), ("receive", "research")])
def test_a_track_rises_one_level_a_turn(rules, first, second):
    assert "artillery" in lab(rules, "Italy").play(f"{first} artillery 1").refuses(f"{second} artillery 2").reason


def test_a_received_track_cannot_be_researched_further(rules):
    scene = lab(rules, "Italy", ["piston_engines_2", "strategic_bombers_1"])
    assert "strategic_bombers" in scene.refuses("research strategic bombers 2").reason


@pytest.mark.parametrize(
    ("power", "tech", "unit", "price"),
    [
        ("Italy", "strategic_bombers_1", "strategic_bomber", 22),
        ("Italy", "jet_fighters_1", "jet_fighter", 12),
        ("Finland", "jet_fighter_bombers_1", "jet_fighter_bomber", 14),
    ],
)
def test_a_received_track_opens_its_unit(rules, power, tech, unit, price):
    lab(rules, power, JETS).until("purchase", power).refuses(f"buy 1 {unit}")
    scene = lab(rules, power, JETS).play(f"receive {tech}").until("purchase", power).play(f"buy 1 {unit}")
    assert scene.view.cash(power) == 50 - price


def test_a_received_tech_works_in_that_turn_s_battle(rules):
    scene = lab(rules, "Italy", units={"Libya": "Italy: 5 artillery", "Egypt": "UK: 1 infantry"})
    scene.play("receive artillery 1").until("combat-move", "Italy").play("move 5 artillery from Libya to Egypt")
    volleys = [event.data for event in scene.until("noncombat-move").events if event.kind == "volley"]
    assert volleys[0]["hits"] == 11
