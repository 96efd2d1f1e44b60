import pytest
from pytest import approx

import grandfront
from grandfront.testing import Scene, check_battle

SHIPS, SUBS, TRANSPORTS = "1.3-battleships", "1.4-submarines", "1.4-transports"
AIRLIFT, GUNS = "1.5-air-transport", "1.9-aa-guns"
MISSES = [6] * 30
AT_SEA = {"attacker": "Germany", "defender": "Britain", "where": "SZ6"}
ON_LAND = {"attacker": "Germany", "defender": "Britain", "where": "Egypt"}


@pytest.fixture(params=["whole", "alone"])
def under(request, enhanced, alone):
    """Scenes of a clause: once within the whole variant, and once by itself."""
    return lambda clause: enhanced if request.param == "whole" else alone(clause)


def fight(scene):
    while scene.decision.kind == "combat-move":
        scene.play("done")
    return scene


def sea_battle(scenes, attack, defend, dice=(), air=None):
    units = {"SZ6": f"Britain: {defend}"}
    forces = {space: army for space, army in (("SZ5", attack), ("Germany", air)) if army}
    units |= {space: f"Germany: {army}" for space, army in forces.items()}
    scene = scenes("Germany", "combat-move", units, dice=[*dice, *MISSES])
    return fight(scene.play(*(f"move {army} from {space} to SZ6" for space, army in forces.items())))


def land_battle(scenes, attack, defend, dice=()):
    units = {"Germany": f"Germany: {attack}", "Poland": f"Britain: {defend}"}
    scene = scenes("Germany", "combat-move", units, owners={"Poland": "Britain"}, dice=[*dice, *MISSES])
    return fight(scene.play(f"move {attack} from Germany to Poland"))


def asked(scene, until):
    """The kinds of decision that come, if the defaults are taken, before one of this kind."""
    kinds = []
    while scene.decision.kind != until:
        kinds.append(scene.decision.kind)
        scene.play(scene.decision.default)
    return kinds


def goals(scene, verb):
    answers = scene.decision.to_json()["answers"]
    return {space for answer in answers if answer["do"] == verb for space in answer["fields"]["to"]["choices"]}


@pytest.mark.rule("1.3-battleships")
def test_a_hit_battleship_fires_at_4_in_that_round_and_as_a_cruiser_in_the_next(under):
    scene = sea_battle(under(SHIPS), "2 cruisers", "1 battleship", [1, 6, 4, 6, 4])
    assert scene.view.units("SZ6")["Germany"] == {"cruiser": 1}
    assert scene.play("stay").at("SZ6") == "Germany: 1 cruiser; Britain: 1 cruiser"
    assert scene.rolls(side="defender") == [[4], [4]]


@pytest.mark.rule("1.3-battleships")
def test_an_attacking_battleship_that_is_hit_retreats_as_a_cruiser(under):
    scene = sea_battle(under(SHIPS), "1 battleship", "1 cruiser", [6, 1])
    assert scene.until("retreat").play("retreat").at("SZ5") == "Germany: 1 cruiser"


@pytest.mark.rule("1.3-battleships")
@pytest.mark.parametrize("enemy", ["1 cruiser", "1 submarine"])
def test_a_battleship_hit_in_the_last_round_is_a_cruiser_for_good(under, enemy):
    scene = sea_battle(under(SHIPS), "1 battleship", enemy, [4, 1])
    assert scene.until("purchase", "USSR").at("SZ6") == "Germany: 1 cruiser"


def test_two_hits_in_a_round_sink_a_battleship_which_still_fires_at_4(enhanced):
    scene = sea_battle(enhanced, "2 cruisers", "1 battleship", [1, 1, 4])
    assert scene.at("SZ6") == "Germany: 1 cruiser"


@pytest.mark.rule("1.3-battleships")
@pytest.mark.parametrize(("die", "left"), [(3, "Britain: 1 cruiser"), (4, "Germany: 1 submarine; Britain: 1 cruiser")])
def test_a_torpedoed_battleship_answers_as_a_cruiser(under, die, left):
    assert sea_battle(under(SHIPS), "1 submarine", "1 battleship", [1, die]).at("SZ6") == left


