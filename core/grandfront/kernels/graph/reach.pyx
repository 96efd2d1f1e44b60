"""Where units may go from one position, a query or a batch at a time.

The rules describe each kind of move once, as a `Range`. A query then finds its mover and its steps, takes the rings
of spaces around its start, and keeps of each ring what may end the move.
"""

cimport cython
from cpython.dict cimport PyDict_GetItemWithError
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from cpython.object cimport PyObject
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memcpy, memset

from grandfront.kernels.graph.reach_results cimport Reaches, Rings, new_reach, new_rings
from grandfront.kernels.graph.search cimport Adjacency, Distances, Graph, Profile
from grandfront.kernels.graph.space_set cimport SpaceSet, empty_set, has_bit, set_bit
from grandfront.kernels.position.buffer cimport ABOARD, FLAGS, MOVED, OWNER, SPACE, TYPE, Position, Slot
from grandfront.kernels.support.item cimport index_in

cdef enum:
    MOST_CHARTS = 32
    ANY_POWER = -1

cdef tuple PHASES = (None, True, False)


cdef void *zeros(Py_ssize_t count, size_t size) except NULL:
    cdef void *block = PyMem_Calloc(count + 1, size)
    if block == NULL:
        raise MemoryError
    return block


cdef int flood(const Adjacency *board, const Profile *profile, int start, int limit, Py_ssize_t words,
               uint64_t *rings, uint64_t *seen, int *queue) noexcept nogil:
    """Write at most `limit` rings, and return how many. Unlike `spread`, it touches only the spaces that it reaches."""
    cdef int head = 0, tail = 1, depth = 0, ring_end, here, edge, there
    memset(seen, 0, words * 8)
    set_bit(seen, start)
    queue[0] = start
    while depth < limit and head < tail:
        memset(rings, 0, words * 8)
        ring_end = tail
        while head < ring_end:
            here = queue[head]
            head += 1
            if depth and not has_bit(profile.through, here):
                continue
            for edge in range(board.starts[here], board.starts[here + 1]):
                there = board.targets[edge]
                if has_bit(seen, there) or not has_bit(profile.enter, there):
                    continue
                if not (profile.closed and profile.closed[edge]):
                    set_bit(seen, there)
                    set_bit(rings, there)
                    queue[tail] = there
                    tail += 1
        rings += words
        depth += 1
    return depth


cdef struct Surroundings:
    uint64_t *rings
    int limit, depth  # the steps that were searched, and the rings that were found


@cython.final
cdef class Chart:
    """Distances by air over one set of passable spaces, filled in for each start when it is first asked about."""

    cdef int size
    cdef Surroundings *around

    def __dealloc__(self):
        cdef int start
        for start in range(self.size):
            PyMem_Free(self.around[start].rings)
        PyMem_Free(self.around)


@cython.final
cdef class Atlas:
    """What the positions of a ruleset share.

    `spaces`, `types` and `powers` each find an item when called, and have a dict `exact` of the proper spellings.
    `phases` likewise gives whether a phase is the combat move. `batch` checks a batch and gives it as a list,
    and `pair` does the same for a query.
    """

    cdef Graph graph
    cdef object spaces, types, powers, phases, batch, pair
    cdef dict space_numbers, exact_types, exact_powers, exact_phases, charts
    cdef Py_ssize_t words
    cdef uint64_t *seen  # scratch for `flood`, which runs with the GIL held
    cdef int *queue

    def __cinit__(self, Graph graph not None, spaces, types, powers, phases, batch, pair):
        self.graph, self.batch, self.pair, self.charts = graph, batch, pair, {}
        self.spaces = spaces
        self.space_numbers = {name: index_in(graph.spaces, space) for name, space in spaces.exact.items()}
        self.types, self.exact_types = types, dict(types.exact)
        self.powers, self.exact_powers = powers, dict(powers.exact)
        self.phases, self.exact_phases = phases, dict(phases.exact)
        self.words = graph.board.size // 64 + 1
        self.seen = <uint64_t *> zeros(self.words, sizeof(uint64_t))
        self.queue = <int *> zeros(graph.board.size, sizeof(int))

    def __dealloc__(self):
        PyMem_Free(self.seen)
        PyMem_Free(self.queue)

    cdef Chart chart(self, SpaceSet passable):
        key = (<char *> passable.bits)[:self.words * 8]
        cdef Chart chart = self.charts.get(key)
        if chart is None:
            if len(self.charts) >= MOST_CHARTS:
                self.charts.clear()
            chart = Chart.__new__(Chart)
            chart.around = <Surroundings *> zeros(self.graph.board.size, sizeof(Surroundings))
            chart.size = self.graph.board.size
            self.charts[key] = chart
        return chart

    cdef int extend(self, Surroundings *around, const Profile *profile, int start, int limit) except -1:
        cdef uint64_t *rings = <uint64_t *> zeros(limit * self.words, sizeof(uint64_t))
        PyMem_Free(around.rings)
        around.rings, around.limit = rings, limit
        around.depth = flood(&self.graph.board, profile, start, limit, self.words, rings, self.seen, self.queue)
        return 0


