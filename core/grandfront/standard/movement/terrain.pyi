from typing import NamedTuple, TypeVar

from grandfront.kernels.graph.search import Distances
from grandfront.kernels.position.buffer import Unit
from grandfront.kernels.graph.space_set import SpaceSet
from grandfront.engine.state_old import State
from grandfront.rules.world import Power, Space, Stats, World
from grandfront.standard.constraints import Ban

_T = TypeVar("_T")

class Profile(NamedTuple):
    enter: SpaceSet
    through: SpaceSet
    avoid: SpaceSet
    closed: tuple[tuple[Space, Space], ...] = ()

class Ground:
    state: State
    world: World
    power: Power
    friends: tuple[Power, ...]
    enemies: tuple[Power, ...]
    enemies_at_sea: tuple[Power, ...]
    bans: list[Ban]
    on_turn: bool
    passable: SpaceSet
    airspace: SpaceSet
    land: SpaceSet
    friendly: SpaceSet
    hostile: SpaceSet
    held: SpaceSet
    airfields: SpaceSet
    infiltrated: SpaceSet
    contested: SpaceSet
    occupied: SpaceSet
    obstructed: SpaceSet
    defended: SpaceSet
    blocked: SpaceSet
    watched: SpaceSet
    closed_borders: tuple[tuple[Space, Space], ...]
    homeward: Distances
    def __init__(self, state: State, power: Power) -> None: ...
    def flights(self, start: Space | SpaceSet, steps: int = ...) -> Distances: ...
    def transit(self, stats: Stats) -> SpaceSet: ...
    def profile(self, stats: Stats, combat: bool) -> Profile: ...

def out_of_reach(ground: Ground, combat: bool, moving: bool) -> list[tuple[Unit, int]]: ...
def unless_held(needs: list[tuple[SpaceSet, _T]], state: State, power: Power) -> list[_T]: ...
