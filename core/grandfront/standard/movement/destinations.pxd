cimport cython

from grandfront.kernels.graph.space_set cimport SpaceSet
from grandfront.rules.unit_stats cimport Stats
from grandfront.standard.movement.terrain cimport Terrain


@cython.final
cdef class Mobility:
    cdef readonly Terrain terrain
    cdef readonly Stats stats
    cdef readonly bint combat
    cdef readonly SpaceSet enter, through
    cdef readonly tuple closed
    cdef SpaceSet transit
    cdef list stops  # (spaces, rule, reason) for each limit on crossing

    cdef stop_in(self, SpaceSet spaces, str rule, str reason)
    cdef limit_flight(self)
    cdef limit_voyage(self)
    cdef limit_march(self)
    cdef limit_advance(self)
    cdef SpaceSet avoid(self)
    cdef list end_limits(self, SpaceSet goals, start, crossed, long steps, bint leaving)
    cdef check_end(self, start, list route, long steps, bint leaving, army)


cpdef check_may_attack(state, Stats stats)
