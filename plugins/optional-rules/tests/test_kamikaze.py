from collections import Counter
from math import sqrt
from pathlib import Path

import pytest

import grandfront

TECH = {"Japan": ["kamikaze"]}
OUTCOMES = ("attacker_wins", "defender_wins", "draw", "stalemate")


@pytest.fixture
def strike(scene):
    """Japan has sent planes from home against a fleet in SZ60, and is to name its kamikazes."""

    def strike(planes, fleet, **more):
        game = scene("Japan", "combat-move", {"Japan": f"Japan: {planes}", "SZ60": fleet}, techs=TECH, **more)
        return game.play(f"move {planes} from Japan to SZ60", "done")

    return strike


@pytest.mark.rule("kamikaze")
def test_a_kamikaze_deals_5_damage_and_is_lost(scene):
    game = scene("Japan", "research", {"Japan": "Japan: 2 fighters", "SZ60": "USA: 1 battleship"}, dice=[10])
    game.research("kamikaze").until("combat-move").play("move 2 fighters from Japan to SZ60", "done")
    game.play("kamikaze 1 fighter", "target 1 battleship").until("retreat")
    assert game.damage("SZ60", "USA") == [("battleship", 5)]
    assert game.view.units("SZ60")["Japan"] == {"fighter": 1}


def test_without_the_tech_nobody_is_asked(scene):
    game = scene("Japan", "combat-move", {"Japan": "Japan: 1 fighter", "SZ60": "USA: 1 battleship"})
    assert game.play("move 1 fighter from Japan to SZ60", "done").decision.kind == "retreat"


@pytest.mark.parametrize(("planes", "left"), [(3, "USA: 1 battleship"), (4, "")])
def test_a_battleship_takes_four_and_fires_once(strike, planes, left):
    game = strike(f"{planes} fighters", "USA: 1 battleship").play(f"kamikaze {planes} fighters", "target 1 battleship")
    game.fight()
    assert game.pools("kamikaze-flak") == [2]
    assert game.at("SZ60") == left


def test_only_the_ships_that_are_picked_fire_and_each_gets_the_planes_sent_at_it(strike):
    game = strike("3 fighters", "USA: 1 battleship, 2 cruisers, 1 carrier")
    game.play("kamikaze 3 fighters", "target 1 cruiser, 1 carrier")
    assert (game.decision.kind, game.decision.power) == ("dive", "Japan")
    assert "at carrier" in game.decision.prompt
    game.refuses("dive 3 fighters")
    game.refuses("dive 1 dive bomber")
    game.play("dive 1 fighter")
    assert game.pools("kamikaze-flak") == [1, 1]
    assert game.at("SZ60") == "USA: 1 cruiser, 1 battleship, 1 carrier"
    assert game.damage("SZ60", "USA") == [("carrier", 5)]


def test_damage_beyond_a_ships_hit_points_is_lost(strike):
    # 10 damage would be enough for three transports.
    game = strike("2 fighters", "USA: 3 transports").play("kamikaze 2 fighters")
    game.refuses("target 3 transports")
    game.play("target 2 transports").fight()
    assert (game.at("SZ60"), game.damage("SZ60", "USA")) == ("USA: 1 transport", [])


def test_spare_kamikazes_do_not_spill_onto_other_ships(strike):
    game = strike("3 fighters", "USA: 1 transport, 1 cruiser").play("kamikaze 3 fighters", "target 1 transport")
    game.fight()
    assert (game.at("SZ60"), game.damage("SZ60", "USA")) == ("USA: 1 cruiser", [])


def test_a_transport_may_be_hit_before_a_warship_and_its_cargo_sinks(strike):
    game = strike("2 fighters", "USA: 1 battleship, 1 transport, 2 infantry")
    game.play("kamikaze 2 fighters", "target 1 battleship, 1 transport")
    assert (game.at("SZ60"), game.damage("SZ60", "USA")) == ("USA: 1 battleship", [("battleship", 5)])


def test_each_ship_fires_at_its_own_kamikaze(strike):
    # Together their 4 hits would down a fighter.
    game = strike("2 fighters", "USA: 2 battleships").play("kamikaze 2 fighters", "target 2 battleships")
    assert game.fight() == "defender_wins"
    assert (game.pools("kamikaze-flak"), game.damage("SZ60", "USA")) == ([2, 2], [("battleship", 5)] * 2)
    assert sum(volley["hits"] for volley in game.volleys("kamikaze")) == 2


