import pytest

from grandfront.testing import Scene, check_battle

HIT, MISS = [1], [6]
POWERS = ["Germany", "USSR", "Japan", "China", "UK", "USA"]
AIRCRAFT = ("air", "land", "naval", "hit_points", "move")


def lab(rules, power, round, units=None, rps=50, pus=50, techs=()):
    setting = {"cash": {power: pus}, "stock": {power: {"RP": rps}}, "techs": {power: techs}}
    return Scene(rules, power, "research", units or {}, round=round, **setting)


def purse(scene, power):
    return scene.view.cash(power, "RP"), scene.view.cash(power)


def value(scene, space):
    return scene.view.to_json()["spaces"][space]["value"]


@pytest.mark.rule("aa-gun")
@pytest.mark.parametrize("power", POWERS)
def test_every_nation_buys_an_aa_gun_for_6(original, measure, power):
    assert measure(original, power).prices().get("aa_gun") == {"PU": 6}


def test_aa_gun_stats(original, measure):
    assert measure(original, "UK").stats("aa_gun", "land", "air", "hit_points", "move") == (2, 2, 1, 1)


def test_an_aa_gun_is_small(original):
    scene = Scene(original, "UK", "noncombat-move", {"India": "UK: 5 aa guns", "SZ35": "UK: 1 transport"})
    scene.refuses("move 5 aa guns from India to SZ35")
    assert scene.play("move 4 aa guns from India to SZ35").at("India") == "UK: 1 aa_gun"


def test_aa_guns_shoot_a_plane_down_before_it_strafes(original):
    scene = Scene(original, "Japan", "combat", {"India": "Japan: 1 dive bomber; UK: 2 aa guns"}, dice=HIT * 4)
    assert scene.rolls() == scene.rolls("dogfight", "defender") == [HIT * 4]
    assert scene.at("India") == "UK: 2 aa_gun"


def test_an_aa_gun_joins_the_pool_and_cannot_be_hit_in_the_dogfight(original):
    armies = "Japan: 2 fighters; UK: 1 fighter, 1 aa gun"
    scene = Scene(original, "Japan", "combat", {"India": armies}, dice=HIT * 8 + MISS * 8)
    assert scene.rolls("dogfight") == [HIT * 8, MISS * 6]
    assert scene.view.units("India")["UK"] == {"aa_gun": 1}


def test_a_strafed_aa_gun_fires_again(original):
    dice = MISS * 2 + HIT + HIT * 2
    scene = Scene(original, "Japan", "combat", {"India": "Japan: 1 fighter; UK: 1 aa gun"}, dice=dice)
    assert scene.rolls("return-fire") == [HIT * 2]
    assert "UK" not in scene.view.units("India")


def test_an_aa_gun_is_hit_last_as_artillery_is(original):
    units = {"Burma": "Japan: 2 artillery", "India": "UK: 1 infantry, 1 tank, 1 aa gun"}
    scene = Scene(original, "Japan", "combat-move", units, owners={"Burma": "Japan"}, dice=HIT * 6 + MISS * 6)
    scene.play("move 2 artillery from Burma to India", "done")
    assert scene.decision.kind == "retreat"
    assert scene.view.units("India")["UK"] == {"aa_gun": 1}


def test_an_aa_gun_meets_a_raid(original):
    units = {"UK": "UK: 1 medium bomber", "France": "Germany: 2 aa guns"}
    scene = Scene(original, "UK", "combat-move", units, dice=HIT * 4, cash={"Germany": 20})
    scene.play("raid 1 medium bomber from UK to France", "done")
    assert (scene.at("France"), scene.view.cash("Germany")) == ("Germany: 2 aa_gun", 20)


@pytest.mark.rule("aa-gun")
def test_the_set_up_has_aa_guns(original):
    view = original.new_game(0).view()
    for space, power in {"Germany": "Germany", "France": "Germany", "Russia": "USSR", "India": "UK"}.items():
        assert view.units(space)[power].get("aa_gun") == 1


