from collections.abc import Callable, Collection, Mapping, Sequence
from typing import final

from grandfront.bots.general.atlas import Atlas
from grandfront.bots.general.evaluation.lanchester import Roster
from grandfront.kernels.graph.space_set import SpaceSet
from grandfront.kernels.position.buffer import Position
from grandfront.kernels.support.item import Item

RELATIONS: tuple[str, ...]

def unit_rows(position: Position) -> bytes: ...

@final
class Temperament:
    def __init__(self, weights: Mapping[str, float]) -> None: ...

@final
class Theatre:
    def __init__(
        self,
        atlas: Atlas,
        crow: Atlas,
        temperament: Temperament,
        rosters: list[Roster],
        relations: list[int],
        mover: int,
        objective: int,
        combat: bool,
        sets: tuple[SpaceSet, ...],
        values: bytes,
        closed: Sequence[tuple[Item, Item]],
    ) -> None: ...
    def appraise(self, prizes: list[tuple[int, float, float, float]]) -> None: ...
    def open_lines(self, lines: list[tuple[int, int, bytes]]) -> None: ...
    def muster(
        self,
        position: Position,
        stopped: int,
        hidden: int,
        profiles_of: Callable[[int], tuple[tuple[SpaceSet, ...], ...]] | None,
        pinned: Collection[int],
    ) -> None: ...
