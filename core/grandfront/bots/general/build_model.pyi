from collections.abc import Mapping, Sequence

from grandfront.bots.general.model import Model
from grandfront.plugin import Power, Space, SpaceSet, State, Unit
from grandfront.standard.economy.factories import Line
from grandfront.standard.movement.terrain import Terrain

def build_model(
    state: State,
    power: Power,
    lines: Sequence[Line],
    weights: Mapping[str, float],
    *,
    combat: bool = ...,
    moving: bool = ...,
) -> Model: ...
def waiting(state: State) -> list[int]: ...
def raids_in_range(terrain: Terrain, targets: SpaceSet, bombers: list[Unit]) -> list[tuple[Space, list[Unit]]]: ...
