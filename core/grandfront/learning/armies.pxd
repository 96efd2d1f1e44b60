cimport cython


@cython.final
cdef class Armies:
    cdef object source  # the Army that has the prices, if there is a budget
    cdef dict most, kinds  # by pick: how many may be taken, and the source's key for the type
    cdef long least, largest  # in all

    cdef bint is_affordable(self, dict army) except -1
    cdef bint holds(self, dict army) except -1
    cdef bint can_add(self, dict army, pick) except -1
    cdef bint is_open(self) except -1
    cdef list following(self, dict army)


cdef Armies exactly(dict army)
cdef Armies armies_of(values, picks)
cdef long size_of(dict army) except -1
