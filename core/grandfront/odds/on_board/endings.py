"""Puts one ending of a battle on the board."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from grandfront.engine.battle.board_battle import BoardBattle, cells_of
from grandfront.engine.battle.casualties import in_order_of_loss
from grandfront.engine.battle.driver import clear_battle
from grandfront.engine.battle.result import BattleResult
from grandfront.engine.state import State
from grandfront.kernels.position.buffer import Unit
from grandfront.odds.prepared_battle import Battle
from grandfront.rules.battle.steps import Cell, Leave
from grandfront.rules.battle.unit_states import is_present, sides_of, unmarked

# From the closest match to the loosest. A battle damages and marks units, and may turn them into other types.
_MATCH_KEYS: tuple[Callable[[Cell], Any], ...] = (
    lambda cell: (cell[:3], cell.flags),
    lambda cell: cell[:3],
    lambda cell: (cell[:2], cell.type.like or cell.type.domain),
)


def take_losses(state: State, battle: Battle, counts: Sequence[int]) -> dict[Unit, Cell]:
    """Remove the units that an ending lacks, as play would pick them. Return the cell of each that is left."""
    left = +Counter(dict(zip(battle.prepared.cells, counts, strict=True)))
    standing = [unit for unit in state.units(flag="engaged") if not unit.has("hit")]
    standing = in_order_of_loss(BoardBattle(state), standing)[::-1]
    unmatched = dict(zip(standing, map(unmarked, cells_of(state, state["battle_kind"], standing)), strict=True))
    survivors = {}
    for match_key in _MATCH_KEYS:
        places = defaultdict[Any, list[Cell]](list)
        for cell, count in reversed(left.items()):
            places[match_key(cell)] += [cell] * count
        for unit, cell in list(unmatched.items()):
            if free := places.get(match_key(cell)):
                survivors[unit] = match = free.pop()
                left[match] -= 1
                unit.type = match.type
                del unmatched[unit]
    lost = set(state.units(flag="engaged")) - survivors.keys()
    for unit in [unit for unit in state.units() if unit in lost or unit.aboard in lost]:
        state.delete_unit(unit)
    return survivors


def end_battle(state: State, battle: Battle, counts: Sequence[int]) -> None:
    """For a battle from which nobody has retreated."""
    kind, space = state["battle_kind"], state["battle_space"]
    exits = [step for step in state.rules.battles.steps(kind) if isinstance(step, Leave)]
    survivors = take_losses(state, battle, counts)
    for unit, cell in survivors.items():
        unit.damage = cell.damage
        if "withdrawn" in cell.flags and not unit.has("withdrawn"):
            before = cell._replace(flags=cell.flags - {"withdrawn"})
            flags = [step.flag for step in exits if cell.side in sides_of(step) and step.units._matches(before, space)]
            unit.mark(*filter(None, flags[:1]))
    attackers, defenders = (
        [unit for unit, cell in survivors.items() if cell.side == side and is_present(cell)] for side in (0, 1)
    )
    clear_battle(state)
    state.notify("battle-ends", BattleResult(kind, space, attackers, defenders, list(survivors)))
