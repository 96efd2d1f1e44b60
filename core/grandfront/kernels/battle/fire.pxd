# Who rolls what in a salvo, and what the dice score. The stepper and every solver call these.
from libc.stdint cimport int64_t, uint8_t

from grandfront.kernels.battle.frame cimport BattleFrame
from grandfront.kernels.battle.program cimport ALWAYS, Pool, Tables


cdef bint tested(const Tables *tables, int test, const int *counts, int round) noexcept nogil
# Work out `fire` and `shots` for a salvo; only for `side` unless that is -1.
cdef void plan(BattleFrame *frame, int op, const int *counts, int round, int side) noexcept nogil
# Mark the planned firers' shots as spent. Return whether that moved any unit.
cdef bint spend(BattleFrame *frame) noexcept nogil
# The dice that a planned pool needs, and its hits. A pool that shares a die is given the die of the first one.
cdef int64_t dice_needed(const BattleFrame *frame, int pool) noexcept nogil
cdef int count_hits(const BattleFrame *frame, int pool, const uint8_t *dice) noexcept nogil
# For pooled dice, after `count_hits`: how many of the hits are rolled again, and what those rolls leave of them.
cdef int confirming_dice(const BattleFrame *frame, int pool, int hits) noexcept nogil
cdef int confirmed_hits(const BattleFrame *frame, int pool, int hits, const uint8_t *dice) noexcept nogil
# Walk the first `have` dice of a pool that fires in turn. Return how many it needs, as far as they tell.
cdef int64_t fire_in_turn(const BattleFrame *frame, int pool, const uint8_t *dice, int64_t have,
                          int *hits) noexcept nogil
# For a pool with named targets: how many firers it has, and the chance that one of them hits.
cdef int named_firers(const BattleFrame *frame, int pool) noexcept nogil
cdef double named_chance(const BattleFrame *frame, int pool, int firer) noexcept nogil
# How many units it may choose from. By default firer n takes the nth in the order of its targets, wrapping round.
cdef int named_targets(const Tables *tables, int pool, const int *counts) noexcept nogil
# chances[h] for h up to `most`, where the last stands for that many hits or more. Return the multiplications made.
cdef int64_t hit_chances(const BattleFrame *frame, int pool, int most, double *chances) noexcept nogil
# The most that a planned pool can score.
cdef int64_t most_hits(const BattleFrame *frame, int pool) noexcept nogil


# For a test that has no THREAT in it.
cdef inline bint is_met(const Tables *tables, int test, const int *counts, int round) noexcept nogil:
    return tables.test[test].kind == ALWAYS or tested(tables, test, counts, round)


cdef inline bint shares_die(const Pool *pools, int pool, int count) noexcept nogil:
    return pools[pool].shares or (pool + 1 < count and pools[pool + 1].shares)
