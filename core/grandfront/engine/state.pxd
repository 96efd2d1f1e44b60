cimport cython
from libc.stdint cimport int32_t

from grandfront.kernels.position.buffer cimport Position


# As the slot "relations" stores RELATIONS.
cdef enum:
    ALLIED = 1
    WAR = 3
    SKIRMISH = 4


@cython.final
cdef class State(Position):
    cdef public object rules, world, events, memo, supply
    cdef public object notes  # for a tracer; a copy starts with none
    cdef public bint has_drawn
    cdef dict known_kinds  # what `kinds` has answered while `tables` were `kinds_tables`
    cdef object kinds_tables

    cpdef State copy(self)
    cpdef State lookback(self)
    cdef const int32_t *cells(self, name) except NULL  # of a slot
    cpdef tuple team(self, power)
    cdef tuple related(self, power, int one, int other)
    cdef _power(self, given)
    cdef bytes kinds(self, powers, having, domain)  # for `units_among`
    cdef handlers(self, event)
