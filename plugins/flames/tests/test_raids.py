"""Strategic bombing in both editions. Supplied dice go step by step, the attacker's first."""

import pytest

import grandfront
from grandfront.testing import Scene

ORIGINAL = grandfront.load("flames")
ADVANCED = grandfront.load("flames-advanced")
both_editions = pytest.mark.parametrize("rules", [ORIGINAL, ADVANCED], ids=["original", "advanced"])
HIT, MISS = [1], [6]
TENTH, NO_TENTH = [1], [10]


def setting(rules, raiders, target, dice=(), *, worth=10, cash=50, points=None, units=None):
    """UK aircraft are ready to raid France. In Advanced, the UK's strategic bombers have bombing 2.7 and air 1."""
    units = {"United Kingdom": f"UK: {raiders}"} | ({"France": f"Germany: {target}"} if target else {}) | (units or {})
    state = {"value": {"France": worth}} | ({"bomb_points": {"UK": points}} if points else {})
    return Scene(rules, "UK", "combat-move", units, dice=dice, cash={"Germany": cash}, state=state)


def raid(rules, raiders, target, dice=(), **keywords):
    scene = setting(rules, raiders, target, dice, **keywords)
    return scene.play(f"raid {raiders} from United Kingdom to France", "done")


def nuclear_raid(target, dice=(), raiders="1 bomber"):
    scene = setting(ADVANCED, raiders, target, dice, points=6)
    return scene.play(f"raid {raiders} from United Kingdom to France", "arm in France", "done")


def volleys(scene, *keys, step=None):
    fired = [event.data for event in scene.events if event.kind == "volley" and step in (None, event.data["step"])]
    return [tuple(volley[key] for key in keys) for volley in fired]


def bombs(scene):
    return [hits for (hits,) in volleys(scene, "hits", step="bombing")]


def damage(scene, power):
    units = scene.view.to_json()["units"]
    return sorted((unit["type"], unit["damage"]) for unit in units if unit["owner"] == power and unit.get("damage"))


def asked(scene):
    return scene.decision.kind, scene.decision.power


def cash_and_value(scene):
    return scene.view.cash("Germany"), scene.view.to_json()["spaces"]["France"]["value"]


def standing(scene):
    return scene.view.units("France").get("Germany", {})


def bomb_points(scene, power="UK"):
    return scene.view.to_json()["state"].get("bomb_points", {}).get(power, 0)


# Both editions


@pytest.mark.rule("raids")
@both_editions
def test_raids_come_before_other_battles(rules):
    target = "1 minor complex" if rules is ORIGINAL else "1 rail_1"
    units = {"SZ7": "UK: 1 cruiser", "SZ6": "Germany: 1 transport"}
    scene = setting(rules, "1 bomber", target, units=units)
    scene.play("move 1 cruiser from SZ7 to SZ6", "raid 1 bomber from United Kingdom to France", "done")
    assert scene.decision.kind != "battle"
    scene.until("noncombat-move")
    assert [event.data["battle"] for event in scene.events if event.kind == "battle"] == ["raid", "sea"]


@both_editions
def test_escorts_cannot_raid_alone(rules):
    scene = setting(rules, "1 fighter", "1 minor complex" if rules is ORIGINAL else "1 ic_1")
    with pytest.raises(grandfront.IllegalAction):
        scene.play("raid 1 fighter from United Kingdom to France", "done")


@both_editions
def test_friendly_land_cannot_be_raided(rules):
    factory = "1 minor complex" if rules is ORIGINAL else "1 ic_1"
    scene = setting(rules, "1 bomber", None, units={"Karelia S.S.R.": f"USSR: {factory}"})
    scene.refuses("raid 1 bomber from United Kingdom to Karelia")


def test_raiders_stay_out_of_the_battle_for_the_same_territory_and_defenders_keep_their_damage():
    units = {"United Kingdom": "UK: 1 bomber", "Italy": "UK: 1 tank", "France": "Germany: 1 tank, 1 fighter"}
    scene = Scene(ORIGINAL, "UK", "combat-move", units, owners={"Italy": "UK"}, dice=HIT * 2 + MISS * 13)
    scene.play("raid 1 bomber from United Kingdom to France", "move 1 tank from Italy to France", "done")
    assert volleys(scene, "step", "side")[2:] == [
        ("strafing", "defender"),
        ("main-combat", "attacker"),
        ("main-combat", "defender"),
    ]
    assert damage(scene, "Germany") == [("fighter", 2)]


