"""The reach kernel refuses what does not belong to its board."""

import pytest

from editions import REVISED, SECOND
from grandfront.engine.reach import ReachQuery, UnitRange
from grandfront.kernels.graph.reach import Range, Reach, Reaches

STATE, OTHER = (rules.new_game(0).view().state for rules in (REVISED, SECOND))


def moves(state, steps=2, ends=None, home=None):
    land = state.world.land
    return UnitRange(Range(state.world.graph, land, land, (), ends or land, home), land, steps, None)


def ask(plan):
    return ReachQuery(STATE, plan).reach("Japan", "carrier", None, None)


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: ask(lambda *_: moves(OTHER)),
        lambda: ask(lambda *_: None),
        lambda: ask(lambda *_: moves(STATE, ends=lambda *_: OTHER.world.land)),
        lambda: ask(lambda *_: moves(STATE, ends=lambda *_: None)),
        lambda: moves(STATE, ends=OTHER.world.land),
        lambda: moves(STATE, home=OTHER.world.graph.search(OTHER.world.land, 1, OTHER.world.land, OTHER.world.land)),
        lambda: UnitRange(
            Range(STATE.world.graph, *[STATE.world.land] * 2, (), STATE.world.land), OTHER.world.land, 2, None
        ),
    ],
)
def test_things_of_another_board_are_refused(attempt):
    with pytest.raises((ValueError, TypeError)):
        attempt()


@pytest.mark.parametrize("steps", [-(2**31), -1, 0, 2**31 - 1])
def test_any_number_of_steps_is_safe(steps):
    assert ask(lambda *_: moves(STATE, steps)) == {}  # Japan is an island


def test_answers_made_by_hand_are_empty():
    assert (dict(Reach()), Reach().get("Japan"), list(Reaches())) == ({}, None, [])
    with pytest.raises(IndexError):
        Reaches()[0]
