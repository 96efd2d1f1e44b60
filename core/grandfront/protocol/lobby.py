"""A server's games and seats, by id; which of the games are in memory; and the rulesets that it has loaded."""

import json
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from threading import Lock
from typing import Any

from grandfront.engine.core_slots import foundation
from grandfront.errors import GrandfrontError
from grandfront.odds.options import check_keywords
from grandfront.play.game import Game
from grandfront.play.rules import Rules
from grandfront.play.saves import RULESETS_KEPT, Rulesets
from grandfront.protocol.faults import Code, Fault
from grandfront.protocol.history import History, Settings
from grandfront.protocol.seats import Handle
from grandfront.protocol.store import Store
from grandfront.protocol.table import Table
from grandfront.rules.ruleset import Ruleset, read_request
from grandfront.support.files import TomlText
from grandfront.support.names import brief, listed

MOST_GAMES = 1000
MOST_STORED_GAMES = 100_000
MOST_SEATS = 1000
MOST_LOADED = 64
IDLE_SECONDS = 600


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


def _new_id() -> str:
    return secrets.token_urlsafe(16)


class Lobby:
    def __init__(self, store: Store) -> None:
        self.store, self._load = store, lru_cache(RULESETS_KEPT)(_load)
        self.saved_rules = Rulesets()
        self._load_game = partial(History.load, store, rulesets=self.saved_rules)
        self._lock = Lock()  # for the count of games and for `_loaded`; never held while a game is worked on
        self._loaded: dict[str, Table] = {}  # the one that was used last comes last
        self._handles = {
            id: Handle(Table(id, self._load_game, summary["revision"])) for id, summary in store.summaries().items()
        }
        self._games = len(self._handles)
        for id, game, powers in store.seats():
            self._admit(id, self._handles[game].table, tuple(powers))

    def rules(self, game: str | int | dict[str, Any], variants: Any, without: Any, options: Any) -> Rules:
        named = game if isinstance(game, dict) else str(game)
        return self._load(json.dumps([named, variants or [], without or [], options or {}]))

    def __contains__(self, id: str) -> bool:
        return id in self._handles

    def __getitem__(self, id: str) -> Handle:
        if (handle := self._handles.get(id)) is None:
            raise Fault(Code.UNKNOWN_ID, f"no open game or seat has the id {brief(id)}")
        return handle

    @contextmanager
    def holding(self, id: str) -> Iterator[Handle]:
        """Keep other requests off one game."""
        table = self[id].table
        with table.lock:
            try:
                yield self[id]  # it may have been closed meanwhile
            finally:
                self._note_use(table)

    def _note_use(self, table: Table) -> None:
        with self._lock:
            self._loaded.pop(table.id, None)
            if self.store.path and table.id in self._handles:
                self._loaded[table.id], table.last_used = table, time.monotonic()
        if len(self._loaded) > MOST_LOADED:
            self.unload_idle()

    def unload_idle(self) -> None:
        """Drop from memory the games that have been idle for long, and the longest idle of any that are too many."""
        with self._lock:
            for table in list(self._loaded.values()):
                if len(self._loaded) <= MOST_LOADED and time.monotonic() - table.last_used < IDLE_SECONDS:
                    break
                if table.lock.acquire(blocking=False):
                    self._loaded.pop(table.id).unload()
                    table.lock.release()

    def add_game(self, rules: Rules, game: Game, settings: Settings) -> Table:
        table, most = Table(_new_id(), self._load_game), MOST_STORED_GAMES if self.store.path else MOST_GAMES
        with self._lock:
            if self._games >= most:
                raise Fault(Code.TOO_MANY, f"{most:,} games are open; close one first")
            self._games += 1
        try:
            table.rules, table.history = rules, History.begin(self.store, table.id, game, settings)
        except BaseException:
            with self._lock:
                self._games -= 1
            raise
        self._handles[table.id] = Handle(table)
        return table

    def _admit(self, id: str, table: Table, powers: tuple[str, ...]) -> None:
        self._handles[id], table.seats[id] = Handle(table, powers), powers

    def add_seat(self, table: Table, powers: tuple[str, ...]) -> str:
        if len(table.seats) >= MOST_SEATS:
            raise Fault(Code.TOO_MANY, f"this game has {MOST_SEATS:,} seats; close one first")
        self.store.add_seat(id := _new_id(), table.id, powers)
        self._admit(id, table, powers)
        return id

    def close(self, id: str) -> None:
        table = self[id].table
        if id == table.id:
            self.store.remove_game(id)
            with self._lock:
                self._games -= 1
        else:
            self.store.remove_seat(id)
        for each in [id, *table.seats] if id == table.id else [id]:
            table.seats.pop(each, None)
            del self._handles[each]
        table.announce()
