"""Hits of different kinds fall together, so that a side loses what its order of loss puts first."""

from pytest import approx

from editions import SECOND
from grandfront.testing import Scene

FLEET = "1 submarine, 1 destroyer, 1 carrier, 1 fighter, 1 battleship"


def test_a_torpedo_leaves_the_free_hit_to_a_bomb_that_cannot_sink_a_submarine():
    odds = SECOND.odds("1 submarine, 1 fighter", FLEET, retreat_after=1)
    # The submarine is lost only if the enemy's survives its first strike, and both attackers hit.
    assert (odds.defender_left["destroyer"], odds.defender_left["submarine"]) == approx((1, 1 - 5 / 6 * 1 / 3 * 1 / 2))


def test_play_takes_the_same_losses_by_default():
    units = {"SZ7": "UK: 1 submarine", "United Kingdom": "UK: 1 fighter", "SZ6": f"Germany: {FLEET}"}
    scene = Scene(SECOND, "UK", "combat-move", units, dice=[6, 1, 1, 6, 6, 6, 6])
    scene.play("move 1 submarine from SZ7 to SZ6", "move 1 fighter from United Kingdom to SZ6", "done")
    left = scene.until("retreat").game.view().units("SZ6")["Germany"]
    assert left == {"destroyer": 1, "carrier": 1, "fighter": 1, "battleship": 1}


def test_so_does_a_large_battle():
    # The first strike leaves 600 submarines, which score 200. The 300 bombs take all the free hits.
    fleet = "300 submarines, 100 destroyers, 300 battleships"
    odds = SECOND.odds("650 submarines, 600 fighters", fleet, retreat_after=1, low_luck=True, trials=10)
    assert odds.defender_left == {"submarine": 100, "destroyer": 100, "battleship": 300}
