from collections.abc import Sequence
from typing import final

from grandfront.kernels.graph.search import Graph
from grandfront.plugin import Order, Space, SpaceSet

@final
class Trip:
    start: Space
    goal: Space
    via: Sequence[Space]
    using: Sequence[int]
    combat: bool
    def __init__(self, start: Space, goal: Space, via: Sequence[Space], using: Sequence[int], combat: bool) -> None: ...

def trip_of(order: Order, combat: bool) -> Trip: ...
def find_route(
    graph: Graph,
    trip: Trip,
    steps: int,
    enter: SpaceSet,
    through: SpaceSet,
    avoid: SpaceSet,
    closed: Sequence[tuple[Space, Space]],
) -> list[Space] | None: ...
