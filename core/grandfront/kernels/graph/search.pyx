"""Adjacency, movement range and paths."""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport uint64_t

from grandfront.kernels.graph.space_set cimport SpaceSet, empty_set, has_bit, set_bit
from grandfront.kernels.support.item cimport index_in


cdef int *integers(Py_ssize_t count) except NULL:
    cdef int *block = <int *> PyMem_Calloc(count + 1, sizeof(int))
    if block == NULL:
        raise MemoryError
    return block


cdef void spread(const Adjacency *board, const Profile *profile, int limit, int *steps, int *queue) noexcept nogil:
    cdef int head = 0, tail = 0, here, edge, there
    for here in range(board.size):
        if steps[here] == 0:
            queue[tail] = here
            tail += 1
    while head < tail:
        here = queue[head]
        head += 1
        if steps[here] >= limit or (steps[here] and not has_bit(profile.through, here)):
            continue
        for edge in range(board.starts[here], board.starts[here + 1]):
            there = board.targets[edge]
            if steps[there] < 0 and has_bit(profile.enter, there) and not (profile.closed and profile.closed[edge]):
                steps[there] = steps[here] + 1
                queue[tail] = there
                tail += 1


cdef int safest(const Adjacency *board, const Profile *profile, const uint64_t *avoid, int start, int goal,
                int limit, int *risk, int *parent) noexcept nogil:
    """Fill one layer of `risk` (1 + avoided spaces crossed, 0 if unreached) per step; return the best length."""
    cdef int size = board.size, best = 0, step, here, edge, there, crossed
    cdef Py_ssize_t layer, lowest = 0
    risk[start] = 1
    for step in range(1, limit + 1):
        layer = <Py_ssize_t> step * size
        for here in range(size):
            crossed = risk[layer - size + here]
            if not crossed or (step > 1 and not has_bit(profile.through, here)):
                continue
            crossed += step > 1 and has_bit(avoid, here)
            for edge in range(board.starts[here], board.starts[here + 1]):
                there = board.targets[edge]
                if not has_bit(profile.enter, there) or (profile.closed and profile.closed[edge]):
                    continue
                if not risk[layer + there] or crossed < risk[layer + there]:
                    risk[layer + there] = crossed
                    parent[layer + there] = here
        if risk[layer + goal] and (not best or risk[layer + goal] < lowest):
            best, lowest = step, risk[layer + goal]
            if lowest == 1:
                break
    return best


cdef bint is_one_step(const Adjacency *board, const Profile *profile, int start, int goal) noexcept nogil:
    cdef int edge
    for edge in range(board.starts[start], board.starts[start + 1]):
        if board.targets[edge] == goal and not (profile.closed and profile.closed[edge]):
            return has_bit(profile.enter, goal)
    return False


cdef int safe_stop_between(
    const Adjacency *board, const Profile *profile, const uint64_t *avoid, int start, int goal
) noexcept nogil:
    """The space by which `safest` would go in two steps that cross nothing to avoid, or -1."""
    cdef int edge, stop, first = -1
    for edge in range(board.starts[start], board.starts[start + 1]):
        stop = board.targets[edge]
        if (first < 0 or stop < first) and has_bit(profile.through, stop) and not has_bit(avoid, stop):
            if is_one_step(board, profile, start, stop) and is_one_step(board, profile, stop, goal):
                first = stop
    return first


@cython.final
cdef class Distances:
    """Steps from the sources of a search to each space that it reached."""

    def __cinit__(self, tuple spaces not None):
        self.spaces = spaces
        self.steps = integers(2 * len(spaces))  # the second half is the search's queue
        self.reached = empty_set(spaces)

    def __dealloc__(self):
        PyMem_Free(self.steps)

    def get(self, space):
        cdef int steps = self.steps[index_in(self.spaces, space)]
        return None if steps < 0 else steps

    def __getitem__(self, space):
        steps = self.get(space)
        if steps is None:
            raise KeyError(space)
        return steps


