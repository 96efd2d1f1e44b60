"""Chapter 10: Soviet pressure, spending, factories, the capital and partisans."""

import pytest

EAST = ["Germany-USSR"]
PRESSURE = "waw-enhanced:10.1-soviet-pressure"


@pytest.fixture(params=["whole", "alone"])
def either(request, enhanced, alone):
    """Scenes under the whole variant, and then under only the clause that the test is marked with."""
    return enhanced if request.param == "whole" else alone(*request.node.get_closest_marker("rule").args)


def listed(scene, verb, field):
    fields = (each["fields"] for each in scene.decision.answers if each["do"] == verb)
    return {choice for each in fields for choice in each[field]["choices"]}


@pytest.mark.rule("10.1-soviet-pressure")
@pytest.mark.parametrize(("die", "owner"), [(1, "Neutral"), (2, "Neutral"), (3, "Germany"), (6, "Germany")])
def test_pressure_on_rumania_costs_4_and_works_on_1_or_2(either, die, owner):
    scene = either("USSR", "politics", {"Rumania": "Germany: 2 infantry"}, dice=[die], cash={"USSR": 4, "Germany": 0})
    scene.play("influence Rumania")
    assert (scene.view.owner("Rumania"), scene.at("Rumania")) == (owner, f"{owner}: 2 infantry")
    assert (scene.view.cash("USSR"), scene.view.cash("Germany")) == (0, 0)
    scene.until("purchase", "Germany").until("purchase", "USSR")
    usual = 19 if scene.view.owner("Italy") == "Italy" else 25
    assert scene.view.cash("Germany") == usual - 3 * (owner == "Neutral")


@pytest.mark.rule("10.1-soviet-pressure")
def test_other_axis_units_leave_a_neutral_rumania_and_nothing_is_forfeited(enhanced):
    units = {"Rumania": "Germany: 3 infantry, 1 tank; Italy: 1 infantry", "Balkans": "Germany: 2 infantry"}
    scene = enhanced("USSR", "politics", units, dice=[1], owners={"Balkans": "Germany"}).play("influence Rumania")
    assert (scene.decision.kind, scene.decision.power) == ("withdrawal", "Germany")
    scene.play("withdraw to Czech-Hungary").until("purchase")
    after = ["Neutral: 2 infantry", "Germany: 1 infantry, 1 tank", "Italy: 1 infantry", "Germany: 2 infantry"]
    assert [scene.at(space) for space in ("Rumania", "Czech-Hungary", "Italy", "Balkans")] == after


@pytest.mark.rule("10.1-soviet-pressure")
@pytest.mark.parametrize("more", [{"cash": {"USSR": 3}}, {"wars": EAST}, {"owners": {"Rumania": "Neutral"}}])
def test_pressure_on_rumania_needs_cash_peace_and_a_german_rumania(either, more):
    scene = either("USSR", "politics", **more)
    assert listed(scene, "influence", "space") == {"Mongolia"}
    assert scene.refuses("influence Rumania").rule == PRESSURE


@pytest.mark.rule("10.1-soviet-pressure")
def test_rumania_cannot_be_attacked_for_a_fee(either):
    scene = either("USSR", "combat-move", {"Ukraine": "USSR: 1 tank"}, cash={"USSR": 30})
    scene.refuses("invade Rumania")
    scene.refuses("move 1 tank from Ukraine to Rumania")


WINTER = {"Karelia": "USSR: 3 infantry, 1 fighter", "Finland": "Neutral: 3 infantry"}


@pytest.mark.rule("10.1-soviet-pressure")
@pytest.mark.parametrize("wars", [[], ["Japan-USSR"]])
def test_finland_is_closed_after_round_1(either, wars):
    scene = either("USSR", "combat-move", WINTER, round=2, wars=wars)
    assert scene.refuses("invade Finland").rule == PRESSURE
    assert "Finland" not in listed(scene, "invade", "space")
    scene.refuses("move 1 infantry from Karelia to Finland")


@pytest.mark.rule("10.1-soviet-pressure")
def test_the_attack_on_finland_lasts_one_round_of_battle(either):
    scene = either("USSR", "combat-move", WINTER, round=1, dice=[1, 6, 6, 6, 1, 6, 6])
    scene.play("invade Finland", "move 3 infantry, 1 fighter from Karelia to Finland", "done")
    scene.play("lose 1 infantry")
    assert scene.decision.kind == "noncombat-move"
    scene.until("purchase", "Japan")
    assert (scene.at("Karelia"), scene.at("Finland")) == ("USSR: 2 infantry, 1 fighter", "Neutral: 2 infantry")
    assert (scene.view.owner("Finland"), len(scene.rolls())) == ("Neutral", 2)


