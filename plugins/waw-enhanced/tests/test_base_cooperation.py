"""Joint attacks, shared land, liberation, lend-lease and rail."""

import pytest
from pytest import approx

EAST = ["Germany-USSR"]
MISSES = [6] * 20


def offered(scene, verb, field):
    return [each["fields"][field] for each in scene.decision.answers if each["do"] == verb]


def choices(scene, verb, field):
    return {name for values in offered(scene, verb, field) for name in values["choices"]}


def joint_attack(base, british, french, dice):
    units = {"France": f"Britain: {british}; France: {french}", "Italy": "Germany: 1 infantry"}
    scene = base("Britain", "combat-move", units, dice=dice)
    return scene.play(f"move {british} from France to Italy", "done", f"move {french} from France to Italy", "done")


@pytest.mark.rule("joint-losses")
@pytest.mark.parametrize(("exposed", "left"), [("Britain", "France: 1 infantry"), ("France", "Britain: 1 tank")])
def test_the_defender_says_which_partner_loses_first(base, exposed, left):
    scene = joint_attack(base, "1 tank", "1 infantry", [6, 6, 1])
    assert (scene.decision.kind, scene.decision.power) == ("joint-losses", "Germany")
    assert choices(scene, "expose", "power") == {"Britain", "France"}
    scene.refuses("expose US")
    assert scene.play(f"expose {exposed}").at("Italy") == f"Germany: 1 infantry; {left}"


@pytest.mark.parametrize(("exposed", "alone"), [("Britain", 1 / 4), ("France", 1 / 2)])
def test_odds_of_a_joint_attack(base, exposed, alone):
    # Together they hit with 7/12, and the defender with 1/3. `alone` is the chance of the one that is left.
    scene = joint_attack(base, "1 tank", "1 infantry", MISSES).play(f"expose {exposed}")
    assert scene.game.odds_at().attacker_wins == approx((7 / 12 + 5 / 36 * alone) / (13 / 18))


@pytest.mark.parametrize(("british", "french", "owner"), [(1, 2, "France"), (2, 1, "Britain"), (1, 1, "Britain")])
def test_the_larger_partner_takes_the_territory(base, british, french, owner):
    scene = joint_attack(base, f"{british} infantry", f"{french} infantry", [1, *MISSES]).until("noncombat-move")
    assert scene.view.owner("Italy") == owner


def test_aircraft_do_not_count_towards_taking_it(base):
    scene = joint_attack(base, "2 fighters", "1 infantry", [1, *MISSES]).until("noncombat-move")
    assert scene.view.owner("Italy") == "France"


def test_partners_retreat_together(base):
    scene = joint_attack(base, "1 tank", "1 infantry", MISSES).play("expose Britain", "retreat")
    assert scene.at("France") == "Britain: 1 tank; France: 1 infantry"


def test_a_joint_attack_at_sea(base):
    units = {"SZ13": "Britain: 1 cruiser; France: 1 transport, 1 cruiser", "SZ14": "Germany: 1 cruiser"}
    scene = base("Britain", "combat-move", units, dice=[1, 6, 1])
    scene.play("move 1 cruiser from SZ13 to SZ14", "done", "move 1 cruiser from SZ13 to SZ14", "done")
    assert scene.play("expose France").at("SZ14") == "Britain: 1 cruiser"


def test_the_junior_partner_may_attack_alone(base):
    units = {"France": "France: 1 tank", "Italy": "Germany: 1 infantry"}
    scene = base("Britain", "combat-move", units, dice=[6, 6]).play("done", "move 1 tank from France to Italy", "done")
    assert (scene.decision.kind, scene.decision.power) == ("retreat", "France")


def test_allies_defend_together(base):
    units = {"Germany": "Germany: 1 tank", "France": "Britain: 1 infantry; France: 1 infantry"}
    scene = base("Germany", "combat-move", units, dice=MISSES).play("move 1 tank from Germany to France", "done")
    assert scene.rolls(side="defender") == [[6, 6]]


