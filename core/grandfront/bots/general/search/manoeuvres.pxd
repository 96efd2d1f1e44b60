from grandfront.bots.general.search.plan cimport Plan


cdef int blitz(Plan plan, int target) except -1
cdef int strafe(Plan plan, int target) except -1
cdef int block(Plan plan, int space) except -1
