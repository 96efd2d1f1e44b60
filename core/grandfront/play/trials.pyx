# cython: binding=False, nonecheck=True, allow_none_for_extension_args=False
"""Tries an action on a copy of the position, and keeps the result for the game to take over."""

cimport cython

from grandfront.kernels.sets cimport Item
from grandfront.play.orders cimport answer, verbatim

from grandfront.errors import IllegalAction


@cython.final
cdef class Trial:
    """An action that was accepted: the states before and just after it, and the action as the log keeps it."""


cdef class Pending:
    """The compiled half of `Decision`."""

    def __init__(self, Situation state not None, question, trial_dice=None):
        self._state, self._question, self._trial_dice = state, question, trial_dice
        self.power, self.kind, self.prompt = (<Item?> question.power).name, question.kind, question.prompt
        self.space = question.space.name if question.space else None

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
            trial.words = verbatim(given)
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
        return trial if trial is not None and trial.words is not None and trial.words == verbatim(given) else None
