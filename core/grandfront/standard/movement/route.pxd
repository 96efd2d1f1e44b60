cimport cython

from grandfront.standard.movement.terrain cimport Terrain


@cython.final
cdef class Trip:
    cdef readonly object start, goal, via, using
    cdef readonly bint combat


cpdef Trip trip_of(order, bint combat)
cpdef list find_route(Terrain terrain, Trip trip, int steps, profile)
