"""Finds the rules and techs without which a step of a battle would go differently.

The battle is compiled again without each candidate, and both programs are asked what they would do with the same units.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import dropwhile
from typing import Any, NamedTuple

from grandfront.engine.battle.board_battle import BoardBattle
from grandfront.errors import GrandfrontError
from grandfront.lab.usage.ablation import Ablation, TechAblation
from grandfront.lab.usage.battle_probe import ProgramProbe
from grandfront.lab.usage.stat_diff import StatDiff
from grandfront.rules.battle.compiled import CompiledBattle, Op
from grandfront.rules.battle.compiler import Compiler
from grandfront.rules.battle.steps import (
    Aim,
    Cell,
    Convert,
    Destroy,
    Modifier,
    Remove,
    Step,
    Units,
    Volley,
    Weaken,
    selectors,
)
from grandfront.rules.battle.unit_states import sides_of
from grandfront.rules.ruleset import Ruleset
from grandfront.rules.world import Space

MOST_KNOWN = 4096  # of cells, and of the programs of all ablations together
# Where a change can show, besides at a step of its own name: wherever dice are rolled, or anywhere.
_DICE, _ANY_STEP = "<dice>", "<any step>"


class BattleSnapshot(NamedTuple):
    """A battle as an op is about to take effect. `counts` are by cell, and `hits` by pool."""

    kind: str
    compiled: CompiledBattle
    op: Op
    round: int
    counts: list[int]
    hits: Mapping[int, Any]
    space: Space | None  # None if no step of this kind of battle asks where it is

    @classmethod
    def of(cls, battle: BoardBattle, hits: Mapping[int, Any]) -> "BattleSnapshot":
        space = battle.space if battle.kind in battle.state.rules.battles.local_kinds else None
        counts = list(map(len, battle.members))
        return cls(battle.kind, battle.compiled, battle.op, battle.stepper.round, counts, hits, space)


class _ChangedStep(NamedTuple):
    """A step that an ablation changes, if some of the `units` are there. It can show at dice, or at a named step."""

    ablation: Ablation
    step: Step
    units: Units
    shows_at: tuple[str, ...]


def _shows_at(name: str, step: Step, *, only_real: bool) -> tuple[str, ...]:
    """`only_real` says that the ablation has the step for fewer units, or not at all."""
    if isinstance(step, Modifier | Weaken | Aim | Convert):
        return (_DICE,)
    return (name, _DICE) if isinstance(step, Volley | Destroy | Remove) and not only_real else (name,)


def _changed_steps(rules: Ruleset, ablation: Ablation, kind: str) -> Iterator[_ChangedStep]:
    real, other = ({entry.name: entry for entry in each.get(kind, ())} for each in (rules.steps, ablation.steps))
    if isinstance(ablation, TechAblation):
        for name, step, _ in real.values():
            for units in (units for units in selectors(step) if units._tech == ablation.name):
                yield _ChangedStep(ablation, step, units, _shows_at(name, step, only_real=units is step.units))
        return

    def settings(entry: Any, tree: Mapping[str, Any]) -> list[Any]:
        """What can be compared between two loads of a step. The rest is the same if its author is."""
        plain = [tree["numbers"].get(each, each) for each in vars(entry.item).values() if isinstance(each, int | str)]
        return [entry.author.name, tree.get("pooled_dice"), *plain]

    for name in real | other:
        versions = [each[name] for each in (real, other) if name in each]
        if len(versions) == 1 or settings(real[name], rules.world.tree) != settings(other[name], ablation.tree):
            for _, step, _ in versions:
                needed = getattr(step, "per", None) or step.units  # a modifier that serves so many needs its servers
                yield _ChangedStep(ablation, step, needed, _shows_at(name, step, only_real=name not in other))


class BattleDiff:
    def __init__(self, rules: Ruleset, ablations: Sequence[Ablation], stat_diff: StatDiff) -> None:
        self._rules, self._stat_diff = rules, stat_diff
        self._changed_steps = {
            kind: [step for ablation in ablations for step in _changed_steps(rules, ablation, kind)]
            for kind in rules.steps
        }
        self._candidates = lru_cache(MOST_KNOWN)(self._find_candidates)
        self._compilers: dict[Ablation, Compiler | None] = {}
        self._programs: dict[tuple[Any, ...], tuple[CompiledBattle, list[int | None]]] = {}

    def find(self, snapshot: BattleSnapshot, known: Collection[Ablation]) -> set[Ablation]:
        """The ablations, other than those `known`, that would change this step."""
        kind, compiled, (entry, _) = snapshot[:3]
        if entry is None and compiled.pools:  # the end of a round, which matters only if nothing can fire
            return set()
        fired = {compiled.pools[number].entry.name for number in snapshot.hits}
        places = [_DICE, *fired] if entry is None or isinstance(entry.item, Volley) else [entry.name]
        if not (entry and isinstance(entry.item, Remove)):
            places.append(_ANY_STEP)
        cells = compiled.cells
        counts = {at: count for at, count in enumerate(snapshot.counts) if count and "withdrawn" not in cells[at].flags}
        by_place = [self._candidates(kind, snapshot.space, cells[at]) for at in counts]
        candidates = {ablation for each in by_place for place in places for ablation in each.get(place, ())}
        if not (candidates := candidates.difference(known)):
            return candidates
        real = ProgramProbe(compiled, range(len(cells)), counts, snapshot.round)
        return {
            ablation
            for ablation in candidates
            if fired.difference(step.name for step in ablation.steps.get(kind, ()))
            or self._differs(snapshot, ablation, real, self._probe(snapshot, ablation, counts))
        }

    def _find_candidates(self, kind: str, space: Space | None, cell: Cell) -> dict[str, set[Ablation]]:
        """The ablations that change such a unit's stats or a step that names it, by where that could show."""
        stats = self._stat_diff.of(cell.table, cell.type.index)
        found = {_ANY_STEP: {ablation for ablation in stats if stats[ablation] & self._stat_diff.read_in_battle}}
        for ablation, step, units, shows_at in self._changed_steps[kind]:
            forms = [cell, cell._replace(table=ablation.table(cell.table))] if ablation in stats else [cell]
            if isinstance(step, Convert):  # a hit may bring it about
                forms.append(cell._replace(damage=cell.damage + 1))
            is_its_side = units is not step.units or cell.side in sides_of(step)
            if is_its_side and any(units._matches(form, space) for form in forms):
                for place in shows_at:
                    found.setdefault(place, set()).add(ablation)
        return found

    def _probe(self, snapshot: BattleSnapshot, ablation: Ablation, counts: Mapping[int, int]) -> ProgramProbe:
        compiled, numbers = self._compile(snapshot, ablation, ())
        # The real battle may have got units into a state that this one never would.
        if any(numbers[cell] is None for cell in counts):
            compiled, numbers = self._compile(snapshot, ablation, tuple(counts))
        return ProgramProbe(compiled, numbers, counts, snapshot.round)

    def _compile(
        self, snapshot: BattleSnapshot, ablation: Ablation, extra_cells: tuple[int, ...]
    ) -> tuple[CompiledBattle, list[int | None]]:
        """The battle as the ablation has it, and its number for each real cell."""
        real, key = snapshot.compiled, (snapshot.compiled, snapshot.space, ablation, extra_cells)
        if key not in self._programs:
            if len(self._programs) >= MOST_KNOWN:
                self._programs.clear()
                self._compilers.clear()
            if ablation not in self._compilers:
                self._compilers[ablation] = ablation.new_compiler()
            cells = [cell._replace(table=ablation.table(cell.table)) for cell in real.cells]
            numbers = [*map(real.number.__getitem__, real.roster), *extra_cells]
            roster = tuple(cells[number] for number in dict.fromkeys(numbers))
            self._programs[key] = real, list(range(len(cells)))  # if there is no battle without it, none is compared
            with suppress(GrandfrontError):
                if compiler := self._compilers[ablation]:
                    pooled = ablation.tree.get("pooled_dice", False)
                    other = compiler.compile(snapshot.kind, roster, snapshot.space, pooled=pooled)
                    self._programs[key] = other, list(map(other.number.get, cells))
        return self._programs[key]

    def _differs(self, snapshot: BattleSnapshot, ablation: Ablation, real: ProgramProbe, other: ProgramProbe) -> bool:
        (entry, side), steps = snapshot.op, ablation.steps.get(snapshot.kind, [])
        if entry is None or isinstance(entry.item, Volley):
            losses = (name for name, step, _ in steps if isinstance(step, Destroy | Remove))
            return (
                _fires_differently(snapshot, real, other)
                or not other.pools.keys() <= real.pools.keys()
                or real.conversions() != other.conversions()
                or any(other.affected(name) and not real.affected(name) for name in losses)
            )
        if isinstance(entry.item, Remove):
            real_names = [name for name, _, _ in self._rules.steps[snapshot.kind]]
            later = set(real_names[real_names.index(entry.name) :])
            return _would_fire(real.affected(entry.name), other, dropwhile(lambda each: each.name not in later, steps))
        changed = real.affected(entry.name) ^ other.affected(entry.name)
        return any(snapshot.compiled.cells[cell].side == side for cell in changed)


def _fires_differently(snapshot: BattleSnapshot, real: ProgramProbe, other: ProgramProbe) -> bool:
    """Whether other dice would be rolled, or a hit that was scored could fall or act otherwise."""
    for number, hits in snapshot.hits.items():
        pool = snapshot.compiled.pools[number]
        volley, scored = (pool.entry.name, pool.side), any(hits) if isinstance(hits, list) else hits
        if real.dice(volley) != other.dice(volley):
            return True
        if scored and real.hit_effects(volley, pool.firers) != other.hit_effects(volley, pool.firers):
            return True
    return False


def _would_fire(casualties: set[int], other: ProgramProbe, steps: Iterator[Any]) -> bool:
    """Whether any of the cells that the real battle now removes would fire in these steps before it is removed."""
    for name, step, _ in steps if casualties else ():
        if isinstance(step, Remove):
            casualties = casualties - other.affected(name)
        elif isinstance(step, Volley) and casualties & (other.firers((name, 0)) | other.firers((name, 1))):
            return True
    return False
