"""Land and sea battles with scripted dice. Supplied dice go step by step, the attacker's first."""

import pytest

import grandfront
from grandfront.testing import Scene

ORIGINAL = grandfront.load("flames")
ADVANCED = grandfront.load("flames-advanced")
ADVANCED_D6 = grandfront.load("flames-advanced", options={"dice": "d6"})
both_editions = pytest.mark.parametrize("rules", [ORIGINAL, ADVANCED], ids=["original", "advanced"])
HIT, MISS = [1], [6]
NO_TENTH = [10]


def on_land(rules, attack, defend, dice=()):
    """The UK attacks Japan in Burma. In Advanced, both have level 1 of the aircraft tracks."""
    units = {"India": f"UK: {attack}", "Burma": f"Japan: {defend}"}
    scene = Scene(rules, "UK", "combat-move", units, owners={"Burma": "Japan"}, dice=dice)
    return scene.play(f"move {attack} from India to Burma", "done")


def at_sea(rules, attack, defend, dice=(), based=None):
    """The UK attacks Germany in SZ8, with ships from SZ7 and the aircraft that are `based` in Britain."""
    starts = {"SZ7": attack, "United Kingdom": based}
    units = {space: f"UK: {army}" for space, army in starts.items() if army}
    scene = Scene(rules, "UK", "combat-move", units | {"SZ8": f"Germany: {defend}"}, dice=dice)
    return scene.play(*(f"move {army} from {space} to SZ8" for space, army in starts.items() if army), "done")


def volleys(scene, *keys, round=1):
    fired = [event.data for event in scene.events if event.kind == "volley" and event.data["round"] == round]
    return [tuple(volley[key] for key in keys) for volley in fired]


def damage(scene, power):
    units = scene.view.to_json()["units"]
    return sorted((unit["type"], unit["damage"]) for unit in units if unit["owner"] == power and unit.get("damage"))


def ids(scene, power, kind):
    return [unit["id"] for unit in scene.view.to_json()["units"] if (unit["owner"], unit["type"]) == (power, kind)]


def asked(scene):
    return scene.decision.kind, scene.decision.power


def outcomes(scene):
    return [event.data["outcome"] for event in scene.events if event.kind == "battle-end"]


def value(scene, space):
    return scene.view.to_json()["spaces"][space]["value"]


# Dice


@pytest.mark.rule("main-combat")
def test_original_rolls_a_die_for_each_point_and_hits_on_four_or_less():
    scene = on_land(ORIGINAL, "2 tanks", "2 tanks", [1, 2, 3, 4, 5, 6, 5, 5, 6, 6, 4, 5])
    assert volleys(scene, "side", "dice", "hits") == [
        ("attacker", [1, 2, 3, 4, 5, 6], 4),
        ("defender", [5, 5, 6, 6, 4, 5], 1),
    ]


@pytest.mark.rule("main-combat")
@pytest.mark.parametrize(("die", "hits"), [(1, 4), (2, 3), (10, 3)])
def test_a_pool_of_three_and_a_tenth_scores_a_fourth_hit_only_on_a_one(die, hits):
    scene = on_land(ADVANCED, "3 light infantry, 1 infantry", "2 blockhouses", [die])
    assert volleys(scene, "pool", "dice", "hits") == [(31, [die], hits), (30, [], 3)]


def test_a_pool_of_three_and_a_tenth_scores_four_one_time_in_ten():
    odds = ADVANCED.odds("3 light infantry, 1 infantry", "5 artillery")
    assert odds.defender_survivors == pytest.approx({1: 0.1, 2: 0.9})


def test_whole_points_need_no_dice():
    scene = on_land(ADVANCED, "3 infantry", "2 blockhouses")
    assert volleys(scene, "dice", "hits") == [([], 3), ([], 3)]


def test_with_d6_each_hit_of_a_pool_is_an_original_die():
    scene = on_land(ADVANCED_D6, "3 light infantry", "2 blockhouses", [1, 4, 5, 3, 6, 5, 4])
    assert volleys(scene, "dice", "hits") == [([1, 4, 5, 3], 2), ([6, 5, 4], 1)]


def test_with_d6_a_missed_tenth_adds_no_die():
    scene = on_land(ADVANCED_D6, "3 light infantry", "2 blockhouses", [2, 4, 5, 6, 5, 4])
    assert volleys(scene, "dice", "hits") == [([2, 4, 5], 1), ([6, 5, 4], 1)]


def test_one_infantry_against_one():
    odds = ORIGINAL.odds("1 infantry", "1 infantry")
    assert (odds.attacker_wins, odds.defender_wins, odds.draw) == pytest.approx((11 / 32, 11 / 32, 5 / 16), abs=1e-12)


