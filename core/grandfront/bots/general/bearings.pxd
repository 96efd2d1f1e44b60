cimport cython

from grandfront.bots.general.forces cimport Force
from grandfront.bots.general.theatre cimport Store, Theatre


# By space, the turns that a unit is from where it is wanted.
@cython.final
cdef class Bearings(Store):
    cdef float *troops
    cdef float *aircraft
    cdef float *warships
    cdef float *transports  # empty ones
    cdef char *overseas     # its troops need ships to reach the front
    cdef int port, launch, anchorage  # where most of those set out, their first zone and their last; or -1
    cdef int *onward
    cdef int *queue
    cdef char *queued

    cdef void relax(self, Theatre t, float *turns, int way) noexcept
    cdef void find_front(self, Theatre t, const Force *held, const Force *threat) noexcept
    cdef void find_lane(self, Theatre t) noexcept


cdef Bearings take_bearings(Theatre t, const Force *held, const Force *threat)
