"""Applies the `battles` table of a TOML file: adds, replaces, changes, moves and removes steps."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from grandfront.errors import GrandfrontError, RulesError
from grandfront.rules.battle.steps import Leave, Retreat, Step, Units, Volley, selectors
from grandfront.rules.battle.toml.keys import SORTS, STANDING, keys_of, readers, required_keys, sort_of
from grandfront.rules.battle.toml.selectors import Fault, Words, named, read_table
from grandfront.rules.builder import Lineup, RulesBuilder
from grandfront.rules.clauses import Clause
from grandfront.rules.data import schema
from grandfront.rules.data.game_data import Origin
from grandfront.support.names import Names, brief, fold

EDIT_KEYS = ("new", "replace", "remove", "before", "after")
MOST_STEPS = 100
# Frontends and bots know these as the battle's own decisions and answers.
_BATTLE_WORDS = ("stay", "hold", "retreat", "battle", "casualties", "targeting", "landing", "bid")


@contextmanager
def placed(origin: Origin, *path: str) -> Iterator[None]:
    """Put the file and the key in front of an error."""
    try:
        yield
    except GrandfrontError as failure:
        key = schema.dotted((*origin.prefix, "battles", *path, *getattr(failure, "path", ())))
        raise RulesError(f"{origin.label}: {key}: {failure}") from None


def _table(value: Any, example: str) -> Mapping[str, Any]:
    if not isinstance(value, Mapping) or not value:
        raise RulesError(f"expected a table such as {example}, got {brief(value)}")
    return value


def edit_battles(builder: RulesBuilder, tables: Any, origin: Origin) -> None:
    builder._author = origin.author  # a game file is read after its base game's last rule
    with placed(origin):
        _table(tables, "[battles.land.STEP]")
    for typed, edits in tables.items():
        with placed(origin, typed):
            kind = named("battle", builder._lineups["battle"])(typed)
            _table(edits, f"[battles.{kind}.STEP]")
        for name, table in edits.items():
            with placed(origin, typed, name):
                words = Words(builder, partial(_on_board, builder, origin, (typed, name)))
                edited = _edit(builder, words, kind, name, _table(table, "{ remove = true }"))
            builder._edited_steps[kind, edited] = origin


def _on_board(builder: RulesBuilder, origin: Origin, step: schema.Path, key: str, value: Any) -> Units:
    asked = builder._clauses["battles"]
    name = f"{origin.author.name} {'.'.join(step)}"
    name += f" {sum(each.startswith(f'{name} ') for each in asked) + 1}"
    asked[name] = Clause({key: value}, origin, (*origin.prefix, "battles", *step))
    return Units._under(name)


def _edit(builder: RulesBuilder, words: Words, kind: str, typed: str, table: Mapping[str, Any]) -> str:
    """Return the step's proper name."""
    battle = builder.battle(kind)
    step_name, sort_name = named("step", [entry.name for entry in battle]), named("sort of step", SORTS)
    head = {key: value for key, value in table.items() if fold(key) in EDIT_KEYS}
    rest = {key: value for key, value in table.items() if key not in head}
    ways = sort_name, sort_name, schema.boolean, step_name, step_name
    how = read_table(head, dict(zip(EDIT_KEYS, ways, strict=True)))
    for one, other in (("new", "replace"), ("before", "after")):
        if one in how and other in how:
            raise Fault((other,), f"give either this or {one}")
    if "remove" in how:
        if len(table) > 1 or not how["remove"]:
            raise Fault(("remove",), "write `remove = true` with no other key, or leave it out")
        gone = named("step", battle._removed).get(typed) if step_name.get(typed) is None else None
        battle.remove(name := gone or step_name(typed))
        return name
    name = _new_name(typed, step_name) if "new" in how else _old_name(battle, typed, step_name)
    old = None if how.keys() & {"new", "replace"} else battle[name]
    step = _step(builder, words, sort_of(old) if old else how.get("new") or how["replace"], rest, old)
    _put(battle, name, step, {key: how[key] for key in ("before", "after") if key in how})
    return name


def _new_name(typed: str, steps: Names[str]) -> str:
    if taken := next((name for name in steps.exact if fold(name) == fold(typed)), None):
        raise Fault(("new",), f"the battle already has the step {taken}; choose another name, or write `replace`")
    if len(steps.exact) >= MOST_STEPS:
        raise RulesError(f"a battle may have at most {MOST_STEPS} steps")
    return schema.label_key(typed)


def _old_name(battle: Lineup[Any], typed: str, steps: Names[str]) -> str:
    if name := steps.get(typed):
        return name
    if gone := named("step", battle._removed).get(typed):
        raise RulesError(f"{battle._removed[gone].name} removed this step")
    raise RulesError(f'unknown step.{steps.hint(typed)} A new step needs the key `new`, as in new = "volley".')


def _put(battle: Lineup[Any], name: str, step: Step, place: dict[str, Any]) -> None:
    if name in place.values():
        raise Fault((*place,), "it names the step itself")
    if name in battle and not place:
        battle.replace(name, step)
        return
    ordered = [entry.name for entry in battle if not isinstance(entry.item, STANDING)]
    if ordered and not place and not isinstance(step, STANDING):
        raise RulesError(f"say when it comes, with `before` or `after` one of: {', '.join(ordered)}")
    if name in battle:
        battle.remove(name)
    if name not in battle:  # it stays if its rule overrides this one
        battle.add(name, step, **place)


def _settings(builder: RulesBuilder, words: Words, sort: str, table: Mapping[str, Any]) -> dict[str, Any]:
    own = named("key", keys_of(sort))
    for key in table:
        others = [other for other in SORTS if named("key", keys_of(other)).get(key)] if own.get(key) is None else []
        if others:
            raise Fault((key,), f"it is a key of {', '.join(others[:3])}; {sort} takes: {', '.join(own.exact)}")
        if own.get(key) is None:
            raise Fault((key,), f"unknown key.{named('key', [*own.exact, *EDIT_KEYS]).hint(key)}")
    steps = [entry.item for battle in builder._lineups["battle"].values() for entry in battle]
    left_with = {"submerged", *(step.flag for step in steps if isinstance(step, Leave))}
    exits = [flag for flag in builder._flags if flag in left_with]
    phases = [entry.name for entry in (*builder.opening, *builder.phases)]
    decisions = [*_BATTLE_WORDS, *phases, *builder._lineups["decision"]]
    return read_table(table, readers(sort, words, decisions, exits))


def _means_ships(builder: RulesBuilder, units: Units) -> bool:
    leaves = builder._data.leaves
    return any(
        each._flag == "offshore"
        or each._having == "bombard"
        or "sea" in (each._domain, *(leaves["units", name, "domain"] for name in each._types))
        for each in selectors(units)
    )


def _step(builder: RulesBuilder, words: Words, sort: str, table: Mapping[str, Any], old: Step | None) -> Step:
    given = _settings(builder, words, sort, table)
    left_out, unless = given.pop("except", None), given.pop("unless", None)
    if missing := [key for key in required_keys(sort) if key not in given and not old]:
        raise RulesError(f"{sort} needs the key `{missing[0]}`")
    step = replace(old, **given) if old else SORTS[sort](**given)
    units = step.units
    if "units" in given or not old:
        # Nobody means ships that only came to bombard to fire in every round, or units with no way back to retreat.
        if isinstance(step, Volley) and not _means_ships(builder, units):
            units &= ~Units(flag="offshore")
        elif isinstance(step, Retreat):
            units &= ~Units(flag="cornered")
    return replace(
        step, units=units & ~left_out if left_out else units, when=step.when & ~unless if unless else step.when
    )