def test_germany_and_japan_share_land_from_the_start(base):
    scene = base("Japan", "noncombat-move", {"Germany": "Japan: 1 infantry"})
    assert scene.play("move 1 infantry from Germany to Czech-Hungary").at("Czech-Hungary") == "Japan: 1 infantry"


@pytest.mark.parametrize(("wars", "welcome"), [([], False), (EAST, True), (["Japan-USSR"], True)])
def test_western_units_enter_soviet_land_once_it_is_at_war(base, wars, welcome):
    scene = base("Britain", "noncombat-move", {"Persia": "Britain: 1 inf"}, owners={"Persia": "Britain"}, wars=wars)
    assert ("Caucasus" in scene.game.reach("Persia", "infantry", phase="noncombat")) == welcome
    assert scene.decision.allows("move 1 infantry from Persia to Caucasus") == welcome


def test_soviet_land_at_war_is_open_to_the_us_at_peace(base):
    scene = base("US", "noncombat-move", {"Alaska": "US: 1 fighter"}, wars=EAST)
    assert scene.play("move 1 fighter from Alaska to Soviet Far East").at("Soviet Far East") == "US: 1 fighter"


@pytest.mark.parametrize(("wars", "welcome"), [([], False), (["Japan-US"], True)])
def test_the_us_enters_british_land_once_it_is_at_war(base, wars, welcome):
    scene = base("US", "noncombat-move", {"Eastern US": "US: 1 infantry"}, wars=wars)
    assert scene.decision.allows("move 1 infantry from Eastern US to Eastern Canada") == welcome


@pytest.mark.rule("liberation")
def test_liberated_land_goes_to_its_first_owner(base):
    scene = base("Britain", "combat-move", {"Trans-Jordan": "Britain: 1 infantry"}, owners={"Syria": "Germany"})
    scene.play("move 1 infantry from Trans-Jordan to Syria").until("noncombat-move")
    assert (scene.view.owner("Syria"), scene.at("Syria")) == ("France", "Britain: 1 infantry")


def test_land_of_a_power_out_of_play_stays_with_the_captor(base):
    units, owners = {"Trans-Jordan": "Britain: 1 infantry"}, {"Syria": "Germany", "France": "Germany"}
    scene = base("Britain", "combat-move", units, owners=owners, out=["France"])
    scene.play("move 1 infantry from Trans-Jordan to Syria").until("noncombat-move")
    assert scene.view.owner("Syria") == "Britain"


def test_land_that_was_neutral_stays_with_the_captor(base):
    scene = base("USSR", "combat-move", {"Karelia": "USSR: 1 infantry"}, owners={"Finland": "Germany"}, wars=EAST)
    assert scene.play("move 1 infantry from Karelia to Finland", "done").view.owner("Finland") == "USSR"


def test_kiangsu_is_liberated_for_china(base):
    scene = base("Britain", "combat-move", {"Fukien": "Britain: 1 infantry"}, wars=["Japan-Britain"])
    scene.play("move 1 infantry from Fukien to Kiangsu").until("noncombat-move")
    assert scene.view.owner("Kiangsu") == "China"


@pytest.mark.rule("soviet-internment")
def test_the_ussr_removes_western_units_for_half_their_price(base):
    units = {"Karelia": "USSR: 1 infantry; Britain: 1 infantry, 1 tank, 1 fighter", "Egypt": "Britain: 1 infantry"}
    scene = base("USSR", "politics", units, wars=EAST, cash={"USSR": 0})
    assert choices(scene, "intern", "in") == {"Karelia"}
    scene.refuses("intern 2 infantry in Karelia")
    scene.refuses("intern 1 infantry in Egypt")
    assert scene.play("intern 1 fighter in Karelia").view.cash("USSR") == 6
    assert scene.play("intern 1 infantry, 1 tank in Karelia").view.cash("USSR") == 6 + 1 + 2
    assert scene.at("Karelia") == "USSR: 1 infantry"


