"""One game on a server. It is in memory only while it is in use."""

import time
from collections.abc import Callable
from threading import RLock
from typing import Any

from grandfront.lab.seats import Seats
from grandfront.play.game import Game
from grandfront.play.rules import Rules
from grandfront.protocol.history import History, Settings
from grandfront.protocol.records import Record, record_of
from grandfront.rules.loading.discovery import find
from grandfront.rules.world import World


class Table:
    """Whoever reads or changes the game holds `lock`. `watchers` are called after each change."""

    def __init__(self, id: str, load: Callable[[str], History], revision: int = 0) -> None:
        self.id, self.revision, self._load = id, revision, load
        self.lock, self.last_used = RLock(), time.monotonic()
        self.seats: dict[str, tuple[str, ...]] = {}
        self.watchers: set[Callable[[], object]] = set()
        self._history: History | None = None
        self._rules: Rules | None = None
        self._bots: dict[str, tuple[str, Seats]] = {}

    @property
    def history(self) -> History:
        if self._history is None:
            self._history = self._load(self.id)
        return self._history

    @history.setter
    def history(self, history: History) -> None:
        self._history = history

    @property
    def rules(self) -> Rules:
        if self._rules is None:
            self._rules = Rules(self.history.game._state.rules)
        return self._rules

    @rules.setter
    def rules(self, rules: Rules) -> None:
        self._rules = rules

    @property
    def world(self) -> World:
        return self.history.game._state.world

    def unload(self) -> None:
        self._history, self._rules, self._bots = None, None, {}

    def announce(self) -> None:
        if self._history:
            self.revision = self._history.revision
        for watcher in tuple(self.watchers):
            watcher()

    def play(self, act: Callable[[Game], object]) -> Record:
        """`act` takes one action, on a copy of the game."""
        before = self.history.game
        act(after := before.copy())
        self.history.advance([(after, record := record_of(before, after))])
        self.announce()
        return record

    def amend(self, act: Callable[[Game], object]) -> None:
        """`act` changes a copy of the game, but neither its step nor its position."""
        act(after := self.history.game.copy())
        self.history.amend(after)
        self.announce()

    def configure(self, settings: Settings) -> None:
        self.history.advance([], settings)
        self.announce()

    def push(self, action: Any, dice: list[int] | None = None) -> Record:
        """`dice` are supplied only if the action goes through."""

        def act(game: Game) -> None:
            if dice:
                game.add_dice(dice)
            game.push(action)

        record = self.play(act)
        if record.power is None:  # after an edit, no bot's plans hold
            self._bots.clear()
        self._bots.pop(record.power or "", None)  # its bot's plans no longer hold
        return record

    def play_bot(self, power: str, name: str) -> Record:
        """A bot that fails is dropped, since it would take its action to have been played."""
        seated, bot = self._bots.pop(power, (None, None))
        if bot is None or seated != name:
            bot = Seats({power: find("bot", name).name})  # only an installed one: never a path
        record = self.play(bot.move)
        self._bots[power] = name, bot
        return record

    def rewind(self, step: int) -> None:
        self.history.rewind(step)
        self._bots.clear()
        self.announce()
