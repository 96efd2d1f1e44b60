"""Chapter 6, but for the plot against Hitler."""

import pytest

EAST = ["Germany-USSR"]


@pytest.fixture(params=["whole", "alone"])
def either(request, enhanced, alone):
    """Scenes under the whole variant, and then under only the clause that the test is marked with."""
    return enhanced if request.param == "whole" else alone(*request.node.get_closest_marker("rule").args)


def listed(scene, verb, field):
    fields = (each["fields"] for each in scene.decision.answers if each["do"] == verb)
    return {choice for each in fields for choice in each[field]["choices"]}


def cash(scene, *powers):
    return [scene.view.cash(power) for power in powers]


def on_offer(scene, unit):
    offers = (each["fields"]["units"]["most"] for each in scene.decision.answers if each["do"] == "buy")
    return max((most.get(unit, 0) for most in offers), default=0)


def italian(scenes, phase, units, **more):
    return scenes("Germany", phase, units, **more).until(phase, "Italy")


@pytest.mark.rule("6.3-italy")
def test_italy_starts_with_its_own_land_fleet_and_cash(either):
    view = either.rules.new_game(0).view()
    assert [view.owner(space) for space in ("Italy", "Libya", "Italian East Africa")] == ["Italy"] * 3
    assert view.units("Italy") == {"Italy": {"infantry": 4, "tank": 1, "fighter": 1, "aa_gun": 1, "factory": 1}}
    assert view.units("Libya") == {"Italy": {"infantry": 4, "tank": 2}}
    assert view.units("Italian East Africa") == {"Italy": {"infantry": 1}}
    assert view.units("SZ14") == {"Italy": {"battleship": 1, "cruiser": 1, "transport": 1, "submarine": 1}}
    assert list(view.units("SZ5")) == list(view.units("SZ11")) == ["Germany"]
    assert (view.cash("Germany"), view.cash("Italy")) == (30 - 9, 9)


@pytest.mark.rule("6.3-italy")
def test_italy_shares_each_phase_with_germany_and_collects_6(either):
    scene, asked = either("Germany", "purchase"), []
    while scene.decision.power != "USSR":
        asked.append((scene.decision.kind, scene.decision.power))
        scene.play("done")
    phases = ("purchase", "combat-move", "noncombat-move")
    assert asked == [(phase, power) for phase in phases for power in ("Germany", "Italy")]
    assert cash(scene, "Germany", "Italy") == [21 + 25 - 6, 9 + 6]


def test_italy_pays_french_prices_from_its_own_cash(enhanced):
    prices = {"infantry": 3, "tank": 6, "fighter": 12, "bomber": 16, "submarine": 8, "cruiser": 14, "carrier": 20}
    for unit, price in prices.items():
        scene = italian(enhanced, "purchase", {"Italy": "Italy: 1 factory"}, cash={"Italy": 30})
        assert cash(scene.play(f"buy 1 {unit}"), "Germany", "Italy") == [21, 30 - price]
    scene = italian(enhanced, "purchase", {"Italy": "Italy: 1 factory"})
    for order in ("2 tanks", "1 ss panzer", "1 panzergrenadier", "1 pen"):
        scene.refuses(f"buy {order}")


@pytest.mark.parametrize(
    "attack",
    [
        "move 1 infantry from Italy to France",
        "move 1 tank from Libya to Egypt",
        "move 1 bomber from Italy to France",
        "raid 1 bomber from Italy to France",
        "move 1 cruiser from SZ14 to SZ15",
        "move 1 infantry from Italy to Egypt via SZ14, SZ15",
        "drop 1 paratrooper from Italy to France",
    ],
)
def test_italy_attacks_a_power_only_once_france_has_fallen(enhanced, attack):
    units = {
        "Italy": "Italy: 1 infantry, 1 bomber, 1 paratrooper, 1 air transport",
        "Libya": "Italy: 1 tank",
        "SZ14": "Italy: 1 cruiser, 1 transport",
        "SZ15": "Britain: 1 transport" if "cruiser" in attack else "Italy: 1 submarine",
        "France": "Britain: 1 infantry, 1 factory",
    }
    scene = italian(enhanced, "combat-move", units | {"France": "France: 1 infantry, 1 factory"})
    assert scene.refuses(attack).rule == "waw-enhanced:6.3-italy"
    assert not {"France", "Egypt"} & listed(scene, "move", "to")
    italian(enhanced, "combat-move", units, out=["France"], owners={"France": "Britain"}).play(attack)


