cimport cython

from grandfront.kernels.graph.search cimport Graph


cdef enum:
    FAR = 250


@cython.final
cdef class Atlas:
    cdef Graph graph
    cdef bytes passable
    cdef bytearray block
    cdef const unsigned char **rows  # by space; NULL until it is first read

    cdef const unsigned char *chart(self, int start) noexcept

    cdef inline const unsigned char *flights(self, int start) noexcept:
        return self.rows[start] if self.rows[start] != NULL else self.chart(start)