# The steps of a round


@pytest.mark.rule("dogfight")
@pytest.mark.rule("strafing")
@pytest.mark.rule("main-combat")
def test_a_land_round_is_dogfight_strafing_and_main_combat():
    scene = on_land(ORIGINAL, "1 tank, 1 dive bomber", "1 infantry, 1 fighter", MISS * 15)
    assert volleys(scene, "step", "side", "pool") == [
        ("dogfight", "attacker", 20),
        ("dogfight", "defender", 40),
        ("strafing", "attacker", 40),
        ("strafing", "defender", 10),
        ("main-combat", "attacker", 30),
        ("main-combat", "defender", 10),
    ]


@pytest.mark.rule("dogfight")
@pytest.mark.rule("strafing")
@pytest.mark.rule("main-combat")
def test_a_naval_round_is_dogfight_strafing_escorts_subs_and_capital_ships():
    fleet = "1 submarine, 1 destroyer, 1 cruiser, 1 battleship, 1 carrier, 1 fighter"
    scene = at_sea(ORIGINAL, fleet, fleet, MISS * 60).until("retreat")
    steps = {"dogfight": 40, "strafing": 10, "escorts": 50, "subs": 30, "capital-ships": 80}
    expected = [(step, side, pool) for step, pool in steps.items() for side in ("attacker", "defender")]
    assert volleys(scene, "step", "side", "pool") == expected


@pytest.mark.rule("dogfight")
def test_aircraft_shoot_each_other_down_at_once_and_then_do_not_strafe():
    scene = on_land(ORIGINAL, "1 infantry, 1 fighter", "1 infantry, 1 fighter", HIT * 8 + MISS * 2)
    assert volleys(scene, "step") == [("dogfight",)] * 2 + [("main-combat",)] * 2
    assert scene.at("Burma") == "Japan: 1 infantry; UK: 1 infantry"


@pytest.mark.rule("dogfight")
def test_an_advanced_dogfight_pools_the_air_values():
    scene = on_land(ADVANCED, "3 fighters", "1 infantry, 1 dive bomber", [4, 9]).until("noncombat-move")
    assert volleys(scene, "step", "pool", "hits")[:2] == [("dogfight", 54, 6), ("dogfight", 9, 1)]


def test_spare_hits_of_a_dogfight_are_lost():
    scene = on_land(ORIGINAL, "2 fighters", "1 infantry, 1 fighter", HIT * 8 + MISS * 7)
    assert (scene.at("Burma"), damage(scene, "Japan")) == ("Japan: 1 infantry; UK: 2 fighter", [])


@pytest.mark.rule("strafing")
def test_a_land_unit_that_is_strafed_to_death_does_not_fire():
    scene = on_land(ORIGINAL, "1 infantry, 1 dive bomber", "1 infantry, 1 artillery", HIT + MISS * 5)
    assert asked(scene) == ("casualties", "UK")
    scene.play("hit 1 artillery")
    assert volleys(scene, "step", "side", "pool")[-1] == ("main-combat", "defender", 10)


@pytest.mark.rule("strafing")
@pytest.mark.parametrize(
    ("hits", "answer"),
    [("3 destroyer", 10), ("3 battleship", 40), ("1 destroyer, 2 battleship", 50), ("2 transport, 1 destroyer", 10)],
)
def test_only_the_ships_that_are_hit_fire_back(hits, answer):
    scene = at_sea(ORIGINAL, None, "2 destroyers, 1 battleship, 1 transport", HIT * 4 + MISS * 20, "1 dive bomber")
    assert asked(scene) == ("casualties", "UK")
    scene.play(f"hit {hits}")
    assert volleys(scene, "side", "pool", "hits") == [("attacker", 30, 3), ("defender", answer, 1)]
    assert damage(scene, "UK") == [("dive_bomber", 1)]


def test_ships_that_are_missed_do_not_fire_back():
    scene = at_sea(ORIGINAL, None, "1 battleship", MISS * 3, "1 dive bomber")
    assert volleys(scene, "side") == [("attacker",)]


@pytest.mark.rule("strafing")
def test_a_ship_that_is_sunk_by_strafing_still_fires_back_and_its_owner_picks_the_aircraft():
    scene = at_sea(ORIGINAL, None, "1 destroyer", HIT * 5, "1 fighter, 1 dive bomber")
    assert asked(scene) == ("casualties", "Germany")
    scene.play("hit 1 fighter")
    assert (outcomes(scene), damage(scene, "UK")) == (["attacker_wins"], [("fighter", 1)])


