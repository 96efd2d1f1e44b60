"""Bit sets of spaces."""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport uint64_t

from grandfront.kernels.support.item cimport index_in
from grandfront.kernels.support.simd cimport lowest_bit


cdef SpaceSet empty_set(tuple spaces):
    cdef SpaceSet empty = SpaceSet.__new__(SpaceSet)
    empty.cover(spaces)
    return empty


@cython.final
@cython.no_gc
@cython.freelist(64)
cdef class SpaceSet:
    """An immutable set of spaces that iterates in board order."""

    def __init__(self, tuple spaces not None, members=()):
        if self.spaces is not None:
            raise TypeError("a set of spaces cannot be changed")
        self.cover(spaces)
        for member in members:
            set_bit(self.bits, index_in(spaces, member))

    def __dealloc__(self):
        if self.bits != self.few:
            PyMem_Free(self.bits)

    cdef int cover(self, tuple spaces) except -1:
        cdef Py_ssize_t words = len(spaces) // 64 + 1
        self.bits = self.few
        if words * 8 > <Py_ssize_t> sizeof(self.few):
            self.bits = <uint64_t *> PyMem_Calloc(words, 8)
        if self.bits == NULL:
            raise MemoryError
        self.spaces, self.words = spaces, words
        return 0

    cdef int require(self, tuple spaces) except -1:
        if self.spaces is not spaces:
            raise ValueError("the set belongs to another board")
        return 0

    def __contains__(self, space):
        return has_bit(self.bits, index_in(self.spaces, space))

    def __iter__(self):
        cdef list members = []
        cdef Py_ssize_t word
        cdef uint64_t bits
        for word in range(self.words):
            bits = self.bits[word]
            while bits:
                members.append(self.spaces[64 * word + lowest_bit(bits)])
                bits &= bits - 1
        return iter(members)

    def __bool__(self):
        cdef Py_ssize_t word
        for word in range(self.words):
            if self.bits[word]:
                return True
        return False

    def __and__(self, SpaceSet other not None):
        other.require(self.spaces)
        cdef SpaceSet result = empty_set(self.spaces)
        cdef Py_ssize_t word
        for word in range(self.words):
            result.bits[word] = self.bits[word] & other.bits[word]
        return result

    def __or__(self, SpaceSet other not None):
        other.require(self.spaces)
        cdef SpaceSet result = empty_set(self.spaces)
        cdef Py_ssize_t word
        for word in range(self.words):
            result.bits[word] = self.bits[word] | other.bits[word]
        return result

    def __sub__(self, SpaceSet other not None):
        other.require(self.spaces)
        cdef SpaceSet result = empty_set(self.spaces)
        cdef Py_ssize_t word
        for word in range(self.words):
            result.bits[word] = self.bits[word] & ~other.bits[word]
        return result

    def __invert__(self):
        cdef SpaceSet result = empty_set(self.spaces)
        cdef Py_ssize_t word
        for word in range(self.words):
            result.bits[word] = ~self.bits[word]
        result.bits[self.words - 1] &= (<uint64_t> 1 << len(self.spaces) % 64) - 1
        return result

    def __xor__(self, SpaceSet other not None):
        return (self - other) | (other - self)

    def __len__(self):
        cdef Py_ssize_t word, count = 0
        cdef uint64_t bits
        for word in range(self.words):
            bits = self.bits[word]
            while bits:
                bits, count = bits & (bits - 1), count + 1
        return count

    def __eq__(self, other):
        if isinstance(other, SpaceSet):
            return (<SpaceSet> other).spaces is self.spaces and not self ^ other
        return frozenset(self) == other if isinstance(other, (set, frozenset)) else NotImplemented

    def __hash__(self):
        return hash(frozenset(self))

    def __le__(self, SpaceSet other not None):
        return not self - other

    def __lt__(self, SpaceSet other not None):
        return not self - other and bool(other - self)

    def __repr__(self):
        return "{" + ", ".join([space.name for space in self]) + "}"
