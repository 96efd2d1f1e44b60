from random import Random

import pytest

import grandfront
from grandfront.bots import make_bot
from grandfront.testing import Scene, check_random_play

RULES = grandfront.load("1942", ["defender-retreat"])
MISSES = [6] * 20


def attack(defenders="2 infantry", attackers="3 tanks", **more):
    """West Russia borders the German Belorussia and Ukraine, and four Soviet territories."""
    units = {"Russia": f"USSR: {attackers}", "West Russia": f"Germany: {defenders}"} | more.pop("units", {})
    scene = Scene(RULES, "USSR", "combat-move", units, dice=MISSES, **more)
    return scene.play(f"move {attackers} from Russia to West Russia")


def after_round_one(scene):
    scene.play("done", "stay")
    assert (scene.decision.power, scene.decision.kind) == ("Germany", "fall-back")
    return scene


@pytest.mark.rule("fall-back")
def test_defenders_fall_back_to_the_neighbour_that_they_choose():
    scene = after_round_one(attack()).play("fall-back")
    assert scene.refuses("regroup to Archangel").code == "bad-retreat"
    scene.play("regroup to Ukraine S.S.R.")
    assert scene.at("Ukraine S.S.R.") == "Germany: 2 infantry"
    assert (scene.at("West Russia"), scene.view.owner("West Russia")) == ("USSR: 3 tank", "USSR")


def test_a_rearguard_may_fight_on():
    scene = after_round_one(attack(owners={"Belorussia": "USSR"})).play("fall-back 1 infantry")
    scene.play("retreat").until("noncombat-move")
    assert [scene.at("West Russia"), scene.at("Ukraine S.S.R.")] == ["Germany: 1 infantry"] * 2


def test_there_is_no_retreat_into_a_battle_to_come():
    units = {"Caucasus": "USSR: 1 infantry", "Ukraine S.S.R.": "Germany: 1 tank"}
    scene = attack(owners={"Belorussia": "USSR"}, units=units).play("move 1 infantry from Caucasus to Ukraine S.S.R.")
    scene.play("done", "fight in West Russia", "stay")
    assert (scene.decision.power, scene.decision.kind) == ("USSR", "retreat")


@pytest.mark.rule("fall-back")
def test_the_odds_of_falling_back_after_one_round():
    odds = RULES.odds("1 tank", "1 infantry", defend_submerge="always")
    # The tank takes the territory unless it is hit (1/3). The infantry lives unless it is hit (1/2).
    assert (odds.captures, odds.defender_left["infantry"]) == pytest.approx((2 / 3, 1 / 2))
    assert RULES.odds("1 tank", "1 infantry").captures == pytest.approx(1 / 2)


@pytest.mark.parametrize("bot", ["general", "greedy"])
@pytest.mark.parametrize(("attackers", "answer"), [("8 tanks", "fall-back"), ("1 tank", "stay")])
def test_bots_fall_back_only_from_a_hopeless_battle(bot, attackers, answer):
    scene = after_round_one(attack("2 fighters", attackers))
    scene.play(make_bot(bot).choose(scene.game.view("Germany"), Random(0)))
    assert scene.game.log[-1]["do"] == answer


def test_it_holds_together():
    check_random_play(RULES, games=1, max_rounds=2)