def test_hits_spread_over_two_ships_of_a_type_draw_fire_from_both():
    scene = at_sea(ORIGINAL, None, "2 cruisers, 1 transport", HIT * 3 + MISS * 4, "1 dive bomber")
    first, second = ids(scene, "Germany", "cruiser")
    scene.play(f"hit 3 cruiser using #{first}, #{second}")
    assert volleys(scene, "side", "pool")[1] == ("defender", 40)
    assert damage(scene, "Germany") == [("cruiser", 1), ("cruiser", 2)]


def test_a_ship_that_was_hit_in_an_earlier_round_does_not_fire_back():
    scene = at_sea(ORIGINAL, None, "1 cruiser", HIT + MISS * 7, "1 dive bomber").play("stay")
    assert volleys(scene, "side", round=2) == [("attacker",)]


@pytest.mark.rule("strafing")
def test_advanced_ships_answer_strafing_with_their_air_values():
    scene = at_sea(ADVANCED, None, "1 battleship", NO_TENTH, "1 torpedo bomber")
    assert volleys(scene, "side", "pool", "hits") == [("attacker", 20, 2), ("defender", 20, 2)]
    assert damage(scene, "UK") == [("torpedo_bomber", 2)]


def test_land_units_cannot_hit_aircraft():
    odds = ORIGINAL.odds("1 fighter", "3 tanks")
    assert (odds.attacker_wins, odds.captures) == pytest.approx((1, 0))


def test_the_dead_of_main_combat_fire_before_they_leave():
    scene = on_land(ORIGINAL, "1 artillery", "1 artillery", HIT * 6)
    assert (outcomes(scene), scene.at("Burma")) == (["draw"], "")


def test_a_sub_that_escorts_sink_does_not_fire():
    scene = at_sea(ORIGINAL, "2 destroyers", "1 submarine", HIT * 7)
    assert (volleys(scene, "side"), outcomes(scene)) == ([("attacker",)], ["attacker_wins"])


def test_a_battleship_that_subs_sink_does_not_fire():
    scene = at_sea(ORIGINAL, "6 submarines, 1 transport", "1 battleship", HIT * 30)
    assert (volleys(scene, "step"), outcomes(scene)) == ([("subs",)], ["attacker_wins"])


# Allocation


def test_the_firer_allocates_and_must_place_every_hit():
    scene = on_land(ORIGINAL, "1 dive bomber", "1 infantry, 1 artillery, 1 tank", HIT * 4)
    assert asked(scene) == ("casualties", "UK")
    for wrong in ("hit 3 tank", "hit 4 tank, 1 infantry", "hit 2 artillery, 2 tank", "hit 4 dive bomber"):
        scene.refuses(wrong)
    scene.play("hit 3 tank, 1 infantry")
    assert damage(scene, "Japan") == [("infantry", 1), ("tank", 3)]


def test_by_default_hits_go_on_the_dearest_for_each_hit_point():
    scene = on_land(ORIGINAL, "1 dive bomber", "1 infantry, 1 artillery, 1 tank", HIT * 4).until("retreat")
    assert (scene.view.units("Burma")["Japan"], damage(scene, "Japan")) == ({"infantry": 1, "tank": 1}, [("tank", 3)])


def test_the_default_goes_by_the_hit_points_that_are_left():
    scene = on_land(ORIGINAL, "1 dive bomber", "1 infantry, 1 tank", (HIT + MISS * 3) * 2)
    scene.play("hit 1 infantry", "stay").until("retreat")
    # With its MP, the wounded infantry is worth 3 a point, and the tank 2.
    assert (scene.view.units("Burma")["Japan"], damage(scene, "Japan")) == ({"tank": 1}, [])


def test_hits_on_a_type_finish_one_unit_before_the_next():
    scene = on_land(ORIGINAL, "2 tanks", "3 tanks", HIT * 5 + MISS * 10).until("retreat")
    assert (scene.view.units("Burma")["Japan"], damage(scene, "Japan")) == ({"tank": 2}, [("tank", 1)])


@pytest.mark.rule("target-order")
@pytest.mark.parametrize(
    ("hits", "left", "hurt"),
    [
        (1, {"infantry": 1, "artillery": 1, "tank": 1}, [("infantry", 1)]),
        (5, {"artillery": 1, "tank": 1}, [("tank", 3)]),
        (6, {"artillery": 1}, []),
    ],
)
def test_main_combat_destroys_infantry_then_tanks_then_artillery(hits, left, hurt):
    scene = on_land(ORIGINAL, "2 tanks", "1 infantry, 1 artillery, 1 tank", HIT * hits + MISS * 13).until("retreat")
    assert (scene.view.units("Burma")["Japan"], damage(scene, "Japan")) == (left, hurt)


