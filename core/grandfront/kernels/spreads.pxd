# What one side's volley makes of the other side: each settled state that a hit leads to, with its chance.
from libc.stdint cimport uint64_t

from grandfront.kernels.chart cimport Atlas, Chance, Recall, volley_at
from grandfront.kernels.store cimport Vector


# One salvo of a round in which nobody has hit so far.
cdef struct Exchange:
    int round, op
    int states[2]
    int volleys[2]

cdef struct Spread:
    const Chance *results  # good until this spread is next used
    int count
    Atlas *atlas
    int side, op, start
    int bursts, bursts_end
    int *hits              # by pool: the combination being tried
    Vector found, folded


cdef int work_out(Spread *spread, const Exchange *exchange, uint64_t key) noexcept nogil
cdef void close_spread(Spread *spread) noexcept nogil


cdef inline Recall *recall_of(const Atlas *atlas, uint64_t key) noexcept nogil:
    cdef size_t at = key * 0x9e3779b97f4a7c15ULL >> 40 & atlas.recall_mask
    while atlas.recalls[at].key != key and atlas.recalls[at].key:
        at = (at + 1) & atlas.recall_mask
    return atlas.recalls + at


cdef inline int suffer(Spread *spread, const Exchange *exchange) noexcept nogil:
    """Set `results` and `count`."""
    cdef Atlas *atlas = spread.atlas
    cdef uint64_t fire = volley_at(atlas, exchange.volleys[1 - spread.side]).fire
    cdef uint64_t key = fire << 32 | <uint64_t> volley_at(atlas, exchange.volleys[spread.side]).spent
    if not fire:
        spread.count = 0
        return 0
    cdef const Recall *recall = recall_of(atlas, key)
    if not recall.key:
        return work_out(spread, exchange, key)
    spread.results, spread.count = <Chance *> atlas.recalled[spread.side].items + recall.first, recall.count
    return 0