@pytest.mark.rule("10.1-soviet-pressure")
def test_a_landing_in_finland_lasts_one_round_too(either):
    units = {"SZ4": "USSR: 1 transport, 2 infantry", "Finland": "Neutral: 1 infantry"}
    scene = either("USSR", "combat-move", units, round=1, dice=[6, 6, 6, 1, 1, 6])
    scene.play("invade Finland", "move 2 infantry from SZ4 to Finland").until("purchase", "Japan")
    assert (scene.at("Finland"), scene.at("Karelia")) == ("Neutral: 1 infantry", "USSR: 2 infantry")


@pytest.mark.rule("10.1-soviet-pressure")
def test_the_odds_in_finland_are_those_of_one_round(either):
    scene = either("USSR", "combat-move", {"Karelia": "USSR: 1 infantry", "Finland": "Neutral: 1 tank"}, round=1)
    scene.play("invade Finland", "move 1 infantry from Karelia to Finland")
    assert scene.game.odds_at("Finland").attacker_wins == pytest.approx(1 / 6 * 4 / 6)


def test_finland_may_be_won_in_that_round(enhanced):
    scene = enhanced("USSR", "combat-move", WINTER, round=1, dice=[1, 1, 1, 6, 6, 6])
    scene.play("invade Finland", "move 3 infantry from Karelia to Finland").until("purchase", "Japan")
    assert (scene.view.owner("Finland"), scene.at("Finland")) == ("USSR", "USSR: 3 infantry")


def test_at_war_with_germany_the_battle_for_finland_goes_on(enhanced):
    scene = enhanced("USSR", "combat-move", WINTER, round=4, wars=EAST, dice=[6] * 6 + [1, 1, 1, 6, 6, 6])
    scene.play("invade Finland", "move 3 infantry from Karelia to Finland", "done", "stay")
    assert scene.view.owner("Finland") == "USSR"


@pytest.mark.rule("10.1-soviet-pressure")
@pytest.mark.parametrize(("die", "owner"), [(1, "USSR"), (2, "USSR"), (3, "Neutral")])
@pytest.mark.parametrize("wars", [[], EAST])
def test_mongolia_is_won_on_1_or_2_for_nothing(either, die, owner, wars):
    scene = either("USSR", "politics", {"Mongolia": "Neutral: 1 infantry"}, dice=[die], wars=wars)
    scene.play("influence Mongolia")
    assert (scene.view.owner("Mongolia"), scene.at("Mongolia")) == (owner, f"{owner}: 1 infantry")
    assert scene.view.cash("USSR") == 28
    scene.refuses("influence Mongolia")
    scene.until("purchase", "Japan").until("purchase", "Germany").until("noncombat-move").play("done")
    while scene.decision.power != "USSR":
        scene.play("done")
    assert scene.decision.allows("influence Mongolia") == (owner == "Neutral")


BORDER = {"Belorussia": "USSR: 2 infantry", "Karelia": "USSR: 1 infantry"}


@pytest.mark.rule("10.1-soviet-pressure")
@pytest.mark.parametrize(("first", "second"), [("Rumania", "Mongolia"), ("Mongolia", "Rumania")])
def test_even_a_failed_roll_is_the_turns_one_aggression(either, first, second):
    scene = either("USSR", "politics", BORDER, round=5, dice=[6]).play(f"influence {first}")
    assert scene.refuses(f"influence {second}").rule == PRESSURE
    assert scene.until("combat-move").refuses("invade East Poland").rule == PRESSURE
    assert not listed(scene, "invade", "space")


@pytest.mark.rule("10.1-soviet-pressure")
def test_a_neutral_ussr_invades_one_territory_a_turn(either):
    scene = either("USSR", "combat-move", BORDER, round=1).play("invade East Poland")
    for space in ("Baltic States", "Finland"):
        assert scene.refuses(f"invade {space}").rule == PRESSURE
        scene.refuses(f"move 1 infantry from Karelia to {space}")
    scene.play("done").until("combat-move", "USSR").play("invade Baltic States")


def test_war_lifts_the_limit_on_aggression(enhanced):
    scene = enhanced("USSR", "politics", BORDER, round=3, dice=[6]).play("influence Mongolia", "declare-war Germany")
    scene.until("combat-move").play("invade East Poland", "invade Baltic States", "invade Finland")


