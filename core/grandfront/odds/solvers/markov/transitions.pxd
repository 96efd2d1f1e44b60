# What one side's volley makes of the other side: each settled state that it leads to, with its chance. The first is
# that of no hit, and results of no chance pad a short list to LANES.
from libc.stdint cimport uint64_t

from grandfront.kernels.support.containers cimport Vector
from grandfront.odds.solvers.markov.states cimport CacheEntry, Chance, StateTables, Volley

cdef enum:
    LANES = 4


# One salvo of a round in which nobody has hit so far.
cdef struct Exchange:
    uint64_t keys[2]  # by side: all that its transitions depend on
    double quiet      # the chance that nobody hits
    int round, op
    int volleys[2]

cdef struct TransitionBuilder:
    StateTables *memo
    int side, op, start, count
    int bursts, bursts_end
    int *hits  # by pool: the combination being tried
    Vector found, folded


cdef int build_transitions(TransitionBuilder *builder, const Exchange *exchange) noexcept nogil
cdef void close_builder(TransitionBuilder *builder) noexcept nogil


cdef inline size_t first_probe(const StateTables *memo, uint64_t key) noexcept nogil:
    return key * 0x9e3779b97f4a7c15ULL >> 40 & memo.entry_mask


cdef inline CacheEntry *entry_for(const StateTables *memo, uint64_t key) noexcept nogil:
    cdef size_t at = first_probe(memo, key)
    while memo.entries[at].key != key and memo.entries[at].key:
        at = (at + 1) & memo.entry_mask
    return memo.entries + at


cdef inline uint64_t transition_key(const Volley *own, const Volley *enemy) noexcept nogil:
    return <uint64_t> <unsigned int> enemy.fire << 32 | <unsigned int> own.spent


cdef inline const Chance *transitions_of(TransitionBuilder *builder, const StateTables *memo, const Exchange *exchange,
                                         int side, int *count) noexcept nogil:
    """The results, which are good until this builder is next used; NULL on failure."""
    cdef const CacheEntry *entry = entry_for(memo, exchange.keys[side])
    if entry.key:
        count[0] = entry.count
        return <Chance *> memo.cached[side].items + entry.first
    if build_transitions(builder, exchange):
        return NULL
    count[0] = builder.count
    return <Chance *> builder.found.items


# Whether the hits of a volley on a side's state must be assigned together, and not pool by pool.
cdef bint bursts_cross(StateTables *memo, int side, int state, int op, const Volley *volley) noexcept nogil