@pytest.mark.rule("torpedo-bomber")
@pytest.mark.parametrize("power", [power for power in POWERS if power != "China"])
def test_a_torpedo_bomber_costs_12(original, measure, power):
    assert measure(original, power).prices().get("torpedo_bomber") == {"PU": 12}


@pytest.mark.parametrize("unit", ["torpedo_bomber", "medium_bomber", "stealth_bomber"])
def test_china_builds_none_of_the_bombers(original, unit):
    refusal = Scene(original, "China", "purchase", {}, cash={"China": 50}).refuses(f"buy 1 {unit}")
    assert "China" in refusal.reason
    assert unit in refusal.reason


def test_torpedo_bomber_stats(original, measure):
    assert measure(original, "UK").stats("torpedo_bomber", *AIRCRAFT) == (2, 2, 4, 4, 4)


def test_kate_improves_japan_s_torpedo_bombers(original, measure):
    assert measure(original, "Japan").stats("torpedo_bomber", *AIRCRAFT) == (2, 2, 5, 5, 4)


@pytest.mark.rule("torpedo-bomber")
def test_kate_no_longer_improves_dive_bombers(original, measure):
    assert measure(original, "Japan").stats("dive_bomber", "naval", "hit_points") == (3, 4)


@pytest.mark.parametrize("techs", [[], ["improved_torpedo_bomber"]])
def test_a_torpedo_bomber_lands_on_a_carrier(original, techs):
    units = {"Japan": "Japan: 1 torpedo bomber", "SZ60": "Japan: 1 carrier"}
    scene = Scene(original, "Japan", "noncombat-move", units, techs={"Japan": techs})
    scene.play("move 1 torpedo bomber from Japan to SZ60").until("purchase", "China")
    assert scene.view.units("SZ60") == {"Japan": {"carrier": 1, "torpedo_bomber": 1}}


@pytest.mark.parametrize("unit", ["medium_bomber", "stealth_bomber"])
def test_larger_bombers_cannot_use_carriers(original, unit):
    scene = Scene(original, "Germany", "noncombat-move", {"Germany": f"Germany: 1 {unit}", "SZ5": "Germany: 1 carrier"})
    scene.refuses(f"move 1 {unit} from Germany to SZ5")


@pytest.mark.rule("improved-torpedo-bomber")
@pytest.mark.parametrize(("power", "round"), [("USA", 4), ("Japan", 6)])
def test_the_improved_torpedo_bomber_waits_for_its_round(original, on_offer, power, round):
    assert "improved_torpedo_bomber" in on_offer(lab(original, power, round))
    early = lab(original, power, round - 1)
    assert "improved_torpedo_bomber" not in on_offer(early)
    assert f"round {round}" in early.refuses("research improved torpedo bomber").reason


@pytest.mark.parametrize("power", ["Germany", "USSR", "UK", "China"])
def test_only_the_us_and_japan_improve_torpedo_bombers(original, power):
    assert "improved_torpedo_bomber" in lab(original, power, 9).refuses("research improved torpedo bomber").reason


PLANES = {
    "Alaska": "USA: 2 torpedo bombers, 1 dive bomber",
    "SZ56": "USA: 1 carrier, 1 torpedo bomber",
    "Japan": "Japan: 4 torpedo bombers",
    "India": "UK: 1 torpedo bomber",
}


@pytest.mark.parametrize(("power", "planes"), [("USA", 3), ("Japan", 4)])
def test_it_costs_10_rps_and_2_pus_for_each_own_plane(original, power, planes):
    scene = lab(original, power, 6, PLANES).play("research improved torpedo bomber")
    assert purse(scene, power) == (50 - 10, 50 - 2 * planes)


