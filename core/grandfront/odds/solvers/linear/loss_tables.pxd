# The fast path for a plain battle, in which each side's losses follow one order: rung k is the side after k hits.
cimport cython
from libc.stdint cimport int64_t

from grandfront.kernels.battle.frame cimport BattleFrame
from grandfront.kernels.support.containers cimport Allowance, Vector
from grandfront.odds.solvers.outcomes cimport Ledger
from grandfront.odds.solvers.policy cimport Course


cdef struct Rung:
    int low, high      # the numbers of hits that are worth counting
    Py_ssize_t origin  # chances[origin + h] is the chance of h hits; there is a block of zeros on either side
    bint nested        # it rolls the dice of the next rung, and
    int extra, extra_end  # these

cdef struct Ladder:
    int rungs       # hits that destroy the side
    int most        # the most hits that it scores
    Vector counts   # by rung, the side's cells
    Vector rung
    Vector chances
    Vector extras   # each die's chance of a hit


@cython.final
cdef class Ladders:
    cdef Course course
    cdef Ladder sides[2]
    cdef Allowance allowance
    cdef int64_t work, work_left
    cdef readonly bint fit

    # The defender's rung in a state that has the attacker on its first; or -1.
    cdef int column_of(self, counts) except -2


# Record the ending in which `side` stands on `rung` and the other side is destroyed.
cdef int record_rung(const Ladder *sides, Ledger *ledger, BattleFrame *frame, int side, int rung,
                     double weight) noexcept nogil


cdef inline Rung *rung_at(const Ladder *ladder, int rung) noexcept nogil:
    return <Rung *> ladder.rung.items + rung


cdef inline const double *chances_at(const Ladder *ladder, int rung) noexcept nogil:
    return <double *> ladder.chances.items + rung_at(ladder, rung).origin
