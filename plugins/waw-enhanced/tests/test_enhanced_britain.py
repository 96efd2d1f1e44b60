"""Chapter 8: neutrals, the fall of Britain, Vichy, and the defence of the United Kingdom."""

import pytest

COLONIES = ("Algeria", "French West Africa", "French Equatorial Africa", "Madagascar", "Syria", "Indo-China")
COMMONWEALTH = ("Eastern Canada", "Western Canada", "Australia", "New Zealand", "South Africa", "India")


@pytest.fixture(params=["whole", "alone"])
def either(request, enhanced, alone):
    """Scenes under the whole variant, and then under only the clause that the test is marked with."""
    return enhanced if request.param == "whole" else alone(*request.node.get_closest_marker("rule").args)


def listed(scene, verb, field):
    fields = (each["fields"] for each in scene.decision.answers if each["do"] == verb)
    return {choice for each in fields for choice in each[field]["choices"]}


def cash(scene, *powers):
    return [scene.view.cash(power) for power in powers]


@pytest.mark.rule("8.1-neutrals")
def test_britain_and_france_spare_neutrals_once_germany_has_fallen(either):
    units = {"France": "Britain: 2 tanks; France: 1 tank", "Czech-Hungary": "Germany: 1 tank"}
    scene = either("Britain", "combat-move", units)
    assert scene.decision.allows("invade Spain")
    scene.play("move 1 tank from France to Germany").until("purchase", "US")
    for power in ("Britain", "France"):
        assert scene.until("combat-move", power).refuses("invade Spain").rule == "waw-enhanced:8.1-neutrals"
        assert not listed(scene, "invade", "space")
        scene.refuses("move 1 tank from France to Spain")


@pytest.mark.rule("8.1-neutrals")
def test_vichy_and_the_dutch_are_spared_too(either):
    units = {"Sudan": "Britain: 1 tank"}
    owners = {"Germany": "USSR", "French Equatorial Africa": "Vichy", "France": "Germany"}
    scene = either("Britain", "combat-move", units, owners=owners, wars=["Germany-USSR"], out=["France"])
    for space in ("French Equatorial Africa", "Belgian Congo"):
        assert scene.refuses(f"invade {space}").rule == "waw-enhanced:8.1-neutrals"


def test_other_powers_may_still_invade_and_britain_may_still_influence(enhanced):
    units = {"Caucasus": "USSR: 1 tank", "Manchuria": "Japan: 1 tank"}
    scene = enhanced("USSR", "combat-move", units, owners={"Germany": "USSR"}, wars=["Germany-USSR"])
    scene.play("invade Persia").until("combat-move", "Japan").play("invade Mongolia")
    scene.until("politics", "Britain").play("influence Saudi Arabia")


def london_falls(scenes, **more):
    units = {"SZ6": "Germany: 1 transport, 1 infantry"}
    scene = scenes("Germany", "combat-move", units, cash={"Germany": 0, "Britain": 20}, **more)
    return scene.play("move 1 infantry from SZ6 to United Kingdom")


@pytest.mark.rule("8.2-british-fall")
def test_britain_pays_nothing_and_its_new_capital_gains_nothing(either):
    scene = london_falls(either).until("capital")
    assert cash(scene, "Germany", "Britain") == [0, 20]
    assert listed(scene, "capital", "space") == set(COMMONWEALTH) - {"Western Canada"}
    scene.play("capital India")
    assert scene.at("India") == ""
    assert cash(scene.until("purchase", "US"), "Britain") == [20 + 29 - 8]


@pytest.mark.rule("8.2-british-fall")
def test_britain_builds_on_in_exile(either):
    scene = london_falls(either).until("purchase", "Britain").play("buy 6 infantry").until("placement", "Britain")
    assert scene.play("place 2 infantry in Australia").at("Australia") == "Britain: 2 infantry"


def homeless(scenes, keeping=(), **more):
    owners = {space: "Japan" for space in ("United Kingdom", *COMMONWEALTH) if space not in keeping}
    units = {"Burma": "Britain: 1 tank, 1 factory", "India": "Japan: 1 infantry", "SZ12": "Britain: 1 cruiser"}
    return scenes("Britain", "purchase", units, owners=owners, wars=["Japan-Britain"], cash={"Britain": 20}, **more)


