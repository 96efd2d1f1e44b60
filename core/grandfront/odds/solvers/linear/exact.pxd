from libc.stdint cimport int64_t

from grandfront.kernels.battle.frame cimport BattleFrame
from grandfront.odds.solvers.linear.loss_tables cimport LossTable
from grandfront.odds.solvers.outcomes cimport Histogram


# Mass with which a round begins. The attacker's stage is not its last.
cdef struct Start:
    double mass
    int stages[2]
    int next  # of a list, or -1


# Record the endings of the list that begins at `starts[first]`. Return -1 if that takes too much work or memory.
cdef int solve_grid(const LossTable *sides, const Start *starts, int first, Histogram *histogram, BattleFrame *frame,
                    int64_t *work_left, int64_t memory) noexcept nogil
