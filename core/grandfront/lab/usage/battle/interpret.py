"""Reads what the steps of a battle do at one moment, so that two rulesets can be compared without compiling either."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from grandfront.lab.usage.ablation import Absence
from grandfront.rules.battle.compiled import MOST_STRENGTH
from grandfront.rules.battle.steps import (
    Aim,
    Cell,
    Condition,
    Convert,
    Modifier,
    Remove,
    Snipe,
    Step,
    Units,
    Volley,
    Weaken,
)
from grandfront.rules.battle.unit_states import is_target, sides_of, stat_of
from grandfront.rules.world import Space

Shots = dict[tuple[Any, ...], int]
matches = lru_cache(1 << 14)(Units._matches)


class Moment(NamedTuple):
    """A battle as a step is about to take effect, with all left out that no step can tell, so that moments recur."""

    kind: str
    space: Space | None  # None wherever the place makes no difference
    round: int
    step: str
    side: int
    army: tuple[tuple[Cell, int], ...]
    roster: tuple[Cell, ...]
    # For each pool that fires: its volley and side, and the places of its firers in `army` if it scores.
    pools: tuple[tuple[str, int, tuple[int, ...]], ...]


class Reading:
    """Cells go by their places in the moment's army."""

    def __init__(self, absence: Absence, moment: Moment) -> None:
        self._absence, self._moment, self._space = absence, moment, moment.space
        self.steps = absence.steps[moment.kind]
        self._converts = self.steps_of(Convert).values()
        self._cells = [self._retold(cell) for cell, _ in moment.army]
        self._sides = [[(at, cell) for at, cell in enumerate(self._cells) if cell.side == side] for side in (0, 1)]
        self._counts = [count for _, count in moment.army]
        self._shots: dict[tuple[str, int], Shots] = {}

    def steps_of(self, *sorts: type) -> dict[str, Any]:
        return self._absence.steps_of(self._moment.kind, *sorts)

    def _retold(self, cell: Cell) -> Cell:
        table = self._absence.table(cell.table)
        return cell if table is cell.table else Cell(cell.side, table, *cell[2:])

    def _among(self, units: Units, side: int) -> list[int]:
        space = self._space
        return [number for number, cell in self._sides[side] if matches(units, cell, space)]

    def _count(self, units: Units, side: int) -> int:
        return sum(self._counts[number] for number in self._among(units, side))

    def _holds(self, when: Condition, side: int) -> bool:
        operator, parts = when._operator, when._parts
        if operator == "count":
            return sum(weight * self._count(units, side ^ other) for weight, units, other in parts[0]) >= parts[1]
        if operator == "rounds":
            return parts[0] <= self._moment.round <= (parts[1] or self._moment.round)
        if operator == "roster":
            began = (self._retold(cell) for cell in self._moment.roster if cell.side == side ^ parts[1])
            return any(matches(parts[0], cell, self._space) for cell in began)
        if operator == "threat":  # roughly: it leaves out aims and special volleys
            armed = (cell.side == side ^ parts[1] and stat_of(Volley(), cell)[0] for cell in self._cells)
            return any(armed) and bool(self._among(parts[0], 1 - (side ^ parts[1])))
        if operator == "not":
            return not self._holds(parts[0], side)
        return (any if operator == "or" else all)(self._holds(part, side) for part in parts)

    def selected(self, step: Step | None, side: int) -> list[int]:
        """The cells that a step acts on, if it runs."""
        if step is None or side not in sides_of(step):
            return []
        if not (found := self._among(step.units, side)):
            return found
        if isinstance(step, Remove):
            found = [number for number in found if "hit" in self._cells[number].flags]
        elif isinstance(step, Volley) and step.spends:
            found = [number for number in found if "spent" not in self._cells[number].flags]
        return found if found and self._holds(step.when, side) else []

    def _targets(self, volley: Volley, side: int) -> list[int]:
        return [number for number in self._among(volley.at, 1 - side) if is_target(self._cells[number])]

    def shots(self, name: str, side: int) -> Shots:
        """How many units of each cell fire in a volley, by their strength, their dice and how those are read."""
        if (name, side) not in self._shots:
            volley = self.steps.get(name)
            firers = self.selected(volley, side)
            fires = isinstance(volley, Volley) and firers and self._targets(volley, side)
            self._shots[name, side] = self._fire(name, side, firers) if fires else {}
        return self._shots[name, side]

    def _fire(self, name: str, side: int, firers: list[int]) -> Shots:
        volley, weakened = self.steps[name], []
        groups: Shots = {(at, *stat_of(volley, self._cells[at])): self._counts[at] for at in firers}
        for step in self.steps_of(Modifier, Weaken).values():
            if isinstance(step, Modifier) and (name in step.volleys if step.volleys else volley.strength is None):
                groups = self._modified(groups, step, side)
            elif isinstance(step, Weaken) and volley.pooled and not isinstance(volley.strength, int):
                weakened += [(at, step.percent) for at in self.selected(step, side) if at in firers]
        pooled = volley.pooled or self._absence.tree.get("pooled_dice", False)
        manner = type(volley), volley.salvo, pooled, volley.confirm, volley.confirm_die, volley.hits_per, *weakened
        return {(*shot, manner): units for shot, units in groups.items() if shot[1] and shot[2] and units}

    def _modified(self, groups: Shots, modifier: Modifier, side: int) -> Shots:
        if not (served := self.selected(modifier, side)):
            return groups
        room = self._count(modifier.per, side) if modifier.per else sum(groups.values())
        add, cap = (modifier.add, modifier.cap) if modifier.to is None else (MOST_STRENGTH, modifier.to)
        cap = self._absence.tree["numbers"][cap] if isinstance(cap, str) else MOST_STRENGTH if cap is None else cap
        after: Shots = defaultdict(int)
        for (number, strength, dice), units in groups.items():
            changed = min(units, room) if number in served else 0
            room -= changed
            after[number, max(0, min(strength + add, cap)), dice] += changed
            after[number, strength, dice] += units - changed
        return after

    def harm(self, name: str, side: int, firers: Sequence[int]) -> list[Any]:
        """Where these firers' next hit may fall, and what it would do there."""
        volley = self.steps[name]
        tiers = dict.fromkeys(self._targets(volley, side), 0)
        for aim in () if isinstance(volley, Snipe) else self.steps_of(Aim).values():
            if name in (aim.volleys or [name]) and {*firers} & {*self.selected(aim, side)}:
                never, first, last = (
                    self._among(each, 1 - side) if each else () for each in (aim.never, aim.first, aim.last)
                )
                tiers = {at: tier + (at in last) - (at in first) for at, tier in tiers.items() if at not in never}
        exposed = [number for number, tier in tiers.items() if tier == min(tiers.values())]
        fates = [(at, *self._fate(self._cells[at], volley.hit)) for at in exposed]
        return [*fates, volley.damage, volley.chosen_by]

    def _fate(self, cell: Cell, hit: str) -> tuple[Any, ...]:
        survives = cell.damage + 1 < cell.stats.hit_points
        later = self._becomes(cell._replace(damage=cell.damage + 1), None) if survives else None
        return cell.stats.hit_points, cell.stats.casualty, self._becomes(cell, hit), later

    def _becomes(self, cell: Cell, on_hit: str | None) -> str | None:
        converts = (step for step in self._converts if step.on_hit == on_hit and cell.side in sides_of(step))
        return next((step.into for step in converts if matches(step.units, cell, self._space)), None)

    def conversions(self) -> list[str | None]:
        """What each cell becomes as the round ends."""
        return [self._becomes(cell, None) if self._converts else None for cell in self._cells]
