cimport cython
from libc.stdint cimport uint64_t


@cython.final
@cython.no_gc
cdef class SpaceSet:
    cdef tuple spaces      # the whole board; spaces[i].index == i
    cdef Py_ssize_t words
    cdef uint64_t *bits
    cdef uint64_t[4] few   # where `bits` points on most boards, which spares an allocation

    cdef int cover(self, tuple spaces) except -1
    cdef int require(self, tuple spaces) except -1  # raises unless the set is over this board


cdef SpaceSet empty_set(tuple spaces)


cdef inline bint has_bit(const uint64_t *bits, int index) noexcept nogil:
    return bits[index >> 6] >> (index & 63) & 1


cdef inline void set_bit(uint64_t *bits, int index) noexcept nogil:
    bits[index >> 6] |= (<uint64_t> 1) << (index & 63)
