"""Finds the steps that could keep a battle going for ever.

The kernels end a battle in which nobody could hit, but they judge that without the marks of a round. So a battle can
stall if a choice keeps units from firing, or if a shot is spent on nothing ahead of one that could have hit.
"""

from collections.abc import Collection, Sequence
from itertools import combinations
from typing import Any

from grandfront.rules.battle.steps import ALL, Choose, Condition, Snipe, Volley, selectors
from grandfront.rules.battle.unit_states import sides_of
from grandfront.rules.builder import Entry


def _is_passing(when: Condition) -> bool:
    """Whether it holds in no round after some last one."""
    if when._operator == "and":
        return any(map(_is_passing, when._parts))
    return when._operator == "rounds" and when._parts[1] is not None


def _may_waste(early: Entry[Volley], late: Entry[Volley], singled_out: Collection[str]) -> bool:
    """Whether a unit could be unable to hit in one volley, though it could in the other."""
    first, second = early.item, late.item
    if _is_passing(first.when) or _is_passing(second.when) or not {*sides_of(first)} & {*sides_of(second)}:
        return False
    if first.at is not ALL or first.pooled or isinstance(second, Snipe) or {early.name, late.name} & {*singled_out}:
        return True
    always_rolls = isinstance(first.strength, int) and first.strength > 0 and first.dice is None
    return not always_rolls and (first.strength, first.dice) != (second.strength, second.dice)


def stalling_steps(entries: Sequence[Entry[Any]]) -> set[str]:
    found = {
        entry.name
        for entry in entries
        if isinstance(entry.item, Choose) or any(units._flag == "chosen" for units in selectors(entry.item))
    }
    aimed = {entry.name: {*getattr(entry.item, "volleys", ())} for entry in entries}
    spending = [entry for entry in entries if isinstance(entry.item, Volley) and entry.item.spends]
    for early, late in combinations(spending, 2):
        if _may_waste(early, late, set().union(*aimed.values())):
            pair = {early.name, late.name}
            found |= pair | {name for name, volleys in aimed.items() if volleys & pair}
    return found
