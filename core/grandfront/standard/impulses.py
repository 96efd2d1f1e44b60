"""A turn that plays its moves and battles more than once."""

from collections.abc import Callable
from dataclasses import dataclass

from grandfront.plugin import Phase, State
from grandfront.standard.air import carriers


@dataclass(frozen=True)
class Impulses(Phase):
    """Goes back to the phase `first`, with movement refreshed, until the turn has had `count(state)` impulses.

    Land taken in one impulse is friendly in the next, but builds nothing this turn.
    """

    first: str
    count: Callable[[State], int]
    joint = True

    def begin(self, state: State) -> None:
        if state["impulses_played"] + 1 >= self.count(state):
            return
        state["impulses_played"] += 1
        state["phase_to_follow"] = self.first
        for space in state.territories(state.movers):
            state["taken_this_turn", space] |= state["owner", space] is not state["owner_at_start", space]
        state.copy_slot("owner", "owner_at_start")
        carriers.release_aircraft(state)
        state.refresh_units(state.rules.shape.turn_flags)
        state.clear("fought_over")
        state.clear("stance")
        carriers.embark_allies(state)
        number = state["impulses_played"] + 1
        state.emit("impulse", f"Impulse {number} begins.", number=number)
        state.notify("impulse-begins")
