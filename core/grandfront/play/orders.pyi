from typing import Any

from grandfront.play.actions import Action
from grandfront.play.questions import Order, Question, Verb
from grandfront.play.state import State

def read_action(state: State, question: Question, given: Any) -> tuple[Verb, Order]: ...
def answer(state: State, question: Question, given: Any) -> Action: ...
