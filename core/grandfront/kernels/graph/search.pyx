"""A board as a graph: distances, paths, and tables of distances that are kept.

`breadth_first` is the only breadth-first search over a board. Python calls it through `Graph.search`, and Cython
through `Graph.explore`, which allocates nothing.
"""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport uint64_t
from libc.string cimport memset

from grandfront.kernels.graph.space_set cimport SpaceSet, empty_set, has_bit, set_bit
from grandfront.kernels.support.item cimport index_in

cdef enum:
    MOST_TABLES = 32


cdef void *zeros(Py_ssize_t count, size_t size) except NULL:
    cdef void *block = PyMem_Calloc(count + 1, size)
    if block == NULL:
        raise MemoryError
    return block


cdef inline int *integers(Py_ssize_t count) except NULL:
    return <int *> zeros(count, sizeof(int))


cdef inline int breadth_first(
    const Adjacency *board, const Profile *profile, int limit, int *steps, int *queue, int sources
) noexcept nogil:
    """Add to `queue` each space within `limit` steps of its first `sources`, and return its length.

    `steps` holds 0 at each source and -1 elsewhere, and gets the distances. `queue` has room for every space.
    """
    cdef const int *targets = board.targets
    cdef const uint64_t *enter = profile.enter
    cdef const char *closed = profile.closed
    cdef int head = 0, tail = sources, here, there, edge, depth
    while head < tail and steps[queue[head]] < limit:
        here, head = queue[head], head + 1
        depth = steps[here]
        if depth and not has_bit(profile.through, here):
            continue
        for edge in range(board.starts[here], board.starts[here + 1]):
            there = targets[edge]
            if has_bit(enter, there) and steps[there] < 0 and not (closed != NULL and closed[edge]):
                steps[there], queue[tail], tail = depth + 1, there, tail + 1
    return tail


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
        self.spaces, self.tables = spaces, {}
        self.board.size = len(spaces)
        self.steps, self.found = integers(len(spaces)), integers(len(spaces))
        memset(self.steps, -1, len(spaces) * sizeof(int))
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
        PyMem_Free(self.steps)
        PyMem_Free(self.found)

    cdef int explore(self, const Profile *profile, int start, int limit) noexcept:
        """Search from one space into `found` and `steps`, and return how many spaces it reached, the start included."""
        cdef int *steps = self.steps
        cdef int space
        for space in self.found[:self.count]:
            steps[space] = -1
        self.found[0], steps[start] = start, 0
        self.count = breadth_first(&self.board, profile, limit, steps, self.found, 1)
        return self.count

    cdef int write_rings(self, const Profile *profile, int start, int limit, uint64_t *rings) noexcept:
        """Write a bit set of the spaces one step away, then of those two steps away, and so on. Return how many."""
        cdef Py_ssize_t words = self.board.size // 64 + 1
        cdef const int *steps = self.steps
        cdef int count = self.explore(profile, start, limit), depth = steps[self.found[count - 1]], space
        memset(rings, 0, depth * words * sizeof(uint64_t))
        for space in self.found[1:count]:
            set_bit(rings + (steps[space] - 1) * words, space)
        return depth

    cdef DistanceTable table(self, SpaceSet enter, SpaceSet through):
        """It is shared by all who ask with equal sets, so it suits sets that seldom change."""
        enter.require(self.spaces)
        through.require(self.spaces)
        key = (<char *> enter.bits)[:enter.words * 8], (<char *> through.bits)[:through.words * 8]
        table = self.tables.get(key)
        if table is None:
            if len(self.tables) >= MOST_TABLES:
                self.tables.clear()
            table = self.tables[key] = DistanceTable(self, enter, through)
        return table

    cdef bytearray closed_edges(self, closed):
        """A read-only flag for each edge, from pairs of spaces. The same pairs are asked for again and again."""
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
        cdef int here, count = 0, size = self.board.size
        cdef int *queue = found.steps + size
        if isinstance(sources, SpaceSet):
            (<SpaceSet> sources).require(self.spaces)
            for here in range(size):
                queue[count] = here
                count += has_bit((<SpaceSet> sources).bits, here)
        else:
            queue[0], count = index_in(self.spaces, sources), 1
        with nogil:
            memset(found.steps, -1, size * sizeof(int))
            for here in queue[:count]:
                found.steps[here] = 0
            count = breadth_first(&self.board, &profile, limit, found.steps, queue, count)
            for here in queue[:count]:
                set_bit(found.reached.bits, here)
        return found

    cdef list route(self, start, goal, int limit, SpaceSet enter, SpaceSet through, SpaceSet avoid, closed):
        """The spaces after `start` on a route of at most `limit` steps, or None.

        The route crosses as few spaces of `avoid` as it can, and is the shortest that does so.
        """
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


@cython.final
cdef class DistanceTable:
    """The distances from every space. Those from each start are worked out when they are first read."""

    def __cinit__(self, Graph graph not None, SpaceSet enter not None, SpaceSet through not None):
        self.graph, self.enter, self.through = graph, enter, through
        self.profile = Profile(enter.bits, through.bits, NULL)
        self.around = <Surroundings *> zeros(graph.board.size, sizeof(Surroundings))
        self.size = graph.board.size
        self.cells, self.filled = <unsigned char *> zeros(self.size, self.size), <char *> zeros(self.size, 1)

    def __dealloc__(self):
        cdef int start
        for start in range(self.size):
            PyMem_Free(self.around[start].rings)
        PyMem_Free(self.around)
        PyMem_Free(self.cells)
        PyMem_Free(self.filled)

    cdef void fill_row(self, int start) noexcept:
        cdef unsigned char *row = <unsigned char *> memset(self.cells + <Py_ssize_t> start * self.size, FAR, self.size)
        cdef int count = self.graph.explore(&self.profile, start, FAR - 1), space
        for space in self.graph.found[:count]:
            row[space] = self.graph.steps[space]
        self.filled[start] = True

    cdef int fill_rings(self, int start, int limit) except -1:
        cdef uint64_t *rings = <uint64_t *> zeros(limit * self.enter.words, sizeof(uint64_t))
        PyMem_Free(self.around[start].rings)
        self.around[start] = Surroundings(rings, limit, self.graph.write_rings(&self.profile, start, limit, rings))
        return 0
