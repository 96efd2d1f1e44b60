"""Distances by air."""

cimport cython
from libc.string cimport memset

from grandfront.kernels.graph.search cimport Adjacency
from grandfront.kernels.graph.space_set cimport SpaceSet


cdef bytes packed(SpaceSet passable, SpaceSet airspace):
    """The bits of the spaces that may be entered, and then of those that may be crossed."""
    return (<char *> passable.bits)[:passable.words * 8] + (<char *> airspace.bits)[:airspace.words * 8]


@cython.final
cdef class Atlas:
    """Each row is worked out when it is first read."""

    def __cinit__(self, Graph graph not None, SpaceSet passable not None, SpaceSet airspace=None):
        airspace = passable if airspace is None else airspace
        passable.require(graph.spaces)
        airspace.require(graph.spaces)
        self.graph, self.passable = graph, packed(passable, airspace)
        # Room for the rows' pointers, a queue, and the rows.
        self.block = bytearray(graph.board.size * (sizeof(void *) + sizeof(int) + graph.board.size))
        self.rows = <const unsigned char **> <char *> self.block

    def fits(self, Graph graph not None, SpaceSet passable not None, SpaceSet airspace not None):
        return graph is self.graph and self.passable == packed(passable, airspace)

    cdef const unsigned char *chart(self, int start) noexcept:
        cdef const Adjacency *board = &self.graph.board
        cdef int *queue = <int *> (self.rows + board.size)
        cdef unsigned char *row = <unsigned char *> (queue + board.size) + <Py_ssize_t> start * board.size
        cdef const unsigned char *passable = self.passable
        cdef const unsigned char *airspace = passable + len(self.passable) // 2
        cdef int head = 0, tail = 1, edge, there
        memset(row, FAR, board.size)
        self.rows[start], row[start], queue[0] = row, 0, start
        while head < tail and row[queue[head]] < FAR - 1:
            for edge in range(board.starts[queue[head]], board.starts[queue[head] + 1]):
                there = board.targets[edge]
                if row[there] == FAR and passable[there >> 3] >> (there & 7) & 1:
                    row[there] = row[queue[head]] + 1
                    if airspace[there >> 3] >> (there & 7) & 1:
                        queue[tail], tail = there, tail + 1
            head += 1
        return row
