"""A server's open games and seats, by id, and the rulesets that it has loaded."""

import json
import secrets
from functools import lru_cache
from typing import Any

from grandfront.engine.core_slots import foundation
from grandfront.errors import GrandfrontError
from grandfront.odds.options import check_keywords
from grandfront.play.rules import Rules
from grandfront.protocol.faults import Code, Fault
from grandfront.protocol.seats import Handle, Table
from grandfront.rules.ruleset import Ruleset, read_request
from grandfront.support.files import TomlText
from grandfront.support.names import brief, listed

MOST_GAMES = 1000
MOST_SEATS = 1000
_RULESETS_KEPT = 16


def _name_or_text(given: Any, kind: str, unnamed: str) -> str | TomlText:
    if isinstance(given, str):
        return given
    if isinstance(given, dict):
        check_keywords(given, ("toml", "file"), f"key of a {kind}")
        text, file = given.get("toml"), given.get("file") or unnamed
        if isinstance(text, str) and isinstance(file, str):
            return TomlText.typed(file, text)
    raise GrandfrontError(f'a {kind} is an installed name, or {{"toml": TEXT}}, not {brief(given)}')


def _load(request: str) -> Rules:
    game, variants, without, options = json.loads(request)
    game, numbered = _name_or_text(game, "game", "game.toml"), enumerate(listed(variants, "variants"), 1)
    wanted = [_name_or_text(each, "variant", f"variant-{number}.toml") for number, each in numbered]
    return Rules(Ruleset(read_request(game, wanted, listed(without, "without"), options, paths=False), foundation))


class Lobby:
    def __init__(self) -> None:
        self._handles: dict[str, Handle] = {}
        self._games = 0
        self._load = lru_cache(_RULESETS_KEPT)(_load)

    def rules(self, game: str | int | dict[str, Any], variants: Any, without: Any, options: Any) -> Rules:
        named = game if isinstance(game, dict) else str(game)
        return self._load(json.dumps([named, variants or [], without or [], options or {}]))

    def __getitem__(self, id: str) -> Handle:
        if id not in self._handles:
            raise Fault(Code.UNKNOWN_ID, f"no open game or seat has the id {brief(id)}")
        return self._handles[id]

    def _admit(self, handle: Handle) -> str:
        id = secrets.token_urlsafe(16)
        self._handles[id] = handle
        handle.table.ids.add(id)
        return id

    def add_game(self, table: Table) -> str:
        if self._games >= MOST_GAMES:
            raise Fault(Code.TOO_MANY, f"{MOST_GAMES:,} games are open; close one first")
        self._games += 1
        return self._admit(Handle(table))

    def add_seat(self, table: Table, powers: tuple[str, ...]) -> str:
        if len(table.ids) > MOST_SEATS:
            raise Fault(Code.TOO_MANY, f"this game has {MOST_SEATS:,} seats; close one first")
        return self._admit(Handle(table, powers))

    def close(self, id: str) -> None:
        handle = self[id]
        self._games -= handle.powers is None
        for each in list(handle.table.ids) if handle.powers is None else [id]:
            handle.table.ids.remove(each)
            del self._handles[each]