cdef inline object named(dict exact, find, name):
    found = exact.get(name) if type(name) is str else None
    return find(name) if found is None else found


@cython.final
cdef class Range:
    """How one power's units of one type move in one phase.

    A unit that stands in `starts` has `steps`, less what it has moved. It has none if it is cargo or has a flag in the
    mask `stopped_by`; with None, neither stops it. `ends` is where the move may end: a set, or a function of the start
    and the steps that gives one. With `home`, the steps to spare must cover the distance that it gives for the end.
    """

    cdef Atlas atlas
    cdef int steps
    cdef bint stoppable
    cdef int32_t stopped_by
    cdef SpaceSet starts, enter, through
    cdef object closed, find_ends
    cdef bytearray edges
    cdef Profile profile
    cdef Chart chart          # None unless it flies
    cdef uint64_t *ends       # one set for each number of steps to spare
    cdef int most_spare       # the last of them, which holds for any more

    def __cinit__(self, Atlas atlas not None, int steps, stopped_by, SpaceSet starts not None, SpaceSet enter not None,
                  SpaceSet through not None, closed, ends, Distances home=None, *, bint flies=False):
        cdef tuple spaces = atlas.graph.spaces
        starts.require(spaces)
        enter.require(spaces)
        through.require(spaces)
        self.atlas, self.steps, self.stoppable, self.stopped_by = atlas, steps, stopped_by is not None, stopped_by or 0
        self.starts, self.enter, self.through, self.closed = starts, enter, through, closed
        self.profile = Profile(enter.bits, through.bits, NULL)
        if closed:
            self.edges = atlas.graph.closed_edges(closed)
            self.profile.closed = self.edges
        if flies:
            if enter is not through or closed:
                raise ValueError("a flight crosses whatever it may enter")
            self.chart = atlas.chart(enter)
        if not isinstance(ends, SpaceSet):
            self.find_ends = ends
        elif home is None:
            (<SpaceSet> ends).require(spaces)
            self.ends = <uint64_t *> zeros(atlas.words, sizeof(uint64_t))
            memcpy(self.ends, (<SpaceSet> ends).bits, atlas.words * 8)
        else:
            self.sort_ends(ends, home)

    def __dealloc__(self):
        PyMem_Free(self.ends)

    cdef int sort_ends(self, SpaceSet ends, Distances home) except -1:
        ends.require(self.atlas.graph.spaces)
        home.reached.require(self.atlas.graph.spaces)
        cdef Py_ssize_t words = self.atlas.words, word
        cdef int space, size = self.atlas.graph.board.size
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
        cdef Atlas atlas = self.atlas
        cdef const uint64_t *ends = self.ends
        cdef SpaceSet found
        if steps <= 0:
            return 0
        if ends == NULL:
            found = self.find_ends(atlas.graph.spaces[start], steps)
            if found is None:
                raise TypeError("a move must end in a set of spaces")
            found.require(atlas.graph.spaces)
            ends = found.bits
        cdef int limit = min(steps, atlas.graph.board.size), depth, ring, spare
        cdef Py_ssize_t words = atlas.words, word
        cdef uint64_t *kept = answer.room(limit)
        cdef const uint64_t *rings = kept
        cdef Surroundings *around
        if self.chart is None:
            depth = flood(&atlas.graph.board, &self.profile, start, limit, words, kept, atlas.seen, atlas.queue)
        else:
            around = self.chart.around + start
            if around.limit < limit:
                atlas.extend(around, &self.profile, start, limit)
            rings, depth = around.rings, min(limit, around.depth)
        # Words on the outside: a ring is so short that a vectorized loop over it costs more than it saves.
        for word in range(words):
            for ring in range(depth):
                spare = min(steps - ring - 1, self.most_spare)
                kept[ring * words + word] = rings[ring * words + word] & ends[spare * words + word]
        answer.used += depth * words
        return 0