def test_two_torpedoes_sink_a_battleship_before_it_fires(enhanced):
    scene = sea_battle(enhanced, "2 submarines", "1 battleship", [1, 1, 1])
    assert (scene.rolls(side="defender"), scene.at("SZ6")) == ([], "Germany: 2 submarine")


@pytest.mark.rule("1.3-battleships")
def test_a_battleship_torpedoed_and_then_shelled_sinks_and_answers_as_a_cruiser(under):
    scene = sea_battle(under(SHIPS), "1 submarine, 1 cruiser", "1 battleship", [1, 1, 4]).until("noncombat-move")
    assert (scene.rolls(), scene.at("SZ6")) == ([[1], [1], [4]], "Germany: 1 submarine, 1 cruiser")


@pytest.mark.rule("1.3-battleships")
def test_only_the_battleship_that_is_hit_changes(under):
    scene = sea_battle(under(SHIPS), "1 cruiser", "2 battleships", [1]).until("retreat").play("stay")
    assert scene.view.units("SZ6")["Britain"] == {"cruiser": 1, "battleship": 1}


@pytest.mark.rule("1.3-battleships")
def test_odds_against_a_battleship(under):
    rules = under(SHIPS).rules
    # One time in five the cruiser hits and lives, and then two cruisers are even.
    odds = rules.odds("1 cruiser", "1 battleship")
    assert (odds.attacker_wins, odds.draw, odds.defender_wins) == approx((1 / 15, 1 / 15, 13 / 15))
    # The submarine hits and lives with 1/6, the round repeats with 2/9, and it beats a cruiser half the time.
    assert rules.odds("1 submarine", "1 battleship").attacker_wins == approx(1 / 6 / (7 / 9) / 2)
    odds = rules.odds("2 submarines", "1 battleship", retreat_after=1)
    assert odds.attacker_wins == approx(1 / 9)
    assert odds.attacker_left["submarine"] == approx(2 - 4 / 9 * 4 / 6 - 4 / 9 * 3 / 6)


@pytest.mark.rule("1.3-battleships")
def test_the_odds_count_a_battleship_hit_in_the_last_round_as_a_cruiser(under):
    # It wins with 2/3 a round, and in half of those rounds it is hit.
    odds = under(SHIPS).rules.odds("1 battleship", "1 cruiser", retreat_after=1)
    assert (odds.attacker_left.get("battleship"), odds.attacker_left.get("cruiser")) == approx((1 / 2, 1 / 2))


@pytest.mark.rule("1.4-submarines")
def test_submarines_never_hit_each_other(under):
    assert under(SUBS).rules.odds("2 submarines", "1 submarine").stalemate == approx(1)
    scene = sea_battle(under(SUBS), "1 submarine", "1 submarine, 1 cruiser", [1, 1, 1])
    assert scene.until("noncombat-move").at("SZ6") == "Germany: 1 submarine; Britain: 1 submarine"


@pytest.mark.rule("1.4-submarines")
def test_a_defending_submarine_hits_the_ship_beside_a_submarine(under):
    # The cruiser hits with 1/2, and is sunk without doing so with 1/6.
    odds = under(SUBS).rules.odds("1 submarine, 1 cruiser", "1 submarine")
    assert (odds.attacker_wins, odds.stalemate) == approx((3 / 4, 1 / 4))


@pytest.mark.rule("1.4-submarines")
@pytest.mark.parametrize(
    ("phase", "goal", "there"),
    [
        ("combat-move", "SZ7", {"SZ7": "Britain: 1 cruiser"}),
        ("noncombat-move", "SZ7", {}),
        ("noncombat-move", "SZ6", {}),
    ],
)
def test_a_submarine_does_not_hinder_a_submarine(under, phase, goal, there):
    scene = under(SUBS)("Germany", phase, {"SZ5": "Germany: 1 submarine", "SZ6": "Britain: 1 submarine"} | there)
    assert goal in scene.game.reach("SZ5", "submarine", phase=phase.removesuffix("-move"))
    assert scene.play(f"move 1 submarine from SZ5 to {goal}").view.units(goal)["Germany"] == {"submarine": 1}


