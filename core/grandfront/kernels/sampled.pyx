"""The sampled evaluator. Trial n of a key is the same battle whichever thread or batch runs it."""

cimport cython
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport free, realloc
from libc.string cimport memcmp, memcpy

from grandfront.kernels.combat cimport (
    Field,
    Totals,
    assign_hits,
    close_field,
    count_hits,
    dice_needed,
    hit_chances,
    next_op,
    open_field,
    plan,
    record,
    report,
    run_to_salvo,
    shift,
    spend,
    strike,
    tally,
)
from grandfront.kernels.dice cimport derive, draw, fill
from grandfront.kernels.program cimport (
    ALWAYS,
    ATTACKER_WINS,
    DEFENDER_WINS,
    DRAW,
    MASSED,
    PICK,
    SALVO,
    SHIFT,
    UNDECIDED,
    Modifier,
    Pool,
    Program,
    Tables,
)

cdef enum:
    MOST_RUNGS = 200  # building a ladder takes cubic time


cdef struct Cup:
    uint8_t *dice
    int64_t room


cdef int fight(Field *field, uint64_t key, Cup *cup) noexcept nogil:
    """Interpret the program for one battle, rolling every die. Return the outcome, or -1 if memory ran out."""
    cdef const Tables *t = field.tables
    cdef int outcome, pool
    cdef int64_t needed
    cdef uint64_t volley = 0
    cdef uint8_t *grown
    while True:
        outcome = run_to_salvo(field, False)
        if outcome != UNDECIDED:
            return outcome
        plan(field, field.op, field.counts, field.round, -1)
        for pool in range(t.op[field.op].pools, t.op[field.op].pools_end):
            needed = dice_needed(field, pool)
            if needed >= cup.room:
                grown = <uint8_t *> realloc(cup.dice, 2 * needed + 64)
                if grown == NULL:
                    return -1
                cup.dice, cup.room = grown, 2 * needed + 64
                cup.dice[0] = 1
            if needed:
                volley += 1
                fill(draw(key, volley), 0, needed, t.pool[pool].die, cup.dice)
            field.hits[pool] = count_hits(field, pool, cup.dice)
        spend(field)
        assign_hits(field, 0)
        assign_hits(field, 1)
        outcome = next_op(field)
        if outcome != UNDECIDED:
            return outcome


cdef inline int hits_drawn(const Ladder *ladder, int rung, int32_t luck) noexcept nogil:
    cdef const int32_t *below = ladder.below + rung * ladder.width
    cdef int at, hits = 0
    for at in range(ladder.width):
        hits += luck > below[at]  # no branch, so the compiler can vectorize
    return hits


cdef void climb(const Ladder *ladders, uint64_t key, uint64_t first, uint64_t trials, Field *field,
                Totals *totals) noexcept nogil:
    """Sample with one draw a round. A battle ends on the last rung of a side, so only the other rung is counted."""
    cdef const Tables *t = field.tables
    cdef int64_t endings[2][MOST_RUNGS + 1]
    cdef int attackers, defenders, dealt, side, rung, outcome
    cdef uint64_t trial, stream, luck, round
    for rung in range(MOST_RUNGS + 1):
        endings[0][rung] = endings[1][rung] = 0
    for trial in range(first, first + trials):
        stream = draw(key, trial)
        attackers = defenders = round = 0
        while attackers < ladders[0].rungs and defenders < ladders[1].rungs:
            luck = draw(stream, round)
            round += 1
            dealt = hits_drawn(ladders, attackers, <int32_t> luck)
            attackers += hits_drawn(ladders + 1, defenders, <int32_t> (luck >> 32))
            defenders += dealt
        if defenders >= ladders[1].rungs:
            endings[0][min(attackers, ladders[0].rungs)] += 1
        else:
            endings[1][defenders] += 1
    for side in range(2):
        for rung in range(ladders[side].rungs + 1):
            if endings[side][rung]:
                stand_on(field, ladders, side, rung)
                stand_on(field, ladders, 1 - side, ladders[1 - side].rungs)
                outcome = DRAW if not tally(t, t.present[side], field.counts) else (
                    DEFENDER_WINS if side else ATTACKER_WINS
                )
                record(field, outcome, endings[side][rung], totals)


cdef void stand_on(Field *field, const Ladder *ladders, int side, int rung) noexcept nogil:
    cdef const Tables *t = field.tables
    cdef int low = t.bounds[side]
    memcpy(field.counts + low, ladders[side].counts + rung * t.cells + low, (t.bounds[side + 1] - low) * sizeof(int))


cdef void end_round(Field *field, int salvo) noexcept nogil:
    cdef int op
    for op in range(salvo + 1, field.tables.ops):
        if field.tables.op[op].kind == SHIFT:
            shift(field, field.tables.op[op].map, 0, field.tables.cells)


cdef bint self_contained(const Tables *t, const Pool *pool) noexcept nogil:
    """Whether a pool's dice depend on nothing but its own side's units."""
    cdef const Modifier *modifier
    cdef int at, cell
    if t.test[pool.test].kind != ALWAYS or pool.limit >= 0 or pool.manner != MASSED:
        return False
    for at in range(pool.modifiers, pool.modifiers_end):
        modifier = t.modifier + t.modifier_refs[at]
        if t.test[modifier.test].kind != ALWAYS:
            return False
        if modifier.limit >= 0:
            for cell in range(t.bounds[1 - pool.side], t.bounds[2 - pool.side]):
                if t.tallies[modifier.limit * t.cells + cell]:
                    return False
    return True


