"""Compiled code must take what Python code would: subclasses, other sequences, and copies."""

import copy
from dataclasses import replace
from enum import StrEnum
from typing import get_type_hints

import grandfront
from editions import REVISED
from grandfront.basegame import Line
from grandfront.plugin import BattleResult

INLAND = """
from grandfront.basegame import Line
class Inland(Line):
    launches = False
def inland(state, lines, power):
    return [Inland(*line) for line in lines]
RULES = [Rule("inland", "No ships.", lambda rules: rules.on("production-lines").add("inland", inland))]
"""


class Words(StrEnum):
    GREETING = "Hello, Karelia S.S.R.."


def test_a_view_and_a_decision_can_be_copied():
    game = REVISED.new_game(1)
    view, decision = copy.copy(game.view("USSR")), copy.copy(game.decision)
    assert (view, view.power) == (game.view("USSR"), "USSR")
    assert (decision.power, decision.kind, decision.allows("buy 8 infantry")) == ("USSR", "purchase", True)


def test_the_text_of_an_event_may_be_a_subclass_of_str():
    state = REVISED.new_game(1).view().state.copy()
    state.emit("greeting", Words.GREETING)
    assert [event.text for event in state.events] == ["Hello, Karelia S.S.R."]


def test_the_result_of_a_battle_may_hold_tuples():
    state = REVISED.new_game(1).view().state.copy()
    space = state.world.space("Russia")
    units = tuple(state.units(space))
    state.notify("battle-ends", BattleResult("land", space, units, (), units))
    assert all(unit.has("fought") for unit in units)


def test_a_line_that_launches_nothing_places_no_ship(variant):
    game = grandfront.load("1942", [variant("inland", INLAND)]).new_game(1)
    game.push("buy 1 transport")
    kinds = set()
    while game.decision.power == "USSR":
        kinds.add(game.decision.kind)
        game.push(game.decision.default)
    assert "placement" not in kinds
    assert list(get_type_hints(Line)) == ["site", "room", "kinds", "rule"]


def test_a_question_about_no_space_may_say_so_with_false():
    game = REVISED.new_game(1)
    decision = grandfront.Decision(game.view().state, replace(game._question, space=False))
    assert decision.space is None
