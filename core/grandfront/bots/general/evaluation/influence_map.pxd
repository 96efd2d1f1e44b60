cimport cython

from grandfront.bots.general.arena cimport Store
from grandfront.bots.general.evaluation.lanchester cimport Force
from grandfront.bots.general.model cimport Theatre


# By space, the turns that a unit is from where it is wanted.
@cython.final
cdef class Bearings(Store):
    cdef float *troops
    cdef float *aircraft
    cdef float *warships
    cdef float *transports  # empty ones
    cdef float *need        # from 0 to 1, how much its landmass needs the troops that are on it
    cdef char *overseas     # its troops need ships to reach the front
    cdef int launch, anchorage  # the first zone of most of those, and their last; or -1
    cdef const Force *threat
    cdef float *to_land  # these three are the prices of steps
    cdef float *to_sea
    cdef float *from_sea
    cdef int *onward
    cdef int *queue
    cdef char *queued

    cdef void price_steps(self, Theatre t, int way) noexcept
    cdef void relax(self, Theatre t, float *turns, int *onward) noexcept
    cdef void weigh_landmasses(self, Theatre t, const Force *held) noexcept
    cdef float pressure_on(self, Theatre t, const Force *held, int space) noexcept
    cdef void find_front(self, Theatre t, const Force *held) noexcept
    cdef void find_airways(self, Theatre t) noexcept
    cdef int port_of(self, Theatre t, int space) noexcept
    cdef void find_lane(self, Theatre t) noexcept


cdef Bearings take_bearings(Theatre t, const Force *held, const Force *threat)
