from libc.stdint cimport int32_t

from grandfront.kernels.position cimport Position


# As the slot "relations" stores RELATIONS.
cdef enum:
    ALLIED = 1
    WAR = 3
    SKIRMISH = 4


cdef class Situation(Position):
    cdef public object rules, world, events, memo, supply
    cdef public bint has_drawn
    cdef dict listeners    # the handlers of the rules, by event
    cdef dict known_kinds  # what `kinds` has answered for the tables `kinds_of`
    cdef object kinds_of

    cdef const int32_t *cells(self, name) except NULL  # of a slot
    cdef Situation twin(self)
    cdef tuple team_of(self, power)
    cdef tuple related(self, power, int one, int other)
    cdef bytes kinds(self, powers, having, domain)  # for `units_among`
    cdef handlers(self, event)
    cdef bint is_heard(self, event) except -1
    cdef tuple moving(self)
    cdef list gathered(self, event, tuple arguments)
    cdef first_answer(self, event, tuple arguments)
    cdef refined(self, event, value, tuple arguments)


cpdef wipe(Position position, slots, lists)
cpdef bint is_blank(Position position, names) except -1
