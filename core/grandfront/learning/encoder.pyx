# cython: nonecheck=True, allow_none_for_extension_args=False
"""Writes what a view knows as one array of numbers, in the places that `features` gives."""

cimport cython
from cpython.buffer cimport PyBUF_SIMPLE, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int32_t

from grandfront.engine.state cimport State
from grandfront.kernels.position.buffer cimport ABOARD, DAMAGE, MOVED, OWNER, SPACE, TARGET, TYPE, Unit
from grandfront.kernels.position.unit_rows cimport row_of

from array import array

import numpy as np

from grandfront.errors import GrandfrontError
from grandfront.learning.features import Features
from grandfront.learning.picks import FIRST_DIGIT, Picks

cdef enum:
    NUMBER = -1  # as a step


cdef bytes targets_of(features, cells):
    """For each cell, its index in an observation and the step from one item's mark to the next."""
    steps = {"": NUMBER, "set": 0, "columns": 1, "rows": features.width}
    pairs = [(features.index(cell.place, cell.row), steps[cell.steps]) for cell in cells]
    return array("i", [number for pair in pairs for number in pair]).tobytes()


cdef inline void add(float *out, const int *target, int32_t value) noexcept nogil:
    if target[1] == NUMBER:
        out[target[0]] += value
    elif value:
        out[target[0] + (value - 1) * target[1]] += 1