@pytest.mark.parametrize(
    ("mover", "blocker"),
    [
        *(("submarine", f"1 {ship}") for ship in ("transport", "cruiser", "carrier", "battleship")),
        ("submarine", "1 submarine, 1 cruiser"),
        ("cruiser", "1 submarine"),
        ("transport", "1 submarine"),
    ],
)
def test_submarines_and_surface_ships_still_block_each_other(enhanced, mover, blocker):
    scene = enhanced("Germany", "noncombat-move", {"SZ5": f"Germany: 1 {mover}", "SZ6": f"Britain: {blocker}"})
    for goal in ("SZ6", "SZ7"):
        assert goal not in scene.game.reach("SZ5", mover, phase="noncombat")
        scene.refuses(f"move 1 {mover} from SZ5 to {goal}")


@pytest.mark.rule("1.4-submarines")
@pytest.mark.parametrize("rounds", [1, 2])
def test_a_submarine_submerges_where_it_is_after_any_round_against_aircraft(under, rounds):
    scene = sea_battle(under(SUBS), None, "1 submarine", air="1 fighter")
    while len(scene.rolls(side="attacker")) < rounds:
        scene.play("stay")
    assert (scene.decision.power, scene.decision.kind) == ("Britain", "submerge")
    scene.play("submerge").until("purchase", "USSR")
    assert (scene.at("SZ6"), len(scene.rolls(side="attacker"))) == ("Britain: 1 submarine", rounds)


@pytest.mark.rule("1.4-submarines")
def test_a_submarine_that_was_hit_does_not_escape_by_submerging(under):
    scene = sea_battle(under(SUBS), None, "2 submarines", [1], air="1 fighter")
    assert scene.decision.kind == "submerge"
    scene.refuses("submerge 2 submarines")
    assert scene.play("submerge").until("purchase", "USSR").at("SZ6") == "Britain: 1 submarine"


def test_no_submarine_submerges_after_a_round_in_which_a_ship_fired(enhanced):
    assert "submerge" not in asked(sea_battle(enhanced, "1 cruiser", "1 submarine", air="1 fighter"), "retreat")


@pytest.mark.rule("1.4-submarines")
def test_a_submarine_that_sinks_the_only_ship_must_face_one_more_round(under):
    scene = sea_battle(under(SUBS), "1 cruiser", "1 submarine", [6, 6, 1], air="1 fighter")
    assert "submerge" not in asked(scene, "retreat")
    assert "submerge" in asked(scene.play("stay"), "retreat")


@pytest.mark.rule("1.4-submarines")
def test_an_enemy_submarine_does_not_stop_a_dive_from_aircraft(under):
    assert sea_battle(under(SUBS), "1 submarine", "1 submarine", air="1 fighter").decision.kind == "submerge"


@pytest.mark.rule("1.4-submarines")
def test_an_attacking_submarine_may_dive_when_only_a_fighter_has_answered(under):
    scene = sea_battle(under(SUBS), "1 submarine", "1 carrier, 1 fighter", [1])
    assert (scene.decision.power, scene.decision.kind) == ("Germany", "submerge")
    assert scene.play("submerge").until("noncombat-move").at("SZ6") == "Germany: 1 submarine"


@pytest.mark.rule("1.4-submarines")
def test_a_submarine_does_not_bar_a_submarines_withdrawal(under):
    # SZ6 is the only way out of SZ5.
    units = {"SZ6": "Britain: 1 submarine, 1 cruiser", "SZ5": "Germany: 1 submarine"}
    scene = under(SUBS)("Britain", "combat-move", units, dice=MISSES).play("move 1 cruiser from SZ6 to SZ5")
    assert "withdraw" in asked(scene.until("retreat").play("stay"), "retreat")


