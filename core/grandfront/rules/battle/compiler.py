"""Checks a ruleset's battle steps, and compiles them for each mix of units that meets."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from grandfront.errors import RulesError
from grandfront.rules.battle.cache_key import Projection
from grandfront.rules.battle.codegen import StepCache, write
from grandfront.rules.battle.compiled import CompiledBattle
from grandfront.rules.battle.order_of_loss import USUAL_ORDERS, Orders
from grandfront.rules.battle.stat_changes import StatChange, StatChanges
from grandfront.rules.battle.steps import (
    ALWAYS,
    Aim,
    Barrage,
    Cell,
    Choose,
    Condition,
    Convert,
    Leave,
    Modifier,
    Ram,
    RoundLimit,
    Snipe,
    Step,
    Units,
    Volley,
    Weaken,
    selectors,
)
from grandfront.rules.battle.unit_states import ROUND_MARKS, SIDES, Known, Transitions, sides_of
from grandfront.rules.builder import Entry
from grandfront.rules.world import Space, World
from grandfront.support.names import Names

# These kinds of battle go round after round. Any other is a single pass through its steps, unless it has a RoundLimit.
FOUGHT_OUT = ("land", "sea")
MOST_PROGRAMS = 4096
MOST_KNOWN_CELLS = 20_000  # each mix of techs brings new ones
# The fields of steps that may name one of the game's numbers, and the range of each.
_NUMBERED = {
    "dice": (0, 20_000),
    "confirm": (0, 255),
    "confirm_die": (2, 255),
    "hits_per": (1, 1000),
    "damage": (1, 1000),
    "percent": (0, 100),
    "last": (1, 100),
}


class Compiler:
    def __init__(
        self, world: World, battles: Mapping[str, Sequence[Entry[Any]]], flags: Sequence[str], changes: StatChanges
    ) -> None:
        self._world = world
        self._projections = Known(lambda kind: Projection(world, self.steps(kind), changes.most_damage))
        self._battles = battles = {kind: list(map(self._numbered, entries)) for kind, entries in battles.items()}
        self._local: dict[str, list[Units]] = {}
        # The flags that tell units apart in each kind of battle.
        self.flags: dict[str, frozenset[str]] = {}
        self.selectors: dict[str, list[Units]] = {}  # the plain ones, in all the steps of each kind of battle
        for kind, entries in battles.items():
            for entry in entries:
                self._check(entry, entries, flags)
            plain = self.selectors[kind] = [units for entry in entries for units in selectors(entry.item)]
            self._local[kind] = [units for units in plain if units._where]
            self.flags[kind] = ROUND_MARKS | {"withdrawn", "offshore"} | {units._flag for units in plain if units._flag}
        self.local_kinds = {kind for kind, selectors in self._local.items() if selectors}  # the place may matter
        self.changes: dict[str, list[StatChange]] = {}  # those that each kind of battle may feel
        for kind in battles if changes else ():
            self.changes[kind] = felt = changes.bearing_on(self.stats_read(kind), self.selectors[kind])
            self.flags[kind] |= {flag for change in felt for flag in change.flags}
            self.local_kinds |= {kind for change in felt if change.is_local}
        self.board_programs: dict[Any, Any] = {}  # the cache of `engine/battle/board_battle`
        self.cell = lru_cache(maxsize=MOST_KNOWN_CELLS)(Cell)  # one object for all the battles that have its like
        self._step_caches: dict[str, StepCache] = {}
        self._compile = lru_cache(maxsize=MOST_PROGRAMS)(self._compile_anew)
        self._write = lru_cache(maxsize=MOST_PROGRAMS)(self._write_anew)

    def _numbered(self, entry: Entry[Any]) -> Entry[Any]:
        """The step, with the game's numbers in place of their names."""
        step, world, found = entry.item, self._world, {}
        for key, (low, high) in _NUMBERED.items() if isinstance(step, Volley | Weaken | RoundLimit) else ():
            value = name = getattr(step, key, None)
            if isinstance(name, str) and name in world.numbers and name not in world.tree["stats"]:
                value = found[key] = world.numbers[name]
            if isinstance(value, int) and not low <= value <= high and (key in found or key != "dice"):
                problem = f"the battle step {entry.name} needs its {key} to be from {low} to {high}, not {value}"
                raise world.data.fault(("numbers", str(name)), problem) if key in found else RulesError(problem)
        return entry._replace(item=replace(step, **found)) if found else entry

    def _check(self, entry: Entry[Any], entries: Sequence[Entry[Any]], flags: Sequence[str]) -> None:
        """A misspelt name would otherwise select nothing, silently."""
        step, tree = entry.item, self._world.tree
        where = f"{entry.author.name}: the battle step {entry.name}"
        if not isinstance(step, Step):
            raise RulesError(f"{where} is not a step")
        known: dict[str, Any] = {section[:-1]: tree[section] for section in ("units", "stats", "techs", "powers")}
        known |= {"flag": flags, "domain": ("land", "air", "sea", "fixed"), "side": (*SIDES, "both")}
        known["number"] = tree["numbers"]
        known["volley"] = [other.name for other in entries]
        used: list[tuple[str, Any]] = [("side", step.side)]
        recast = entry.author.base and self._world.data.game_file  # which need not have the base game's units
        for units in selectors(step):
            used += [("unit", name) for name in units._types if not recast]
            used += [("stat", units._having), ("flag", units._flag), ("domain", units._domain)]
            used += [("tech", units._tech), ("power", None if recast else units._power)]
        if isinstance(step, Barrage | Snipe) and (step.salvo or step.each_type or step.pooled or step.one_per_target):
            raise RulesError(f"{where} fires alone, die by die: it takes no salvo, each_type, pooled or one_per_target")
        if isinstance(step, Ram):
            earlier = {other.name: other.item for other in entries[: entries.index(entry)]}
            answer = earlier.get(step.return_fire)
            if (
                type(answer) is not Volley
                or not answer.pooled
                or answer.salvo
                or answer.each_type
                or answer.damage != 1
            ):
                raise RulesError(f"{where} needs {step.return_fire} before it, as a plain pooled volley")
            if (step.strength, step.dice, step.cover, step.screened_by) != (Ram.strength, 1, None, None):
                raise RulesError(f"{where} always hits: it takes no strength, dice, cover or screened_by")
        counts = (step.one_per, step.most) if isinstance(step, Choose) else ()
        if any(isinstance(count, Condition) and count._operator != "count" for count in counts):
            raise RulesError(f"{where}: one_per and most take a plain enemy(...) or own(...)")
        if isinstance(step, Convert | Weaken | RoundLimit) and step.when != ALWAYS:
            raise RulesError(f"{where}: a {type(step).__name__} takes no condition")
        if isinstance(step, Volley):
            used += [("stat", step.strength), ("stat", step.dice)]
            used += [("number", name) for name in (step.confirm, step.confirm_die, step.hits_per, step.damage)]
            if (step.confirm or step.hits_per != 1) and (step.each_type or not step.pooled):
                raise RulesError(f"{where}: confirm and hits_per are for pooled volleys with no each_type")
        elif isinstance(step, Aim):
            used += [("volley", name) for name in step.volleys]
        elif isinstance(step, Weaken | RoundLimit):
            used.append(("number", step.percent if isinstance(step, Weaken) else step.last))
        elif isinstance(step, Leave):
            used.append(("flag", step.flag))
            if step.forced and step.flag:
                raise RulesError(f"{where}: units that are forced to leave get no flag")
        elif isinstance(step, Modifier):
            if not 1 <= step.serves <= 1000:
                raise RulesError(f"{where} needs its serves to be from 1 to 1000, not {step.serves}")
            used += [("volley", name) for name in step.volleys] + [("number", step.cap), ("number", step.to)]
        elif isinstance(step, Convert):
            used.append(("unit", step.into))
        for kind, name in used:
            if isinstance(name, str) and name not in known[kind]:
                hint = Names(kind, dict.fromkeys(known[kind])).hint(name)
                raise RulesError(f"{where} names the unknown {kind} {name!r}.{hint}")

    def steps(self, kind: str) -> tuple[Step, ...]:
        return tuple(entry.item for entry in self._battles.get(kind, ()))

    def volleys(self, kind: str, side: int) -> list[Volley]:
        return [step for step in self.steps(kind) if isinstance(step, Volley) and side in sides_of(step)]

    def stats_read(self, kind: str) -> set[str]:
        asked = {units._having for units in self.selectors.get(kind, ()) if units._having}
        return {*self._projections[kind].stats, *asked} if kind in self._battles else set()

    def compile(
        self,
        kind: str,
        roster: tuple[Cell, ...],
        space: Space | None,
        orders: Orders = USUAL_ORDERS,
        pooled: bool | None = None,
    ) -> CompiledBattle:
        if kind not in self._battles:
            raise RulesError(f"this game has no {kind} battles")
        if pooled is None:
            pooled = self._world.tree.get("pooled_dice", False)
        # Battles share their cells too, wherever the place makes no difference.
        local = space and kind in self.local_kinds and self._is_local(kind, roster, space)
        return self._compile(kind, roster, space if local else None, orders, pooled)

    def _is_local(self, kind: str, roster: tuple[Cell, ...], space: Space) -> bool:
        return any(cell.table.is_changed_in(space) for cell in roster) or any(
            units._where and units._has_tech(cell) and units._where(space, cell.table.power)
            for units in self._local[kind]
            for cell in roster
        )

    def _compile_anew(
        self, kind: str, roster: tuple[Cell, ...], space: Space | None, orders: Orders, pooled: bool
    ) -> CompiledBattle:
        projected = self._projections[kind].of(roster, space)
        return self._write(kind, projected, orders, pooled).for_roster(roster, self.cell)

    def _write_anew(self, kind: str, projected: tuple[Cell, ...], orders: Orders, pooled: bool) -> CompiledBattle:
        cache = self._step_caches.get(kind)
        if cache is None or len(cache) > MOST_KNOWN_CELLS:
            entries = self._battles[kind]
            limits = [int(entry.item.last) for entry in entries if isinstance(entry.item, RoundLimit)]
            last_round = min(limits, default=kind not in FOUGHT_OUT)
            cache = self._step_caches[kind] = StepCache(Transitions(self._world, entries), entries, last_round)
        try:
            return write(cache, projected, orders, pooled)
        except (ValueError, OverflowError) as failure:
            raise RulesError(f"the steps of the {kind} battle cannot be compiled: {failure}") from failure
