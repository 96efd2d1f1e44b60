"""Which stats each rule and tech changes."""

from collections.abc import Iterable, Mapping, Sequence

from grandfront.engine.state import State
from grandfront.lab.usage.ablation import Absence
from grandfront.rules.battle.steps import Volley, selectors
from grandfront.rules.unit_stats import Stats
from grandfront.rules.world import Power, Table, UnitType

_FIGHTING = ("attack", "defence", "attack_dice", "defence_dice", "hit_points", "casualty", "expendable")


class Changes:
    def __init__(self, real: Absence, absences: Sequence[Absence]) -> None:
        self._absences = absences
        self._known: dict[Stats, dict[Absence, set[str]]] = {}
        steps = [entry.item for each in (real, *absences) for entries in each.battles.values() for entry in entries]
        named: set[object] = {units._having for step in steps for units in selectors(step)}
        named |= {stat for step in steps if isinstance(step, Volley) for stat in (step.strength, step.dice)}
        self.declared = {*real.tree["stats"]}
        self.fought_with = {*_FIGHTING, *named}

    def of(self, table: Table, index: int) -> Mapping[Absence, set[str]]:
        """The stats of a unit type that would differ, for each absence in which any would."""
        real = table[index]
        if real not in self._known:
            others = ((absence, vars(absence.stats(table, index))) for absence in self._absences)
            differing = ((absence, {key for key in old if old[key] != vars(real).get(key)}) for absence, old in others)
            self._known[real] = {absence: stats for absence, stats in differing if stats}
        return self._known[real]

    def among(self, state: State, kinds: Iterable[tuple[Power, UnitType]], stats: set[str]) -> set[Absence]:
        """Those that change any of these stats for any of these kinds of unit."""
        changes = (self.of(state.tables[power.index], kind.index) for power, kind in set(kinds))
        return {absence for each in changes for absence, changed in each.items() if not stats.isdisjoint(changed)}
