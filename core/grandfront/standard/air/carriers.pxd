from grandfront.engine.state cimport Situation


cpdef shipmates(Situation state, power)
cpdef bint all_can_land(Situation state, bint combat, bint moving) except -1
cdef take_along(Situation state, list carriers, zone)
