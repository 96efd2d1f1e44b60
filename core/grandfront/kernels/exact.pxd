from libc.stdint cimport int64_t

from grandfront.kernels.chart cimport Atlas, Chart, volley_at
from grandfront.kernels.endings cimport Endings, Ledger
from grandfront.kernels.planes cimport Plane, Planes, member_at, plane_at
from grandfront.kernels.spreads cimport Exchange, Spread, suffer
from grandfront.kernels.store cimport Allowance, Vector
from grandfront.kernels.walks cimport Walk, walk


cdef struct Node:
    Plane *plane
    int row, column

cdef struct Solver:
    Atlas *atlas
    Ledger *ledger
    void *counsel
    Allowance allowance
    Planes planes
    Spread spreads[2]
    Walk walk
    Vector scratch, rows, weights, columns, slots
    Vector queue   # the exchanges of the levels being drained
    int queued
    int64_t next_poll
    bint surveys   # keep every plane, and list the nodes in the order drained
    Vector nodes
    Py_ssize_t node_count


# Return whether it failed.
cdef int run(Solver *s, Chart chart, Endings endings, list starts, int round, int op, int64_t work,
             int64_t memory) except -2
cdef void dispose(Solver *s) noexcept nogil
cdef bint look_up(Solver *s) noexcept nogil
# The mass at the start of the round that follows the walk; NULL on failure.
cdef double *where_walk_ends(Solver *s) noexcept nogil


cdef inline bint must_stop(Solver *s) noexcept nogil:
    return s.atlas.work_left < s.next_poll and look_up(s)


cdef inline int walk_from(Solver *s, const Plane *plane, int row, int column) noexcept nogil:
    cdef int attackers = member_at(plane, 0, row).state, defenders = member_at(plane, 1, column).state
    return walk(&s.walk, s.atlas, s.counsel, plane.round, plane.op, attackers, defenders)


cdef inline double quiet_of(const Solver *s, const Exchange *exchange, int side) noexcept nogil:
    """The chance that a side takes no hit."""
    return volley_at(s.atlas, exchange.volleys[1 - side]).quiet


cdef inline int unhurt_of(const Solver *s, const Exchange *exchange, int side) noexcept nogil:
    return volley_at(s.atlas, exchange.volleys[side]).unhurt


cdef inline Plane *spread_both(Solver *s, const Exchange *exchange) noexcept nogil:
    """Work out both sides' spreads, and return the plane that they lead to."""
    if suffer(&s.spreads[0], exchange) or suffer(&s.spreads[1], exchange):
        return NULL
    return plane_at(&s.planes, exchange.round, s.atlas.conduct.settles_at[exchange.op])
