"""Makes the code of a ruleset's rules leave a note on each state that it touches.

A trial of an action works on a state of its own, so its notes are thrown away with it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from grandfront.engine.battle.board_battle import BoardBattle
from grandfront.engine.questions import Order, Phase, Question, Verb
from grandfront.engine.state import State
from grandfront.kernels.graph.space_set import SpaceSet
from grandfront.lab.usage.ablation import NoRule
from grandfront.rules.battle.compiled import CompiledBattle, Op
from grandfront.rules.battle.steps import Modifier
from grandfront.rules.builder import Entry
from grandfront.rules.ruleset import Ruleset
from grandfront.rules.world import Power, Tech

# The handlers of these only forbid, or serve no action, so they cannot have changed an action that was taken.
_UNSEEN = ("move-bans", "move-duty", "closed-borders", "purchase-limits", "placement-limits", "reach", "audit")


class Sight(NamedTuple):
    """A battle, as an op is about to take effect. `hits` are by pool."""

    kind: str
    compiled: CompiledBattle
    op: Op
    round: int
    counts: list[int]
    hits: Mapping[int, Any]

    @classmethod
    def of(cls, field: BoardBattle, hits: Mapping[int, Any]) -> "Sight":
        return cls(field.kind, field.compiled, field.op, field.stepper.round, list(map(len, field.members)), hits)


@dataclass
class Notes:
    """`sure` are rules that acted. `suspects` are rules and techs that may have, in some spaces or else anywhere."""

    sure: set[str] = field(default_factory=set)
    suspects: list[tuple[str | Tech, SpaceSet | None]] = field(default_factory=list)
    sights: list[Sight] = field(default_factory=list)


def notes_of(state: State) -> Notes:
    state.notes = state.notes or Notes()
    return state.notes


def _trace(state: State) -> tuple[int, bytes]:
    return len(state.events), state.to_bytes()


def _note_sight(field: BoardBattle, hits: Mapping[int, Any]) -> None:
    notes_of(field.state).sights.append(Sight.of(field, hits))


class Spy:
    """Rewires a ruleset, which must have played nothing yet."""

    def __init__(self, rules: Ruleset, absences: Sequence[NoRule]) -> None:
        self.asked: set[str] = set()  # rules that something depended on, in any state, since this was last cleared
        self._techs: list[Tech] = []  # those that the running handler has found to be in force
        self._enabled, world = rules.enabled, rules.world
        rules.observer = _note_sight
        for event in rules.handlers.keys() - _UNSEEN:
            rules.handlers[event] = [self._wrapped(entry, self._handler) for entry in rules.handlers[event]]
        for kind, verbs in rules.verbs.items():
            rules.verbs[kind] = [self._wrapped(entry, partial(self._verb, always=True)) for entry in verbs]
        by_name = {absence.name: absence for absence in absences}
        for name, phase, author in (*rules.opening, *rules.phases):
            if author.name in by_name:
                rules.phase[name] = _SpiedPhase(self, author.name, phase, name in by_name[author.name].phases)
        for event, handlers in rules.handlers.items():
            if editors := [absence.name for absence in absences if event in absence.handlers]:
                rules.handlers[event] = _telling(list, "__iter__", partial(self.asked.update, editors))(handlers)
        # Caps are read only as a battle is compiled, which would make a game's counts depend on the games before it.
        steps = [entry.item for entries in rules.battles._battles.values() for entry in entries]
        caps = {name for step in steps if isinstance(step, Modifier) for name in (step.cap, step.to)}
        if numbers := {key: absence.name for absence in absences for key in absence.numbers - caps}:
            tell = lambda key, *_: self.asked.update([numbers[key]] if key in numbers else ())  # noqa: E731
            world.numbers = _telling(_telling(dict, "get", tell), "__getitem__", tell)(world.numbers)
        rules.enabled = _telling(set, "__contains__", self.asked.add)(rules.enabled)
        in_force, techs = world._in_force, _telling(frozenset, "__contains__", self._techs.append)
        vars(world)["_in_force"] = lambda held: techs(in_force(held))

    def _wrapped(self, entry: Entry[Any], wrap: Callable[[str, Any], Any]) -> Entry[Any]:
        rule = entry.author.name
        return entry._replace(item=wrap(rule, entry.item)) if rule in self._enabled else entry

    def note(self, state: State, rule: str, sure: bool, where: SpaceSet | None = None) -> None:
        notes = notes_of(state)
        notes.sure.update([rule] * sure)
        notes.suspects += [(rule, where), *((tech, where) for tech in self._techs)]

    def run(self, call: Callable[..., Any], state: State, *arguments: Any) -> tuple[Any, bool]:
        """The result of some rule's code, and whether it changed the state or told of anything."""
        self._techs.clear()
        before, result = _trace(state), call(state, *arguments)
        return list(result) if isinstance(result, Iterator) else result, _trace(state) != before

    def _handler(self, rule: str, handler: Callable[..., Any]) -> Callable[..., Any]:
        def spied(state: State, *arguments: Any) -> Any:
            if state.frozen:
                return handler(state, *arguments)
            given = arguments[0] if arguments else None
            if isinstance(given, SpaceSet):  # these are asked at every move, so they have a short cut
                self._techs.clear()
                spaces = handler(state, *arguments)
                if isinstance(spaces, SpaceSet) and spaces != given:
                    self.note(state, rule, False, (spaces - given) | (given - spaces))
                return spaces
            given = given.copy() if isinstance(given, list | dict | set) else given
            result, acted = self.run(handler, state, *arguments)
            if isinstance(result, Question):
                return self.question(rule, result)
            # An answer is not proof: another handler might have given the same, or a later one might undo it.
            answered = result is not None and result != given and (result != [] or isinstance(given, list))
            if answered or acted:
                self.note(state, rule, sure=not answered)
            return result

        return spied

    def _verb(self, rule: str, verb: Verb, always: bool = False) -> Verb:
        def perform(state: State, power: Power, order: Order) -> None:
            told = len(state.events)
            self._techs.clear()
            verb.perform(state, power, order)
            if always or len(state.events) > told:
                self.note(state, rule, sure=True)

        return replace(verb, perform=perform)

    def question(self, rule: str, question: Question) -> Question:
        """An answer that brings about no event merely declines what the rule offers."""
        return replace(question, verbs=[self._verb(rule, verb) for verb in question.verbs])


class _SpiedPhase(Phase):
    """A phase that `stands_in` for another mostly does what that one would."""

    def __init__(self, spy: Spy, rule: str, phase: Phase, stands_in: bool) -> None:
        self._spy, self._rule, self._phase, self._stands_in = spy, rule, phase, stands_in
        self.joint = getattr(phase, "joint", False)

    def begin(self, state: State) -> None:
        if self._spy.run(self._phase.begin, state)[1]:
            self._spy.note(state, self._rule, sure=not self._stands_in)

    def decide(self, state: State) -> Question | None:
        question, acted = self._spy.run(self._phase.decide, state)
        if acted or (self._stands_in and question is None):
            self._spy.note(state, self._rule, sure=not self._stands_in)
        return question if question is None or self._stands_in else self._spy.question(self._rule, question)


def _telling(kind: Any, method: str, tell: Callable[..., None]) -> Any:
    """A kind of collection that passes on the arguments of each call to one of its methods."""
    plain = getattr(kind, method)

    def told(self: Any, *arguments: Any) -> Any:
        tell(*arguments)
        return plain(self, *arguments)

    return type(kind.__name__, (kind,), {method: told})
