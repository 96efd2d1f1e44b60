"""One game on a server. It is in memory only while it is in use."""

import time
from collections.abc import Callable, Iterator
from itertools import islice
from threading import RLock
from typing import Any

from grandfront.errors import GrandfrontError
from grandfront.lab.seats import Seats
from grandfront.play.game import Game
from grandfront.play.rules import Rules
from grandfront.play.standing_orders import StandingOrders
from grandfront.protocol.history import History, Settings
from grandfront.protocol.records import Record, record_of
from grandfront.rules.loading.discovery import find
from grandfront.rules.world import World

_MOST_ANSWERS = 200  # in a row, in case a variant's question can be asked for ever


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
            if self._history.revision != self.revision:
                self.announce()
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

    def play(self, act: Callable[[Game], object]) -> list[Record]:
        """`act` takes one action, on a copy of the game. Its record comes first, and then any of standing orders."""
        before = self.history.game
        act(after := before.copy())
        return self._advance([(after, record_of(before, after))], self.history.settings)

    def _advance(self, played: list[tuple[Game, Record]], settings: Settings) -> list[Record]:
        """What standing orders answer is committed with what led to it, so no kill can leave it unanswered."""
        played += islice(
            self._standing_answers(played[-1][0] if played else self.history.game, settings), _MOST_ANSWERS
        )
        self.history.advance(played, settings)
        for _, record in played:
            if record.standing:
                self._bots.pop(record.power or "", None)
        self.announce()
        return [record for _, record in played]

    def _standing_answers(self, game: Game, settings: Settings) -> Iterator[tuple[Game, Record]]:
        while game.decision and (power := game.decision.power) in settings.orders and power not in settings.bots:
            try:
                action = StandingOrders(self.rules, settings.orders[power]).answer(game.view(power))
                if action is None:
                    return
                before, game = game, game.copy()
                game.push(action)
            except GrandfrontError:  # as when real dice are needed; the player is then asked
                return
            yield game, record_of(before, game)._replace(standing=True)

    def amend(self, act: Callable[[Game], object]) -> None:
        """`act` changes a copy of the game, but neither its step nor its position."""
        act(after := self.history.game.copy())
        self.history.amend(after)
        self.announce()

    def configure(self, settings: Settings) -> list[Record]:
        return self._advance([], settings)

    def push(self, action: Any, dice: list[int] | None = None) -> list[Record]:
        """`dice` are supplied only if the action goes through."""

        def act(game: Game) -> None:
            if dice:
                game.add_dice(dice)
            game.push(action)

        records = self.play(act)
        if (power := records[0].power) is None:  # after an edit, no bot's plans hold
            self._bots.clear()
        self._bots.pop(power or "", None)  # its bot's plans no longer hold
        return records

    def play_bot(self, power: str, name: str) -> list[Record]:
        """A bot that fails is dropped, since it would take its action to have been played."""
        seated, bot = self._bots.pop(power, (None, None))
        if bot is None or seated != name:
            bot = Seats({power: find("bot", name).name})  # only an installed one: never a path
        records = self.play(bot.move)
        self._bots[power] = name, bot
        return records

    def rewind(self, step: int) -> None:
        self.history.rewind(step)
        self._bots.clear()
        self.announce()