def test_italy_may_not_attack_the_ussr_before_france_falls(enhanced):
    scene = italian(enhanced, "combat-move", {"Rumania": "Italy: 1 tank"}, wars=EAST)
    assert scene.refuses("move 1 tank from Rumania to Ukraine").rule == "waw-enhanced:6.3-italy"
    assert "Ukraine" not in scene.game.reach("Rumania", "tank", phase="combat", power="Italy")


def test_italy_may_take_a_neutral_from_the_start(enhanced):
    scene = italian(enhanced, "combat-move", {"Italy": "Italy: 1 tank", "Balkans": "Neutral: 1 infantry"}, dice=[3, 6])
    scene.play("invade Balkans", "move 1 tank from Italy to Balkans", "done").until("purchase", "USSR")
    assert scene.view.owner("Balkans") == "Italy"
    assert cash(scene, "Italy") == [9 + 6 + 3]


def test_germany_and_italy_fight_one_battle_together(enhanced):
    units = {"Germany": "Germany: 1 infantry", "Italy": "Italy: 2 infantry", "Balkans": "Neutral: 3 infantry"}
    scene = enhanced("Germany", "combat-move", units, dice=[1, 1, 1, 6, 6, 6])
    scene.play("invade Balkans", "move 1 infantry from Germany to Balkans", "done")
    scene.play("move 2 infantry from Italy to Balkans", "done").until("noncombat-move")
    assert scene.view.units("Balkans") == {"Germany": {"infantry": 1}, "Italy": {"infantry": 2}}
    assert scene.view.owner("Balkans") == "Italy"


@pytest.mark.rule("6.3-italy")
def test_the_fall_of_italy_costs_germany_nothing(either):
    units = {"France": "Britain: 1 tank", "Germany": "Germany: 4 infantry"}
    scene = either("Britain", "combat-move", units, cash={"Germany": 10, "Britain": 0})
    scene.play("move 1 tank from France to Italy").until("noncombat-move")
    assert cash(scene, "Germany", "Britain") == [10, 0]
    assert cash(scene, "Italy") == [0]
    assert scene.at("Germany") == "Germany: 4 infantry"


def test_italys_land_goes_to_germany_and_its_units_go_everywhere(enhanced):
    units = {
        "France": "Britain: 1 tank",
        "Libya": "Italy: 2 infantry; Germany: 1 tank",
        "Balkans": "Italy: 1 fighter, 1 factory",
        "Germany": "Italy: 1 infantry",
        "SZ14": "Italy: 1 battleship, 1 transport, 1 infantry; Germany: 1 submarine",
    }
    scene = enhanced("Britain", "combat-move", units, owners={"Balkans": "Italy"})
    scene.play("move 1 tank from France to Italy").until("noncombat-move")
    assert {scene.view.owner(space) for space in ("Libya", "Italian East Africa", "Balkans")} == {"Germany"}
    left = ["Germany: 1 tank", "Germany: 1 factory", "", "Germany: 1 submarine"]
    assert [scene.at(space) for space in ("Libya", "Balkans", "Germany", "SZ14")] == left


def test_italy_survives_the_loss_of_a_colony(enhanced):
    scene = enhanced("Britain", "combat-move", {"Egypt": "Britain: 1 tank", "Italy": "Italy: 1 infantry"})
    scene.play("move 1 tank from Egypt to Libya").until("noncombat-move")
    assert (scene.at("Italy"), cash(scene, "Italy")) == ("Italy: 1 infantry", [9])


