"""A rule that lets the defender react meets a tank as it meets infantry, and need not say so."""

import pytest

import grandfront
from grandfront.testing import Scene

SOURCE = """
def ask(state, space):
    if state["asked"] or state["owner", space] not in state.enemies(state.power):
        return None
    def answer(state, power, order):
        state["asked"] = 1
    return Question(state["owner", space], "alarm", "Well?", [Verb("pass", "Pass.", answer)], "pass")

class Alarm(Phase):
    def decide(self, state):
        return ask(state, state.world.space("West Russia"))

def configure(rules):
    rules.declare_slot("asked", lasts="turn")
    %s

RULES = [Rule("alarm", "The defender is asked.", configure)]
"""
HOOKS = ['rules.on("before-battle").add("alarm", ask)', 'rules.phases.add("alarm", Alarm(), after="combat-move")']


@pytest.fixture(params=HOOKS, ids=["handler", "phase"])
def rules(variant, request):
    return grandfront.load("1942", [variant("alarm", SOURCE % request.param)])


@pytest.mark.parametrize("unit", ["infantry", "tank"])
def test_the_defender_is_asked_before_empty_land_falls(rules, unit):
    scene = Scene(rules, "USSR", "combat-move", {"Russia": f"USSR: 1 {unit}"})
    scene.play(f"move 1 {unit} from Russia to West Russia", "done")
    assert (scene.decision.kind, scene.view.owner("West Russia")) == ("alarm", "Germany")
    assert scene.play("pass").view.owner("West Russia") == "USSR"


@pytest.mark.parametrize(
    "orders",
    [["from Russia to Belorussia via West Russia"], ["from Russia to West Russia", "from West Russia to Belorussia"]],
)
def test_a_blitz_still_takes_what_it_drives_through(rules, orders):
    scene = Scene(rules, "USSR", "combat-move", {"Russia": "USSR: 1 tank"})
    scene.play(*(f"move 1 tank {order}" for order in orders))
    assert [scene.view.owner(space) for space in ("West Russia", "Belorussia")] == ["USSR", "Germany"]
    assert scene.until("noncombat-move").view.owner("Belorussia") == "USSR"
