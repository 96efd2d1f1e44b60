from collections.abc import Sequence
from typing import final

from grandfront.plugin import Order, Space
from grandfront.standard.movement.terrain import Profile, Terrain

@final
class Trip:
    start: Space
    goal: Space
    via: Sequence[Space]
    using: Sequence[int]
    combat: bool
    def __init__(self, start: Space, goal: Space, via: Sequence[Space], using: Sequence[int], combat: bool) -> None: ...

def trip_of(order: Order, combat: bool) -> Trip: ...
def find_route(terrain: Terrain, trip: Trip, steps: int, profile: Profile) -> list[Space] | None: ...
