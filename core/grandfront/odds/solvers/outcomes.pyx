"""What every solver gives: each way in which the battle ended, with its chance or its number of trials."""

cimport cython
from libc.string cimport memcpy, memset

from grandfront.kernels.battle.frame cimport BattleFrame, shift, tally
from grandfront.kernels.battle.program cimport ATTACKER_WINS, Program, Tables
from grandfront.kernels.support.containers cimport (
    Allowance,
    Interner,
    add_weight,
    append_weight,
    key_of,
    new_histogram,
    release,
    weight_of,
)

cdef enum:
    MOST_BYTES = 96 << 20
    MOST_SURVIVORS = 1 << 20

cdef struct Member:
    int cell, name
    double price


cdef int record(Histogram *histogram, BattleFrame *frame, int outcome, double weight) noexcept nogil:
    cdef const Tables *t = frame.tables
    memcpy(frame.rested, frame.counts, t.cells * sizeof(int))
    shift(frame, t.rest, frame.rested)
    frame.rested[t.cells] = outcome
    histogram.total += weight
    if histogram.seldom_repeats:
        return append_weight(&histogram.allowance, &histogram.ends, frame.rested, weight)
    return add_weight(&histogram.allowance, &histogram.ends, frame.rested, weight)


cdef inline bint survives_rest(const Tables *t, int cell) noexcept:
    """Whether an ending can have units in this cell. Most cells last only for a round."""
    cdef int at
    if t.maps[t.rest * t.cells + cell] == cell:
        return True
    for at in range(t.map_at[2 * t.rest], t.map_at[2 * t.rest + 2]):
        if t.terms[at].value == cell:
            return True
    return False


cdef inline bint captures(const Tables *t, const int *end) noexcept:
    return end[t.cells] == ATTACKER_WINS and tally(t, t.decisive, end)


@cython.final
cdef class Endings:
    def __cinit__(self, Program program not None):
        self.program = program
        self.histogram.allowance.bytes_left = MOST_BYTES
        self.histogram.ends = new_histogram(program.tables.cells + 1)

    def __dealloc__(self):
        release(&self.histogram.ends)

    @property
    def rounds(self):
        return self.histogram.rounds

    @property
    def count(self):
        return self.histogram.ends.count

    def absorb(self, Endings other not None):
        cdef int at
        if other.program is not self.program or other is self:
            raise ValueError("these are the endings of another battle")
        for at in range(other.histogram.ends.count):
            if add_weight(&self.histogram.allowance, &self.histogram.ends, key_of(&other.histogram.ends, at),
                          weight_of(&other.histogram.ends, at)):
                raise MemoryError
        self.histogram.rounds += other.histogram.rounds
        self.histogram.total += other.histogram.total

    def rows(self):
        """(counts, outcome, whether it is a capture, weight) for each ending, in order. Two may be alike."""
        cdef const Tables *t = &self.program.tables
        cdef const int *end
        cdef int at, cell
        found = []
        for at in range(self.histogram.ends.count):
            end = key_of(&self.histogram.ends, at)
            counts = tuple([end[cell] for cell in range(t.cells)])
            found.append((counts, end[t.cells], captures(t, end), weight_of(&self.histogram.ends, at)))
        return sorted(found)

    def chances(self):
        """The chance of each outcome and of a capture, and the expected rounds."""
        cdef const Tables *t = &self.program.tables
        cdef const int *end
        cdef double sums[6]
        cdef double total = 0
        cdef int at
        memset(sums, 0, sizeof(sums))
        for at in range(self.histogram.ends.count):
            end = key_of(&self.histogram.ends, at)
            sums[end[t.cells]] += weight_of(&self.histogram.ends, at)
            sums[5] += weight_of(&self.histogram.ends, at) * captures(t, end)
        for at in range(5):
            total += sums[at]
        return [sums[at] / total for at in range(6)] + [self.histogram.rounds / total]