@pytest.mark.parametrize(("rps", "pus", "short"), [(9, 6, "RP"), (10, 5, "PU")])
def test_it_is_refused_when_either_resource_is_short(original, rps, pus, short):
    assert short in lab(original, "USA", 4, PLANES, rps, pus).refuses("research improved torpedo bomber").reason


@pytest.mark.parametrize("power", ["USA", "Japan"])
def test_improved_torpedo_bomber_stats_replace_kate_s(original, measure, power):
    improved = measure(original, power, ["improved_torpedo_bomber"])
    assert improved.stats("torpedo_bomber", *AIRCRAFT) == (3, 2, 5, 5, 4)
    assert improved.prices()["torpedo_bomber"] == {"PU": 12}


def test_the_improvement_comes_when_the_turn_ends(original):
    units = {"SZ56": "USA: 1 carrier, 1 torpedo bomber", "SZ57": "Japan: 1 transport"}
    scene = lab(original, "USA", 4, units).play("research improved torpedo bomber").until("combat-move")
    scene.play("move 1 torpedo bomber from SZ56 to SZ57", "done")
    assert len(scene.rolls("strafing")[0]) == 4
    scene.until("purchase", "Germany")
    assert scene.view.odds("1 torpedo bomber", "1 cruiser", attacker="USA", defender="Japan").attacker_wins == (
        original.odds("1 torpedo bomber", "1 cruiser", attacker="Japan", defender="USA").attacker_wins
    )


@pytest.mark.rule("stealth-bomber")
def test_germany_researches_and_buys_stealth_bombers(original, on_offer):
    scene = lab(original, "Germany", 4, {"Germany": "Germany: 1 major complex"}, techs=["jets"])
    assert "stealth_bomber" in on_offer(scene)
    assert purse(scene.play("research stealth bomber"), "Germany") == (50 - 5, 50)
    scene.until("purchase").play("buy 2 stealth bombers")
    assert scene.view.cash("Germany") == 50 - 2 * 10
    assert scene.until("purchase", "USSR").view.units("Germany")["Germany"]["stealth_bomber"] == 2


@pytest.mark.parametrize(
    ("power", "round", "rps", "techs", "named"),
    [
        ("Germany", 3, 5, ["jets"], "round 4"),
        ("Germany", 4, 5, [], "jets"),
        ("Germany", 4, 4, ["jets"], "RP"),
        ("USA", 9, 5, ["jets"], "stealth_bomber"),
        ("UK", 9, 5, ["jets"], "stealth_bomber"),
    ],
)
def test_the_stealth_tech_is_refused(original, power, round, rps, techs, named):
    assert named in lab(original, power, round, rps=rps, techs=techs).refuses("research stealth bomber").reason


def test_jets_must_be_a_turn_older_than_the_stealth_tech(original):
    assert "jets" in lab(original, "Germany", 4).play("research jets").refuses("research stealth bomber").reason


@pytest.mark.parametrize("power", ["Germany", "USA"])
def test_jets_alone_build_no_stealth_bomber(original, power):
    scene = Scene(original, power, "purchase", {}, cash={power: 50}, techs={power: ["jets"]})
    assert "stealth_bomber" in scene.refuses("buy 1 stealth bomber").reason


def test_stealth_bomber_stats(original, measure):
    germany = measure(original, "Germany", ["jets", "stealth_bomber"])
    assert germany.stats("stealth_bomber", *AIRCRAFT) == (7, 2, 2, 9, 6)


def test_improved_jets_improve_stealth_bombers_as_well_as_fighters(original, measure):
    germany = measure(original, "Germany", ["jets", "stealth_bomber", "improved_jets"])
    assert germany.stats("stealth_bomber", *AIRCRAFT) == (9, 2, 2, 10, 6)
    assert germany.air("fighter") == 11


