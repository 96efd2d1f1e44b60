"""Positions that other engines and calculators have got wrong, with the results that the printed rules give."""

import pytest
from pytest import approx

import grandfront
from editions import BOTH, REVISED, SECOND
from grandfront.testing import Scene


@pytest.mark.rule("destroyer-detection")
def test_e1a_a_destroyer_lets_a_torpedoed_ship_shoot_back():
    scene = Scene(REVISED, "Germany", "combat-move", {"SZ8": "Germany: 1 sub", "SZ12": "UK: 1 destroyer"}, dice=[1, 3])
    scene.play("move 1 sub from SZ8 to SZ12", "done")
    assert scene.rolls() == [[1], [3]]
    assert (scene.at("SZ12"), scene.decision.kind) == ("", "noncombat-move")
    odds = REVISED.odds("1 submarine", "1 destroyer")
    assert (odds.attacker_wins, odds.defender_wins, odds.draw) == approx((1 / 4, 1 / 2, 1 / 4))


def test_e1a_the_submarine_is_never_offered_submerging():
    scene = Scene(REVISED, "Germany", "combat-move", {"SZ8": "Germany: 1 sub", "SZ12": "UK: 1 destroyer"}, dice=[6, 6])
    assert scene.play("move 1 sub from SZ8 to SZ12", "done").decision.kind == "retreat"


def test_e1b_submarines_of_both_sides_fire_together():
    scene = Scene(REVISED, "UK", "combat-move", {"SZ8": "UK: 1 sub, 1 dd", "SZ12": "Germany: 1 sub"}, dice=[1, 2])
    scene.play("move 1 sub, 1 dd from SZ8 to SZ12", "done").until("noncombat-move")
    assert scene.rolls("first-strike") == [[1], [2]]
    assert scene.at("SZ12") == "UK: 1 destroyer"


@pytest.mark.rule("air-needs-destroyer")
def test_e2_aircraft_against_submarines():
    units = {"United Kingdom": "UK: 2 fighters", "SZ6": "Germany: 1 cruiser, 1 sub"}
    scene = Scene(SECOND, "UK", "combat-move", units, dice=[1, 1, 6])
    scene.play("move 2 fighters from United Kingdom to SZ6", "done").until("noncombat-move")
    assert scene.rolls() == [[1, 1], [6]]
    assert scene.at("SZ6") == "Germany: 1 submarine; UK: 2 fighter"
    assert SECOND.odds("1 fighter", "1 submarine").stalemate == 1


def test_e2_in_revised_a_fighter_needs_no_destroyer():
    assert REVISED.odds("1 fighter", "1 submarine", retreat_after=1).attacker_wins == approx(1 / 2)
    scene = Scene(REVISED, "UK", "combat-move", {"United Kingdom": "UK: 1 fighter", "SZ6": "Germany: 1 sub"}, dice=[4])
    scene.play("move 1 fighter from United Kingdom to SZ6", "done", "stay")
    assert (scene.decision.power, scene.decision.kind) == ("Germany", "submerge")


@BOTH
def test_e3_undo_and_reload_keep_a_transports_record(rules, tmp_path):
    scene = Scene(rules, "UK", "noncombat-move", {"SZ6": "UK: 1 transport, 2 infantry"}, owners={"Norway": "UK"})
    start = scene.game.digest()
    scene.play("move 1 infantry from SZ6 to Norway").game.pop()
    assert scene.game.digest() == start
    scene.play("move 1 infantry from SZ6 to United Kingdom").game.save(tmp_path / "e3.json")
    for game in (scene.game, grandfront.open_game(tmp_path / "e3.json")):
        scene.game = game
        assert scene.refuses("move 1 infantry from SZ6 to Norway").code == "one-territory"
        game.pop()
        assert scene.play("move 2 infantry from SZ6 to Norway").at("Norway") == "UK: 2 infantry"


def test_e4_a_transport_that_fought_is_finished():
    units = {"SZ7": "UK: 1 dd, 2 transports", "SZ6": "Germany: 1 dd", "United Kingdom": "UK: 1 infantry"}
    scene = Scene(SECOND, "UK", "combat-move", units, dice=[1, 6])
    scene.play("move 1 dd, 1 transport from SZ7 to SZ6", "done")
    scene.refuses("move 1 infantry from United Kingdom to SZ6")
    scene.refuses("move 1 transport from SZ6 to SZ7")
    scene.play("move 1 transport from SZ7 to SZ6", "move 1 infantry from United Kingdom to SZ6")
    assert scene.play("move 1 transport from SZ6 to SZ8").at("SZ8") == "UK: 1 infantry, 1 transport"


def after_e5_assault(rules):
    scene = Scene(rules, "UK", "combat-move", {"SZ3": "UK: 1 transport, 1 infantry, 1 aa"})
    return scene.play("move 1 infantry from SZ3 to Norway", "done")