def test_with_the_commonwealth_lost_britain_may_build_and_retake_a_home_country(enhanced):
    scene = homeless(enhanced, dice=[3, 6]).play("buy 1 tank").until("combat-move", "Britain")
    scene.play("move 1 tank from Burma to India").until("purchase", "US")
    assert (scene.at("India"), scene.at("Burma")) == ("Britain: 1 tank", "Britain: 1 tank, 1 factory")
    assert cash(scene, "Britain") == [20 - 5 + 29 - 8 - 3 - 1 - 2 - 1 - 2]


def test_if_it_fails_its_cash_goes_to_the_bank(enhanced):
    scene = homeless(enhanced, dice=[4, 2]).until("combat-move", "Britain")
    scene.play("move 1 tank from Burma to India").until("purchase", "US")
    assert cash(scene, "Britain", "Germany", "Italy", "Japan") == [0, 21, 9, 20]
    assert (scene.at("SZ12"), scene.view.owner("Egypt")) == ("", None)


@pytest.mark.parametrize("home", ["United Kingdom", "Western Canada", "New Zealand"])
def test_one_home_country_is_enough(enhanced, home):
    assert homeless(enhanced, [home]).until("purchase", "US").at("SZ12") == "Britain: 1 cruiser"


def armistice(scenes, dice, units=None, **more):
    """The dice are for the colonies in the order of COLONIES, and then for each fleet."""
    more.setdefault("cash", {"Germany": 0, "Britain": 20, "France": 0})
    scene = scenes("Germany", "combat-move", {"Germany": "Germany: 1 tank"} | (units or {}), dice=dice, **more)
    return scene.play("move 1 tank from Germany to France").until("noncombat-move")


@pytest.mark.rule("8.5-vichy-fleet")
@pytest.mark.parametrize(
    ("dice", "due"), [([6] * 6, 6), ([3, 4] * 3, 6), ([1, 2, 3, 4, 5, 6], 8), ([6] * 5 + [2], 8), ([1] * 6, 13)]
)
def test_britain_pays_for_france_and_the_marked_land(either, dice, due):
    assert cash(armistice(either, dice), "Germany", "Britain") == [due, 20 - due]


@pytest.mark.rule("8.5-vichy-fleet")
@pytest.mark.parametrize(("british", "french", "after"), [(0, 20, [13, 7, 0]), (4, 3, [7, 0, 0])])
def test_the_french_treasury_passes_to_britain_which_pays_what_it_can(either, british, french, after):
    scene = armistice(either, [1] * 6, cash={"Germany": 0, "Britain": british, "France": french})
    assert cash(scene, "Germany", "Britain", "France") == after


@pytest.mark.rule("8.5-vichy-fleet")
def test_britain_pays_only_once(either):
    scene = armistice(either, [1] * 6).until("purchase", "Germany").until("purchase", "USSR")
    assert cash(scene, "Britain") == [20 - 13 + 29]


@pytest.mark.rule("8.5-vichy-fleet")
def test_each_fleet_has_its_own_die(either):
    zones = ("SZ7", "SZ12", "SZ13", "SZ17", "SZ23", "SZ36")
    scene = armistice(either, [6] * 6 + [1, 2, 3, 4, 5, 6], dict.fromkeys(zones, "France: 1 transport, 1 cruiser"))
    owners = ["Germany", None, "Vichy", "Vichy", "Vichy", "Britain"]
    assert [scene.at(zone) for zone in zones] == [f"{each}: 1 transport, 1 cruiser" if each else "" for each in owners]


@pytest.mark.rule("8.5-vichy-fleet")
def test_a_fleet_that_turns_german_sails_the_next_turn(either):
    scene = armistice(either, [6] * 6 + [1], {"SZ13": "France: 1 battleship"})
    scene.refuses("move 1 battleship from SZ13 to SZ14")
    scene.until("purchase", "Germany").until("noncombat-move").play("move 1 battleship from SZ13 to SZ14")
    assert scene.at("SZ14") == "Germany: 1 battleship"


def vichy(scenes, power, phase, units, owners=None, **more):
    owners = dict.fromkeys(COLONIES, "Vichy") | {"France": "Germany"} | (owners or {})
    return scenes(power, phase, units, owners=owners, out=["France"], **more)


GARRISONS = {"Algeria": "Vichy: 1 infantry, 1 fighter", "Indo-China": "Vichy: 1 infantry", "SZ17": "Vichy: 1 cruiser"}


