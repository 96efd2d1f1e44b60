"""Checks a ruleset's battle steps, and compiles them for each mix of units that meets."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from grandfront.errors import RulesError
from grandfront.rules.builder import Entry
from grandfront.rules.cells import ROUND_MARKS, SIDES, Transitions
from grandfront.rules.names import Names
from grandfront.rules.steps import (
    ALWAYS,
    Barrage,
    Cell,
    Choose,
    Convert,
    Leave,
    Modifier,
    Snipe,
    Step,
    Units,
    Volley,
    selectors,
)
from grandfront.rules.tables import USUAL_ORDERS, CompiledBattle, Orders
from grandfront.rules.world import Space, World

# These kinds of battle go round after round. Every other kind is a single pass through its steps.
FOUGHT_OUT = ("land", "sea")
MOST_KNOWN_CELLS = 20_000  # each mix of techs brings new ones


class Compiler:
    def __init__(self, world: World, battles: Mapping[str, Sequence[Entry[Any]]], flags: Sequence[str]) -> None:
        self._world, self._battles = world, battles
        self._local: dict[str, list[Units]] = {}
        # The flags that tell units apart in each kind of battle.
        self.flags: dict[str, frozenset[str]] = {}
        for kind, entries in battles.items():
            for entry in entries:
                self._check(entry, entries, flags)
            plain = [units for entry in entries for units in selectors(entry.item)]
            self._local[kind] = [units for units in plain if units._where]
            self.flags[kind] = ROUND_MARKS | {"withdrawn", "offshore"} | {units._flag for units in plain if units._flag}
        self._transitions: dict[tuple[str, Space | None], Transitions] = {}
        self._compile = lru_cache(maxsize=4096)(self._compile_anew)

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
        for units in selectors(step):
            used += [("unit", name) for name in units._types]
            used += [("stat", units._having), ("flag", units._flag), ("domain", units._domain)]
            used += [("tech", units._tech), ("power", units._power)]
        if isinstance(step, Barrage | Snipe) and (step.salvo or step.each_type or step.pooled or step.one_per_target):
            raise RulesError(f"{where} fires alone, die by die: it takes no salvo, each_type, pooled or one_per_target")
        if isinstance(step, Choose) and step.one_per and step.one_per._operator != "count":
            raise RulesError(f"{where}: one_per takes a plain enemy(...) or own(...)")
        if isinstance(step, Volley):
            used += [("stat", step.strength), ("stat", step.dice)]
        elif isinstance(step, Leave):
            used.append(("flag", step.flag))
            if step.forced and step.flag:
                raise RulesError(f"{where}: units that are forced to leave get no flag")
        elif isinstance(step, Modifier):
            used += [("volley", name) for name in step.volleys] + [("number", step.cap), ("number", step.to)]
        elif isinstance(step, Convert):
            used.append(("unit", step.into))
            if step.when != ALWAYS:
                raise RulesError(f"{where}: a Convert takes no condition")
        for kind, name in used:
            if isinstance(name, str) and name not in known[kind]:
                hint = Names(kind, dict.fromkeys(known[kind])).hint(name)
                raise RulesError(f"{where} names the unknown {kind} {name!r}.{hint}")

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
        local = space and any(
            units._where(space, cell.table.power)
            for units in self._local[kind]
            if units._where
            for cell in roster
            if units._has_tech(cell)
        )
        return self._compile(kind, roster, space if local else None, orders, pooled)

    def _compile_anew(
        self, kind: str, roster: tuple[Cell, ...], space: Space | None, orders: Orders, pooled: bool
    ) -> CompiledBattle:
        entries = self._battles[kind]
        moves = self._transitions.get((kind, space))
        if moves is None or sum(map(len, list(self._transitions.values()))) > MOST_KNOWN_CELLS:
            if moves is not None:
                self._transitions.clear()
            moves = self._transitions[kind, space] = Transitions(self._world, entries, space)
        try:
            return CompiledBattle(moves, roster, entries, orders, pooled, kind not in FOUGHT_OUT)
        except (ValueError, OverflowError) as failure:
            raise RulesError(f"the steps of the {kind} battle cannot be compiled: {failure}") from failure
