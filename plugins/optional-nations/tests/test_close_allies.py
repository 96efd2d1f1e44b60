import pytest

import grandfront
from grandfront.testing import Scene

TEAM = ["Germany", "Italy", "Finland", "Romania"]


def joint_attack(rules, **more):
    units = {"West Russia": "Germany: 2 infantry; Italy: 1 infantry; Romania: 3 infantry", "Russia": "USSR: 3 infantry"}
    scene = Scene(rules, "Germany", "combat-move", units, **more)
    for power, count in [("Germany", 2), ("Italy", 1), ("Romania", 3)]:
        scene.until("combat-move", power).play(f"move {count} infantry from West Russia to Russia")
    return scene


@pytest.mark.rule("close-ally")
def test_the_four_play_each_phase_in_turn(rules, play_round):
    asked = [each for each in play_round(rules.new_game(0)) if each[1] in ("purchase", "combat-move", "noncombat-move")]
    phases = [(power, kind) for kind in ("purchase", "combat-move", "noncombat-move") for power in TEAM]
    assert asked[:13] == [*phases, ("USSR", "purchase")]
    assert [power for power, _ in asked[12:] if power in TEAM] == []


def test_without_the_rule_each_has_a_turn_and_keeps_to_its_own_land(load, play_round):
    rules = load("optional-nations", without=("close-ally",))
    asked = [each for each in play_round(rules.new_game(0)) if each[1] in ("purchase", "combat-move")]
    assert asked[:8] == [(power, kind) for power in TEAM for kind in ("purchase", "combat-move")]
    scene = Scene(rules, "Italy", "noncombat-move", {"Italy": "Italy: 2 infantry, 1 rail_1"})
    scene.refuses("move 1 infantry from Italy to France")
    scene.refuses("rail 1 infantry from Italy to Poland")


def test_each_buys_and_places_its_own(rules, purse):
    orders = {
        "Germany": ("2 artillery", "Germany", 10),
        "Italy": ("1 artillery", "Italy", 6),
        "Finland": ("1 artillery", "Finland", 5),
        "Romania": ("2 artillery", "Bulgaria Romania", 10),
    }
    game = rules.new_game(0)
    start = game.view()
    while game.decision.power != "USSR":
        power, kind = game.decision.power, game.decision.kind
        army, home, price = orders[power]
        if kind == "purchase" and game.view().cash(power) == start.cash(power):
            before = {other: purse(game.view(), other) for other in TEAM if other != power}
            game.push(f"buy {army}")
            assert game.view().cash(power) == start.cash(power) - price
            assert before == {other: purse(game.view(), other) for other in before}
        elif kind == "placement":
            for other in set(TEAM) - {power}:
                assert not game.decision.allows(f"place {army} in {orders[other][1]}")
            game.push(f"place {army} in {home}")
        else:
            game.push(game.decision.default)
    for power, (army, home, _) in orders.items():
        assert game.view().units(home)[power]["artillery"] == int(army[0])


@pytest.mark.parametrize(
    ("phase", "order", "resource"),
    [
        ("purchase", "buy 1 light tank", "PU"),
        ("purchase", "buy 1 light infantry", "MP"),
        ("research", "research light tanks 2", "EU"),
    ],
)
def test_germany_s_wealth_is_not_italy_s(rules, phase, order, resource):
    stock = {"Germany": {"PU": 99, "MP": 99, "EU": 99}, "Italy": {"PU": 4, "MP": 0, "EU": 1}}
    scene = Scene(rules, "Italy", phase, {}, stock=stock)
    assert resource in scene.refuses(order).reason


def test_nobody_develops_an_ally_s_land(rules):
    units = {"Italy": "Italy: 1 ic_4", "Germany": "Germany: 1 ic_2"}
    scene = Scene(rules, "Germany", "research", units, stock={"Germany": {"EU": 9}, "Italy": {"EU": 9}})
    scene.refuses("upgrade ic in Italy")
    scene.refuses("build mpc in Finland")
    scene.until("research", "Italy").refuses("upgrade ic in Germany")
    scene.refuses("build rail in France")