@pytest.mark.rule("8.6-vichy")
@pytest.mark.parametrize("ally", ["Britain", "US"])
def test_the_liberation_removes_vichys_troops_and_divides_its_land(either, ally):
    scene = vichy(either, ally, "combat-move", GARRISONS | {"SZ7": f"{ally}: 1 transport, 1 tank"}, wars=["Germany-US"])
    scene.play("move 1 tank from SZ7 to France").until("noncombat-move")
    assert [scene.view.owner(space) for space in ("France", *COLONIES)] == ["Britain"] * 6 + ["Japan"]
    assert [scene.at(space) for space in GARRISONS] == ["", "", "Britain: 1 cruiser"]


@pytest.mark.rule("8.6-vichy")
def test_only_the_land_beside_japans_goes_to_japan(either):
    owners = {"Thailand": "Britain", "Sudan": "Japan"}
    scene = vichy(either, "Britain", "combat-move", {"SZ7": "Britain: 1 transport, 1 tank"}, owners)
    scene.play("move 1 tank from SZ7 to France").until("noncombat-move")
    assert [space for space in COLONIES if scene.view.owner(space) != "Britain"] == ["French Equatorial Africa"]
    assert scene.view.owner("French Equatorial Africa") == "Japan"


@pytest.mark.rule("8.6-vichy")
def test_germany_recruits_where_a_land_path_leads_to_france(either):
    scene = vichy(either, "Germany", "purchase", {}, {"Turkey": "Germany"}, cash={"Germany": 10})
    assert listed(scene, "recruit", "in") == {"Syria"}
    for order in ("1 in Algeria", "1 in France", "1 in Turkey", "2 in Syria"):
        assert scene.refuses(f"recruit {order}").rule == "waw-enhanced:8.6-vichy"
    scene.play("recruit 1 in Syria")
    assert (scene.at("Syria"), cash(scene, "Germany")) == ("Vichy: 1 infantry", [7])
    scene.refuses("recruit 1 in Syria")
    assert not listed(scene, "recruit", "in")
    scene.play("done").until("purchase", "Germany").play("recruit 1 in Syria")


@pytest.mark.rule("8.6-vichy")
def test_a_path_by_sea_needs_axis_or_vichy_ships_and_no_allied_one(either):
    def may(fleet, **more):
        scene = vichy(either, "Germany", "purchase", {"SZ13": fleet} if fleet else {}, **more)
        assert scene.decision.allows("recruit 1 in Algeria") == ("Algeria" in listed(scene, "recruit", "in"))
        return scene.decision.allows("recruit 1 in Algeria")

    assert "Algeria" in listed(vichy(either, "Germany", "purchase", {"SZ13": "Vichy: 1 cruiser"}), "recruit", "in")
    assert may("Germany: 1 submarine")
    assert not may("")
    assert not may("Vichy: 1 cruiser; Britain: 1 submarine")
    assert not may("Vichy: 1 cruiser", owners={"France": "Britain"})
    assert not may("Vichy: 1 cruiser", cash={"Germany": 2})


def test_only_germany_commands_vichy(enhanced):
    units = {"SZ13": "Vichy: 1 cruiser", "French West Africa": "Vichy: 1 infantry"}
    scene = vichy(enhanced, "Germany", "purchase", units)
    scene.until("purchase", "Italy").refuses("recruit 1 in Algeria")
    for power in ("Italy", "Japan", "Britain"):
        scene.until("noncombat-move", power).refuses(
            "redeploy 1 infantry from French West Africa to French Equatorial Africa"
        )


@pytest.mark.rule("8.6-vichy")
def test_vichy_troops_march_to_other_vichy_land_once_a_turn(either):
    scene = vichy(
        either, "Germany", "noncombat-move", {"French West Africa": "Vichy: 2 infantry", "Algeria": "Vichy: 1 tank"}
    )
    assert listed(scene, "redeploy", "to") == {"French Equatorial Africa"}
    for trip in ("1 tank from Algeria to Libya", "1 infantry from French West Africa to Algeria"):
        assert scene.refuses(f"redeploy {trip}").rule == "waw-enhanced:8.6-vichy"
    scene.play("redeploy 1 infantry from French West Africa to French Equatorial Africa")
    assert scene.at("French Equatorial Africa") == "Vichy: 1 infantry"
    scene.refuses("redeploy 1 infantry from French Equatorial Africa to French West Africa")


