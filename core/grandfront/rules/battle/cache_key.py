"""Reduces a roster to what the compiler may know of it, so that like battles share one program.

The compiler never sees a power, a tech, a space or a real table of stats. It is given cells in which a `StandIn` takes
the place of the table, and those same cells are the key under which the program is cached. So it cannot read anything
that the key leaves out: the attempt raises AttributeError.
"""

from collections.abc import Sequence
from functools import lru_cache
from types import SimpleNamespace
from typing import Any, NamedTuple, cast

from grandfront.rules.battle.steps import Cell, Convert, Step, Units, Volley, selectors
from grandfront.rules.world import Space, Table, UnitType, World

# The stats that the compiler is given, besides those that a volley names.
FIGHTING_STATS = (
    *("attack", "defence", "attack_dice", "defence_dice", "best_die"),
    *("hit_points", "casualty", "expendable"),
)


class Profile(NamedTuple):
    """One unit type, as one owner has it. The last three order the losses, and are taken before techs."""

    stats: tuple[tuple[str, Any], ...]
    selectors: frozenset[Units]  # the plain ones that it meets, leaving aside what they ask of damage and flags
    cost: int
    worth: int  # its price, with all resources counted alike
    strengths: tuple[int, int]  # by side


class Owner(NamedTuple):
    """Among the owners on one side: a number for each table, and the place of its power in the order of powers."""

    number: int
    rank: int


# Of a type, and then of each that it could turn into. Each is by damage, and the last holds for any more.
Profiles = tuple[tuple[UnitType, tuple[Profile, ...]], ...]


class StandIn:
    """The table of a projected cell. There is one for each owner and profiles, so it compares by identity."""

    def __init__(self, projection: "Projection", owner: Owner, profiles: Profiles) -> None:
        self._projection, self._profiles = projection, dict(profiles)
        self.owner, self._by_damage = owner, profiles[0][1]
        self._stats = [SimpleNamespace(**dict(profile.stats)) for profile in self._by_damage]

    def profile(self, damage: int = 0) -> Profile:
        return self._by_damage[min(damage, len(self._by_damage) - 1)]

    def of(self, _kind: UnitType, damage: int, _flags: frozenset[str]) -> SimpleNamespace:
        return self._stats[min(damage, len(self._stats) - 1)]

    def for_type(self, kind: UnitType) -> Table:
        profiles = tuple((form, self._profiles[form]) for form in self._projection.forms(kind))
        return self._projection.intern(self.owner, profiles)


def stand_in(cell: Cell) -> StandIn:
    """The table of a cell that has been projected."""
    return cell.table  # type: ignore[return-value]


class Projection:
    """For one kind of battle."""

    def __init__(self, world: World, steps: Sequence[Step], most_damage: int) -> None:
        """No unit's stats change with damage beyond `most_damage`."""
        self._damages = range(most_damage + 1)
        named = [name for step in steps if isinstance(step, Volley) for name in (step.strength, step.dice)]
        self.stats = tuple(dict.fromkeys([*FIGHTING_STATS, *(name for name in named if isinstance(name, str))]))
        self._world, self._selectors = world, set(selectors(tuple(steps)))
        self._converted = [world.unit_type(step.into) for step in steps if isinstance(step, Convert)]
        self._stand_ins: dict[tuple[Owner, Profiles], StandIn] = {}
        self._project = lru_cache(maxsize=4096)(self._project_anew)

    def of(self, roster: Sequence[Cell], space: Space | None) -> tuple[Cell, ...]:
        """The roster as the compiler sees it, cell for cell."""
        ranks: tuple[dict[Table, int], ...] = {}, {}
        for side, table, _, _, _ in roster:
            ranks[side][table] = table.power.index if table.power else 0
        owners = [
            {table: (number, sorted(side.values()).index(side[table])) for number, table in enumerate(side)}
            for side in ranks
        ]
        return tuple([self._project(cell, owners[cell.side][cell.table], space) for cell in roster])

    def forms(self, kind: UnitType) -> list[UnitType]:
        """A type, and each that it could turn into."""
        forms = list(dict.fromkeys([kind, *self._converted]))
        for form in forms:
            if form.reduces_to and form.reduces_to not in forms:
                forms.append(form.reduces_to)
        return forms

    def intern(self, owner: Owner, profiles: Profiles) -> Table:
        return cast(Table, self._stand_ins.setdefault((owner, profiles), StandIn(self, owner, profiles)))

    def _project_anew(self, cell: Cell, owner: tuple[int, int], space: Space | None) -> Cell:
        profiles = tuple(
            (form, tuple([self._profile(cell._replace(type=form, damage=damage), space) for damage in self._damages]))
            for form in self.forms(cell.type)
        )
        return cell._replace(table=self.intern(Owner(*owner), profiles))

    def _profile(self, cell: Cell, space: Space | None) -> Profile:
        stats = cell.table.of(cell.type, cell.damage, cell.flags, space)
        printed = self._world.printed(cell.table.power, cell.type)
        # A unit that its owner cannot buy is still worth what others pay for it.
        cost = printed.cost or self._world.printed(None, cell.type).cost
        return Profile(
            tuple([(name, getattr(stats, name)) for name in self.stats]),
            frozenset([units for units in self._selectors if units._matches_kind(cell, space)]),
            cost,
            sum(printed.price.values()) or cost,
            (printed.attack, printed.defence),
        )
