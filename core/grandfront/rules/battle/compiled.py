"""A battle's program, with the cells, steps and dice that its numbers stand for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple
from zlib import crc32

from grandfront.kernels.battle.program import Program
from grandfront.rules.battle.cache_key import stand_in
from grandfront.rules.battle.order_of_loss import firers_order
from grandfront.rules.battle.steps import Aim, Cell, Volley
from grandfront.rules.battle.unit_states import SIDES
from grandfront.rules.builder import Entry
from grandfront.rules.world import UnitType

MOST_STRENGTH = 1000


class Op(NamedTuple):
    """Where an op came from. The ops that the compiler adds have no entry."""

    entry: Entry[Any] | None
    side: int


@dataclass
class Pool:
    """Dice whose hits are assigned together. Its cells are given by number."""

    entry: Entry[Volley]
    side: int
    aims: tuple[Entry[Aim], ...]
    victim: UnitType | None
    firers: tuple[int, ...]
    targets: tuple[tuple[int, int], ...]  # each with its tier
    pooled: bool
    confirm_die: int  # of the second roll, if its hits need one

    @cached_property
    def key(self) -> int:
        """A number made from names alone, so it is the same in every ruleset that has this pool."""
        names = [self.entry.name, SIDES[self.side], str(self.victim), *(aim.name for aim in self.aims)]
        return crc32("/".join(names).encode()) >> 1


@dataclass(eq=False)
class CompiledBattle:
    roster: Sequence[Cell]
    cells: list[Cell]
    projected: list[Cell]  # the cells as the compiler saw them
    program: Program
    ops: list[Op]
    pools: list[Pool]
    soak: tuple[int, ...]  # by cell: the hits that one unit can take
    is_present: tuple[bool, ...]
    # Each cell whose units turn into another type as a round ends, and the cell that they go to.
    conversions: tuple[tuple[int, int], ...]

    def for_roster(self, roster: Sequence[Cell], cell: Callable[..., Cell]) -> "CompiledBattle":
        """The same program for real units, whose projection this was compiled from. `cell` makes a Cell."""
        tables = {(old.side, stand_in(old).owner): new.table for old, new in zip(self.roster, roster, strict=True)}
        cells = [cell(old.side, tables[old.side, stand_in(old).owner], *old[2:]) for old in self.cells]
        shared = self.program, self.ops, self.pools, self.soak, self.is_present, self.conversions
        return CompiledBattle(roster, cells, self.projected, *shared)

    @cached_property
    def number(self) -> dict[Cell, int]:
        return {cell: number for number, cell in enumerate(self.cells)}

    @cached_property
    def op_numbers(self) -> dict[tuple[str | None, int], int]:
        """The first op of each step and side."""
        return {(op.entry and op.entry.name, op.side): at for at, op in reversed(list(enumerate(self.ops)))}

    @cached_property
    def pool_numbers(self) -> dict[int, int]:
        return {pool.key: number for number, pool in enumerate(self.pools)}

    def firers_order(self, cell: int) -> tuple[Any, ...]:
        """A sort key that puts first the cell at which the enemy would choose to fire."""
        return firers_order(self.projected[cell], self.soak[cell])