def test_only_the_ussr_interns(base):
    scene = base("Britain", "politics", {"Egypt": "France: 1 infantry"})
    scene.refuses("intern 1 infantry in Egypt")


@pytest.mark.rule("lend-lease")
@pytest.mark.parametrize(("die", "arrives"), [(1, 0), (2, 3), (3, 3), (4, 7), (6, 7)])
def test_a_die_decides_how_much_lend_lease_arrives(base, die, arrives):
    scene = base("US", "politics", dice=[die]).play("lend 7 to Britain")
    assert (scene.view.cash("US"), scene.view.cash("Britain")) == (18 - 7, 29 + arrives)


def test_the_us_lends_half_its_income_a_turn_with_a_die_for_each(base):
    scene = base("US", "politics", dice=[6, 1, 6], cash={"US": 50})
    assert scene.refuses("lend 18 to Britain").code == "over-limit"
    scene.play("lend 10 to Britain")
    assert {amount["most"] for amount in offered(scene, "lend", "amount")} == {7}
    scene.refuses("lend 1 to Britain")
    scene.refuses("lend 8 to France")
    scene.play("lend 7 to France")
    assert [scene.view.cash(power) for power in ("US", "Britain", "France")] == [33, 39, 13]
    assert offered(scene, "lend", "amount") == []
    scene.until("purchase", "Germany").until("politics", "US").play("lend 17 to Britain")


def test_the_us_lends_only_to_allies_at_war(base):
    scene = base("US", "politics")
    assert choices(scene, "lend", "to") == {"Britain", "France", "China"}
    for recipient in ("USSR", "US", "Germany", "Neutral"):
        assert scene.refuses(f"lend 1 to {recipient}").rule == "waw:lend-lease"
    assert choices(base("US", "politics", wars=EAST, out=["France"]), "lend", "to") == {"Britain", "USSR", "China"}


def test_nobody_lends_nothing_or_more_than_it_has(base):
    scene = base("US", "politics", cash={"US": 4})
    scene.refuses("lend 5 to Britain")
    assert not scene.decision.allows("lend 0 to Britain")


def test_britain_lends_10_to_france_which_spends_it_at_once(base):
    scene = base("Britain", "politics", dice=[4], wars=EAST, cash={"France": 2})
    assert choices(scene, "lend", "to") == {"France"}
    for order in ("11 to France", "1 to USSR", "1 to China"):
        scene.refuses(f"lend {order}")
    scene.play("lend 10 to France").until("purchase", "France").play("buy 4 infantry")
    assert (scene.view.cash("Britain"), scene.view.cash("France")) == (19, 0)


@pytest.mark.parametrize(("power", "ally"), [("Germany", "Japan"), ("USSR", "Britain")])
def test_nobody_else_lends(base, power, ally):
    scene = base(power, "politics", round=6, wars=EAST)
    assert (scene.decision.kind, offered(scene, "lend", "to")) == ("politics", [])
    scene.refuses(f"lend 1 to {ally}")


@pytest.mark.rule("rail")
@pytest.mark.parametrize(
    ("power", "start", "goal", "most"),
    [
        ("Germany", "Germany", "Rumania", 3),
        ("USSR", "Buryatia", "Karelia", 3),
        ("US", "Eastern US", "Western US", 3),
        ("Britain", "South Africa", "Egypt", 2),
        ("Japan", "Manchuria", "Kiangsu", 1),
        ("France", "French West Africa", "French Equatorial Africa", 1),
    ],
)
def test_rail_carries_a_few_units_a_turn(base, power, start, goal, most):
    owners = {"Belgian Congo": "Britain"}
    scene = base("Britain" if power == "France" else power, "noncombat-move", {start: f"{power}: 5 inf"}, owners=owners)
    scene.until("noncombat-move", power)
    assert [units["total"]["most"] for units in offered(scene, "rail", "units")] == [most]
    assert scene.refuses(f"rail {most + 1} infantry from {start} to {goal}").code == "over-limit"
    scene.play(*[f"rail 1 infantry from {start} to {goal}"] * most)
    assert (scene.at(goal), offered(scene, "rail", "to")) == (f"{power}: {most} infantry", [])
    scene.refuses(f"rail 1 infantry from {start} to {goal}")


