"""Answers `Game.reach` and `reach_many`: where a unit may go from a space.

The rules describe each kind of move once for a position, as a `UnitRange`. A query then only reads its names, finds
whose unit is meant and how many steps that has left, and asks the graph kernel.
"""

from collections.abc import Mapping, Set
from contextlib import suppress
from itertools import islice

cimport cython
from cpython.dict cimport PyDict_GetItemWithError
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Free
from cpython.object cimport PyObject
from libc.stdint cimport int32_t

from grandfront.engine.state cimport State
from grandfront.kernels.graph.reach cimport Range, Reaches, Rings, new_reach, new_rings
from grandfront.kernels.graph.search cimport zeros
from grandfront.kernels.graph.space_set cimport SpaceSet, empty_set, has_bit
from grandfront.kernels.position.buffer cimport ABOARD, FLAGS, MOVED, OWNER, SPACE, TYPE
from grandfront.kernels.support.item cimport index_in

from grandfront.errors import GrandfrontError
from grandfront.support.names import Names, brief

cdef enum:
    ANY_POWER = -1

MOST_QUERIES = 1_000_000
cdef tuple PHASES = (None, True, False)  # whether it is the combat move; None is either
cdef object PHASE_NAMES = Names(
    "phase", {"combat": True, "noncombat": False}, [("combat-move", "combat"), ("noncombat-move", "noncombat")]
)
cdef dict EXACT_PHASES = dict(PHASE_NAMES.exact)


@cython.final
cdef class UnitRange:
    """How one power's units of one type move in one phase.

    A unit that stands in `starts` has `steps`, less what it has moved. It has none if it is cargo or has a flag in the
    mask `stopped_by`; with None, neither stops it.
    """

    cdef Range range
    cdef SpaceSet starts
    cdef int steps
    cdef bint stoppable
    cdef int32_t stopped_by

    def __cinit__(self, Range range not None, SpaceSet starts not None, int steps, stopped_by):
        starts.require(range.graph.spaces)
        self.range, self.starts, self.steps = range, starts, steps
        self.stoppable, self.stopped_by = stopped_by is not None, stopped_by or 0


class Movement:
    """A handler of the event "reach" that describes moves, instead of answering each query.

    `planner(state)` gives the plan of a `ReachQuery`.
    """

    def __init__(self, planner):
        self.planner = planner

    def __call__(self, state, power, start, kind, combat):
        """One answer, for when another rule's handler comes first or builds on this one."""
        query = state.memo.get(self) or state.keep(self, ReachQuery(state, self.planner(state)))
        return query.search(power, start, kind, combat)


class HandlerAnswer(Mapping):
    """What a plain handler returned, as space name to steps."""

    def __init__(self, state, spaces, steps):
        self._find, self._spaces, self._steps = state.world.space, spaces, steps

    def __getitem__(self, name):
        space = self._find.get(name) if isinstance(name, str) else None
        if space is None or space not in self._spaces:
            raise KeyError(name)
        return self._steps[space]

    def __iter__(self):
        return (space.name for space in self._spaces)

    def __len__(self):
        return sum(1 for _ in self._spaces)

    def __repr__(self):
        return repr(dict(self))


def ask_handlers(state, *query):
    found = state.first("reach", *query)
    if found is None:
        raise GrandfrontError(f"units do not move in {state.rules.game}")
    return HandlerAnswer(state, *found)


cdef list read_batch(queries):
    try:
        given = None if isinstance(queries, (str, bytes, Mapping)) else iter(queries)
    except TypeError:
        given = None
    if given is None:
        raise GrandfrontError(f"queries must be a list of (space, unit) pairs, not {brief(queries)}")
    batch = queries if type(queries) is list else list(islice(given, MOST_QUERIES + 1))
    if len(batch) > MOST_QUERIES:
        raise GrandfrontError(f"a batch may hold at most {MOST_QUERIES:,} queries")
    return batch


