"""What a request is told when the supplied dice run out."""

from grandfront.engine.events import plain
from grandfront.engine.secrecy import known_to
from grandfront.errors import OutOfDice
from grandfront.protocol.faults import Code, Fault
from grandfront.protocol.seats import Handle, event_json


def dice_fault(shortage: OutOfDice, handle: Handle | None) -> Fault:
    """The action has not been played, so a seat must learn from it neither a secret nor the dice that were supplied."""
    roll = shortage.to_json()
    if handle is None or handle.powers is None:
        roll["events"] = list(map(event_json, shortage.events))
        roll["action"] = plain(shortage.action)
    elif known_to(state := handle.game._state, None) is not state:
        return Fault(Code.OUT_OF_DICE, "the supplied dice have run out; the host must add more")
    return Fault(Code.OUT_OF_DICE, str(shortage), roll)
