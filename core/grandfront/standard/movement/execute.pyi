from collections.abc import Iterable, Mapping, Sequence

from grandfront.plugin import Order, Power, Space, State, Unit, UnitType
from grandfront.standard.movement.route import Trip
from grandfront.standard.movement.terrain import Terrain

def sail(terrain: Terrain, trip: Trip, army: Mapping[UnitType, int]) -> list[Unit]: ...
def fly(terrain: Terrain, trip: Trip, army: Mapping[UnitType, int], deed: str = ...) -> list[Unit]: ...
def fly_units(
    state: State,
    units: Sequence[Unit],
    goal: Space,
    *,
    combat: bool,
    via: Sequence[Space] = ...,
    deed: str = ...,
    overfly: bool = ...,
) -> None: ...
def check_named(state: State, trip: Trip, used: Iterable[Unit]) -> None: ...
def commit(state: State, power: Power) -> None: ...
def move(combat: bool, state: State, power: Power, order: Order) -> None: ...
