"""Writes a game file's TOML, laid out for people to edit."""

import json
import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

_ONE_TABLE_EACH = ("powers", "spaces", "canals")
_ONE_LINE_EACH = ("stats", "sides", "units")


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _value(name)


def _value(value: Any) -> str:
    if isinstance(value, Mapping):
        return f"{{ {', '.join(_pairs(value))} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    return json.dumps(printable(value) if isinstance(value, str) else value, ensure_ascii=False)


def _pairs(table: Mapping[str, Any]) -> Iterator[str]:
    return (f"{_key(key)} = {_value(value)}" for key, value in table.items())


def _comments(notes: Iterable[str]) -> Iterator[str]:
    for note in notes:
        yield from textwrap.wrap(note, 120, initial_indent="# - ", subsequent_indent="#   ", break_on_hyphens=False)


def game_file(game: Mapping[str, Any], notes: list[str]) -> str:
    lines = ["# Ignored or approximated in the import:", *_comments(notes), ""] if notes else []
    tables = (*_ONE_LINE_EACH, *_ONE_TABLE_EACH, "outlines")
    lines += _pairs({key: value for key, value in game.items() if value and key not in tables})
    for section, entries in game.items():
        if entries and section in _ONE_LINE_EACH:
            lines += ["", f"[{section}]", *_pairs(entries)]
        for name, entry in entries.items() if section in _ONE_TABLE_EACH else ():
            lines += ["", f"[{section}.{_key(name)}]", *_pairs(entry)]
    if outlines := game["outlines"]:
        lines += ["", "[outlines]", *_pairs({key: value for key, value in outlines.items() if key != "spaces"})]
        lines += ["", "[outlines.spaces]", *_pairs(outlines["spaces"])]
    return "\n".join(lines) + "\n"
