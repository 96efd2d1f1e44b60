"""A game with its past, as it was played. Every change goes through `History._commit`, and so into the store.

The store holds a save of the game at some step, and a record and a position for each step. So nothing is played again
to load a game or to look back in it, and a rule that is corrected later changes neither.
"""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from grandfront.engine.actions import Action
from grandfront.errors import GrandfrontError, SaveError
from grandfront.play import saves
from grandfront.play.checkpoints import packages_of
from grandfront.play.game import Game, resume
from grandfront.play.origin import Origin
from grandfront.play.summaries import TurnSummary, summarize
from grandfront.protocol import positions
from grandfront.protocol.records import Record, record_of
from grandfront.protocol.store import Change, StepRow, Store
from grandfront.support.names import whole_number

Json = dict[str, Any]
_LABEL = "the stored game cannot go on"


class Settings(NamedTuple):
    """What is kept with a game, but is no part of it. `bots` and `orders` are by power; `notes` is the frontend's."""

    free_undo: bool = False
    bots: Mapping[str, str] = {}
    notes: Mapping[str, Any] = {}
    orders: Mapping[str, Json] = {}


class _Past(NamedTuple):
    """A game from a save has no records up to step `opened`, until someone asks and its log is played again.

    If the log then no longer fits the rules, the game cannot go back before step `first`.
    """

    opened: int = 0
    first: int = 0