@pytest.mark.parametrize(
    ("at_the_battleship", "struck"), [("wounded", ["carrier"]), ("fresh", ["battleship", "carrier"])]
)
def test_a_plane_that_is_shot_down_spares_the_ship_that_it_named(strike, at_the_battleship, struck):
    # The dogfight leaves one plane 2 hit points. The battleship's flak is 2, and the carrier's 1.
    game = strike("2 fighters", "USA: 1 battleship, 1 carrier, 1 fighter", dice=[10, 1]).play("kamikaze 2 fighters")
    game.until("target").play("target 1 battleship, 1 carrier")
    planes = {"wounded" if unit.get("damage") else "fresh": unit["id"] for unit in game.units("SZ60", "Japan")}
    game.play(f"dive 1 fighter using #{planes[at_the_battleship]}").fight()
    assert [kind for kind, damage in game.damage("SZ60", "USA") if damage == 5] == struck


def frail(tmp_path, dice):
    """A destroyer's flak of 0.5 can down such a fighter, and one dive sinks the destroyer."""
    (path := tmp_path / "frail.toml").write_text("units.fighter.hit_points = 1")
    return grandfront.load("flames-advanced", ["optional-rules:kamikaze", path], options={"dice": dice})


@pytest.mark.parametrize(("dice", "downed"), [("d10", 1 / 2), ("d6", 1 / 2 * 4 / 6)])
@pytest.mark.parametrize("planes", [1, 2, 3])
def test_the_odds_have_each_ship_fire_alone(tmp_path, dice, downed, planes):
    rules, sunk = frail(tmp_path, dice), 1 - downed
    # Of two destroyers, the first gets a third plane too, and cannot stop both.
    left = {1: 2 - sunk, 2: 2 - 2 * sunk, 3: 1 - sunk}[planes]
    battle = {"attack": f"{planes} fighters", "defend": "2 destroyers", "attacker": "Japan"}
    exact = rules.odds(**battle, attack_tech="all kamikazes")
    assert (exact.method, exact.defender_left["destroyer"]) == ("exact", pytest.approx(left))
    for trials in (200, 20_000):
        sampled = rules.odds(**battle, attack_tech="all kamikazes", trials=trials, seed=1)
        assert sampled.defender_left["destroyer"] == pytest.approx(left, abs=3 / sqrt(trials))


@pytest.mark.parametrize(("dice", "rolls"), [("d10", [5, 6]), ("d6", [5, 4, 5, 5])])
def test_each_ship_rolls_its_own_dice(table, tmp_path, dice, rolls):
    units = {"Japan": "Japan: 2 fighters", "SZ60": "USA: 2 destroyers"}
    game = table(frail(tmp_path, dice), "Japan", "combat-move", units, techs=TECH, dice=rolls)
    game.play("move 2 fighters from Japan to SZ60", "done", "kamikaze 2 fighters", "target 2 destroyers")
    assert [volley["hits"] for volley in game.volleys("kamikaze-flak")] == [1, 0]
    assert game.at("SZ60") == "USA: 1 destroyer"


def test_flak_falls_on_kamikazes_alone(strike):
    game = strike("1 fighter, 1 strategic bomber", "USA: 1 battleship", dice=[10])
    game.play("kamikaze 1 fighter", "target 1 battleship")
    assert game.decision.kind == "retreat"
    assert game.damage("SZ60", "Japan") == []


def test_subs_cannot_be_picked(strike):
    game = strike("2 fighters", "USA: 1 submarine, 1 cruiser").play("kamikaze 2 fighters")
    game.refuses("target 1 submarine")
    assert strike("2 fighters", "USA: 1 submarine").decision.kind != "kamikaze"


def test_nobody_dives_on_land(scene):
    game = scene("Japan", "combat-move", {"Kiangsu": "Japan: 1 fighter", "Anhwei": "China: 1 infantry"}, techs=TECH)
    assert game.play("move 1 fighter from Kiangsu to Anhwei", "done").decision.kind == "retreat"


@pytest.mark.parametrize("named", ["3 fighters", "1 dive bomber", "1 cruiser"])
def test_only_planes_in_the_battle_may_be_named(strike, named):
    assert strike("2 fighters", "USA: 1 cruiser").refuses(f"kamikaze {named}").rule.endswith("kamikaze")


