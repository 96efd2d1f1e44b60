cimport cython


cpdef plain(value)


@cython.final
cdef class Event:
    cdef readonly object kind, text, audience
    cdef object _data
