"""How rules ask a power something: phases, questions and the verbs that answer them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from grandfront.errors import GrandfrontError, IllegalAction, RulesError, UnknownName
from grandfront.engine.actions import KEYWORDS, field_readers, split_action
from grandfront.engine.answers import Answer
from grandfront.engine.state_old import State
from grandfront.support.names import Names, brief
from grandfront.rules.world import Power, Space

Order = Mapping[str, Any]


@dataclass(frozen=True)
class Verb:
    """One way to answer. `perform` gets the fields read into spaces, armies and so on, with None for those left out.

    `fields` maps each key to its kind, with "?" after one that is optional. Without `answers`, a verb is offered
    whenever it would be accepted with no fields.
    """

    name: str
    summary: str
    perform: Callable[[State, Power, Order], None]
    _: KW_ONLY
    fields: Mapping[str, str] = field(default_factory=dict)
    answers: Callable[[State, Power], Iterable[Answer]] | None = None

    @property
    def usage(self) -> str:
        words = [self.name]
        for key, kind in self.fields.items():
            part = f"{key} " * (key in KEYWORDS) + kind.rstrip("?").upper()
            words.append(f"[{part}]" if kind.endswith("?") else part)
        return " ".join(words)


@dataclass(frozen=True)
class Question:
    """What a power must decide. It holds no units and no state, since it outlives the state that it was made from."""

    power: Power
    kind: str
    prompt: str
    verbs: Sequence[Verb]
    default: str | Mapping[str, Any] | Callable[[State], str | Mapping[str, Any]]
    space: Space | None = None


class Phase:
    """A part of the turn. It keeps nothing in itself: all that it must remember goes in slots."""

    joint = False  # in a shared turn it is played once for all, and not by each power in turn

    def begin(self, state: State) -> None:
        """Called once, as the phase starts."""

    def decide(self, state: State) -> Question | None:
        """Do all that needs no choice, and ask the next question; None ends the phase.

        Called again with no answer in between, it must change nothing and ask the same.
        """
        return None


def close_phase(state: State, _power: Power, _order: Order) -> None:
    state["closed"] = 1


DONE = Verb("done", "End this phase.", close_phase)


def verbs_of(state: State, question: Question) -> dict[str, Verb]:
    added = {verb.name: verb for verb in state.added_verbs(question.kind)}
    for verb in question.verbs if added and not state.rules.request.saved else ():
        if added.get(verb.name, verb) is not verb:  # loading can tell this only for the engine's own decisions
            author = next(each.author for each in state.rules.verbs[question.kind] if each.item.name == verb.name)
            raise RulesError(f"{author.name}: {question.kind} already has the verb {verb.name!r}; choose another name")
    return added | {verb.name: verb for verb in question.verbs}


def _find_verb(state: State, question: Question, name: Any) -> Verb:
    verbs = verbs_of(state, question)
    if isinstance(name, str) and name in verbs:
        return verbs[name]
    try:
        return Names("action", verbs)(name)
    except UnknownName as failure:
        reason = f"{question.power} cannot {brief(name)} at this {question.kind} decision; it may: {', '.join(verbs)}"
        rule = state.rules.full_name("turn-sequence")
        raise IllegalAction("wrong-decision", rule, reason, failure.suggestions or verbs) from None


def _read_fields(state: State, verb: Verb, head: str, given: dict[str, Any]) -> dict[str, Any]:
    if head:
        first = next(iter(verb.fields), None)
        if first is None or first in given:
            raise GrandfrontError(f"{brief(head)} is out of place; write: {verb.usage}")
        given[first] = head
    if extra := [key for key in given if key not in verb.fields]:
        raise GrandfrontError(f"{verb.name} takes no {brief(extra[0])}; write: {verb.usage}")
    readers, order = field_readers(state.world), {}
    for key, kind in verb.fields.items():
        order[key] = None if given.get(key) is None else readers[kind.rstrip("?")](given[key])
        if order[key] == {} or (order[key] is None and not kind.endswith("?")):
            raise GrandfrontError(f"{verb.name} needs {key!r}; write: {verb.usage}")
    return order


def read_forgivingly(state: State, question: Question, given: Any) -> tuple[Verb, Order]:
    try:
        name, head, fields = split_action(given)
        verb = _find_verb(state, question, name)
        return verb, _read_fields(state, verb, head, fields)
    except IllegalAction:
        raise
    except UnknownName as failure:
        raise IllegalAction("unknown-name", state.rules.full_name("names"), str(failure), failure.suggestions) from None
    except GrandfrontError as failure:
        raise state.refusal("unreadable", "actions", str(failure)) from None
