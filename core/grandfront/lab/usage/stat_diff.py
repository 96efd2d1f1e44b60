"""Finds which unit stats each rule and tech changes."""

from collections.abc import Iterable, Mapping, Sequence

from grandfront.engine.state import State
from grandfront.lab.usage.ablation import Ablation
from grandfront.rules.battle.stat_changes import ChangedTable
from grandfront.rules.ruleset import Ruleset
from grandfront.rules.unit_stats import Stats
from grandfront.rules.world import Power, Table, UnitType


class StatDiff:
    def __init__(self, rules: Ruleset, ablations: Sequence[Ablation]) -> None:
        self._ablations, self._by_name = ablations, {ablation.name: ablation for ablation in ablations}
        self._known: dict[Stats, dict[Ablation, set[str]]] = {}
        self.declared = {*rules.world.tree["stats"]}
        compilers = [rules.battles, *filter(None, (each.new_compiler() for each in ablations if each.has_other_steps))]
        self.read_in_battle = {stat for each in compilers for kind in rules.steps for stat in each.stats_read(kind)}

    def of(self, table: Table, index: int) -> Mapping[Ablation, set[str]]:
        """The stats of a unit type that would differ, for each ablation in which any would."""
        if isinstance(table, ChangedTable):
            found = {ablation: set(stats) for ablation, stats in self.of(table.plain, index).items()}
            for change, _, _ in table.changes_to(index):
                if ablation := self._by_name.get(change.rule):
                    found.setdefault(ablation, set()).update(change.stats)
            return found
        real = table[index]
        if real not in self._known:
            others = ((ablation, vars(ablation.stats(table, index))) for ablation in self._ablations)
            differing = (
                (ablation, {key for key in old if old[key] != vars(real).get(key)}) for ablation, old in others
            )
            self._known[real] = {ablation: stats for ablation, stats in differing if stats}
        return self._known[real]

    def among(self, state: State, kinds: Iterable[tuple[Power, UnitType]], stats: set[str]) -> set[Ablation]:
        """Those that change any of these stats for any of these kinds of unit."""
        changes = (self.of(state.tables[power.index], kind.index) for power, kind in set(kinds))
        return {ablation for each in changes for ablation, changed in each.items() if not stats.isdisjoint(changed)}
