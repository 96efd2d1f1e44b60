cimport cython
from libc.stdint cimport int32_t

from grandfront.kernels.combat cimport Field
from grandfront.kernels.program cimport Program


# One side of a battle in which losses follow a single order: rung k is the side after k hits.
cdef struct Ladder:
    int rungs        # hits that destroy it
    int width        # thresholds in a row
    int *counts      # by rung, a whole state of which only this side's cells matter
    int32_t *below   # by rung: a draw above below[h] scores more than h hits


@cython.final
cdef class Sampler:
    cdef Program program
    cdef bytearray start
    cdef int retreat_after
    cdef Ladder ladders[2]
    cdef list blocks
    cdef readonly bint tabulated

    cdef bint build_ladders(self, Field *field) except -1
    cdef bint build_rungs(self, Field *field, int side, int pool) except -1
    cdef bint build_thresholds(self, Field *field, int side, int pool) except -1
