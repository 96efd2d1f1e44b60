# A battle in progress, and the sums and moves of counts that every step is made of.
from libc.stdint cimport int64_t, uint8_t

from grandfront.kernels.battle.program cimport (
    ATTACKER_WINS,
    DEFENDER_WINS,
    DRAW,
    GONE,
    PRESENT,
    UNDECIDED,
    Tables,
    Target,
)


# Units of one cell that roll at one strength.
cdef struct Shot:
    int cell, units, strength, best_of
    int64_t dice

# What one pool does in the salvo that was last planned.
cdef struct Fire:
    bint runs           # its condition holds, so its firers spend their shot
    int shots, shots_end
    int64_t dice        # 0 if it has nothing to hit
    int64_t strength    # summed over its dice
    int64_t room        # what its limit came to

# A battle in progress, with the scratch space of one thread.
cdef struct BattleFrame:
    const Tables *tables
    int round, op
    int *counts
    int *hits           # by pool: scored and not yet assigned
    Fire *fire          # by pool
    Shot *shots
    int *claimed
    int *served         # by modifier
    int *spare_counts
    int *rested
    int *shifted
    uint8_t *scored     # by side and firer: whether a shot at a named target hit


cdef int open_frame(BattleFrame *frame, const Tables *tables) except -1
cdef void close_frame(BattleFrame *frame) noexcept nogil


cdef inline int sum_terms(const Tables *tables, int first, int end, const int *counts) noexcept nogil:
    cdef int at, total = 0
    for at in range(first, end):
        total += tables.terms[at].value * counts[tables.terms[at].cell]
    return total


cdef inline int tally(const Tables *tables, int number, const int *counts) noexcept nogil:
    return sum_terms(tables, tables.tally_at[2 * number], tables.tally_at[2 * number + 2], counts)


cdef inline int side_tally(const Tables *tables, int number, int side, const int *counts) noexcept nogil:
    return sum_terms(tables, tables.tally_at[2 * number + side], tables.tally_at[2 * number + side + 1], counts)


cdef inline void move_terms(BattleFrame *frame, int map, int first_side, int last_side, int *counts) noexcept nogil:
    cdef const Tables *t = frame.tables
    cdef Py_ssize_t first = t.map_at[2 * map + first_side], end = t.map_at[2 * map + last_side + 1], at
    if t.removes_only[map]:
        for at in range(first, end):
            counts[t.terms[at].cell] = 0
        return
    for at in range(first, end):
        frame.shifted[at - first] = counts[t.terms[at].cell]
        counts[t.terms[at].cell] = 0
    for at in range(first, end):
        if t.terms[at].value != GONE:
            counts[t.terms[at].value] += frame.shifted[at - first]


cdef inline void shift(BattleFrame *frame, int map, int *counts) noexcept nogil:
    move_terms(frame, map, 0, 1, counts)


cdef inline void shift_side(BattleFrame *frame, int map, int side) noexcept nogil:
    move_terms(frame, map, side, side, frame.counts)


cdef inline int threat_bits(const Tables *tables, int side, const int *counts) noexcept nogil:
    cdef int cell, bits = 0
    for cell in range(tables.bounds[side], tables.bounds[side + 1]):
        bits |= tables.threat_bits[cell] & -(counts[cell] != 0)
    return bits


cdef inline int standing(bint attackers, bint defenders) noexcept nogil:
    """The outcome, given whether each side is present."""
    if attackers:
        return UNDECIDED if defenders else ATTACKER_WINS
    return DEFENDER_WINS if defenders else DRAW


cdef inline bint goes_on(int attackers, int defenders) noexcept nogil:
    """From the sides' `threat_bits`: true only if both are present and one can hit. False says nothing."""
    return attackers & defenders & PRESENT and attackers & defenders != PRESENT


cdef inline int first_target(const Tables *tables, int pool, const int *counts) noexcept nogil:
    cdef int at
    for at in range(tables.pool[pool].targets, tables.pool[pool].targets_end):
        if counts[tables.target[at].cell]:
            return at
    return -1


cdef inline void wound(const Target *target, int units, int *counts) noexcept nogil:
    counts[target.cell] -= units
    if target.becomes != GONE:
        counts[target.becomes] += units