def test_odds_of_a_submarine_that_dives_from_a_fighter(enhanced):
    odds = enhanced.rules.odds("1 fighter", "1 submarine", defend_submerge="against-air")
    assert odds.defender_left["submarine"] == approx(1 / 2)


@pytest.mark.rule("1.4-transports")
def test_an_empty_transport_is_no_shield_in_an_attack(under):
    scene = sea_battle(under(TRANSPORTS), "1 transport, 1 cruiser", "1 cruiser", [6, 1])
    assert (scene.decision.kind, scene.at("SZ6")) == ("retreat", "Germany: 1 transport; Britain: 1 cruiser")


@pytest.mark.rule("1.4-transports")
def test_choosing_an_empty_transport_as_a_loss_is_refused(under):
    scene = sea_battle(under(TRANSPORTS), "1 transport, 1 cruiser, 1 carrier", "1 cruiser", [6, 6, 1])
    assert scene.decision.kind == "casualties"
    scene.refuses("lose 1 transport")
    assert not scene.decision.allows("lose 1 transport")
    assert scene.play("lose 1 carrier").view.units("SZ6")["Germany"] == {"transport": 1, "cruiser": 1}


def test_empty_transports_take_the_hits_that_nothing_else_can(enhanced):
    scene = sea_battle(enhanced, "2 transports, 1 cruiser", "2 cruisers", [6, 1, 1])
    assert scene.view.units("SZ6")["Germany"] == {"transport": 1}


def test_a_defender_may_still_lose_an_empty_transport_first(enhanced):
    scene = sea_battle(enhanced, "1 cruiser", "1 transport, 1 cruiser", [1]).play("lose 1 transport")
    assert scene.view.units("SZ6")["Britain"] == {"cruiser": 1}


def convoy(scenes, empty=0):
    units = {"SZ5": f"Germany: {1 + empty} transports, 1 cruiser, 1 infantry", "SZ6": "Britain: 1 cruiser"}
    scene = scenes("Germany", "combat-move", units, dice=[6, 1, *MISSES])
    scene.play(f"move {1 + empty} transports, 1 cruiser from SZ5 to SZ6")
    return scene.play("move 1 infantry from SZ6 to United Kingdom")


def test_a_transport_with_troops_for_a_landing_may_be_lost_first(enhanced):
    scene = fight(convoy(enhanced)).play("lose 1 transport")
    assert scene.view.units("SZ6")["Germany"] == {"cruiser": 1}


@pytest.mark.rule("1.4-transports")
def test_of_two_transports_it_is_the_loaded_one_that_is_lost(under):
    scene = fight(convoy(under(TRANSPORTS), empty=1)).play("lose 1 transport")
    assert scene.view.units("SZ6")["Germany"] == {"transport": 1, "cruiser": 1}


@pytest.mark.rule("1.4-transports")
def test_odds_with_an_empty_transport(under):
    # Of the rounds that decide anything, the cruiser hits in two of three.
    odds = under(TRANSPORTS).rules.odds("1 transport, 1 cruiser", "1 cruiser", attack_order=["transport"])
    assert odds.attacker_wins == approx(2 / 3)


def test_odds_with_a_loaded_transport_before_the_battle(enhanced):
    odds = convoy(enhanced).game.odds_at("SZ6", attack_order=["transport"])
    assert odds.attacker_wins == approx(2 / 3 + 1 / 3 * 1 / 3)


@pytest.mark.rule("1.5-air-transport")
@pytest.mark.parametrize("bomber", ["bomber", "heavy_bomber"])
@pytest.mark.parametrize(
    ("phase", "verb", "goal"), [("combat-move", "drop", "France"), ("noncombat-move", "airlift", "Rumania")]
)
def test_bombers_carry_nobody(under, bomber, phase, verb, goal):
    scene = under(AIRLIFT)("Germany", phase, {"Germany": f"Germany: 1 paratrooper, 1 {bomber}"})
    assert "1.5" in str(scene.refuses(f"{verb} 1 paratrooper from Germany to {goal}"))
    assert not goals(scene, verb)


