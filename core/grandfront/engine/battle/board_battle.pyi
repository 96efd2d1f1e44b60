from collections.abc import Iterable
from typing import final

from grandfront.engine.state import State
from grandfront.kernels.battle.stepper import Stepper
from grandfront.kernels.position.buffer import Unit
from grandfront.rules.battle.compiled import CompiledBattle, Op
from grandfront.rules.battle.steps import Cell
from grandfront.rules.world import Power, Space

def cells_of(state: State, kind: str, units: Iterable[Unit]) -> list[Cell]: ...
def store_roster(state: State, kind: str, units: Iterable[Unit]) -> None: ...

@final
class BoardBattle:
    state: State
    kind: str
    space: Space
    roster: tuple[Cell, ...]
    compiled: CompiledBattle
    cells: list[Cell]
    members: list[list[Unit]]
    stepper: Stepper
    visible: int
    op: Op
    has_fired: bool
    def __init__(self, state: State) -> None: ...
    def pause(self, answered: bool = False) -> None: ...
    def present(self, side: int) -> list[Unit]: ...
    def cargo(self, unit: Unit) -> list[Unit]: ...
    def cargo_worth(self, unit: Unit) -> int: ...
    def commander(self, units: list[Unit]) -> Power: ...
    def change(self, unit: Unit, old: int, new: int) -> None: ...
