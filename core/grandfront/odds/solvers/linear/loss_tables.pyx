"""Builds the ladders of a plain battle."""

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
from grandfront.odds.solvers.outcomes cimport Ledger, record
from grandfront.odds.solvers.policy cimport Conduct, Course

cdef enum:
    MOST_RUNGS = 20000
    MOST_DICE = 20000

cdef double NEGLIGIBLE = 1e-20  # a rung is built on the next, so what is dropped adds up


cdef inline void stand_on(BattleFrame *frame, const Ladder *ladder, int side, int rung) noexcept nogil:
    cdef int low = frame.tables.bounds[side], width = frame.tables.bounds[side + 1] - low
    memcpy(frame.counts + low, <int *> ladder.counts.items + <Py_ssize_t> rung * width, width * sizeof(int))


cdef int record_rung(const Ladder *sides, Ledger *ledger, BattleFrame *frame, int side, int rung,
                     double weight) noexcept nogil:
    stand_on(frame, sides + side, side, rung)
    stand_on(frame, sides + 1 - side, 1 - side, sides[1 - side].rungs)
    cdef int outcome = DRAW if rung == sides[side].rungs else DEFENDER_WINS if side else ATTACKER_WINS
    return record(ledger, frame, outcome, weight)


cdef bint list_rungs(Ladder *ladder, Allowance *allowance, const Conduct *conduct, BattleFrame *frame,
                     int side) noexcept nogil:
    """Fails unless hits have the same effect in one round as spread over several."""
    cdef const Tables *t = frame.tables
    cdef const int *settled = conduct.settled + conduct.plain_salvo * t.cells
    cdef int pool = t.op[conduct.plain_salvo].pools + 1 - side
    cdef int low = t.bounds[side], width = t.bounds[side + 1] - low, cell, unsettled, most = 0
    for cell in range(low, low + width):
        most += frame.counts[cell] * t.soak[cell]
    if most > MOST_RUNGS or not reserve(allowance, &ladder.counts, <Py_ssize_t> (most + 1) * width, sizeof(int)):
        return False
    while True:
        unsettled = 0
        for cell in range(low, low + width):
            frame.counts[cell] &= -(settled[cell] != GONE or t.soak[cell] > 0 or ladder.rungs == 0)
            unsettled |= frame.counts[cell] & -(settled[cell] != cell)
        if unsettled:
            return False
        memcpy(<int *> ladder.counts.items + <Py_ssize_t> ladder.rungs * width, frame.counts + low, width * sizeof(int))
        if not tally(t, t.present[side], frame.counts):
            return ladder.rungs and first_target(t, pool, frame.counts) < 0
        if ladder.rungs == most or strike(t, pool, 1, frame.counts):
            return False
        ladder.rungs += 1


cdef int list_extras(Ladder *ladder, Allowance *allowance, const BattleFrame *frame, int pool, int number,
                     int *below) noexcept nogil:
    """Compare a planned rung's dice with those of the next, which `below` counts by strength, and replace those."""
    cdef const Pool *rule = frame.tables.pool + pool
    cdef Rung *rung = rung_at(ladder, number)
    cdef int dice[256]
    cdef int at, _die, added = 0
    memset(dice, 0, (rule.die + 1) * sizeof(int))
    for at in range(frame.fire[pool].shots, frame.fire[pool].shots_end):
        dice[min(frame.shots[at].strength, rule.die)] += frame.shots[at].dice
    rung.nested = not rule.pooled
    for at in range(1, rule.die + 1):
        rung.nested &= dice[at] >= below[at]
        added += dice[at] - below[at]
    rung.extra = rung.extra_end = rung_at(ladder, number + 1).extra_end
    if rung.nested:
        if not reserve(allowance, &ladder.extras, max(rung.extra + added, ladder.rungs), sizeof(double)):
            return -1
        for at in range(1, rule.die + 1):
            for _die in range(dice[at] - below[at]):
                (<double *> ladder.extras.items)[rung.extra_end] = <double> at / rule.die
                rung.extra_end += 1
    memcpy(below, dice, (rule.die + 1) * sizeof(int))
    return 0


