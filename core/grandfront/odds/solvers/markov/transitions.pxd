# What one side's volley makes of the other side: each settled state that it leads to, with its chance. The first is
# that of no hit, and results of no chance pad a short list to LANES.
from libc.stdint cimport uint64_t

from grandfront.kernels.support.containers cimport Vector
from grandfront.odds.solvers.markov.states cimport Atlas, Chance, Recall, Volley

cdef enum:
    LANES = 4


# One salvo of a round in which nobody has hit so far.
cdef struct Exchange:
    uint64_t keys[2]  # by side: all that its spread depends on
    double quiet      # the chance that nobody hits
    int round, op
    int volleys[2]

cdef struct Spread:
    Atlas *atlas
    int side, op, start, count
    int bursts, bursts_end
    int *hits  # by pool: the combination being tried
    Vector found, folded


cdef int work_out(Spread *spread, const Exchange *exchange) noexcept nogil
cdef void close_spread(Spread *spread) noexcept nogil


cdef inline size_t first_probe(const Atlas *atlas, uint64_t key) noexcept nogil:
    return key * 0x9e3779b97f4a7c15ULL >> 40 & atlas.recall_mask


cdef inline Recall *recall_of(const Atlas *atlas, uint64_t key) noexcept nogil:
    cdef size_t at = first_probe(atlas, key)
    while atlas.recalls[at].key != key and atlas.recalls[at].key:
        at = (at + 1) & atlas.recall_mask
    return atlas.recalls + at


cdef inline uint64_t key_of_spread(const Volley *own, const Volley *enemy) noexcept nogil:
    return <uint64_t> <unsigned int> enemy.fire << 32 | <unsigned int> own.spent


cdef inline const Chance *suffer(Spread *spread, const Atlas *atlas, const Exchange *exchange, int side,
                                 int *count) noexcept nogil:
    """The results, which are good until this spread is next used; NULL on failure."""
    cdef const Recall *recall = recall_of(atlas, exchange.keys[side])
    if recall.key:
        count[0] = recall.count
        return <Chance *> atlas.recalled[side].items + recall.first
    if work_out(spread, exchange):
        return NULL
    count[0] = spread.count
    return <Chance *> spread.found.items
# Whether the hits of a volley on a side's state must be assigned together, and not pool by pool.
cdef bint bursts_cross(Atlas *atlas, int side, int state, int op, const Volley *volley) noexcept nogil