def test_infantry_and_blockhouses_are_not_placed_in_an_ally_s_land(rules):
    scene = Scene(rules, "Italy", "purchase", {}).play("buy 1 light infantry, 1 blockhouse").until("placement", "Italy")
    scene.refuses("place 1 light infantry in Germany")
    scene.refuses("place 1 blockhouse in France")


def test_each_fights_with_its_own_techs(rules):
    armies = "Germany: 1 artillery; Italy: 1 artillery; Romania: 1 artillery; USSR: 1 infantry"
    techs = {"Germany": ["artillery_5"], "Romania": ["artillery_1"]}
    scene = Scene(rules, "Germany", "combat", {"Russia": armies}, techs=techs)
    assert next(event.data["pool"] for event in scene.events if event.kind == "volley") == 30 + 20 + 22


def test_germany_s_engines_open_nothing_for_italy(rules):
    scene = Scene(rules, "Italy", "research", {}, techs={"Germany": ["piston_engines_5"]})
    assert "piston_engines_2" in scene.refuses("research fighters 2").reason


@pytest.mark.rule("close-ally")
def test_a_joint_attack_is_one_battle_with_one_pool(rules):
    scene = joint_attack(rules).until("noncombat-move")
    volleys = [event.data for event in scene.events if event.kind == "volley"]
    assert [(each["side"], each["hits"]) for each in volleys] == [("attacker", 6), ("defender", 3)]
    assert scene.view.owner("Russia") in ("Germany", "Italy", "Romania")
    assert sum(army["infantry"] for army in scene.view.units("Russia").values()) == 5


def test_a_minor_that_attacks_alone_keeps_its_conquest(rules):
    scene = Scene(rules, "Germany", "combat-move", {"Finland": "Finland: 4 infantry", "Karelia": "USSR: 1 infantry"})
    scene.refuses("move 1 infantry from Finland to Karelia")
    scene.until("combat-move", "Finland").play("move 4 infantry from Finland to Karelia").until("noncombat-move")
    assert scene.view.owner("Karelia") == "Finland"


def test_german_aircraft_help_a_minor_to_its_conquest(rules):
    units = {"Finland": "Finland: 2 infantry; Germany: 1 dive bomber", "Karelia": "USSR: 1 infantry"}
    scene = Scene(rules, "Germany", "combat-move", units).play("move 1 dive bomber from Finland to Karelia")
    scene.until("combat-move", "Finland").play("move 2 infantry from Finland to Karelia").until("noncombat-move")
    assert scene.view.owner("Karelia") == "Finland"
    scene.refuses("move 1 dive bomber from Karelia to Archangel")
    scene.play("move 1 dive bomber from Karelia to Baltic States").until("purchase", "USSR")
    assert scene.at("Baltic States") == "Germany: 1 dive_bomber"


def test_they_retreat_together_and_none_moves_again(rules):
    units = {"West Russia": "Germany: 3 infantry", "Ukraine": "Romania: 1 medium tank", "Caucasus": "USSR: 2 tanks"}
    scene = Scene(rules, "Germany", "combat-move", units).play("move 3 infantry from West Russia to Caucasus")
    scene.until("combat-move", "Romania").play("move 1 medium tank from Ukraine to Caucasus").until("retreat")
    scene.play("retreat to Ukraine")
    assert set(scene.view.units("Ukraine")) == {"Germany", "Romania"}
    scene.until("noncombat-move", "Romania").refuses("move 1 medium tank from Ukraine to Poland")


def test_a_save_between_the_partners_moves_plays_on_alike(rules, play_round, tmp_path):
    game = joint_attack(rules).game
    game.save(tmp_path / "game.json")
    again = grandfront.open_game(tmp_path / "game.json")
    assert again.decision.power == "Romania"
    assert play_round(again) == play_round(game)
    assert again.digest() == game.digest()


@pytest.mark.rule("close-ally")
def test_trains_cross_each_other_s_land(rules):
    units = {
        "Germany": "Germany: 1 rail_1",
        "France": "Germany: 2 infantry",
        "Bucharest": "Romania: 1 rail_1, 2 infantry",
    }
    cut = {"Poland": "USSR"}
    scene = Scene(rules, "Germany", "noncombat-move", units, owners=cut).play("rail 2 infantry from France to Ukraine")
    scene.until("noncombat-move", "Romania").play("rail 2 infantry from Bucharest to Italy")
    assert (scene.at("Ukraine"), scene.at("Italy")) == ("Germany: 2 infantry", "Romania: 2 infantry")


