"""Refuses steps from TOML files that would do nothing, or break a battle, once the rules are complete."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import Any

from grandfront.errors import RulesError
from grandfront.rules.battle.compiled import MOST_STRENGTH
from grandfront.rules.battle.compiler import FOUGHT_OUT
from grandfront.rules.battle.deadlock import stalling_steps
from grandfront.rules.battle.steps import (
    ALWAYS,
    Aim,
    Cell,
    Choose,
    Condition,
    Convert,
    Leave,
    Modifier,
    RoundLimit,
    Step,
    Units,
    Volley,
    may_select,
    selectors,
)
from grandfront.rules.battle.toml.edits import placed
from grandfront.rules.battle.toml.selectors import MOST_ROUNDS, Fault, named
from grandfront.rules.battle.unit_states import sides_of
from grandfront.rules.builder import Entry, Lineup, RulesBuilder
from grandfront.rules.world import World

MOST_CONDITIONAL_AIMS = 8  # the compiler writes out every combination of them
DEADLOCK = "deadlock"


def check_edits(builder: RulesBuilder, world: World) -> None:
    edited = builder._edited_steps
    for (kind, name), origin in edited.items():
        battle = builder.battle(kind)
        with placed(origin, kind, name):
            if name in battle:
                _check(battle, name, kind, world)
            for other in battle if name not in battle or not isinstance(battle[name], Volley) else ():
                if other.name != name and name in getattr(other.item, "volleys", ()):
                    raise RulesError(f"the step {other.name} names this volley; remove that, or change its `volleys`")
    for kind in FOUGHT_OUT:
        origins = {name: origin for (each, name), origin in edited.items() if each == kind}
        entries = list(builder.battle(kind)) if origins else []
        suspects = stalling_steps(entries)
        culprit = next((entry for entry in entries if entry.name in origins.keys() & suspects), None)
        if culprit and not any(isinstance(entry.item, RoundLimit) for entry in entries):
            builder._author = culprit.author
            with placed(origins[culprit.name], kind, culprit.name):
                builder.battle(kind).add(DEADLOCK, RoundLimit(last=MOST_ROUNDS))


def _check(battle: Lineup[Any], name: str, kind: str, world: World) -> None:
    step = battle[name]
    if isinstance(step, Volley | Aim | Modifier) and any(part._operator == "threat" for part in _parts(step.when)):
        raise Fault(("when",), "can_hit and can_be_hit are not for volleys, aims or modifiers; use `own` or `enemy`")
    if isinstance(step, Aim | Modifier):
        volley = named("volley", [entry.name for entry in battle if isinstance(entry.item, Volley)])
        if unknown := [each for each in step.volleys if volley.get(each) is None]:
            raise Fault(("volleys",), f"unknown volley {unknown[0]!r}.{volley.hint(unknown[0])}")
        at = battle._index(name)
        battle._entries[at] = battle._entries[at]._replace(item=replace(step, volleys=tuple(map(volley, step.volleys))))
    for key, problem in _faults(step, list(battle), kind, world):
        raise Fault((key,) if key else (), problem)


def _parts(when: Any) -> Iterator[Condition]:
    if isinstance(when, Condition):
        yield when
        for part in when._parts:
            yield from _parts(part)


def _faults(step: Step, entries: Sequence[Entry[Any]], kind: str, world: World) -> Iterator[tuple[str, str]]:
    volleys = {entry.name: entry.item for entry in entries if isinstance(entry.item, Volley)}
    if isinstance(step, Volley):
        if (step.confirm or step.hits_per != 1) and (step.each_type or not step.pooled):
            yield "confirm" if step.confirm else "hits_per", "it needs `pooled = true`, and no `each_type`"
        if step.confirm_die and not step.confirm:
            yield "confirm_die", "it needs `confirm`"
        if earlier := _spent_in(step, volleys, world):
            yield "", f"its units have already fired in {earlier}; put it before that, or set `spends = false`"
    elif isinstance(step, Modifier):
        if step.to is not None and (step.add or step.cap is not None):
            yield "to", "give either this, or `add` and `cap`"
        if step.to is None and step.cap is None and not step.add:
            yield "", "it changes nothing; give it `add`, `cap` or `to`"
        if step.serves != 1 and not step.per:
            yield "serves", "it needs `per`, to say which units serve"
        if not step.volleys and all(volley.strength is not None for volley in volleys.values()):
            yield "", f"no volley here rolls at plain attack or defence; give it `volleys` from: {', '.join(volleys)}"
        for key in ("cap", "to"):
            if world.numbers.get(getattr(step, key), 0) > MOST_STRENGTH:
                yield key, f"that number is over {MOST_STRENGTH}"
    elif isinstance(step, Aim):
        if not (step.first or step.last or step.never):
            yield "", "it changes nothing; give it `first`, `last` or `never`"
        aims = [entry.item for entry in entries if isinstance(entry.item, Aim)]
        if sum(aim.when != ALWAYS or not aim.apart for aim in aims) > MOST_CONDITIONAL_AIMS:
            yield "", f"a battle may have at most {MOST_CONDITIONAL_AIMS} aims with conditions"
    elif isinstance(step, Choose) and isinstance(step.most, Condition) and step.one_per:
        yield "one_per", "give either this, or a `most` that counts units"
    elif isinstance(step, Leave) and step.forced and step.flag:
        yield "flag", "units that are forced to leave get no flag"
    elif isinstance(step, Convert):
        hits = named("kind of hit", {volley.hit: None for volley in volleys.values()})
        if step.on_hit and step.on_hit not in hits.exact:
            yield "on_hit", f"no volley scores such a hit.{hits.hint(step.on_hit)}"
        yield from _conversion_faults(step, entries, kind, world)


def _spent_in(step: Volley, volleys: dict[str, Volley], world: World) -> str:
    """The earlier volleys that use up the one shot of all of a volley's units, if any do."""
    if not step.spends:
        return ""
    before = list(volleys.items())[: [each is step for each in volleys.values()].index(True)]
    sure = {name: each for name, each in before if each.spends and not each.each_type and each.when == ALWAYS}
    cells = [Cell(side, world.table(None), kind) for side in sides_of(step) for kind in world.unit_types]
    takers = [
        next((name for name, each in sure.items() if cell.side in sides_of(each) and _selects(each.units, cell)), "")
        for cell in cells
        if may_select(step.units, cell.type) is not False
    ]
    return " and ".join(dict.fromkeys(takers)) if all(takers) and not _names_flag(step.units, "offshore") else ""


