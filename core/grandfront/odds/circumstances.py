"""The changes to stats that hold in a battle between two armies, which are those of the board that it is asked on."""

from typing import Any

from grandfront.engine.set_up import MOST_ROUNDS
from grandfront.engine.state import State
from grandfront.odds.armies import Circumstances
from grandfront.odds.idle_options import refuse
from grandfront.rules.battle.stat_changes import in_force_for_all
from grandfront.support.names import whole_number


def in_round(board: State, number: Any) -> State:
    """The board as it would be in another round."""
    if number is None:
        return board
    number = whole_number(number, "the round", 1, MOST_ROUNDS)
    if not any(change.reads_round for change in board.rules.changes):
        refuse({"round": "no stat or battle step of these rules goes by the round of the game; leave it out"})
    state = board.copy()
    state["round"] = number
    return state


def circumstances_on(board: State) -> Circumstances:
    changes = board.rules.changes
    if not changes:
        return ()
    if found := board.memo.get(circumstances_on):
        return found
    state = board.copy()
    state.notify("odds-combat")
    each = [changes.in_force(state, power) for power in state.world.powers]
    playing = [each[power.index] for power in state.world.powers if not power.side.neutral]
    return board.keep(circumstances_on, (*each, in_force_for_all(playing)))
