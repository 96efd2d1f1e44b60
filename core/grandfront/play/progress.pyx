# cython: binding=False, nonecheck=True, allow_none_for_extension_args=False
"""The compiled half of `Game`: all that happens once for each action."""

cimport cython

from grandfront.kernels.situation cimport Situation, is_blank
from grandfront.play.orders cimport answer
from grandfront.play.trials cimport Pending, Trial
from grandfront.play.turns cimport settle

from grandfront.play.decision import Decision
from grandfront.play.secrecy import advance, as_asked
from grandfront.play.state import SPARE_DICE, TRIAL_DICE
from grandfront.play.view import View


cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void *container)


@cython.final
@cython.trashcan(True)
cdef class Step:
    """One action of the log, and the way back from it. Copies of a game share their steps."""

    cdef readonly object earlier, action, undo, question, events


cdef class Progress:
    cdef public object _origin, _opened_log, _last, _length
    cdef readonly Situation _state
    cdef readonly Pending _decision
    cdef readonly object _question
    cdef readonly tuple _events

    @property
    def decision(self):
        """What must be decided next. None once the game is over."""
        return self._decision

    @cython.binding(True)  # it is public, so it must show its signature
    def push(self, action):
        """Answer the pending decision, and play on to the next. If it raises, nothing has changed."""
        cdef Situation before = self._state, state
        if self._decision is None:
            raise before.refusal("game-over", "turn-sequence", "the game is over")
        supply, max_rounds = self._origin.supply, self._origin.max_rounds
        cdef Step step = Step.__new__(Step)
        step.earlier, step.question, step.events = self._last, self._question, self._events
        cdef Trial trial = self._decision.take_trial(action)
        if trial is None and self._decision._state is not before:
            trial = self._decision.attempt(action)  # a refusal must follow from what the power knows
        if not is_blank(before, ("secret_tech",)):
            played = advance(before, supply, max_rounds, (step.question, action), trial)
            state, question, step.action = played.state, played.question, played.action
        else:
            if trial is not None and trial.before is not before:
                trial = None
            state = before.twin() if trial is None else trial.after
            state.supply = supply
            step.action = answer(state, step.question, action) if trial is None else trial.action
            question = settle(state, max_rounds)
        step.undo = state.undo_to(before)
        cdef tuple events = tuple(state.events)
        if events:
            PyObject_GC_UnTrack(<void *> events)  # as the events themselves are
        self.adopt(state, question, events)
        PyObject_GC_UnTrack(<void *> step)  # it is in no cycle, and a long game would set off full collections
        self._last, self._length = step, self._length + 1
        return list(events)

    cdef adopt(self, Situation state, question, tuple events):
        state.supply, state.events, state.frozen = None, [], True
        decision = None
        if question is not None:
            supply, max_rounds = self._origin.supply, self._origin.max_rounds
            spare = SPARE_DICE if supply.seed == TRIAL_DICE.seed else None
            if is_blank(state, state.rules.shape.secrets):
                decision = Decision(state, question, spare)
            else:
                decision = Decision(*as_asked(state, question, max_rounds), spare)
        self._state, self._question, self._events, self._decision = state, question, events, decision

    def _adopt(self, state, question, events):
        self.adopt(state, question, events)

    def _become(self, Progress other):
        """States are frozen, so sharing them is safe."""
        self._origin, self._opened_log, self._last = other._origin, other._opened_log, other._last
        self._length, self._state, self._decision = other._length, other._state, other._decision
        self._question, self._events = other._question, other._events

    @cython.binding(True)  # it is public, so it must show its signature
    def view(self, power=None):
        """The game as a power, or else a spectator, may know it."""
        viewer, known = None, self._decision
        if known is not None and power is known.power:  # as a bot asks
            viewer = known._question.power
        elif power is not None:
            viewer = self._state.world.power(power)
        return View(self._state, viewer, known, self._events)
