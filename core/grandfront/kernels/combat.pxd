# What each op of a battle program means. The played, sampled and exact evaluators all call these.
from libc.stdint cimport int64_t, uint8_t

from grandfront.kernels.program cimport Pool, Tables


# Units of one cell that roll at one strength.
cdef struct Shot:
    int cell, units, strength
    int64_t dice

# What one pool does in the salvo that was last planned.
cdef struct Fire:
    bint runs           # its condition holds, so its firers spend their shot
    int shots, shots_end
    int64_t dice        # 0 if it has nothing to hit
    int64_t strength    # summed over its dice
    int64_t room        # what its limit came to

# A battle in progress, with the scratch space of one thread.
cdef struct Field:
    const Tables *tables
    int round, op
    int retreat_after   # the attacker's policy; 0 never retreats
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

# Chances, or counts of trials.
cdef struct Totals:
    double outcomes[5]
    double captures
    double *survivors   # by cell


cdef int open_field(Field *field, const Tables *tables) except -1
cdef void close_field(Field *field) noexcept nogil

cdef int tally(const Tables *tables, int number, const int *counts) noexcept nogil
cdef bint holds(Field *field, int test, const int *counts, int round) noexcept nogil
# Apply a map to the cells from `low` to `high` of the field.
cdef void shift(Field *field, int map, int low, int high) noexcept nogil
# Work out `fire` and `shots` for a salvo; only for `side` unless that is -1.
cdef void plan(Field *field, int op, const int *counts, int round, int side) noexcept nogil
cdef void spend(Field *field) noexcept nogil
# The dice that a planned pool needs, and its hits. A pool that shares a die is given the die of the first one.
cdef int64_t dice_needed(const Field *field, int pool) noexcept nogil
cdef int count_hits(const Field *field, int pool, const uint8_t *dice) noexcept nogil
# Walk the first `have` dice of a pool that fires in turn. Return how many it needs, as far as they tell.
cdef int64_t fire_in_turn(const Field *field, int pool, const uint8_t *dice, int64_t have, int *hits) noexcept nogil
# For a pool with named targets: how many firers it has, and the chance that one of them hits.
cdef int named_firers(const Field *field, int pool) noexcept nogil
cdef double named_chance(const Field *field, int pool, int firer) noexcept nogil
# How many units it may choose from. By default firer n takes the nth in the order of its targets, wrapping round.
cdef int named_targets(const Tables *tables, int pool, const int *counts) noexcept nogil
# Put hits on one unit of the pool's target `at`.
cdef void strike_unit(const Tables *tables, int pool, int at, int hits, int *counts) noexcept nogil
# How many units the current PICK takes by default.
cdef int usual_picks(const Field *field) noexcept nogil
# chances[h] for h up to `most`, where the last stands for that many hits or more.
cdef void hit_chances(const Field *field, int pool, int most, double *chances) noexcept nogil
cdef int first_target(const Tables *tables, int pool, const int *counts) noexcept nogil
# Assign hits in the order of loss and return how many found no target.
cdef int strike(const Tables *tables, int pool, int hits, int *counts) noexcept nogil
# The most hits of the pools from `pool` on, of its side, that can find a target.
cdef int placeable(const Field *field, int pool, const int *hits, const int *counts) noexcept nogil
# The default target for a pool's next hit: the first in the order of loss that wastes no other hit.
cdef int careful_target(Field *field, int pool) noexcept nogil
# Assign and clear the pending hits of one side's pools by the default policy.
cdef void assign_hits(Field *field, int side) noexcept nogil
# The outcome if the battle is over, or UNDECIDED.
cdef int verdict(Field *field) noexcept nogil
# Run ops by their default policies. Return UNDECIDED at a salvo that runs, or at the start of a round if `pause`.
cdef int run_to_salvo(Field *field, bint pause) noexcept nogil
cdef int next_op(Field *field) noexcept nogil
cdef void record(Field *field, int outcome, double weight, Totals *totals) noexcept nogil
cdef tuple report(const Tables *tables, const Totals *totals)


cdef inline bint shares_die(const Pool *pools, int pool, int count) noexcept nogil:
    return pools[pool].shares or (pool + 1 < count and pools[pool + 1].shares)
