from collections.abc import Sequence

from grandfront.bots.general.model import Theatre
from grandfront.plugin import Power, Space, SpaceSet, State, Unit
from grandfront.standard.economy.factories import Line
from grandfront.standard.movement.terrain import Terrain

def brief(state: State, power: Power, lines: Sequence[Line], *, combat: bool = ..., moving: bool = ...) -> Theatre: ...
def waiting(state: State) -> list[int]: ...
def raids_in_range(terrain: Terrain, targets: SpaceSet, bombers: list[Unit]) -> list[tuple[Space, list[Unit]]]: ...
