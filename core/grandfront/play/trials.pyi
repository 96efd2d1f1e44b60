from typing import Any, final

from grandfront.play.actions import Action
from grandfront.play.questions import Question
from grandfront.play.state import State
from grandfront.play.supply import Supply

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