def rumania_falls(scenes, units, **more):
    owners = dict.fromkeys(("Karelia", "Belorussia", "Balkans", "East Poland"), "Germany")
    scene = scenes("USSR", "combat-move", {"Ukraine": "USSR: 1 tank"} | units, wars=EAST, owners=owners, **more)
    return scene.play("move 1 tank from Ukraine to Rumania", "done")


@pytest.mark.rule("6.4-rumania")
def test_germany_picks_two_infantry_in_soviet_land_or_the_balkans(either):
    spaces = ("Karelia", "Balkans", "East Poland", "Germany")
    scene = rumania_falls(either, dict.fromkeys(spaces, "Germany: 3 infantry, 1 tank"))
    assert (scene.decision.kind, scene.decision.power) == ("forfeit", "Germany")
    assert listed(scene, "remove", "in") == {"Karelia", "Balkans"}
    for order in ("1 infantry in Germany", "1 infantry in East Poland", "3 infantry in Karelia", "1 tank in Karelia"):
        assert scene.refuses(f"remove {order}").rule == "waw-enhanced:6.4-rumania"
    scene.play("remove 1 infantry in Karelia")
    scene.refuses("remove 2 infantry in Balkans")
    scene.play("remove 1 infantry in Balkans")
    assert [scene.view.units(space)["Germany"]["infantry"] for space in spaces] == [2, 2, 3, 3]
    assert scene.decision.kind == "noncombat-move"


@pytest.mark.rule("6.4-rumania")
def test_germany_removes_fewer_if_it_has_fewer_there(either):
    units = {"Karelia": "Germany: 1 infantry, 1 panzergrenadier", "Germany": "Germany: 5 infantry"}
    scene = rumania_falls(either, units, cash={"Germany": 10, "USSR": 0})
    assert (scene.at("Karelia"), scene.at("Germany")) == ("Germany: 1 panzergrenadier", "Germany: 5 infantry")
    assert cash(scene, "Germany", "USSR") == [7, 3]


@pytest.mark.rule("6.4-rumania")
def test_rumania_may_fall_to_the_west(either):
    units = {"Turkey": "Britain: 1 tank", "Balkans": "Germany: 3 infantry"}
    scene = either("Britain", "combat-move", units, owners={"Turkey": "Britain", "Balkans": "Germany"})
    scene.play("move 1 tank from Turkey to Rumania").until("noncombat-move")
    assert scene.at("Balkans") == "Germany: 1 infantry"


def test_rumanias_second_fall_costs_nothing(enhanced):
    scene = rumania_falls(enhanced, {"Karelia": "Germany: 3 infantry"}, state={"has_fallen": {"Rumania": 1}})
    assert scene.at("Karelia") == "Germany: 3 infantry"


@pytest.mark.rule("6.5-finland")
@pytest.mark.parametrize("finns", ["Neutral", "Germany"])
def test_finns_defend_at_2(either, finns):
    units = {"Karelia": "USSR: 3 infantry", "Finland": f"{finns}: 2 infantry"}
    scene = either("USSR", "combat-move", units, wars=EAST, owners={"Finland": finns}, dice=[1, 1, 1, 2, 3])
    scene.play(*["invade Finland"] * (finns == "Neutral"), "move 3 infantry from Karelia to Finland", "done")
    assert scene.until("noncombat-move").at("Finland") == "USSR: 2 infantry"


@pytest.mark.rule("6.5-finland")
@pytest.mark.parametrize(
    ("power", "phase", "enemy"), [("Germany", "combat-move", "USSR"), ("USSR", "politics", "Germany")]
)
def test_finland_left_in_peace_stays_neutral_and_pays(either, power, phase, enemy):
    scene = either(power, phase, {"Finland": "Neutral: 3 infantry"}, round=5, cash={"Germany": 0})
    scene.play(f"declare-war {enemy}")
    assert (scene.view.owner("Finland"), scene.at("Finland")) == ("Neutral", "Neutral: 3 infantry")
    scene.until("combat-move", "Germany").until("purchase", "USSR")
    assert cash(scene, "Germany") == [19 if scene.view.owner("Italy") == "Italy" else 25]