@pytest.mark.rule("transport-second-phase")
def test_e5_landing_the_rest_of_the_cargo():
    scene = after_e5_assault(REVISED)
    assert scene.refuses("move 1 aa from SZ3 to United Kingdom").code == "one-territory"
    scene.refuses("move 1 transport from SZ3 to SZ2")
    assert scene.play("move 1 aa from SZ3 to Norway").at("Norway") == "UK: 1 infantry, 1 aa_gun"


def test_e5_1942_allows_no_second_landing():
    assert after_e5_assault(SECOND).refuses("move 1 aa from SZ3 to Norway").code == "already-moved"


def test_e6_all_attacking_aircraft_need_landing_places_at_once():
    units = {"Caroline Islands": "Japan: 3 fighters", "SZ52": "Japan: 1 carrier", "SZ56": "USA: 1 destroyer"}
    scene, one = (
        Scene(SECOND, "Japan", "combat-move", units, dice=[1, 1, 6]),
        "move 1 fighter from Caroline Islands to SZ56",
    )
    assert scene.refuses("move 3 fighters from Caroline Islands to SZ56").code == "no-landing"
    assert scene.play(one, one).refuses(one).code == "no-landing"
    assert scene.play("done").refuses("done").code == "must-land"
    scene.refuses("move 1 carrier from SZ52 to SZ50")
    assert scene.until("purchase").at("SZ56") == "Japan: 2 fighter, 1 carrier"


@pytest.mark.rule("carrier-placement")
def test_e7_a_fighter_waits_for_a_carrier_bought_this_turn():
    units = {"Eastern Canada": "UK: 1 fighter", "United Kingdom": "UK: 1 factory", "SZ6": "Germany: 1 destroyer"}
    attack = "move 1 fighter from Eastern Canada to SZ6 via SZ1, SZ2, SZ7"
    assert Scene(SECOND, "UK", "purchase", units).play("done").refuses(attack).code == "no-landing"
    scene = Scene(SECOND, "UK", "purchase", units, dice=[1, 6]).play("buy 1 carrier", "done", attack, "done", "done")
    assert (scene.decision.kind, scene.at("SZ6")) == ("placement", "UK: 1 fighter")
    assert scene.refuses("place 1 carrier in SZ7").code == "no-landing"
    assert scene.until("purchase").at("SZ6") == "UK: 1 fighter, 1 carrier"


@BOTH
@pytest.mark.parametrize("undone", [False, True])
def test_e8_an_allys_fighter_is_cargo_only_during_the_carriers_attack(rules, undone):
    units = {"SZ7": "UK: 1 carrier, 1 dd; USA: 1 fighter", "SZ6": "Germany: 1 dd", "Norway": "Germany: 1 bomber"}
    scene = Scene(rules, "UK", "combat-move", units, dice=[6] * 3 * (not undone) + [1, 6, 6, 4])
    scene.play("move 1 carrier, 1 dd from SZ7 to SZ6")
    if undone:
        scene.game.pop()
    else:
        assert scene.play("done").rolls(side="attacker") == [[6, 6]]
        scene.play("retreat to SZ7")
    assert scene.at("SZ7") == "UK: 1 destroyer, 1 carrier; USA: 1 fighter"
    scene.until("combat-move", "Germany").play("move 1 bomber from Norway to SZ7", "done")
    defence = [event for event in scene.events if event.kind == "volley"][-1].data
    assert {"unit": "fighter", "strength": 4, "dice": 1} in defence["shots"]
    assert scene.play("lose 1 fighter").at("SZ7").endswith("UK: 1 destroyer, 1 carrier")


@BOTH
def test_e8_an_allys_fighter_cannot_be_lost_but_sinks_with_the_carrier(rules):
    units = {"SZ7": "UK: 1 carrier, 1 dd; USA: 1 fighter", "SZ6": "Germany: 1 dd"}
    scene = Scene(rules, "UK", "combat-move", units, dice=[6, 6, 1]).play(
        "move 1 carrier, 1 dd from SZ7 to SZ6", "done"
    )
    scene.refuses("lose 1 fighter")
    assert scene.play("lose 1 carrier").at("SZ6") == "Germany: 1 destroyer; UK: 1 destroyer"


E9 = [(REVISED, "Eastern Europe", "aa_gun", "Norway"), (SECOND, "Baltic States", "factory", "Finland")]