def test_an_allys_planes_and_cargo_cannot_dive(scene):
    units = {"Japan": "Japan: 1 fighter", "SZ60": "Japan: 1 transport; Germany: 1 carrier, 1 fighter"}
    game = scene("Japan", "noncombat-move", units | {"SZ59": "USA: 1 battleship"}, techs=TECH)
    game.play("load 1 fighter from Japan to SZ60").until("combat-move", "USA")
    assert game.view.units("SZ60")["Japan"]["fighter"] == 1
    assert game.play("move 1 battleship from SZ59 to SZ60", "done").decision.kind != "kamikaze"


def test_the_dogfight_comes_first(strike):
    # Three fighters score 5 hits, which kill the only kamikaze.
    game = strike("1 fighter", "USA: 1 carrier, 3 fighters", dice=[10, 10]).play("kamikaze 1 fighter")
    assert game.fight() == "defender_wins"
    assert game.pools("dogfight", "attacker") == [1.8]
    assert game.pools("kamikaze-flak") == game.pools("kamikaze") == []
    assert ("carrier", 5) not in game.damage("SZ60", "USA")


def test_wounds_from_the_dogfight_add_to_the_flak(strike):
    game = strike("1 fighter", "USA: 1 battleship, 1 carrier, 1 fighter", dice=[10, 1])
    game.play("kamikaze 1 fighter", "target 1 battleship").fight()  # 2 hits and 2 more
    assert game.damage("SZ60", "USA") == [("fighter", 1)]


def test_only_survivors_of_the_dogfight_pick_ships(strike):
    game = strike("2 fighters", "USA: 1 cruiser, 1 carrier, 3 fighters", dice=[10, 10]).play("kamikaze 2 fighters")
    game.until("target").refuses("target 1 cruiser, 1 carrier")


def test_the_enemy_can_tell_kamikazes_from_other_planes_in_the_dogfight(strike):
    game = strike("2 fighters", "USA: 1 carrier, 3 fighters", dice=[10, 10])
    plain, diver = (unit["id"] for unit in game.units("SZ60", "Japan"))
    game.play(f"kamikaze 1 fighter using #{diver}").until("casualties", "USA")
    assert f"#{diver}" in game.decision.prompt and f"#{plain}" in game.decision.prompt


@pytest.mark.parametrize("shot_down_the_diver", [True, False])
def test_the_enemy_may_pick_the_kamikaze_in_the_dogfight(strike, shot_down_the_diver):
    game = strike("2 fighters", "USA: 1 carrier, 2 fighters", dice=[10, 1])  # 3.6 scores 4
    plain, diver = (unit["id"] for unit in game.units("SZ60", "Japan"))
    game.play(f"kamikaze 1 fighter using #{diver}").until("casualties", "USA")
    game.play(f"hit 4 fighters using #{diver if shot_down_the_diver else plain}")
    assert (game.decision.kind == "target") != shot_down_the_diver


def test_a_ship_that_was_picked_does_not_fire_at_strafers_that_missed_it(strike):
    game = strike("1 fighter, 1 torpedo bomber", "USA: 1 battleship, 1 cruiser")
    game.play("kamikaze 1 fighter", "target 1 battleship", "hit 2 cruisers").until("retreat")
    assert game.damage("SZ60", "USA") == [("battleship", 5), ("cruiser", 2)]
    assert game.damage("SZ60", "Japan") == [("torpedo_bomber", 1)]


def test_a_ship_that_was_picked_still_answers_strafers_that_hit_it(strike):
    game = strike("1 fighter, 1 torpedo bomber", "USA: 1 battleship").play("kamikaze 1 fighter", "target 1 battleship")
    assert game.damage("SZ60", "USA") == [("battleship", 5 + 2)]
    assert game.damage("SZ60", "Japan") == [("torpedo_bomber", 2)]


def test_a_ship_that_is_sunk_fires_no_guns(scene):
    units = {"Japan": "Japan: 2 fighters", "SZ62": "Japan: 1 cruiser", "SZ60": "USA: 1 cruiser"}
    game = scene("Japan", "combat-move", units, techs=TECH)
    game.play("move 2 fighters from Japan to SZ60", "move 1 cruiser from SZ62 to SZ60", "done")
    assert game.play("kamikaze 2 fighters", "target 1 cruiser").fight() == "attacker_wins"
    assert (game.at("SZ60"), game.damage("SZ60", "Japan")) == ("Japan: 1 cruiser", [])


