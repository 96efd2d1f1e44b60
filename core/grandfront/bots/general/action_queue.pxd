cimport cython


@cython.final
@cython.freelist(64)
cdef class Attempt:
    cdef readonly object action, otherwise
