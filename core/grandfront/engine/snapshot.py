"""A position written out by name, so that it survives any renumbering of spaces, units or slots."""

import json
from collections.abc import Mapping
from typing import Any

from grandfront.engine.board_json import units_json
from grandfront.engine.events import plain
from grandfront.engine.state import State
from grandfront.errors import SaveError
from grandfront.kernels.position.buffer import filled_keys
from grandfront.rules.builder import Dimension
from grandfront.rules.ruleset import Ruleset
from grandfront.support.names import MOST_MONEY, brief, whole_number

_UNIT_PLACES = ("origin", "came_from", "target")
_MOST_NUMBER = 2**31 - 1


def slot_json(state: State, name: str) -> Any:
    """A slot's value, or nested tables of its values. Empty cells are left out."""
    tree: dict[str, Any] = {}
    for keys in filled_keys(state, name):
        *parents, last = [name, *map(str, keys)]
        table = tree
        for key in parents:
            table = table.setdefault(key, {})
        table[last] = plain(state[(name, *keys)])
    return tree.get(name)


def lists_json(state: State) -> dict[str, Any]:
    """The lists that are not empty."""
    shape = state.rules.shape
    return {
        name: [
            [
                sorted(shape.flag_names(cell)) if column == "flags" else plain(cell)
                for cell, column in zip(row, spec.columns, strict=True)
            ]
            for row in state.rows(name)
        ]
        for name, spec in shape.lists.items()
        if state.get_list(name)
    }


def snapshot(state: State) -> dict[str, Any]:
    return {
        "slots": {name: value for name in state.rules.shape.slots if (value := slot_json(state, name)) is not None},
        "lists": lists_json(state),
        "units": units_json(state),
    }


def fingerprint(document: Any) -> str:
    import hashlib  # it loads OpenSSL, which `odds` has no use for

    return hashlib.sha256(json.dumps(document, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _member(state: State, dimension: Dimension | None, value: Any) -> Any:
    if dimension in (None, "number"):
        return whole_number(value, "a stored number", -_MOST_NUMBER, _MOST_NUMBER)
    shape = state.rules.shape
    if dimension == "flags":
        if unknown := [flag for flag in value if flag not in shape.flags]:
            raise SaveError(f"these rules have no unit flag {brief(unknown[0])}")
        return state.layout.mask(*value)
    assert dimension is not None
    return shape.finder(dimension)(value)


def restore_slot(state: State, key: tuple[Any, ...], value: Any, most: int | None = None) -> None:
    """Set a slot, or the part of one under `key`. With `most`, its numbers must lie from 0 to that."""
    spec = state.rules.shape.slots[key[0]]
    if len(key) > len(spec.per):
        bounded = most is not None and not spec.holds
        state[key] = whole_number(value, "the value", 0, most or 0) if bounded else _member(state, spec.holds, value)
        return
    if not isinstance(value, Mapping):
        raise SaveError(f"expected a table of names, got {brief(value)}")
    for name, inner in value.items():
        restore_slot(state, (*key, _member(state, spec.per[len(key) - 1], name)), inner, most)


def restore(rules: Ruleset, stored: Mapping[str, Any]) -> State:
    state, world, shape = State.blank(rules), rules.world, rules.shape
    if unknown := (stored["slots"].keys() - shape.slots.keys()) | (stored["lists"].keys() - shape.lists.keys()):
        raise SaveError(f"these rules keep no state called {brief(min(unknown))}")
    for name, value in stored["slots"].items():
        restore_slot(state, (name,), value)
    for name, rows in stored["lists"].items():
        columns = shape.lists[name].columns
        state.set_rows(name, [[_member(state, *cell) for cell in zip(columns, row, strict=True)] for row in rows])
    units = {}
    for entry in stored["units"]:
        number = whole_number(entry["id"], "a unit's id", 1, MOST_MONEY)
        kind, owner, space = world.unit_type(entry["type"]), world.power(entry["owner"]), world.space(entry["space"])
        unit = units[number] = state.create_unit(kind, owner, space, number)
        unit.damage, unit.moved = (whole_number(entry.get(key, 0), key) for key in ("damage", "moved"))
        unit.flags = _member(state, "flags", entry.get("flags", ()))
        for key in entry.keys() & _UNIT_PLACES:
            setattr(unit, key, world.space(entry[key]))
    for entry in stored["units"]:
        if "aboard" in entry:
            units[entry["id"]].aboard = units[entry["aboard"]]
    state.refresh_tables()
    return state