@pytest.mark.rule("target-order")
def test_blockhouses_and_infantry_shield_the_tanks():
    scene = on_land(ADVANCED, "3 artillery", "1 infantry, 1 blockhouse, 1 light tank", NO_TENTH)
    assert asked(scene) == ("casualties", "UK")
    assert "target-order" in str(scene.refuses("hit 2 infantry, 3 blockhouse, 1 light tank"))
    scene.play("hit 1 infantry, 5 blockhouse")
    assert damage(scene, "Japan") == [("infantry", 1)]


@pytest.mark.rule("target-order")
@pytest.mark.parametrize(
    ("attack", "dice"),
    [
        ("2 cruisers", HIT * 5 + MISS * 3),
        ("2 submarines", MISS * 2 + HIT * 5 + MISS),
        ("1 battleship", MISS * 2 + HIT * 5 + MISS * 3),
    ],
)
def test_ships_hit_transports_last(attack, dice):
    scene = at_sea(ORIGINAL, attack, "1 destroyer, 1 transport", dice).until("retreat")
    assert (scene.view.units("SZ8")["Germany"], damage(scene, "Germany")) == ({"transport": 1}, [("transport", 1)])


def test_aircraft_may_sink_a_transport_beside_its_escort_and_the_cargo_goes_down():
    scene = at_sea(ORIGINAL, None, "1 destroyer, 1 transport, 1 tank", HIT * 3, "1 dive bomber")
    scene.play("hit 3 transport")
    assert scene.view.units("SZ8")["Germany"] == {"destroyer": 1}


def test_a_blockhouse_cannot_join_an_attack_in_the_odds():
    assert ADVANCED.odds("1 infantry, 1 blockhouse", "1 infantry").draw == pytest.approx(1)


def test_allied_defenders_fire_as_one_pool():
    units = {"Yunnan": "Japan: 2 tanks", "Burma": "UK: 1 infantry; USA: 1 artillery"}
    scene = Scene(ORIGINAL, "Japan", "combat-move", units, owners={"Yunnan": "Japan"}, dice=MISS * 10)
    scene.play("move 2 tanks from Yunnan to Burma", "done")
    assert volleys(scene, "side", "pool") == [("attacker", 60), ("defender", 40)]


# Submarines


def test_aircraft_that_include_subs_and_roll_five_hits_allocate_two():
    scene = at_sea(ORIGINAL, None, "1 submarine, 1 cruiser", HIT * 5 + MISS * 3, "2 dive bombers")
    assert asked(scene) == ("hunt", "UK")
    scene.play("hunt")
    scene.refuses("hit 2 submarine, 3 cruiser")
    scene.play("hit 1 submarine, 1 cruiser")
    assert damage(scene, "Germany") == [("cruiser", 1), ("submarine", 1)]


def test_aircraft_that_leave_subs_out_keep_all_their_hits_for_surface_ships():
    scene = at_sea(ORIGINAL, None, "1 submarine, 1 cruiser", HIT * 5 + MISS * 3, "2 dive bombers").play("hold")
    assert damage(scene, "Germany") == [("cruiser", 5)]


def test_the_choice_to_hunt_comes_before_the_dice_and_again_each_round():
    scene = at_sea(ORIGINAL, None, "1 submarine, 1 cruiser", MISS * 6, "1 dive bomber")
    assert (scene.rolls(), str(scene.decision.default)) == ([], "hold")
    scene.play("hunt", "stay")
    assert asked(scene) == ("hunt", "UK")


def test_an_original_pool_hunts_whole_or_not_at_all():
    scene = at_sea(ORIGINAL, "2 destroyers", "1 submarine, 1 cruiser")
    with pytest.raises(grandfront.IllegalAction):
        scene.play("hunt 1 destroyer")


def test_defending_escorts_may_hunt_too():
    scene = at_sea(ORIGINAL, "1 submarine, 1 carrier", "2 destroyers", HIT * 4 + MISS * 3)
    assert asked(scene) == ("hunt", "Germany")
    scene.play("hunt", "hit 2 submarine")
    assert scene.view.units("SZ8")["UK"] == {"carrier": 1}


@pytest.mark.rule("target-order")
def test_escorts_that_include_subs_sink_them_before_transports():
    scene = at_sea(ORIGINAL, "2 cruisers", "1 submarine, 1 transport", HIT * 6).play("hunt")
    assert asked(scene) == ("retreat", "UK")
    assert (scene.view.units("SZ8")["Germany"], damage(scene, "Germany")) == ({"transport": 1}, [("transport", 1)])


def test_with_no_surface_ship_left_escorts_hunt_unasked():
    scene = at_sea(ORIGINAL, "1 cruiser", "1 submarine", HIT * 3 + MISS * 3)
    assert (asked(scene), damage(scene, "Germany")) == (("retreat", "UK"), [("submarine", 1)])