@pytest.mark.parametrize(("rules", "home", "lone", "friendly"), E9)
def test_e9_a_lone_gun_or_factory_stops_a_blitz(rules, home, lone, friendly):
    scene = Scene(rules, "Germany", "combat-move", {home: "Germany: 1 tank", "Karelia": f"USSR: 1 {lone}"})
    for goal in ("Archangel", friendly, home):
        assert scene.refuses(f"move 1 tank from {home} to {goal} via Karelia").rule.endswith(":blitz")
    scene.play(f"move 1 tank from {home} to Karelia")
    for goal in ("Archangel", friendly, home):
        scene.refuses(f"move 1 tank from Karelia to {goal}")
    scene.play("done")
    assert (scene.view.owner("Karelia"), scene.at("Karelia")) == ("Germany", f"Germany: 1 tank, 1 {lone}")


@pytest.mark.rule("blitz")
@pytest.mark.parametrize(("rules", "home", "lone", "friendly"), E9)
def test_e9_an_empty_territory_allows_any_second_step(rules, home, lone, friendly):
    for goal in ("Archangel", friendly, home):
        whole = [f"move 1 tank from {home} to {goal} via Karelia"]
        split = [f"move 1 tank from {home} to Karelia", f"move 1 tank from Karelia to {goal}"]
        for orders in (whole, split):
            scene = Scene(rules, "Germany", "combat-move", {home: "Germany: 1 tank"}).play(*orders)
            assert (scene.view.owner("Karelia"), scene.view.owner(goal), scene.at(goal)) == (
                "Germany",
                "Germany",
                "Germany: 1 tank",
            )


@pytest.mark.rule("canals")
@pytest.mark.parametrize(("rules", "mouth"), [(REVISED, "SZ15"), (SECOND, "SZ17")])
def test_e10_a_canal_does_not_open_on_the_turn_it_is_taken(rules, mouth):
    units = {"Egypt": "Germany: 1 infantry", mouth: "Germany: 1 destroyer, 1 carrier, 1 fighter; Japan: 1 destroyer"}
    scene = Scene(rules, "Germany", "combat-move", units, owners={"Egypt": "Germany"})
    through = f"move 1 destroyer from {mouth} to SZ34"
    assert "SZ34" not in scene.game.reach(mouth, "destroyer", power="UK")
    assert scene.game.reach(mouth, "fighter")["SZ34"] == 1
    scene.play("move 1 infantry from Egypt to Trans-Jordan").refuses(through)
    assert scene.play("done").refuses(through).rule.endswith(":canals")
    scene.until("noncombat-move", "Japan").play(through).until("noncombat-move", "Germany").play(through)
    assert scene.at("SZ34") == "Germany: 1 destroyer; Japan: 1 destroyer"


def e11_attack(guns, dice):
    units = {
        "Belorussia": "Germany: 3 inf",
        "Poland": "Germany: 3 fighters, 1 bomber",
        "West Russia": f"USSR: 2 inf, {guns} aa",
    }
    scene = Scene(SECOND, "Germany", "combat-move", units, owners={"West Russia": "USSR"}, dice=dice)
    return scene.play(
        "move 3 inf from Belorussia to West Russia", "move 3 ftr, 1 bomber from Poland to West Russia", "done"
    )


@pytest.mark.rule("aa-fire")
def test_e11_how_many_antiaircraft_shots_and_who_picks():
    scene = e11_attack(1, [1, 4, 5, 1, 6, 6, 6, 6, 6, 6, 6] + [6] * 8)
    assert (scene.rolls(), scene.decision.power) == ([[1, 4, 5]], "Germany")
    scene.play("lose 1 bomber", "lose 1 aa_gun", "stay")
    assert [len(dice) for dice in scene.rolls()] == [3, 6, 2, 6, 2]
    assert e11_attack(2, [6] * 20).rolls("aa-fire") == [[6] * 4]
    # Against a lone gun nothing else is rolled, so the aircraft lost are those of the three shots.
    assert SECOND.odds("3 fighters", "1 aa").attacker_left["fighter"] == approx(3 * 5 / 6)
    harmless = sum(
        "lose" not in e11_attack(1, [a, b, c] + [6] * 9).decision.default["do"]
        for a in range(1, 7)
        for b in range(1, 7)
        for c in range(1, 7)
    )
    assert harmless == 125


@pytest.mark.parametrize(
    ("rules", "chances", "rolled"),
    [(REVISED, (3 / 4, 5 / 24, 1 / 24), [[1]]), (SECOND, (19 / 36, 5 / 24, 19 / 72), [[1], [1]])],
)
def test_e12_whether_a_bombardment_victim_shoots_back(rules, chances, rolled):
    units = {"SZ6": "UK: 1 transport, 1 infantry, 1 battleship", "Norway": "Germany: 1 infantry"}
    scene = Scene(rules, "UK", "combat-move", units, dice=[1, 1])
    assert scene.play("move 1 infantry from SZ6 to Norway", "done").until("noncombat-move").rolls() == rolled
    assert scene.view.owner("Norway") == ("UK" if rules is REVISED else "Germany")
    odds = rules.odds("1 infantry", "1 infantry", bombard="1 battleship")
    assert (odds.captures, odds.defender_wins, odds.draw) == approx(chances)


