"""Finds the rules and techs without which a moment of a battle would go differently."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from typing import Any

from grandfront.engine.battle.driver import MOST_FIGHTERS
from grandfront.lab.usage.ablation import Absence
from grandfront.lab.usage.battle.differences import CHECKS, Check, acts_differently
from grandfront.lab.usage.battle.interpret import Moment, Reading, matches
from grandfront.lab.usage.battle.step_diff import checks_for_stat, edits
from grandfront.lab.usage.stat_diff import Changes
from grandfront.lab.usage.tracing import Sight
from grandfront.rules.battle.steps import Cell, Condition, Convert, Modifier, Remove, Volley
from grandfront.rules.battle.unit_states import SIDES, sides_of
from grandfront.rules.world import Space

MOST_KNOWN = 8192
MOST_PAIRED = 2  # enough to tell, nearly always, whether a modifier that serves one unit for each other has run out


def _conditions(when: Any) -> Iterator[Condition]:
    if isinstance(when, Condition):
        yield when
        for part in when._parts:
            yield from _conditions(part)


class Battles:
    """Judges the moments of one kind of battle."""

    def __init__(self, kind: str, real: Absence, absences: Sequence[Absence], changes: Changes) -> None:
        self._real, self._changes = real, changes
        self._edits = [edit for absence in absences for edit in edits(kind, real, absence)]
        steps = [*{id(step): step for each in (real, *absences) for step in each.steps[kind].values()}.values()]
        tests = [(test._operator, test._parts) for step in steps for test in _conditions(step.when)]
        self._steady = max((max(parts[0], (parts[1] or 0) + 1) for op, parts in tests if op == "rounds"), default=1)
        self._has_memory = any(op == "roster" for op, _ in tests)
        # For most units it only matters whether there are any.
        sums = [parts[0] for op, parts in tests if op == "count" and (parts[1] > 1 or len(parts[0]) > 1)]
        shared = (step for step in steps if isinstance(step, Modifier) and step.per)
        self._counted = {units for terms in sums for _, units, _ in terms}
        self._paired = {(units, step.side) for step in shared for units in (step.units, step.per)}
        self._checks_for_stat = cache(partial(checks_for_stat, steps))
        self._facts = lru_cache(MOST_KNOWN)(self._find_facts)
        self._verdict = lru_cache(MOST_KNOWN)(self._judge)

    def _find_facts(self, space: Space | None, cell: Cell) -> tuple[int, frozenset[tuple[Absence, Check]]]:
        """How far such units are counted, and what to compare because they are there."""
        found: set[tuple[Absence, Check]] = set()
        for absence, changed in self._changes.of(cell.table, cell.type.index).items():
            old = absence.stats(cell.table, cell.type.index)
            for stat in changed & self._changes.fought_with:
                wanted = self._checks_for_stat(stat, getattr(old, stat), getattr(cell.stats, stat, 0))
                found.update((absence, check) for check in wanted)
        for absence, step, units, checks in self._edits:
            if units is step.units and cell.side not in sides_of(step):
                continue
            forms = (
                [cell, cell._replace(table=absence.table(cell.table))] if units._having or units._operator else [cell]
            )
            if isinstance(step, Convert):
                forms.append(cell._replace(damage=cell.damage + 1))
            if any(units._matches(each, space) for each in forms):
                found.update((absence, check) for check in checks)
        paired = any(side != SIDES[1 - cell.side] and matches(units, cell, space) for units, side in self._paired)
        counted = any(matches(units, cell, space) for units in self._counted)
        return MOST_FIGHTERS if counted else MOST_PAIRED if paired else 1, frozenset(found)

    def judge(self, sight: Sight) -> frozenset[Absence]:
        """Those that make a difference."""
        compiled, (entry, side) = sight.compiled, sight.op
        if entry is None and compiled.pools:  # the end of a round, which matters only if there is no other step
            return frozenset()
        if entry and isinstance(entry.item, Remove) and not any(edit.step is entry.item for edit in self._edits):
            return frozenset()
        space, pools = compiled.moves.space, []
        army = tuple(
            (cell, min(count, self._facts(space, cell)[0]))
            for cell, count in zip(compiled.cells, sight.counts, strict=True)
            if count and "withdrawn" not in cell.flags
        )
        for number, hits in sight.hits.items():
            pool, scored = compiled.pools[number], any(hits) if isinstance(hits, list) else hits
            fired = [compiled.cells[at] for at in pool.firers] if scored else ()
            firers = [at for at, (cell, _) in enumerate(army) if cell in fired]
            pools.append((pool.entry.name, pool.side, tuple(firers)))
        roster, turn = tuple(compiled.roster if self._has_memory else ()), min(sight.round, self._steady)
        return self._verdict(
            Moment(sight.kind, space, turn, entry.name if entry else "", side, army, roster, tuple(pools))
        )

    def _judge(self, moment: Moment) -> frozenset[Absence]:
        real = Reading(self._real, moment)
        step = real.steps.get(moment.step, Volley())
        checks: set[tuple[Absence, Check]] = set()
        if isinstance(step, Remove):
            checks.update((edit.absence, acts_differently) for edit in self._edits if edit.step is step)
        else:
            checks.update(*(self._facts(moment.space, cell)[1] for cell, _ in moment.army))
        found, reading = set[Absence](), cache(partial(Reading, moment=moment))
        for check in CHECKS if isinstance(step, Volley) else [acts_differently]:
            suspects = [absence for absence, wanted in checks if wanted is check and absence not in found]
            found.update(absence for absence in suspects if check(real, reading(absence), moment))
        return frozenset(found)