def test_an_air_transport_flies_4_and_lands_with_its_infantry(enhanced):
    land = ["Poland", "East Poland", "Belorussia", "Archangel", "Urals"]
    units, owners = {"Germany": "Germany: 1 infantry, 1 air transport"}, dict.fromkeys(land, "Germany")
    scene = enhanced("Germany", "noncombat-move", units, owners=owners)
    assert "Archangel" in goals(scene, "airlift") and "Urals" not in goals(scene, "airlift")
    scene.refuses("airlift 1 infantry from Germany to Urals")
    scene.play("airlift 1 infantry from Germany to Archangel")
    assert scene.at("Archangel") == "Germany: 1 infantry, 1 air_transport"
    scene.refuses("move 1 infantry from Archangel to Urals")


def test_an_air_transport_collects_infantry_on_its_way_within_its_range(enhanced):
    units = {"Germany": "Germany: 1 air transport", "Rumania": "Germany: 1 infantry"}
    owners = dict.fromkeys(["East Poland", "Belorussia", "Archangel"], "Germany")
    scene = enhanced("Germany", "noncombat-move", units, owners=owners)
    assert "Belorussia" in goals(scene, "airlift") and "Archangel" not in goals(scene, "airlift")
    scene.refuses("airlift 1 infantry from Rumania to Archangel")
    scene.play("airlift 1 infantry from Rumania to Belorussia")
    assert (scene.at("Germany"), scene.at("Belorussia")) == ("", "Germany: 1 infantry, 1 air_transport")


def test_an_air_transport_carries_one_infantry_once_a_turn_and_no_tank(enhanced):
    units = {"Germany": "Germany: 2 infantry, 1 tank, 1 air transport", "Czech-Hungary": "Germany: 1 infantry"}
    scene = enhanced("Germany", "noncombat-move", units)
    scene.refuses("airlift 2 infantry from Germany to Rumania")
    scene.refuses("airlift 1 tank from Germany to Rumania")
    scene.play("airlift 1 infantry from Germany to Czech-Hungary")
    scene.refuses("airlift 1 infantry from Czech-Hungary to Rumania")


def drop(scenes, defend, dice):
    units = {"Germany": "Germany: 1 infantry, 1 paratrooper, 1 air transport", "France": f"France: {defend}"}
    scene = scenes("Germany", "combat-move", units, dice=[*dice, *MISSES])
    scene.refuses("drop 1 infantry from Germany to France")
    return fight(scene.play("drop 1 paratrooper from Germany to France"))


def test_an_air_transport_rolls_no_die_but_may_be_the_loss(enhanced):
    scene = drop(enhanced, "1 infantry", [6, 1, 1]).play("lose 1 air transport")
    assert scene.rolls(side="attacker") == [[6], [1]]
    assert scene.view.units("France")["Germany"] == {"paratrooper": 1}


def test_an_air_transport_shot_down_loses_its_paratrooper(enhanced):
    scene = drop(enhanced, "1 infantry, 1 aa_gun", [1]).until("noncombat-move")
    assert (scene.rolls(), scene.at("France")) == ([[1]], "France: 1 infantry, 1 aa_gun")


def test_a_gun_fires_once_at_a_drop_before_the_first_round_is_fought(enhanced):
    scene = drop(enhanced, "1 infantry, 1 aa_gun", [5, 4])
    assert scene.rolls(side="attacker")[0] == [4]


def test_odds_with_an_air_transport(enhanced):
    rules = enhanced.rules
    assert rules.odds("1 infantry", "1 air transport").captures == approx(1)
    # The infantry hits with 3/18, or loses its shield with 5/18 and then wins one time in four.
    odds = rules.odds("1 infantry, 1 air transport", "1 infantry", attack_order=["air_transport"])
    assert odds.captures == approx((3 + 5 / 4) / 8)


