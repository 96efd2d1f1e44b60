import pytest
from pytest import approx

MISSES = [6] * 40


@pytest.fixture
def battle(armed):
    """Germany attacks from Ukraine."""

    def battle(holders, attack, defend, dice=MISSES, where="Caucasus"):
        scene = armed(
            holders, "Germany", "combat-move", {"Ukraine": f"Germany: {attack}", where: f"USSR: {defend}"}, dice=dice
        )
        return scene.play(f"move {attack} from Ukraine to {where}", "done")

    return battle


@pytest.mark.rule("heavy-tanks")
def test_heavy_tanks(rules):
    odds = rules.odds("1 tank", "1 tank", attack_tech="heavy-tanks", defend_tech="heavy-tanks")
    assert (odds.attacker_wins, odds.draw) == approx((1 / 4, 1 / 2))


@pytest.mark.rule("improved-fighters-a")
def test_improved_fighters_attack_at_4_and_defend_at_5(battle, strengths):
    scene = battle("Germany: improved-fighters; USSR: improved-fighters", "1 fighter", "1 fighter")
    assert strengths(scene, "attacker") + strengths(scene, "defender") == [("fighter", 4, 1), ("fighter", 5, 1)]


@pytest.mark.rule("blitzkrieg-a")
def test_one_blitzkrieg_fighter_beats_one_infantry_two_times_in_three(rules):
    assert rules.odds("1 fighter", "1 infantry", attack_tech="blitzkrieg").attacker_wins == approx(2 / 3)


@pytest.mark.rule("blitzkrieg-a")
def test_planes_are_covered_first_and_the_surplus_picks_its_victim(battle):
    scene = battle("Germany: blitzkrieg", "2 fighters", "1 inf, 1 tank, 1 bomber", [3, 3, 6])
    assert (scene.decision.kind, scene.decision.power) == ("targeting", "Germany")
    assert str(scene.decision.default) == "target 1 tank"
    assert scene.refuses("target 1 tank, 1 inf").code == "wrong-count"
    scene.play("target 1 infantry")
    assert (scene.at("Caucasus"), scene.rolls()) == ("USSR: 1 tank; Germany: 2 fighter", [[3, 3], [6]])


def test_too_few_fighters_must_all_aim_at_planes(battle):
    scene = battle("Germany: blitzkrieg", "1 fighter", "1 tank, 1 fighter, 1 bomber", [1, 6, 6])
    assert scene.refuses("target 1 tank").code == "bad-target"
    assert scene.play("target 1 fighter").at("Caucasus") == "USSR: 1 tank, 1 bomber; Germany: 1 fighter"


def test_two_shots_at_one_unit_kill_only_it(battle):
    scene = battle("Germany: blitzkrieg", "2 fighters", "1 inf, 1 tank", [1, 1, 6]).play("target 2 tanks")
    assert scene.at("Caucasus") == "USSR: 1 infantry; Germany: 2 fighter"


def test_default_targets_wrap_round(rules):
    # Two of the three fighters take the tank, and one the infantry.
    left = rules.odds("3 fighters", "1 inf, 1 tank", attack_tech="blitzkrieg", retreat_after=1).defender_left
    assert left == approx({"tank": 1 / 4, "infantry": 1 / 2})


def test_when_both_hold_blitzkrieg_the_fighters_fire_together(battle):
    assert battle("Germany: blitzkrieg; USSR: blitzkrieg", "1 fighter", "1 fighter", [3, 4]).at("Caucasus") == ""


def test_a_fighter_shot_down_by_a_gun_makes_no_strike(battle):
    assert battle("Germany: blitzkrieg", "1 fighter", "1 inf, 1 aa", [1]).rolls() == [[1]]


