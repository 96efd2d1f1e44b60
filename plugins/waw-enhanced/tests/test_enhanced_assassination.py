"""6.9: the attempt on Hitler's life."""

import pytest

RULE = "waw-enhanced:6.9-assassination"
# Germany and Italy start with a joint income of 25, and Libya is worth 1.
LOSING = {"Libya": "Britain", "France": "Britain"}
# This leaves them 19, and so room to hold something else.
ROUTED = LOSING | {"Rumania": "USSR", "Czech-Hungary": "USSR"}


@pytest.fixture(params=["whole", "alone"])
def either(request, enhanced, alone):
    return enhanced if request.param == "whole" else alone("6.9-assassination")


def plotting(scenes, units=None, *dice, owners=LOSING, out=(), wars=(), **more):
    wars = ["Germany-USSR", "Germany-US", *wars]
    return scenes(
        "Germany", "politics", units, owners=owners, wars=wars, out=["France", *out], round=6, dice=dice, **more
    )


def may_plot(scene):
    offered = "plot" in [each["do"] for each in scene.decision.answers]
    assert offered == scene.decision.allows("plot")
    return offered


def next_turn(scene):
    scene.until("purchase", "USSR")
    while scene.decision.power != "Germany":
        scene.play(scene.decision.default)
    return scene


def verbs(scene):
    return {each["do"] for each in scene.decision.answers}


@pytest.mark.rule("6.9-assassination")
def test_the_joint_income_must_be_under_25(either):
    assert may_plot(plotting(either))
    assert not may_plot(plotting(either, owners={"France": "Britain"}))


@pytest.mark.rule("6.9-assassination")
@pytest.mark.parametrize("troops", ["1 infantry", "1 tank", "1 paratrooper"])
def test_no_german_troops_may_be_outside_europe(either, troops):
    owners = ROUTED | {"Turkey": "Germany", "Belorussia": "Germany"}
    assert may_plot(plotting(either, {"Belorussia": f"Germany: {troops}"}, owners=owners))
    assert not may_plot(plotting(either, {"Turkey": f"Germany: {troops}"}, owners=owners))


@pytest.mark.rule("6.9-assassination")
def test_italian_troops_count_but_ships_and_aircraft_do_not(enhanced):
    assert not may_plot(plotting(enhanced, {"Italian East Africa": "Italy: 1 infantry"}))
    assert may_plot(plotting(enhanced, {"Italian East Africa": "Italy: 1 fighter", "SZ34": "Germany: 1 submarine"}))


@pytest.mark.rule("6.9-assassination")
def test_the_allies_must_hold_france(either):
    owners = ROUTED | {"Italian East Africa": "Britain", "Sweden": "USSR"}
    assert not may_plot(plotting(either, owners=owners | {"France": "Germany"}))
    for ally in ("Britain", "US", "USSR"):
        assert may_plot(plotting(either, owners=owners | {"France": ally}))


@pytest.mark.rule("6.9-assassination")
def test_a_refusal_names_the_clause_and_the_condition(enhanced):
    # Egypt brings a decision in politics, for the sake of Iraq.
    refusal = plotting(enhanced, owners=LOSING | {"Egypt": "Germany"}).refuses("plot")
    assert (refusal.rule, "25" in refusal.reason) == (RULE, True)
    refusal = plotting(enhanced, {"Egypt": "Germany: 1 tank"}, owners=ROUTED | {"Egypt": "Germany"}).refuses("plot")
    assert (refusal.rule, "Egypt" in refusal.reason) == (RULE, True)


@pytest.mark.rule("6.9-assassination")
@pytest.mark.parametrize("die", [2, 3, 4])
def test_an_unnoticed_attempt_changes_nothing_and_may_be_repeated_next_turn(either, die):
    scene = plotting(either, {"Germany": "Germany: 1 tank"}, die).play("plot")
    assert not may_plot(scene)
    assert scene.until("combat-move").decision.allows("move 1 tank from Germany to France")
    assert may_plot(next_turn(scene))


@pytest.mark.rule("6.9-assassination")
def test_success_makes_peace_with_the_west_for_good(either):
    units = {
        "Germany": "Germany: 1 tank, 1 bomber",
        "France": "Britain: 1 tank, 1 factory; US: 1 tank",
        "SZ5": "Germany: 1 cruiser",
        "SZ6": "Britain: 1 cruiser",
    }
    scene = plotting(either, units, 1).play("plot").until("combat-move")
    for action in ("move 1 tank from Germany to France", "declare-war Britain", "declare-war US"):
        assert scene.refuses(action).rule == RULE
    scene.refuses("raid 1 bomber from Germany to France")
    assert "France" not in scene.game.reach("Germany", "tank", phase="combat")
    for power in ("Britain", "US"):
        assert scene.until("politics", power).refuses("declare-war Germany").rule == RULE
        assert scene.until("combat-move", power).refuses("move 1 tank from France to Germany").rule == RULE
    assert not may_plot(next_turn(scene))
    scene.until("noncombat-move").play("move 1 cruiser from SZ5 to SZ6").until("purchase", "US")
    assert scene.view.units("SZ6") == {"Germany": {"cruiser": 1}, "Britain": {"cruiser": 1}}


