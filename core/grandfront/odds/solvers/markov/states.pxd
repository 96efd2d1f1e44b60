# The cache of each side's states. It outlives a solve, but holds no battle's result. A state is "settled" once the
# unconditional maps that follow a salvo, such as the removal of its victims, have been applied to it.
cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from grandfront.kernels.battle.frame cimport BattleFrame
from grandfront.kernels.battle.program cimport Program, Tables
from grandfront.kernels.support.containers cimport Allowance, Interner, Vector, key_of, notes_of
from grandfront.odds.solvers.policy cimport Schedule

cdef enum:
    FAILED = -1

# What is known of a state at once. Its notes go on with an OpNote for each op and a PoolNote for each pool.
cdef struct StateInfo:
    int level    # the sum of its units' ranks, which falls with every hit
    int threat_bits
    int exposed  # bit (pool & 31) is set if the pool has a target here
    int place    # scratch

# Each is 0 if not yet known.
cdef struct OpNote:
    int after       # the state after the op's map, or after the maps that follow its salvo, + 1
    int view        # for a salvo, all that the enemy's dice depend on, numbered; for another op, an OpEffect
    int volleys[2]  # the first two of a list
    int usual_view  # the one that the first of them applies to

cdef struct PoolNote:
    int after         # the state after one hit, + 1
    int chain, links  # where its chain starts, and its length: negative once it ends for want of targets
    int crossed       # see `crossed_pools`

# A state after some number of hits from one pool.
cdef struct Link:
    int state, settled

# One pool's hits: `low` to `high` are worth counting. At `chances` are the chance of each number from 0 to `high`,
# and then of each or more. A pool that shares a die has its hits for each face there instead.
cdef struct Burst:
    int pool, low, high, chances

# What one side fires in a salvo. Volley 0 applies to nothing, and ends every list.
cdef struct Volley:
    int view, round, following  # when it applies, and the next of the list
    int state, spent, unhurt    # the side; once it has fired; and that, settled
    int bursts, bursts_end
    int fire                    # the side, the op and the bursts, numbered from 1 so that like ones are equal
    uint8_t fires               # it has a burst
    uint8_t entangled           # its pools share a die
    double quiet                # the chance of no hit

cdef struct Chance:
    int state
    double chance

# Where the transitions of one state under one volley are kept.
cdef struct CacheEntry:
    uint64_t key
    int first, count

cdef struct StateTables:
    Schedule schedule
    const Tables *tables
    BattleFrame frame
    Allowance allowance
    int64_t work_left
    Interner states[2]
    Interner views
    Interner dice      # die, pooled strength and dice by strength -> a Burst
    Interner fires     # where the chances of each pool of a salvo are
    Interner careful   # side, state, op and hits by pool -> the state after them, settled
    Vector volleys, bursts, links, chances
    int volley_count, burst_count, link_count, chance_count
    CacheEntry *entries  # a hash table
    int entry_mask, entry_count
    Vector cached[2]
    int cached_count[2]
    int *key           # scratch
    int *op_of         # by pool


@cython.final
cdef class StateCache:  # owns the memory of `memo`
    cdef Program program
    cdef list blocks
    cdef StateTables memo
    cdef int64_t size  # in bytes


# The state of one side of the frame.
cdef int state_of_frame(StateTables *memo, int side) noexcept nogil
cdef int find_after(StateTables *memo, int side, int state, int op) noexcept nogil
cdef int find_volley(StateTables *memo, int side, const int *states, int op, int round) noexcept nogil
cdef int find_effect(StateTables *memo, int side, int state, int op) noexcept nogil
cdef int extend_chain(StateTables *memo, int side, int state, int pool, int hits) noexcept nogil
# The settled state after the hits in the frame's pools are assigned with care not to waste any.
cdef int after_careful(StateTables *memo, int side, int state, int op, const int *hits) noexcept nogil


cdef inline StateInfo *info_of(const StateTables *memo, int side, int state) noexcept nogil:
    return <StateInfo *> notes_of(&memo.states[side], state)


cdef inline OpNote *op_note(const StateTables *memo, int side, int state, int op) noexcept nogil:
    return <OpNote *> (info_of(memo, side, state) + 1) + op


cdef inline PoolNote *pool_note(const StateTables *memo, int side, int state, int pool) noexcept nogil:
    return <PoolNote *> op_note(memo, side, state, memo.tables.ops) + pool


cdef inline void load(StateTables *memo, int side, int state) noexcept nogil:
    cdef const Interner *states = &memo.states[side]
    memcpy(memo.frame.counts + memo.tables.bounds[side], key_of(states, state), states.width * sizeof(int))


cdef inline Volley *volley_at(const StateTables *memo, int number) noexcept nogil:
    return <Volley *> memo.volleys.items + number


cdef inline int after(StateTables *memo, int side, int state, int op) noexcept nogil:
    cdef int known = op_note(memo, side, state, op).after
    return known - 1 if known else find_after(memo, side, state, op)


cdef inline int effect_of(StateTables *memo, int side, int state, int op) noexcept nogil:
    return op_note(memo, side, state, op).view or find_effect(memo, side, state, op)


cdef inline int listed_volley(const Volley *volleys, const OpNote *own, const OpNote *enemy, int round) noexcept nogil:
    """The volley that applies, if it is one of the first two of the list; or 0."""
    cdef int number = own.volleys[own.usual_view != enemy.view]  # a branch here would be a toss-up
    return number if volleys[number].view == enemy.view and volleys[number].round == round else 0


cdef inline int volley_of(StateTables *memo, int side, const int *states, int op, int round) noexcept nogil:
    cdef const OpNote *own = op_note(memo, side, states[side], op)
    cdef const OpNote *enemy = op_note(memo, 1 - side, states[1 - side], op)
    return listed_volley(volley_at(memo, 0), own, enemy, round) or find_volley(memo, side, states, op, round)
