cimport cython

from grandfront.engine.state cimport Situation


@cython.final
cdef class Trial:
    cdef readonly Situation before, after
    cdef readonly object action
    cdef object given  # a copy of the action


cdef class Pending:
    cdef public object power, kind, prompt, space
    cdef readonly Situation _state
    cdef readonly object _question, _trial_dice
    cdef Trial last

    cdef put(self, Situation state, question, trial_dice)
    cdef Trial attempt(self, given)
    cdef Trial take_trial(self, given)