@pytest.mark.parametrize("orders", [["hold"], ["kamikaze 1 torpedo bomber", "hold"]])
def test_planes_that_do_not_dive_fight_on_and_fly_home(strike, orders):
    game = strike("1 torpedo bomber", "USA: 1 transport").play(*orders)
    assert game.fight() == "attacker_wins"
    assert (game.pools("strafing"), game.pools("kamikaze")) == ([2, 2], [])
    assert game.until("noncombat-move").play("move 1 torpedo bomber from SZ60 to Japan").at("Japan")


def test_a_plane_that_was_named_once_is_not_bound_in_a_later_battle(strike):
    game = strike("1 torpedo bomber", "USA: 1 battleship").play("kamikaze 1 torpedo bomber", "hold", "retreat")
    game.until("noncombat-move").play("move 1 torpedo bomber from SZ60 to Japan").turn(2, "Japan", "combat-move")
    game.play("move 1 torpedo bomber from Japan to SZ60", "done")
    assert (game.decision.kind, str(game.decision.default)) == ("kamikaze", "hold")
    assert game.play("hold").decision.kind == "retreat"


def test_japan_may_dive_in_defence_on_each_enemys_turn(scene):
    units = {"SZ60": "Japan: 1 carrier, 3 fighters", "SZ59": "UK: 1 destroyer; USA: 1 cruiser"}
    game = scene("UK", "combat-move", units, techs=TECH).play("move 1 destroyer from SZ59 to SZ60", "done")
    assert (game.decision.kind, game.decision.power) == ("kamikaze", "Japan")
    assert game.play("kamikaze 1 fighter", "target 1 destroyer").fight() == "defender_wins"
    game.until("combat-move", "USA").play("move 1 cruiser from SZ59 to SZ60", "done")
    game.play("kamikaze 2 fighters", "target 1 cruiser").until("noncombat-move")
    assert game.at("SZ60") == "Japan: 1 carrier"
    assert game.pools("kamikaze-flak", "attacker") == [0.5, 1]


def test_a_dive_on_the_transport_stops_a_landing(scene):
    units = {"SZ60": "Japan: 1 carrier, 1 fighter", "SZ59": "USA: 2 battleships, 1 transport, 2 infantry"}
    game = scene("USA", "combat-move", units, techs=TECH)
    game.play("move 2 battleships, 1 transport from SZ59 to SZ60", "move 2 infantry from SZ60 to Japan", "done")
    game.play("kamikaze 1 fighter", "target 1 transport").until("noncombat-move")
    assert (game.at("SZ60"), game.view.owner("Japan")) == ("USA: 2 battleship", "Japan")


def test_there_is_nothing_to_dive_on_when_only_aircraft_attack(scene):
    units = {"SZ60": "Japan: 1 carrier, 1 fighter", "Midway": "USA: 1 bomber"}
    game = scene("USA", "combat-move", units, techs=TECH).play("move 1 bomber from Midway to SZ60", "done")
    assert game.decision.kind != "kamikaze"


# From Japan, SZ53 and Midway are four steps away.
FAR = {"Japan": "Japan: 2 fighters", "SZ53": "USA: 1 cruiser", "Midway": "USA: 1 infantry"}


def listed(game, start):
    moves = (fields for fields in game.answers("move") if start in fields["from"]["choices"])
    return {space for fields in moves for space in fields["to"]["choices"]}


@pytest.mark.parametrize("techs", [{}, TECH])
def test_moves_reach_and_answers_agree_on_one_way_flights(scene, techs):
    game = scene("Japan", "combat-move", FAR | {"SZ56": "USA: 1 submarine", "SZ55": "USA: 1 cruiser"}, techs=techs)
    spaces = set(game.view.to_json()["spaces"])
    allowed = {space for space in spaces if game.decision.allows(f"move 1 fighter from Japan to {space}")}
    assert allowed == ({"SZ53", "SZ56"} if techs else set())  # an attack on a sub needs no landing place either
    assert set(game.game.reach("Japan", "fighter", phase="combat")) == allowed == listed(game, "Japan")


