from collections.abc import Callable, Mapping, Sequence
from typing import Any, final

from grandfront.kernels.graph.search import Distances, Graph
from grandfront.kernels.graph.space_set import SpaceSet
from grandfront.kernels.position.buffer import Position
from grandfront.kernels.support.item import Item

@final
class Atlas:
    def __init__(
        self,
        graph: Graph,
        spaces: Any,
        types: Any,
        powers: Any,
        phases: Any,
        batch: Callable[[Any], list[Any]],
        pair: Callable[[Any], tuple[Any, Any]],
    ) -> None: ...

@final
class Range:
    def __init__(
        self,
        atlas: Atlas,
        steps: int,
        stopped_by: int | None,
        starts: SpaceSet,
        enter: SpaceSet,
        through: SpaceSet,
        closed: Sequence[tuple[Item, Item]],
        ends: SpaceSet | Callable[[Any, int], SpaceSet],
        home: Distances | None = None,
        *,
        flies: bool = False,
    ) -> None: ...

@final
class Scout:
    def __init__(
        self,
        atlas: Atlas,
        position: Position,
        turn: Item,
        owner_slot: str,
        plan: Callable[[Any, Any, bool | None], Range] | None,
        poll: Callable[[Any, Any, Any, bool | None], Mapping[str, int]] | None = None,
    ) -> None: ...
    def reach(self, space: Any, unit: Any, phase: Any, power: Any) -> Mapping[str, int]: ...
    def reach_many(self, queries: Any, phase: Any, power: Any) -> Sequence[Mapping[str, int]]: ...
    def search(self, power: Item, start: Item, unit_type: Item, combat: bool | None) -> tuple[SpaceSet, Distances]: ...
