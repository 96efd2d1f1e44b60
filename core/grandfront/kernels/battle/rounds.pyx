"""The conditions, rounds and end of a battle."""

from libc.string cimport memcpy

from grandfront.kernels.battle.fire cimport is_met, plan
from grandfront.kernels.battle.frame cimport BattleFrame, goes_on, shift, standing, tally, threat_bits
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


cdef bint holds(BattleFrame *frame, int test) noexcept nogil:
    cdef const Test *t = frame.tables.test + test
    if t.kind == NEGATE:
        return not holds(frame, t.a)
    if t.kind == BOTH:
        return holds(frame, t.a) and holds(frame, t.b)
    if t.kind == EITHER:
        return holds(frame, t.a) or holds(frame, t.b)
    if t.kind == THREAT:
        return threatens(frame, t.a, t.b)
    return is_met(frame.tables, test, frame.counts, frame.round)


cdef bint fires_at(BattleFrame *frame, int side, int cells, const int *counts, int round, int first_op) noexcept nogil:
    cdef const Tables *t = frame.tables
    cdef int op, pool, at, cell
    for op in range(first_op, t.ops):
        if t.op[op].kind != SALVO or not is_met(t, t.op[op].test, counts, round):
            continue
        plan(frame, op, counts, round, side)
        for pool in range(t.op[op].pools, t.op[op].pools_end):
            if frame.fire[pool].dice:
                for at in range(t.pool[pool].targets, t.pool[pool].targets_end):
                    cell = t.target[at].cell
                    if counts[cell] and (cells < 0 or t.tallies[cells * t.cells + cell]):
                        return True
    return False


cdef bint threatens(BattleFrame *frame, int side, int cells) noexcept nogil:
    """Whether a side could score a hit, later in this round or in any other, if nothing else changed."""
    cdef const Tables *t = frame.tables
    cdef int round
    if fires_at(frame, side, cells, frame.counts, frame.round, frame.op + 1):
        return True
    memcpy(frame.rested, frame.counts, t.cells * sizeof(int))
    shift(frame, t.rest, frame.rested)
    for round in range(frame.round + 1, max(t.steady, frame.round + 1) + 1):
        if not 0 < t.last_round < round and fires_at(frame, side, cells, frame.rested, round, 0):
            return True
    return False


cdef int verdict(BattleFrame *frame) noexcept nogil:
    cdef int attackers = threat_bits(frame.tables, 0, frame.counts)
    cdef int defenders = threat_bits(frame.tables, 1, frame.counts)
    cdef int outcome = standing(attackers & PRESENT, defenders & PRESENT)
    if outcome != UNDECIDED or goes_on(attackers, defenders):
        return outcome
    if threatens(frame, 1, -1) or threatens(frame, 0, -1):
        return UNDECIDED
    # Units that are hit may not have left yet. `threatens` has put in `rested` those that the round will leave.
    outcome = standing(
        tally(frame.tables, frame.tables.present[0], frame.rested) > 0,
        tally(frame.tables, frame.tables.present[1], frame.rested) > 0,
    )
    return STALEMATE if outcome == UNDECIDED else outcome


cdef int next_op(BattleFrame *frame) noexcept nogil:
    cdef const Tables *t = frame.tables
    cdef int outcome
    frame.op += 1
    if frame.op < frame.tables.ops:
        return UNDECIDED
    frame.op = 0
    if frame.round == frame.tables.last_round or frame.round >= MOST_HITS:
        outcome = standing(tally(t, t.present[0], frame.counts) > 0, tally(t, t.present[1], frame.counts) > 0)
        return STALEMATE if outcome == UNDECIDED else outcome
    frame.round += 1
    return UNDECIDED


cdef int usual_picks(const BattleFrame *frame) noexcept nogil:
    cdef const Op *op = frame.tables.op + frame.op
    return op.most if op.usual < 0 else max(0, min(op.most, tally(frame.tables, op.usual, frame.counts)))


cdef int next_pick(const BattleFrame *frame, const int *counts) noexcept nogil:
    cdef const Tables *t = frame.tables
    cdef const Op *op = t.op + frame.op
    cdef const int *weights = t.tallies + max(0, op.order) * t.cells
    cdef int at, cell, best = -1
    for at in range(t.map_at[2 * op.map], t.map_at[2 * op.map + 2]):
        cell = t.terms[at].cell
        if counts[cell] and t.terms[at].value != GONE and (best < 0 or op.order >= 0 and weights[cell] > weights[best]):
            best = cell
    return best
