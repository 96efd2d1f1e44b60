cimport cython

from grandfront.kernels.graph.search cimport Graph
from grandfront.kernels.graph.space_set cimport SpaceSet


@cython.final
cdef class Trip:
    cdef readonly object start, goal, via, using
    cdef readonly bint combat


cpdef Trip trip_of(order, bint combat)
cpdef list find_route(Graph graph, Trip trip, int steps, SpaceSet enter, SpaceSet through, SpaceSet avoid, closed)
