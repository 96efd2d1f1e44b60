"""Writes a game file's TOML, laid out for people to edit."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import tomlkit
from tomlkit.items import Item

_ONE_TABLE_EACH = ("powers", "spaces", "canals")
_ONE_LINE_EACH = ("sides", "units")


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _inline(value: Any) -> Item:
    """A value that is written on one line. Lists hold only names and outlines, which are printable already."""
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update({printable(key): _inline(each) for key, each in value.items()})
        return table
    return tomlkit.item(printable(value) if isinstance(value, str) else value)


def _pairs(entries: Mapping[str, Any]) -> Iterator[str]:
    return (
        f"{tomlkit.key(printable(key)).as_string()} = {_inline(value).as_string()}" for key, value in entries.items()
    )


def _table(entries: Mapping[str, Any], *path: str) -> list[str]:
    return ["", f"[{tomlkit.key(map(printable, path)).as_string()}]", *_pairs(entries)]


def _comments(notes: Iterable[str]) -> Iterator[str]:
    for note in notes:
        yield from textwrap.wrap(note, 120, initial_indent="# - ", subsequent_indent="#   ", break_on_hyphens=False)


def game_file(game: Mapping[str, Any], notes: list[str]) -> str:
    """tomlkit writes each key and value. One tomlkit document would take time by the square of the number of spaces."""
    lines = ["# Ignored or approximated in the import:", *_comments(notes), ""] if notes else []
    tables = (*_ONE_LINE_EACH, *_ONE_TABLE_EACH, "outlines")
    lines += _pairs({key: value for key, value in game.items() if value and key not in tables})
    for section, entries in game.items():
        if entries and section in _ONE_LINE_EACH:
            lines += _table(entries, section)
        for name, entry in entries.items() if section in _ONE_TABLE_EACH else ():
            lines += _table(entry, section, name)
    if outlines := game["outlines"]:
        lines += _table({key: value for key, value in outlines.items() if key != "spaces"}, "outlines")
        lines += _table(outlines["spaces"], "outlines", "spaces")
    return "\n".join(lines) + "\n"