cdef struct Piece:
    int32_t owner, moved, flags, aboard
    int32_t next  # the next unit of its type in its space, as an id; 0 after the last


@cython.final
cdef class Scout:
    """Answers queries about a position as it stood when the scout was made.

    `plan(power, unit type, combat)` gives a Range, and is asked once for each. With `poll`, every query is instead
    passed on as `poll(power, start, unit type, combat)`.
    """

    cdef Atlas atlas
    cdef tuple spaces, types, powers
    cdef object plan, poll
    cdef list ranges        # by power, unit type and phase
    cdef int turn
    cdef Piece *pieces      # by id
    cdef int32_t *first     # by unit type and space: the lowest id there
    cdef int32_t *resident  # by space: who is meant if it holds no unit of the type

    def __cinit__(self, Atlas atlas not None, Position position not None, turn, str owner_slot, plan, poll=None):
        self.atlas, self.plan, self.poll = atlas, plan, poll
        self.spaces, self.types, self.powers = position.layout.spaces, position.layout.types, position.layout.powers
        cdef Slot owners = position.layout.slots[owner_slot]
        if self.spaces is not atlas.graph.spaces or owners.axes != (self.spaces,) or owners.values != self.powers:
            raise ValueError("the position belongs to another board")
        self.turn = index_in(self.powers, turn)
        self.ranges = [None] * (len(self.powers) * len(self.types) * len(PHASES))
        cdef Py_ssize_t size = len(self.spaces), space, stack
        cdef int32_t number, owner
        cdef const int32_t *cells
        self.pieces = <Piece *> zeros(position.words[0], sizeof(Piece))
        self.first = <int32_t *> zeros(size * (len(self.types) + 1), sizeof(int32_t))
        self.resident = self.first + size * len(self.types)
        for space in range(size):
            self.resident[space] = ANY_POWER
        for number in range(position.words[0], 0, -1):
            cells = position.row(number - 1)
            if cells[<int> TYPE]:
                space, owner = cells[<int> SPACE] - 1, cells[<int> OWNER] - 1
                stack = (cells[<int> TYPE] - 1) * size + space
                self.pieces[number] = Piece(
                    owner, cells[<int> MOVED], cells[<int> FLAGS], cells[<int> ABOARD], self.first[stack]
                )
                self.first[stack] = number
                if self.resident[space] != self.turn:
                    self.resident[space] = owner
        for space in range(size):
            if self.resident[space] == ANY_POWER:
                owner = position.words[owners.offset + space]
                self.resident[space] = owner - 1 if owner else self.turn

    def __dealloc__(self):
        PyMem_Free(self.pieces)
        PyMem_Free(self.first)

    cdef inline int32_t first_of(self, int start, int kind) noexcept:
        return self.first[<Py_ssize_t> kind * self.atlas.graph.board.size + start]

    cdef int mover(self, int start, int kind) noexcept:
        """Whoever has such a unit there, or else any unit, or else the space. The power on turn comes first."""
        cdef int32_t number = self.first_of(start, kind)
        cdef int mover = self.pieces[number].owner if number else self.resident[start]
        while number and mover != self.turn:
            if self.pieces[number].owner == self.turn:
                return self.turn
            number = self.pieces[number].next
        return mover

    cdef int steps_of(self, Range moves, int power, int start, int kind) noexcept:
        """The most that any of the power's units there has left, or a full move if it has none there."""
        cdef int32_t number = self.first_of(start, kind)
        cdef long long most = -1
        cdef const Piece *piece
        if not has_bit(moves.starts.bits, start):
            return 0
        while number:
            piece = self.pieces + number
            if piece.owner == power:
                most = max(most, 0)
                if not (moves.stoppable and (piece.aboard or piece.flags & moves.stopped_by)):
                    most = max(most, <long long> moves.steps - piece.moved)
            number = piece.next
        return moves.steps if most < 0 else <int> min(most, 1 << 30)

    @cython.boundscheck(False)
    @cython.wraparound(False)
    cdef inline Range range_of(self, int power, int kind, int phase):
        cdef Py_ssize_t at = (power * len(self.types) + kind) * 3 + phase
        if self.ranges[at] is None:
            self.ranges[at] = self.planned(power, kind, phase)
        return <Range> self.ranges[at]

    cdef Range planned(self, int power, int kind, int phase):
        cdef Range moves = self.plan(self.powers[power], self.types[kind], PHASES[phase])
        if moves is None or moves.atlas.graph is not self.atlas.graph:
            raise ValueError("the range belongs to another board")
        return moves

    cdef inline int read_space(self, space) except -1:
        cdef PyObject *number = PyDict_GetItemWithError(self.atlas.space_numbers, space) if type(space) is str else NULL
        return index_in(self.spaces, self.atlas.spaces(space)) if number == NULL else <int> <object> number

    cdef inline int read_type(self, unit) except -1:
        return index_in(self.types, named(self.atlas.exact_types, self.atlas.types, unit))

    cdef int read_power(self, power) except -2:
        if power is None:
            return ANY_POWER
        return index_in(self.powers, named(self.atlas.exact_powers, self.atlas.powers, power))

    cdef int read_phase(self, phase) except -1:
        return 0 if phase is None else 1 if named(self.atlas.exact_phases, self.atlas.phases, phase) else 2

    cdef inline object answer(self, int start, int kind, int phase, int power, Rings rings):
        """Add the answer to `rings`, or return it if it comes from `poll`."""
        if power == ANY_POWER:
            power = self.mover(start, kind)
        if self.poll is not None:
            return self.poll(self.powers[power], self.spaces[start], self.types[kind], PHASES[phase])
        cdef Range moves = self.range_of(power, kind, phase)
        moves.add_rings(start, self.steps_of(moves, power, start, kind), rings)

    def reach(self, space, unit, phase, power):
        cdef int start = self.read_space(space), kind = self.read_type(unit), mover = self.read_power(power)
        cdef Rings rings = new_rings(self.spaces, self.atlas.spaces)
        given = self.answer(start, kind, self.read_phase(phase), mover, rings)
        return new_reach(rings, 0, rings.used) if self.poll is None else given

    def reach_many(self, queries, phase, power):
        cdef int mover = self.read_power(power), when = self.read_phase(phase), start, kind = 0
        cdef Reaches answers = Reaches.__new__(Reaches)
        answers.rings, answers.given = new_rings(self.spaces, self.atlas.spaces), None if self.poll is None else []
        last_unit = answers  # which no query can name
        for query in <list?> self.atlas.batch(queries):
            if not (type(query) is tuple or type(query) is list) or len(query) != 2:
                query = self.atlas.pair(query)
            space, unit = query
            start = self.read_space(space)
            if unit is not last_unit:
                kind, last_unit = self.read_type(unit), unit
            given = self.answer(start, kind, when, mover, answers.rings)
            if answers.given is not None:
                answers.given.append(given)
            answers.close_answer()
            if answers.length % 4096 == 0:
                PyErr_CheckSignals()
        return answers

    def search(self, power, start, unit_type, combat):
        """The spaces where the move may end, and the distances to all that it could cross."""
        cdef int mover = index_in(self.powers, power), here = index_in(self.spaces, start)
        cdef int kind = index_in(self.types, unit_type)
        cdef Range moves = self.range_of(mover, kind, 0 if combat is None else 1 if combat else 2)
        cdef int steps = self.steps_of(moves, mover, here, kind)
        cdef Rings rings = new_rings(self.spaces, None)
        moves.add_rings(here, steps, rings)
        cdef SpaceSet ends = empty_set(self.spaces)
        cdef Py_ssize_t word
        for word in range(rings.used):
            ends.bits[word % rings.words] |= rings.bits[word]
        return ends, self.atlas.graph.search(start, steps, moves.enter, moves.through, moves.closed)