# Original


@pytest.mark.rule("raids")
@pytest.mark.parametrize(("dice", "lost"), [([4, 6], 0), ([3, 4], 1), ([1, 3], 2)])
def test_a_bomber_takes_four_pus_and_a_point_of_value_for_each_die_of_three_or_less(dice, lost):
    assert cash_and_value(raid(ORIGINAL, "1 bomber", None, dice)) == (46, 10 - lost)


@pytest.mark.parametrize(("cash", "worth", "left"), [(50, 20, 38), (50, 5, 45), (3, 20, 0), (50, 0, 50)])
def test_the_pus_are_capped_by_the_treasury_and_the_territory(cash, worth, left):
    assert cash_and_value(raid(ORIGINAL, "3 bombers", None, MISS * 6, cash=cash, worth=worth)) == (left, worth)


def test_the_value_stops_at_zero_and_stays_there():
    scene = raid(ORIGINAL, "2 bombers", None, HIT * 4, worth=3).until("purchase", "USA")
    assert cash_and_value(scene) == (47, 0)


@pytest.mark.rule("raids")
@pytest.mark.parametrize(("factory", "dice"), [("major complex", 3), ("minor complex", 1)])
def test_a_complex_fires_its_air_value_and_land_units_do_not(factory, dice):
    scene = raid(ORIGINAL, "1 bomber", f"1 {factory}, 2 tanks", HIT * dice + MISS * 2)
    assert volleys(scene, "step", "dice") == [("facility-fire", HIT * dice)]
    assert (damage(scene, "UK"), cash_and_value(scene)) == ([("strategic_bomber", dice)], (46, 10))


@pytest.mark.rule("dogfight")
def test_every_aircraft_of_both_sides_joins_the_dogfight_for_one_round():
    scene = raid(ORIGINAL, "1 fighter, 1 dive bomber, 1 bomber", "1 fighter, 1 bomber, 1 minor complex", MISS * 17)
    assert volleys(scene, "step", "pool") == [("dogfight", 80), ("dogfight", 60), ("facility-fire", 10)]
    assert (asked(scene), cash_and_value(scene)) == (("noncombat-move", "UK"), (46, 10))


def test_allied_aircraft_in_the_territory_defend_it_too():
    units = {"France": "Germany: 1 bomber", "United Kingdom": "UK: 1 fighter; USA: 1 fighter"}
    scene = Scene(ORIGINAL, "Germany", "combat-move", units, dice=MISS * 12)
    scene.play("raid 1 bomber from France to United Kingdom", "done")
    assert volleys(scene, "side", "pool") == [("attacker", 20), ("defender", 80)]


def test_the_defender_allocates_and_a_bomber_that_is_shot_down_does_not_bomb():
    scene = raid(ORIGINAL, "1 fighter, 1 bomber", "1 fighter, 1 major complex", MISS * 6 + HIT * 9)
    assert asked(scene) == ("casualties", "Germany")
    scene.play("hit 4 strategic bomber")
    assert asked(scene) == ("casualties", "Germany")
    scene.play("hit 2 strategic bomber, 1 fighter")
    assert (scene.view.units("France")["UK"], cash_and_value(scene)) == ({"fighter": 1}, (50, 10))


def test_two_raids_of_a_turn_are_counted_apart():
    scene = setting(ORIGINAL, "3 bombers", None, MISS * 6)
    scene.play("raid 2 bombers from United Kingdom to France", "raid 1 bomber from United Kingdom to Germany", "done")
    assert scene.until("noncombat-move").view.cash("Germany") == 50 - 8 - 4


def test_a_raid_cannot_be_scorched():
    scene = Scene(ORIGINAL, "Germany", "combat-move", {"West Russia": "Germany: 1 bomber"}, dice=MISS * 2)
    assert asked(scene.play("raid 1 bomber from West Russia to Archangel", "done")) == ("noncombat-move", "Germany")


