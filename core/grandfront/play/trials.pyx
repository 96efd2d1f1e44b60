# cython: binding=False, nonecheck=True, allow_none_for_extension_args=False
"""Tries an action on a copy of the position, and keeps the result for the game to take over."""

cimport cython
from cpython.dict cimport PyDict_Copy, PyDict_Next
from cpython.object cimport PyObject

from grandfront.engine.action_reader cimport answer
from grandfront.kernels.graph.space_set cimport Item

from grandfront.engine.actions import Action
from grandfront.errors import IllegalAction


cdef enum:
    MOST_DEPTH = 4  # of an action's data


cdef inline bint is_word(given) noexcept:
    return given is None or type(given) is str or type(given) is int


cdef verbatim(given, int depth):
    """A copy of plain data. Anything else in it becomes `...`, which `is_same` never matches."""
    if is_word(given):
        return given
    if depth < MOST_DEPTH and (type(given) is list or type(given) is tuple):
        return type(given)([verbatim(member, depth + 1) for member in given])
    if depth == MOST_DEPTH or not (type(given) is dict or type(given) is Action):
        return ...
    cdef dict twin = PyDict_Copy(given)
    for key, member in (<dict> given).items():
        if not is_word(key):
            return ...
        if not is_word(member):
            twin[key] = verbatim(member, depth + 1)
    return twin


cdef bint is_same(given, kept) except -1:
    """`==` would take True for 1, and pay no heed to the order of keys."""
    cdef Py_ssize_t at = 0
    cdef PyObject *key
    cdef PyObject *member
    if is_word(kept):
        return given is kept or (type(given) is type(kept) and given == kept)
    if type(kept) is dict:
        if not (type(given) is dict or type(given) is Action) or len(<dict> given) != len(<dict> kept):
            return False
        for given_key, given_member in (<dict> given).items():
            PyDict_Next(kept, &at, &key, &member)
            if not (is_same(given_key, <object> key) and is_same(given_member, <object> member)):
                return False
        return True
    if kept is ... or type(given) is not type(kept) or len(given) != len(kept):
        return False
    for at in range(len(kept)):
        if not is_same(given[at], kept[at]):
            return False
    return True


@cython.final
@cython.freelist(4)
cdef class Trial:
    """An action that was accepted: the states before and just after it, and the action as the log keeps it."""


cdef class Pending:
    """The compiled half of `Decision`."""

    def __init__(self, Situation state not None, question, trial_dice=None):
        self.put(state, question, trial_dice)

    cdef put(self, Situation state, question, trial_dice):
        self._state, self._question, self._trial_dice = state, question, trial_dice
        self.power, self.kind, self.prompt = (<Item?> question.power).name, question.kind, question.prompt
        space = question.space
        self.space = space.name if space else None

    def __copy__(self):
        cdef Pending twin = type(self).__new__(type(self))
        twin._state, twin._question, twin._trial_dice = self._state, self._question, self._trial_dice
        twin.power, twin.kind, twin.prompt, twin.space = self.power, self.kind, self.prompt, self.space
        vars(twin).update(vars(self))
        return twin

    @cython.binding(True)  # it is public, so it must show its signature
    def allows(self, given):
        """Whether an action would be accepted. It tells nothing of the dice."""
        try:
            trial = self.attempt(given)
        except IllegalAction:
            return False
        if trial is not None:
            trial.given = verbatim(given, 0)
            self.last = trial
        return True

    cdef Trial attempt(self, given):
        """Take an action on a copy, or refuse it. What has drawn dice is of no use to the game."""
        cdef Situation state = self._state.twin()
        state.supply = self._trial_dice
        logged = answer(state, self._question, given)
        if state.has_drawn or not state.rules.reuses_trials:
            return None
        cdef Trial trial = Trial.__new__(Trial)
        trial.before, trial.after, trial.action = self._state, state, logged
        return trial

    cdef Trial take_trial(self, given):
        """What `allows` has just made of this action. It is handed out once, since copies of a game share decisions."""
        cdef Trial trial = self.last
        self.last = None
        return trial if trial is not None and is_same(given, trial.given) else None