def e13_raid(defenders, damage):
    units = {"Ukraine": "Germany: 2 bombers", "Caucasus": f"USSR: {defenders}"}
    scene = Scene(
        SECOND, "Germany", "combat-move", units, dice=[3, 5, 4, 6], state={"factory_damage": {"Caucasus": damage}}
    )
    return scene.play("raid 2 bombers from Ukraine to Caucasus", "done")


@pytest.mark.rule("factory-defence")
@pytest.mark.parametrize(("defenders", "damage"), [("1 factory, 1 aa", 5), ("1 factory", 5), ("1 factory", 8)])
def test_e13_raid_damage_its_cap_and_who_shoots(defenders, damage):
    scene = e13_raid(defenders, damage)
    assert scene.rolls() == scene.rolls("factory-fire") == [[3, 5]]
    assert (scene.view.to_json()["state"]["factory_damage"], scene.view.cash("USSR")) == ({"Caucasus": 8}, 24)
    scene.until("purchase", "USSR").play("repair 4 in Caucasus").refuses("buy 1 infantry")
    scene.play("repair 1 in Caucasus", "buy 1 infantry")
    assert scene.view.cash("USSR") == 24 - 5 - 3
    assert scene.until("placement").play("place 1 infantry in Caucasus").at("Caucasus").startswith("USSR: 1 infantry")


@pytest.mark.rule("liberation")
def test_e14_a_factory_goes_home_with_its_territory():
    units = {
        "Persia": "USSR: 1 inf",
        "India": "Japan: 1 factory",
        "United Kingdom": "Germany: 1 factory",
        "SZ7": "USA: 1 transport, 1 inf",
    }
    scene = Scene(
        SECOND, "USSR", "combat-move", units, owners={"United Kingdom": "Germany", "India": "Japan"}, cash={"USSR": 0}
    )
    scene.play("move 1 inf from Persia to India").until("purchase", "USSR")
    assert (scene.view.owner("India"), scene.view.cash("USSR")) == ("USSR", 27)
    scene.play("buy 1 infantry").until("placement").play("place 1 infantry in India").until("combat-move", "USA")
    scene.play("move 1 inf from SZ7 to United Kingdom", "done")
    assert scene.view.owner("India") == scene.view.owner("United Kingdom") == "UK"
    assert scene.at("India") == "USSR: 2 infantry; UK: 1 factory"
    assert scene.at("United Kingdom") == "UK: 1 factory; USA: 1 infantry"
    before = scene.view.cash("USSR")
    scene.until("purchase", "UK").play("buy 1 infantry").until("placement").play("place 1 infantry in India")
    assert scene.view.cash("USSR") - before == 24


@pytest.mark.rule("retreat")
def test_e15_where_a_fleet_may_retreat():
    units = {
        "SZ6": "Germany: 1 battleship",
        "SZ7": "Germany: 1 sub",
        "SZ9": "UK: 1 dd",
        "SZ8": "UK: 1 cruiser",
        "Iceland": "UK: 1 fighter",
    }
    scene = Scene(SECOND, "UK", "combat-move", units, dice=[6] * 4)
    scene.play(
        "move 1 dd from SZ9 to SZ6 via SZ7",
        "move 1 cruiser from SZ8 to SZ6",
        "move 1 fighter from Iceland to SZ6 via SZ3",
        "done",
    )
    assert scene.decision.answers[0]["fields"].get("to", {}).get("choices") == ["SZ7", "SZ8"]
    for zone in ("SZ3", "SZ5", "SZ9"):
        assert scene.refuses(f"retreat to {zone}").code == "bad-retreat"
    scene.play("retreat to SZ7")
    assert scene.at("SZ7") == "Germany: 1 submarine; UK: 1 destroyer, 1 cruiser"
    assert max(scene.game.reach("SZ6", "fighter").values()) == 2
    assert scene.play("move 1 fighter from SZ6 to Iceland").at("Iceland") == "UK: 1 fighter"


@BOTH
def test_e16_calculator_told_to_retreat_after_one_round(rules):
    odds = rules.odds("1 infantry, 1 fighter", "2 infantry", where="Karelia", retreat_after=1)
    assert (odds.captures, odds.attacker_wins - odds.captures) == approx((1 / 27, 1 / 27))
    assert (odds.draw, odds.defender_wins, odds.retreat, odds.stalemate) == approx((1 / 108, 11 / 108, 22 / 27, 0))
    assert odds.attacker_left["fighter"] == approx(8 / 9)
    assert sum(odds.attacker_left.values()) == approx(4 / 3) == sum(odds.defender_left.values())
