"""Tells which battles differ only in what their program never reads, such as a power's name or a tech for ships."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import Any

from grandfront.rules.battle.steps import Cell, Convert, Volley, selectors
from grandfront.rules.builder import Entry
from grandfront.rules.world import Table, UnitType, World

# What `cells` and `tables` read of a unit's stats, besides those that a step names.
_ALWAYS_READ = ("attack", "defence", "attack_dice", "defence_dice", "hit_points", "casualty", "expendable")


class Likeness:
    """For one kind of battle."""

    def __init__(self, world: World, entries: Sequence[Entry[Any]]) -> None:
        steps = [entry.item for entry in entries]
        plain = [units for step in steps for units in selectors(step)]
        named = [name for step in steps if isinstance(step, Volley) for name in (step.strength, step.dice)]
        named += [units._having for units in plain]
        self._world = world
        self.read = {*_ALWAYS_READ, *(name for name in named if isinstance(name, str))}
        self._by_tech = [units for units in plain if units._tech]
        self._by_power = any(units._power for units in plain)
        self._converted = [world.unit_type(step.into) for step in steps if isinstance(step, Convert)]
        self._traits = lru_cache(maxsize=4096)(self._traits_anew)

    def of(self, roster: Sequence[Cell], local: bool) -> Hashable:
        """Equal for rosters that compile alike, cell for cell. Powers count by their order, unless a step asks who."""
        tables, key = [cell.table for cell in roster], list[Hashable]()
        ranks = [table.power.index if table.power else 0 for table in tables]
        in_order, named = sorted(ranks), local or self._by_power
        for (side, table, kind, damage, flags), rank in zip(roster, ranks, strict=True):
            key += side, kind, damage, flags, self._traits(table, kind)
            key += tables.index(table), in_order.index(rank), named and table.power
        return tuple(key)

    def _traits_anew(self, table: Table, kind: UnitType) -> Hashable:
        """Of a type, and of each that it could turn into."""
        forms, held = [kind, *self._converted], {tech.name for tech in table.techs}
        for form in forms:
            forms += [form.reduces_to] if form.reduces_to and form.reduces_to not in forms else []
        return tuple(
            (
                self._world.printed(table.power, form),
                *(getattr(table[form.index], stat, None) for stat in self.read),
                *(
                    units._tech in held and form.name in (units._types or [form.name])
                    for units in self._by_tech
                    if units._domain in (None, form.domain)
                ),
            )
            for form in forms
        )
