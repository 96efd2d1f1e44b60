from collections.abc import Sequence

from grandfront.play.decision import Decision
from grandfront.play.events import Event
from grandfront.play.state import State
from grandfront.rules.world import Power

class Sight:
    state: State
    power: str | None
    waiting_for: str | None
    decision: Decision | None
    events: tuple[Event, ...]
    def __init__(
        self, state: State, viewer: Power | None, decision: Decision | None, events: Sequence[Event]
    ) -> None: ...
