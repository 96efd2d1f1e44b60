cdef struct Block:
    Block *earlier
    void *unused  # keeps what follows aligned for vectors


cdef class Arena:
    cdef Block *newest

    cdef void *reserve(self, Py_ssize_t count, Py_ssize_t size) except NULL
    cdef void *allocate(self, Py_ssize_t count, Py_ssize_t size) except NULL
    cdef void *enlarge(self, const void *items, int *room, Py_ssize_t size) except NULL
