"""Finds the rules and techs without which a moment of a battle would go differently."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from grandfront.lab.uses.absence import Absence, NoTech
from grandfront.lab.uses.changes import Changes
from grandfront.lab.uses.checks import CHECKS, Check, acts_differently, fires_differently, harms_differently
from grandfront.lab.uses.notes import Sight
from grandfront.lab.uses.reading import Moment, Reading, matches
from grandfront.play.battle import MOST_FIGHTERS
from grandfront.rules.cells import SIDES, sides_of
from grandfront.rules.steps import (
    Aim,
    Cell,
    Condition,
    Convert,
    Modifier,
    Remove,
    Step,
    Units,
    Volley,
    Weaken,
    selectors,
)
from grandfront.rules.world import Space

MOST_KNOWN = 8192
MOST_PAIRED = 2  # enough to tell, nearly always, whether a modifier that serves one unit for each other has run out


def _plain(step: Step) -> list[object]:
    """What can be compared between two loads of a step. The rest is the same if its author is."""
    return [value for value in vars(step).values() if isinstance(value, int | str)]


def _edited(real: Absence, absence: Absence, kind: str) -> Iterator[tuple[Units, Step]]:
    """Each step that is not the same in both, with the units that must be there for that to matter."""
    ours, theirs = ({entry.name: entry for entry in each.battles.get(kind, ())} for each in (real, absence))
    if isinstance(absence, NoTech):
        for entry in ours.values():
            yield from ((units, Step()) for units in selectors(entry.item) if units._tech == absence.name)
        return
    everything = real.tree.get("pooled_dice") != absence.tree.get("pooled_dice")
    for name in ours | theirs:
        pair = [entries[name] for entries in (ours, theirs) if name in entries]
        numbers = [
            [each.tree["numbers"].get(v, v) for v in _plain(e.item)]
            for each, e in zip((real, absence), pair, strict=False)
        ]
        if everything or len(pair) < 2 or pair[0].author.name != pair[1].author.name or numbers[0] != numbers[1]:
            yield from ((entry.item.units, entry.item) for entry in pair)


def _checks_for_added(step: Step) -> Sequence[Check]:
    """What could show, at a salvo, that a step is there. Any other kind of step shows as it runs."""
    if isinstance(step, Modifier) and (step.add < 0 or step.cap is not None or step.to is not None):
        return CHECKS  # it may leave a side with no dice
    if isinstance(step, Aim | Convert):
        return [harms_differently]
    return [fires_differently] if isinstance(step, Volley | Modifier | Weaken) else ()


def _conditions(when: Any) -> Iterator[Condition]:
    if isinstance(when, Condition):
        yield when
        for part in when._parts:
            yield from _conditions(part)


class Battles:
    """Judges the moments of one kind of battle."""

    def __init__(self, kind: str, real: Absence, absences: Sequence[Absence], changes: Changes) -> None:
        self._kind, self._real, self._changes = kind, real, changes
        self._edits = [(absence, *edit) for absence in absences for edit in _edited(real, absence, kind)]
        steps = [step for each in (real, *absences) for step in each.steps[kind].values()]
        tests = [(test._operator, test._parts) for step in steps for test in _conditions(step.when)]
        self._steady = max((max(parts[0], (parts[1] or 0) + 1) for op, parts in tests if op == "rounds"), default=1)
        self._has_memory = any(op == "roster" for op, _ in tests)
        # For most units it only matters whether there are any.
        sums = [parts[0] for op, parts in tests if op == "count" and (parts[1] > 1 or len(parts[0]) > 1)]
        shared = (step for step in steps if isinstance(step, Modifier) and step.per)
        self._counted = {units for terms in sums for _, units, _ in terms}
        self._paired = {(units, step.side) for step in shared for units in (step.units, step.per)}
        self._facts = lru_cache(MOST_KNOWN)(self._find_facts)
        self._verdict = lru_cache(MOST_KNOWN)(self._judge)

    def _find_facts(self, space: Space | None, cell: Cell) -> tuple[int, frozenset[tuple[Absence, Check]]]:
        """How far such units are counted, and what to compare at a salvo because they are there."""
        found: set[tuple[Absence, Check]] = set()
        for absence, changed in self._changes.of(cell.table, cell.type.index).items():
            old = absence.table(cell.table)[cell.type.index]
            for stat in changed & self._changes.fought_with:
                # Steps select by whether a unit has a stat at all.
                flips = bool(getattr(old, stat)) != bool(getattr(cell.stats, stat, 0))
                checks = CHECKS if flips else [harms_differently if stat == "hit_points" else fires_differently]
                found.update((absence, check) for check in checks)
        for absence, units, step in self._edits:
            forms = [cell, cell._replace(table=absence.table(cell.table))]
            forms += [cell._replace(damage=cell.damage + 1)] * isinstance(step, Convert)
            if cell.side in sides_of(step) and any(matches(units, each, space) for each in forms):
                is_ours = any(step is each for each in self._real.steps[self._kind].values())
                found.update((absence, check) for check in (_checks_for_added(step) if is_ours else CHECKS))
        paired = any(side != SIDES[1 - cell.side] and matches(units, cell, space) for units, side in self._paired)
        counted = any(matches(units, cell, space) for units in self._counted)
        return MOST_FIGHTERS if counted else MOST_PAIRED if paired else 1, frozenset(found)

    def judge(self, sight: Sight) -> frozenset[Absence]:
        """Those that make a difference."""
        compiled, (entry, side) = sight.compiled, sight.op
        if entry is None and compiled.pools:  # the end of a round, which matters only if there is no other step
            return frozenset()
        if entry and isinstance(entry.item, Remove) and not any(step is entry.item for _, _, step in self._edits):
            return frozenset()
        space, pools = compiled._cells.space, []
        army = tuple(
            (cell, min(count, self._facts(space, cell)[0]))
            for cell, count in zip(compiled.cells, sight.counts, strict=True)
            if count and "withdrawn" not in cell.flags
        )
        for number, hits in sight.hits.items():
            pool, scored = compiled.pools[number], any(hits) if isinstance(hits, list) else hits
            firers = [at for at, (cell, _) in enumerate(army) if cell in pool.firers] if scored else ()
            pools.append((pool.entry.name, pool.side, tuple(firers)))
        roster, turn = tuple(compiled._roster if self._has_memory else ()), min(sight.round, self._steady)
        return self._verdict(
            Moment(sight.kind, space, turn, entry.name if entry else "", side, army, roster, tuple(pools))
        )

    def _judge(self, moment: Moment) -> frozenset[Absence]:
        real = Reading(self._real, moment)
        step = real.steps.get(moment.step, Volley())
        checks: set[tuple[Absence, Check]] = set()
        if not isinstance(step, Remove):
            checks.update(*(self._facts(moment.space, cell)[1] for cell, _ in moment.army))
        if not isinstance(step, Volley):
            suspects = {absence for absence, _ in checks} | {each for each, _, edited in self._edits if edited is step}
            checks = {(absence, acts_differently) for absence in suspects}
        found, readings = set(), {absence: Reading(absence, moment) for absence, _ in checks}
        for check in (*CHECKS, acts_differently):
            for absence, reading in readings.items():
                if (absence, check) in checks and absence not in found and check(real, reading, moment):
                    found.add(absence)
        return frozenset(found)