@pytest.mark.rule("8.6-vichy")
def test_a_vichy_transport_carries_one_load_as_far_as_it_can_sail(either):
    units = {"Algeria": "Vichy: 3 infantry, 1 tank", "SZ13": "Vichy: 1 transport"}
    scene = vichy(either, "Germany", "noncombat-move", units)
    assert listed(scene, "redeploy", "to") == {"Syria", "French West Africa"}
    for load in ("3 infantry from Algeria to Syria", "1 infantry, 1 tank from Algeria to Syria"):
        scene.refuses(f"redeploy {load}")
    scene.refuses("redeploy 1 infantry from Algeria to French Equatorial Africa")
    scene.play("redeploy 2 infantry from Algeria to Syria")
    assert (scene.at("Syria"), scene.at("SZ15")) == ("Vichy: 2 infantry", "Vichy: 1 transport")
    scene.refuses("redeploy 1 infantry from Algeria to French West Africa")


@pytest.mark.rule("8.6-vichy")
def test_a_vichy_transport_cannot_pass_a_british_suez(enhanced):
    units = {"Syria": "Vichy: 1 infantry", "SZ15": "Vichy: 1 transport"}
    scene = vichy(enhanced, "Germany", "noncombat-move", units)
    assert listed(scene, "redeploy", "to") == {"Algeria"}
    scene.refuses("redeploy 1 infantry from Syria to Madagascar")


def test_vichy_troops_use_no_german_transport(enhanced):
    scene = vichy(
        enhanced, "Germany", "noncombat-move", {"Algeria": "Vichy: 1 infantry", "SZ13": "Germany: 1 transport"}
    )
    scene.refuses("redeploy 1 infantry from Algeria to Syria")


FLEETS = {"SZ12": "Vichy: 1 cruiser", "SZ13": "Vichy: 1 transport, 1 battleship", "SZ17": "Vichy: 1 cruiser"}


@pytest.mark.rule("8.6-vichy")
@pytest.mark.parametrize("marker", [0, 1])
def test_an_axis_capture_scuttles_the_ships_beside_it(either, marker):
    units = FLEETS | {"Libya": "Germany: 1 tank"}
    scene = vichy(either, "Germany", "combat-move", units, state={"german_marker": {"Algeria": marker}})
    scene.play("invade Algeria", "move 1 tank from Libya to Algeria").until("noncombat-move")
    assert scene.view.owner("Algeria") == "Germany"
    assert [scene.at(zone) for zone in FLEETS] == ["", "", "Vichy: 1 cruiser"]


@pytest.mark.rule("8.6-vichy")
def test_japans_occupation_of_indo_china_scuttles_too(either):
    units = {"Thailand": "Japan: 1 infantry", "Indo-China": "Vichy: 1 infantry", "SZ36": "Vichy: 1 cruiser"}
    scene = vichy(either, "Japan", "purchase", units).until("combat-move")
    scene.play("move 1 infantry from Thailand to Indo-China", "done")
    assert (scene.view.owner("Indo-China"), scene.at("SZ36")) == ("Japan", "")


@pytest.mark.parametrize(("power", "dice"), [("Britain", [1, 6]), ("Germany", [6, 1])])
def test_neither_an_allied_capture_nor_a_failed_attack_scuttles(enhanced, power, dice):
    units = FLEETS | {"Libya": f"{power}: 1 tank", "Algeria": "Vichy: 1 infantry"}
    scene = vichy(enhanced, power, "combat-move", units, {"Libya": power}, dice=dice)
    scene.play("invade Algeria", "move 1 tank from Libya to Algeria").until("noncombat-move")
    assert {zone: scene.at(zone) for zone in FLEETS} == FLEETS


@pytest.mark.rule("8.10-home-defence")
@pytest.mark.parametrize(("unit", "figure"), [("infantry", 2), ("fighter", 4)])
def test_the_british_defend_at_home_as_anywhere(either, unit, figure):
    units = {"SZ6": "Germany: 2 transports, 3 infantry", "United Kingdom": f"Britain: 2 {unit}"}
    scene = either("Germany", "combat-move", units, dice=[1, 1, 1, figure, figure + 1])
    scene.play("move 3 infantry from SZ6 to United Kingdom").until("noncombat-move")
    assert scene.at("United Kingdom") == "Germany: 2 infantry"


@pytest.mark.rule("8.10-home-defence")
@pytest.mark.parametrize(("unit", "figure"), [("infantry", 2), ("fighter", 4)])
def test_the_odds_of_an_invasion_agree(either, unit, figure):
    odds = either.rules.odds("1 tank", f"1 {unit}", attacker="Germany", defender="Britain", where="United Kingdom")
    misses = 1 - figure / 6
    assert odds.attacker_wins == pytest.approx(misses / 2 / (1 - misses / 2))