@pytest.mark.rule("blitzkrieg-b")
@pytest.mark.parametrize(("holders", "bonus"), [("Germany: blitzkrieg", 4), ("Germany: blitzkrieg, heavy-tanks", 5)])
def test_tanks_gain_one_once_no_tank_or_fighter_defends(battle, strengths, holders, bonus):
    scene = battle(holders, "1 tank", "1 inf, 1 tank", [1, *MISSES]).play("lose 1 tank", "stay")
    assert [strengths(scene, "attacker", round) for round in (1, 2)] == [[("tank", bonus - 1, 1)], [("tank", bonus, 1)]]


@pytest.mark.rule("gunnery-d")
def test_each_gun_of_a_barrage_rolls_for_the_infantry_left_up_to_six(battle, strengths):
    first, second, third = [1, 1, 6, 6, 6, 6], [1, 1, 1, 6, 6], [6, 6]
    scene = battle("Germany: gunnery", "1 inf, 3 art", "7 inf", first + second + third + MISSES)
    assert scene.rolls() == [first + second + third, [6], [6, 6]]
    assert ("infantry", 2, 1) in strengths(scene, "attacker")
    assert ("artillery", 2, 3) in strengths(scene.play("stay"), "attacker", 2)


@pytest.mark.rule("gunnery-d")
def test_barrage_odds(rules):
    # The second gun rolls two dice, one or none, after no hit (25/36), one (10/36) or two (1/36).
    both_die = 25 / 36 * 1 / 36 + 10 / 36 * 1 / 6 + 1 / 36
    assert rules.odds("2 art", "2 inf", attack_tech="gunnery", retreat_after=1).attacker_wins == approx(both_die)


def test_both_sides_barrage_before_losses_and_a_gun_with_no_infantry_to_shell_fires_normally(battle):
    scene = battle("Germany: gunnery; USSR: gunnery", "1 inf, 1 art", "1 inf, 1 art", [1, 1])
    assert (scene.at("Caucasus"), scene.rolls()) == ("USSR: 1 artillery; Germany: 1 artillery", [[1], [1]])
    assert battle("Germany: gunnery", "1 art", "1 tank", [2, 6]).view.owner("Caucasus") == "Germany"


def test_artillery_that_lands_makes_no_barrage(rules):
    assert rules.odds("2 art", "3 inf", attack_tech="gunnery", amphibious=True) == rules.odds("2 art", "3 inf")


@pytest.mark.rule("gunnery-c")
def test_guns_attack_at_1_defend_at_3_and_take_hits(battle, strengths):
    scene = battle("Germany: gunnery; USSR: gunnery", "1 aa", "1 aa", [1, 4])
    assert strengths(scene, "attacker") + strengths(scene, "defender") == [("aa_gun", 1, 1), ("aa_gun", 3, 1)]
    assert scene.at("Caucasus") == "Germany: 1 aa_gun"


@pytest.mark.rule("gunnery-c")
@pytest.mark.parametrize(
    ("answer", "dice"), [("elevate", [("aa_gun", 1, 2), ("aa_gun", 3, 1)]), ("hold", [("aa_gun", 3, 2)])]
)
def test_one_gun_fires_at_planes_or_defends_in_round_one(battle, strengths, answer, dice):
    scene = battle("USSR: gunnery", "2 fighters", "2 aa")
    assert (scene.decision.power, str(scene.decision.default)) == ("USSR", "elevate 1 aa_gun")
    scene.refuses("elevate 2 aa")
    assert strengths(scene.play(answer), "defender") == dice
    assert strengths(scene.play("stay"), "defender", 2) == [("aa_gun", 3, 2)]


@pytest.mark.rule("radar-a")
def test_radar_guns_hit_on_two(battle):
    assert (
        battle("USSR: radar", "1 fighter", "1 inf, 1 aa", [2, *MISSES]).at("Caucasus") == "USSR: 1 infantry, 1 aa_gun"
    )


