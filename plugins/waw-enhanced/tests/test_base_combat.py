"""Classic combat in the base game: land and sea battles, landings, submarines, canals and raids."""

import pytest
from pytest import approx

from grandfront.testing import check_battle

MISSES = [6] * 40


def strengths(scene, side, round=1):
    volleys = [e.data for e in scene.events if e.kind == "volley"]
    shots = [shot for each in volleys if (each["side"], each["round"]) == (side, round) for shot in each["shots"]]
    return sorted((shot["unit"], shot["strength"], shot["dice"]) for shot in shots)


@pytest.fixture
def east(base):
    return lambda units, phase="combat-move", **more: base("Germany", phase, units, wars=["Germany-USSR"], **more)


@pytest.fixture
def on_land(east):
    def on_land(attack, defend, dice=MISSES):
        scene = east({"Rumania": f"Germany: {attack}", "Ukraine": f"USSR: {defend}"}, dice=dice)
        return scene.play(f"move {attack} from Rumania to Ukraine", "done")

    return on_land


@pytest.fixture
def at_sea(base):
    def at_sea(attack, defend, dice=MISSES, others=None):
        units = {"SZ5": f"Germany: {attack}", "SZ6": f"Britain: {defend}"} | (others or {})
        return base("Germany", "combat-move", units, dice=dice).play(f"move {attack} from SZ5 to SZ6", "done")

    return at_sea


@pytest.mark.parametrize(
    ("unit", "attack", "defence"), [("infantry", 1, 2), ("tank", 3, 2), ("fighter", 3, 4), ("bomber", 4, 1)]
)
def test_figures_on_land(on_land, unit, attack, defence):
    scene = on_land(f"1 {unit}", f"1 {unit}")
    assert strengths(scene, "attacker") == [(unit, attack, 1)]
    assert strengths(scene, "defender") == [(unit, defence, 1)]


def test_figures_at_sea(at_sea):
    fleet = "1 transport, 1 sub, 1 cruiser, 1 carrier, 1 battleship"
    scene = at_sea(fleet, fleet)
    assert strengths(scene, "attacker") == [
        ("battleship", 4, 1), ("carrier", 1, 1), ("cruiser", 3, 1), ("submarine", 2, 1),
    ]  # fmt: skip
    assert strengths(scene, "defender") == [
        ("battleship", 4, 1), ("carrier", 3, 1), ("cruiser", 3, 1), ("submarine", 2, 1), ("transport", 1, 1),
    ]  # fmt: skip


def test_a_defender_that_is_hit_still_fires(on_land):
    scene = on_land("1 tank", "1 inf", [3, 2])
    assert (scene.at("Ukraine"), scene.view.owner("Ukraine")) == ("", "USSR")


def test_only_land_units_capture(on_land):
    assert on_land("1 fighter", "1 inf", [3, 3]).view.owner("Ukraine") == "USSR"
    assert on_land("1 tank", "1 inf", [3, 3]).view.owner("Ukraine") == "Germany"


def test_odds_of_duels(base):
    # With hit chances a and d, the attacker wins a(1 - d) / (1 - (1 - a)(1 - d)).
    assert base.rules.odds("1 inf", "1 inf").attacker_wins == approx(1 / 4)
    assert base.rules.odds("1 tank", "1 tank").attacker_wins == approx(1 / 2)
    assert base.rules.odds("1 fighter", "1 transport").attacker_wins == approx(5 / 7)


@pytest.mark.rule("retreat")
def test_attackers_retreat_together_to_a_space_that_some_came_from(east):
    units = {"Rumania": "Germany: 1 inf", "East Poland": "Germany: 1 tank", "Ukraine": "USSR: 1 inf"}
    scene = east(units, owners={"East Poland": "Germany", "Eastern Ukraine": "Germany"}, dice=MISSES)
    scene.play("move 1 inf from Rumania to Ukraine", "move 1 tank from East Poland to Ukraine", "done")
    assert scene.decision.kind == "retreat"
    assert scene.refuses("retreat to Eastern Ukraine").code == "bad-retreat"
    scene.play("stay", "retreat to East Poland")
    assert (scene.at("East Poland"), scene.at("Ukraine")) == ("Germany: 1 infantry, 1 tank", "USSR: 1 infantry")
    scene.refuses("move 1 tank from East Poland to Rumania")


