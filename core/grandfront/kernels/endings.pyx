"""The ways in which a battle ended, with the weight of each."""

cimport cython
from libc.string cimport memcpy, memset

from grandfront.kernels.field cimport Field, shift, tally
from grandfront.kernels.program cimport ATTACKER_WINS, Program, Tables
from grandfront.kernels.store cimport Allowance, Interner, key_of, new_scales, release, weigh, weight_of

cdef enum:
    MOST_BYTES = 96 << 20


cdef int record(Ledger *ledger, Field *field, int outcome, double weight) noexcept nogil:
    cdef const Tables *t = field.tables
    memcpy(field.rested, field.counts, t.cells * sizeof(int))
    shift(field, t.rest, field.rested)
    field.rested[t.cells] = outcome
    ledger.total += weight
    return weigh(&ledger.allowance, &ledger.ends, field.rested, weight)


cdef inline bint captures(const Tables *t, const int *end) noexcept:
    return end[t.cells] == ATTACKER_WINS and tally(t, t.captors, end)


@cython.final
cdef class Endings:
    def __cinit__(self, Program program not None):
        self.program = program
        self.ledger.allowance.bytes_left = MOST_BYTES
        self.ledger.ends = new_scales(program.tables.cells + 1)

    def __dealloc__(self):
        release(&self.ledger.ends)

    @property
    def rounds(self):
        return self.ledger.rounds

    @property
    def count(self):
        return self.ledger.ends.count

    def absorb(self, Endings other not None):
        cdef int at
        if other.program is not self.program or other is self:
            raise ValueError("these are the endings of another battle")
        for at in range(other.ledger.ends.count):
            if weigh(&self.ledger.allowance, &self.ledger.ends, key_of(&other.ledger.ends, at),
                     weight_of(&other.ledger.ends, at)):
                raise MemoryError
        self.ledger.rounds += other.ledger.rounds
        self.ledger.total += other.ledger.total

    def rows(self):
        """(counts, outcome, whether it is a capture, weight) for each ending, in order."""
        cdef const Tables *t = &self.program.tables
        cdef const int *end
        cdef int at, cell
        found = []
        for at in range(self.ledger.ends.count):
            end = key_of(&self.ledger.ends, at)
            counts = tuple([end[cell] for cell in range(t.cells)])
            found.append((counts, end[t.cells], captures(t, end), weight_of(&self.ledger.ends, at)))
        return sorted(found)

    def chances(self):
        """The chance of each outcome and of a capture, and the expected rounds."""
        cdef const Tables *t = &self.program.tables
        cdef const int *end
        cdef double sums[6]
        cdef double total = 0
        cdef int at
        memset(sums, 0, sizeof(sums))
        for at in range(self.ledger.ends.count):
            end = key_of(&self.ledger.ends, at)
            sums[end[t.cells]] += weight_of(&self.ledger.ends, at)
            sums[5] += weight_of(&self.ledger.ends, at) * captures(t, end)
        for at in range(5):
            total += sums[at]
        return [sums[at] / total for at in range(6)] + [self.ledger.rounds / total]

    def survivors(self, list members not None, tuple names not None):
        """What is left of some cells, each given as (cell, the place of its name or else -1, its price).

        Return the expected units by name, their expected price, and each army as packed counts with its weight.
        """
        cdef const Interner *ends = &self.ledger.ends
        cdef int width = len(names), count = len(members), at, member, cell, group
        cdef bytearray scratch = bytearray((2 * width + 2 * count + 1) * sizeof(double))
        cdef double *means = <double *> <char *> scratch
        cdef double *prices = means + width
        cdef int *places = <int *> (prices + count)
        cdef int *army = places + 2 * count
        cdef double weight, worth = 0, total = 0
        cdef Allowance allowance = Allowance(MOST_BYTES)
        cdef Interner armies = new_scales(width)
        for member in range(count):
            cell, group, prices[member] = members[member]
            if not (0 <= cell < self.program.tables.cells and -1 <= group < width):
                raise ValueError(f"no cell {cell} or name {group}")
            places[2 * member], places[2 * member + 1] = cell, width if group < 0 else group
        try:
            for at in range(ends.count):
                weight = weight_of(ends, at)
                total += weight
                memset(army, 0, (width + 1) * sizeof(int))
                for member in range(count):
                    army[places[2 * member + 1]] += key_of(ends, at)[places[2 * member]]
                    worth += weight * prices[member] * key_of(ends, at)[places[2 * member]]
                for group in range(width):
                    means[group] += weight * army[group]
                if weigh(&allowance, &armies, army, weight):
                    raise MemoryError
            packed = (<char *> armies.entries.items)[:armies.count * armies.stride * sizeof(int)]
        finally:
            release(&armies)
        return {names[group]: means[group] / total for group in range(width)}, worth / total, packed
