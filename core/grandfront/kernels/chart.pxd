# Each side's states, numbered, with what the rules do to each worked out on first use. A salvo changes the two sides
# independently, so nothing here grows with the number of pairs of states, and no battle's result is kept.
cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from grandfront.kernels.course cimport Conduct
from grandfront.kernels.field cimport Field
from grandfront.kernels.program cimport Program, Tables
from grandfront.kernels.store cimport Allowance, Interner, Vector, key_of, notes_of

cdef enum:
    FAILED = -1

# What is known of a state at once. Its notes go on with an OpNote for each op and a PoolNote for each pool.
cdef struct Traits:
    int level    # the sum of its units' ranks, which falls with every hit
    int present
    int menace
    int exposed  # bit (pool & 31) is set if the pool has a target here
    int place    # scratch

# Each is a number + 1, or 0 if not yet known.
cdef struct OpNote:
    int after    # the state after the op's map, or after the maps that follow its salvo
    int view     # all that the enemy's dice in this salvo depend on, numbered
    int volleys  # the first of a list

cdef struct PoolNote:
    int after        # the state after one hit
    int chain, links  # where its chain starts, and its length: negative once it ends for want of targets

# A state after some number of hits from one pool.
cdef struct Link:
    int state, settled

# One pool's hits: `low` to `high` are worth counting. At `chances` are the chance of each number from 0 to `high`,
# and then of each or more. A pool that shares a die has its hits for each face there instead.
cdef struct Burst:
    int pool, low, high, chances

# What one side fires in a salvo.
cdef struct Volley:
    int view, round, following  # when it applies, and the next of the list + 1
    int spent, unhurt           # the side once it has fired; and that, settled
    int bursts, bursts_end
    bint entangled              # its pools share a die
    double quiet                # the chance of no hit

cdef struct Atlas:
    Conduct conduct
    const Tables *tables
    Field field
    Allowance allowance
    int64_t work_left
    Interner states[2]
    Interner views
    Interner dice      # die, pooled strength and dice by strength -> a Burst
    Interner careful   # side, state, op and hits by pool -> the state after them, settled
    Vector volleys, bursts, links, chances
    int volley_count, burst_count, link_count, chance_count
    int *key           # scratch
    int *op_of         # by pool


@cython.final
cdef class Chart:
    cdef Program program
    cdef list blocks
    cdef Atlas atlas
    cdef int64_t size  # in bytes


# The state of one side of the field.
cdef int current(Atlas *atlas, int side) noexcept nogil
cdef int find_after(Atlas *atlas, int side, int state, int op) noexcept nogil
cdef int find_volley(Atlas *atlas, int side, const int *states, int op, int round) noexcept nogil
cdef int extend_chain(Atlas *atlas, int side, int state, int pool, int hits) noexcept nogil
# The settled state after the hits in the field's pools are assigned with care not to waste any.
cdef int after_careful(Atlas *atlas, int side, int state, int op, const int *hits) noexcept nogil


cdef inline Traits *traits(const Atlas *atlas, int side, int state) noexcept nogil:
    return <Traits *> notes_of(&atlas.states[side], state)


cdef inline OpNote *op_note(const Atlas *atlas, int side, int state, int op) noexcept nogil:
    return <OpNote *> (traits(atlas, side, state) + 1) + op


cdef inline PoolNote *pool_note(const Atlas *atlas, int side, int state, int pool) noexcept nogil:
    return <PoolNote *> op_note(atlas, side, state, atlas.tables.ops) + pool


cdef inline void load(Atlas *atlas, int side, int state) noexcept nogil:
    cdef const Interner *states = &atlas.states[side]
    memcpy(atlas.field.counts + atlas.tables.bounds[side], key_of(states, state), states.width * sizeof(int))


cdef inline Volley *volley_at(const Atlas *atlas, int number) noexcept nogil:
    return <Volley *> atlas.volleys.items + number


cdef inline int after(Atlas *atlas, int side, int state, int op) noexcept nogil:
    cdef int known = op_note(atlas, side, state, op).after
    return known - 1 if known else find_after(atlas, side, state, op)


cdef inline int volley_of(Atlas *atlas, int side, const int *states, int op, int round) noexcept nogil:
    cdef int view = op_note(atlas, 1 - side, states[1 - side], op).view
    cdef int number = op_note(atlas, side, states[side], op).volleys
    while number:
        if volley_at(atlas, number - 1).view == view and volley_at(atlas, number - 1).round == round:
            return number - 1
        number = volley_at(atlas, number - 1).following
    return find_volley(atlas, side, states, op, round)
