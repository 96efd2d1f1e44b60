cimport cython

from grandfront.bots.general.arena cimport Arena
from grandfront.bots.general.evaluation.lanchester cimport Force
from grandfront.bots.general.model cimport Model


# By space, the turns that a unit is from where it is wanted.
@cython.final
cdef class Routes(Arena):
    cdef float *troops
    cdef float *aircraft
    cdef float *warships
    cdef float *transports  # empty ones
    cdef float *need        # from 0 to 1, how much its landmass needs the troops that are on it
    cdef char *overseas     # its troops need ships to reach the front
    cdef int launch, anchorage  # the first zone of most of those, and their last; or -1
    cdef bint has_vital
    cdef const Force *threat
    cdef float *to_land  # these four are the prices of steps
    cdef float *to_sea
    cdef float *from_sea
    cdef float *from_land
    cdef int *onward
    cdef int *queue
    cdef char *queued

    cdef void price_waits(self, Model m) noexcept
    cdef void price_steps(self, Model m, int way) noexcept
    cdef void relax(self, Model m, float *turns, int *onward) noexcept
    cdef void weigh_landmasses(self, Model m, const Force *held) noexcept
    cdef float pressure_on(self, Model m, const Force *held, int space) noexcept
    cdef void find_front(self, Model m, const Force *held) noexcept
    cdef int find_airways(self, Model m) except -1
    cdef int port_of(self, Model m, int space) noexcept
    cdef void find_lane(self, Model m) noexcept


cdef Routes find_routes(Model m, const Force *held, const Force *threat)