@cython.final
cdef class Sampler:
    """Samples one battle. `run` may be called from several threads at once."""

    def __cinit__(self, Program program not None, counts, int retreat_after=0, bint tabulate=True):
        cdef Field field
        self.program, self.retreat_after, self.blocks = program, retreat_after, []
        self.start = program.checked_counts(counts)
        open_field(&field, &program.tables)
        try:
            self.tabulated = tabulate and self.build_ladders(&field)
        finally:
            close_field(&field)

    cdef bint build_ladders(self, Field *field) except -1:
        """Tabulate the battle if every round is one unconditional exchange of fire."""
        cdef const Tables *t = field.tables
        cdef int op, salvo = -1, side
        for op in range(t.ops):
            if t.op[op].kind == PICK:
                return False
            if t.op[op].kind in (SALVO, SHIFT):
                if t.test[t.op[op].test].kind != ALWAYS or (t.op[op].kind == SALVO) == (salvo >= 0):
                    return False
                if salvo < 0:
                    salvo = op
        if salvo < 0 or self.retreat_after or t.last_round or t.op[salvo].pools_end - t.op[salvo].pools != 2:
            return False
        cdef int first = t.op[salvo].pools
        field.op = salvo
        for side in range(2):
            if t.pool[first + side].side != side or not self_contained(t, t.pool + first + side):
                return False
            if not self.build_rungs(field, 1 - side, first + side):
                return False
        return self.build_thresholds(field, 0, first) and self.build_thresholds(field, 1, first + 1)

    cdef bint build_rungs(self, Field *field, int side, int pool) except -1:
        """Fails unless hits have the same effect in one round as spread over several."""
        cdef const Tables *t = field.tables
        cdef Ladder *ladder = self.ladders + side
        cdef Py_ssize_t size = t.cells * sizeof(int)
        cdef int rung = 0, start, hits
        cdef bytearray block = bytearray((MOST_RUNGS + 1) * size + 1)
        self.blocks.append(block)
        ladder.counts = <int *> <char *> block
        memcpy(field.counts, <char *> self.start, size)
        while True:
            memcpy(ladder.counts + rung * t.cells, field.counts, size)
            if not tally(t, t.present[side], field.counts):
                break
            if rung == MOST_RUNGS or strike(t, pool, 1, field.counts):
                return False
            end_round(field, field.op)
            rung += 1
        ladder.rungs = rung
        if rung == 0 or not strike(t, pool, 1, field.counts):
            return False
        for start in range(rung):
            for hits in range(rung - start + 1):
                memcpy(field.counts, ladder.counts + start * t.cells, size)
                strike(t, pool, hits, field.counts)
                end_round(field, field.op)
                if memcmp(field.counts, ladder.counts + (start + hits) * t.cells, size):
                    return False
        return True

    cdef bint build_thresholds(self, Field *field, int side, int pool) except -1:
        """Fails if a rung cannot hit, since the battle could then stall."""
        cdef const Tables *t = field.tables
        cdef Ladder *ladder = self.ladders + side
        cdef int most = self.ladders[1 - side].rungs, rung, hits
        cdef double chances[MOST_RUNGS + 1]
        cdef double total
        ladder.width = (most + 3) // 4 * 4
        cdef bytearray block = bytearray(ladder.rungs * ladder.width * sizeof(int32_t))
        self.blocks.append(block)
        ladder.below = <int32_t *> <char *> block
        for rung in range(ladder.rungs):
            memcpy(field.counts, ladder.counts + rung * t.cells, t.cells * sizeof(int))
            plan(field, field.op, field.counts, 1, side)
            if not field.fire[pool].dice:
                return False
            hit_chances(field, pool, most, chances)
            total = 0
            for hits in range(ladder.width):
                total = total + chances[hits] if hits < most else 1
                ladder.below[rung * ladder.width + hits] = <int32_t> max(
                    -2147483648.0, min(total * 4294967296.0 - 2147483649.0, <double> INT32_MAX)
                )
        return True

    def run(self, uint64_t key, uint64_t first, uint64_t trials):
        """Fight trials `first` onward. Return the counts of each outcome, of captures, and of survivors by cell."""
        cdef const Tables *t = &self.program.tables
        cdef const char *start = self.start
        cdef bytearray survivors = bytearray((t.cells + 1) * sizeof(double))
        cdef Totals totals = Totals([0, 0, 0, 0, 0], 0, <double *> <char *> survivors)
        cdef Field field
        cdef Cup cup = Cup(NULL, 0)
        cdef uint64_t trial
        cdef int outcome = 0
        open_field(&field, t)
        field.retreat_after = self.retreat_after
        with nogil:
            if self.tabulated:
                climb(self.ladders, key, first, trials, &field, &totals)
            else:
                for trial in range(first, first + trials):
                    memcpy(field.counts, start, t.cells * sizeof(int))
                    field.round, field.op = 1, 0
                    outcome = fight(&field, derive(key, trial), &cup)
                    if outcome < 0:
                        break
                    record(&field, outcome, 1, &totals)
            free(cup.dice)
            close_field(&field)
        if outcome < 0:
            raise MemoryError
        return report(t, &totals)
