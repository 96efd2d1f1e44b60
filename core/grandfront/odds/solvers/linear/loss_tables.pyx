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
from grandfront.kernels.battle.program cimport ATTACKER_WINS, CHECK, DEFENDER_WINS, DRAW, GONE, SALVO, Op, Pool, Tables
from grandfront.kernels.support.containers cimport Allowance, Vector, reserve
from grandfront.kernels.support.simd cimport BLOCK, add_die, block_end
from grandfront.odds.solvers.outcomes cimport Histogram, record
from grandfront.odds.solvers.policy cimport MAYBE, OPEN, PolicyProgram, Schedule, effect_on, foretell, route_of

cdef enum:
    MOST_STAGES = 20000
    MOST_DICE = 20000

cdef double NEGLIGIBLE = 1e-20  # a stage is built on the next, so what is dropped adds up


cdef void load_stage(BattleFrame *frame, const LossTable *table, int side, int stage) noexcept nogil:
    cdef int low = frame.tables.bounds[side], width = frame.tables.bounds[side + 1] - low
    memcpy(frame.counts + low, <int *> table.counts.items + <Py_ssize_t> stage * width, width * sizeof(int))


cdef int record_stage(const LossTable *sides, Histogram *histogram, BattleFrame *frame, int side, int stage,
                      double weight) noexcept nogil:
    load_stage(frame, sides + side, side, stage)
    load_stage(frame, sides + 1 - side, 1 - side, sides[1 - side].stages)
    cdef int outcome = DRAW if stage == sides[side].stages else DEFENDER_WINS if side else ATTACKER_WINS
    return record(histogram, frame, outcome, weight)


cdef void close_table(LossTable *table) noexcept nogil:
    free(table.counts.items)
    free(table.stage.items)
    free(table.chances.items)
    free(table.extras.items)


cdef int stage_of(const LossTable *table, const Tables *t, int side, const int *counts) noexcept nogil:
    cdef int cell, stage = table.stages, width = t.bounds[side + 1] - t.bounds[side]
    for cell in range(width):
        stage -= counts[cell] * t.soak[t.bounds[side] + cell]
    if stage < 0 or memcmp(counts, <int *> table.counts.items + <Py_ssize_t> stage * width, width * sizeof(int)):
        return -1
    return stage


cdef bint only_exchanges(const Schedule *s, const int *counts, int side) noexcept nogil:
    """Whether the rest of a steady round leaves a side alone, and its dice are the same against any enemy."""
    cdef const Tables *t = s.tables
    cdef const int *route = route_of(s, s.steady + 1)
    cdef const Pool *pool
    cdef int op = route[0], number, at
    while op < t.ops - 1:
        if t.op[op].kind != SALVO and t.op[op].kind != CHECK and effect_on(t, op, s.steady, side, counts) == OPEN:
            return False
        op = route[s.settles_at[op] if op == s.exchange else op + 1]
    for number in range(t.op[s.exchange].pools, t.op[s.exchange].pools_end):
        pool = t.pool + number
        if s.ordinary[number] and pool.side == side:
            if foretell(t, pool.test, s.steady, side, counts) == MAYBE:
                return False
            for at in range(pool.modifiers, pool.modifiers_end):
                if foretell(t, t.modifier[t.modifier_refs[at]].test, s.steady, side, counts) == MAYBE:
                    return False
    return True


cdef bint can_hit(const Schedule *s, BattleFrame *frame, int side) noexcept nogil:
    cdef int number
    cdef int64_t dice = 0, most = 0
    plan(frame, s.exchange, frame.counts, s.steady, side)
    for number in range(s.tables.op[s.exchange].pools, s.tables.op[s.exchange].pools_end):
        dice, most = dice + frame.fire[number].dice, most + most_hits(frame, number)
    return 0 < dice <= MOST_DICE and most <= MOST_DICE