@pytest.mark.rule("raids")
def test_original_odds_count_the_pus_and_the_value():
    scene = setting(ORIGINAL, "1 bomber", "1 major complex").play("raid 1 bomber from United Kingdom to France")
    expected = {4: 1 / 4, 5: 1 / 2, 6: 1 / 4}
    assert scene.game.odds_at("France").damage == pytest.approx(expected)
    assert ORIGINAL.odds("1 bomber", "", raid=True, where="Germany").damage == pytest.approx(expected)


def test_original_odds_allow_for_interceptors_and_guns():
    # The bomber has 6 hit points, and faces the fighter's 4 dice and then the complex's 3.
    downed = (7 * 2**6 + 2**7) / 3**7
    odds = ORIGINAL.odds("1 bomber", "1 fighter", raid=True, where="Germany")
    through = 1 - downed
    assert odds.damage == pytest.approx({0: downed, 4: through / 4, 5: through / 2, 6: through / 4})
    assert (odds.attacker_wins, odds.attacker_loss) == pytest.approx((through, 18 * downed))


def test_original_odds_keep_to_the_treasury():
    scene = setting(ORIGINAL, "1 bomber", None, cash=1, worth=1).play("raid 1 bomber from United Kingdom to France")
    assert scene.game.odds_at("France").damage == pytest.approx({1: 1 / 4, 2: 3 / 4})


def test_original_odds_give_escorts_no_bombs():
    odds = ORIGINAL.odds("2 bombers, 1 fighter", "", raid=True, where="France")
    assert odds.damage == pytest.approx({8: 1 / 16, 9: 4 / 16, 10: 6 / 16, 11: 4 / 16, 12: 1 / 16})


# Advanced


@pytest.mark.rule("raids")
def test_twenty_five_damage_takes_a_level_four_ic_to_level_two():
    scene = raid(ADVANCED, "3 bombers", "1 ic_4", NO_TENTH + TENTH + NO_TENTH * 4).until("noncombat-move")
    assert (bombs(scene), standing(scene)) == ([9, 8, 8], {"ic_2": 1})


def test_leftover_damage_is_dropped_but_the_bombers_keep_theirs():
    scene = raid(ADVANCED, "1 bomber", "1 ic_4", TENTH * 6).until("noncombat-move")
    assert (bombs(scene), standing(scene)) == ([3, 3, 3], {"ic_4": 1})
    assert (damage(scene, "Germany"), damage(scene, "UK")) == ([], [("strategic_bomber", 6)])


def test_an_advanced_raid_takes_no_pus_or_value():
    assert cash_and_value(raid(ADVANCED, "4 bombers", "1 ic_4").until("noncombat-move")) == (50, 10)


def test_an_advanced_raid_needs_a_facility():
    setting(ADVANCED, "1 bomber", "1 infantry").refuses("raid 1 bomber from United Kingdom to France")


@pytest.mark.rule("dogfight")
@pytest.mark.rule("raids")
def test_each_round_is_dogfight_facility_fire_and_bombing():
    scene = raid(ADVANCED, "1 fighter, 1 bomber", "1 jet fighter, 2 ic_1, 1 mpc_1, 1 rail_1", NO_TENTH * 4)
    scene.play("hit 3 fighter", "hit 3 strategic bomber").until("retreat")
    round_one = [("dogfight", 28), ("dogfight", 36), ("facility-fire", 35), ("bombing", 27)]
    assert volleys(scene, "step", "pool") == round_one
    scene.play("stay")
    assert volleys(scene, "step", "pool")[4:6] == round_one[:2]


def test_thirty_damage_destroys_an_ic_at_level_zero():
    scene = raid(ADVANCED, "4 bombers", "1 ic_0", NO_TENTH * 6).until("noncombat-move")
    assert (bombs(scene), standing(scene)) == ([10, 10, 10], {})


def test_less_than_thirty_leaves_an_ic_at_level_zero_standing():
    scene = raid(ADVANCED, "3 bombers", "1 ic_0", (NO_TENTH + TENTH) * 3).until("noncombat-move")
    assert (bombs(scene), standing(scene)) == ([9, 9, 9], {"ic_0": 1})


