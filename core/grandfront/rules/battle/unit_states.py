"""Lists every condition that the units of one battle can get into, and how they get there."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from grandfront.errors import RulesError
from grandfront.rules.battle.cache_key import stand_in
from grandfront.rules.battle.steps import Cell, Choose, Condition, Convert, Forget, Leave, Retreat, Step, Units, Volley
from grandfront.rules.builder import Entry
from grandfront.rules.world import UnitType, World

ROUND_MARKS = frozenset({"spent", "hit", "targeted", "chosen"})
T = TypeVar("T")
SIDES = ("attacker", "defender")


def sides_of(step: Step) -> tuple[int, ...]:
    return (0, 1) if step.side == "both" else (SIDES.index(step.side),)


def marked(cell: Cell, *flags: str) -> Cell:
    return Cell(*cell[:4], cell.flags.union(flags))


def unmarked(cell: Cell) -> Cell:
    return cell if cell.flags.isdisjoint(ROUND_MARKS) else Cell(*cell[:4], cell.flags - ROUND_MARKS)


def is_casualty(cell: Cell) -> bool:
    return cell.stats.casualty or "objective" in cell.flags


def is_present(cell: Cell) -> bool:
    """Whether such a unit keeps its side in the battle."""
    return is_casualty(cell) and cell.flags.isdisjoint(("withdrawn", "offshore"))


def is_target(cell: Cell) -> bool:
    return (is_present(cell) or cell.stats.expendable) and cell.flags.isdisjoint(("hit", "withdrawn", "offshore"))


def roster_of(cells: Iterable[Cell]) -> tuple[Cell, ...]:
    """The kinds of unit in a battle, in a fixed order, so that like battles share a program."""

    def order(cell: Cell) -> tuple[Any, ...]:
        power = cell.table.power
        return cell.side, cell.type.index, power.index if power else 0, cell.damage, sorted(cell.flags)

    return tuple(sorted(set(cells), key=order))


def stat_of(volley: Volley, cell: Cell) -> tuple[int, int]:
    """The strength and the dice of a unit in a volley."""
    usual = ("attack", "defence")[cell.side]
    strength = usual if volley.strength is None else volley.strength
    dice = volley.dice if volley.dice is not None else f"{usual}_dice" if volley.strength is None else 1
    return (
        getattr(cell.stats, strength) if isinstance(strength, str) else strength,
        getattr(cell.stats, dice) if isinstance(dice, str) else dice,
    )


class Known(dict[Any, T]):
    """A function's results by its argument, which is faster to look up than through `functools.cache`."""

    def __init__(self, function: Callable[[Any], T]) -> None:
        self._function = function

    def __missing__(self, key: Any) -> T:
        found = self[key] = self._function(key)
        return found


def _matches(units: Units, cell: Cell) -> bool:
    met = stand_in(cell).profile(cell.damage).selectors
    return units._evaluate(lambda plain: plain in met and plain._matches_state(cell))


def _turned_into(kind: UnitType, cell: Cell) -> Cell:
    return Cell(cell.side, stand_in(cell).for_type(kind), kind, 0, cell.flags)


