import pytest
from pytest import approx

MISSES = [6] * 40


@pytest.fixture
def battle(armed):
    def battle(holders, attack, defend, dice=MISSES):
        scene = armed(
            holders, "Germany", "combat-move", {"SZ5": f"Germany: {attack}", "SZ6": f"UK: {defend}"}, dice=dice
        )
        return scene.play(f"move {attack} from SZ5 to SZ6", "done")

    return battle


@pytest.fixture
def air_attack(armed):
    def air_attack(holders, fighters, defend, dice):
        units = {"Norway": f"Germany: {fighters} fighters", "SZ6": f"UK: {defend}"}
        return armed(holders, "Germany", "combat-move", units, dice=dice).play(
            f"move {fighters} fighters from Norway to SZ6", "done"
        )

    return air_attack


@pytest.mark.rule("improved-fighters-c")
def test_improved_fighters_fire_before_submarines(air_attack):
    scene = air_attack("Germany: improved-fighters", 3, "1 sub, 1 carrier, 1 fighter", [1, 1, 1, 4, *MISSES])
    assert str(scene.decision.default) == "target 1 submarine, 1 carrier"
    scene.play(scene.decision.default)
    # The ships never fire, but the fighter that was hit does.
    assert (scene.rolls(), scene.at("SZ6")) == ([[1, 1, 1], [4]], "Germany: 2 fighter")


def test_two_fighters_on_a_battleship_sink_it(air_attack, rules):
    scene = air_attack("Germany: improved-fighters", 2, "1 dd, 1 bb", [4, 4, 6]).play("target 2 battleships")
    assert scene.at("SZ6") == "Germany: 2 fighter; UK: 1 destroyer"
    assert rules.odds("2 fighters", "1 bb", attack_tech="improved-fighters", retreat_after=1).attacker_wins == approx(
        4 / 9
    )


def test_defending_improved_fighters_choose_too(battle):
    scene = battle("UK: improved-fighters", "1 sub, 1 dd", "1 carrier, 1 fighter", [5, *MISSES])
    assert (scene.decision.power, scene.decision.kind) == ("UK", "targeting")
    assert not scene.play("target 1 sub").rolls("first-strike")


@pytest.mark.rule("super-subs-a")
def test_super_subs_attack_and_defend_at_3(battle, strengths):
    scene = battle("Germany: super-subs; UK: super-subs", "1 sub, 1 dd", "1 sub, 1 dd")
    assert ("submarine", 3, 1) in strengths(scene, "attacker")
    assert ("submarine", 3, 1) in strengths(scene, "defender")


@pytest.mark.rule("super-subs-b")
def test_one_super_sub_sinks_a_lone_transport_with_its_first_shot_three_times_in_four(rules):
    assert rules.odds("1 sub", "1 transport", attack_tech="super-subs", retreat_after=1).attacker_wins == approx(3 / 4)


@pytest.mark.rule("super-subs-b")
def test_only_unmatched_transports_are_torpedoed_one_to_a_submarine_and_they_do_not_fire(battle):
    scene = battle("Germany: super-subs", "2 subs", "2 transports, 1 dd", [1, 1, *MISSES])
    assert str(scene.decision.default) == "torpedo 1 submarine"
    assert scene.play("torpedo 1 sub").rolls() == [[1, 1], [6], [6, 6]]
    assert scene.play("stay").decision.kind == "retreat"
    assert scene.at("SZ6") == "Germany: 2 submarine; UK: 1 transport, 1 destroyer"


def test_many_submarines_cannot_get_past_the_screen(battle):
    scene = battle("Germany: super-subs", "2 subs", "2 transports, 1 dd", [1, 1, 1, 1, *MISSES]).play("torpedo 2 subs")
    assert scene.view.units("SZ6")["UK"] == {"transport": 1, "destroyer": 1}


@pytest.mark.rule("super-subs-c")
def test_against_super_subs_alone_nothing_is_above_2_in_round_one(battle, strengths):
    scene = battle("Germany: super-subs", "1 sub", "1 dd, 1 bb").play("stay")
    assert strengths(scene, "defender") == [("battleship", 2, 1), ("destroyer", 2, 1)]
    assert strengths(scene, "defender", 2) == [("battleship", 4, 1), ("destroyer", 3, 1)]
    assert strengths(battle("Germany: super-subs", "1 sub, 1 dd", "1 bb"), "defender") == [("battleship", 4, 1)]


@pytest.mark.parametrize(
    ("ship", "strength"),
    [
        pytest.param("destroyer", 3, marks=pytest.mark.rule("gunnery-a")),
        pytest.param("battleship", 5, marks=pytest.mark.rule("gunnery-b")),
    ],
)
def test_gunnery_bombardment(armed, strengths, ship, strength):
    units = {"SZ6": f"UK: 1 transport, 1 inf, 1 {ship}", "Norway": "Germany: 1 inf"}
    scene = armed("UK: gunnery", "UK", "combat-move", units).play("move 1 inf from SZ6 to Norway", "done")
    assert (ship, strength, 1) in strengths(scene.until("noncombat-move"), "attacker")


@pytest.mark.rule("gunnery-b")
def test_battleships_fight_at_5(battle, strengths):
    scene = battle("Germany: gunnery; UK: gunnery", "1 bb", "1 bb")
    assert strengths(scene, "attacker") == strengths(scene, "defender") == [("battleship", 5, 1)]


def test_a_fleet_that_is_cut_down_to_super_subs_gains_no_stealth(armed, strengths):
    units = {"SZ6": "Germany: 1 fighter, 1 battleship; UK: 1 sub, 1 transport"}
    scene = armed("Germany: improved-fighters; UK: super-subs", "Germany", "combat", units, dice=[1, *MISSES])
    assert ("battleship", 4, 1) in strengths(scene.play("target 1 transport"), "attacker")
