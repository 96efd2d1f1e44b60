"""A game with its past: what each step brought about, and whether a player may take it back."""

from typing import NamedTuple

from grandfront.errors import SaveError
from grandfront.kernels.situation import filled_keys
from grandfront.play.actions import Action
from grandfront.play.events import Event, plain
from grandfront.play.game import Game
from grandfront.rules.names import whole_number


class Record(NamedTuple):
    """`settled` says why the step is past a player's undoing, if it is."""

    power: str | None = None
    action: Action | None = None
    events: tuple[Event, ...] = ()
    settled: str = ""


def _shows_a_secret(before: Game, after: Game, power: str) -> bool:
    """To hear of one's own secret choice is to learn nothing."""
    for event in after.events:
        if event.kind == "reveal" or (power in (event.audience or ()) and event.data.get("power") != power):
            return True
    slots = before._state.rules.shape.secrets
    return any(set(filled_keys(before._state, slot)) - set(filled_keys(after._state, slot)) for slot in slots)


def _record(before: Game | None, after: Game) -> Record:
    if before is None:
        return Record(events=after.events)
    assert before.decision is not None and after._last is not None
    power, settled = before.decision.power, ""
    if after._state.has_drawn:
        settled = "dice have been rolled"
    elif _shows_a_secret(before, after, power):
        settled = "a secret has been shown"
    return Record(power, Action(plain(after._last.action)), after.events, settled)


class History:
    """The past of a game from a save is found, by playing its log again, only if someone asks for it."""

    def __init__(self, game: Game) -> None:
        self.game, self.revision = game, 0
        self._unknown = game._length + 1 if game._length else 0  # so many records are stand-ins
        self._records = [Record()] * self._unknown or [_record(None, game)]
        self._unrecoverable = False
        self._cursor: Game | None = None  # where a replay has got to

    @property
    def step(self) -> int:
        return self.game._length

    def advance(self, after: Game) -> Record:
        """Take up a copy of the game that is one action further on."""
        self._records.append(_record(self.game, after))
        self.game, self.revision = after, self.revision + 1
        return self._records[-1]

    def record(self, step: int) -> Record:
        """It is empty where a save's log no longer fits the rules."""
        if step < self._unknown and not self._unrecoverable:
            self._recover()
        return self._records[step]

    def _recover(self) -> None:
        records: list[Record] = []
        previous = None

        def watch(game: Game) -> None:
            nonlocal previous
            records.append(_record(previous, game))
            previous = game.copy()

        try:
            self.game, self._records, self._unknown = self.game._replayed(watch), records, 0
        except SaveError:
            self._unrecoverable = True

    def at(self, step: int) -> Game:
        """The game as it stood. It is not to be changed."""
        if whole_number(step, "the step", 0, self.step) == self.step:
            return self.game
        self.record(step + 1)
        if step + 1 < self._unknown:
            raise SaveError("the save's log no longer fits the rules, so the game cannot go back before it was opened")
        if self._cursor is None or abs(self._cursor._length - step) > self.step - step:
            self._cursor = self.game.copy()
        while self._cursor._length > step:
            self._cursor.pop()
        while self._cursor._length < step:
            self._cursor.push(self._records[self._cursor._length + 1].action or {})
        return self._cursor

    def rewind(self, step: int) -> None:
        game = self.at(step).copy()
        game._origin = self.game._origin  # it has any dice that were supplied since
        self.game, self._cursor = game, None
        del self._records[step + 1 :]
        self.revision += 1

    def add_dice(self, dice: list[int]) -> None:
        self.game.add_dice(dice)
        self._cursor = None