def test_finland_attacked_in_round_1_joins_germany_when_the_war_comes(enhanced):
    units = {"Karelia": "USSR: 1 infantry", "Finland": "Neutral: 3 infantry"}
    scene = enhanced("USSR", "combat-move", units, round=1, dice=[6, 1, 6, 6])
    scene.play("invade Finland", "move 1 infantry from Karelia to Finland", "done").until("combat-move", "Germany")
    assert scene.view.owner("Finland") == "Neutral"
    scene.until("purchase", "USSR").until("combat-move", "Germany").play("declare-war USSR")
    assert (scene.view.owner("Finland"), scene.at("Finland")) == ("Germany", "Germany: 3 infantry")


def berlin_falls(scenes, units, **more):
    units = {"France": "Britain: 1 infantry", "Rumania": "Germany: 5 infantry"} | units
    scene = scenes("Britain", "combat-move", units, cash={"Germany": 20, "Britain": 0}, **more)
    return scene.play("move 1 infantry from France to Germany").until("noncombat-move")


@pytest.mark.rule("6.6-german-fall")
def test_fallen_germany_keeps_its_cash_and_troops_and_may_build(either):
    scene = berlin_falls(either, {})
    assert (cash(scene, "Germany", "Britain"), scene.at("Rumania")) == ([20, 0], "Germany: 5 infantry")
    scene.until("purchase", "Germany").play("buy 2 infantry").until("placement", "Germany")
    assert scene.play("place 1 infantry in Rumania").at("Rumania") == "Germany: 6 infantry"


@pytest.mark.rule("6.6-german-fall")
def test_germany_capitulates_though_it_holds_italy(either):
    scene = berlin_falls(either, {"SZ11": "Germany: 1 submarine", "Japan": "Japan: 1 infantry"})
    scene.until("noncombat-move", "Germany")
    assert scene.at("Rumania") == "Germany: 5 infantry"
    scene.until("purchase", "USSR")
    assert [scene.at(space) for space in ("Rumania", "SZ11", "Japan")] == ["", "", "Japan: 1 infantry"]
    assert [scene.view.owner(space) for space in ("Rumania", "Italy", "Libya")] == [None] * 3
    assert (cash(scene, "Germany"), scene.game.winner) == ([0], None)


@pytest.mark.rule("6.6-german-fall")
def test_germany_has_its_chance_even_with_italy_lost(either):
    scene = berlin_falls(either, {"Czech-Hungary": "Germany: 1 tank"}, owners={"Italy": "Britain"}, dice=[1, 6])
    assert scene.at("Czech-Hungary") == "Germany: 1 tank"
    scene.until("combat-move", "Germany").play("move 1 tank from Czech-Hungary to Germany").until("purchase", "USSR")
    assert (scene.view.owner("Germany"), scene.at("Germany")) == ("Germany", "Germany: 1 tank")


def test_italians_may_retake_germany(enhanced):
    scene = berlin_falls(
        enhanced, {"Czech-Hungary": "Italy: 1 tank"}, out=["France"], dice=[1, 6], owners={"France": "Britain"}
    )
    scene.until("combat-move", "Italy").play("move 1 tank from Czech-Hungary to Germany").until("purchase", "USSR")
    assert (scene.view.owner("Germany"), scene.at("Rumania")) == ("Germany", "Germany: 5 infantry")


ITALIAN_12 = dict.fromkeys(("Balkans", "Egypt", "Sudan"), "Italy")
JOINT_54 = ITALIAN_12 | dict.fromkeys(
    ("Poland", "France", "Low Countries", "Norway", "Ukraine", "Caucasus", "Karelia", "Belorussia"), "Germany"
)


