"""Tabulates each side of a linear battle: after k hits, its units and the chance of each number of hits that it scores.

The exact solver and the sampler both work from these tables, and never run the program again.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy, memset

from grandfront.kernels.battle.casualties cimport strike
from grandfront.kernels.battle.fire cimport hit_chances, most_hits, plan
from grandfront.kernels.battle.frame cimport BattleFrame, close_frame, first_target, open_frame, tally
from grandfront.kernels.battle.program cimport ATTACKER_WINS, DEFENDER_WINS, DRAW, GONE, Pool, Tables
from grandfront.kernels.support.containers cimport Allowance, Vector, reserve
from grandfront.kernels.support.simd cimport BLOCK, add_die, block_end
from grandfront.odds.solvers.outcomes cimport Histogram, record
from grandfront.odds.solvers.policy cimport PolicyProgram, Schedule

cdef enum:
    MOST_STAGES = 20000
    MOST_DICE = 20000

cdef double NEGLIGIBLE = 1e-20  # a stage is built on the next, so what is dropped adds up


cdef inline void load_stage(BattleFrame *frame, const LossTable *table, int side, int stage) noexcept nogil:
    cdef int low = frame.tables.bounds[side], width = frame.tables.bounds[side + 1] - low
    memcpy(frame.counts + low, <int *> table.counts.items + <Py_ssize_t> stage * width, width * sizeof(int))


cdef int record_stage(const LossTable *sides, Histogram *histogram, BattleFrame *frame, int side, int stage,
                      double weight) noexcept nogil:
    load_stage(frame, sides + side, side, stage)
    load_stage(frame, sides + 1 - side, 1 - side, sides[1 - side].stages)
    cdef int outcome = DRAW if stage == sides[side].stages else DEFENDER_WINS if side else ATTACKER_WINS
    return record(histogram, frame, outcome, weight)


cdef bint list_stages(LossTable *table, Allowance *allowance, const Schedule *schedule, BattleFrame *frame,
                      int side) noexcept nogil:
    """Fails unless hits have the same effect in one round as spread over several."""
    cdef const Tables *t = frame.tables
    cdef const int *settled = schedule.settled + schedule.linear_salvo * t.cells
    cdef int pool = t.op[schedule.linear_salvo].pools + 1 - side
    cdef int low = t.bounds[side], width = t.bounds[side + 1] - low, cell, unsettled, most = 0
    for cell in range(low, low + width):
        most += frame.counts[cell] * t.soak[cell]
    if most > MOST_STAGES or not reserve(allowance, &table.counts, <Py_ssize_t> (most + 1) * width, sizeof(int)):
        return False
    while True:
        unsettled = 0
        for cell in range(low, low + width):
            frame.counts[cell] &= -(settled[cell] != GONE or t.soak[cell] > 0 or table.stages == 0)
            unsettled |= frame.counts[cell] & -(settled[cell] != cell)
        if unsettled:
            return False
        memcpy(<int *> table.counts.items + <Py_ssize_t> table.stages * width, frame.counts + low, width * sizeof(int))
        if not tally(t, t.present[side], frame.counts):
            return table.stages and first_target(t, pool, frame.counts) < 0
        if table.stages == most or strike(t, pool, 1, frame.counts):
            return False
        table.stages += 1


cdef int list_extras(LossTable *table, Allowance *allowance, const BattleFrame *frame, int pool, int number,
                     int *below) noexcept nogil:
    """Compare a planned stage's dice with those of the next, which `below` counts by strength, and replace those."""
    cdef const Pool *rule = frame.tables.pool + pool
    cdef Stage *stage = stage_at(table, number)
    cdef int dice[256]
    cdef int at, _die, added = 0
    memset(dice, 0, (rule.die + 1) * sizeof(int))
    for at in range(frame.fire[pool].shots, frame.fire[pool].shots_end):
        dice[min(frame.shots[at].strength, rule.die)] += frame.shots[at].dice
    stage.nested = not rule.pooled
    for at in range(1, rule.die + 1):
        stage.nested &= dice[at] >= below[at]
        added += dice[at] - below[at]
    stage.extra = stage.extra_end = stage_at(table, number + 1).extra_end
    if stage.nested:
        if not reserve(allowance, &table.extras, max(stage.extra + added, table.stages), sizeof(double)):
            return -1
        for at in range(1, rule.die + 1):
            for _die in range(dice[at] - below[at]):
                (<double *> table.extras.items)[stage.extra_end] = <double> at / rule.die
                stage.extra_end += 1
    memcpy(below, dice, (rule.die + 1) * sizeof(int))
    return 0


