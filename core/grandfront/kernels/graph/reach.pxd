cimport cython
from libc.stdint cimport uint64_t

from grandfront.kernels.graph.search cimport Distances, DistanceTable, Graph, Profile
from grandfront.kernels.graph.space_set cimport SpaceSet


# Rings: one bit set of spaces for each step of a search, laid end to end. The first holds the spaces one step away.
@cython.final
@cython.no_gc
cdef class Rings:
    cdef tuple spaces
    cdef object names       # finds a space by any spelling
    cdef Py_ssize_t words   # in one ring
    cdef Py_ssize_t used, capacity
    cdef uint64_t *bits

    cdef uint64_t *room(self, Py_ssize_t rings) except NULL  # after those in use; it may move them


@cython.final
@cython.no_gc
cdef class Reach:
    cdef Rings rings
    cdef Py_ssize_t first, last  # its words in `rings`

    cdef int steps_to(self, int space) noexcept  # 0 if it is out of reach
    cdef int steps_to_named(self, name) except -1


@cython.final
cdef class Reaches:
    cdef Rings rings
    cdef list given         # the mappings themselves, when they do not come from `rings`
    cdef Py_ssize_t length, capacity
    cdef Py_ssize_t *ends   # where the words of each answer end

    cdef int close_answer(self) except -1
    cdef object answer(self, Py_ssize_t number)


@cython.final
cdef class Range:
    cdef Graph graph
    cdef SpaceSet enter, through
    cdef object closed, find_ends
    cdef bytearray edges
    cdef Profile profile
    cdef DistanceTable table  # None unless it is `cached`
    cdef uint64_t *ends       # one set for each number of steps to spare
    cdef int most_spare       # the last of them, which holds for any more

    cdef int sort_ends(self, SpaceSet ends, Distances home) except -1
    cdef int add_rings(self, int start, int steps, Rings answer) except -1


cdef Rings new_rings(tuple spaces, names)
cdef Reach new_reach(Rings rings, Py_ssize_t first, Py_ssize_t last)
