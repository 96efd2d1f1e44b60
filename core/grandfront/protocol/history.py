"""A game with its past: what each step brought about, and whether a player may take it back."""

from typing import NamedTuple

from grandfront.engine.actions import Action
from grandfront.engine.events import Event, plain
from grandfront.errors import SaveError
from grandfront.kernels.position.buffer import filled_keys
from grandfront.play.game import Game
from grandfront.support.names import whole_number


class Record(NamedTuple):
    """`settled` says why the step is past a player's undoing, if it is."""

    power: str | None = None
    action: Action | None = None
    events: tuple[Event, ...] = ()
    settled: str = ""
    logged: Action | None = None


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
        """It has no power, and only what was `logged`, where a save's log no longer fits the rules."""
        if step < self._unknown:
            self._recover()
        return self._records[step]

    def _recover(self) -> None:
        records: dict[int, Record] = {}
        openings: dict[int, tuple[Event, ...]] = {}
        previous = None

        def watch(game: Game) -> None:
            nonlocal previous
            if game._checkpoints and game._last is None:
                openings[game._length] = game.events
            else:
                records[game._length] = _record(previous, game)
            previous = game.copy()

        log = [None, *self.game.log]
        starts = [0, *(each.step + 1 for each in self.game._checkpoints)]
        game = self.game._replay(watch)
        for end, events in openings.items():
            # What the replay told since the checkpoint before may never have happened.
            for step in range(max(start for start in starts if start <= end), end + 1):
                records[step] = Record(events=events if step == end else (), logged=log[step])
        self.game, self._records, self._unknown = game, [records[step] for step in range(len(log))], 0

    def check_reachable(self, step: int) -> None:
        """Refuse an earlier step that the game cannot go back to."""
        self.record(step + 1)
        if not self._unknown and step < len(self.game._opened_log):
            raise SaveError("the save's log no longer fits the rules, so the game cannot go back before it was opened")

    def at(self, step: int) -> Game:
        """The game as it stood. It is not to be changed."""
        if whole_number(step, "the step", 0, self.step) == self.step:
            return self.game
        self.check_reachable(step)
        if self._cursor is None or abs(self._cursor._length - step) > self.step - step:
            self._cursor = self.game.copy()
        while self._cursor._length > step:
            self._cursor.pop()
        self._cursor._origin = self.game._origin  # to go forward with the dice that were really rolled
        while self._cursor._length < step:
            self._cursor.push(self._records[self._cursor._length + 1].action or {})
        return self._cursor

    def rewind(self, step: int) -> None:
        game = self.at(step).copy()
        game._origin = self.game._origin.cut_to(step)  # it has any dice that were supplied since
        self.game, self._cursor = game, None
        del self._records[step + 1 :]
        self.revision += 1

    def add_dice(self, dice: list[int]) -> None:
        self.game.add_dice(dice)
        self._cursor = None