class History:
    """`game` is never changed, only replaced, so a request may go on reading one that it has taken."""

    def __init__(self, store: Store, id: str, game: Game, settings: Settings) -> None:
        self._store, self._id = store, id
        self.game, self.settings, self.revision = game, settings, 0
        self._past = _Past()
        self._position: Json | None = None  # as stored for the last step
        self._saved_origin: Origin | None = None  # while the stored save will do

    @classmethod
    def begin(cls, store: Store, id: str, game: Game, settings: Settings) -> "History":
        history = cls(store, id, game, settings)
        position = positions.keyed(game._state)
        first = {game._length: StepRow.of(record_of(None, game).to_json(), True, position)}
        history._commit(game, steps=first, position=position, past=_Past(opened=game._length))
        return history

    @classmethod
    def load(cls, store: Store, id: str, rulesets: saves.Rulesets) -> "History":
        stored = store.game(id)
        saved, step = saves.from_text(stored.save or "", _LABEL, rulesets), stored.summary["step"]
        records = [Record.from_json(each) for each in store.records(id, len(saved.log), step)]
        position = positions.decode(store.positions(id, step))
        log = [*saved.log, *(record.action for record in records[1:] if record.action is not None)]
        game = _resumed(saved._replace(log=log), position, records[-1])
        history = cls(store, id, game, Settings(**stored.settings))
        history.revision, history._past = stored.summary["revision"], _Past(*stored.summary["past"])
        history._position = position
        if saved.packages == packages_of(game._state.rules):  # or else a new save must mark where the version changed
            history._saved_origin = game._origin
        if (now := positions.keyed(game._state)) != position:
            # Corrected rules no longer pause there. What they went on to do is added to the last step.
            row = StepRow.of(records[-1]._replace(events=game.events).to_json(), True, now)
            history._saved_origin = None
            history._commit(game, changes=1, steps={step: row}, position=now)
        return history

    @property
    def step(self) -> int:
        return self.game._length

    def _commit(
        self,
        game: Game,
        *,
        changes: int = 0,
        steps: Mapping[int, StepRow] = {},
        position: Json | None = None,
        settings: Settings | None = None,
        past: _Past | None = None,
    ) -> None:
        """Write the new state of things, and only then take it up. If the store fails, nothing has changed."""
        settings, past, revision = settings or self.settings, past or self._past, self.revision + changes
        is_saved = game._origin is self._saved_origin and game._length >= self.step and past == self._past
        save = None if is_saved else saves.to_text(game._saved())
        summary = _summary(game) | {"revision": revision, "past": past}
        self._store.write(self._id, Change(summary, settings._asdict(), save, steps))
        self.game, self.settings, self.revision, self._past = game, settings, revision, past
        self._position, self._saved_origin = position or self._position, game._origin

    def advance(self, played: Sequence[tuple[Game, Record]], settings: Settings | None = None) -> None:
        """Take up copies of the game, each one action further on than the last."""
        game, position, steps = self.game, self._position, {}
        for game, record in played:
            before, position = position, positions.keyed(game._state)
            steps[game._length] = StepRow.of(record.to_json(), *positions.encode(game._length, before, position))
        self._commit(game, changes=len(played), steps=steps, position=position, settings=settings)

    def amend(self, game: Game) -> None:
        """Take up a copy of the game at the same step and position, such as one with more dice."""
        self._commit(game)

    def rewind(self, step: int) -> None:
        self.check_reachable(step)
        if step < len(self.game._opened_log):
            game = _resumed(self._saved_at(step), self._stored_position(step), self.record(step))
            game._drop_added_dice()
        else:
            game = self.game.copy()
            while game._length > step:
                game.pop()
        self._commit(game, changes=1, position=self._stored_position(step))

    def records(self, first: int, last: int) -> list[Record]:
        if self._past.opened and first <= self._past.opened:
            self._recover()
        return [Record.from_json(each) for each in self._store.records(self._id, first, last)]

    def record(self, step: int) -> Record:
        return self.records(step, step)[0]

    def check_reachable(self, step: int) -> None:
        """Refuse an earlier step that the game cannot go back to."""
        if step < self._past.opened:
            self._recover()
        if step < self._past.first:
            raise SaveError("the save's log no longer fits the rules, so the game cannot go back before it was opened")

    def at(self, step: int) -> Game:
        """The game as it stood, to be looked at."""
        if whole_number(step, "the step", 0, self.step) == self.step:
            return self.game
        self.check_reachable(step)
        origin = self.game._origin
        state = saves.restored(
            origin.start.rules, positions.as_snapshot(self._stored_position(step)), self._packages(step)
        )
        unlisted = [Action()] * step  # only the length of its log is read
        try:
            game = Game(origin, state, unlisted)
            if game._state.to_bytes() == state.to_bytes():
                return game
        except GrandfrontError:
            pass
        return Game(origin, state, unlisted, held=True)  # today's rules would not pause there

    def turns(self, power: str | None) -> list[TurnSummary]:
        """As a power, or else a spectator, knows them. They go back as far as `at` does."""
        steps = [record.events for record in self.records(0, self.step)]
        return summarize(steps[self._past.first :], lambda step: self.at(step).view(power), self._past.first)

    def _stored_position(self, step: int) -> Json:
        return positions.decode(self._store.positions(self._id, step))

    def _packages(self, step: int) -> dict[str, str]:
        """The versions that played a step."""
        later = (each.packages for each in self.game._checkpoints if each.step >= step)
        return next(later, None) or packages_of(self.game._state.rules)

    def _saved_at(self, step: int) -> saves.Saved:
        """It still has the present position."""
        saved = self.game._saved()
        return saved._replace(
            origin=saved.origin.cut_to(step),
            log=saved.log[:step],
            packages=self._packages(step),
            checkpoints=tuple(
                each for each in saved.checkpoints if each.step < step or (each.step == step and each.parting)
            ),
        )

    def _recover(self) -> None:
        """Play the log of the save that was opened, to find the records and positions that it does not hold."""
        last = self._past.opened
        opened = _resumed(self._saved_at(last), self._stored_position(last), Record())
        log, starts = [None, *opened.log], [0, *(each.step + 1 for each in opened._checkpoints)]
        steps: dict[int, StepRow] = {}
        previous, position = None, None

        def watch(game: Game) -> None:
            nonlocal previous, position
            end, before, position = game._length, position, positions.keyed(game._state)
            if game._checkpoints and game._last is None:
                # What the replay told since the checkpoint before may never have happened.
                for step in range(max(start for start in starts if start <= end), end):
                    steps[step] = StepRow.of(Record(logged=log[step]).to_json())
                steps[end] = StepRow.of(Record(events=game.events, logged=log[end]).to_json(), True, position)
            else:
                steps[end] = StepRow.of(record_of(previous, game).to_json(), *positions.encode(end, before, position))
            previous = game.copy()

        replayed, game = opened._replay(watch), self.game.copy()
        if replayed._checkpoints:  # each now says where the log parts, so a later save keeps it
            game._checkpoints = (*replayed._checkpoints, *(each for each in game._checkpoints if each.step > last))
        self._commit(game, steps=steps, past=_Past(first=len(replayed._opened_log)))


def _resumed(saved: saves.Saved, position: Json, record: Record) -> Game:
    with saves.damaged_if_failing(_LABEL):
        state = saves.restored(saved.position.rules, positions.as_snapshot(position), saved.packages)
    game = resume(saved._replace(position=state), _LABEL, None)
    game._events = (*record.events, *game.events)
    return game


def progress(game: Game) -> Json:
    return {"step": game._length, "waiting_for": game.decision.power if game.decision else None}


def _summary(game: Game) -> Json:
    rules = game._state.rules
    return progress(game) | {
        "game": rules.game,
        "variants": [source.name for source in rules.request.variants],
        "round": game.round,
        "winner": game.winner,
        "changed": datetime.now(UTC).isoformat(timespec="milliseconds"),
    }
