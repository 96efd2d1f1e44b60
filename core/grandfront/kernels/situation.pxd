from libc.stdint cimport int32_t

from grandfront.kernels.position cimport Position


cdef class Situation(Position):
    cdef public object rules, world, events, memo, supply
    cdef public bint has_drawn

    cdef const int32_t *cells(self, name) except NULL  # of a slot
    cpdef tuple team(self, power)
    cdef tuple related(self, power, str one, str other)
    cdef bytes kinds(self, powers, having, domain)  # for `units_among`
    cdef handlers(self, event)