@cython.final
cdef class SurvivorCounter:
    """Counts what is left of one side. Its cells are given as (cell, the place of its name or else -1, its price)."""

    cdef tuple names
    cdef bytearray block
    cdef int members, last_cell

    def __cinit__(self, list members not None, tuple names not None):
        self.names, self.members = names, len(members)
        self.block = bytearray((self.members + 1) * sizeof(Member))
        cdef Member *member = <Member *> <char *> self.block
        for member.cell, member.name, member.price in members:
            if member.cell < 0 or not -1 <= member.name < len(names):
                raise ValueError(f"no cell {member.cell} or name {member.name}")
            member.name = len(names) if member.name < 0 else member.name
            self.last_cell = max(self.last_cell, member.cell)
            member += 1

    def take(self, Endings endings not None, list start not None):
        """The expected units by name, the expected loss from the counts `start`, and the names and packed armies."""
        cdef const Interner *ends = &endings.histogram.ends
        cdef const Member *listed = <Member *> <char *> self.block
        cdef int width = len(self.names), count = 0, at, member, name, units
        if self.members and self.last_cell >= endings.program.tables.cells:
            raise ValueError("these are the endings of another battle")
        cdef bytearray scratch = bytearray(2 * (width + 1) * sizeof(double) + len(self.block))
        cdef double *means = <double *> <char *> scratch
        cdef int *army = <int *> (means + width + 1)
        cdef Member *members = <Member *> (means + 2 * (width + 1))
        cdef const Tables *t = &endings.program.tables
        cdef const int *end
        cdef double weight, worth, before = 0, lost = 0, total = 0, wiped_out = 0
        cdef Allowance allowance = Allowance(MOST_BYTES)
        cdef Interner armies = new_histogram(width)
        cdef bint failed = False
        for member in range(self.members):
            before += listed[member].price * <int> start[listed[member].cell]
            members[count] = listed[member]
            count += survives_rest(t, listed[member].cell)
        for at in range(ends.count):
            end, weight, worth, units = key_of(ends, at), weight_of(ends, at), 0, 0
            for member in range(count):
                units |= end[members[member].cell]
            for member in range(count if units else 0):
                army[members[member].name] += end[members[member].cell]
                worth += members[member].price * end[members[member].cell]
            total, lost = total + weight, lost + weight * (before - worth)
            if not units:
                wiped_out += weight
                continue
            failed |= add_weight(&allowance, &armies, army, weight)
            for name in range(width + 1):
                means[name], army[name] = means[name] + weight * army[name], 0
        try:
            if failed or (wiped_out and add_weight(&allowance, &armies, army, wiped_out)):
                raise MemoryError
            packed = (<char *> armies.entries.items)[:armies.count * armies.stride * sizeof(int)]
        finally:
            release(&armies)
        return {self.names[name]: means[name] / total for name in range(width)}, lost / total, (self.names, packed)


def survivor_chances(bytes packed not None, unsigned short width):
    """By the number of units, from armies that are each packed as `width` counts and a weight."""
    cdef Py_ssize_t stride = width * sizeof(int) + sizeof(double), count = len(packed) // stride, at
    cdef const char *rows = packed
    cdef int name, units, most = 0
    cdef double weight, total = 0
    cdef bytearray block = bytearray((count + 1) * sizeof(int))
    cdef int *sizes = <int *> <char *> block
    for at in range(count):
        for name in range(width):
            memcpy(&units, rows + at * stride + name * sizeof(int), sizeof(int))
            if not 0 <= units <= MOST_SURVIVORS - sizes[at]:
                raise ValueError("these are no armies")
            sizes[at] += units
        most = max(most, sizes[at])
    cdef bytearray sums = bytearray((most + 1) * sizeof(double))
    cdef double *weights = <double *> <char *> sums
    for at in range(count):
        memcpy(&weight, rows + (at + 1) * stride - sizeof(double), sizeof(double))
        weights[sizes[at]], total = weights[sizes[at]] + weight, total + weight
    return {units: weights[units] / total for units in range(most + 1) if weights[units]}
