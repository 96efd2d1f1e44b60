"""The order in which a volley's targets take its hits, as sort keys for projected cells."""

from typing import Any, NamedTuple

from grandfront.rules.battle.cache_key import stand_in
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
    return cell.type.index, stand_in(cell).owner.rank, "spent" not in cell.flags


def firers_order(cell: Cell, soak: int) -> tuple[Any, ...]:
    """The dearest for each of the `soak` hits that it can take comes first."""
    left = cell.stats.hit_points - cell.damage
    return -stand_in(cell).profile().worth / max(1, soak), left, *_ties(cell), sorted(cell.flags)


def loss_order(transitions: Transitions, orders: Orders, volley: Volley, cell: Cell) -> tuple[Any, ...]:
    profile, order = stand_in(cell).profile(), orders[:2][cell.side]
    if isinstance(volley, Snipe):
        return -profile.cost, *_ties(cell)[:2], -cell.damage, sorted(cell.flags)
    if volley.chosen_by == "firer":
        return firers_order(cell, transitions.soak[cell])
    free = transitions.after_hit(volley, cell).damage > cell.damage
    listed = order.index(cell.type) if cell.type in order else len(order)
    last = "landed" not in cell.flags, cell.damage, sorted(cell.flags)
    return not free, listed, profile.cost, profile.strengths[cell.side], *_ties(cell), *last
