# The tables that the pooled sampler runs.
cimport cython
from libc.stdint cimport uint32_t, uint64_t

from grandfront.kernels.battle.program cimport Test
from grandfront.odds.solvers.policy cimport PolicyProgram

cdef enum:
    SUMS = 16   # for a side
    CHUNK = 64  # the most dice that one draw stands for
    RECIPROCAL_BITS = 30
    CHUNK_ENTRIES = (CHUNK + 1) * (CHUNK + 2) // 2

cdef enum Opcode:
    SCORE, STRIKE, MOVE, CHECK_END  # a STRIKE lands the hits of every SCORE since the last one

# Some of the cells of one word.
cdef struct Span:
    uint64_t mask
    int word

# Walker's alias method: a draw at or above `keep` gives `other` hits instead.
cdef struct Alias:
    uint32_t keep
    int other

cdef struct Command:
    int opcode, side
    int spans, spans_end  # a pool's targets in order, or the cells that a map moves
    int row               # by cell, in `links`: where a map takes it, or where its chain of hits begins in `chains`
    int test, strength    # the second is a place among the sums
    int aliases           # the first of its table, or -1 if every hit stands
    int least             # the strength below which it cannot score
    uint32_t die, over_scale, over_die, over_hits_per  # the last three are reciprocals, since dividing is slow

cdef struct PooledTables:
    int cells, words, commands, steady
    int bound       # the first of the defender's cells
    int present[2]  # places among the sums, where the defender's follow the attacker's
    int *original   # by cell: its number in the program
    int *weights    # by cell: what one unit adds to each of its side's sums. The last row, of the dead, is empty
    int *weight_class  # by cell: equal where the weights are
    int *links
    int *chains     # a chain's length, after its reciprocal and before the cell that each number of hits leads to
    int *tallies    # by tally of the program, then side: its place among the sums
    const Test *test
    Span *span
    Alias *alias
    Command *command


@cython.final
cdef class PooledLayout:
    cdef PolicyProgram policy
    cdef PooledTables tables
    cdef list blocks, counts
    cdef readonly bint fit

    cdef int *integers(self, list values) except NULL
    cdef list reachable(self, list ops, list counts, list order)
    cdef int lay_out(self, list ops, list cells, int units) except -1
    cdef int add_aliases(self, list dice) except -1