def test_a_one_way_flight_dives_by_default(scene):
    game = scene("Japan", "combat-move", FAR, techs=TECH).play("move 2 fighters from Japan to SZ53", "done")
    assert game.fight() == "draw"
    assert game.at("SZ53") == ""


def test_a_plane_that_neither_dives_nor_can_land_is_lost(scene):
    game = scene("Japan", "combat-move", FAR, techs=TECH, dice=[10]).play("move 2 fighters from Japan to SZ53", "done")
    game.play("hold", "retreat").until("research")
    assert game.at("SZ53") == "USA: 1 cruiser"
    assert not [unit for unit in game.view.to_json()["units"] if unit["owner"] == "Japan"]


def test_by_default_only_planes_with_no_way_home_are_named(scene):
    game = scene("Japan", "combat-move", FAR | {"Wake Island": "Japan: 1 fighter"}, techs=TECH)
    (near,) = (unit["id"] for unit in game.units("Wake Island", "Japan"))
    game.play("move 1 fighter from Wake Island to SZ53", "move 2 fighters from Japan to SZ53", "done").fight()
    assert [unit["id"] for unit in game.units("SZ53", "Japan")] == [near]


def test_a_one_way_flight_is_no_licence_for_another_over_land(scene):
    game = scene("Japan", "combat-move", FAR, techs=TECH).play("move 1 fighter from Japan to SZ53")
    game.refuses("move 1 fighter from Japan to Midway")


def test_a_one_way_flight_does_not_bar_other_orders(scene):
    units = FAR | {"Kiangsu": "Japan: 1 fighter", "Anhwei": "China: 1 infantry"}
    game = scene("Japan", "combat-move", units, techs=TECH).play("move 1 fighter from Japan to SZ53")
    game.play("move 1 fighter from Kiangsu to Anhwei", "move 1 fighter from Japan to SZ53", "done")
    assert game.decision.kind in ("battle", "kamikaze")


def test_a_plane_bound_for_ships_does_not_hold_a_berth_that_another_needs(scene):
    # The carrier has one berth left, and is the only landing place for either flight.
    units = {"Japan": "Japan: 1 fighter", "Okinawa": "Japan: 1 fighter", "SZ43": "Japan: 1 carrier, 2 fighters"}
    units |= {"SZ53": "USA: 1 cruiser", "Soviet Far East": "USSR: 1 infantry"}
    units |= {"Iwo Jima": "Japan: 1 fighter", "Midway": "USA: 1 infantry"}
    orders = ["move 1 fighter from Japan to SZ53", "move 1 fighter from Iwo Jima to Midway"]
    for sequence in (orders, orders[::-1]):
        game = scene("Japan", "combat-move", units, techs=TECH).play(*sequence)
        assert game.view.units("Midway")["Japan"] == game.view.units("SZ53")["Japan"] == {"fighter": 1}


def test_a_noncombat_flight_still_needs_a_landing_place(scene):
    game = scene("Japan", "noncombat-move", FAR, techs=TECH)
    game.refuses("move 1 fighter from Japan to SZ53")
    assert "SZ53" not in {*game.game.reach("Japan", "fighter", phase="noncombat"), *listed(game, "Japan")}


def test_germany_still_needs_a_landing_place(scene):
    game = scene(
        "Germany", "combat-move", FAR | {"Japan": "Germany: 1 fighter"}, techs=TECH, owners={"Japan": "Germany"}
    )
    game.refuses("move 1 fighter from Japan to SZ53")


def test_a_game_is_saved_and_opened_at_each_decision_of_a_dive(strike, tmp_path):
    game = strike("3 fighters, 2 dive bombers", "USA: 1 battleship, 1 carrier, 1 cruiser, 1 fighter").game
    script = {"kamikaze": "kamikaze 2 fighters, 1 dive bomber", "target": "target 1 carrier, 1 cruiser"}
    kinds, opened = [], []
    while game.decision.kind != "retreat":
        game.save(tmp_path / "dive.json")
        opened.append(grandfront.open_game(tmp_path / "dive.json"))
        assert opened[-1].decision.to_json() == game.decision.to_json()
        kinds.append(game.decision.kind)
        action = script.get(game.decision.kind, game.decision.default)
        events = [event.text for event in game.push(action)]
        for other in opened:
            assert [event.text for event in other.push(action)] == events
            assert other.digest() == game.digest()
    assert kinds[0] == "kamikaze" and kinds[kinds.index("target") + 1 :][0] == "dive"