def test_advanced_escorts_split_between_a_naval_and_an_anti_sub_pool():
    scene = at_sea(ADVANCED, "2 destroyers, 1 cruiser", "1 submarine, 1 carrier", [4]).play("hunt 2 destroyers")
    assert sorted(volleys(scene, "pool", "hits")) == [(20, 2), (24, 3)]
    # The third anti-sub hit has no target.
    assert (scene.view.units("SZ8")["Germany"], damage(scene, "Germany")) == ({"carrier": 1}, [("carrier", 2)])


def test_advanced_aircraft_split_their_fire_too():
    scene = at_sea(ADVANCED, None, "1 submarine, 1 transport", (), "3 torpedo bombers").play("hunt 2 torpedo bombers")
    assert sorted(volleys(scene, "pool", "hits")) == [(20, 2), (20, 2)]
    assert (scene.view.units("SZ8")["Germany"], damage(scene, "Germany")) == ({"transport": 1}, [("transport", 2)])


def test_only_units_of_the_step_may_join_its_anti_sub_pool():
    scene = at_sea(ADVANCED, "1 destroyer, 1 battleship", "1 submarine, 1 carrier")
    scene.refuses("hunt 1 battleship")
    scene.refuses("hunt 2 destroyers")


@both_editions
@pytest.mark.parametrize("attack", ["1 submarine", "1 battleship"])
def test_subs_and_capital_ships_cannot_hit_subs(rules, attack):
    assert rules.odds(attack, "1 submarine").defender_left == pytest.approx({"submarine": 1})


# Damage


def test_damaged_units_fire_at_full_value():
    scene = on_land(ORIGINAL, "1 tank", "1 tank", HIT * 6 + MISS * 6).play("stay")
    assert volleys(scene, "pool", round=2) == [(30,), (30,)]


def test_damage_lasts_until_the_turn_ends_and_then_heals_on_both_sides():
    scene = on_land(ORIGINAL, "1 tank", "1 tank", HIT * 5 + MISS).play("retreat").until("noncombat-move")
    assert (damage(scene, "Japan"), damage(scene, "UK")) == ([("tank", 3)], [("tank", 2)])
    scene.until("purchase", "USA")
    assert (damage(scene, "Japan"), damage(scene, "UK")) == ([], [])


def test_the_log_tells_of_damage_in_good_english():
    scene = on_land(ORIGINAL, "1 infantry", "1 infantry", HIT + MISS)
    (told,) = told_damage(scene)
    assert not told.startswith("A infantry")


def told_damage(scene):
    return [str(event) for event in scene.events if event.kind == "damage"]


@pytest.mark.parametrize(("attackers", "told"), [(30, []), (31, ["An infantry of Japan is damaged: 1 of 2."])])
def test_damage_is_told_only_of_a_unit_that_survives_the_hits(attackers, told):
    assert told_damage(on_land(ADVANCED, f"{attackers} infantry", "30 infantry")) == told


def test_hits_that_go_to_and_fro_are_told_once_for_each_survivor():
    scene = at_sea(ORIGINAL, "1 battleship", "2 destroyers, 1 cruiser", MISS * 7 + HIT * 6 + MISS * 2)
    first, second = (unit["id"] for unit in scene.view.to_json()["units"] if unit["type"] == "destroyer")
    scene.play(f"hit 6 destroyers using #{first}, #{second}")
    assert told_damage(scene) == ["A destroyer of Germany is damaged: 2 of 4."]


# Ending a battle


@pytest.mark.rule("retreat")
@both_editions
def test_the_attacker_retreats_with_all_units_to_a_space_that_one_came_from(rules):
    units = {"India": "UK: 2 infantry", "Yunnan": "UK: 1 infantry", "Burma": "Japan: 3 infantry"}
    owners = dict.fromkeys(("Yunnan", "French Indo-China Thailand"), "UK") | {"Burma": "Japan"}
    scene = Scene(rules, "UK", "combat-move", units, owners=owners, dice=HIT * 6)
    scene.play("move 2 infantry from India to Burma", "move 1 infantry from Yunnan to Burma", "done")
    while scene.decision.kind == "casualties":
        scene.play(scene.decision.default)
    assert asked(scene) == ("retreat", "UK")
    scene.refuses("retreat to French Indo-China Thailand")
    scene.play("retreat to Yunnan")
    assert (scene.at("Yunnan"), scene.at("Burma")) == ("UK: 2 infantry", "Japan: 2 infantry")
    assert (outcomes(scene), scene.view.owner("Burma")) == (["retreat"], "Japan")


