"""The hook through which a tool, such as the lab, sees what the rules of a game do.

A ruleset that is built with a `Tracer` lets it wrap the code of each rule, and calls it during play. Without one, it
holds plain functions and collections, and pays only for a test of `rules.tracer` at each event and battle step.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Protocol, Self, TypeVar

T = TypeVar("T")


class Tracer(Protocol):
    """It must not change a game. It is also called for positions that a player or a bot only tries out.

    Rules go by their full names. Verbs, phases and battles belong to the engine, a layer above, so they are `Any` here.
    """

    def wrap_handler(self, rule: str, event: str, handler: Callable[..., Any]) -> Callable[..., Any]:
        """What to call in place of a rule's handler. Asked once, as the ruleset is built."""

    def wrap_verb(self, rule: str, verb: Any) -> Any:
        """The `Verb` to offer in place of one that a rule adds to a decision. Asked once."""

    def wrap_phase(self, rule: str, name: str, phase: Any) -> Any:
        """The `Phase` to play in place of a rule's own. Asked once."""

    def on_event(self, event: str) -> None:
        """The handlers of an event are looked up. There may be none."""

    def on_rule_check(self, rule: str) -> None:
        """Some code asks whether a rule is on."""

    def on_tech_check(self, tech: Any) -> None:
        """Some code asks whether a `Tech` is in force for a power."""

    def on_number_read(self, name: str) -> None:
        """Some code reads one of the game's numbers."""

    def on_battle_step(self, battle: Any, hits: Mapping[int, Any]) -> None:
        """A step of a `BoardBattle` is about to change units. `hits` has the score of each pool of dice that fired."""


class TracedNumbers(Mapping[str, int]):
    """The `world.numbers` of a traced ruleset."""

    def __init__(self, numbers: Mapping[str, int], tracer: Tracer) -> None:
        self._numbers, self._tracer = numbers, tracer

    def __getitem__(self, name: str) -> int:
        self._tracer.on_number_read(name)
        return self._numbers[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._numbers)

    def __len__(self) -> int:
        return len(self._numbers)


class TracedTechs(frozenset[T]):
    """The techs in force for a power, in a traced ruleset."""

    _tracer: Tracer

    def __new__(cls, techs: Iterable[T], tracer: Tracer) -> Self:
        made = super().__new__(cls, techs)
        made._tracer = tracer
        return made

    def __contains__(self, tech: object) -> bool:
        self._tracer.on_tech_check(tech)
        return super().__contains__(tech)
