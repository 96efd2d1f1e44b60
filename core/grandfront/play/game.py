"""A game: push actions, pop them, copy it, save it."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Unpack

from grandfront.errors import GrandfrontError, IllegalAction, SaveError
from grandfront.play import saves
from grandfront.play.actions import Action
from grandfront.play.events import Event, plain
from grandfront.play.odds import calls
from grandfront.play.positions import MOST_ROUNDS
from grandfront.play.progress import Progress
from grandfront.play.reach import Queries, scout
from grandfront.play.secrecy import advance
from grandfront.play.snapshot import fingerprint, snapshot
from grandfront.play.state import State
from grandfront.play.supply import Supply, read_dice
from grandfront.play.view import View
from grandfront.rules.names import whole_number
from grandfront.rules.odds.keywords import Army, PlayKeywords
from grandfront.rules.odds.result import Odds


class Origin(NamedTuple):
    """All that it takes to play a game again, given its actions."""

    start: State
    supply: Supply
    max_rounds: int


def read_max_rounds(max_rounds: Any) -> int:
    return whole_number(max_rounds, "max_rounds", 1, MOST_ROUNDS)


class Game(Progress):
    """Made by `Rules.new_game` or `open_game`."""

    _view_type = View  # for `Progress`

    def __init__(self, origin: Origin, position: State | None = None, log: Iterable[Action] = ()) -> None:
        self._origin = origin
        self._opened_log = tuple(log)  # actions from before the save, which have no undo records yet
        self._last = None
        self._length = len(self._opened_log)
        played = advance(position or origin.start, origin.supply, origin.max_rounds)
        opening = origin.start.events if position is None else ()
        self._adopt(played.state, played.question, (*opening, *played.state.events))

    def __repr__(self) -> str:
        return f"<Game of {self._state.rules.game}, round {self.round}: {self._decision or 'over'}>"

    @property
    def events(self) -> tuple[Event, ...]:
        """What the last action brought about."""
        return self._events

    @property
    def round(self) -> int:
        return min(self._state["round"], self.max_rounds) if self._decision is None else self._state["round"]

    @property
    def max_rounds(self) -> int:
        return self._origin.max_rounds

    @property
    def seed(self) -> int | None:
        return self._origin.supply.seed

    @property
    def winner(self) -> str | None:
        return plain(self._state["winner"])

    @property
    def leader(self) -> str | None:
        """The side with the most territory value, or None if that is a tie."""
        state = self._state
        worth = dict.fromkeys(state.world.contenders, 0)
        for power in (power for power in state.world.powers if power.side in worth):
            worth[power.side] += sum(state["value", space] for space in state.territories(power))
        best = [side for side, value in worth.items() if value == max(worth.values())]
        return best[0].name if len(best) == 1 else None

    @property
    def log(self) -> list[Action]:
        """Every action so far."""
        recent, step = [], self._last
        while step:
            recent.append(step.action)
            step = step.earlier
        return [Action(plain(action)) for action in (*self._opened_log, *reversed(recent))]

    def pop(self) -> Action:
        """Take back the last action, and return it."""
        if self._last is None and self._opened_log:
            self._become(self._replayed())
        if self._last is None:
            raise GrandfrontError("there is no action to undo")
        step, state = self._last, self._state.copy()
        state.revert(step.undo)
        state.refresh_tables()
        self._last, self._length = step.earlier, self._length - 1
        self._adopt(state, step.question, step.events)
        return Action(plain(step.action))

    def _replayed(self, watch: Callable[["Game"], None] = lambda game: None) -> "Game":
        """The game played again from its log, which must lead to this position."""
        game = Game(self._origin)
        watch(game)
        for number, action in enumerate(self.log, 1):
            try:
                game.push(action)
            except IllegalAction as failure:
                raise SaveError(f"the log cannot be replayed: action {number} is refused: {failure}") from None
            watch(game)
        if game.digest() != self.digest():
            raise SaveError("the log cannot be replayed: under these rules it leads to another position")
        return game

    def copy(self) -> "Game":
        """An independent game with the same position, history and coming dice."""
        twin = Game.__new__(Game)
        twin._become(self)
        twin.__dict__.update(self.__dict__)
        return twin

    __copy__ = copy

    def __deepcopy__(self, _memo: Any) -> "Game":
        return self.copy()

    def add_dice(self, dice: Iterable[int]) -> None:
        """Supply further dice, for a game that was started with `dice` and no seed."""
        supply = self._origin.supply
        if supply.seed is not None:
            raise GrandfrontError("this game rolls its own dice; to supply them, start it with dice=[] and no seed")
        supplied = supply.supplied + read_dice(dice, self._state.world.die)
        self._origin = self._origin._replace(supply=Supply(None, supplied))

    def digest(self) -> str:
        """A hash of the position, the same on any machine."""
        return fingerprint(snapshot(self._state))

    def reach(self, space: str, unit: str, *, phase: str | None = None, power: str | None = None) -> Mapping[str, int]:
        """The spaces to which such a unit may be ordered, with the steps to each."""
        return scout(self._state).reach(space, unit, phase, power)

    def reach_many(
        self, queries: Queries, *, phase: str | None = None, power: str | None = None
    ) -> Sequence[Mapping[str, int]]:
        """`reach` for each (space, unit) pair."""
        return scout(self._state).reach_many(queries, phase, power)

    def odds_at(
        self,
        space: str | None = None,
        attack: Army | None = None,
        *,
        attacker: str | None = None,
        raid: bool | None = None,
        **keywords: Unpack[PlayKeywords],
    ) -> Odds:
        """`View.odds_at`, with every secret known."""
        return calls.odds_at(self._state, space, attack, dict(keywords, attacker=attacker, raid=raid))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the game to a file. If that fails, an older file there is left whole."""
        saves.write(path, self._saved())

    def _saved(self) -> saves.Saved:
        origin = self._origin
        return saves.Saved(origin.start, self._state, origin.supply, origin.max_rounds, self.log)


def open_game(path: str | os.PathLike[str], *, max_rounds: int | None = None) -> Game:
    """Carry on from a save, with its round limit or a later one."""
    return resume(saves.read(path), path, max_rounds)


def resume(saved: saves.Saved, label: Any, max_rounds: int | None) -> Game:
    limit = saved.max_rounds if max_rounds is None else read_max_rounds(max_rounds)
    if limit < min(saved.position["round"], saved.max_rounds):
        raise GrandfrontError(f"max_rounds is {limit}, but the game has already passed that round")
    with saves.damaged_if_failing(label):
        return Game(Origin(saved.start, saved.supply, limit), saved.position, saved.log)
