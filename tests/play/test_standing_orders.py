import json
import pickle
from random import Random

import pytest

import grandfront
from editions import REVISED, RULESETS, SECOND
from grandfront import GrandfrontError, StandingOrders
from grandfront.testing import Scene

ESCORTS = grandfront.load("1942", options={"escorts": True})


def answer(rules, scene, orders):
    found = StandingOrders(rules, orders).answer(scene.game.view(scene.decision.power))
    return found and str(found)


def two_hits_in_russia():
    units = {"West Russia": "Germany: 2 tanks", "Russia": "USSR: 2 infantry, 1 tank, 1 bomber"}
    scene = Scene(SECOND, "Germany", "combat-move", units, dice=[1, 1, 6, 6, 6, 6])
    return scene.play("move 2 tanks from West Russia to Russia", "done")


@pytest.mark.parametrize(
    ("orders", "expected"),
    [
        ({}, None),
        ({"casualties": "Ask me", "otherwise": "default"}, None),
        ({"otherwise": "default"}, "lose 2 infantry"),
        ({"casualties": ["bombers", "tank"]}, "lose 1 bomber, 1 tank"),
        ({"casualties": "fighter, bomber"}, "lose 1 bomber, 1 infantry"),
        ({"casualties": "bomber", "spaces": {"russia": {"otherwise": "ask"}}}, None),
        ({"casualties": "ask", "spaces": {"Russia": {"casualties": "tank"}}}, "lose 1 tank, 1 infantry"),
        ({"casualties": "default", "spaces": {"Caucasus": {"casualties": "ask"}}}, "lose 2 infantry"),
    ],
)
def test_an_order_of_loss(orders, expected):
    assert answer(SECOND, two_hits_in_russia(), orders) == expected


def test_a_battleship_takes_its_free_hit_before_the_order_of_loss_applies():
    units = {"SZ6": "UK: 1 battleship, 1 destroyer, 1 cruiser", "Norway": "Germany: 2 fighters"}
    scene = Scene(SECOND, "Germany", "combat-move", units, dice=[1, 1, 6, 6, 6])
    scene.play("move 2 fighters from Norway to SZ6", "done")
    assert answer(SECOND, scene, {"casualties": ["cruiser"]}) == "lose 1 battleship, 1 cruiser"


def test_submerging():
    scene = Scene(SECOND, "Germany", "combat-move", {"SZ6": "UK: 2 subs", "SZ5": "Germany: 1 cruiser"})
    scene.play("move 1 cruiser from SZ5 to SZ6", "done").until("submerge", "UK")
    assert answer(SECOND, scene, {"submerge": "stay"}) == "stay"
    assert answer(SECOND, scene, {"submerge": "submerge 3 subs"}) is None
    scene.play(answer(SECOND, scene, {"submerge": "submerge"}))
    assert len(scene.view.state.units(flag="submerged")) == 2


def test_interception():
    units = {"West Russia": "Germany: 1 bomber", "Russia": "USSR: 2 fighters, 1 factory"}
    scene = Scene(ESCORTS, "Germany", "combat-move", units).play("raid 1 bomber from West Russia to Russia", "done")
    for order, expected in (("intercept", "intercept 2 fighter"), ("intercept 1 fig", "intercept 1 fighter")):
        assert answer(ESCORTS, scene, {"interception": order}) == expected
    assert answer(ESCORTS, scene, {"submerge": "stay"}) is None


def test_they_never_play_a_powers_own_turn_its_bid_or_anothers_decision():
    orders = StandingOrders(SECOND, {"otherwise": "default"})
    assert orders.answer(SECOND.new_game(1).view("USSR")) is None
    assert orders.answer(grandfront.load("1942", options={"bid": {"UK": 6}}).new_game(1).view("UK")) is None
    assert orders.answer(two_hits_in_russia().game.view("UK")) is None


@pytest.mark.parametrize(
    ("orders", "message"),
    [
        ({"casualtys": "default"}, "Did you mean 'casualties'"),
        ({"casualties": ["tnak"]}, "casualties: unknown unit"),
        ({"casualties": ["tank", "tanks"]}, "each once"),
        ({"casualties": []}, "each once"),
        ({"submerge": "always"}, "unknown action 'always'"),
        ({"submerge": True}, "expected"),
        ({"submerge": "submerge 1 sbu"}, "unknown unit"),
        ({"otherwise": "stay"}, 'expected "ask" or "default"'),
        ({"spaces": {"Rusia": {}}}, "Did you mean 'Russia'"),
        ({"spaces": {"Russia": {}, "russia": {}}}, "Russia again"),
        ({"spaces": {"Russia": "ask"}}, "spaces.Russia: expected a table"),
        ("default", "expected a table"),
    ],
)
def test_a_mistake_is_refused(orders, message):
    with pytest.raises(GrandfrontError, match=message):
        StandingOrders(SECOND, orders)


def test_they_are_kept_as_json_or_as_a_pickle():
    orders = StandingOrders(REVISED, {"Casualties": "inf, armour", "spaces": {"sz 5": {"submerge": "ASK"}}})
    kept = {"casualties": ["infantry", "tank"], "spaces": {"SZ5": {"submerge": "ask"}}}
    assert StandingOrders(REVISED, json.loads(json.dumps(orders.to_json()))).to_json() == kept
    assert pickle.loads(pickle.dumps(orders)).to_json() == kept


@pytest.mark.parametrize(("game", "variants"), RULESETS)
def test_nobody_waits_for_a_defender_in_every_installed_ruleset(game, variants):
    rules, rng, answered = grandfront.load(game, variants), Random(1), 0
    orders = StandingOrders(rules, {"casualties": list(rules.units)[::-1], "otherwise": "default"})
    played = rules.new_game(1, max_rounds=2)
    while played.decision:
        view = played.view(played.decision.power)
        state, action = view.state, orders.answer(view)
        is_own = view.power in map(str, state.team(state.power)) or state["phase"] in state.rules.opening_names
        assert (action is None) == is_own
        answered += not is_own
        played.push(action or played.decision.sample(rng))
    assert answered