@pytest.mark.rule("retreat")
def test_ships_retreat(at_sea):
    assert at_sea("1 cruiser", "1 cruiser").play("retreat").at("SZ5") == "Germany: 1 cruiser"


def test_nothing_retreats_from_a_landing(east):
    units = {"SZ16": "Germany: 1 transport, 1 inf", "Rumania": "Germany: 1 tank, 1 fighter", "Ukraine": "USSR: 1 inf"}
    scene = east(units, dice=[6, 6, 6, 1, 6, 6, 6, 1, 6, 6])
    scene.play("move 1 inf from SZ16 to Ukraine", "move 1 tank, 1 fighter from Rumania to Ukraine", "done")
    scene.play("lose 1 inf")  # those that came overland are bound even when all who landed are dead
    assert (scene.decision.kind, scene.view.owner("Ukraine")) == ("noncombat-move", "Germany")


@pytest.mark.rule("blitz")
@pytest.mark.parametrize("tank", ["tank", "ss_panzer"])
def test_armour_blitzes_one_empty_territory(east, tank):
    scene = east({"Rumania": f"Germany: 1 {tank}"})
    assert scene.game.reach("Rumania", tank, phase="combat").get("Caucasus") == 2
    scene.play(f"move 1 {tank} from Rumania to Caucasus", "done")
    assert scene.view.owner("Ukraine") == scene.view.owner("Caucasus") == "Germany"


@pytest.mark.parametrize("piece", ["aa_gun", "factory"])
def test_a_lone_gun_or_factory_does_not_stop_a_blitz(east, piece):
    scene = east({"Rumania": "Germany: 1 tank", "Ukraine": f"USSR: 1 {piece}"}, dice=MISSES)
    scene.play("move 1 tank from Rumania to Caucasus", "done").until("noncombat-move")
    assert (scene.at("Ukraine"), scene.at("Caucasus")) == (f"Germany: 1 {piece}", "Germany: 1 tank")


@pytest.mark.parametrize("unit", ["infantry", "bomber"])
def test_any_other_unit_stops_a_blitz(east, unit):
    scene = east({"Rumania": "Germany: 1 tank", "Ukraine": f"USSR: 1 {unit}"})
    assert "Caucasus" not in scene.game.reach("Rumania", "tank", phase="combat")
    scene.refuses("move 1 tank from Rumania to Caucasus")


def test_aircraft_must_keep_the_range_to_land(east):
    scene = east({"Rumania": "Germany: 1 fighter, 1 bomber", "Russia": "USSR: 1 inf"})
    scene.refuses("move 1 fighter from Rumania to Russia")
    scene.play("move 1 bomber from Rumania to Russia")


def test_aircraft_cannot_land_in_a_territory_just_taken(on_land):
    scene = on_land("1 tank, 1 fighter", "1 inf", [1, 1, 6])
    scene.refuses("done")
    assert scene.play("land").at("Ukraine") == "Germany: 1 tank"


def test_a_carrier_holds_two_fighters(base):
    scene = base("Germany", "noncombat-move", {"Germany": "Germany: 3 fighters, 1 bomber", "SZ5": "Germany: 1 carrier"})
    scene.refuses("move 3 fighters from Germany to SZ5")
    scene.refuses("move 1 bomber from Germany to SZ5")
    scene.play("move 2 fighters from Germany to SZ5")


@pytest.mark.parametrize(
    ("load", "fits"),
    [
        *((load, True) for load in ("2 inf", "1 tank", "1 aa", "1 ss_panzer", "2 panzergrenadiers", "1 inf, 1 para")),
        *((load, False) for load in ("3 inf", "1 inf, 1 tank", "1 inf, 1 aa", "1 inf, 1 ss_panzer", "2 tanks")),
    ],
)
def test_what_a_transport_holds(base, load, fits):
    scene = base("Germany", "noncombat-move", {"Germany": f"Germany: {load}", "SZ5": "Germany: 1 transport"})
    assert scene.decision.allows(f"move {load} from Germany to SZ5") == fits


def test_a_transport_unloads_into_one_territory_and_stops(base):
    scene = base("Britain", "noncombat-move", {"SZ7": "Britain: 1 transport, 2 inf"})
    scene.play("move 1 inf from SZ7 to France")
    scene.refuses("move 1 inf from SZ7 to United Kingdom")
    scene.refuses("move 1 transport from SZ7 to SZ8")