def heavy_raid(scenes):
    units = {"Germany": "Germany: 1 bomber, 1 factory", "UK": "Britain: 1 factory"}
    more = {"techs": {"Germany": ["heavy_bombers"]}, "cash": {"Germany": 5, "Britain": 30}, "dice": [1, 2, 3]}
    scene = scenes("Germany", "purchase", units, **more).play("supply in Germany").until("combat-move")
    scene.play("raid 1 heavy bomber from Germany to United Kingdom").until("noncombat-move")
    assert scene.view.cash("Britain") == 24
    return scene.play("land")


@pytest.mark.rule("1.8-heavy-bombers")
def test_a_heavy_bomber_stays_heavy_after_a_raid(under):
    scene = heavy_raid(under("1.8-heavy-bombers")).until("purchase", "USSR")
    assert scene.at("Germany") == "Germany: 1 factory, 1 heavy_bomber"


@pytest.mark.rule("1.8-heavy-bombers")
def test_a_heavy_bomber_stays_heavy_after_a_battle(under):
    scene = land_battle(under("1.8-heavy-bombers"), "1 heavy_bomber", "1 infantry", [6, 6, 4]).until("noncombat-move")
    assert (scene.rolls(side="attacker"), scene.at("Poland")) == ([[6, 6, 4]], "Germany: 1 heavy_bomber")


@pytest.mark.parametrize("variant", ["waw-enhanced", "waw-enhanced:1.8-heavy-bombers"])
def test_by_option_heavy_bombers_are_spent_and_supplied_only_at_a_factory(variant):
    rules = grandfront.load("waw", [variant], options={"heavy_bombers": "factory"})
    units, techs = {"Rumania": "Germany: 1 bomber"}, {"Germany": ["heavy_bombers"]}
    assert "1.8" in str(Scene(rules, "Germany", "purchase", units, techs=techs).refuses("supply in Rumania"))
    scene = heavy_raid(lambda *position, **more: Scene(rules, *position, round=2, **more))
    assert scene.at("Germany") == "Germany: 1 factory, 1 bomber"


@pytest.mark.rule("1.9-aa-guns")
def test_guns_do_not_fire_at_armour(under):
    scene = land_battle(under(GUNS), "1 tank", "1 infantry, 2 aa_guns")
    assert (scene.decision.kind, scene.rolls(side="defender")) == ("retreat", [[6]])


@pytest.mark.rule("1.9-aa-guns")
def test_each_gun_rolls_one_die_as_every_round_opens(under):
    scene = land_battle(under(GUNS), "1 tank, 3 fighters", "1 infantry, 2 aa_guns", [2, 3, *[6] * 5, 1, 4])
    assert scene.decision.kind == "retreat"
    # The fighter that is hit in the second round does not fire.
    assert scene.play("stay").rolls() == [[2, 3], [6] * 4, [6], [1, 4], [6] * 3, [6]]
    assert scene.view.units("Poland")["Germany"] == {"tank": 1, "fighter": 2}


@pytest.mark.rule("1.9-aa-guns")
def test_guns_are_never_casualties(under):
    scene = land_battle(under(GUNS), "1 infantry", "1 infantry, 1 tank, 1 aa_gun", [1])
    assert scene.decision.kind == "casualties"
    scene.refuses("lose 1 aa_gun")


@pytest.mark.rule("1.9-aa-guns")
@pytest.mark.parametrize("defend", ["1 infantry, 2 aa_guns", "2 aa_guns"])
def test_guns_are_lost_with_their_territory(under, defend):
    scene = land_battle(under(GUNS), "1 infantry", defend, [1])
    assert scene.decision.kind == "noncombat-move"
    assert (scene.view.owner("Poland"), scene.at("Poland")) == ("Germany", "Germany: 1 infantry")


@pytest.mark.rule("1.9-aa-guns")
@pytest.mark.parametrize("order", ["move 1 aa from Germany to Czech-Hungary", "move 1 aa from Germany to SZ5"])
def test_guns_neither_march_nor_embark(under, order):
    scene = under(GUNS)("Germany", "noncombat-move", {"Germany": "Germany: 1 aa_gun", "SZ5": "Germany: 1 transport"})
    assert "1.9" in str(scene.refuses(order))
    assert not scene.game.reach("Germany", "aa_gun", phase="noncombat")