@pytest.mark.rule("6.9-assassination")
def test_the_war_in_the_east_goes_on(either):
    scene = plotting(either, {"Rumania": "Germany: 1 infantry", "Caucasus": "USSR: 1 tank"}, 1, 1, 6).play("plot")
    assert scene.view.owner("Italy") == "Neutral"
    scene.until("combat-move").play("move 1 infantry from Rumania to Ukraine").until("combat-move", "USSR")
    assert scene.view.owner("Ukraine") == "Germany"
    assert scene.play("move 1 tank from Caucasus to Ukraine", "done").view.owner("Ukraine") == "USSR"


@pytest.mark.rule("6.9-assassination")
def test_western_land_norway_and_iceland_are_given_up(either):
    heirs = {"Gibraltar": "Britain", "Algeria": "Britain", "Norway": "Neutral", "Iceland": "Neutral"}
    units = {
        "Gibraltar": "Germany: 1 tank",
        "Algeria": "Germany: 1 fighter",
        "Norway": "Germany: 2 infantry",
        "Iceland": "Germany: 1 infantry",
    }
    scene = plotting(either, units, 1, owners=ROUTED | dict.fromkeys(heirs, "Germany")).play("plot").until("purchase")
    assert {space: scene.view.owner(space) for space in heirs} == heirs
    assert [scene.at(space) for space in heirs] == [""] * 4
    assert scene.at("Germany") == "Germany: 3 infantry, 1 tank, 1 fighter"


@pytest.mark.rule("6.9-assassination")
def test_germany_keeps_its_other_conquests_and_italy_gives_up_british_land(enhanced):
    owners = ROUTED | {"Low Countries": "Germany", "Belorussia": "Germany", "Sudan": "Italy"}
    scene = plotting(enhanced, {"Low Countries": "Germany: 1 infantry"}, 1, owners=owners).play("plot")
    assert [scene.view.owner(space) for space in ("Low Countries", "Belorussia", "Sudan")] == [
        "Germany",
        "Germany",
        "Britain",
    ]
    assert scene.at("Low Countries") == "Germany: 1 infantry"


@pytest.mark.rule("6.9-assassination")
def test_germany_chooses_only_among_the_nearest_territories(either):
    owners = ROUTED | dict.fromkeys(("Norway", "Baltic States", "East Poland"), "Germany")
    scene = plotting(either, {"Norway": "Germany: 3 infantry"}, 1, owners=owners).play("plot")
    assert (scene.decision.kind, scene.decision.power) == ("withdrawal", "Germany")
    assert set(scene.decision.answers[0]["fields"]["to"]["choices"]) == {"Germany", "Baltic States"}
    scene.refuses("withdraw to East Poland")
    scene.play("withdraw 1 infantry to Baltic States", "withdraw to Germany")
    assert (scene.at("Baltic States"), scene.at("Germany")) == ("Germany: 1 infantry", "Germany: 2 infantry")


@pytest.mark.rule("6.9-assassination")
def test_italy_turns_neutral_and_its_troops_go_home(enhanced):
    units = {
        "Italy": "Italy: 1 infantry, 1 factory; Germany: 1 tank",
        "Germany": "Italy: 1 infantry",
        "Balkans": "Italy: 1 tank, 1 fighter",
        "Gibraltar": "Italy: 1 infantry",
        "SZ13": "Italy: 1 transport, 1 infantry",
    }
    owners = ROUTED | {"Balkans": "Italy", "Gibraltar": "Italy"}
    scene = plotting(enhanced, units, 1, owners=owners).play("plot").until("purchase")
    assert scene.view.units("Italy") == {"Neutral": {"infantry": 4, "tank": 1, "fighter": 1, "factory": 1}}
    assert [scene.at(space) for space in ("Germany", "Balkans", "Gibraltar")] == ["", "Germany: 1 tank", ""]
    assert scene.at("SZ14") == "Neutral: 1 transport"
    assert {scene.view.owner(space) for space in ("Italy", "Italian East Africa")} == {"Neutral"}
    assert scene.view.owner("Balkans") == "Germany"  # a conquest; it is as near to Italy as Germany is
    assert scene.play("done").decision.kind == "combat-move"


