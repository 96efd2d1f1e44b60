from typing import Any

from grandfront.engine.actions import Action
from grandfront.engine.questions import Order, Question, Verb
from grandfront.engine.state import State

def read_action(state: State, question: Question, given: Any) -> tuple[Verb, Order]: ...
def answer(state: State, question: Question, given: Any) -> Action: ...
