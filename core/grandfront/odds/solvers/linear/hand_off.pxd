from libc.stdint cimport int64_t

from grandfront.kernels.battle.frame cimport BattleFrame
from grandfront.kernels.support.containers cimport Allowance, Vector
from grandfront.odds.solvers.outcomes cimport Histogram
from grandfront.odds.solvers.policy cimport Schedule

cdef enum:
    UNKNOWN, NOT_LINEAR, FIRST_TABLE


# Where one side's state lies.
cdef struct Place:
    int table  # one of the above, or FIRST_TABLE plus its number
    int stage

cdef struct HandOff:
    const Schedule *schedule
    Allowance *allowance
    Vector tables[2]
    int table_count[2]
    Vector places[2]  # by the caller's number for a state
    Vector waiting
    int waiting_count


# Work out the place of one side of the frame, whose counts are used up. The frame must hold its enemy too.
cdef int find_place(HandOff *hand_off, BattleFrame *frame, int side, int state) noexcept nogil
# Keep the mass with which a steady round begins, in two states that have tables.
cdef int hand_over(HandOff *hand_off, int attackers, int defenders, double mass) noexcept nogil
# Record the endings of all that was handed over. Each of these returns -1 if the work or the memory runs out.
cdef int finish(HandOff *hand_off, Histogram *histogram, BattleFrame *frame, int64_t *work_left) noexcept nogil
cdef void close_hand_off(HandOff *hand_off) noexcept nogil


cdef inline int table_of(const HandOff *hand_off, int side, int state) noexcept nogil:
    return (<Place *> hand_off.places[side].items)[state].table if state < hand_off.places[side].room else UNKNOWN