@cython.final
cdef class Encoder:
    """Turns the views of one ruleset into observations."""

    cdef readonly object rules, picks, adjacency
    cdef readonly tuple spaces, space_features, game_features
    cdef readonly Py_ssize_t size
    cdef object features, printed
    cdef list slots, lists
    cdef Py_ssize_t width, game, first_space, picked, picked_space, key, number, stack, stack_space
    cdef dict keys

    def __init__(self, rules):
        world = rules._ruleset.world
        self.rules, self.picks = rules, Picks(rules)
        self.features = features = Features(rules._ruleset, self.picks)
        self.spaces = tuple([space.name for space in world.spaces])
        self.space_features, self.game_features = tuple(features.space_names), tuple(features.game_names)
        self.size, self.width, self.game = features.size, features.width, features.rows * features.width
        self.first_space, self.picked_space = self.picks.ranges["space"].start, features.picked_space.number
        self.picked, self.key, self.number = map(features.index, (features.picked, features.key, features.number))
        self.stack = features.index(features.stack) - self.picks.ranges["unit_type"].start
        self.stack_space, self.keys = features.stack_space.number, {}
        self.slots = [(name, targets_of(features, cells)) for name, cells in features.slots.items()]
        self.lists = [(name, targets_of(features, cells)) for name, cells in features.lists.items()]
        self.printed, self.adjacency = np.zeros(self.size, np.float32), np.zeros((features.rows,) * 2, np.int8)
        for space in world.spaces:
            at, capitals = features.index(features.printed, space.index), [it.capital is space for it in world.powers]
            marks = [space.kind == "sea", space.impassable, bool(space.city), *capitals]
            self.printed[at:at + len(marks)] = marks
            self.adjacency[space.index, [near.index for near in space.neighbours]] = 1
        self.adjacency.flags.writeable = False

    def __reduce__(self):
        return Encoder, (self.rules,)

    def split(self, observation):
        """The features of each space, and those of the game. It takes a batch too, and copies nothing."""
        rows = observation[..., :self.game].reshape(*observation.shape[:-1], len(self.spaces), self.width)
        return rows, observation[..., self.game:]

    def encode(self, view, order=None):
        """A new array. `order` is the `OrderBuilder` of the view's decision, if it is to be shown."""
        cdef State state = view.state
        cdef Py_buffer buffer
        if state.rules is not self.rules._ruleset and not self.is_alike(state.rules):
            raise GrandfrontError("the view is of other rules than the encoder")
        observation = self.printed.copy()
        PyObject_GetBuffer(observation, &buffer, PyBUF_SIMPLE | PyBUF_WRITABLE)
        try:
            self.write_board(<float *> buffer.buf, state, view.power)
            self.write_state(<float *> buffer.buf, state)
            self.write_moment(<float *> buffer.buf, view)
            if order is not None:
                self.write_order(<float *> buffer.buf, order)
        finally:
            PyBuffer_Release(&buffer)
        return observation

    def with_order(self, observation, order):
        """A copy of an observation that shows no order, with this one. It saves encoding a position for each pick."""
        cdef Py_buffer buffer
        observation = np.array(observation, np.float32, order="C")
        if observation.size != self.size:
            raise GrandfrontError(f"an observation has {self.size} numbers, not {observation.size}")
        PyObject_GetBuffer(observation, &buffer, PyBUF_SIMPLE | PyBUF_WRITABLE)
        try:
            self.write_order(<float *> buffer.buf, order)
        finally:
            PyBuffer_Release(&buffer)
        return observation

    cdef bint is_alike(self, ruleset) except -1:
        """Rules that were loaded twice, or have been pickled, are laid out alike."""
        key, ours = (Encoder, self.size), self.features
        if key not in ruleset.memo:
            other = Features(ruleset, self.picks)
            ruleset.memo[key] = other.rows, other.space_names, other.game_names
        return ruleset.memo[key] == (ours.rows, ours.space_names, ours.game_names)

    cdef write_board(self, float *out, State state, viewer):
        features, world = self.features, state.world
        cdef Py_ssize_t types = len(world.unit_types), width = self.width, number, kind, column
        cdef Py_ssize_t units = features.units.number, moved = features.moved.number, aboard = features.aboard.number
        cdef Py_ssize_t damage = features.damage.number, targeted = features.targeted.number
        cdef Py_ssize_t owned = features.owned.number, forces = features.forces.number
        cdef const int32_t *cells = state.cells("owner")
        cdef float *row
        # By owner as rows store it: 1 for the viewer, 2 for a friend, 3 for an enemy.
        cdef bytearray standing = bytearray(len(world.powers) + 1)
        if viewer is not None:
            power = world.power.exact[viewer]
            for mark, others in (3, state.enemies(power, at_sea=True)), (2, state.friends(power)), (1, (power,)):
                for other in others:
                    standing[other.index + 1] = mark
        cdef const char *marks = standing
        for number in range(len(self.spaces)):
            if marks[cells[number]]:
                out[number * width + owned + marks[cells[number]] - 1] = 1
        for number in range(state.words[0]):
            cells = row_of(state, number)
            if not cells[<int> TYPE]:
                continue
            row, kind = out + (cells[<int> SPACE] - 1) * width, cells[<int> TYPE] - 1
            row[units + (cells[<int> OWNER] - 1) * types + kind] += 1
            row[moved + kind] += cells[<int> MOVED] != 0
            row[aboard + kind] += cells[<int> ABOARD] != 0
            row[damage + kind] += cells[<int> DAMAGE]
            if marks[cells[<int> OWNER]]:
                row[forces + marks[cells[<int> OWNER]] - 1] += 1
            if cells[<int> TARGET]:
                out[(cells[<int> TARGET] - 1) * width + targeted] += 1
        column = features.flags.number
        for flag in state.rules.shape.flags:
            for unit in state.units(flag=flag):
                out[((<Unit?> unit).cells()[<int> SPACE] - 1) * width + column] += 1
            column += 1

    cdef write_state(self, float *out, State state):
        cdef const int32_t *cells
        cdef const int *targets
        cdef bytes packed
        cdef Py_ssize_t count, at
        cdef list words
        for name, packed in self.slots:
            cells, targets, count = state.cells(name), <const int *> <const char *> packed, len(packed) // 8
            for at in range(count):
                if cells[at]:
                    add(out, targets + 2 * at, cells[at])
        # A list is summed by column. It stores an item's index, where a slot stores one more.
        for name, packed in self.lists:
            words, targets, count = state.get_list(name), <const int *> <const char *> packed, len(packed) // 8
            for at in range(len(words)):
                add(out, targets + 2 * (at % count), <int32_t> words[at] + (targets[2 * (at % count) + 1] > 0))

    cdef write_moment(self, float *out, view):
        features, state, decision = self.features, view.state, view.decision
        cdef float *game = out + self.game
        powers = state.world.power.exact
        game[<Py_ssize_t> features.rounds_left.number] = max(0, view._max_rounds + 1 - state["round"])
        for place, power in (features.viewer, view.power), (features.waiting_for, view.waiting_for):
            if power is not None:
                game[<Py_ssize_t> (place.number + powers[power].index)] = 1
        if decision is not None:
            game[<Py_ssize_t> (features.decision.number + features.decisions.number(decision.kind))] = 1
            if decision.space is not None:
                row = state.world.space.exact[decision.space].index
                out[<Py_ssize_t> features.index(features.decision_space, row)] = 1

    cdef int check(self, Py_ssize_t pick) except -1:
        if not 0 <= pick < self.first_space + len(self.spaces):
            raise GrandfrontError("the order is of other rules than the encoder")
        return 0

    cdef write_order(self, float *out, order):
        cdef Py_ssize_t pick, later = 0, digit, first_digit = FIRST_DIGIT
        cdef float number = 0
        if order.key not in self.keys:
            self.keys[order.key] = self.features.keys.number(order.key)
        out[self.key + <Py_ssize_t> self.keys[order.key]] = 1
        for pick, count in order.shown.items():
            self.check(pick)
            if pick < self.first_space:
                out[self.stack + pick] = count
            else:
                out[(pick - self.first_space) * self.width + self.stack_space] = 1
        for pick in order.picked:
            self.check(pick)
            if pick < self.first_space:
                out[self.picked + pick] += 1
            else:
                out[(pick - self.first_space) * self.width + self.picked_space + later] = 1
                later = 1
            digit = pick - first_digit
            number = min(10 * number + digit, 1e9) if 0 <= digit < 10 else 0
        out[self.number] = number