# Who attacks, the units, and the orders up to the point from which the odds are asked and defaults are played.
ATTACK = {"Japan": "Japan: 2 fighters, 1 dive bomber", "SZ60": "USA: 1 destroyer, 1 carrier, 1 fighter"}
DEFENCE = {"SZ59": "USA: 2 destroyers, 1 submarine", "SZ60": "Japan: 1 carrier, 1 destroyer, 2 fighters"}
ONE_WAY = {"Japan": "Japan: 2 fighters", "SZ53": "USA: 1 carrier, 1 fighter"}
MIXED = {"Japan": "Japan: 2 fighters, 1 dive bomber", "SZ60": "USA: 1 carrier, 1 submarine, 1 transport, 1 fighter"}
SORTIE = ["move 2 fighters, 1 dive bomber from Japan to SZ60", "done"]
RAID = ["move 2 destroyers, 1 submarine from SZ59 to SZ60", "done"]
BATTLES = {
    "attack, none named yet": ("Japan", ATTACK, "SZ60", SORTIE),
    "attack, some named": ("Japan", ATTACK, "SZ60", [*SORTIE, "kamikaze 2 fighters"]),
    "a dive, and then hits of several kinds": ("Japan", MIXED, "SZ60", [*SORTIE, "kamikaze 1 fighter"]),
    "defence, some named": ("USA", DEFENCE, "SZ60", [*RAID, "kamikaze 1 fighter"]),
    "one way, sent": ("Japan", ONE_WAY, "SZ53", ["move 2 fighters from Japan to SZ53"]),
    "one way, none named yet": ("Japan", ONE_WAY, "SZ53", ["move 2 fighters from Japan to SZ53", "done"]),
}
PLAYS = 100


@pytest.mark.parametrize("battle", BATTLES)
def test_exact_and_sampled_odds_agree_with_play(table, rules, battle):
    power, units, zone, orders = BATTLES[battle]
    spaces = {space: {"units": dict([army.split(": ")])} for space, army in units.items()}
    position = {"clear": True, "power": power, "phase": "combat-move", "spaces": spaces}
    position["powers"] = {"Japan": {"techs": ["kamikaze"]}}
    # The same dice up to the point of asking, and other dice after it.
    start = table.of(rules.new_game(0, position=position)).play(*orders)
    rolled = [die for dice in start.rolls() for die in dice]
    exact, sampled = start.view.odds_at(zone), start.view.odds_at(zone, trials=5000, seed=1)
    assert (exact.method, sampled.method) == ("exact", "sampled")

    played, sunk = Counter(), 0
    for seed in range(PLAYS):
        game = table.of(rules.new_game(seed, position=position, dice=rolled)).play(*orders)
        played[game.fight()] += 1
        sunk += "carrier" not in {kind for army in game.view.units(zone).values() for kind in army}
    pairs = [(getattr(exact, name), getattr(sampled, name), played[name] / PLAYS) for name in OUTCOMES]
    pairs.append((1 - exact.defender_left.get("carrier", 0), 1 - sampled.defender_left.get("carrier", 0), sunk / PLAYS))
    for chance, by_sampling, by_play in pairs:
        spread = 4 * sqrt(abs(chance * (1 - chance)))
        assert by_sampling == pytest.approx(chance, abs=spread / sqrt(5000) + 1e-3)
        assert by_play == pytest.approx(chance, abs=spread / sqrt(PLAYS) + 0.01)


@pytest.mark.parametrize(("planes", "sunk"), [(3, 0), (4, 1)])
def test_odds_for_two_armies_dive_with_all_kamikazes(rules, planes, sunk):
    # Flak of 2 kills no fighter, and 16 hit points take four dives.
    odds = rules.odds(f"{planes} fighters", "1 battleship", attacker="Japan", attack_tech="all kamikazes")
    assert (odds.draw, odds.defender_wins, odds.attacker_loss) == pytest.approx((sunk, 1 - sunk, 10 * planes))
    odds = rules.odds("1 battleship", f"{planes} fighters", defender="Japan", defend_tech="all kamikazes")
    assert (odds.draw, odds.attacker_wins) == pytest.approx((sunk, 1 - sunk))


