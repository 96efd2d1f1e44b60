"""A game: push actions, pop them, copy it, save it."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from threading import RLock
from typing import TYPE_CHECKING, Any, Unpack

from grandfront.engine.actions import Action, Edit, logged
from grandfront.engine.dice import SPARE_DICE, TRIAL_DICE, read_dice, read_seed
from grandfront.engine.events import Event, plain
from grandfront.engine.position_writer import position_of
from grandfront.engine.questions import Question
from grandfront.engine.reach import reach_query
from grandfront.engine.resuming import GO_ON, ask_to_go_on
from grandfront.engine.secrecy import advance, as_asked, as_known, known_to
from grandfront.engine.set_up import MOST_ROUNDS
from grandfront.engine.snapshot import fingerprint, snapshot
from grandfront.engine.state import State
from grandfront.errors import GrandfrontError, IllegalAction, OutOfDice, SaveError
from grandfront.kernels.position.buffer import Undo
from grandfront.odds import api
from grandfront.odds.options import Army, PlayKeywords
from grandfront.odds.result import Odds
from grandfront.play import saves
from grandfront.play.checkpoints import Checkpoint, difference, packages_of
from grandfront.play.decision import Decision
from grandfront.play.origin import Origin
from grandfront.play.pickling import shared_rules
from grandfront.play.standing import production
from grandfront.play.view import View
from grandfront.support.files import MOST_BYTES
from grandfront.support.names import brief, whole_number

if TYPE_CHECKING:
    from grandfront.play.summaries import TurnSummary


@dataclass(slots=True)
class Step:
    """One action of the log, and the way back from it. Copies of a game share their steps."""

    earlier: "Step | None"
    action: Action
    undo: Undo
    question: Question
    events: tuple[Event, ...]


def read_max_rounds(max_rounds: Any) -> int:
    return whole_number(max_rounds, "max_rounds", 1, MOST_ROUNDS)


class Game:
    """Made by `Rules.new_game`, `open_game`, `loads` or `View.sample_game`. Threads' calls take turns."""

    def __init__(
        self,
        origin: Origin,
        position: State | None = None,
        log: Iterable[Action] = (),
        checkpoints: tuple[Checkpoint, ...] = (),
        *,
        held: bool = False,
    ) -> None:
        """The last checkpoint is where it is opened. A game that is `held` there waits to be told to go on."""
        self._lock = RLock()  # held by whatever changes the game, or reads more than one part of it
        self._origin, self._checkpoints = origin, checkpoints
        self._opened_log = tuple(log)  # actions from before the save, which have no undo records yet
        self._last: Step | None = None
        self._length = len(self._opened_log)
        if held and position is not None:
            self._adopt(position.copy(), ask_to_go_on(position), ())
            return
        played = advance(position or origin.start, origin.supply_for(self._length), origin.max_rounds)
        opening = origin.start.events if position is None else ()
        self._adopt(played.state, played.question, (*opening, *played.state.events))

    def _adopt(self, state: State, question: Question | None, events: tuple[Event, ...]) -> None:
        state.supply, state.events = None, []
        state.freeze()
        trial_dice = SPARE_DICE if self.seed == TRIAL_DICE.seed else None
        decision = Decision(*as_asked(state, question, self.max_rounds), trial_dice) if question else None
        self._state, self._question, self._events, self._decision = state, question, events, decision

    def _become(self, other: "Game") -> None:
        """States are frozen, so sharing them is safe."""
        with other._lock:
            vars(self).update(vars(other), _lock=self._lock)

    def __repr__(self) -> str:
        return f"<Game of {self._state.rules.game}, round {self.round}: {self._decision or 'over'}>"

    def _repr_svg_(self) -> str:
        return self.view().to_svg()  # a notebook may be shared, so it shows what a spectator sees

    @property
    def decision(self) -> Decision | None:
        """What must be decided next. None once the game is over."""
        return self._decision

    @property
    def events(self) -> tuple[Event, ...]:
        """What the last action brought about."""
        return self._events

    @property
    def round(self) -> int:
        with self._lock:
            return min(self._state["round"], self.max_rounds) if self._decision is None else self._state["round"]

    @property
    def max_rounds(self) -> int:
        return self._origin.max_rounds

    @property
    def seed(self) -> int | None:
        return self._origin.supply.seed

    @property
    def commitment(self) -> str | None:
        """A hash to publish at the start, for `verify`. It hides the seed. None unless one seed rolls every die."""
        commitment = self._origin.commitment
        return commitment.digest if commitment else None

    @property
    def winner(self) -> str | None:
        return plain(self._state["winner"])

    @property
    def leader(self) -> str | None:
        """The side with the most territory value, or None if that is a tie."""
        worth = production(self._state)
        best = [side for side, value in worth.items() if value == max(worth.values())]
        return best[0] if len(best) == 1 else None

    @property
    def log(self) -> list[Action]:
        """Every action so far."""
        with self._lock:
            recent, opened, step = [], self._opened_log, self._last
        while step:
            recent.append(step.action)
            step = step.earlier
        return [logged(action) for action in (*opened, *reversed(recent))]

    def view(self, power: str | None = None) -> View:
        """The game as a power, or else a spectator, may know it."""
        with self._lock:
            state, decision, events = self._state, self._decision, self._events
        return View(state, None if power is None else state.world.power(power), decision, events, self.max_rounds)

    def push(self, action: str | Mapping[str, Any]) -> list[Event]:
        """Answer the pending decision, and play on to the next. If it raises, nothing has changed."""
        with self._lock:
            before, question, decision = self._state, self._question, self._decision
            if question is None or decision is None:
                raise before.refusal("game-over", "turn-sequence", "the game is over")
            supply = self._origin.supply_for(self._length + 1)
            try:
                if isinstance(action, Edit):
                    from grandfront.engine.editing import play_edit  # late, since `odds` must start fast

                    played = play_edit(before, action["position"], supply, self._origin.max_rounds)
                else:
                    trial = decision._take_trial(action)
                    if trial is None and decision._state is not before:
                        trial = decision._try(action)  # a refusal must follow from what the power knows
                    played = advance(before, supply, self._origin.max_rounds, (question, action), trial)
            except OutOfDice as shortage:
                shortage.action = action
                raise
            step = Step(self._last, played.action, played.state.undo_to(before), question, self._events)
            self._adopt(played.state, played.question, tuple(played.state.events))
            self._last, self._length = step, self._length + 1
            return list(self._events)

    def edit(self, changes: Mapping[str, Any] | str | os.PathLike[str]) -> list[Event]:
        """Correct the position, by the keys of a position file. It is logged like an action, and told to everyone."""
        return self.push(Edit(do="edit", position=changes))

    def pop(self) -> Action:
        """Take back the last action or edit, and return it. Added dice that it leaves unrolled are dropped."""
        with self._lock:
            if self._last is None and self._opened_log:
                self._recover_past()
            if self._last is None:
                raise GrandfrontError("there is no action to undo")
            step, state = self._last, self._state.copy()
            state.revert(step.undo)
            state.refresh_tables()
            self._adopt(state, step.question, step.events)
            self._last, self._length = step.earlier, self._length - 1
            self._origin = self._origin.cut_to(self._length)
            self._drop_added_dice()
            return logged(step.action)

    def _recover_past(self) -> None:
        game = self._replay()
        if game._last is None:
            self._checkpoints = game._checkpoints  # so that a later save keeps this one
            raise SaveError(f"the game cannot go back before it was opened: {game._checkpoints[-1].complaint}")
        self._become(game)

    def _replay(self, watch: Callable[["Game"], None] = lambda game: None) -> "Game":
        """The game played again from its log, and taken up at each checkpoint that the log no longer leads to.

        Those are the checkpoints of the game that is returned, each with its `parting`.
        """
        with self._lock:
            origin, log, goals = self._origin, self.log, self._checkpoints
            if self._last or not goals:
                goals += (Checkpoint(len(log), self._state, packages_of(self._state.rules)),)
        game: Game | None = None
        for count, goal in enumerate(goals, 1):
            there, number = _opened(origin, log, goals[:count]), 0
            try:
                if game is None:
                    watch(game := Game(origin))
                for number in range(game._length + 1, goal.step + 1):
                    game.push(log[number - 1])
                    watch(game)
            except GrandfrontError as failure:
                outcome = "is refused" if isinstance(failure, IllegalAction) else "cannot be played"
                parting = f"{f'action {number}' if number else 'the start'} {outcome}: {failure}"
            else:
                differs = difference(game._state, there._state)
                parting = differs and f"by action {goal.step} it has led to another position, differing in {differs}"
            if parting:
                there._checkpoints = (*(game._checkpoints if game else ()), goal._replace(parting=parting))
                watch(game := there)
        assert game is not None
        return game

    def _replayed(self) -> "Game":
        """The game played again from its log, which must lead to this position."""
        game = self._replay()
        if game._checkpoints:
            raise SaveError(game._checkpoints[0].complaint)
        return game

    def _public_decision(self) -> Decision | None:
        """The decision as it would be if nobody had a secret, which is fit for a screen that both sides watch.

        None if it would then be another decision.
        """
        with self._lock:
            state, question, decision = self._state, self._question, self._decision
        if question is None or decision is None or (known := known_to(state, None)) is state:
            return decision
        try:
            known, asked = as_known(known, state, question, self.max_rounds)
        except (GrandfrontError, LookupError):  # the second, from a battle that cannot be resumed without them
            return None
        is_same = (asked.power, asked.kind, asked.space) == (question.power, question.kind, question.space)
        return Decision(known, asked, decision._trial_dice) if is_same else None

    def copy(self, *, seed: int | None = None) -> "Game":
        """An independent game with the same position and history. Its coming dice are the seed's, or else the same."""
        twin = Game.__new__(Game)
        twin._lock = RLock()
        twin._become(self)
        if seed is not None:
            twin._origin = twin._origin.reseeded(twin._length, read_seed(seed))
            twin._adopt(twin._state, twin._question, twin._events)  # a decision's trials must not roll the new dice
        return twin

    __copy__ = copy

    def __deepcopy__(self, _memo: Any) -> "Game":
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        with self._lock:
            return _unpickled, (self.dumps(), self._events)

    def add_dice(self, dice: Iterable[int]) -> None:
        """Supply further dice, for a game that was started with `dice` and no seed."""
        if self.seed is not None:
            raise GrandfrontError("this game rolls its own dice; to supply them, start it with dice=[] and no seed")
        more = read_dice(dice, self._state.world.die)
        with self._lock:
            self._origin = self._origin._replace(supply=self._origin.supply.adding(more))

    @property
    def dice_left(self) -> list[int]:
        """The supplied dice that have not been rolled yet."""
        with self._lock:
            return list(self._origin.supply.left(self._state["supplied_dice_used"]))

    def take_back_dice(self, count: int | None = None) -> list[int]:
        """Drop the last `count` of `dice_left`, or all of them, and return those."""
        with self._lock:
            left = self.dice_left
            count = len(left) if count is None else whole_number(count, "the number of dice to take back", 0, len(left))
            self._drop_dice(count)
            return left[len(left) - count :]

    def _drop_added_dice(self) -> None:
        if added := self._origin.supply.added:
            self._drop_dice(min(added, len(self.dice_left)))

    def _drop_dice(self, count: int) -> None:
        self._origin = self._origin._replace(supply=self._origin.supply.without_last(count))

    def position(self) -> dict[str, Any]:
        """The position as `new_game` and `edit` take it: exact at any decision, and with every secret."""
        return position_of(self._state)

    def summaries(self, power: str | None = None) -> list["TurnSummary"]:
        """Each turn so far, as a power or else a spectator may know it. They go back as far as `pop` does."""
        from grandfront.play.summaries import summaries_of  # late, since `odds` must start fast

        game = self.copy()
        return summaries_of(game._replay() if game._opened_log else game, power)

    def digest(self) -> str:
        """A hash of the position, the same on any machine."""
        return fingerprint(snapshot(self._state))

    def reach(self, space: str, unit: str, *, phase: str | None = None, power: str | None = None) -> Mapping[str, int]:
        """The spaces to which such a unit may be ordered, with the steps to each."""
        return reach_query(self._state).reach(space, unit, phase, power)

    def reach_many(
        self, queries: Iterable[Sequence[str]], *, phase: str | None = None, power: str | None = None
    ) -> Sequence[Mapping[str, int]]:
        """`reach` for each (space, unit) pair."""
        return reach_query(self._state).reach_many(queries, phase, power)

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
        return api.odds_at(self._state, space, attack, dict(keywords, attacker=attacker, raid=raid))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the game to a file. If that fails, an older file there is left whole."""
        with self._lock:  # or an earlier position could be written over a later one
            saves.write(path, self._saved())

    def dumps(self) -> str:
        """The text of a save, for `loads`. It holds the seed and every secret."""
        return saves.to_text(self._saved())

    def _saved(self) -> saves.Saved:
        with self._lock:
            return saves.Saved(self._origin, self._state, self.log, packages_of(self._state.rules), self._checkpoints)


def _opened(origin: Origin, log: Sequence[Action], checkpoints: tuple[Checkpoint, ...]) -> Game:
    """The game at the last checkpoint. The log may go further."""
    step, position = checkpoints[-1].step, checkpoints[-1].position
    try:
        was_held = step < len(log) and log[step] == {"do": GO_ON.name}
        return Game(origin, position, log[:step], checkpoints, held=was_held)
    except OutOfDice:
        # A game that is saved while it is held has its foreign checkpoint at the same step.
        if not any(each.step == step and each.is_foreign for each in checkpoints):
            raise
        return Game(origin, position, log[:step], checkpoints, held=True)


def open_game(path: str | os.PathLike[str], *, max_rounds: int | None = None) -> Game:
    """Carry on from a save, with its round limit or a later one."""
    return resume(saves.read(path), path, max_rounds)


def loads(text: str | bytes, *, max_rounds: int | None = None) -> Game:
    """`open_game`, for the text of a save."""
    label = "cannot open"
    if isinstance(text, bytes | bytearray):
        with saves.damaged_if_failing(label):
            text = text.decode()
    if not isinstance(text, str):
        raise SaveError(f"loads takes the text of a save, not {brief(text)}; for a file, use open_game")
    if len(text) > MOST_BYTES:
        raise SaveError(f"{label}: the save is larger than {MOST_BYTES >> 20} MB")
    return resume(saves.from_text(text.removeprefix("\ufeff"), label), label, max_rounds)


def _unpickled(text: str, events: tuple[Event, ...]) -> Game:
    game = resume(saves.from_text(text, "the pickle", shared_rules), "the pickle", None)
    game._events = events
    return game


def resume(saved: saves.Saved, label: Any, max_rounds: int | None) -> Game:
    limit = saved.origin.max_rounds if max_rounds is None else read_max_rounds(max_rounds)
    if limit < min(saved.position["round"], saved.origin.max_rounds):
        raise GrandfrontError(f"max_rounds is {limit}, but the game has already passed that round")
    with saves.damaged_if_failing(label):
        opening = Checkpoint(len(saved.log), saved.position, saved.packages)
        return _opened(saved.origin._replace(max_rounds=limit), saved.log, (*saved.checkpoints, opening))
