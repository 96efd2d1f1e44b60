"""After an edit: puts the units of the edited sea zones aboard, and refuses what play could not have led to."""

from collections.abc import Iterator

from grandfront.errors import RulesError
from grandfront.plugin import SpaceSet, State
from grandfront.standard.air.carriers import seats
from grandfront.standard.economy.factories import Factories
from grandfront.standard.invariants import audit, occupation_faults
from grandfront.standard.movement.transports import stow_at_set_up


def put_aboard(state: State, _before: State, spaces: SpaceSet) -> None:
    for zone in spaces & state.world.sea:
        troops = [unit for unit in state.units(zone) if unit.type.domain == "land"]
        stow_at_set_up(state, [unit for unit in troops if not unit.aboard])
        if not all(unit.aboard for unit in troops):  # they may fit if the others change ships
            stow_at_set_up(state, troops)
        for power in state.movers:
            for unit, carrier in seats(state, zone, power).items():
                if carrier and carrier.owner is power and unit.owner not in state.movers:
                    unit.aboard = carrier


def _phases_until(state: State, phase: str) -> int:
    """Negative once it has passed, and 0 if either it or the present phase is no part of a turn."""
    phases = [entry.name for entry in state.rules.phases]
    return phases.index(phase) - phases.index(state["phase"]) if {phase, state["phase"]} <= set(phases) else 0


def _oddities(state: State) -> Iterator[str]:
    is_late = _phases_until(state, "combat") < 0
    yield from occupation_faults(state, lambda space: not (is_late or state["fought_over", space]))
    if _phases_until(state, "placement") > 0 and state.units(flag="new"):
        yield "units have been placed, so the turn cannot go back to an earlier phase; undo their placement"
    if state["phase"] == "placement" and Factories(state).overdrawn():
        yield f"the factories of {state.power} could not have built what it has placed this turn"
    between_turns = state.copy()
    between_turns["phase"] = None  # only then must aircraft at sea have a carrier
    yield from audit(between_turns)


def check_edit(state: State, before: State, _spaces: SpaceSet) -> None:
    """Rules may leave enemies side by side in play, so only what the edit itself brings about is refused."""
    known = set(_oddities(before))
    if fault := next((fault for fault in _oddities(state) if fault not in known), None):
        raise RulesError(fault)