def test_units_that_retreated_make_no_noncombat_move():
    scene = on_land(ORIGINAL, "1 tank", "1 tank", MISS * 6).play("retreat")
    assert scene.at("India") == "UK: 1 tank"
    scene.refuses("move 1 tank from India to Persia")


@pytest.mark.rule("retreat")
def test_aircraft_alone_may_break_off_and_fly_home():
    scene = on_land(ORIGINAL, "1 fighter", "1 tank", MISS)
    scene.play("retreat", "move 1 fighter from Burma to India")
    assert (scene.at("Burma"), scene.at("India")) == ("Japan: 1 tank", "UK: 1 fighter")


@pytest.mark.rule("stand-offs")
@both_editions
def test_subs_that_cannot_hurt_each_other_force_the_attacker_back(rules):
    scene = at_sea(rules, "1 submarine", "1 submarine").until("noncombat-move")
    assert (scene.at("SZ7"), scene.at("SZ8")) == ("UK: 1 submarine", "Germany: 1 submarine")


@pytest.mark.rule("stand-offs")
def test_the_attacker_chooses_its_way_out_of_a_stand_off_but_cannot_stay():
    units = {"SZ6": "UK: 1 submarine", "SZ7": "UK: 1 submarine", "SZ8": "Germany: 1 submarine"}
    scene = Scene(ORIGINAL, "UK", "combat-move", units)
    scene.play("move 1 submarine from SZ6 to SZ8", "move 1 submarine from SZ7 to SZ8", "done")
    assert asked(scene) == ("stand-off", "UK")
    scene.refuses("stay")
    scene.refuses("retreat to SZ9")
    assert scene.play("retreat to SZ7").at("SZ7") == "UK: 2 submarine"


@pytest.mark.rule("stand-offs")
def test_a_stand_off_can_arise_in_mid_battle():
    scene = at_sea(ORIGINAL, "2 submarines", "1 submarine, 1 transport", HIT * 6).until("noncombat-move")
    assert (scene.at("SZ7"), scene.at("SZ8")) == ("UK: 2 submarine", "Germany: 1 submarine")


def test_one_fighter_can_never_hurt_a_sub_since_its_one_hit_is_halved():
    scene = at_sea(ORIGINAL, None, "1 submarine", HIT * 5, "1 fighter")
    assert (outcomes(scene), damage(scene, "Germany")) == (["stalemate"], [])


def test_aircraft_alone_capture_nothing():
    scene = on_land(ORIGINAL, "1 dive bomber", "1 tank", HIT * 4)
    assert (outcomes(scene), scene.view.owner("Burma")) == (["attacker_wins"], "Japan")


def test_facilities_stay_out_of_a_land_battle_and_pass_intact_to_the_captor():
    scene = on_land(ORIGINAL, "1 tank, 1 dive bomber", "1 tank, 1 major complex", HIT * 4)
    assert volleys(scene, "side") == [("attacker",)]
    assert scene.at("Burma") == "UK: 1 tank, 1 dive_bomber, 1 major_complex"


def test_a_defender_whose_carrier_sank_flies_one_space():
    scene = at_sea(ORIGINAL, "3 submarines", "1 carrier, 1 fighter", HIT * 10).until("purchase", "USA")
    shores = [scene.at(space) for space in ("France", "Northwestern Europe")]
    assert (scene.at("SZ8"), sorted(shores)) == ("", ["", "Germany: 1 fighter"])


# Landings


def landing(dice, guard=None, escort="1 battleship", overland=None):
    units = {"United Kingdom": "UK: 1 tank", "SZ7": f"UK: 1 transport, {escort}", "France": "Germany: 1 tank"}
    units |= {"SZ8": f"Germany: {guard}"} if guard else {}
    units |= {"Italy": f"UK: {overland}"} if overland else {}
    scene = Scene(ORIGINAL, "UK", "combat-move", units, owners={"Italy": "UK"}, dice=dice)
    scene.play("move 1 tank from United Kingdom to France via SZ7, SZ8")
    if guard:
        scene.play(f"move {escort} from SZ7 to SZ8")
    if overland:
        scene.play(f"move {overland} from Italy to France")
    return scene.play("done")


def test_troops_that_landed_get_no_bombardment_and_cannot_retreat():
    scene = landing(MISS * 2 + HIT * 8 + MISS * 6 + HIT * 3 + MISS * 3 + HIT + MISS * 5, guard="1 destroyer")
    assert (asked(scene), scene.at("France")) == (("noncombat-move", "UK"), "UK: 1 tank")
    assert len(scene.rolls("main-combat", "attacker")) == 3


