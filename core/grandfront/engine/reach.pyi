from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, final

from grandfront.engine.state import State
from grandfront.kernels.graph.reach import Range
from grandfront.kernels.graph.search import Distances
from grandfront.kernels.graph.space_set import SpaceSet
from grandfront.rules.world import Power, Space, UnitType

@final
class UnitRange:
    def __init__(self, range: Range, starts: SpaceSet, steps: int, stopped_by: int | None) -> None: ...

_Plan = Callable[[Power, UnitType, bool | None], UnitRange]

class Movement:
    def __init__(self, planner: Callable[[State], _Plan]) -> None: ...
    def __call__(
        self, state: State, power: Power, start: Space, kind: UnitType, combat: bool | None
    ) -> tuple[SpaceSet, Distances]: ...

@final
class ReachQuery:
    def __init__(self, state: State, plan: _Plan | None) -> None: ...
    def reach(self, space: Any, unit: Any, phase: Any, power: Any) -> Mapping[str, int]: ...
    def reach_many(self, queries: Iterable[Sequence[str]], phase: Any, power: Any) -> Sequence[Mapping[str, int]]: ...

def reach_query(state: State) -> ReachQuery: ...
