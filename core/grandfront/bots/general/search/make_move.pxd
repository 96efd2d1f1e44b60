from grandfront.bots.general.search.plan cimport Plan


cdef bint may_go(Plan plan, int piece, int space) noexcept
cdef int send(Plan plan, int piece, int space) except -1
cdef int landing_site(Plan plan, int piece, int mission) noexcept
cdef float furthest_cargo(Plan plan, int ship) noexcept
cdef int embark(Plan plan, int ship, int zone, int beach) except -1
