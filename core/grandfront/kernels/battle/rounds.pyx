"""The conditions, rounds and end of a battle, shared by its three evaluators."""

from libc.string cimport memcpy

from grandfront.kernels.battle.fire cimport is_met, plan
from grandfront.kernels.battle.frame cimport Field, goes_on, menace, shift, standing, tally
from grandfront.kernels.battle.program cimport (
    BOTH,
    EITHER,
    GONE,
    MOST_HITS,
    NEGATE,
    PRESENT,
    SALVO,
    STALEMATE,
    THREAT,
    UNDECIDED,
    Op,
    Tables,
    Test,
)


cdef bint holds(Field *field, int test) noexcept nogil:
    cdef const Test *t = field.tables.test + test
    if t.kind == NEGATE:
        return not holds(field, t.a)
    if t.kind == BOTH:
        return holds(field, t.a) and holds(field, t.b)
    if t.kind == EITHER:
        return holds(field, t.a) or holds(field, t.b)
    if t.kind == THREAT:
        return threatens(field, t.a, t.b)
    return is_met(field.tables, test, field.counts, field.round)


cdef bint fires_at(Field *field, int side, int cells, const int *counts, int round, int first_op) noexcept nogil:
    cdef const Tables *t = field.tables
    cdef int op, pool, at, cell
    for op in range(first_op, t.ops):
        if t.op[op].kind != SALVO or not is_met(t, t.op[op].test, counts, round):
            continue
        plan(field, op, counts, round, side)
        for pool in range(t.op[op].pools, t.op[op].pools_end):
            if field.fire[pool].dice:
                for at in range(t.pool[pool].targets, t.pool[pool].targets_end):
                    cell = t.target[at].cell
                    if counts[cell] and (cells < 0 or t.tallies[cells * t.cells + cell]):
                        return True
    return False


cdef bint threatens(Field *field, int side, int cells) noexcept nogil:
    """Whether a side could score a hit, later in this round or in any other, if nothing else changed."""
    cdef const Tables *t = field.tables
    cdef int round
    if fires_at(field, side, cells, field.counts, field.round, field.op + 1):
        return True
    memcpy(field.rested, field.counts, t.cells * sizeof(int))
    shift(field, t.rest, field.rested)
    for round in range(field.round + 1, max(t.steady, field.round + 1) + 1):
        if not 0 < t.last_round < round and fires_at(field, side, cells, field.rested, round, 0):
            return True
    return False


cdef int verdict(Field *field) noexcept nogil:
    cdef int attackers = menace(field.tables, 0, field.counts), defenders = menace(field.tables, 1, field.counts)
    cdef int outcome = standing(attackers & PRESENT, defenders & PRESENT)
    if outcome != UNDECIDED or goes_on(attackers, defenders):
        return outcome
    if threatens(field, 1, -1) or threatens(field, 0, -1):
        return UNDECIDED
    # Units that are hit may not have left yet. `threatens` has put in `rested` those that the round will leave.
    outcome = standing(
        tally(field.tables, field.tables.present[0], field.rested) > 0,
        tally(field.tables, field.tables.present[1], field.rested) > 0,
    )
    return STALEMATE if outcome == UNDECIDED else outcome


cdef int next_op(Field *field) noexcept nogil:
    cdef const Tables *t = field.tables
    cdef int outcome
    field.op += 1
    if field.op < field.tables.ops:
        return UNDECIDED
    field.op = 0
    if field.round == field.tables.last_round or field.round >= MOST_HITS:
        outcome = standing(tally(t, t.present[0], field.counts) > 0, tally(t, t.present[1], field.counts) > 0)
        return STALEMATE if outcome == UNDECIDED else outcome
    field.round += 1
    return UNDECIDED


cdef int usual_picks(const Field *field) noexcept nogil:
    cdef const Op *op = field.tables.op + field.op
    return op.most if op.usual < 0 else max(0, min(op.most, tally(field.tables, op.usual, field.counts)))


cdef int next_pick(const Field *field, const int *counts) noexcept nogil:
    cdef const Tables *t = field.tables
    cdef const Op *op = t.op + field.op
    cdef const int *weights = t.tallies + max(0, op.order) * t.cells
    cdef int at, cell, best = -1
    for at in range(t.map_at[2 * op.map], t.map_at[2 * op.map + 2]):
        cell = t.terms[at].cell
        if counts[cell] and t.terms[at].value != GONE and (best < 0 or op.order >= 0 and weights[cell] > weights[best]):
            best = cell
    return best
