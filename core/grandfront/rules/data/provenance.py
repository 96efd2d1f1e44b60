"""Marks that say where a figure comes from, as in `ours.attack = 3`."""

from collections.abc import Collection, Mapping
from typing import Any

from grandfront.support.names import fold

MARKS = ("sourced", "ours")


def by_mark(data: Mapping[str, Any], sections: Collection[str], marks: Collection[str]) -> dict[str, dict[str, Any]]:
    """Split data by its marks, with "" for none. A mark stands at the top, or inside an entry of one of `sections`."""
    parts: dict[str, dict[str, Any]] = {"": {}}

    def unmarked(table: Mapping[str, Any], *path: str) -> dict[str, Any]:
        rest = {}
        for key, value in table.items():
            if isinstance(value, Mapping) and fold(str(key)) in marks:
                for step in reversed(path):
                    value = {step: value}
                _put(parts, fold(str(key)), value)
            else:
                rest[key] = value
        return rest

    for key, table in unmarked(data).items():
        if fold(str(key)).removesuffix("s") + "s" in sections and isinstance(table, Mapping):
            table = {
                name: unmarked(entry, key, name) if isinstance(entry, Mapping) else entry
                for name, entry in table.items()
            }
        parts[""][key] = table
    return parts


def _put(table: dict[str, Any], key: str, value: Any) -> None:
    if isinstance(table.get(key), Mapping) and isinstance(value, Mapping):
        table[key] = dict(table[key])
        for inner, member in value.items():
            _put(table[key], inner, member)
    else:
        table[key] = value


def joined(parts: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    """The data again, without its marks."""
    whole: dict[str, Any] = {}
    for part in parts.values():
        for key, table in part.items():
            _put(whole, key, table)
    return whole