def test_the_trains_run_again_next_turn(base):
    order = "rail 1 infantry from Manchuria to Kiangsu"
    scene = base("Japan", "noncombat-move", {"Manchuria": "Japan: 2 infantry"}).play(order, "done")
    assert scene.until("noncombat-move", "Japan").play(order).at("Kiangsu") == "Japan: 2 infantry"


def test_china_has_no_rail(base):
    scene = base("US", "noncombat-move", {"Sikang": "China: 1 infantry"}).until("noncombat-move", "China")
    assert offered(scene, "rail", "to") == []
    scene.refuses("rail 1 infantry from Sikang to Fukien")


def test_rail_needs_connected_friendly_land(base):
    scene = base("Germany", "noncombat-move", {"Germany": "Germany: 1 tank, 1 aa gun, 1 fighter, 1 factory"})
    assert choices(scene, "rail", "to") == {"Czech-Hungary", "Rumania"}
    for goal in ("Italy", "Libya", "Poland", "Ukraine", "France", "SZ5", "Germany"):
        scene.refuses(f"rail 1 tank from Germany to {goal}")
    for unit in ("fighter", "factory"):
        scene.refuses(f"rail 1 {unit} from Germany to Rumania")
    assert scene.play("rail 1 tank, 1 aa gun from Germany to Rumania").at("Rumania") == "Germany: 1 tank, 1 aa_gun"


def test_rail_crosses_allied_land(base):
    scene = base("Britain", "noncombat-move", {"Burma": "Britain: 1 infantry"})
    assert scene.play("rail 1 infantry from Burma to Kwangtung").at("Kwangtung") == "Britain: 1 infantry"


def test_rail_does_not_use_land_taken_this_turn(base):
    scene = base("Germany", "combat-move", {"Germany": "Germany: 2 infantry"})
    scene.play("invade Balkans", "move 1 infantry from Germany to Balkans", "done")
    for order in ("Germany to Italy", "Germany to Balkans", "Balkans to Germany"):
        scene.refuses(f"rail 1 infantry from {order}")
    scene.play("done").until("noncombat-move", "Germany").play("rail 1 infantry from Germany to Italy")
    assert scene.at("Italy") == "Germany: 1 infantry"


def test_rail_is_a_units_whole_move(base):
    scene = base("Germany", "noncombat-move", {"Germany": "Germany: 2 tanks"})
    scene.play("move 1 tank from Germany to Czech-Hungary", "rail 1 tank from Germany to Rumania")
    scene.refuses("rail 1 tank from Czech-Hungary to Rumania")
    scene.refuses("move 1 tank from Rumania to Czech-Hungary")
    scene.refuses("rail 1 tank from Rumania to Germany")


def test_units_that_retreated_take_no_train(base):
    units = {"Germany": "Germany: 1 tank", "France": "France: 1 infantry"}
    scene = base("Germany", "combat-move", units, dice=MISSES)
    scene.refuses("rail 1 tank from Germany to Rumania")
    scene.play("move 1 tank from Germany to France", "done", "retreat").refuses("rail 1 tank from Germany to Rumania")


def test_troops_just_landed_take_no_train(base):
    scene = base("Germany", "noncombat-move", {"SZ5": "Germany: 1 transport, 2 infantry"})
    scene.refuses("rail 1 infantry from SZ5 to Rumania")
    scene.play("move 2 infantry from SZ5 to Germany").refuses("rail 1 infantry from Germany to Rumania")


def test_a_soviet_factory_goes_no_further_by_rail(base):
    scene = base("USSR", "noncombat-move", {"Karelia": "USSR: 1 factory"})
    scene.refuses("rail 1 factory from Karelia to Buryatia")
