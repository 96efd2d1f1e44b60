"""Memory for the general's arrays."""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.string cimport memcpy, memset


cdef class Arena:
    """Owns memory for as long as it lives."""

    def __dealloc__(self):
        cdef Block *block
        while self.newest != NULL:
            block, self.newest = self.newest, self.newest.earlier
            PyMem_Free(block)

    cdef void *reserve(self, Py_ssize_t count, Py_ssize_t size) except NULL:
        """Room that is not cleared."""
        cdef Block *block = <Block *> PyMem_Malloc(sizeof(Block) + (count + 1) * size)
        if block == NULL:
            raise MemoryError
        block.earlier, self.newest = self.newest, block
        return block + 1

    cdef void *allocate(self, Py_ssize_t count, Py_ssize_t size) except NULL:
        return memset(self.reserve(count, size), 0, (count + 1) * size)

    cdef void *enlarge(self, const void *items, int *room, Py_ssize_t size) except NULL:
        """A copy with more room, which is set."""
        cdef void *larger = self.reserve(2 * room[0] + 1024, size)
        if room[0]:
            memcpy(larger, items, room[0] * size)
        room[0] = 2 * room[0] + 1024
        return larger
