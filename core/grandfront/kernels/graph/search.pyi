from collections.abc import Iterable, Sequence
from typing import Any, final

from grandfront.kernels.graph.space_set import SpaceSet
from grandfront.kernels.support.item import Item

@final
class Distances:
    @property
    def reached(self) -> SpaceSet: ...
    def get(self, space: Item) -> int | None: ...
    def __getitem__(self, space: Item) -> int: ...

@final
class Graph:
    def __init__(self, spaces: tuple[Item, ...], neighbours: Iterable[Iterable[Item]]) -> None: ...
    def neighbours(self, space: Item) -> tuple[Any, ...]: ...
    def search(
        self,
        sources: Item | SpaceSet,
        limit: int,
        enter: SpaceSet,
        through: SpaceSet,
        closed: Sequence[tuple[Item, Item]] = (),
    ) -> Distances: ...
