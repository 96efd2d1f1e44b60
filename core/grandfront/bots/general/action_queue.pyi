from collections.abc import Container, Iterable, Iterator
from typing import Any, final

from grandfront.play.decision import Decision

@final
class Attempt:
    action: Any
    otherwise: Iterable[Attempt]
    def __init__(self, action: Any, otherwise: Iterable[Attempt] = ()) -> None: ...

@final
class Agenda:
    stack: list[Iterator[Attempt]]
    refusals: int
    extras_left: int
    turn: tuple[Any, ...]
    def __init__(self, most_extras: int) -> None: ...
    def moves_on(self, decision: Decision) -> bool: ...
    def next_action(self, decision: Decision) -> Any: ...

def offers_more(decision: Decision, known: Container[str]) -> bool: ...
