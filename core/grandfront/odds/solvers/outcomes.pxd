cimport cython
from libc.stdint cimport int64_t

from grandfront.kernels.battle.frame cimport BattleFrame
from grandfront.kernels.battle.program cimport Program
from grandfront.kernels.support.containers cimport Allowance, Interner


# Chances, or counts of trials.
cdef struct Histogram:
    Allowance allowance
    Interner ends  # the counts after a rest, then the outcome
    double rounds  # summed over the weight
    double total
    bint seldom_repeats  # endings seldom come twice, so they are not looked up


@cython.final
cdef class Endings:
    cdef Program program
    cdef Histogram histogram
    cdef readonly int64_t work  # that an exact solve took


# Note that the battle on the frame has ended. Return -1 if there is no room.
cdef int record(Histogram *histogram, BattleFrame *frame, int outcome, double weight) noexcept nogil