def shopping(scenes, phase="purchase", **more):
    return scenes("USSR", phase, {"Russia": "USSR: 1 factory"}, cash={"USSR": 40}, **more)


@pytest.mark.rule("10.2-soviet-spending")
def test_the_ussr_at_peace_spends_16_on_units(either):
    scene = shopping(either)
    most = next(each["fields"]["units"]["most"] for each in scene.decision.answers if each["do"] == "buy")
    assert (most["infantry"], most["tank"], most.get("bomber"), most.get("carrier", 0)) == (5, 3, 1, 0)
    for order in ("4 infantry, 1 tank", "1 factory, 6 infantry"):
        assert scene.refuses(f"buy {order}").rule == "waw-enhanced:10.2-soviet-spending"
    scene.play("buy 2 tanks", "buy 2 infantry")
    assert scene.refuses("buy 1 infantry").rule == "waw-enhanced:10.2-soviet-spending"
    scene.play("done").until("purchase", "USSR").play("buy 1 bomber")


@pytest.mark.rule("10.2-soviet-spending")
@pytest.mark.parametrize(
    "orders", [["1 factory, 5 infantry"], ["1 factory", "5 infantry"], ["5 infantry", "1 factory"]]
)
def test_a_factory_is_no_military_unit(either, orders):
    scene = shopping(either).play(*(f"buy {order}" for order in orders))
    assert scene.view.cash("USSR") == 40 - 15 - 5 * 3
    assert scene.refuses("buy 1 infantry").rule == "waw-enhanced:10.2-soviet-spending"


@pytest.mark.rule("10.2-soviet-spending")
def test_factories_are_offered_as_far_as_the_cash_goes(either):
    def most(scene):
        offers = (each["fields"]["units"]["most"] for each in scene.decision.answers if each["do"] == "buy")
        return max(offer.get("factory", 0) for offer in offers)

    scene = shopping(either)
    assert (most(scene), most(scene.play("buy 5 infantry"))) == (2, 1)


@pytest.mark.rule("10.2-soviet-spending")
def test_research_and_diplomacy_are_not_counted(either):
    scene = shopping(either, "politics", dice=[1] * 3)
    if scene.decision.kind == "politics":
        scene.play("influence Rumania")
    scene.until("purchase").play("research 2", "buy 1 bomber")


@pytest.mark.rule("10.2-soviet-spending")
def test_the_limit_goes_by_neither_income_nor_round(either):
    scene = shopping(either, round=9, owners=dict.fromkeys(("Turkey", "Poland", "Norway", "Sweden"), "USSR"))
    scene.refuses("buy 6 infantry")


def test_a_war_with_either_major_power_lifts_the_limit(enhanced):
    for war in ("Germany-USSR", "Japan-USSR"):
        shopping(enhanced, wars=[war]).play("buy 6 tanks")
    shopping(enhanced, "politics", round=3).play("declare-war Germany").until("purchase").play("buy 6 tanks")


@pytest.mark.rule("10.4-no-war-bonus")
def test_a_german_attack_brings_the_ussr_nothing(either):
    scene = either("Germany", "combat-move", {"Rumania": "Germany: 1 tank"}, round=4, cash={"USSR": 5})
    scene.play("declare-war USSR", "move 1 tank from Rumania to Ukraine").until("purchase", "USSR")
    assert scene.view.cash("USSR") == 5


@pytest.mark.rule("10.5-moving-factories")
def test_a_factory_moves_one_territory(either):
    scene = either("USSR", "noncombat-move", {"Karelia": "USSR: 1 factory"})
    assert scene.refuses("move 1 factory from Karelia to Urals").rule == "waw-enhanced:10.5-moving-factories"
    assert set(scene.game.reach("Karelia", "factory", phase="noncombat")) == {"Archangel", "Belorussia"}
    assert listed(scene, "move", "to") == {"Archangel", "Belorussia"}
    scene.refuses("rail 1 factory from Karelia to Urals")
    scene.play("move 1 factory from Karelia to Archangel").refuses("move 1 factory from Archangel to Urals")


@pytest.mark.rule("10.5-moving-factories")
def test_a_factory_that_moves_builds_again_only_next_turn(either):
    scene = either("USSR", "purchase", {"Karelia": "USSR: 1 factory", "Russia": "USSR: 1 factory"}, wars=EAST)
    scene.play("buy 1 infantry, 1 tank, 1 transport").until("noncombat-move")
    scene.play("move 1 factory from Karelia to Archangel", "done")
    assert scene.refuses("place 1 tank in Archangel").rule == "waw-enhanced:10.5-moving-factories"
    for order in ("1 tank in Karelia", "1 transport in SZ4"):
        scene.refuses(f"place {order}")
    scene.play("place 1 infantry in Archangel", "place 1 tank in Russia")
    scene.until("purchase", "USSR").play("buy 1 tank").until("placement").play("place 1 tank in Archangel")