@pytest.mark.rule("retreat")
def test_troops_that_came_overland_may_leave_those_that_landed_to_fight_on():
    scene = landing(MISS * 7 + MISS * 3 + HIT * 3 + MISS * 3 + HIT * 3, overland="1 infantry")
    scene.play("retreat")
    assert (scene.at("Italy"), scene.at("France")) == ("UK: 1 infantry", "Germany: 1 tank")
    assert volleys(scene, "side", "pool", round=3) == [("attacker", 30), ("defender", 30)]


def test_cargo_stays_aboard_if_the_fleet_retreats():
    scene = landing(MISS * 10, guard="1 destroyer").play("retreat")
    assert (scene.at("France"), scene.view.units("SZ7")["UK"].get("tank")) == ("Germany: 1 tank", 1)


def test_even_a_sub_that_survives_stops_a_landing():
    scene = landing(MISS * 5, guard="1 submarine", escort="1 destroyer").play("retreat")
    assert (scene.at("France"), scene.rolls("main-combat")) == ("Germany: 1 tank", [])


@pytest.mark.rule("stand-offs")
def test_a_stand_off_sends_a_transport_back_with_its_cargo():
    # The fighter hits a carrier twice, and falls to the return fire.
    units = {"United Kingdom": "UK: 1 tank, 1 fighter", "SZ7": "UK: 1 transport", "SZ8": "Germany: 1 carrier"}
    scene = Scene(ORIGINAL, "UK", "combat-move", units, dice=HIT * 6)
    scene.play("move 1 fighter from United Kingdom to SZ8", "move 1 tank from United Kingdom to France via SZ7, SZ8")
    scene.play("done").until("noncombat-move")
    assert (scene.at("SZ7"), scene.view.owner("France")) == ("UK: 1 tank, 1 transport", "Germany")


# No man's land


def wiped_out(defend="1 infantry"):
    units = {"India": "UK: 2 infantry, 1 fighter", "Burma": f"Japan: {defend}"}
    scene = Scene(ADVANCED, "UK", "combat-move", units, owners={"Burma": "Japan"})
    return scene.play("move 1 infantry from India to Burma", "done").until("noncombat-move")


@pytest.mark.rule("no-mans-land")
def test_a_territory_where_both_sides_die_has_no_owner():
    scene = wiped_out()
    assert (outcomes(scene), scene.view.owner("Burma")) == (["draw"], None)


def test_in_original_the_defender_keeps_a_territory_where_both_sides_die():
    assert on_land(ORIGINAL, "1 artillery", "1 artillery", HIT * 6).view.owner("Burma") == "Japan"


def test_no_mans_land_cannot_be_taken_or_landed_in_during_the_noncombat_move():
    scene = wiped_out()
    scene.refuses("move 1 infantry from India to Burma")
    scene.until("second-flight").refuses("move 1 fighter from India to Burma")


@pytest.mark.rule("no-mans-land")
def test_no_mans_land_pays_nobody():
    def income(scene):
        before = scene.view.cash("Japan")
        return scene.until("combat-move", "Japan").view.cash("Japan") - before

    quiet = Scene(ADVANCED, "UK", "noncombat-move", {}, owners={"Burma": "Japan"})
    scene = wiped_out("1 infantry, 1 mpc_3")
    assert income(quiet) - income(scene) == value(scene, "Burma")


@pytest.mark.rule("no-mans-land")
def test_a_combat_move_takes_no_mans_land_with_its_facilities():
    scene = wiped_out("1 infantry, 1 mpc_3").until("combat-move", "UK")
    assert scene.view.owner("Burma") is None
    scene.play("move 1 infantry from India to Burma", "done")
    assert (scene.view.owner("Burma"), scene.at("Burma")) == ("UK", "UK: 1 infantry, 1 mpc_3")


def test_an_aircraft_that_survives_prevents_no_mans_land():
    scene = on_land(ADVANCED, "1 infantry, 1 fighter", "1 artillery", NO_TENTH)
    assert (scene.at("Burma"), scene.view.owner("Burma")) == ("UK: 1 fighter", "Japan")


# National attributes


def invade(space, garrison="1 infantry", state=None, owners=None, invader="1 tank"):
    units = {"West Russia": f"Germany: {invader}"} | ({space: f"USSR: {garrison}"} if garrison else {})
    scene = Scene(ORIGINAL, "Germany", "combat-move", units, dice=HIT * 4, state=state, owners=owners)
    return scene.play(f"move {invader} from West Russia to {space}", "done")


@pytest.mark.rule("scorched-earth")
@pytest.mark.parametrize(("invader", "garrison"), [("1 tank", "1 infantry"), ("1 infantry", None)])
def test_the_ussr_may_lower_the_value_of_attacked_land_for_good_before_the_dice(invader, garrison):
    scene = invade("Archangel", garrison, state={"value": {"Archangel": 4}}, invader=invader)
    assert (asked(scene), scene.rolls()) == (("scorch", "USSR"), [])
    scene.play("scorch").until("purchase", "USSR")
    assert (scene.view.owner("Archangel"), value(scene, "Archangel")) == ("Germany", 3)


