"""Distances by air."""

cimport cython
from libc.string cimport memset

from grandfront.kernels.graph cimport Adjacency
from grandfront.kernels.sets cimport SpaceSet


@cython.final
cdef class Atlas:
    """Each row is worked out when it is first read."""

    def __cinit__(self, Graph graph not None, SpaceSet passable not None):
        passable.require(graph.spaces)
        self.graph, self.passable = graph, (<char *> passable.bits)[:passable.words * 8]
        # Room for the rows' pointers, a queue, and the rows.
        self.block = bytearray(graph.board.size * (sizeof(void *) + sizeof(int) + graph.board.size))
        self.rows = <const unsigned char **> <char *> self.block

    def fits(self, Graph graph not None, SpaceSet passable not None):
        return graph is self.graph and self.passable == (<char *> passable.bits)[:passable.words * 8]

    cdef const unsigned char *chart(self, int start) noexcept:
        cdef const Adjacency *board = &self.graph.board
        cdef int *queue = <int *> (self.rows + board.size)
        cdef unsigned char *row = <unsigned char *> (queue + board.size) + <Py_ssize_t> start * board.size
        cdef const unsigned char *passable = self.passable
        cdef int head = 0, tail = 1, edge, there
        memset(row, FAR, board.size)
        self.rows[start], row[start], queue[0] = row, 0, start
        while head < tail and row[queue[head]] < FAR - 1:
            for edge in range(board.starts[queue[head]], board.starts[queue[head] + 1]):
                there = board.targets[edge]
                if row[there] == FAR and passable[there >> 3] >> (there & 7) & 1:
                    row[there], queue[tail], tail = row[queue[head]] + 1, there, tail + 1
            head += 1
        return row
