"""Checks a ruleset's battle steps, and compiles them for each mix of units that meets."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any
from weakref import WeakValueDictionary

from grandfront.errors import RulesError
from grandfront.rules.battle.cache_key import Likeness
from grandfront.rules.battle.codegen import write
from grandfront.rules.battle.compiled import CompiledBattle
from grandfront.rules.battle.order_of_loss import USUAL_ORDERS, Orders
from grandfront.rules.battle.script import Script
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
from grandfront.rules.battle.unit_states import ROUND_MARKS, SIDES, Known, Transitions
from grandfront.rules.builder import Entry
from grandfront.rules.world import Space, World
from grandfront.support.names import Names

# These kinds of battle go round after round. Any other is a single pass through its steps, unless it has a RoundLimit.
FOUGHT_OUT = ("land", "sea")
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
    def __init__(self, world: World, battles: Mapping[str, Sequence[Entry[Any]]], flags: Sequence[str]) -> None:
        self._world = world
        self._battles = battles = {kind: list(map(self._numbered, entries)) for kind, entries in battles.items()}
        self._local: dict[str, list[Units]] = {}
        # The flags that tell units apart in each kind of battle.
        self.flags: dict[str, frozenset[str]] = {}
        for kind, entries in battles.items():
            for entry in entries:
                self._check(entry, entries, flags)
            plain = [units for entry in entries for units in selectors(entry.item)]
            self._local[kind] = [units for units in plain if units._where]
            self.flags[kind] = ROUND_MARKS | {"withdrawn", "offshore"} | {units._flag for units in plain if units._flag}
        self._scripts: dict[tuple[str, Space | None], Script] = {}
        self._likeness = Known(lambda kind: Likeness(world, battles[kind]))
        self._models: WeakValueDictionary[Any, CompiledBattle] = WeakValueDictionary()
        self.local_kinds = {kind for kind, selectors in self._local.items() if selectors}  # the place may matter
        # For `play.field`, which clears them together.
        self.castings: dict[Any, Any] = {}
        self.cells = Known(Cell._make)
        self._compile = lru_cache(maxsize=4096)(self._compile_anew)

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
            used += [("volley", name) for name in step.volleys] + [("number", step.cap), ("number", step.to)]
        elif isinstance(step, Convert):
            used.append(("unit", step.into))
        for kind, name in used:
            if isinstance(name, str) and name not in known[kind]:
                hint = Names(kind, dict.fromkeys(known[kind])).hint(name)
                raise RulesError(f"{where} names the unknown {kind} {name!r}.{hint}")

    def steps(self, kind: str) -> tuple[Step, ...]:
        return tuple(entry.item for entry in self._battles.get(kind, ()))

    def stats_read(self, kind: str) -> set[str]:
        return self._likeness[kind].read if kind in self._battles else set()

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
        # Battles share a program wherever their place makes no difference.
        local = (
            space
            and self._local[kind]
            and any(
                units._where(space, cell.table.power)
                for units in self._local[kind]
                if units._where
                for cell in roster
                if units._has_tech(cell)
            )
        )
        return self._compile(kind, roster, space if local else None, orders, pooled)

    def _compile_anew(
        self, kind: str, roster: tuple[Cell, ...], space: Space | None, orders: Orders, pooled: bool
    ) -> CompiledBattle:
        key = kind, self._likeness[kind].of(roster, space is not None), space, orders, pooled
        model = self._models.get(key)
        if model:
            compiled = model.like(roster, self._script(kind, space).moves)
        else:
            compiled = self._write(kind, roster, space, orders, pooled)
        self._models[key] = compiled  # the newest stands for them all, since it will be the last to leave the cache
        return compiled

    def _script(self, kind: str, space: Space | None) -> Script:
        script = self._scripts.get((kind, space))
        if script is None or sum([len(each.moves) for each in list(self._scripts.values())]) > MOST_KNOWN_CELLS:
            if script is not None:
                self._scripts.clear()
            entries = self._battles[kind]
            limits = [int(entry.item.last) for entry in entries if isinstance(entry.item, RoundLimit)]
            moves = Transitions(self._world, entries, space)
            script = self._scripts[kind, space] = Script(moves, entries, min(limits, default=kind not in FOUGHT_OUT))
        return script

    def _write(
        self, kind: str, roster: tuple[Cell, ...], space: Space | None, orders: Orders, pooled: bool
    ) -> CompiledBattle:
        try:
            return write(self._script(kind, space), roster, orders, pooled)
        except (ValueError, OverflowError) as failure:
            raise RulesError(f"the steps of the {kind} battle cannot be compiled: {failure}") from failure