def test_by_default_the_land_is_spared():
    assert value(invade("Archangel", state={"value": {"Archangel": 4}}).until("noncombat-move"), "Archangel") == 4


def test_land_worth_one_cannot_be_scorched():
    assert asked(invade("Archangel", state={"value": {"Archangel": 1}})) == ("noncombat-move", "Germany")


def test_land_is_scorched_once_in_a_battle_of_many_rounds():
    units = {"West Russia": "Germany: 1 tank", "Archangel": "USSR: 1 tank"}
    scene = Scene(ORIGINAL, "Germany", "combat-move", units, dice=MISS * 12)
    scene.play("move 1 tank from West Russia to Archangel", "done", "scorch", "stay")
    assert asked(scene) == ("retreat", "Germany")


@pytest.mark.parametrize(("choice", "value"), [("scorch", 1), ("spare", 2)])
def test_land_that_a_tank_drives_through_may_be_scorched(choice, value):
    scene = Scene(
        ORIGINAL, "Germany", "combat-move", {"West Russia": "Germany: 1 tank"}, state={"value": {"Archangel": 2}}
    )
    scene.play("move 1 tank from West Russia to West Russia via Archangel", "done")
    assert asked(scene) == ("scorch", "USSR")
    assert [advice.action for advice in scene.game.view("USSR").advice if advice.worth > 0] == ["scorch"]
    state = scene.play(choice).view.state
    assert (scene.view.owner("Archangel"), state["value", state.world.space("Archangel")]) == ("Germany", value)
    assert asked(scene) == ("noncombat-move", "Germany")


@pytest.mark.parametrize("invader", ["1 tank", "1 infantry, 1 tank"])
def test_empty_land_may_be_scorched_before_a_tank_takes_it(invader):
    scene = invade("Archangel", None, invader=invader)
    assert (asked(scene), scene.view.owner("Archangel")) == (("scorch", "USSR"), "USSR")
    assert (asked(scene.play("scorch")), scene.view.owner("Archangel")) == (("noncombat-move", "Germany"), "Germany")


def test_other_nations_do_not_scorch():
    assert asked(invade("Archangel", None, invader="1 infantry", owners={"Archangel": "UK"})) == (
        "noncombat-move",
        "Germany",
    )


@pytest.mark.rule("prussian-tradition")
def test_german_infantry_rolls_two_dice_and_takes_three_hits():
    units = {"Archangel": "USSR: 2 infantry", "West Russia": "Germany: 1 infantry"}
    scene = Scene(ORIGINAL, "USSR", "combat-move", units, dice=HIT * 2 + MISS * 2)
    scene.play("move 2 infantry from Archangel to West Russia", "done")
    assert volleys(scene, "side", "pool") == [("attacker", 20), ("defender", 20)]
    assert damage(scene, "Germany") == [("infantry", 2)]


@pytest.mark.rule("kate")
def test_a_japanese_dive_bomber_rolls_four_dice_at_sea_and_takes_five_hits():
    units = {"Japan": "Japan: 1 dive bomber", "SZ60": "USA: 1 battleship"}
    scene = Scene(ORIGINAL, "Japan", "combat-move", units, dice=HIT * 8)
    scene.play("move 1 dive bomber from Japan to SZ60", "done")
    assert volleys(scene, "side", "pool") == [("attacker", 40), ("defender", 40)]
    assert damage(scene, "Japan") == [("dive_bomber", 4)]


def test_the_odds_give_a_named_power_its_attribute():
    plain = ORIGINAL.odds("1 infantry", "1 artillery", retreat_after=1)
    german = ORIGINAL.odds("1 infantry", "1 artillery", attacker="Germany", retreat_after=1)
    assert plain.defender_left["artillery"] == pytest.approx(1 / 3)
    assert german.defender_left["artillery"] == pytest.approx(1 / 9)
    assert german.attacker_left["infantry"] == pytest.approx(1 - 8 / 27)


def test_a_game_saved_between_the_dice_and_their_allocation_plays_on_alike(tmp_path):
    scene = at_sea(ORIGINAL, None, "1 submarine, 1 cruiser", HIT * 6, "2 dive bombers").play("hunt")
    scene.game.save(tmp_path / "game.json")
    opened = grandfront.open_game(tmp_path / "game.json")
    opened.push("hit 2 submarine, 1 cruiser")
    assert opened.digest() == scene.play("hit 2 submarine, 1 cruiser").game.digest()
    assert opened.view().units("SZ8")["Germany"] == {"cruiser": 1}
