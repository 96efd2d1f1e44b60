"""What a ruleset tells the tracer that it was built with."""

import grandfront
from grandfront.engine.core_slots import foundation
from grandfront.rules.ruleset import Ruleset
from grandfront.testing import Scene


class Recorder:
    def __init__(self):
        self.calls = []

    def __getattr__(self, method):
        def record(*arguments):
            self.calls.append((method, *arguments))
            return arguments[-1]

        return record

    def first_arguments(self, method):
        return [call[1] for call in self.calls if call[0] == method]


def traced(game):
    tracer = Recorder()
    return tracer, grandfront.Rules(Ruleset(grandfront.load(game)._ruleset.request, foundation, tracer))


def test_it_is_offered_the_code_of_rules_that_can_be_switched_off():
    tracer, _ = traced("revised")
    offered = [call[1] for call in tracer.calls if call[0].startswith("wrap_")]
    assert {"revised:research", "revised:canals"} <= set(offered)
    assert "revised" not in offered


def test_it_hears_what_the_rules_ask():
    tracer, rules = traced("revised")
    state = rules.new_game(1)._state
    tracer.calls.clear()
    assert state.rules.uses("blitz") and not state.has_tech("UK", "rockets")
    assert state.world.numbers["research_die"] == 5
    state.copy().notify("round-ends")
    assert tracer.calls[:4] == [
        ("on_rule_check", "revised:blitz"),
        ("on_tech_check", state.world.tech("rockets")),
        ("on_number_read", "research_die"),
        ("on_event", "round-ends"),
    ]


def test_it_sees_the_hits_of_a_battle():
    tracer, rules = traced("1942")
    units = {"Germany": "Germany: 2 tank", "Poland": "USSR: 3 infantry"}
    scene = Scene(rules, "Germany", "combat-move", units, owners={"Poland": "USSR"}, dice=[1, 1, 6, 6, 6])
    scene.play("move 2 tank from Germany to Poland", "done")
    scores = [hits for call in tracer.calls if call[0] == "on_battle_step" for hits in call[2].values()]
    assert scores == [2, 0]