def test_a_transport_may_be_lost_first_and_its_cargo_sinks_without_fighting(at_sea):
    scene = at_sea("1 cruiser", "1 transport, 2 inf, 1 cruiser", [3, 6, 6]).play("lose 1 transport")
    assert strengths(scene, "defender") == [("cruiser", 3, 1), ("transport", 1, 1)]
    assert scene.play("retreat").at("SZ6") == "Britain: 1 cruiser"


@pytest.mark.rule("bombardment")
def test_only_battleships_bombard_and_only_in_the_first_round(east):
    units = {"SZ16": "Germany: 1 transport, 1 inf, 1 cruiser, 1 battleship", "Ukraine": "USSR: 1 inf"}
    scene = east(units, dice=MISSES[:5]).play("move 1 inf from SZ16 to Ukraine", "done").until("noncombat-move")
    assert strengths(scene, "attacker") == [("battleship", 4, 1), ("infantry", 1, 1)]
    assert strengths(scene, "attacker", 2) == [("infantry", 1, 1)]


def test_every_battleship_bombards_however_few_land(east):
    units = {"SZ16": "Germany: 1 transport, 1 inf, 3 battleships", "Ukraine": "USSR: 1 inf"}
    scene = east(units).play("move 1 inf from SZ16 to Ukraine", "done").until("noncombat-move")
    assert ("battleship", 4, 3) in strengths(scene, "attacker")


def test_the_victims_of_a_bombardment_fire_back(base):
    # The first round hits with 1 - (1/3)(5/6) = 13/18, the reply misses with 2/3, and a duel is then won with 1/4.
    odds = base.rules.odds("1 inf", "1 inf", bombard="1 battleship")
    assert odds.captures == approx(2 / 3 * (13 / 18 + 5 / 18 / 4))


def test_a_sea_battle_comes_first_and_cancels_the_bombardment(east):
    units = {"SZ15": "Germany: 1 transport, 1 inf, 1 battleship", "SZ16": "USSR: 1 transport", "Ukraine": "USSR: 1 inf"}
    scene = east(units, dice=[4, 6, 1, 6])
    scene.play("move 1 transport, 1 battleship from SZ15 to SZ16", "move 1 inf from SZ16 to Ukraine", "done")
    assert scene.until("noncombat-move").rolls() == [[4], [6], [1], [6]]
    assert scene.at("Ukraine") == "Germany: 1 infantry"


@pytest.mark.parametrize("blocker", ["submarine", "transport"])
def test_any_enemy_ship_blocks(base, blocker):
    units = {"SZ5": "Germany: 1 cruiser, 1 sub", "SZ6": f"Britain: 1 {blocker}", "SZ7": "Britain: 1 cruiser"}
    scene = base("Germany", "combat-move", units)
    for ship in ("cruiser", "submarine"):
        assert dict(scene.game.reach("SZ5", ship, phase="combat")) == {"SZ6": 1}
        scene.refuses(f"move 1 {ship} from SZ5 to SZ7")


@pytest.mark.rule("submarine-first-strike")
def test_attacking_submarines_fire_first_in_every_round(at_sea):
    scene = at_sea("1 sub", "1 cruiser", [3, 6, 2, 1]).until("noncombat-move")
    assert (scene.rolls(), scene.at("SZ6")) == ([[3], [6], [2]], "Germany: 1 submarine")


def test_the_victim_of_a_defending_submarine_fires(at_sea):
    assert at_sea("1 cruiser", "1 sub", [3, 2]).at("SZ6") == ""


@pytest.mark.rule("submarine-first-strike")
def test_odds_of_submarines(base):
    assert base.rules.odds("1 sub", "1 cruiser").attacker_wins == approx((1 / 3) / (1 - 2 / 3 * 1 / 2))
    assert base.rules.odds("1 sub", "1 sub").attacker_wins == approx(3 / 5)
    assert base.rules.odds("1 cruiser", "1 sub").draw == approx(1 / 4)


@pytest.mark.rule("submarine-targets")
def test_aircraft_attack_submarines_alone_and_are_never_hit(base):
    assert base.rules.odds("1 fighter", "2 subs").attacker_wins == approx(1)


@pytest.mark.rule("submarine-targets")
def test_a_torpedo_must_fall_on_a_ship(at_sea):
    scene = at_sea("2 subs", "1 carrier, 1 fighter", [1, 1, *MISSES])
    assert scene.at("SZ6") == "Germany: 2 submarine; Britain: 1 fighter"