def moscow_falls(scenes, **more):
    units = {"Belorussia": "Germany: 1 infantry", "Russia": "USSR: 1 factory"} | more.pop("units", {})
    owners, cash = {"Belorussia": "Germany"}, {"Germany": 0, "USSR": 0}
    scene = scenes("Germany", "combat-move", units, wars=EAST, owners=owners, cash=cash, **more)
    return scene.play("move 1 infantry from Belorussia to Russia").until("capital").play("capital Novosibirsk")


@pytest.mark.rule("10.6-soviet-capital")
def test_russia_is_worth_6_to_its_conqueror(either):
    scene = moscow_falls(either).until("purchase", "USSR")
    assert scene.view.cash("Germany") == (19 if scene.view.owner("Italy") == "Italy" else 25) + 1 + 6


@pytest.mark.rule("10.6-soviet-capital")
def test_the_new_capital_gains_no_value_and_no_factory(either):
    scene = moscow_falls(either)
    assert scene.at("Novosibirsk") == ""
    assert scene.until("purchase", "Japan").view.cash("USSR") == 28 - 1 - 6


def test_freeing_russia_changes_no_value(enhanced):
    scene = moscow_falls(enhanced, units={"Urals": "USSR: 1 tank"}, dice=[1, 6]).until("combat-move", "USSR")
    scene.play("move 1 tank from Urals to Russia").until("purchase", "Japan")
    assert scene.view.cash("USSR") == 28 - 1


def rising(scenes, units=None, owners=None, wars=EAST):
    return scenes("USSR", "purchase", units, owners=owners, wars=wars)


# With these garrisons, Japan holds no empty Chinese land.
GARRISONS = {"Manchuria": "Japan: 1 infantry", "Kiangsu": "Japan: 1 infantry"}


@pytest.mark.rule("10.7-partisans")
def test_two_partisans_link_up_and_one_does_not(either):
    owners = {"Ukraine": "Germany", "Karelia": "Germany"}
    scene = rising(either, {"Ukraine": "USSR: 1 partisan", "Karelia": "USSR: 1 partisan"}, owners)
    scene.play("buy 1 partisan").until("placement").play("place 1 partisan in Ukraine").until("purchase", "Japan")
    assert (scene.view.owner("Ukraine"), scene.at("Ukraine")) == ("USSR", "USSR: 1 infantry")
    assert (scene.view.owner("Karelia"), scene.at("Karelia")) == ("Germany", "USSR: 1 partisan")


@pytest.mark.rule("10.7-partisans")
@pytest.mark.parametrize(
    ("space", "owner"), [("Balkans", "Germany"), ("Manchuria", "Japan"), ("Yunnan", "Japan"), ("Tibet", "Japan")]
)
def test_one_partisan_a_turn_rises_in_empty_land_abroad(either, space, owner):
    scene = rising(either, {key: army for key, army in GARRISONS.items() if key != space}, {space: owner})
    scene.refuses("buy 2 partisans")
    scene.play("buy 1 partisan").until("placement")
    assert listed(scene, "place", "in") == {space}
    scene.play(f"place 1 partisan in {space}").until("purchase", "Japan")
    assert (scene.view.owner(space), scene.at(space)) == (owner, "USSR: 1 partisan")


@pytest.mark.rule("10.7-partisans")
def test_soviet_land_the_balkans_and_china_each_raise_one(enhanced):
    scene = rising(enhanced, owners={"Ukraine": "Germany", "Balkans": "Italy"})
    scene.refuses("buy 4 partisans")
    scene.play("buy 3 partisans").until("placement").refuses("place 2 partisans in Balkans")
    scene.play("place 1 partisan in Manchuria").refuses("place 1 partisan in Kiangsu")
    scene.play("place 1 partisan in Balkans", "place 1 partisan in Ukraine")


@pytest.mark.parametrize(
    ("units", "owners"),
    [
        ({}, {}),
        ({"Balkans": "Germany: 1 infantry"}, {"Balkans": "Germany"}),
        ({"Balkans": "Italy: 1 fighter"}, {"Balkans": "Germany"}),
        ({"Manchuria": "Japan: 1 fighter"}, {}),
        ({}, {"Poland": "Germany", "Mongolia": "Japan", "Kwangtung": "Japan", "Yunnan": "Germany"}),
    ],
)
def test_no_partisan_rises_in_garrisoned_or_other_land(enhanced, units, owners):
    rising(enhanced, GARRISONS | units, owners).refuses("buy 1 partisan")