@pytest.mark.parametrize("unit", ["stealth_bomber", "medium_bomber"])
@pytest.mark.parametrize(("die", "loss"), [(1, 1), (3, 1), (4, 0), (6, 0)])
def test_a_raider_takes_2_pus_and_rolls_one_die(original, unit, die, loss):
    units = {"West Russia": f"Germany: 1 {unit}"}
    scene = Scene(original, "Germany", "combat-move", units, dice=[die, 1, 1], cash={"USSR": 20})
    before = value(scene, "Russia")
    scene.play(f"raid 1 {unit} from West Russia to Russia", "done")
    assert scene.view.cash("USSR") == 20 - 2
    assert value(scene.until("purchase", "Germany"), "Russia") == before - loss


@pytest.mark.rule("medium-bomber")
@pytest.mark.parametrize("power", [power for power in POWERS if power != "China"])
def test_a_medium_bomber_costs_12(original, measure, power):
    assert measure(original, power).prices().get("medium_bomber") == {"PU": 12}


def test_medium_bomber_stats(original, measure):
    assert measure(original, "UK").stats("medium_bomber", *AIRCRAFT) == (1, 2, 2, 4, 6)


@pytest.mark.rule("medium-bomber")
@pytest.mark.parametrize(
    ("power", "techs", "spaces"),
    [
        ("Germany", [], 8),
        ("USA", [], 8),
        ("USA", ["long_range_aircraft"], 10),
        ("USA", ["superfortress"], 10),
        ("USA", ["long_range_aircraft", "superfortress"], 12),
    ],
)
def test_strategic_bombers_fly_further(original, power, techs, spaces):
    # Out over the Pacific and back, so that the flight is as long as wanted.
    out = ["SZ60", "SZ59", "SZ52", "SZ53", "SZ54", "SZ42"][: spaces // 2]
    road = ", ".join([*out, *reversed(out[:-1])])
    units = {"Japan": f"{power}: 1 strategic bomber"}
    scene = Scene(original, power, "noncombat-move", units, owners={"Japan": power}, techs={power: techs})
    scene.refuses(f"move 1 strategic bomber from Japan to Japan via SZ62, {road}")
    scene.play(f"move 1 strategic bomber from Japan to Japan via {road}")


@pytest.mark.parametrize(("unit", "spaces"), [("torpedo_bomber", 6), ("medium_bomber", 8)])
def test_long_range_aircraft_adds_2(original, measure, unit, spaces):
    assert measure(original, "USA", ["long_range_aircraft"]).move(unit) == spaces


def test_superfortress_leaves_medium_bombers_alone(original, measure):
    assert measure(original, "USA", ["superfortress"]).stats("medium_bomber", *AIRCRAFT) == (1, 2, 2, 4, 6)


def test_raid_odds_of_two_medium_bombers(original):
    odds = original.odds("2 medium bombers", "", raid=True, where="France", attacker="UK")
    assert dict(odds.damage) == pytest.approx({4: 1 / 4, 5: 1 / 2, 6: 1 / 4})


@pytest.mark.parametrize(
    ("attack", "defend", "attacker", "defender", "where", "techs"),
    [
        ("1 hardened infantry, 1 infantry", "3 hardened infantry", "Germany", "UK", "India", []),
        ("1 infantry, 1 medium bomber, 1 fighter", "2 infantry, 1 aa gun", "Japan", "UK", "India", []),
        ("2 aa guns, 1 infantry", "1 torpedo bomber, 1 infantry", "UK", "Japan", "Manchuria", []),
        (
            "2 torpedo bombers",
            "1 cruiser, 1 submarine, 1 destroyer",
            "USA",
            "Japan",
            "SZ57",
            ["improved_torpedo_bomber"],
        ),
        ("1 stealth bomber, 1 infantry", "1 fighter, 2 aa guns", "Germany", "UK", "India", ["jets", "improved_jets"]),
    ],
)
def test_played_sampled_and_exact_battles_agree(original, attack, defend, attacker, defender, where, techs):
    setting = {"attacker": attacker, "defender": defender, "where": where}
    check_battle(original, attack, defend, attack_tech=techs, plays=80, seed=3, **setting)