def test_the_ten_that_take_the_last_level_do_not_count_towards_the_thirty():
    scene = raid(ADVANCED, "4 bombers", "1 ic_1", (NO_TENTH + TENTH) * 3).until("noncombat-move")
    assert (bombs(scene), standing(scene)) == ([11, 11, 11], {"ic_0": 1})


@pytest.mark.parametrize(("dice", "left"), [(NO_TENTH * 3, {"laboratory": 1}), (TENTH + NO_TENTH * 2, {})])
def test_it_takes_forty_to_destroy_the_laboratory(dice, left):
    scene = raid(ADVANCED, "5 bombers", "1 laboratory", dice).until("noncombat-move")
    assert (sum(bombs(scene)), standing(scene)) == (39 if left else 40, left)


@pytest.mark.parametrize("facility", ["mpc", "rail", "nuclear_centre"])
def test_other_facilities_lose_a_level_for_ten_and_then_vanish_which_ends_the_raid(facility):
    scene = raid(ADVANCED, "4 bombers", f"1 {facility}_2", NO_TENTH * 4).until("retreat")
    assert standing(scene) == {f"{facility}_1": 1}
    scene.play("stay")
    assert (standing(scene), asked(scene)) == ({}, ("noncombat-move", "UK"))


def test_the_raider_shares_its_hits_among_the_facilities():
    scene = raid(ADVANCED, "8 bombers", "1 ic_3, 1 rail_2, 1 laboratory, 1 infantry", NO_TENTH * 2)
    while asked(scene) == ("casualties", "Germany"):
        scene.play(scene.decision.default)
    assert asked(scene) == ("casualties", "UK")
    scene.refuses("hit 19 ic_3, 2 infantry")
    scene.refuses("hit 21 rail_2")
    scene.play("hit 10 ic_3, 10 rail_2, 1 laboratory")
    assert standing(scene) == {"infantry": 1, "ic_2": 1, "rail_1": 1, "laboratory": 1}


def test_the_raider_chooses_between_wrecking_one_ic_and_lowering_two_of_a_level():
    # 40 hits destroy one of them, or take both to level 0.
    scene = raid(ADVANCED, "15 bombers", "2 ic_1", NO_TENTH)
    assert asked(scene) == ("casualties", "UK")
    assert standing(scene.play("hit 10 ic_1, 30 ic_0")) == {"ic_1": 1}


def test_one_ic_of_two_at_a_level_can_be_bombed_to_destruction():
    scene = raid(ADVANCED, "15 bombers", "2 ic_1, 1 laboratory", NO_TENTH)
    assert standing(scene.play("hit 10 ic_1, 30 ic_0")) == {"ic_1": 1, "laboratory": 1}


def test_hits_named_for_one_facility_run_on_through_its_levels():
    scene = raid(ADVANCED, "8 bombers", "1 rail_3, 1 nuclear_centre_3", NO_TENTH)
    scene.play("hit 21 rail_3")
    assert standing(scene) == {"rail_1": 1, "nuclear_centre_3": 1}


def test_a_destroyed_facility_fired_in_that_round_and_not_in_the_next():
    scene = raid(ADVANCED, "4 bombers", "1 mpc_1, 1 rail_5", NO_TENTH * 3).play("hit 10 mpc_1", "stay")
    assert volleys(scene, "round", step="facility-fire") == [(1,)]


@pytest.mark.rule("raids")
def test_the_raider_may_break_off_after_a_round():
    scene = raid(ADVANCED, "4 bombers", "1 rail_5", TENTH).until("retreat").play("retreat")
    assert (bombs(scene), standing(scene), damage(scene, "Germany")) == ([11], {"rail_4": 1}, [])
    assert scene.play("move 4 bombers from France to United Kingdom").at("United Kingdom") == "UK: 4 strategic_bomber"


def test_the_raid_ends_unasked_after_the_third_round():
    scene = raid(ADVANCED, "1 bomber", "1 rail_5").play("stay", "stay")
    assert (len(bombs(scene)), asked(scene)) == (3, ("noncombat-move", "UK"))


