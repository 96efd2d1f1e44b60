"""The spaces in range of a start, found and kept as bit sets.

A `Range` takes the rings of spaces around a start, and keeps of each ring the spaces where a path may end. A `Reach`
shows such rings as a mapping. They stay bit sets until they are read, since a dict of names costs more than the search.
"""

from collections.abc import ItemsView, KeysView, Mapping, Sequence, ValuesView

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from grandfront.kernels.graph.search cimport Surroundings, zeros
from grandfront.kernels.graph.space_set cimport has_bit, set_bit
from grandfront.kernels.support.item cimport Item, index_in


@cython.final
@cython.no_gc
cdef class Rings:
    def __dealloc__(self):
        PyMem_Free(self.bits)

    cdef uint64_t *room(self, Py_ssize_t rings) except NULL:
        cdef Py_ssize_t needed = self.used + rings * self.words + 1
        cdef uint64_t *grown
        if needed > self.capacity:
            needed = max(needed, 2 * self.capacity)
            grown = <uint64_t *> PyMem_Realloc(self.bits, needed * sizeof(uint64_t))
            if grown == NULL:
                raise MemoryError
            self.bits, self.capacity = grown, needed
        return self.bits + self.used


cdef Rings new_rings(tuple spaces, names):
    cdef Rings rings = Rings.__new__(Rings)
    rings.spaces, rings.names, rings.words = spaces, names, len(spaces) // 64 + 1
    return rings


@cython.final
cdef class Range:
    """Where paths may go and end. `enter`, `through` and `closed` are as for `Graph.search`.

    `ends` is a set, or a function of the start and the steps that gives one. With `home`, the steps to spare must cover
    the distance that it gives for the end. `cached` keeps the rings for later ranges; it suits sets that seldom change.
    """

    def __cinit__(self, Graph graph not None, SpaceSet enter not None, SpaceSet through not None, closed, ends,
                  Distances home=None, *, bint cached=False):
        enter.require(graph.spaces)
        through.require(graph.spaces)
        self.graph, self.enter, self.through, self.closed = graph, enter, through, closed
        self.profile = Profile(enter.bits, through.bits, NULL)
        if closed:
            self.edges = graph.closed_edges(closed)
            self.profile.closed = self.edges
        elif cached:
            self.table = graph.table(enter, through)
        if not isinstance(ends, SpaceSet):
            self.find_ends = ends
        elif home is None:
            (<SpaceSet> ends).require(graph.spaces)
            self.ends = <uint64_t *> zeros(enter.words, sizeof(uint64_t))
            memcpy(self.ends, (<SpaceSet> ends).bits, enter.words * 8)
        else:
            self.sort_ends(ends, home)

    def __dealloc__(self):
        PyMem_Free(self.ends)

    cdef int sort_ends(self, SpaceSet ends, Distances home) except -1:
        ends.require(self.graph.spaces)
        home.reached.require(self.graph.spaces)
        cdef Py_ssize_t words = self.enter.words, word
        cdef int space, size = self.graph.board.size
        for space in range(size):
            self.most_spare = max(self.most_spare, home.steps[space])
        self.ends = <uint64_t *> zeros((self.most_spare + 1) * words, sizeof(uint64_t))
        for space in range(size):
            if has_bit(ends.bits, space) and home.steps[space] >= 0:
                set_bit(self.ends + home.steps[space] * words, space)
        for word in range(self.most_spare * words):
            self.ends[word + words] |= self.ends[word]
        return 0

    cdef int add_rings(self, int start, int steps, Rings answer) except -1:
        cdef const uint64_t *ends = self.ends
        cdef SpaceSet found
        if steps <= 0:
            return 0
        if ends == NULL:
            found = self.find_ends(self.graph.spaces[start], steps)
            if found is None:
                raise TypeError("a path must end in a set of spaces")
            found.require(self.graph.spaces)
            ends = found.bits
        cdef int limit = min(steps, self.graph.board.size), depth, ring, spare
        cdef Py_ssize_t words = self.enter.words, word
        cdef uint64_t *kept = answer.room(limit)
        cdef const uint64_t *rings = kept
        cdef const Surroundings *around
        if self.table is None:
            depth = self.graph.write_rings(&self.profile, start, limit, kept)
        else:
            around = self.table.surroundings(start, limit)
            rings, depth = around.rings, min(limit, around.depth)
        # Words on the outside: a ring is so short that a vectorized loop over it costs more than it saves.
        for word in range(words):
            for ring in range(depth):
                spare = min(steps - ring - 1, self.most_spare)
                kept[ring * words + word] = rings[ring * words + word] & ends[spare * words + word]
        answer.used += depth * words
        return 0


