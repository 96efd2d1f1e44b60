"""Choices in and about a battle, where arithmetic gives the answer."""

import pytest

import grandfront
from editions import REVISED, SECOND
from grandfront.testing import Scene

ESCORTS = grandfront.load("1942", options={"escorts": True})


@pytest.mark.parametrize(("raiders", "verb"), [("1 bomber", "intercept"), ("1 bomber, 8 fighters", "stay")])
def test_it_intercepts_bare_bombers_but_not_a_strong_escort(turn, raiders, verb):
    units = {"United Kingdom": f"UK: {raiders}", "France": "Germany: 1 factory, 2 fighters, 6 infantry"}
    scene = Scene(ESCORTS, "UK", "combat-move", units)
    scene.play(f"raid {raiders} from United Kingdom to France", "done")
    assert scene.decision.kind == "interception"
    assert turn(scene, until="noncombat-move")[0]["do"] == verb


def test_it_keeps_its_bombardment_for_the_landing_that_needs_it(turn):
    units = {
        "SZ6": "UK: 4 transports, 1 battleship",
        "United Kingdom": "UK: 5 infantry, 3 tanks, 3 bombers",
        "Northwestern Europe": "Germany: 1 infantry",
        "Norway": "Germany: 1 fighter, 1 infantry",
    }
    scene = Scene(SECOND, "UK", "combat-move", units)
    scene.play("move 3 infantry, 3 tanks from United Kingdom to Northwestern Europe via SZ6")
    scene.play("move 2 infantry from United Kingdom to Norway via SZ6")
    scene.play("move 3 bombers from United Kingdom to Northwestern Europe", "done", "fight in Northwestern Europe")
    assert scene.decision.kind == "bombardment"
    assert turn(scene, until="battle")[0]["do"] == "hold"


def test_it_bombards_for_its_only_landing(turn):
    units = {
        "SZ6": "UK: 1 transport, 1 battleship",
        "United Kingdom": "UK: 2 infantry",
        "Norway": "Germany: 1 infantry",
    }
    scene = Scene(SECOND, "UK", "combat-move", units)
    scene.play("move 2 infantry from United Kingdom to Norway via SZ6", "done")
    assert turn(scene, until="noncombat-move")[0]["do"] == "bombard"


@pytest.mark.parametrize(("garrison", "verb"), [("9 infantry", "call-off"), ("1 factory", "land")])
def test_it_calls_off_a_hopeless_landing(turn, garrison, verb):
    units = {
        "SZ6": "UK: 1 transport, 2 battleships, 1 tank",
        "SZ5": "Germany: 1 transport",
        "Norway": f"Germany: {garrison}",
    }
    scene = Scene(REVISED, "UK", "combat-move", units, dice=[1, 1, 6] + [6] * 40)
    scene.play("move 1 transport, 2 battleships from SZ6 to SZ5", "move 1 tank from SZ5 to Norway", "done")
    assert scene.decision.kind == "landing"
    assert turn(scene, until="noncombat-move")[0]["do"] == verb


def test_submarines_stay_to_fight_a_weaker_ship(turn):
    scene = Scene(SECOND, "UK", "combat-move", {"SZ8": "UK: 1 carrier", "SZ9": "Germany: 4 submarines"})
    scene.play("move 1 carrier from SZ8 to SZ9", "done", "fight")
    assert turn(scene, until="noncombat-move")[0]["do"] == "stay"


def test_it_sinks_transports_that_it_could_ignore(turn):
    scene = Scene(SECOND, "UK", "combat-move", {"SZ9": "UK: 1 destroyer; Germany: 2 transports"})
    scene.play("done")
    assert turn(scene, until="noncombat-move")[0]["do"] == "fight"