def test_a_network_ships_only_its_owner_s_units(rules):
    scene = Scene(rules, "Germany", "noncombat-move", {"Germany": "Germany: 1 rail_2; Italy: 1 infantry"})
    scene.refuses("rail 1 infantry from Germany to Poland")
    scene.until("noncombat-move", "Italy").refuses("rail 1 infantry from Germany to Poland")


def test_trains_stay_out_of_a_partner_s_new_conquest_and_of_japan_s_land(rules):
    units = {"Germany": "Germany: 1 rail_2, 1 infantry", "Baltic States": "Finland: 1 infantry"}
    scene = Scene(rules, "Finland", "combat-move", units, owners={"Caucasus": "Japan"})
    scene.play("move 1 infantry from Baltic States to Karelia").until("noncombat-move", "Germany")
    assert scene.view.owner("Karelia") == "Finland"
    for goal in ("Karelia", "Caucasus"):
        scene.refuses(f"rail 1 infantry from Germany to {goal}")


def test_japan_is_no_close_ally(rules):
    scene = Scene(rules, "Japan", "noncombat-move", {"Egypt": "Japan: 1 infantry"}, owners={"Egypt": "Japan"})
    scene.refuses("move 1 infantry from Egypt to Libya")


def test_they_share_no_ships(rules):
    units = {"Italy": "Italy: 1 infantry, 1 fighter", "SZ15": "Germany: 1 transport, 1 carrier"}
    scene = Scene(rules, "Italy", "noncombat-move", units)
    scene.refuses("move 1 infantry from Italy to SZ15")
    scene.refuses("move 1 fighter from Italy to SZ15")


@pytest.mark.parametrize(("fleet", "troops"), [("Italy", "Italy"), ("Germany", "Italy"), ("Italy", "Germany")])
def test_either_partner_s_fleet_clears_the_way_for_a_landing(rules, fleet, troops):
    ships = "Italy: 1 battleship, 1 transport" if fleet == troops else f"{fleet}: 1 battleship; {troops}: 1 transport"
    scene = Scene(
        rules, "Germany", "combat-move", {"SZ15": ships, "Italy": f"{troops}: 2 infantry", "SZ17": "UK: 1 destroyer"}
    )
    for power in ("Germany", "Italy"):
        scene.until("combat-move", power)
        if power == fleet:
            scene.play("move 1 battleship from SZ15 to SZ17")
        if power == troops:
            scene.play("move 2 infantry from Italy to Trans-Jordan via SZ15, SZ17")
    assert scene.until("noncombat-move").view.owner("Trans-Jordan") == troops


def test_a_partner_s_fighters_escort_a_raid(rules):
    units = {"Ukraine": "Germany: 1 strategic bomber; Romania: 2 fighters", "Caucasus": "USSR: 1 ic_2, 1 fighter"}
    scene = Scene(rules, "Germany", "combat-move", units).play("raid 1 strategic bomber from Ukraine to Caucasus")
    scene.until("combat-move", "Romania").play("raid 2 fighters from Ukraine to Caucasus").until("noncombat-move")
    assert next(event.data["pool"] for event in scene.events if event.kind == "volley") == 10 + 2 * 18


def test_a_partner_s_conquest_is_no_airfield_that_turn(rules):
    units = {"Finland": "Finland: 1 infantry", "Norway": "Germany: 1 fighter"}
    scene = Scene(rules, "Finland", "combat-move", units).play("move 1 infantry from Finland to Karelia")
    scene.until("noncombat-move", "Germany").refuses("move 1 fighter from Norway to Karelia")


def test_lend_lease_moves_no_money_between_them(rules):
    units = {"Germany": "Germany: 1 ic_2", "SZ5": "Germany: 2 transports", "Finland": "Finland: 1 mpc_3"}
    scene = Scene(rules, "Germany", "purchase", units).play("buy 12 lend lease").until("noncombat-move", "Germany")
    scene.play("load 12 lend lease from Germany to SZ5").refuses("unload 12 lend lease from SZ5 to Finland")
