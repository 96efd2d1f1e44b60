cimport cython
from libc.stdint cimport int32_t, uint64_t

from grandfront.kernels.graph.search cimport Graph
from grandfront.kernels.graph.space_set cimport Directory, SpaceSet
from grandfront.kernels.position.buffer cimport Position


# As the slot "relations" stores RELATIONS.
cdef enum:
    ALLIED = 1
    WAR = 3
    SKIRMISH = 4


# What kernels read most often of a ruleset. Its positions share one.
@cython.final
cdef class Fixtures:
    cdef Directory listeners  # the handlers of the rules, by event
    cdef dict spaces, unit_types  # by their exact names
    cdef list secrets  # the slots that hold any
    cdef Graph graph
    cdef SpaceSet nowhere, passable, sea


cdef enum:
    RECENT_KINDS = 128


# What `kinds` has answered for one set of tables.
@cython.final
cdef class KnownKinds:
    cdef object tables
    cdef dict answers
    cdef list recent  # for each of RECENT_KINDS: the stat, the domain and the answer
    cdef uint64_t[RECENT_KINDS] powers  # and its powers, as bits


cdef class Situation(Position):
    cdef public object rules, world, events, memo, supply
    cdef public bint has_drawn
    cdef Fixtures fixtures
    cdef KnownKinds known_kinds

    cdef const int32_t *cells(self, name) except NULL  # of a slot
    cdef Situation twin(self)
    cpdef Situation _as_it_is(self)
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
