from collections.abc import Mapping, Sequence
from threading import RLock
from typing import Any, final

from grandfront.kernels.position.buffer import Undo
from grandfront.engine.actions import Action
from grandfront.play.checkpoints import Checkpoint
from grandfront.play.decision import Decision
from grandfront.engine.events_old import Event
from grandfront.play.game import Origin
from grandfront.engine.questions import Question
from grandfront.engine.state_old import State
from grandfront.play.view import View
from grandfront.rules.world import Power

def show(
    view: View, state: State, viewer: Power | None, decision: Decision | None, events: Sequence[Event]
) -> None: ...

@final
class Step:
    earlier: Step | None
    action: Action
    undo: Undo
    question: Question
    events: tuple[Event, ...]

class Progress:
    _origin: Origin
    _opened_log: tuple[Action, ...]
    _checkpoints: tuple[Checkpoint, ...]
    _lock: RLock
    _last: Step | None
    _length: int
    _state: State
    _question: Question | None
    _decision: Decision | None
    _events: tuple[Event, ...]
    @property
    def decision(self) -> Decision | None: ...
    def push(self, action: str | Mapping[str, Any]) -> list[Event]: ...
    def view(self, power: str | None = None) -> View: ...
    def _adopt(self, state: State, question: Question | None, events: tuple[Event, ...]) -> None: ...
    def _become(self, other: Progress) -> None: ...
