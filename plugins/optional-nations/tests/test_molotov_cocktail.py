import pytest

from grandfront.testing import Scene, check_battle


def volleys(scene, step="molotov-cocktail"):
    return [event.data for event in scene.events if event.kind == "volley" and event.data["step"] == step]


def battle(rules, armies, attacker="Finland"):
    return Scene(rules, attacker, "combat", {"Karelia" if attacker == "Finland" else "Finland": armies})


@pytest.mark.rule("molotov-cocktail")
@pytest.mark.parametrize("attacker", ["Finland", "USSR"])
def test_nine_finns_destroy_a_light_tank_before_it_fires(rules, attacker):
    scene = battle(rules, "Finland: 9 infantry; USSR: 1 light tank, 1 infantry", attacker)
    assert [each["pool"] for each in volleys(scene, "main-combat")] in ([90, 10], [10, 90])


@pytest.mark.parametrize(("infantry", "hits"), [(2, 0), (3, 1), (5, 1), (6, 2), (8, 2)])
def test_one_hit_for_each_full_three(rules, infantry, hits):
    scene = battle(rules, f"Finland: {infantry} infantry; USSR: 1 battle tank, 8 infantry")
    assert sum(each["hits"] for each in volleys(scene) if each["round"] == 1) == hits


def test_they_are_counted_again_each_round(rules):
    # The blockhouses shield the tank, and kill two Finns in the first round.
    scene = battle(rules, "Finland: 6 infantry; USSR: 1 light tank, 4 blockhouses").until("noncombat-move")
    assert [(each["round"], each["hits"]) for each in volleys(scene)][:2] == [(1, 2), (2, 1)]


def test_finland_picks_the_tank_and_nothing_else(rules):
    scene = battle(rules, "Finland: 9 infantry; USSR: 1 light tank, 1 medium tank, 9 infantry, 1 artillery", "USSR")
    assert (scene.decision.power, scene.decision.kind) == ("Finland", "casualties")
    for order in ("hit 3 infantry", "hit 2 light tank, 1 artillery", "hit 4 medium tank"):
        scene.refuses(order)
    assert "light_tank" not in scene.play("hit 3 light tank").view.units("Finland")["USSR"]


@pytest.mark.parametrize(("attacker", "space"), [("Germany", "Karelia"), ("USSR", "Norway")])
def test_finland_picks_the_tank_beside_a_larger_german_army(rules, attacker, space):
    armies = "Germany: 8 infantry; Finland: 3 infantry; USSR: 1 light tank, 1 medium tank"
    scene = Scene(rules, attacker, "combat", {space: armies})
    assert volleys(scene)[0]["hits"] == 1
    assert (scene.decision.power, scene.decision.kind) == ("Finland", "casualties")


def test_only_finnish_infantry_counts(rules):
    armies = "Finland: 2 infantry, 3 artillery; Germany: 3 infantry; Romania: 3 infantry; USSR: 3 medium tanks"
    scene = battle(rules, armies).until("noncombat-move")
    assert volleys(scene, "main-combat")
    assert sum(each["hits"] for each in volleys(scene)) == 0


def test_with_no_tank_nothing_is_hit(rules):
    scene = battle(rules, "Finland: 3 infantry; USSR: 1 artillery, 1 blockhouse").until("noncombat-move")
    assert next(each["pool"] for each in volleys(scene, "main-combat") if each["side"] == "defender") == 20 + 15


def test_it_comes_before_the_dogfight(rules):
    scene = battle(rules, "Finland: 3 infantry, 1 fighter; USSR: 1 medium tank, 1 fighter")
    assert [event.data["step"] for event in scene.events if event.kind == "volley"][:2] == [
        "molotov-cocktail",
        "dogfight",
    ]


def test_its_damage_adds_to_that_of_main_combat(rules):
    # 1 + 3 hits are the tank's 4 hit points.
    scene = battle(rules, "Finland: 3 infantry; USSR: 1 medium tank")
    assert {each["round"] for each in volleys(scene, "main-combat")} == {1}
    assert scene.at("Karelia") == "Finland: 3 infantry"


def test_a_raid_draws_no_cocktails(rules):
    units = {"Karelia": "USSR: 1 strategic bomber", "Finland": "Finland: 6 infantry, 1 mpc_3"}
    scene = Scene(rules, "USSR", "combat-move", units).play("raid 1 strategic bomber from Karelia to Finland", "done")
    assert volleys(scene, "bombing")
    assert not volleys(scene)


@pytest.mark.rule("molotov-cocktail")
def test_the_odds_count_it(rules):
    odds = rules.odds("2 medium tanks", "3 infantry", attacker="USSR", defender="Finland", where="Finland")
    # Round 1 kills a tank and a Finn. A second Finn dies in round 2 only after 4 hits (0.6) and then 2 (0.8).
    # The last then lives only if the tank scores just 1 (0.2) in both of its remaining rounds.
    assert odds.defender_wins == pytest.approx(1 - 0.6 * 0.8 * (1 - 0.2**2))


@pytest.mark.parametrize(
    ("attack", "defend", "attacker", "defender", "where"),
    [
        ("3 medium tanks, 1 light tank", "6 infantry", "USSR", "Finland", "Finland"),
        ("4 infantry, 1 medium tank", "2 infantry, 2 medium tanks, 1 fighter", "Finland", "USSR", "Karelia S.S.R."),
        ("3 light infantry, 1 light tank", "2 infantry, 1 light tank", "Italy", "UK", "Egypt"),
    ],
)
def test_played_sampled_and_exact_battles_agree(rules, attack, defend, attacker, defender, where):
    check_battle(rules, attack, defend, attacker=attacker, defender=defender, where=where, plays=80, seed=5)