@pytest.mark.rule("submarine-withdrawal")
def test_an_attacking_submarine_withdraws_the_way_it_came_while_the_rest_fight_on(at_sea):
    scene = at_sea("1 sub, 1 cruiser", "1 cruiser", [6, 6, 6, 1, 6])
    assert (scene.decision.kind, scene.decision.power) == ("withdraw", "Germany")
    scene.play("withdraw").until("noncombat-move")
    assert (scene.at("SZ5"), scene.at("SZ6")) == ("Germany: 1 submarine", "Germany: 1 cruiser")
    scene.refuses("move 1 sub from SZ5 to SZ6")


@pytest.mark.rule("submarine-withdrawal")
def test_a_defending_submarine_withdraws_to_a_zone_with_no_enemy(at_sea):
    scene = at_sea("1 cruiser", "1 sub", others={"SZ3": "Germany: 1 transport"}).play("stay")
    assert (scene.decision.kind, scene.decision.power) == ("withdraw", "Britain")
    scene.play("withdraw")
    assert sorted(scene.decision.answers[0]["fields"]["to"]["choices"]) == ["SZ5", "SZ7"]
    for zone in ("SZ3", "SZ8", "United Kingdom"):
        assert scene.refuses(f"withdraw to {zone}").code == "bad-retreat"
    scene.play("withdraw to SZ7")
    assert (scene.at("SZ6"), scene.at("SZ7")) == ("Germany: 1 cruiser", "Britain: 1 submarine")


def test_a_submarine_that_has_withdrawn_blocks_its_new_zone(at_sea):
    scene = at_sea("1 cruiser", "1 sub", others={"SZ8": "Germany: 1 transport"})
    scene.play("stay", "withdraw", "withdraw to SZ7").refuses("move 1 transport from SZ8 to SZ6 via SZ7")


def test_a_submarine_that_has_withdrawn_keeps_new_ships_out_of_its_zone(base):
    units = {"Germany": "Germany: 1 factory", "SZ5": "Germany: 1 cruiser", "SZ6": "Britain: 1 sub"}
    scene = base("Germany", "purchase", units, dice=MISSES).play("buy 1 sub, 1 inf", "done")
    scene.play("move 1 cruiser from SZ5 to SZ6", "done", "stay", "withdraw", "withdraw to SZ5")
    scene.until("placement").refuses("place 1 sub in SZ5")


def test_a_surrounded_submarine_cannot_withdraw(base):
    units = {"SZ6": "Germany: 2 cruisers", "SZ5": "Britain: 1 sub"}
    scene = base("Germany", "combat-move", units, dice=MISSES).play("move 1 cruiser from SZ6 to SZ5", "done")
    assert scene.play("stay").decision.kind == "retreat"


def test_a_submarine_does_not_withdraw_through_a_closed_canal(base):
    units = {"SZ14": "Britain: 2 cruisers", "SZ16": "Britain: 1 transport", "SZ15": "Germany: 1 sub"}
    scene = base("Britain", "combat-move", units, dice=MISSES).play("move 1 cruiser from SZ14 to SZ15", "done")
    assert scene.until("retreat").play("stay").decision.kind == "retreat"


@pytest.mark.rule("island-landing")
def test_a_fighter_that_loses_its_carrier_cannot_reach_the_mainland(base):
    units = {"SZ14": "Germany: 1 sub", "SZ15": "Britain: 1 carrier, 1 fighter"}
    scene = base("Germany", "combat-move", units, dice=[1, 1]).play("move 1 sub from SZ14 to SZ15", "done")
    scene.until("purchase")
    assert [scene.at(space) for space in ("SZ15", "Egypt", "Trans-Jordan", "Syria")] == [""] * 4


def test_a_fighter_that_loses_its_carrier_lands_on_an_island_in_its_zone(base):
    units = {"SZ52": "Japan: 1 sub", "SZ53": "US: 1 carrier, 1 fighter", "SZ56": "US: 1 carrier"}
    scene = base("Japan", "combat-move", units, wars=["Japan-US"], dice=[1, 1])
    scene.play("move 1 sub from SZ52 to SZ53", "done").until("purchase")
    assert (scene.at("Hawaii"), scene.at("SZ56")) == ("US: 1 fighter", "US: 1 carrier")


def test_a_fighter_that_loses_its_carrier_stays_on_another_in_its_zone(at_sea):
    scene = at_sea("1 sub", "2 carriers, 2 fighters", [1, 1, 1, 1]).until("purchase")
    assert scene.at("SZ6") == "Britain: 2 fighter, 1 carrier"