cdef Reach new_reach(Rings rings, Py_ssize_t first, Py_ssize_t last):
    cdef Reach reach = Reach.__new__(Reach)
    reach.rings, reach.first, reach.last = rings, first, last
    return reach


# Not a subclass of Mapping, whose instances take several times as long to make.
@cython.final
@cython.no_gc
@cython.freelist(16)
@cython.collection_type("mapping")
cdef class Reach:
    """Space name to steps, in board order."""

    cdef int steps_to(self, int space) noexcept:
        cdef Py_ssize_t ring = self.first
        cdef int steps = 1
        while ring < self.last:
            if has_bit(self.rings.bits + ring, space):
                return steps
            ring += self.rings.words
            steps += 1
        return 0

    cdef int steps_to_named(self, name) except -1:
        space = self.rings.names.get(name) if self.first < self.last and isinstance(name, str) else None
        return 0 if space is None else self.steps_to(index_in(self.rings.spaces, space))

    def __getitem__(self, name):
        cdef int steps = self.steps_to_named(name)
        if not steps:
            raise KeyError(name)
        return steps

    def get(self, key, default=None):
        cdef int steps = self.steps_to_named(key)
        return steps if steps else default

    def __contains__(self, name):
        return self.steps_to_named(name) != 0

    def __iter__(self):
        cdef Py_ssize_t word, ring, space
        cdef uint64_t bits
        cdef list names = []
        for word in range(self.rings.words if self.first < self.last else 0):
            bits, ring, space = 0, self.first, 64 * word
            while ring < self.last:
                bits |= self.rings.bits[ring + word]
                ring += self.rings.words
            while bits:
                if bits & 1:
                    names.append((<Item?> self.rings.spaces[space]).name)
                bits >>= 1
                space += 1
        return iter(names)

    def __len__(self):
        cdef Py_ssize_t word, count = 0
        cdef uint64_t bits
        for word in range(self.first, self.last):
            bits = self.rings.bits[word]
            while bits:
                bits &= bits - 1
                count += 1
        return count

    def keys(self):
        return KeysView(self)

    def items(self):
        return ItemsView(self)

    def values(self):
        return ValuesView(self)

    def __eq__(self, other):
        return dict(self) == dict(other.items()) if isinstance(other, Mapping) else NotImplemented

    def __reversed__(self):
        raise TypeError("a reach is not reversible")

    def __copy__(self):
        return self

    def __repr__(self):
        return repr(dict(self))


@cython.final
@cython.collection_type("sequence")
cdef class Reaches:
    """The answer to each query of a batch."""

    def __dealloc__(self):
        PyMem_Free(self.ends)

    cdef int close_answer(self) except -1:
        """Count whatever was added since the last answer as the next."""
        cdef Py_ssize_t *grown
        if self.length == self.capacity:
            grown = <Py_ssize_t *> PyMem_Realloc(self.ends, (2 * self.length + 64) * sizeof(Py_ssize_t))
            if grown == NULL:
                raise MemoryError
            self.ends, self.capacity = grown, 2 * self.length + 64
        self.ends[self.length] = self.rings.used
        self.length += 1
        return 0

    cdef object answer(self, Py_ssize_t number):
        if self.given is not None:
            return self.given[number]
        return new_reach(self.rings, self.ends[number - 1] if number else 0, self.ends[number])

    def __len__(self):
        return self.length

    def __getitem__(self, index):
        chosen = range(self.length)[index] if type(index) is not int or not 0 <= index < self.length else index
        return tuple([self.answer(number) for number in chosen]) if type(chosen) is range else self.answer(chosen)

    def __iter__(self):
        cdef Py_ssize_t number
        for number in range(self.length):
            yield self.answer(number)

    def index(self, value, start=0, stop=None):
        return Sequence.index(self, value, start, stop)

    def count(self, value):
        return Sequence.count(self, value)

    def __eq__(self, other):
        return list(self) == list(other) if isinstance(other, (Reaches, list, tuple)) else NotImplemented

    def __repr__(self):
        return repr(list(self))


Mapping.register(Reach)
Sequence.register(Reaches)
