from collections.abc import Iterable, Mapping
from typing import Any

from grandfront.kernels.position.buffer import Unit
from grandfront.rules.world import UnitType

_FlagSets = Mapping[int, frozenset[str]]

def army_of(units: Iterable[Unit]) -> dict[UnitType, int]: ...
def select(
    units: Iterable[Unit], army: Mapping[UnitType, int], named: Iterable[int] | None = None
) -> list[Unit] | None: ...
def conditions(units: Iterable[Unit], visible: int, flag_sets: _FlagSets) -> list[tuple[Any, ...]]: ...
def alike(units: Iterable[Unit], visible: int) -> list[list[Unit]]: ...
