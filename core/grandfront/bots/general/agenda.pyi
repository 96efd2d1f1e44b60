from collections.abc import Iterable, Iterator
from typing import Any, final

from grandfront.play.decision import Decision
from grandfront.play.state import State

@final
class Attempt:
    action: Any
    otherwise: Iterable[Attempt]
    def __init__(self, action: Any, otherwise: Iterable[Attempt] = ()) -> None: ...

@final
class Agenda:
    stack: list[Iterator[Attempt]]
    refusals: int
    def next_action(self, decision: Decision) -> Any: ...

def moment_of(state: State, decision: Decision) -> tuple[Any, ...]: ...
