cimport cython

from grandfront.kernels.field cimport Field
from grandfront.kernels.program cimport Program


@cython.final
cdef class Played:
    cdef Program program
    cdef Field field
    cdef bint planned  # field.fire describes the current op and state
    cdef readonly int outcome

    cdef int expect(self, int kind) except -1
    cdef int planned_pool(self, int pool) except -1
    cdef int pending_pool(self) except -1
