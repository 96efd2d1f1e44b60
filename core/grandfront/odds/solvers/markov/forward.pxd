from libc.stdint cimport int64_t

from grandfront.kernels.support.containers cimport Allowance, Vector
from grandfront.odds.solvers.linear.hand_off cimport HandOff
from grandfront.odds.solvers.markov.mass cimport MassMatrix, MassStore
from grandfront.odds.solvers.markov.round_walk cimport Walk
from grandfront.odds.solvers.markov.states cimport StateCache, StateTables
from grandfront.odds.solvers.markov.transitions cimport TransitionBuilder
from grandfront.odds.solvers.outcomes cimport Endings, Histogram

cdef enum:
    QUEUE_HINTS = 512


cdef struct Node:
    MassMatrix *matrix
    int attackers, defenders

cdef struct Solver:
    StateTables *memo
    Histogram *histogram
    Allowance allowance
    MassStore store
    TransitionBuilder builders[2]
    Walk walk
    Vector scratch, rows, weights, columns, slots
    Vector queue   # the exchanges of the levels being drained
    int queued
    int hints[QUEUE_HINTS]  # by a hash of an exchange: where in the queue it may be
    int64_t next_poll
    HandOff hand_off
    bint hands_off     # leave to the linear solver what has become linear
    bint goes_by_size  # whether a small battle is kept here all the same
    bint keeps_nodes  # keep every matrix, and list the nodes in the order drained
    Vector nodes
    Py_ssize_t node_count


# Return whether it failed.
cdef int run(Solver *s, StateCache cache, Endings endings, list starts, int round, int op, int64_t work,
             int64_t memory) except -2
cdef void dispose(Solver *s) noexcept nogil
cdef bint poll(Solver *s) noexcept nogil
# The mass at the start of the round that follows the walk; NULL on failure.
cdef double *where_walk_ends(Solver *s) noexcept nogil


cdef inline bint must_stop(Solver *s) noexcept nogil:
    return s.memo.work_left < s.next_poll and poll(s)
