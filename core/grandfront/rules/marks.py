"""Marks that say where a figure comes from, as in `ours.attack = 3`."""

from collections.abc import Collection, Mapping
from typing import Any

from grandfront.rules.names import fold

MARKS = ("sourced", "ours")


def by_mark(data: Mapping[str, Any], sections: Collection[str], marks: Collection[str]) -> dict[str, dict[str, Any]]:
    """Split data by its marks, with "" for none. A mark stands at the top, or inside an entry of one of `sections`."""
    parts: dict[str, dict[str, Any]] = {"": {}}
    for key, table in data.items():
        if key in marks and isinstance(table, Mapping):
            for inner, value in table.items():
                _put(parts.setdefault(key, {}), inner, value)
        elif fold(str(key)).removesuffix("s") + "s" in sections and isinstance(table, Mapping):
            entries = parts[""][key] = {}
            for name, fields in table.items():
                entries[name] = fields
                if isinstance(fields, Mapping) and not fields.keys().isdisjoint(marks):
                    marked = {mark: fields[mark] for mark in marks if isinstance(fields.get(mark), Mapping)}
                    entries[name] = {field: value for field, value in fields.items() if field not in marked}
                    for mark, inner in marked.items():
                        _put(parts.setdefault(mark, {}), key, {name: inner})
        else:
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
