import pytest

import grandfront
from editions import BOTH, REVISED, SECOND
from grandfront.testing import Scene

ESCORTS = grandfront.load("1942", options={"escorts": True})


def raid(rules, raiders, defenders, dice, **more):
    units = {"Ukraine": f"Germany: {raiders}", "Caucasus": f"USSR: 1 factory, {defenders}"}
    return Scene(rules, "Germany", "combat-move", units, dice=dice, **more).play(
        f"raid {raiders} from Ukraine to Caucasus", "done"
    )


def damage(scene):
    return scene.view.to_json()["state"].get("factory_damage", {}).get("Caucasus", 0)


@pytest.mark.rule("raids")
@pytest.mark.rule("raid-treasury")
@pytest.mark.parametrize(("cash", "left"), [(24, 24 - 4 - 3), (5, 0)])
def test_revised_damage_is_capped_for_each_bomber_and_by_the_treasury(cash, left):
    assert raid(REVISED, "2 bombers", "1 inf", [6, 3], cash={"USSR": cash}).view.cash("USSR") == left


@pytest.mark.rule("raid-aa-fire")
def test_revised_gun_fires_at_raiders():
    scene = raid(REVISED, "2 bombers", "1 aa", [1, 2, 3])
    assert (scene.view.units("Caucasus")["Germany"], scene.view.cash("USSR")) == ({"bomber": 1}, 21)


@BOTH
def test_only_bombers_raid_and_only_factories(rules):
    scene = Scene(
        rules, "Germany", "combat-move", {"Ukraine": "Germany: 1 bomber, 1 fighter", "Caucasus": "USSR: 1 factory"}
    )
    assert scene.refuses("raid 1 bomber from Ukraine to Kazakh").code == "no-target"
    assert scene.refuses("raid 1 bomber, 1 fighter from Ukraine to Caucasus").code == "cannot-raid"


@BOTH
def test_a_raider_takes_no_part_in_the_battle_that_follows(rules):
    units = {"Ukraine": "Germany: 1 bomber, 1 tank", "Caucasus": "USSR: 1 factory, 1 inf"}
    scene = Scene(
        rules, "Germany", "combat-move", units, dice=[2] * 2 * (rules is SECOND) + [2] * (rules is REVISED) + [3, 6]
    )
    scene.play("move 1 tank from Ukraine to Caucasus", "raid 1 bomber from Ukraine to Caucasus", "done")
    assert (scene.rolls("attack"), scene.view.owner("Caucasus")) == ([[3]], "Germany")


@pytest.mark.rule("factory-damage")
def test_1942_damage_goes_on_the_factory():
    scene = raid(SECOND, "2 bombers", "1 inf", [1, 2, 6])
    assert (damage(scene), scene.view.cash("USSR")) == (6, 24)


@pytest.mark.rule("escorts")
def test_escorts_fire_first_then_interceptors_then_the_factory():
    scene = raid(ESCORTS, "1 bomber, 1 fighter", "2 fighters", [2, 1, 2, 5, 3])
    assert (scene.decision.power, scene.decision.kind) == ("USSR", "interception")
    scene.play("intercept 2 fighters", "lose 1 fighter")
    assert scene.rolls() == [[2, 1], [2], [5]]
    assert (scene.at("Caucasus"), damage(scene)) == ("USSR: 1 factory, 1 fighter; Germany: 1 bomber", 3)


def test_interceptors_miss_the_battle_and_flee_a_captured_territory():
    units = {"Ukraine": "Germany: 1 bomber, 1 tank", "Caucasus": "USSR: 1 factory, 1 fighter"}
    scene = Scene(ESCORTS, "Germany", "combat-move", units, dice=[6] * 4)
    scene.play(
        "raid 1 bomber from Ukraine to Caucasus", "move 1 tank from Ukraine to Caucasus", "done", "intercept 1 fighter"
    )
    assert (scene.view.owner("Caucasus"), scene.decision.kind) == ("Germany", "stranded")
    assert scene.play("land 1 fighter to Russia").at("Russia") == "USSR: 1 fighter"


@pytest.mark.rule("low-luck-raids")
def test_low_luck_damage_is_three_or_four():
    rules = grandfront.load("1942", options={"low_luck_raids": True})
    assert damage(raid(rules, "2 bombers", "1 inf", [6, 6, 1, 4])) == 3 + 4