class Transitions:
    """What the steps of one kind of battle do to a projected cell (see `cache_key`). All mixes of units share this."""

    def __init__(self, world: World, entries: Sequence[Entry[Any]]) -> None:
        self.world = world
        steps = [entry.item for entry in entries]
        self.volleys = [step for step in steps if isinstance(step, Volley)]
        self.converts = [step for step in steps if isinstance(step, Convert)]
        self.exits = [step for step in steps if isinstance(step, Leave | Retreat)]
        self.choices = [step for step in steps if isinstance(step, Choose)]
        self.forgetting = [step for step in steps if isinstance(step, Forget)]
        # Steps that give marks multiply the cells, so those that cannot run in a battle are left out of it.
        self._marking = [*self.choices, *(volley for volley in self.volleys if volley.marks_targets)]
        self._ranks: dict[Cell, int] = {}
        self.matching = Known(lambda units: Known(lambda cell: _matches(units, cell)))
        self.soak = Known(self._soak)

    def idle_steps(self, roster: Sequence[Cell]) -> frozenset[tuple[int, int]]:
        return frozenset(
            [(id(step), side) for step in self._marking for side in (0, 1) if self._never(step.when, side, roster)]
        )

    def successors(self, cell: Cell, idle: frozenset[tuple[int, int]]) -> Iterable[Cell]:
        return dict.fromkeys(filter(None, self._successors(cell, idle)))

    def began_with(self, units: Units, side: int, roster: Iterable[Cell]) -> bool:
        return any(
            cell.side == side and "withdrawn" not in cell.flags and self.matching[units][cell] for cell in roster
        )

    def _never(self, when: Condition, side: int, roster: Sequence[Cell]) -> bool:
        """Whether a condition asks for units that the battle did not begin with."""
        if when._operator == "and":
            return any(self._never(part, side, roster) for part in when._parts)
        return when._operator == "roster" and not self.began_with(when._parts[0], side ^ when._parts[1], roster)

    def selects(self, step: Step, cell: Cell) -> bool:
        return self.matching[step.units][cell] and cell.side in sides_of(step) and "withdrawn" not in cell.flags

    def fires(self, volley: Volley, cell: Cell) -> bool:
        return self.selects(volley, cell) and not (volley.spends and "spent" in cell.flags)

    def after_firing(self, volley: Volley, cell: Cell) -> Cell:
        """A shot is marked as spent only where a later salvo could otherwise use it again."""
        position = next(index for index, other in enumerate(self.volleys) if other is volley)
        later = (other for other in self.volleys[position + 1 :] if not volley.salvo or other.salvo != volley.salvo)
        again = volley.spends and any(other.spends and self.fires(other, cell) for other in later)
        return marked(cell, "spent") if again else cell

    def _converted(self, cell: Cell, on_hit: str | None) -> Cell | None:
        for convert in self.converts:
            if convert.on_hit == on_hit and self.selects(convert, unmarked(cell)):
                return _turned_into(self.world.unit_type(convert.into), cell)
        return None

    def _wounded(self, cell: Cell, kind: str) -> Cell:
        if converted := self._converted(cell, kind):
            return converted
        if cell.damage + 1 < cell.stats.hit_points:
            return cell._replace(damage=cell.damage + 1)
        return _turned_into(cell.type.reduces_to, cell) if cell.type.reduces_to else marked(cell, "hit")

    def after_hit(self, volley: Volley, cell: Cell) -> Cell:
        marks = volley.marks_targets
        targeted = self.matching[marks][cell] if isinstance(marks, Units) else marks
        for _ in range(int(volley.damage)):
            cell = cell if "hit" in cell.flags else self._wounded(cell, volley.hit)
        return marked(cell, "targeted") if targeted else cell

    def after_leaving(self, step: Step, cell: Cell) -> Cell:
        """The round ends for a unit as it leaves."""
        if not (self.selects(step, cell) and is_target(cell)):
            return cell
        return marked(unmarked(self._converted(cell, None) or cell), "withdrawn")

    def after_choosing(self, step: Step, cell: Cell) -> Cell:
        return marked(cell, "chosen") if self.selects(step, cell) and "spent" not in cell.flags else cell

    def after_forgetting(self, step: Step, cell: Cell) -> Cell:
        return cell._replace(flags=cell.flags - {"chosen", "targeted"}) if self.selects(step, cell) else cell

    def after_round(self, cell: Cell) -> Cell | None:
        return None if "hit" in cell.flags else unmarked(self._converted(cell, None) or cell)

    def _successors(self, cell: Cell, idle: frozenset[tuple[int, int]]) -> Iterator[Cell | None]:
        yield self.after_round(cell)
        for step in self.exits:
            yield self.after_leaving(step, cell)
        for choice in self.choices:
            if (id(choice), cell.side) not in idle:
                yield self.after_choosing(choice, cell)
        for forget in self.forgetting:
            yield self.after_forgetting(forget, cell)
        for volley in self.volleys:
            if self.fires(volley, cell):
                yield self.after_firing(volley, cell)
            fired_at = 1 - cell.side in sides_of(volley) and (id(volley), 1 - cell.side) not in idle
            if fired_at and is_target(cell) and self.matching[volley.at][cell]:
                yield self.after_hit(volley, cell)

    def rank(self, cell: Cell, before: tuple[Cell, ...] = ()) -> int:
        """How far a unit is from being gone. The Markov solver orders states by it."""
        if "withdrawn" in cell.flags or "hit" in cell.flags:
            return int("hit" in cell.flags)
        if cell not in self._ranks:
            form = unmarked(cell)
            if form in before:
                raise RulesError(f"the rules turn a {cell.type} back into itself, so its battles would never end")
            kinds = {volley.hit for volley in self.volleys} if is_target(form) else ()
            highest = 1
            for each in filter(None, [*(self._wounded(form, kind) for kind in kinds), self._converted(form, None)]):
                highest = max(highest, self.rank(each, (*before, form)))
            self._ranks[cell] = 1 + highest
        return self._ranks[cell]

    def _soak(self, cell: Cell) -> int:
        """The ordinary hits that a unit can take."""
        hits = 0
        self.rank(cell)  # refuses a cycle of conversions
        while is_target(cell):
            cell, hits = self._wounded(cell, "hit"), hits + 1
        return hits