def test_the_raid_ends_when_only_escorts_are_left():
    scene = raid(ADVANCED, "1 fighter, 1 bomber", "5 ic_1", NO_TENTH).play("hit 7 strategic bomber")
    assert (bombs(scene), asked(scene)) == ([], ("noncombat-move", "UK"))


def test_a_facility_that_was_bombed_is_captured_at_its_lower_level():
    units = {"United Kingdom": "UK: 4 bombers", "Italy": "UK: 1 infantry", "France": "Germany: 1 rail_5"}
    scene = Scene(ADVANCED, "UK", "combat-move", units, owners={"Italy": "UK"}, dice=NO_TENTH * 3)
    scene.play("raid 4 bombers from United Kingdom to France", "move 1 infantry from Italy to France", "done")
    assert scene.until("noncombat-move").view.units("France") == {
        "UK": {"infantry": 1, "strategic_bomber": 4, "rail_2": 1}
    }


@pytest.mark.rule("raids")
def test_advanced_odds_count_the_levels_lost_over_three_rounds():
    # Five bombers score 13.5 a round, so they fall short of 40 only if all three d10s miss.
    scene = setting(ADVANCED, "5 bombers", "1 rail_5").play("raid 5 bombers from United Kingdom to France")
    assert scene.game.odds_at("France").damage == pytest.approx({3: 1 / 8, 4: 7 / 8})


def test_advanced_odds_count_destruction_as_a_level():
    scene = setting(ADVANCED, "5 bombers", "1 laboratory").play("raid 5 bombers from United Kingdom to France")
    assert scene.game.odds_at("France").damage == pytest.approx({0: 1 / 8, 1: 7 / 8})


def test_advanced_odds_allow_for_the_guns():
    # Karelia's IC needs 7 hits to down a bomber, and scores at most 6. Three bombers with no tech score 7.2 a round.
    odds = ADVANCED.odds("3 bombers", "", raid=True, where="Karelia")
    assert odds.damage == pytest.approx({2: 1})
    # Germany's four ICs score 6 a round, so a lone bomber bombs once, for less than a level.
    odds = ADVANCED.odds("1 bomber", "", raid=True, where="Germany")
    assert (odds.damage, odds.attacker_loss) == ({0: pytest.approx(1)}, pytest.approx(22))


@pytest.mark.parametrize(("variant", "price"), [("", 5), ("numbers.raid_damage_price = 8", 8)])
def test_advanced_odds_give_damage_in_levels_and_losses_in_pus(tmp_path, variant, price):
    (path := tmp_path / "house.toml").write_text(f"units.fighter.air = 0\n{variant}")
    rules = grandfront.load("flames-advanced", [path])
    odds = rules.odds("3 bombers", "", raid=True, where="Karelia")
    assert (odds.damage, odds.defender_loss) == (pytest.approx({2: 1}), pytest.approx(2 * price))
    # Three bombers have 2.7 in the air, so a weak fighter, at 10 PUs, is down by the second round.
    odds = rules.odds("3 bombers", "1 fighter", raid=True, where="Karelia")
    assert (odds.damage, odds.defender_loss) == (pytest.approx({2: 1}), pytest.approx(10 + 2 * price))


def test_a_bomber_that_bombs_and_is_shot_down_in_a_later_round_got_through():
    # Italy's ICs score 4 or 5 a round, so a flying wing bombs twice, for 5 each, before its 12 hit points are gone.
    odds = ADVANCED.odds("1 flying wing", "", raid=True, where="Italy")
    assert odds.damage == pytest.approx({1: 1})
    assert odds.attacker_wins == pytest.approx(1)


def test_odds_in_mid_raid_allow_for_the_hits_so_far():
    scene = raid(ADVANCED, "5 bombers", "1 laboratory", NO_TENTH).until("retreat")
    assert scene.game.odds_at().damage == pytest.approx({0: 1 / 4, 1: 3 / 4})


# Nuclear bombs


@pytest.mark.rule("nuclear-weapons")
def test_nuclear_centres_yield_a_bomb_point_for_each_level():
    units = {"Eastern United States": "USA: 1 nuclear_centre_3", "Western United States": "USA: 1 nuclear_centre_1"}
    scene = Scene(ADVANCED, "USA", "purchase", units).until("combat-move")
    assert bomb_points(scene, "USA") == 4


