import pytest

import grandfront


@pytest.fixture
def raid(armed):
    """What a German bomber's raid on Russia, worth 8, costs."""

    def raid(holders, defenders, dice, **more):
        units = {"West Russia": "Germany: 1 bomber", "Russia": f"USSR: 1 factory, {defenders}"}
        scene = armed(holders, "Germany", "combat-move", units, dice=dice, **more)
        return 24 - scene.play("raid 1 bomber from West Russia to Russia", "done").view.cash("USSR")

    return raid


@pytest.fixture
def rocket(armed):
    """What a German rocket on Caucasus, worth 4, costs."""

    def rocket(holders, defenders, dice):
        units = {"Germany": "Germany: 1 aa", "Caucasus": f"USSR: 1 factory, {defenders}"}
        scene = armed(holders, "Germany", "combat-move", units, dice=dice)
        return 24 - scene.play("done", "fire from Germany to Caucasus").view.cash("USSR")

    return rocket


@pytest.mark.rule("heavy-bombers")
@pytest.mark.parametrize(("dice", "loss"), [([2, 3], 5), ([6, 6], 8)])
def test_heavy_bombers_sum_two_dice_under_the_usual_cap(raid, dice, loss):
    assert raid("Germany: heavy-bombers", "1 inf", dice) == loss


def test_heavy_bombers_are_ordinary_in_battle(rules):
    odds = rules.odds("1 bomber", "2 inf", attack_tech=["heavy-bombers", "heavy-tanks"])
    assert odds == rules.odds("1 bomber", "2 inf")


@pytest.mark.rule("improved-fighters-b")
def test_improved_fighters_lower_each_raid_die_once(raid, rocket):
    assert raid("Germany: heavy-bombers; USSR: improved-fighters", "2 fighters", [5, 1]) == 4
    assert rocket("Germany: rockets; USSR: improved-fighters", "1 fighter", [3]) == 3


@pytest.mark.rule("radar-b")
def test_radar_needs_a_gun_and_a_fighter_and_adds_to_improved_fighters(raid, rocket):
    assert raid("Germany: heavy-bombers; USSR: radar, improved-fighters", "1 aa, 1 fighter", [6, 5, 1]) == 3
    assert rocket("Germany: rockets; USSR: radar", "1 aa, 1 fighter", [3]) == 2
    assert rocket("Germany: rockets; USSR: radar", "1 aa", [3]) == 3


@pytest.mark.rule("rockets")
def test_a_rocket_is_not_capped_by_the_territorys_value(rocket):
    assert rocket("Germany: rockets", "1 inf", [6]) == 6


def test_rockets_cross_the_sea_but_no_neutral_and_strike_each_factory_once(armed):
    units = {
        "Germany": "Germany: 1 aa",
        "Norway": "Germany: 1 aa",
        "United Kingdom": "UK: 1 factory",
        "Russia": "USSR: 1 factory",
    }
    scene = armed("Germany: rockets", "Germany", "combat-move", units).play("done")
    scene.refuses("fire from Germany to Russia")
    scene.play("fire from Germany to United Kingdom").refuses("fire from Norway to United Kingdom")
    units = {"Algeria": "Germany: 1 aa", "Belgian Congo": "UK: 1 factory", "Kenya": "UK: 1 factory"}
    scene = armed("Germany: rockets", "Germany", "combat-move", units).play("done")
    assert "Kenya" not in str(scene.decision.answers)


@pytest.mark.rule("atomic-bomb")
def test_the_atomic_bomb_doubles_heavy_bombers_and_rockets_and_nothing_else(raid, rocket):
    assert raid("Germany: atomic-bomb, heavy-bombers", "1 inf", [1, 1, 2, 3]) == 7
    assert raid("Germany: atomic-bomb, heavy-bombers", "1 inf", [6, 6, 6, 5]) == 8
    assert rocket("Germany: atomic-bomb, rockets", "1 inf", [6, 5]) == 11
    assert raid("Germany: atomic-bomb, rockets", "1 inf", [2, 2]) == 2


def test_an_option_lifts_the_cap_on_atomic_raids(raid):
    rules = grandfront.load("revised", ["wonder-weapons"], options={"atomic_ignores_cap": True})
    assert raid("Germany: atomic-bomb, heavy-bombers", "1 inf", [6, 6, 6, 5], under=rules) == 23
    assert raid("Germany: heavy-bombers", "1 inf", [6, 6], under=rules) == 8


@pytest.mark.rule("radar-c")
def test_only_radar_fires_at_planes_that_fly_over_and_only_in_the_combat_move(armed):
    units = {"Russia": "USSR: 1 fighter", "West Russia": "Germany: 1 aa", "Belorussia": "Germany: 1 inf"}
    for holders, shots in (("Germany: radar", [[6]]), ("Germany: rockets", [])):
        scene = armed(holders, "USSR", "combat-move", units, dice=[6] * len(shots) + [1, 6, 6])
        scene.play("move 1 fighter from Russia to Belorussia via West Russia", "done").until("noncombat-move")
        assert scene.play("move 1 fighter from Belorussia to Russia via West Russia", "done").rolls("aa-fire") == shots


def test_rockets_are_fired_only_from_the_powers_own_land(armed):
    units = {"Ukraine": "Germany: 1 aa", "Libya": "Germany: 1 aa", "Caucasus": "USSR: 1 inf, 1 factory"}
    scene = armed("Germany: gunnery, rockets", "Germany", "combat-move", units, owners={"Libya": "Japan"})
    assert scene.play("move 1 aa from Ukraine to Caucasus", "done").decision.kind != "rockets"


def test_a_fighter_may_scramble_to_blunt_a_raid(armed):
    units = {"Ukraine": "Germany: 1 bomber", "Caucasus": "USSR: 1 factory, 1 aa", "Russia": "USSR: 1 fighter"}
    scene = armed("USSR: radar", "Germany", "combat-move", units, dice=[6, 3])
    scene.play("raid 1 bomber from Ukraine to Caucasus", "done", "scramble 1 fighter from Russia to Caucasus")
    assert scene.view.cash("USSR") == 22