@pytest.mark.rule("fanaticism-a")
def test_infantry_beside_its_capital_defends_at_3_and_attacks_at_2_in_round_one(battle, armed, strengths):
    assert strengths(battle("USSR: fanaticism", "1 tank", "1 inf"), "defender") == [("infantry", 3, 1)]
    units = {"Russia": "USSR: 2 inf, 1 art", "West Russia": "Germany: 1 inf"}
    scene = armed("USSR: fanaticism", "USSR", "combat-move", units, dice=MISSES)
    scene.play("move 2 inf, 1 art from Russia to West Russia", "done", "stay")
    assert {strength for _, strength, _ in strengths(scene, "attacker")} == {2}
    assert strengths(scene, "attacker", 2) == [("artillery", 2, 1), ("infantry", 1, 1), ("infantry", 2, 1)]


@pytest.mark.parametrize(
    ("defender", "places", "first", "later"),
    [
        ("Japan", ["Japan", "Okinawa", "Carolines", "Wake"], 4, 3),
        ("UK", ["United Kingdom", "Australia", "New Zealand"], 4, 3),
        ("UK", ["Eastern Canada", "Western Canada"], 3, 3),
        ("USA", ["Eastern US", "Central US", "Western US", "Sinkiang", "China"], 3, 3),
        ("USSR", ["Karelia", "Russia"], 3, 3),
        ("Germany", ["Germany", "Western Europe"], 3, 3),
        ("USSR", ["Yakut", "United Kingdom", "China"], 2, 2),
        ("Japan", ["Manchuria"], 2, 2),
    ],
)
def test_where_fanatics_defend_harder(rules, defender, places, first, later):
    for place in places:
        # The tank lives if it is missed in round 1, and then either has won or is missed again.
        odds = rules.odds("1 tank", "1 inf", defend_tech="fanaticism", defender=defender, where=place, retreat_after=2)
        assert odds.attacker_left["tank"] == approx((1 - first / 6) * (1 / 2 + (1 - later / 6) / 2))


@pytest.mark.rule("fanaticism-b")
def test_a_factory_and_a_gun_may_take_hits(battle):
    scene = battle("USSR: fanaticism", "2 tanks", "1 inf, 1 aa, 1 factory", [1, 1, 6])
    assert scene.play("lose 1 aa, 1 factory").at("Caucasus") == "USSR: 1 infantry; Germany: 2 tank"


def test_they_need_not_take_hits_and_keep_no_battle_going(battle):
    scene = battle("USSR: fanaticism", "3 tanks", "1 inf, 1 aa, 1 factory", [1, 1, 1, 6])
    assert str(scene.decision.default) == "lose 1 infantry, 1 aa_gun, 1 factory"
    assert scene.refuses("lose 1 aa").code == "wrong-count"
    assert scene.play("lose 1 inf, 1 factory").at("Caucasus") == "Germany: 3 tank, 1 aa_gun"


def test_by_default_they_take_no_spare_hit_if_nobody_could_capture_them(battle):
    scene = battle("USSR: fanaticism", "3 fighters", "1 inf, 1 factory", [1, 1, 1, 6])
    assert str(scene.decision.default) == "lose 1 infantry"


def test_odds_with_no_powers_named_give_the_attack_bonus_only_beside_the_attackers_capital(rules):
    chances = [
        rules.odds("1 inf", "1 inf", attack_tech="fanaticism", where=place).attacker_wins
        for place in ("Russia", "West Russia")
    ]
    assert chances == approx([1 / 4, 1 / 3 * 2 / 3 + 4 / 9 * 1 / 4])


def test_a_gunnery_gun_defends_while_an_allys_gun_fires_at_the_planes(armed, strengths):
    scene = armed(
        "USSR: gunnery", "Germany", "combat", {"Caucasus": "Germany: 1 fighter; USSR: 1 aa; UK: 1 aa"}, dice=MISSES
    )
    assert strengths(scene, "defender") == [("aa_gun", 1, 1), ("aa_gun", 3, 1)]
