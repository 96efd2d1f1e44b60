# A side's loss table has a stage for each number of hits that it may have taken.
cimport cython
from libc.stdint cimport int64_t

from grandfront.kernels.battle.frame cimport BattleFrame
from grandfront.kernels.battle.program cimport Tables
from grandfront.kernels.support.containers cimport Allowance, Vector
from grandfront.odds.solvers.outcomes cimport Histogram
from grandfront.odds.solvers.policy cimport PolicyProgram, Schedule


cdef struct Stage:
    int low, high      # the numbers of hits that are worth counting
    Py_ssize_t origin  # chances[origin + h] is the chance of h hits; there is a block of zeros on either side
    bint nested        # it rolls the dice of the next stage, and
    int extra, extra_end  # these

cdef struct LossTable:
    int stages      # hits that destroy the side
    int most        # the most hits that it scores
    Vector counts   # by stage, the side's cells
    Vector stage
    Vector chances
    Vector extras   # each die's chance of a hit


@cython.final
cdef class LossTables:
    cdef PolicyProgram policy
    cdef LossTable sides[2]
    cdef Allowance allowance
    cdef int64_t work, work_left
    cdef readonly bint fit

    cdef list stages_of(self, list starts)


# Make a side's stages from its counts in the frame, which are used up. It fails if the side is not linear from there.
cdef bint list_stages(LossTable *table, Allowance *allowance, const Schedule *schedule, BattleFrame *frame,
                      int side, bint on_trial) noexcept nogil
# Add the chances of each stage's hits. The frame must hold the enemy at any of its stages but the last.
cdef bint tabulate(LossTable *table, Allowance *allowance, int64_t *work_left, const Schedule *schedule,
                   BattleFrame *frame, int side) noexcept nogil
# The stage at which a side has these counts, given for that side's cells alone; or -1.
cdef int stage_of(const LossTable *table, const Tables *t, int side, const int *counts) noexcept nogil
cdef void load_stage(BattleFrame *frame, const LossTable *table, int side, int stage) noexcept nogil
cdef void close_table(LossTable *table) noexcept nogil
# Record the ending in which `side` is at `stage` and the other side is destroyed.
cdef int record_stage(const LossTable *sides, Histogram *histogram, BattleFrame *frame, int side, int stage,
                      double weight) noexcept nogil


cdef inline Stage *stage_at(const LossTable *table, int stage) noexcept nogil:
    return <Stage *> table.stage.items + stage


cdef inline const double *chances_at(const LossTable *table, int stage) noexcept nogil:
    return <double *> table.chances.items + stage_at(table, stage).origin