@pytest.mark.rule("canals")
@pytest.mark.parametrize("held", [[], ["Egypt"], ["Trans-Jordan"]])
def test_suez_needs_both_banks(base, held):
    scene = base("Germany", "noncombat-move", {"SZ15": "Germany: 1 cruiser"}, owners=dict.fromkeys(held, "Germany"))
    assert "SZ34" not in scene.game.reach("SZ15", "cruiser")
    assert scene.refuses("move 1 cruiser from SZ15 to SZ34").rule == "waw:canals"


def test_suez_is_open_to_its_holder_and_a_partner(base):
    for power in ("Britain", "France"):
        base(power, "noncombat-move", {"SZ15": f"{power}: 1 cruiser"}).play("move 1 cruiser from SZ15 to SZ34")


@pytest.mark.rule("canals")
def test_a_canal_counts_from_the_start_of_the_turn(base):
    units = {"Egypt": "Germany: 1 inf", "SZ15": "Germany: 1 cruiser"}
    scene = base("Germany", "combat-move", units, owners={"Egypt": "Germany"})
    scene.play("move 1 inf from Egypt to Trans-Jordan", "done").refuses("move 1 cruiser from SZ15 to SZ34")
    scene.play("done").until("noncombat-move", "Germany").play("move 1 cruiser from SZ15 to SZ34")


@pytest.mark.rule("canals")
def test_the_panama_canal_needs_panama(base):
    units = {"SZ19": "US: 1 cruiser", "SZ20": "Japan: 1 cruiser"}
    base("US", "noncombat-move", units).play("move 1 cruiser from SZ19 to SZ20")
    base("Japan", "noncombat-move", units).refuses("move 1 cruiser from SZ20 to SZ19")


@pytest.fixture
def raid(base):
    def raid(bombers, target, dice, cash=20):
        units = {"Germany": f"Germany: {bombers} bombers", "France": f"France: {target}"}
        scene = base("Germany", "combat-move", units, dice=dice, cash={"France": cash, "Germany": 0})
        return scene.play(f"raid {bombers} bombers from Germany to France", "done")

    return raid


@pytest.mark.rule("raid-treasury")
def test_a_raid_costs_its_dice_beyond_the_value_of_the_territory(raid):
    scene = raid(2, "1 factory, 3 inf, 1 fighter", [6, 5])
    assert (scene.view.cash("France"), scene.view.cash("Germany")) == (9, 0)
    assert scene.at("France") == "Germany: 2 bomber; France: 3 infantry, 1 factory, 1 fighter"


def test_a_raid_takes_no_more_than_the_treasury(raid):
    assert raid(2, "1 factory", [6, 5], cash=4).view.cash("France") == 0


@pytest.mark.rule("raid-aa-fire")
def test_a_gun_fires_once_at_up_to_three_raiders(raid):
    scene = raid(4, "1 factory, 1 aa", [1, 2, 1, 4, 3])
    assert (scene.view.units("France")["Germany"], scene.view.cash("France")) == ({"bomber": 2}, 13)


@pytest.mark.rule("raid-aa-fire")
def test_odds_of_a_raid(base):
    odds = base.rules.odds("1 bomber", "1 aa", raid=True, where="Germany", attacker="Britain")
    assert odds.damage == approx({0: 1 / 6} | dict.fromkeys(range(1, 7), 5 / 36))


@pytest.mark.rule("raids")
def test_only_bombers_raid_and_only_the_factories_of_enemies(base):
    units = {"Germany": "Germany: 1 bomber, 1 fighter", "France": "France: 1 factory", "Karelia": "USSR: 1 factory"}
    scene = base("Germany", "combat-move", units)
    scene.refuses("raid 1 fighter from Germany to France")
    scene.refuses("raid 1 bomber from Germany to United Kingdom")
    scene.refuses("raid 1 bomber from Germany to Karelia")
    assert scene.decision.allows("raid 1 bomber from Germany to France")


@pytest.mark.parametrize(
    ("attack", "defend"),
    [("2 subs, 1 fighter", "1 sub, 1 carrier, 1 fighter"), ("2 subs, 1 cruiser", "1 battleship, 1 transport")],
)
def test_sea_battles_play_as_the_odds_say(base, attack, defend):
    check_battle(base.rules, attack, defend, attacker="Germany", defender="Britain", where="SZ6", plays=60)