def armed_in_play(target, dice=()):
    """The US saves up for a bomb, and sends it to France."""
    units = {
        "Eastern United States": "USA: 1 nuclear_centre_3",
        "Western United States": "USA: 1 nuclear_centre_3",
        "United Kingdom": "USA: 1 bomber",
        "France": f"Germany: {target}",
    }
    scene = Scene(ADVANCED, "USA", "purchase", units, dice=dice).until("combat-move")
    assert bomb_points(scene, "USA") == 6
    return scene.play("raid 1 bomber from United Kingdom to France", "arm in France", "done")


@pytest.mark.rule("nuclear-weapons")
def test_six_points_arm_a_bomber_that_adds_sixty_damage_once():
    scene = armed_in_play("1 ic_10", NO_TENTH * 6).until("noncombat-move")
    assert (bombs(scene), standing(scene), bomb_points(scene, "USA")) == ([2, 2, 2], {"ic_4": 1}, 0)


def test_a_bomb_and_the_ordinary_bombs_add_up():
    # 60 and 10 take four levels and then the IC itself.
    scene = nuclear_raid("1 ic_4", NO_TENTH * 2, raiders="4 bombers").until("noncombat-move")
    assert (bombs(scene), standing(scene)) == ([10], {})


def test_a_bomb_may_be_shared_among_facilities():
    scene = nuclear_raid("1 rail_5, 1 laboratory", NO_TENTH * 3).play("hit 40 laboratory, 20 rail_5")
    assert standing(scene.until("noncombat-move")) == {"rail_3": 1}


def test_a_bomb_is_lost_with_its_bomber():
    scene = nuclear_raid("5 ic_1", NO_TENTH).until("noncombat-move")
    assert (standing(scene), bomb_points(scene)) == ({"ic_1": 5}, 0)


def test_the_defender_may_single_out_the_armed_bomber():
    scene = nuclear_raid("5 ic_1", NO_TENTH * 2, raiders="2 bombers")
    (armed,) = [unit["id"] for unit in scene.view.to_json()["units"] if "armed" in unit.get("flags", ())]
    scene.play(f"hit 7 strategic bomber using #{armed}").until("retreat")
    assert standing(scene) == {"ic_1": 5}


def test_arming_takes_six_points_and_an_unarmed_raider():
    flight = "raid 1 bomber from United Kingdom to France"
    poor = setting(ADVANCED, "1 bomber", "1 ic_4", points=5).play(flight)
    assert poor.refuses("arm in France").code == "cannot-afford"
    rich = setting(ADVANCED, "1 bomber", "1 ic_4", points=12)
    rich.refuses("arm in France")
    rich.play(flight, "arm in France").refuses("arm in France")
    assert bomb_points(rich) == 6


def test_a_bomber_is_unarmed_on_its_next_raid():
    scene = nuclear_raid("1 ic_10", NO_TENTH * 12).until("combat-move", "UK")
    home = next(unit["space"] for unit in scene.view.to_json()["units"] if unit["type"] == "strategic_bomber")
    scene.play(f"raid 1 bomber from {home} to France", "done").until("noncombat-move")
    assert standing(scene) == {"ic_4": 1}


def test_the_odds_of_a_raid_count_its_bomb():
    scene = setting(ADVANCED, "1 bomber", "1 ic_10", points=6)
    scene.play("raid 1 bomber from United Kingdom to France", "arm in France")
    assert scene.game.odds_at("France").damage == pytest.approx({6: 1})


@pytest.mark.parametrize("target", ["1 ic_4, 1 rail_5", "2 ic_1", "1 ic_2, 1 ic_1", "2 rail_2, 1 mpc_3"])
def test_the_default_share_of_bombs_is_among_the_listed_answers(target):
    scene = raid(ADVANCED, "10 bombers", target, NO_TENTH * 3).until("casualties", "UK")
    (answer,), default = scene.decision.answers, scene.decision.default["units"]
    most = answer["fields"]["units"]["most"]
    assert sum(default.values()) == 27 and all(hits <= most.get(kind, 0) for kind, hits in default.items())
