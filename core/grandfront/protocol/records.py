"""What each step of a game brought about, and whether a player may take it back."""

from typing import Any, NamedTuple

from grandfront.engine.actions import Action, Edit, logged
from grandfront.engine.events import Event
from grandfront.kernels.position.buffer import filled_keys
from grandfront.play.game import Game


class Record(NamedTuple):
    """`settled` says why the step is past a player's undoing, if it is.

    An edit has no power. Nor has a step where a save's log no longer fits the rules, which has only what was `logged`.
    """

    power: str | None = None
    action: Action | None = None
    events: tuple[Event, ...] = ()
    settled: str = ""
    logged: Action | None = None
    standing: bool = False  # whether standing orders gave the action

    def to_json(self) -> dict[str, Any]:
        events = [[event.kind, event.text, event.data, event.audience] for event in self.events]
        fields = self._asdict() | {"events": events}
        return {key: value for key, value in fields.items() if value != self._field_defaults[key]}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Record":
        events = tuple(
            Event(kind, text, data, None if audience is None else tuple(audience))
            for kind, text, data, audience in stored["events"]
        )
        read: dict[str, Any] = {key: logged(stored[key]) for key in stored.keys() & {"action", "logged"}}
        return cls(**stored | read)._replace(events=events)


def _shows_a_secret(before: Game, after: Game, power: str) -> bool:
    """To hear of one's own secret choice is to learn nothing."""
    for event in after.events:
        if event.kind == "reveal" or (power in (event.audience or ()) and event.data.get("power") != power):
            return True
    slots = before._state.rules.shape.secrets
    return any(set(filled_keys(before._state, slot)) - set(filled_keys(after._state, slot)) for slot in slots)


def record_of(before: Game | None, after: Game) -> Record:
    if before is None:
        return Record(events=after.events)
    assert before.decision is not None and after._last is not None
    if isinstance(after._last.action, Edit):
        return Record(None, logged(after._last.action), after.events, "the host has edited the position")
    power, settled = before.decision.power, ""
    if after._state.has_drawn:
        settled = "dice have been rolled"
    elif _shows_a_secret(before, after, power):
        settled = "a secret has been shown"
    return Record(power, logged(after._last.action), after.events, settled)