@pytest.mark.rule("6.8-influence")
@pytest.mark.parametrize(("die", "owner"), [(1, "Italy"), (2, "Italy"), (3, "Neutral")])
def test_spain_joins_italy_at_an_italian_income_of_13(either, die, owner):
    owners = ITALIAN_12 | {"Trans-Jordan": "Italy"}
    scene = either("Germany", "politics", {"Spain": "Neutral: 4 infantry, 1 tank"}, owners=owners, dice=[die])
    assert scene.decision.kind == "politics"
    assert listed(scene, "influence", "space") == {"Spain", "Iraq"}
    scene.play("influence Spain")
    assert (scene.view.owner("Spain"), scene.at("Spain")) == (owner, f"{owner}: 4 infantry, 1 tank")
    assert cash(scene, "Germany", "Italy") == [21, 9]
    scene.refuses("influence Spain")


@pytest.mark.rule("6.8-influence")
def test_an_italian_12_and_a_joint_54_are_too_little(either):
    scene = either("Germany", "politics", owners=JOINT_54)
    assert listed(scene, "influence", "space") == {"Iraq"}
    for country in ("Spain", "Turkey"):
        assert scene.refuses(f"influence {country}").rule == "waw-enhanced:6.8-influence"


@pytest.mark.rule("6.8-influence")
@pytest.mark.parametrize(("die", "owner"), [(2, "Germany"), (3, "Neutral")])
def test_turkey_joins_germany_at_a_joint_income_of_55(either, die, owner):
    scene = either("Germany", "politics", owners=JOINT_54 | {"East Poland": "Germany"}, dice=[die])
    assert scene.play("influence Turkey").view.owner("Turkey") == owner


@pytest.mark.rule("6.8-influence")
@pytest.mark.parametrize(("die", "owner"), [(2, "Germany"), (3, "Neutral")])
def test_iraq_may_be_won_when_italy_holds_egypt(either, die, owner):
    scene = either("Germany", "politics", owners={"Egypt": "Italy"}, dice=[die])
    assert scene.play("influence Iraq").view.owner("Iraq") == owner


def test_iraq_may_be_won_when_germany_holds_egypt_but_not_when_japan_does(enhanced):
    scene = enhanced("Germany", "politics", owners={"Egypt": "Germany"}, dice=[1])
    assert scene.play("influence Iraq").view.owner("Iraq") == "Germany"
    scene = enhanced("Germany", "politics", owners={"Egypt": "Japan", "Balkans": "Italy", "Caucasus": "Italy"})
    assert scene.refuses("influence Iraq").rule == "waw-enhanced:6.8-influence"


@pytest.mark.rule("6.8-influence")
def test_argentina_joins_italy(either):
    scene = either("US", "politics", {"Argentina": "Neutral: 2 infantry"}, dice=[2, 1])
    scene.play("influence Argentina", "block")
    assert (scene.view.owner("Argentina"), scene.at("Argentina")) == ("Italy", "Italy: 2 infantry")


@pytest.mark.parametrize(("country", "out"), [("Chile", []), ("Argentina", ["Italy"])])
def test_germany_gets_chile_and_once_italy_is_gone_argentina(enhanced, country, out):
    scene = enhanced("US", "politics", out=out, dice=[1, 1]).play(f"influence {country}", "block")
    assert scene.view.owner(country) == "Germany"


def test_ss_panzers_attack_at_4(enhanced):
    units = {"Germany": "Germany: 2 ss panzers", "France": "France: 2 infantry"}
    scene = enhanced("Germany", "combat-move", units, dice=[4, 5, 6, 6])
    scene.play("move 2 ss panzers from Germany to France").until("retreat")
    assert scene.view.units("France")["France"] == {"infantry": 1}


@pytest.mark.rule("6.10-ss-panzers")
def test_ss_panzers_defend_at_3(either):
    units = {"Germany": "Germany: 2 ss panzers", "France": "Britain: 3 infantry"}
    scene = either("Britain", "combat-move", units, dice=[6, 6, 6, 3, 4])
    scene.play("move 3 infantry from France to Germany").until("retreat")
    assert scene.view.units("Germany")["Britain"] == {"infantry": 2}