cdef tuple read_pair(query):
    if not isinstance(query, (str, bytes, Mapping, Set)):
        with suppress(TypeError, ValueError):
            space, unit = query
            return space, unit
    raise GrandfrontError(f"each query is a (space, unit) pair, not {brief(query)}")


@cython.final
cdef class ReachIndex:
    """A ruleset's names. The proper spellings are in plain dicts, which are quicker than the lenient finders."""

    cdef object spaces, types, powers
    cdef dict space_numbers, exact_types, exact_powers

    def __cinit__(self, world):
        self.spaces, self.types, self.powers = world.space, world.unit_type, world.power
        self.space_numbers = {name: index_in(world.spaces, space) for name, space in world.space.exact.items()}
        self.exact_types, self.exact_powers = dict(self.types.exact), dict(self.powers.exact)


cdef inline object named(dict exact, find, name):
    found = exact.get(name) if type(name) is str else None
    return find(name) if found is None else found


cdef struct Piece:
    int32_t owner, moved, flags, aboard
    int32_t next  # the next unit of its type in its space, as an id; 0 after the last


@cython.final
cdef class ReachQuery:
    """Answers queries about a position as it stood when this was made.

    `plan(power, unit type, combat)` gives a UnitRange, and is asked once for each. Where units of one type may differ,
    `plan.from_space` gives it with the steps. With no plan, every query goes to the handlers of the event "reach".
    """

    cdef ReachIndex index
    cdef tuple spaces, types, powers
    cdef object state, plan
    cdef list ranges        # by power, unit type and phase
    cdef int turn, size
    cdef bint stats_vary
    cdef Piece *pieces      # by id
    cdef int32_t *first     # by unit type and space: the lowest id there
    cdef int32_t *resident  # by space: who is meant if it holds no unit of the type

    def __cinit__(self, State state not None, plan):
        memo = state.rules.memo
        self.index = memo.get(ReachIndex) or memo.setdefault(ReachIndex, ReachIndex(state.world))
        self.state, self.plan, self.stats_vary = state, plan, state.layout.stats_vary
        self.spaces, self.types, self.powers = state.layout.spaces, state.layout.types, state.layout.powers
        self.turn, self.size = index_in(self.powers, state.power), len(self.spaces)
        cdef const int32_t *owners = state.cells("owner")
        self.ranges = [None] * (len(self.powers) * len(self.types) * len(PHASES))
        cdef Py_ssize_t size = len(self.spaces), space, stack
        cdef int32_t number, owner
        cdef const int32_t *cells
        self.pieces = <Piece *> zeros(state.words[0], sizeof(Piece))
        self.first = <int32_t *> zeros(size * (len(self.types) + 1), sizeof(int32_t))
        self.resident = self.first + size * len(self.types)
        for space in range(size):
            self.resident[space] = ANY_POWER
        for number in range(state.words[0], 0, -1):
            cells = state.row(number - 1)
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
                owner = owners[space]
                self.resident[space] = owner - 1 if owner else self.turn

    def __dealloc__(self):
        PyMem_Free(self.pieces)
        PyMem_Free(self.first)

    cdef inline int32_t first_of(self, int start, int kind) noexcept:
        return self.first[<Py_ssize_t> kind * self.size + start]

    cdef int mover(self, int start, int kind) noexcept:
        """Whoever has such a unit there, or else any unit, or else the space. The power on turn comes first."""
        cdef int32_t number = self.first_of(start, kind)
        cdef int mover = self.pieces[number].owner if number else self.resident[start]
        while number and mover != self.turn:
            if self.pieces[number].owner == self.turn:
                return self.turn
            number = self.pieces[number].next
        return mover

    cdef int steps_of(self, UnitRange moves, int power, int start, int kind) noexcept:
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
    cdef inline UnitRange range_of(self, int power, int kind, int phase):
        cdef Py_ssize_t at = (power * len(self.types) + kind) * 3 + phase
        if self.ranges[at] is None:
            self.ranges[at] = self.planned(power, kind, phase)
        return <UnitRange> self.ranges[at]

    cdef UnitRange planned(self, int power, int kind, int phase):
        return self.checked(self.plan(self.powers[power], self.types[kind], PHASES[phase]))

    cdef UnitRange checked(self, UnitRange moves):
        if moves is None or moves.range.graph.spaces is not self.spaces:
            raise ValueError("the range belongs to another board")
        return moves

    cdef inline UnitRange moves_from(self, int start, int kind, int phase, int power, int *steps):
        cdef UnitRange moves
        if self.stats_vary and self.state.tables[power].varies[kind]:
            moves, most = self.plan.from_space(self.powers[power], self.types[kind], PHASES[phase], self.spaces[start])
            steps[0] = most if has_bit(self.checked(moves).starts.bits, start) else 0
        else:
            moves = self.range_of(power, kind, phase)
            steps[0] = self.steps_of(moves, power, start, kind)
        return moves

    cdef inline int read_space(self, space) except -1:
        cdef PyObject *number = PyDict_GetItemWithError(self.index.space_numbers, space) if type(space) is str else NULL
        return index_in(self.spaces, self.index.spaces(space)) if number == NULL else <int> <object> number

    cdef inline int read_type(self, unit) except -1:
        return index_in(self.types, named(self.index.exact_types, self.index.types, unit))

    cdef int read_power(self, power) except -2:
        if power is None:
            return ANY_POWER
        return index_in(self.powers, named(self.index.exact_powers, self.index.powers, power))

    cdef int read_phase(self, phase) except -1:
        return 0 if phase is None else 1 if named(EXACT_PHASES, PHASE_NAMES, phase) else 2

    cdef inline object answer(self, int start, int kind, int phase, int power, Rings rings):
        """Add the answer to `rings`, or return it if it comes from a plain handler."""
        if power == ANY_POWER:
            power = self.mover(start, kind)
        if self.plan is None:
            return ask_handlers(self.state, self.powers[power], self.spaces[start], self.types[kind], PHASES[phase])
        cdef int steps = 0
        cdef UnitRange moves = self.moves_from(start, kind, phase, power, &steps)
        moves.range.add_rings(start, steps, rings)

    def reach(self, space, unit, phase, power):
        cdef int start = self.read_space(space), kind = self.read_type(unit), mover = self.read_power(power)
        cdef Rings rings = new_rings(self.spaces, self.index.spaces)
        given = self.answer(start, kind, self.read_phase(phase), mover, rings)
        return new_reach(rings, 0, rings.used) if self.plan is not None else given

    def reach_many(self, queries, phase, power):
        cdef int mover = self.read_power(power), when = self.read_phase(phase), start, kind = 0
        cdef Reaches answers = Reaches.__new__(Reaches)
        answers.rings, answers.given = new_rings(self.spaces, self.index.spaces), None if self.plan is not None else []
        last_unit = answers  # which no query can name
        for query in read_batch(queries):
            if not (type(query) is tuple or type(query) is list) or len(query) != 2:
                query = read_pair(query)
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
        cdef int steps = 0
        cdef UnitRange moves = self.moves_from(here, kind, 0 if combat is None else 1 if combat else 2, mover, &steps)
        cdef Rings rings = new_rings(self.spaces, None)
        moves.range.add_rings(here, steps, rings)
        cdef SpaceSet ends = empty_set(self.spaces)
        cdef Py_ssize_t word
        for word in range(rings.used):
            ends.bits[word % rings.words] |= rings.bits[word]
        return ends, moves.range.graph.search(start, steps, moves.range.enter, moves.range.through, moves.range.closed)


def reach_query(State state not None):
    """The ReachQuery of a position. It keeps what follows from the position, but never an answer."""
    if kept := state.memo.get(ReachQuery):
        return kept
    handlers = state.rules.handlers["reach"]
    described = handlers and isinstance(handlers[0].item, Movement)  # it always answers, so no later handler is asked
    return state.keep(ReachQuery, ReachQuery(state, handlers[0].item.planner(state) if described else None))
