cimport cython
from libc.stdint cimport uint64_t

from grandfront.kernels.graph.space_set cimport SpaceSet


# Compressed sparse rows: the neighbours of s are targets[starts[s]:starts[s + 1]].
cdef struct Adjacency:
    int size
    int *starts
    int *targets

# How one kind of unit may travel. It may always leave the space where it starts.
cdef struct Profile:
    const uint64_t *enter    # spaces that it may step into
    const uint64_t *through  # spaces that it may step out of again
    const char *closed       # by edge; NULL if every border is open


# Breadth first. `steps` holds 0 at each source and -1 elsewhere; `queue` has room for every space.
cdef void spread(const Adjacency *board, const Profile *profile, int limit, int *steps, int *queue) noexcept nogil


@cython.final
cdef class Graph:
    cdef tuple spaces
    cdef Adjacency board
    cdef tuple last_closed  # borders, and their edges

    cdef bytearray closed_edges(self, closed)
    cdef list route(self, start, goal, int limit, SpaceSet enter, SpaceSet through, SpaceSet avoid, closed)


@cython.final
cdef class Distances:
    cdef tuple spaces
    cdef int *steps
    cdef readonly SpaceSet reached