@pytest.mark.rule("6.9-assassination")
def test_the_west_keeps_the_peace_with_italy_too(enhanced):
    units = {"France": "Britain: 1 tank", "Italy": "Italy: 1 infantry"}
    scene = plotting(enhanced, units, 1, wars=["Japan-Britain"]).play("plot")
    scene.until("combat-move", "Britain").refuses("move 1 tank from France to Italy")
    assert scene.refuses("invade Italy").rule == RULE


@pytest.mark.rule("6.9-assassination")
def test_the_plot_may_succeed_after_italys_collapse(enhanced):
    owners = LOSING | {"Italy": "Britain", "Italian East Africa": "Germany"}
    scene = plotting(enhanced, {"Germany": "Germany: 1 tank"}, 1, owners=owners, out=["Italy"]).play("plot")
    assert scene.view.owner("Italy") == "Britain"
    scene.until("combat-move").refuses("move 1 tank from Germany to France")


ARMY = {
    "Germany": "Germany: 1 infantry, 1 tank, 1 paratrooper, 1 bomber",
    "Czech-Hungary": "Germany: 1 tank",
    "Rumania": "Germany: 2 infantry, 1 tank, 1 fighter",
    "SZ5": "Germany: 1 transport, 1 cruiser",
    "SZ6": "Britain: 1 transport",
    "France": "Britain: 1 factory",
}


@pytest.mark.rule("6.9-assassination")
@pytest.mark.parametrize("die", [5, 6])
def test_hitlers_revenge_forbids_every_attack(either, die):
    scene = plotting(either, ARMY, die).play("plot").until("combat-move")
    for action in (
        "move 1 infantry from Germany to France",
        "move 1 tank from Rumania to Ukraine",
        "move 1 bomber from Germany to SZ6",
        "raid 1 bomber from Germany to France",
        "move 1 cruiser from SZ5 to SZ6",
        "invade Balkans",
    ):
        assert scene.refuses(action).rule == RULE, action
    assert verbs(scene) == {"done"}
    assert not scene.game.reach("Germany", "tank", phase="combat")


@pytest.mark.rule("6.9-assassination")
def test_hitlers_revenge_lets_troops_move_only_towards_germany(either):
    scene = plotting(either, ARMY, 5).play("plot").until("noncombat-move")
    for action in (
        "move 1 infantry from Germany to Czech-Hungary",
        "move 1 tank from Czech-Hungary to Rumania",
        "rail 1 infantry from Germany to Rumania",
        "move 1 infantry from Germany to SZ5",
    ):
        assert scene.refuses(action).rule == RULE, action
    assert set(scene.game.reach("Rumania", "tank", phase="noncombat")) == {"Czech-Hungary", "Germany"}
    scene.play("move 1 infantry from Rumania to Czech-Hungary", "move 1 tank from Rumania to Germany")
    scene.play("rail 1 infantry from Rumania to Germany")
    assert scene.at("Rumania") == "Germany: 1 fighter"


@pytest.mark.rule("6.9-assassination")
def test_hitlers_revenge_holds_ships_and_aircraft(either):
    units = {"Rumania": "Germany: 1 fighter", "SZ5": "Germany: 1 submarine", "Germany": "Germany: 1 pen"}
    scene = plotting(either, units, 5).play("plot").until("noncombat-move")
    assert verbs(scene) == {"done"}
    for action in ("move 1 fighter from Rumania to Germany", "move 1 submarine from SZ5 to SZ6"):
        assert scene.refuses(action).rule == RULE, action
    scene.refuses("shelter 1 submarine from SZ5 to Germany")


@pytest.mark.rule("6.9-assassination")
def test_hitlers_revenge_stops_airlifts_drops_and_rockets(enhanced):
    units = {"Rumania": "Germany: 1 paratrooper, 1 air transport, 1 aa gun", "Caucasus": "USSR: 1 factory"}
    scene = plotting(enhanced, units, 5, techs={"Germany": ["rockets"]}, cash={"USSR": 20}).play("plot")
    scene.until("combat-move").refuses("drop 1 paratrooper from Rumania to Ukraine")
    scene.until("noncombat-move").refuses("airlift 1 paratrooper from Rumania to Germany")
    assert scene.view.cash("USSR") == 20


@pytest.mark.rule("6.9-assassination")
def test_the_revenge_lasts_one_turn_costs_no_units_and_ends_the_plotting(either):
    scene = plotting(either, ARMY, 6).play("plot").until("purchase").play("buy 1 infantry")
    assert not may_plot(next_turn(scene))
    assert all("1 tank" in scene.at(space) for space in ("Germany", "Czech-Hungary", "Rumania"))
    scene.until("combat-move").play("move 1 tank from Germany to France", "move 1 cruiser from SZ5 to SZ6")
