"""How rules ask a power something: phases, questions and the verbs that answer them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

from grandfront.engine.actions import KEYWORDS
from grandfront.engine.answers import Answer
from grandfront.engine.outcomes import Outcome, Remark
from grandfront.engine.state import State
from grandfront.errors import RulesError
from grandfront.rules.world import Power, Space

Order = Mapping[str, Any]


@dataclass(frozen=True)
class Verb:
    """One way to answer. `perform` gets the fields read into spaces, armies and so on, with None for those left out.

    `fields` maps each key to its kind, with "?" after one that is optional. Without `answers`, a verb is offered
    whenever it would be accepted with no fields. `preview` says what an order leads to that its events do not, and
    `notes` how the verb stands; both are called only for someone who asks.
    """

    name: str
    summary: str
    perform: Callable[[State, Power, Order], None]
    _: KW_ONLY
    fields: Mapping[str, str] = field(default_factory=dict)
    answers: Callable[[State, Power], Iterable[Answer]] | None = None
    preview: Callable[[State, Power, Order], Iterable[Outcome | str]] | None = None
    notes: Callable[[State, Power], Iterable[Remark | str]] | None = None

    @cached_property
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
