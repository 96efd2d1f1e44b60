# cython: binding=False, nonecheck=True, allow_none_for_extension_args=False
"""The compiled half of `Game`: all that happens once for each action."""

cimport cython
from cpython.object cimport PyObject, PyTypeObject

from grandfront.engine.action_reader cimport answer
from grandfront.engine.loop cimport settle
from grandfront.engine.state cimport Situation, is_blank
from grandfront.kernels.graph.space_set cimport Item
from grandfront.play.trials cimport Pending, Trial

from threading import RLock

from grandfront.engine.questions import Question
from grandfront.engine.secrecy import advance, as_asked, known_to
from grandfront.engine.state_old import SPARE_DICE, TRIAL_DICE
from grandfront.play.decision import Decision


cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void *container)
    Py_ssize_t Py_REFCNT(PyObject *)

cdef tuple NO_ARGUMENTS = ()


cdef inline blank(kind):
    """An instance whose `__init__` has not run."""
    return (<PyTypeObject *> kind).tp_new(<type> kind, <PyObject *> NO_ARGUMENTS, NULL)


@cython.final
@cython.trashcan(True)
cdef class Step:
    """One action of the log, and the way back from it. Copies of a game share their steps."""

    cdef readonly object earlier, action, undo, question, events

    cdef void shelve_question(self) noexcept:
        """Hide it from the cycle collector, unless something else still holds it."""
        if type(self.question) is Question and Py_REFCNT(<PyObject *> self.question) == 1:
            PyObject_GC_UnTrack(<void *> self.question)


cpdef show(view, Situation state, viewer, decision, events):
    """Fill in a `View`."""
    power = None if viewer is None else (<Item?> viewer).name
    waiting_for = None if decision is None else (<Pending?> decision).power
    view.state = state if is_blank(state, state.fixtures.secrets) else known_to(state, viewer)
    view.power, view.waiting_for, view.decision = power, waiting_for, decision if waiting_for == power else None
    cdef tuple told = tuple(events)
    for event in told:
        if event.audience is not None:  # as few are
            told = tuple([each for each in told if each.audience is None or power in each.audience])
            break
    view.events = told


cdef class Progress:
    cdef public object _opened_log, _checkpoints, _last
    cdef public Py_ssize_t _length
    cdef object origin, supply, trial_dice
    cdef long max_rounds
    cdef readonly Situation _state
    cdef readonly Pending _decision
    cdef readonly object _question
    cdef readonly tuple _events
    cdef readonly object _lock  # held by whatever changes the game, or reads more than one part of it

    def __cinit__(self):
        self._lock = RLock()

    @property
    def _origin(self):
        return self.origin

    @_origin.setter
    def _origin(self, origin):
        self.origin, self.supply, self.max_rounds = origin, origin.supply, origin.max_rounds
        self.trial_dice = SPARE_DICE if self.supply.seed == TRIAL_DICE.seed else None

    @property
    def decision(self):
        """What must be decided next. None once the game is over."""
        return self._decision

    @cython.binding(True)  # it is public, so it must show its signature
    def push(self, action):
        """Answer the pending decision, and play on to the next. If it raises, nothing has changed."""
        with self._lock:
            return self.take(action)

    cdef list take(self, action):
        cdef Situation before = self._state, state
        if self._decision is None:
            raise before.refusal("game-over", "turn-sequence", "the game is over")
        cdef Step step = Step.__new__(Step)
        step.earlier, step.question, step.events = self._last, self._question, self._events
        cdef Trial trial = self._decision.take_trial(action)
        if trial is None and self._decision._state is not before:
            trial = self._decision.attempt(action)  # a refusal must follow from what the power knows
        if not is_blank(before, ("secret_tech",)):
            played = advance(before, self.supply, self.max_rounds, (step.question, action), trial)
            state, question, step.action = played.state, played.question, played.action
        else:
            if trial is not None and trial.before is not before:
                trial = None
            state = before.twin() if trial is None else trial.after
            state.supply = self.supply
            step.action = answer(state, step.question, action) if trial is None else trial.action
            question = settle(state, self.max_rounds)
        step.undo = state.undo_to(before)
        cdef tuple events = tuple(state.events)
        if events:
            PyObject_GC_UnTrack(<void *> events)  # as the events themselves are
        self.adopt(state, question, events)
        PyObject_GC_UnTrack(<void *> step)  # it is in no cycle, and a long game would set off full collections
        if self._last is not None:
            (<Step?> self._last).shelve_question()
        self._last, self._length = step, self._length + 1
        return list(events)

    cdef adopt(self, Situation state, question, tuple events):
        state.supply, state.events, state.frozen, state.source = None, [], True, None
        cdef Pending decision = None
        if question is not None:
            decision = blank(Decision)
            if is_blank(state, state.fixtures.secrets):
                decision.put(state, question, self.trial_dice)
            else:
                known, asked = as_asked(state, question, self.max_rounds)
                decision.put(known, asked, self.trial_dice)
        self._state, self._question, self._events, self._decision = state, question, events, decision

    def _adopt(self, state, question, events):
        self.adopt(state, question, events)

    def _become(self, Progress other):
        """States are frozen, so sharing them is safe."""
        with other._lock:
            self._origin, self._opened_log, self._last = other._origin, other._opened_log, other._last
            self._length, self._state, self._decision = other._length, other._state, other._decision
            self._question, self._events, self._checkpoints = other._question, other._events, other._checkpoints

    @cython.binding(True)  # it is public, so it must show its signature
    def view(self, power=None):
        """The game as a power, or else a spectator, may know it."""
        with self._lock:
            state, known, events = self._state, self._decision, self._events
        viewer = None
        if known is not None and power is known.power:  # as a bot asks
            viewer = known._question.power
        elif power is not None:
            viewer = state.world.power(power)
        view = blank(self._view_type)
        show(view, state, viewer, known, events)
        return view