cdef bint tabulate(LossTable *table, Allowance *allowance, int64_t *work_left, BattleFrame *frame, int side, int salvo,
                   Vector *scratch) noexcept nogil:
    """From the last stage up, since each mostly rolls the next one's dice and one more.

    Fails if a stage cannot hit, since the battle could then stall.
    """
    cdef int pool = frame.tables.op[salvo].pools + side, number, at, low = 0, high = 0, width
    cdef int below[256]
    cdef Py_ssize_t used = BLOCK, size
    cdef int64_t most
    cdef Stage *stage
    cdef double *chances
    cdef double *spare
    memset(below, 0, (frame.tables.pool[pool].die + 1) * sizeof(int))
    if not reserve(allowance, &table.stage, table.stages + 1, sizeof(Stage)):
        return False
    for number in range(table.stages - 1, -1, -1):
        load_stage(frame, table, side, number)
        plan(frame, salvo, frame.counts, 1, side)
        most, stage = most_hits(frame, pool), stage_at(table, number)
        if not 0 < frame.fire[pool].dice <= MOST_DICE or most > MOST_DICE or work_left[0] < 0:
            return False
        size = block_end(max(<int> most, high, table.stages) + 1) + 3 * BLOCK
        if list_extras(table, allowance, frame, pool, number, below) or not reserve(allowance, scratch, 2 * size, 8):
            return False
        chances, spare = <double *> scratch.items + BLOCK, <double *> scratch.items + BLOCK + size
        if stage.nested:
            width = high - low + 1
            memset(chances - BLOCK, 0, (block_end(width + stage.extra_end - stage.extra) + BLOCK) * sizeof(double))
            spare[-1] = 0
            if number + 1 == table.stages:
                chances[0] = 1
            else:
                memcpy(chances, chances_at(table, number + 1) + low, width * sizeof(double))
            width += stage.extra_end - stage.extra
            for at in range(stage.extra, stage.extra_end):
                add_die(spare, chances, (<double *> table.extras.items)[at], 0, block_end(width))
                chances, spare = spare, chances
            chances, high = chances - low, low + width - 1
            work_left[0] -= width * <int64_t> (stage.extra_end - stage.extra + 1)
        else:
            work_left[0] -= hit_chances(frame, pool, most, chances)
            low, high = 0, most
        while high > low and chances[high] < NEGLIGIBLE:
            high -= 1
        while low < high and chances[low] < NEGLIGIBLE:
            low += 1
        width = high - low + 1
        size = max(used + width + BLOCK, min(<Py_ssize_t> table.stages * (table.stages // 2 + 2 * BLOCK), 8192))
        if not reserve(allowance, &table.chances, size, sizeof(double)):
            return False
        memcpy(<double *> table.chances.items + used, chances + low, width * sizeof(double))
        stage.low, stage.high, stage.origin = low, high, used - low
        used += width + BLOCK
        table.most = max(table.most, high)
    return True


@cython.final
cdef class LossTables:
    """`fit` is false if the battle is not linear, or if building takes more than the work or memory given."""

    def __cinit__(self, PolicyProgram policy not None, counts, int op, int64_t work, int64_t memory):
        cdef const Schedule *schedule = &policy.schedule
        cdef BattleFrame frame
        cdef Vector scratch = Vector(NULL, 0)
        cdef int side, salvo = schedule.linear_salvo
        self.policy, self.work, self.work_left, self.allowance.bytes_left = policy, work, work, memory
        if not 0 <= op <= salvo:
            return
        cdef bytearray block = policy.program.checked_counts(counts)
        cdef const char *start = block
        open_frame(&frame, schedule.tables)
        with nogil:
            memcpy(frame.counts, start, schedule.tables.cells * sizeof(int))
            self.fit = True
            for side in range(2):
                self.fit = self.fit and list_stages(&self.sides[side], &self.allowance, schedule, &frame, side)
            for side in range(2):
                if self.fit:
                    load_stage(&frame, &self.sides[1 - side], 1 - side, 0)
                    self.fit = tabulate(
                        &self.sides[side], &self.allowance, &self.work_left, &frame, side, salvo, &scratch
                    )
            free(scratch.items)
            close_frame(&frame)

    cdef int column_of(self, counts) except -2:
        cdef const Tables *t = self.policy.schedule.tables
        cdef bytearray block = self.policy.program.checked_counts(counts)
        cdef const int *state = <int *> <char *> block
        cdef const int *stages = <int *> self.sides[1].counts.items
        cdef int cell, stage = self.sides[1].stages, width = t.cells - t.bounds[1]
        for cell in range(t.bounds[1], t.cells):
            stage -= state[cell] * t.soak[cell]
        if stage < 0 or memcmp(state, self.sides[0].counts.items, t.bounds[1] * sizeof(int)):
            return -1
        return -1 if memcmp(state + t.bounds[1], stages + <Py_ssize_t> stage * width, width * sizeof(int)) else stage

    def hold(self, list starts not None):
        """Whether they fit, and each of `starts`, given as (counts, chance), has the defender on a stage."""
        return self.fit and all([self.column_of(counts) >= 0 for counts, _ in starts])

    def __dealloc__(self):
        cdef int side
        for side in range(2):
            free(self.sides[side].counts.items)
            free(self.sides[side].stage.items)
            free(self.sides[side].chances.items)
            free(self.sides[side].extras.items)