def test_the_odds_have_no_divers_on_land(rules):
    usual = rules.odds("4 fighters", "3 infantry", attacker="Japan")
    odds = rules.odds("4 fighters", "3 infantry", attacker="Japan", attack_tech="all kamikazes")
    assert (odds.attacker_wins, odds.swing) == pytest.approx((usual.attacker_wins, usual.swing))


def test_all_kamikazes_cannot_be_researched(scene):
    assert "no price" in scene("Japan", "research", {}, techs=TECH).refuses("research all kamikazes").reason


def test_a_variant_file_changes_the_damage_of_a_dive(load, tmp_path):
    (path := tmp_path / "house.toml").write_text('overrides = ["optional-rules"]\nnumbers.kamikaze_damage = 3')
    rules = load("optional-rules:kamikaze", str(path))
    odds = (rules.odds(f"{n} fighters", "1 battleship", attacker="Japan", attack_tech="all kamikazes") for n in (5, 6))
    assert [each.draw for each in odds] == pytest.approx([0, 1])


def test_the_odds_at_the_choice_of_targets(strike):
    # No destroyer's flak of 0.5 can down a fighter, and each dive sinks one.
    game = strike("7 fighters", "USA: 7 destroyers").play("kamikaze 7 fighters")
    assert game.decision.kind == "target"
    assert game.view.odds_at().draw == pytest.approx(1)


def test_a_dive_is_told_with_its_damage_and_no_damage_that_never_stood(strike):
    game = strike("2 fighters", "USA: 1 carrier", dice=[10]).play("kamikaze 2 fighters")
    game.fight()
    told = " ".join(event.text for event in game.events)
    assert "2 hits of 5 damage" in told and "7 of 8" not in told


@pytest.mark.parametrize(("name", "asked"), [("paused-at-flak", "USA"), ("paused-at-dive", "Japan")])
def test_a_save_of_version_0_1_in_mid_dive_plays_on(name, asked):
    game = grandfront.open_game(Path(__file__).parent / "data" / f"{name}.json")
    assert (game.decision.kind, game.decision.power) == ("casualties", asked)
    while game.decision.kind in ("casualties", "dive"):
        game.push(game.decision.default)
    assert "Japan" not in game.view().units("SZ60")


@pytest.mark.parametrize("how", [{}, {"trials": 200}])
@pytest.mark.parametrize("first", [1, 3])
def test_the_odds_between_two_dives_keep_the_first(strike, first, how):
    # No flak here can down a fighter. One dive sinks a destroyer, and the carrier needs more.
    game = strike("6 fighters", "USA: 1 carrier, 2 destroyers").play("kamikaze 6 fighters")
    while game.decision.kind != "dive":
        game.play(game.decision.default)
    assert "at carrier" in game.decision.prompt
    game.play(f"dive {first} fighters")
    assert game.decision.kind == "dive"
    odds = game.view.odds_at(**how)
    assert (odds.draw, odds.defender_wins) == pytest.approx((1, 0) if first == 3 else (0, 1))


def test_named_dives_that_are_the_default_ones_have_the_default_odds(strike):
    # The fleet's flak can down a diver, and the submarine and the fighter make the losses that follow a joint choice.
    game = strike("3 fighters, 3 dive bombers", "USA: 2 battleships, 1 carrier, 1 submarine, 1 fighter")
    game.play("kamikaze 2 fighters, 3 dive bombers")
    while game.decision.kind != "dive":
        game.play(game.decision.default)
    before = game.view.odds_at()
    after = game.play(game.decision.default).view.odds_at()
    assert game.decision.kind == "dive"
    assert (after.defender_loss, after.attacker_loss) == pytest.approx((before.defender_loss, before.attacker_loss))
    assert after.defender_left == pytest.approx(before.defender_left)


def test_with_real_dice_the_target_is_asked_for_its_return_fire(table, tmp_path):
    rules, units = frail(tmp_path, "d10"), {"Japan": "Japan: 1 fighter", "SZ60": "USA: 1 destroyer"}
    seeded = table(rules, "Japan", "combat-move", units, techs=TECH)
    seeded.play("move 1 fighter from Japan to SZ60", "done", "kamikaze 1 fighter")
    with pytest.raises(grandfront.OutOfDice) as shortage:
        rules.new_game(position=seeded.game.position(), dice=[]).push("target 1 destroyer")
    roll = shortage.value
    assert (roll.power, roll.side, roll.purpose, roll.sides) == ("USA", "defender", "return fire", 10)