@pytest.mark.rule("10.7-partisans")
@pytest.mark.parametrize(("space", "holder"), [("Balkans", "Germany"), ("Manchuria", "Japan")])
def test_partisans_abroad_need_no_war_and_start_none(either, space, holder):
    scene = rising(either, owners={space: holder}, wars=[])
    for _ in range(2):
        scene.until("purchase", "USSR").play("buy 1 partisan").until("placement").play(f"place 1 partisan in {space}")
    scene.until("purchase", "Japan")
    assert (scene.view.owner(space), scene.at(space)) == ("USSR", "USSR: 1 infantry")
    assert not [event for event in scene.events if event.kind == "war"]


@pytest.mark.rule("10.7-partisans")
@pytest.mark.parametrize(
    ("power", "start", "space"),
    [
        ("China", "Hupeh", "Kiangsu"),
        ("US", "Hupeh", "Kiangsu"),
        ("Britain", "India", "Tibet"),
        ("USSR", "Buryatia", "Manchuria"),
    ],
)
def test_an_ally_that_enters_removes_the_partisan_and_china_gets_the_land(either, power, start, space):
    wars = [*EAST, "Japan-US", "Japan-Britain", "Japan-USSR"]
    scene = rising(either, {start: f"{power}: 1 infantry"}, {space: "Japan"}, wars).play("buy 1 partisan")
    scene.until("placement").play(f"place 1 partisan in {space}").until("combat-move", power)
    assert scene.at(space) == "USSR: 1 partisan"
    scene.play(f"move 1 infantry from {start} to {space}").until("noncombat-move")
    assert (scene.view.owner(space), scene.at(space)) == ("China", f"{power}: 1 infantry")


def communists(scenes, units, wars=(), dice=()):
    scene = scenes("USSR", "purchase", units, wars=[*EAST, *wars], dice=dice)
    for _ in range(2):
        scene.until("purchase", "USSR").play("buy 1 partisan").until("placement").play("place 1 partisan in Kiangsu")
    scene.until("purchase", "Japan")
    assert (scene.view.owner("Kiangsu"), scene.at("Kiangsu")) == ("USSR", "USSR: 1 infantry")
    return scene


@pytest.mark.rule("10.7-partisans")
def test_only_china_may_win_back_communist_land(either):
    units = {"Hupeh": "China: 2 infantry; US: 1 tank; Britain: 1 tank"}
    scene = communists(either, units, ["Japan-US", "Japan-Britain"], [1, 6, 6])
    for power in ("Britain", "US"):
        scene.until("combat-move", power).refuses("invade Kiangsu")
        scene.refuses("move 1 tank from Hupeh to Kiangsu")
    assert "Kiangsu" in listed(scene.until("combat-move", "China"), "invade", "space")
    scene.play("invade Kiangsu", "move 2 infantry from Hupeh to Kiangsu").until("purchase", "Germany")
    assert (scene.view.owner("Kiangsu"), scene.at("Kiangsu")) == ("China", "China: 2 infantry")


@pytest.mark.rule("10.7-partisans")
def test_a_failed_chinese_attack_leaves_the_communists_in_place(either):
    scene = communists(either, {"Hupeh": "China: 1 infantry"}, dice=[6, 1]).until("combat-move", "China")
    scene.play("invade Kiangsu", "move 1 infantry from Hupeh to Kiangsu").until("purchase", "Germany")
    assert (scene.view.owner("Kiangsu"), scene.at("Kiangsu")) == ("USSR", "USSR: 1 infantry")


@pytest.mark.rule("10.7-partisans")
def test_japan_attacks_communist_land_without_a_war(either):
    scene = communists(either, {"Manchuria": "Japan: 2 tanks"}, dice=[1, 6]).until("combat-move")
    scene.refuses("move 1 tank from Manchuria to Buryatia")
    scene.play("move 1 tank from Manchuria to Kiangsu", "done")
    assert (scene.view.owner("Kiangsu"), scene.at("Kiangsu")) == ("Japan", "Japan: 1 tank")


def test_china_may_not_attack_other_soviet_land(enhanced):
    scene = enhanced("US", "combat-move", {"Chinghai": "China: 1 infantry"}, wars=EAST).until("combat-move", "China")
    scene.refuses("invade Kazakh")