def check_cap(scenes, unit, most, rule):
    def buying(units):
        return scenes("Germany", "purchase", {"Germany": "Germany: 1 factory"} | units, cash={"Germany": 60})

    scene = buying({})
    assert scene.refuses(f"buy {most + 1} {unit}").rule == f"waw-enhanced:{rule}"
    assert on_offer(scene, unit) == most
    assert rule in str(scene.play(f"buy {most} {unit}").refuses(f"buy 1 {unit}"))
    scene = buying({"Rumania": f"Germany: {most - 2} {unit}", "SZ5": f"Germany: 1 transport, 1 {unit}"})
    assert on_offer(scene, unit) == 1
    assert rule in str(scene.refuses(f"buy 1 infantry, 2 {unit}"))
    assert on_offer(scene.play(f"buy 1 {unit}"), unit) == 0
    assert scene.until("purchase", "USSR").view.units("Germany")["Germany"][unit] == 1


@pytest.mark.rule("6.10-ss-panzers")
def test_at_most_3_ss_panzers(either):
    check_cap(either, "ss_panzer", 3, "6.10-ss-panzers")


@pytest.mark.rule("6.11-panzergrenadiers")
def test_at_most_4_panzergrenadiers(either):
    check_cap(either, "panzergrenadier", 4, "6.11-panzergrenadiers")


@pytest.mark.rule("6.12-pens")
def test_a_pen_needs_a_coast_and_a_value_but_no_factory(either):
    scene = either("Germany", "purchase", owners={"Norway": "Germany", "Iceland": "Germany"})
    scene.play("buy 2 pens").until("placement")
    for space in ("Czech-Hungary", "Iceland"):
        scene.refuses(f"place 1 pen in {space}")
    assert "Norway" in listed(scene, "place", "in")
    assert scene.play("place 1 pen in Norway").at("Norway") == "Germany: 1 pen"
    scene.refuses("place 1 pen in Norway")


@pytest.mark.rule("6.13-switzerland")
def test_switzerland_costs_15(either):
    units = {"Germany": "Germany: 1 infantry"}
    scene = either("Germany", "combat-move", units, cash={"Germany": 14})
    assert scene.refuses("invade Switzerland").rule == "waw-enhanced:6.13-switzerland"
    assert "Switzerland" not in listed(scene, "invade", "space")
    scene.refuses("move 1 infantry from Germany to Switzerland")
    scene = either("Germany", "combat-move", units, cash={"Germany": 15})
    assert cash(scene.play("invade Switzerland"), "Germany") == [0]


@pytest.mark.rule("6.13-switzerland")
def test_italy_pays_for_its_own_attack_on_switzerland(enhanced):
    scene = italian(enhanced, "combat-move", {"Italy": "Italy: 1 tank"}, cash={"Italy": 16})
    scene.play("invade Switzerland", "move 1 tank from Italy to Switzerland", "done")
    assert (cash(scene, "Germany", "Italy"), scene.view.owner("Switzerland")) == ([21, 1], "Italy")


@pytest.mark.rule("6.13-switzerland")
def test_any_unit_attacks_switzerland_and_the_swiss_defend_at_2(either):
    units = {"Germany": "Germany: 2 tanks, 1 fighter", "Switzerland": "Neutral: 2 infantry"}
    scene = either("Germany", "combat-move", units, dice=[1, 1, 1, 2, 3])
    scene.play("invade Switzerland", "move 2 tanks, 1 fighter from Germany to Switzerland").until("noncombat-move")
    assert scene.at("Switzerland") == "Germany: 1 tank, 1 fighter"


OPENING = {"Germany": "Germany: 2 infantry", "Poland": "Neutral: 1 infantry", "France": "France: 1 infantry"}


@pytest.mark.rule("6.14-first-impulse")
def test_the_first_combat_move_cannot_end_until_poland_is_attacked(either):
    scene = either("Germany", "combat-move", OPENING, round=1)
    assert scene.refuses("done").rule == "waw-enhanced:6.14-first-impulse"
    assert "done" not in [each["do"] for each in scene.decision.answers]
    scene.play("invade Poland").refuses("done")
    assert scene.decision.default["to"] == "Poland"
    scene.play("move 1 infantry from Germany to Poland", "done")


