cimport cython

from grandfront.bots.general.arena cimport Arena
from grandfront.bots.general.model cimport Model
from grandfront.bots.general.search.plan cimport Plan, Post


cdef struct Candidate:
    int piece
    float price  # what is given up for each unit of strength that it brings
    Post earlier


@cython.final
cdef class LocalSearch(Arena):
    cdef Plan plan
    cdef Model model
    cdef Candidate *candidate
    cdef int *ships
    cdef int *order
    cdef int *sites
    cdef char *is_site
    cdef float *urgency
    cdef float *furthest

    cdef void list_sites(self) noexcept
    cdef int list_able(self, int space) noexcept
    cdef int call_up(self, int space) except -1
    cdef int gather(self, int space) except -1
    cdef int send_cheaper(self, int space, int count) except -1
    cdef int gather_everywhere(self) except -1
    cdef int try_convoy(self, const int *ships, int count, int zone, int beach) except -1
    cdef int convoys(self) except -1
    cdef int evacuate(self, int space) except -1
    cdef int repost(self, int piece) except -1
    cdef int rescue(self, int piece) except -1
    cdef int post_recruits(self) except -1
    cdef int polish(self) except -1
