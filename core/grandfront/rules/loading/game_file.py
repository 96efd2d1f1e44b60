"""Reads a game file: a board, powers and units of its own, on the rules of an installed game."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from grandfront.errors import RulesError, UnknownName
from grandfront.rules.data import schema
from grandfront.rules.loading.discovery import Source, find, installed_source, split_heading
from grandfront.support.files import TomlText
from grandfront.support.names import brief


def _game_name(value: Any) -> str:
    """`1942` may come without its quotes."""
    return brief(value) if type(value) is int else schema.text(value)


_HEADING = schema.Fields(
    format=schema.format_version,
    based_on=_game_name,
    name=lambda value: schema.label_key(_game_name(value)),
    summary=schema.text,
    credit=schema.text,
    without=schema.texts,
    options=schema.Each(schema.label_key, schema.anything),
    outlines=schema.anything,
)


class GameFile(NamedTuple):
    toml: TomlText
    base: Source
    name: str
    summary: str
    credit: str
    without: tuple[str, ...]
    options: dict[str, Any]
    outlines: Any  # checked later, against the board
    data: dict[str, Any]


def _read(toml: TomlText) -> GameFile:
    label, document = toml.label, toml.parse()
    heading, data = split_heading(document, _HEADING, label, ())
    if "based_on" not in heading:
        problem = 'a game file names the installed game whose rules it uses, as in based_on = "revised"'
        raise RulesError(f"{label}: the key based_on is missing: {problem}" if document else f"{label}: it is empty")
    with schema.located(label, ("based_on",)):
        base = installed_source(find("game", heading["based_on"]))
    return GameFile(
        toml,
        base,
        name=heading.get("name") or Path(label).stem,
        summary=heading.get("summary", f"A game on the rules of {base.name}."),
        credit=heading.get("credit", ""),
        without=heading.get("without", ()),
        options=heading.get("options", {}),
        outlines=heading.get("outlines"),
        data=data,
    )


def find_game(request: Any, paths: bool) -> tuple[Source, GameFile | None]:
    """The installed game whose rules apply, and the game file if one is meant. Without `paths`, no name is a file's."""
    if paths and (isinstance(request, os.PathLike) or (isinstance(request, str) and request.lower().endswith(".toml"))):
        request = TomlText.read(request)
    if not isinstance(request, TomlText):
        try:
            return installed_source(find("game", request)), None
        except UnknownName:
            if not (paths and isinstance(request, str) and os.path.isfile(request)):
                raise
            request = TomlText.read(request)
    file = _read(request)
    return file.base, file


def heading_keys() -> list[str]:
    return list(_HEADING.shapes)