cdef int take_hit(const Schedule *s, BattleFrame *frame, int side) noexcept nogil:
    """Return 1 if a unit took it and 0 if none could; or -1 if that depends on which of the enemy's pools scored."""
    cdef const Tables *t = s.tables
    cdef int low = t.bounds[side], number, taken = -1
    cdef size_t size = (t.bounds[side + 1] - low) * sizeof(int)
    for number in range(t.op[s.exchange].pools, t.op[s.exchange].pools_end):
        if not s.ordinary[number] or t.pool[number].side == side:
            continue
        if taken < 0:
            memcpy(frame.rested, frame.counts, t.cells * sizeof(int))
            taken = not strike(t, number, 1, frame.counts)
            continue
        memcpy(frame.shifted, frame.rested, t.cells * sizeof(int))
        strike(t, number, 1, frame.shifted)
        if memcmp(frame.shifted + low, frame.counts + low, size):
            return -1
    return taken


cdef bint has_no_target(const Schedule *s, const int *counts, int side) noexcept nogil:
    cdef const Tables *t = s.tables
    cdef int number
    for number in range(t.op[s.exchange].pools, t.op[s.exchange].pools_end):
        if s.ordinary[number] and t.pool[number].side != side and first_target(t, number, counts) >= 0:
            return False
    return True


cdef bint list_stages(LossTable *table, Allowance *allowance, const Schedule *s, BattleFrame *frame,
                      int side, bint on_trial) noexcept nogil:
    """Hits must have the same effect in one round as spread over several, and each stage must be able to score.

    The last is left to `tabulate` for a table `on_trial`, whose owner can still do without it.
    """
    cdef const Tables *t = frame.tables
    cdef const int *settled = s.settled + s.exchange * t.cells
    cdef int low = t.bounds[side], width = t.bounds[side + 1] - low, cell, unfit, most = 0
    for cell in range(low, low + width):
        most += frame.counts[cell] * t.soak[cell]
    if most > MOST_STAGES or not reserve(allowance, &table.counts, <Py_ssize_t> (most + 1) * width, sizeof(int)):
        return False
    table.stages = 0
    while True:
        unfit = 0
        for cell in range(low, low + width):
            frame.counts[cell] &= -(settled[cell] != GONE or t.soak[cell] > 0 or table.stages == 0)
            unfit |= frame.counts[cell] & -(settled[cell] != cell or s.special[cell] != 0)
        if unfit or not (s.is_linear or only_exchanges(s, frame.counts, side)):
            return False
        memcpy(<int *> table.counts.items + <Py_ssize_t> table.stages * width, frame.counts + low, width * sizeof(int))
        if not tally(t, t.present[side], frame.counts):
            return table.stages and has_no_target(s, frame.counts, side)
        if table.stages == most or not (on_trial or can_hit(s, frame, side)) or take_hit(s, frame, side) < 1:
            return False
        table.stages += 1


cdef int list_extras(LossTable *table, Allowance *allowance, const Schedule *s, const BattleFrame *frame,
                     const Pool *rule, int number, int *below) noexcept nogil:
    """Compare a planned stage's dice with those of the next, which `below` counts by strength, and replace those."""
    cdef const Op *salvo = s.tables.op + s.exchange
    cdef Stage *stage = stage_at(table, number)
    cdef int dice[256]
    cdef int at, _die, added = 0
    memset(dice, 0, (rule.die + 1) * sizeof(int))
    for at in range(frame.fire[salvo.pools_end - 1].shots_end):
        dice[min(frame.shots[at].strength, rule.die)] += frame.shots[at].dice
    stage.nested = not (rule.pooled or s.tables.takes_best)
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


cdef int64_t salvo_chances(const Schedule *s, const BattleFrame *frame, double *chances, double *spare) noexcept nogil:
    """Of each number of hits of all the planned pools. Return the multiplications made."""
    cdef int number, most, hits, own, top = 0
    cdef int64_t work = 0
    cdef double chance
    chances[0] = 1
    for number in range(s.tables.op[s.exchange].pools, s.tables.op[s.exchange].pools_end):
        if frame.fire[number].dice:
            most = most_hits(frame, number)
            work += hit_chances(frame, number, most, spare) + <int64_t> (top + 1) * most
            for hits in range(top + most, -1, -1):
                chance = 0
                for own in range(max(0, hits - top), min(most, hits) + 1):
                    chance += spare[own] * chances[hits - own]
                chances[hits] = chance
            top += most
    return work


