from collections.abc import Callable, Sequence
from typing import Any, final

from grandfront.kernels.graph.search import Distances, Graph
from grandfront.kernels.graph.space_set import SpaceSet
from grandfront.kernels.support.item import Item

@final
class Range:
    def __init__(
        self,
        graph: Graph,
        enter: SpaceSet,
        through: SpaceSet,
        closed: Sequence[tuple[Item, Item]],
        ends: SpaceSet | Callable[[Any, int], SpaceSet],
        home: Distances | None = None,
        *,
        cached: bool = False,
    ) -> None: ...