@pytest.mark.rule("6.14-first-impulse")
def test_germany_cannot_dodge_poland_by_sending_everything_elsewhere(either):
    scene, away = either("Germany", "combat-move", OPENING, round=1), "move 2 infantry from Germany to France"
    assert scene.refuses(away).rule == "waw-enhanced:6.14-first-impulse"
    scene.play("move 1 infantry from Germany to Poland", "move 1 infantry from Germany to France", "done")


def test_poland_need_not_be_attacked_again_or_later(enhanced):
    scene = enhanced("Germany", "combat-move", OPENING, round=1, dice=[6, 1])
    scene.play("move 1 infantry from Germany to Poland").until("noncombat-move").until("combat-move", "Germany")
    assert (scene.game.round, scene.view.owner("Poland")) == (1, "Neutral")
    scene.play("done")
    enhanced("Germany", "combat-move", OPENING, round=2).play("done")


@pytest.mark.rule("6.14-first-impulse")
def test_italy_attacks_only_neutrals_in_the_first_impulse(enhanced):
    scene = italian(
        enhanced, "combat-move", {"Libya": "Italy: 1 tank", "Italy": "Italy: 1 tank"}, round=1, out=["France"]
    )
    assert scene.refuses("move 1 tank from Libya to Egypt").rule == "waw-enhanced:6.14-first-impulse"
    assert scene.play("invade Balkans", "move 1 tank from Italy to Balkans", "done").view.owner("Balkans") == "Italy"


@pytest.mark.parametrize("falls", [True, False])
def test_italy_attacks_the_west_in_the_second_impulse_only_if_france_has_fallen(enhanced, falls):
    units = {"Germany": "Germany: 2 infantry", "Libya": "Italy: 2 infantry"}
    scene = enhanced("Germany", "combat-move", units, round=1, dice=[6] * 6)
    scene.play("move 1 infantry from Germany to Poland", *["move 1 infantry from Germany to France"] * falls, "done")
    scene.refuses("move 1 infantry from Libya to Egypt")
    scene.until("noncombat-move").until("combat-move", "Italy")
    assert scene.game.round == 1
    for goal in ("Egypt", "Algeria"):
        assert scene.decision.allows(f"move 1 infantry from Libya to {goal}") == falls


RAILWAY = {"Germany": "Germany: 4 infantry", "Italy": "Italy: 4 infantry"}


@pytest.mark.rule("6.15-italian-rail")
@pytest.mark.parametrize("german", [0, 1, 2])
def test_italy_has_what_germany_leaves_of_three_trains(either, german):
    scene = either("Germany", "noncombat-move", RAILWAY, owners={"Balkans": "Germany"})
    scene.play(*["rail 1 infantry from Germany to Rumania"] * german, "done")
    offers = [each["fields"]["units"]["total"]["most"] for each in scene.decision.answers if each["do"] == "rail"]
    assert offers == [3 - german]
    scene.refuses(f"rail {4 - german} infantry from Italy to Czech-Hungary")
    scene.play(f"rail {3 - german} infantry from Italy to Czech-Hungary")
    assert scene.at("Czech-Hungary") == f"Italy: {3 - german} infantry"


@pytest.mark.rule("6.15-italian-rail")
def test_germany_may_use_up_the_trains_for_a_turn(either):
    scene = either("Germany", "noncombat-move", RAILWAY, owners={"Balkans": "Germany"})
    scene.play("rail 3 infantry from Germany to Rumania", "done")
    assert "6.15" in str(scene.refuses("rail 1 infantry from Italy to Rumania"))
    scene.until("purchase", "Germany").until("noncombat-move", "Italy").play("rail 3 infantry from Italy to Rumania")


def test_italian_ships_stay_out_of_a_german_attack_until_france_falls(enhanced):
    units = {"Italy": "Germany: 1 bomber", "SZ14": "Italy: 1 battleship; Britain: 1 cruiser"}
    scene = enhanced("Germany", "combat-move", units, dice=[1, 6]).play("move 1 bomber from Italy to SZ14")
    assert scene.until("noncombat-move").rolls(side="attacker") == [[1]]