cdef bint tabulate(LossTable *table, Allowance *allowance, int64_t *work_left, const Schedule *s, BattleFrame *frame,
                   int side) noexcept nogil:
    cdef Vector scratch = Vector(NULL, 0)
    cdef bint done = tabulate_with(table, allowance, work_left, s, frame, side, &scratch)
    allowance.bytes_left += scratch.room * sizeof(double)
    free(scratch.items)
    return done


cdef bint tabulate_with(LossTable *table, Allowance *allowance, int64_t *work_left, const Schedule *s,
                        BattleFrame *frame, int side, Vector *scratch) noexcept nogil:
    """From the last stage up, since each mostly rolls the next one's dice and one more."""
    cdef const Op *salvo = s.tables.op + s.exchange
    cdef const Pool *rule = NULL
    cdef int number, at, low = 0, high = 0, width, most
    cdef int below[256]
    cdef Py_ssize_t used = BLOCK, size
    cdef Stage *stage
    cdef double *chances
    cdef double *spare
    for at in range(salvo.pools, salvo.pools_end):
        if s.ordinary[at] and s.tables.pool[at].side == side:
            rule = s.tables.pool + at
    memset(below, 0, (rule.die + 1) * sizeof(int))
    if not reserve(allowance, &table.stage, table.stages + 1, sizeof(Stage)):
        return False
    for number in range(table.stages - 1, -1, -1):
        load_stage(frame, table, side, number)
        if not can_hit(s, frame, side) or work_left[0] < 0:
            return False
        most, stage = 0, stage_at(table, number)
        for at in range(salvo.pools, salvo.pools_end):
            most += most_hits(frame, at)
        size = block_end(max(most, high, table.stages) + 1) + 3 * BLOCK
        if list_extras(table, allowance, s, frame, rule, number, below) or not reserve(allowance, scratch, 2 * size, 8):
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
            work_left[0] -= salvo_chances(s, frame, chances, spare)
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
        cdef int side
        self.policy, self.work, self.work_left, self.allowance.bytes_left = policy, work, work, memory
        if not (schedule.is_linear and 0 <= op <= schedule.exchange):
            return
        cdef bytearray block = policy.program.checked_counts(counts)
        cdef const char *start = block
        open_frame(&frame, schedule.tables)
        with nogil:
            memcpy(frame.counts, start, schedule.tables.cells * sizeof(int))
            self.fit = True
            for side in range(2):
                self.fit = self.fit and list_stages(&self.sides[side], &self.allowance, schedule, &frame, side, True)
            for side in range(2):
                if self.fit:
                    load_stage(&frame, &self.sides[1 - side], 1 - side, 0)
                    self.fit = tabulate(&self.sides[side], &self.allowance, &self.work_left, schedule, &frame, side)
            close_frame(&frame)

    cdef list stages_of(self, list starts):
        """Each of `starts`, given as (counts, chance), as the sides' stages and its chance; None if one is on none."""
        cdef const Tables *t = self.policy.schedule.tables
        cdef bytearray block
        cdef int attackers, defenders
        cdef list found = []
        for counts, chance in starts if self.fit else ():
            block = self.policy.program.checked_counts(counts)
            attackers = stage_of(&self.sides[0], t, 0, <int *> <char *> block)
            defenders = stage_of(&self.sides[1], t, 1, <int *> <char *> block + t.bounds[1])
            if not (0 <= attackers < self.sides[0].stages and defenders >= 0):
                return None
            found.append((attackers, defenders, chance))
        return found or None

    def hold(self, list starts not None):
        """Whether they fit, and each of `starts`, given as (counts, chance), has both sides on a stage."""
        return self.stages_of(starts) is not None

    def __dealloc__(self):
        close_table(&self.sides[0])
        close_table(&self.sides[1])
