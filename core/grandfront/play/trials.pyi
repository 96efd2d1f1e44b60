from typing import Any, final

from grandfront.engine.actions import Action
from grandfront.engine.questions import Question
from grandfront.engine.state_old import State
from grandfront.engine.supply import Supply

@final
class Trial:
    before: State
    after: State
    action: Action

class Pending:
    power: str
    kind: str
    prompt: str
    space: str | None
    _state: State
    _question: Question
    _trial_dice: Supply | None
    def __init__(self, state: State, question: Question, trial_dice: Supply | None = None) -> None: ...
    def allows(self, given: Any) -> bool: ...