@cython.final
cdef class Graph:
    """The borders of a board."""

    def __cinit__(self, tuple spaces not None, neighbours):
        rows = [[index_in(spaces, other) for other in row] for row in neighbours]
        if len(rows) != len(spaces):
            raise ValueError(f"got {len(rows)} lists of neighbours for {len(spaces)} spaces")
        self.spaces = spaces
        self.board.size = len(spaces)
        self.board.starts = integers(len(spaces) + 1)
        self.board.targets = integers(sum(map(len, rows)))
        cdef int edge = 0, here
        for here in range(self.board.size):
            for there in rows[here]:
                self.board.targets[edge] = there
                edge += 1
            self.board.starts[here + 1] = edge

    def __dealloc__(self):
        PyMem_Free(self.board.starts)
        PyMem_Free(self.board.targets)

    cdef bytearray closed_edges(self, closed):
        """They are only to be read. A turn's moves ask for the same again and again."""
        cdef tuple last = self.last_closed
        if last is not None and type(closed) is tuple and last[0] == closed:
            return last[1]
        cdef bytearray edges = bytearray(self.board.starts[self.board.size] + 1)
        closed = tuple([(one, other) for one, other in closed])
        cdef int edge, here, there
        for one, other in closed:
            here, there = index_in(self.spaces, one), index_in(self.spaces, other)
            for _ in range(2):
                here, there = there, here
                for edge in range(self.board.starts[here], self.board.starts[here + 1]):
                    if self.board.targets[edge] == there:
                        edges[edge] = 1
        self.last_closed = closed, edges
        return edges

    def neighbours(self, space):
        cdef int here = index_in(self.spaces, space), edge
        return tuple([
            self.spaces[self.board.targets[edge]]
            for edge in range(self.board.starts[here], self.board.starts[here + 1])
        ])

    def search(self, sources, int limit, SpaceSet enter not None, SpaceSet through not None, closed=()):
        """Distances up to `limit` from a space or a set of spaces. `closed` lists borders as pairs."""
        enter.require(self.spaces)
        through.require(self.spaces)
        cdef Profile profile = Profile(enter.bits, through.bits, NULL)
        cdef bytearray edges
        if closed:
            edges = self.closed_edges(closed)
            profile.closed = edges
        cdef Distances found = Distances.__new__(Distances, self.spaces)
        cdef int here, size = self.board.size
        if isinstance(sources, SpaceSet):
            (<SpaceSet> sources).require(self.spaces)
            for here in range(size):
                found.steps[here] = has_bit((<SpaceSet> sources).bits, here) - 1
        else:
            for here in range(size):
                found.steps[here] = -1
            found.steps[index_in(self.spaces, sources)] = 0
        with nogil:
            spread(&self.board, &profile, limit, found.steps, found.steps + size)
            for here in range(size):
                if found.steps[here] >= 0:
                    set_bit(found.reached.bits, here)
        return found

    def path(self, start, goal, int limit, SpaceSet enter not None, SpaceSet through not None,
             SpaceSet avoid not None, closed=()):
        """The spaces after `start` on a route of at most `limit` steps, or None.

        The route crosses as few spaces of `avoid` as it can, and is the shortest that does so.
        """
        return self.route(start, goal, limit, enter, through, avoid, closed)

    cdef list route(self, start, goal, int limit, SpaceSet enter, SpaceSet through, SpaceSet avoid, closed):
        enter.require(self.spaces)
        through.require(self.spaces)
        avoid.require(self.spaces)
        cdef int first = index_in(self.spaces, start), here = index_in(self.spaces, goal), length
        if first == here:
            return []
        cdef Profile profile = Profile(enter.bits, through.bits, NULL)
        cdef bytearray edges
        if closed:
            edges = self.closed_edges(closed)
            profile.closed = edges
        if limit > 0 and is_one_step(&self.board, &profile, first, here):
            return [goal]
        cdef int between = safe_stop_between(&self.board, &profile, avoid.bits, first, here) if limit > 1 else -1
        if between >= 0:
            return [self.spaces[between], goal]
        limit = max(0, min(limit, self.board.size))
        cdef Py_ssize_t size = self.board.size, cells = (limit + 1) * size
        cdef int *risk = integers(2 * cells)
        try:
            with nogil:
                length = safest(&self.board, &profile, avoid.bits, first, here, limit, risk, risk + cells)
            route = []
            while length:
                route.append(self.spaces[here])
                here = risk[cells + length * size + here]
                length -= 1
            return route[::-1] or None
        finally:
            PyMem_Free(risk)