cdef bint tabulate(Ladder *ladder, Allowance *allowance, int64_t *work_left, BattleFrame *frame, int side, int salvo,
                   Vector *scratch) noexcept nogil:
    """From the last rung up, since each mostly rolls the next one's dice and one more.

    Fails if a rung cannot hit, since the battle could then stall.
    """
    cdef int pool = frame.tables.op[salvo].pools + side, number, at, low = 0, high = 0, width
    cdef int below[256]
    cdef Py_ssize_t used = BLOCK, size
    cdef int64_t most
    cdef Rung *rung
    cdef double *chances
    cdef double *spare
    memset(below, 0, (frame.tables.pool[pool].die + 1) * sizeof(int))
    if not reserve(allowance, &ladder.rung, ladder.rungs + 1, sizeof(Rung)):
        return False
    for number in range(ladder.rungs - 1, -1, -1):
        stand_on(frame, ladder, side, number)
        plan(frame, salvo, frame.counts, 1, side)
        most, rung = most_hits(frame, pool), rung_at(ladder, number)
        if not 0 < frame.fire[pool].dice <= MOST_DICE or most > MOST_DICE or work_left[0] < 0:
            return False
        size = block_end(max(<int> most, high, ladder.rungs) + 1) + 3 * BLOCK
        if list_extras(ladder, allowance, frame, pool, number, below) or not reserve(allowance, scratch, 2 * size, 8):
            return False
        chances, spare = <double *> scratch.items + BLOCK, <double *> scratch.items + BLOCK + size
        if rung.nested:
            width = high - low + 1
            memset(chances - BLOCK, 0, (block_end(width + rung.extra_end - rung.extra) + BLOCK) * sizeof(double))
            spare[-1] = 0
            if number + 1 == ladder.rungs:
                chances[0] = 1
            else:
                memcpy(chances, chances_at(ladder, number + 1) + low, width * sizeof(double))
            width += rung.extra_end - rung.extra
            for at in range(rung.extra, rung.extra_end):
                add_die(spare, chances, (<double *> ladder.extras.items)[at], 0, block_end(width))
                chances, spare = spare, chances
            chances, high = chances - low, low + width - 1
            work_left[0] -= width * <int64_t> (rung.extra_end - rung.extra + 1)
        else:
            work_left[0] -= hit_chances(frame, pool, most, chances)
            low, high = 0, most
        while high > low and chances[high] < NEGLIGIBLE:
            high -= 1
        while low < high and chances[low] < NEGLIGIBLE:
            low += 1
        width = high - low + 1
        size = max(used + width + BLOCK, min(<Py_ssize_t> ladder.rungs * (ladder.rungs // 2 + 2 * BLOCK), 8192))
        if not reserve(allowance, &ladder.chances, size, sizeof(double)):
            return False
        memcpy(<double *> ladder.chances.items + used, chances + low, width * sizeof(double))
        rung.low, rung.high, rung.origin = low, high, used - low
        used += width + BLOCK
        ladder.most = max(ladder.most, high)
    return True


@cython.final
cdef class Ladders:
    """`fit` is false if the battle is not a plain one, or if building takes more than the work or memory given."""

    def __cinit__(self, Course course not None, counts, int op, int64_t work, int64_t memory):
        cdef const Conduct *conduct = &course.conduct
        cdef BattleFrame frame
        cdef Vector scratch = Vector(NULL, 0)
        cdef int side
        self.course, self.work, self.work_left, self.allowance.bytes_left = course, work, work, memory
        if not 0 <= op <= conduct.plain_salvo:
            return
        cdef bytearray block = course.program.checked_counts(counts)
        cdef const char *start = block
        open_frame(&frame, conduct.tables)
        with nogil:
            memcpy(frame.counts, start, conduct.tables.cells * sizeof(int))
            self.fit = True
            for side in range(2):
                self.fit = self.fit and list_rungs(&self.sides[side], &self.allowance, conduct, &frame, side)
            for side in range(2):
                if self.fit:
                    stand_on(&frame, &self.sides[1 - side], 1 - side, 0)
                    self.fit = tabulate(
                        &self.sides[side], &self.allowance, &self.work_left, &frame, side, conduct.plain_salvo, &scratch
                    )
            free(scratch.items)
            close_frame(&frame)

    cdef int column_of(self, counts) except -2:
        cdef const Tables *t = self.course.conduct.tables
        cdef bytearray block = self.course.program.checked_counts(counts)
        cdef const int *state = <int *> <char *> block
        cdef const int *rungs = <int *> self.sides[1].counts.items
        cdef int cell, rung = self.sides[1].rungs, width = t.cells - t.bounds[1]
        for cell in range(t.bounds[1], t.cells):
            rung -= state[cell] * t.soak[cell]
        if rung < 0 or memcmp(state, self.sides[0].counts.items, t.bounds[1] * sizeof(int)):
            return -1
        return -1 if memcmp(state + t.bounds[1], rungs + <Py_ssize_t> rung * width, width * sizeof(int)) else rung

    def hold(self, list starts not None):
        """Whether they fit, and each of `starts`, given as (counts, chance), has the defender on a rung."""
        return self.fit and all([self.column_of(counts) >= 0 for counts, _ in starts])

    def __dealloc__(self):
        cdef int side
        for side in range(2):
            free(self.sides[side].counts.items)
            free(self.sides[side].rung.items)
            free(self.sides[side].chances.items)
            free(self.sides[side].extras.items)
