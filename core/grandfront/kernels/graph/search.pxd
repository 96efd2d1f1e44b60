cimport cython
from libc.stdint cimport uint64_t

from grandfront.kernels.graph.space_set cimport SpaceSet


# Compressed sparse rows: the neighbours of s are targets[starts[s]:starts[s + 1]].
cdef struct Adjacency:
    int size
    int *starts
    int *targets

# Where a search may go. It may always leave the spaces where it starts.
cdef struct Profile:
    const uint64_t *enter    # spaces that it may step into
    const uint64_t *through  # spaces that it may step out of again
    const char *closed       # by edge; NULL if every border is open


cdef enum:
    FAR = 250  # in a DistanceTable: out of reach, or at least this far

# The spaces around one start, as one bit set for each step.
cdef struct Surroundings:
    uint64_t *rings
    int limit, depth  # the steps that were searched, and the rings that were found


@cython.final
cdef class Graph:
    cdef tuple spaces
    cdef Adjacency board
    cdef tuple last_closed  # borders, and their edges
    cdef dict tables
    # The result of the latest `explore`, which holds the GIL. It is valid until Python code next runs.
    cdef int *steps  # by space, or -1
    cdef int *found  # the spaces that it reached, nearest first
    cdef int count

    cdef int explore(self, const Profile *profile, int start, int limit) noexcept
    cdef int write_rings(self, const Profile *profile, int start, int limit, uint64_t *rings) noexcept
    cdef DistanceTable table(self, SpaceSet enter, SpaceSet through)
    cdef bytearray closed_edges(self, closed)
    cdef list route(self, start, goal, int limit, SpaceSet enter, SpaceSet through, SpaceSet avoid, closed)


@cython.final
cdef class Distances:
    cdef tuple spaces
    cdef int *steps
    cdef readonly SpaceSet reached


@cython.final
cdef class DistanceTable:
    cdef Graph graph
    cdef SpaceSet enter, through
    cdef Profile profile
    cdef int size
    cdef unsigned char *cells  # a row for each start
    cdef char *filled          # by start
    cdef Surroundings *around  # by start

    cdef void fill_row(self, int start) noexcept
    cdef int fill_rings(self, int start, int limit) except -1

    cdef inline const unsigned char *row(self, int start) noexcept:
        """By space, the steps to it."""
        if not self.filled[start]:
            self.fill_row(start)
        return self.cells + <Py_ssize_t> start * self.size

    cdef inline const Surroundings *surroundings(self, int start, int limit) except NULL:
        """Rings to at least `limit` steps."""
        if self.around[start].limit < limit:
            self.fill_rings(start, limit)
        return self.around + start


cdef void *zeros(Py_ssize_t count, size_t size) except NULL  # the caller frees it with PyMem_Free
