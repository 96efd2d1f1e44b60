"""Memory for the general's arrays."""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.string cimport memset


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