@pytest.mark.rule("1.9-aa-guns")
def test_guns_do_not_go_by_rail(under):
    scene = under(GUNS)("Germany", "noncombat-move", {"Germany": "Germany: 1 aa_gun"})
    assert not goals(scene, "rail")
    assert "1.9" in str(scene.refuses("rail 1 aa_gun from Germany to Rumania"))


@pytest.mark.rule("1.9-aa-guns")
def test_a_gun_rolls_one_die_at_a_raid(under):
    units = {"Germany": "Germany: 3 bombers", "UK": "Britain: 1 factory, 2 aa_guns"}
    scene = under(GUNS)("Germany", "combat-move", units, cash={"Britain": 30}, dice=[1, 2, 3, 4, *MISSES])
    scene.play("raid 3 bombers from Germany to United Kingdom").until("noncombat-move")
    assert (scene.rolls(side="defender"), scene.view.cash("Britain")) == ([[1, 2]], 23)


@pytest.mark.rule("1.9-aa-guns")
def test_odds_against_guns(under):
    rules = under(GUNS).rules
    # A fighter that passes the guns wins the round with 1/3, and repeats it with 1/3.
    assert rules.odds("1 fighter", "1 infantry, 1 aa_gun").attacker_wins == approx(5 / 13)
    assert rules.odds("1 fighter", "1 infantry, 2 aa_guns").attacker_wins == approx(25 / 83)
    assert rules.odds("1 tank", "1 infantry, 2 aa_guns").captures == approx(1 / 2)


def rockets(scenes, units):
    more = {"techs": {"Germany": ["rockets"]}, "cash": {"Britain": 30}, "dice": [1, 2, 4]}
    return fight(scenes("Germany", "combat-move", units | {"UK": "Britain: 1 factory"}, **more))


@pytest.mark.rule("1.11-rockets")
def test_every_gun_fires_one_rocket(under):
    scene = rockets(under("1.11-rockets"), {"Germany": "Germany: 3 aa_guns"})
    for left in (29, 27, 23):
        assert scene.decision.kind == "rockets"
        assert scene.play("fire from Germany to United Kingdom").view.cash("Britain") == left
    assert scene.decision.kind == "noncombat-move"


def test_rockets_still_reach_only_3_spaces(enhanced):
    scene = rockets(enhanced, {"Germany": "Germany: 1 aa_gun", "Czech-Hungary": "Germany: 1 aa_gun"})
    scene.refuses("fire from Czech-Hungary to United Kingdom")
    assert scene.play("fire from Germany to United Kingdom").decision.kind == "noncombat-move"


@pytest.mark.parametrize(
    ("attack", "defend", "setting"),
    [
        ("1 submarine, 1 battleship", "1 submarine, 1 battleship", AT_SEA),
        ("1 submarine, 1 cruiser", "2 submarines", AT_SEA),
        ("2 transports, 1 cruiser", "1 transport, 1 cruiser", AT_SEA),
        ("2 infantry, 1 air transport", "1 infantry, 1 air transport", ON_LAND),
        ("1 tank, 2 fighters", "3 infantry, 1 aa_gun", ON_LAND),
    ],
)
def test_play_agrees_with_the_odds(enhanced, attack, defend, setting):
    check_battle(enhanced.rules, attack, defend, plays=60, **setting)


@pytest.mark.parametrize("trials", [None, 20_000])
def test_a_chance_to_submerge_before_the_losses_is_no_stalemate(enhanced, trials):
    # The fighter must twice hit (1/2) before the cruiser does (1/2), which it does alone one time in three.
    odds = enhanced.rules.odds("1 fighter", "1 cruiser, 1 submarine", trials=trials, **({"seed": 1} if trials else {}))
    outcomes = odds.attacker_wins, odds.defender_wins, odds.draw, odds.stalemate
    assert outcomes == pytest.approx((1 / 9, 7 / 9, 1 / 9, 0), abs=0.015 if trials else 1e-9)