def _names_flag(units: Units, flag: str) -> bool:
    """Whether it asks for units that have the flag."""
    return units._operator != "not" and (units._flag == flag or any(_names_flag(each, flag) for each in units._parts))


def _selects(units: Units, cell: Cell) -> bool:
    """Whether it takes every such unit that is not there to bombard."""
    varies = (each for each in selectors(units) if each._flag != "offshore")
    for each in varies:
        if each._flag or each._tech or each._power or each._where or each._change or each._damaged is not None:
            return False
    return units._matches(cell, None)


def _conversion_faults(
    step: Convert, entries: Sequence[Entry[Any]], battle: str, world: World
) -> Iterator[tuple[str, str]]:
    absent = {"land": ("sea",), "sea": ("land", "fixed")}.get(battle, ())
    kinds, table = [kind for kind in world.unit_types if kind.domain not in absent], world.table(None)
    into = world.unit_type(step.into)
    for kind in (kind for kind in kinds if may_select(step.units, kind) is not False):
        if kind.domain != into.domain:
            yield "units", f"{kind} could be among them, and only {into.domain} units can become {into}; name the types"
        if table[kind.index].holds > table[into.index].holds or table[kind.index].lifts > table[into.index].lifts:
            yield "into", f"{into} has no room for the cargo of {kind}"
    for side in sides_of(step):
        converts = [each.item for each in entries if isinstance(each.item, Convert) and side in sides_of(each.item)]
        becomes = {
            kind.name: [each.into for each in converts if may_select(each.units, kind) is not False]
            + ([kind.reduces_to.name] if kind.reduces_to else [])
            for kind in kinds
        }
        try:
            TopologicalSorter(becomes).prepare()
        except CycleError as cycle:
            yield "into", f"{cycle.args[1][0]} could turn back into itself, so the battle might never end"
