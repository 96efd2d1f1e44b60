"""A battle's program, with the cells, steps and dice that its numbers stand for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple
from zlib import crc32

from grandfront.kernels.battle.program import Program
from grandfront.rules.battle.order_of_loss import firers_order
from grandfront.rules.battle.steps import Aim, Cell, Volley
from grandfront.rules.battle.unit_states import SIDES, Transitions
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
    moves: Transitions = field(repr=False)
    roster: Sequence[Cell]
    cells: list[Cell]
    program: Program
    ops: list[Op]
    pools: list[Pool]
    soak: tuple[int, ...]
    is_present: tuple[bool, ...]
    # Each cell whose units turn into another type as a round ends, and the cell that they go to.
    conversions: tuple[tuple[int, int], ...]

    def like(self, roster: Sequence[Cell], moves: Transitions) -> "CompiledBattle":
        """The same program for a roster of the same `Likeness`."""
        tables = {old.table: new.table for old, new in zip(self.roster, roster, strict=True)}
        cells = [moves.kept(side, tables[table], *rest) for side, table, *rest in self.cells]
        shared = self.program, self.ops, self.pools, self.soak, self.is_present, self.conversions
        return CompiledBattle(moves, roster, cells, *shared)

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

    def firers_order(self, cell: Cell) -> tuple[Any, ...]:
        return firers_order(self.moves, cell)
