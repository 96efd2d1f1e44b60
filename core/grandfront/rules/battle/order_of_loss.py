"""The order in which a volley's targets take its hits."""

from typing import Any, NamedTuple

from grandfront.rules.battle.steps import Cell, Snipe, Volley
from grandfront.rules.battle.unit_states import Transitions
from grandfront.rules.world import UnitType


class Orders(NamedTuple):
    """The orders of loss that the odds assume, first lost first."""

    attack: tuple[UnitType, ...] = ()
    defend: tuple[UnitType, ...] = ()
    keep_land: bool = False


USUAL_ORDERS = Orders()


def _ties(cell: Cell) -> tuple[int, int, bool]:
    return cell.type.index, cell.table.power.index if cell.table.power else 0, "spent" not in cell.flags


def _cost(moves: Transitions, cell: Cell) -> int:
    """A unit that its owner cannot buy is still worth what others pay for it."""
    printed = moves.world.printed
    return printed(cell.table.power, cell.type).cost or printed(None, cell.type).cost


def firers_order(moves: Transitions, cell: Cell) -> tuple[Any, ...]:
    """The dearest for each hit that it can take comes first, with all resources counted alike."""
    worth = sum(moves.world.printed(cell.table.power, cell.type).price.values()) or _cost(moves, cell)
    left = cell.stats.hit_points - cell.damage
    return -worth / max(1, moves.soak[cell]), left, *_ties(cell), sorted(cell.flags)


def loss_order(moves: Transitions, orders: Orders, volley: Volley, cell: Cell) -> tuple[Any, ...]:
    stats, order = moves.world.printed(cell.table.power, cell.type), orders[:2][cell.side]
    if isinstance(volley, Snipe):
        return -_cost(moves, cell), *_ties(cell)[:2], -cell.damage, sorted(cell.flags)
    if volley.chosen_by == "firer":
        return firers_order(moves, cell)
    free = moves.after_hit(volley, cell).damage > cell.damage
    listed = order.index(cell.type) if cell.type in order else len(order)
    strength = (stats.attack, stats.defence)[cell.side]
    last = "landed" not in cell.flags, cell.damage, sorted(cell.flags)
    return not free, listed, _cost(moves, cell), strength, *_ties(cell), *last
