"""Samples a pooled battle from its layout.

Each side is a bit set of the cells that hold units, so the next target is the lowest bit of a mask. Each pool's
strength is kept up to date as units move, and one draw stands for up to 64 dice. Trial n of a key is the same battle
whichever thread or batch runs it.
"""

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy, memset

from grandfront.kernels.battle.frame cimport BattleFrame, close_frame, open_frame, standing
from grandfront.kernels.battle.program cimport ALWAYS, AT_LEAST, BOTH, NEGATE, ROUNDS, STALEMATE, Test
from grandfront.kernels.dice.generator cimport draw
from grandfront.kernels.support.containers cimport (
    Allowance,
    Interner,
    add_weight,
    key_of,
    new_histogram,
    release,
    weight_of,
)
from grandfront.kernels.support.simd cimport lowest_bit
from grandfront.odds.solvers.outcomes cimport Endings, Histogram, record
from grandfront.odds.solvers.policy cimport interrupted, raise_interruption
from grandfront.odds.solvers.pooled.layout cimport (
    CHECK_END,
    CHUNK,
    MOVE,
    RECIPROCAL_BITS,
    SCORE,
    SUMS,
    Alias,
    Command,
    PooledLayout,
    PooledTables,
    Span,
)

cdef enum:
    FAILED = -1
    POLL_ROUNDS = 1 << 20  # between looks for Ctrl-C
    STACKS = 11            # an ending with no more than these is looked up by them, and not by every cell
    ENDS_MEMORY = 8 << 20

# The arrays of a battle lie in one block, so that one copy begins the next.
cdef struct Trial:
    const PooledTables *tables
    uint64_t *occupied
    int *sums
    int *counts
    int *scored  # the command and the hits of each pool that waits to strike
    int *firing  # the commands that have fired in this round
    uint64_t stream, draws, rounds_played
    int round


cdef inline void move(Trial *f, int cell, int to, int units) noexcept nogil:
    cdef const PooledTables *d = f.tables
    cdef const int *old = d.weights + cell * SUMS
    cdef const int *new = d.weights + to * SUMS
    cdef int *sums = f.sums + SUMS * (cell >= d.bound)
    cdef int changes[SUMS]
    cdef int at
    f.counts[cell] -= units
    f.occupied[cell >> 6] ^= <uint64_t> (f.counts[cell] == 0) << (cell & 63)
    f.counts[to] += units
    f.occupied[to >> 6] |= <uint64_t> 1 << (to & 63)
    if d.weight_class[cell] != d.weight_class[to]:
        for at in range(SUMS):  # apart, so that the compiler knows that the arrays do not overlap
            changes[at] = units * (new[at] - old[at])
        for at in range(SUMS):
            sums[at] += changes[at]


cdef inline int first_target(const Trial *f, const Command *command) noexcept nogil:
    cdef const Span *span = f.tables.span + command.spans
    cdef uint64_t found
    while span != f.tables.span + command.spans_end:
        found = f.occupied[span.word] & span.mask
        if found:
            return 64 * span.word + lowest_bit(found)
        span += 1
    return -1


cdef bint holds(const Trial *f, int number) noexcept nogil:
    cdef const Test *test = f.tables.test + number
    if test.kind == ALWAYS:
        return True
    if test.kind == AT_LEAST:
        return f.sums[f.tables.tallies[2 * test.a]] + f.sums[f.tables.tallies[2 * test.a + 1]] >= test.b
    if test.kind == ROUNDS:
        return test.a <= f.round <= test.b
    if test.kind == NEGATE:
        return not holds(f, test.a)
    return holds(f, test.a) and holds(f, test.b) if test.kind == BOTH else holds(f, test.a) or holds(f, test.b)


cdef inline uint64_t random_draw(Trial *f) noexcept nogil:
    f.draws += 1
    return draw(f.stream, f.draws)


cdef inline uint32_t confirmed(Trial *f, const Alias *table, uint32_t dice) noexcept nogil:
    cdef uint64_t drawn = random_draw(f)
    cdef uint32_t hits = (drawn >> 32) * (dice + 1) >> 32
    table += dice * (dice + 1) // 2 + hits
    return hits + (table.other - hits) * (<uint32_t> drawn >= table.keep)


cdef inline uint32_t over(uint32_t number, uint32_t reciprocal) noexcept nogil:
    return <uint64_t> number * reciprocal >> RECIPROCAL_BITS


cdef inline bint fires(const Trial *f, const Command *command) noexcept nogil:
    return (f.tables.test[command.test].kind == ALWAYS or holds(f, command.test)) and first_target(f, command) >= 0


cdef inline int roll(Trial *f, const Command *command) noexcept nogil:
    cdef uint32_t strength = over(f.sums[command.strength], command.over_scale), dice
    cdef uint32_t hits = over(strength, command.over_die)
    if strength != hits * command.die:
        hits += (random_draw(f) >> 32) * command.die >> 32 < strength - hits * command.die
    if command.aliases >= 0:
        dice, hits = hits, 0
        while dice > CHUNK:
            dice, hits = dice - CHUNK, hits + confirmed(f, f.tables.alias + command.aliases, CHUNK)
        hits += confirmed(f, f.tables.alias + command.aliases, dice)
    return over(hits, command.over_hits_per)


cdef inline void strike(Trial *f, const Command *command, int hits) noexcept nogil:
    cdef const int *chain
    cdef int cell, units
    while hits > 0:
        cell = first_target(f, command)
        if cell < 0:
            return
        chain = f.tables.chains + f.tables.links[command.row + cell]
        if hits <= chain[0]:
            move(f, cell, chain[hits], 1)
            return
        units = min(f.counts[cell], <int> over(hits, chain[-1]))
        move(f, cell, chain[chain[0]], units)
        hits -= units * chain[0]


cdef inline bint shift(Trial *f, const Command *command) noexcept nogil:
    """Return whether any unit moved."""
    cdef bint moved = False
    cdef const Span *span
    cdef uint64_t found
    cdef int at, cell
    for at in range(command.spans, command.spans_end):
        span = f.tables.span + at
        found = f.occupied[span.word] & span.mask
        while found:
            cell, found, moved = 64 * span.word + lowest_bit(found), found & (found - 1), True
            move(f, cell, f.tables.links[command.row + cell], f.counts[cell])
    return moved


cdef int wait_for_hits(Trial *f, int firing, double *rounds) noexcept nogil:
    """After a round in which every pool missed, roll only those pools until one hits. Return its command."""
    cdef int entry
    while True:
        rounds[0] += 1
        f.rounds_played += 1
        if f.rounds_played % POLL_ROUNDS == 0 and interrupted():
            return FAILED
        for entry in range(firing):
            f.scored[0], f.scored[1] = f.firing[entry], roll(f, f.tables.command + f.firing[entry])
            if f.scored[1]:
                return f.firing[entry]


cdef int fight(Trial *f, double *rounds) noexcept nogil:
    """Return the outcome, or FAILED. A round in which nothing can happen is a stalemate."""
    cdef const PooledTables *d = f.tables
    cdef const Command *command
    cdef int at, hits, entry, firing, first = 0, waiting = 0, commands = d.commands
    cdef bint changed
    f.round = 1
    while True:
        firing, changed = 0, False
        for at in range(first, commands):
            command = d.command + at
            if command.opcode == SCORE:
                if f.sums[command.strength] >= command.least and fires(f, command):
                    hits = roll(f, command)
                    f.scored[waiting], f.scored[waiting + 1], f.firing[firing] = at, hits, at
                    waiting, firing = waiting + 2 * (hits > 0), firing + 1
            elif command.opcode == MOVE:
                changed |= shift(f, command)
            elif command.opcode != CHECK_END:
                for entry in range(0, waiting, 2):
                    strike(f, d.command + f.scored[entry], f.scored[entry + 1])
                changed, waiting = changed | waiting, 0
            elif not (f.sums[d.present[0]] and f.sums[d.present[1]]):
                rounds[0] += firing > 0 and first == 0
                return standing(f.sums[d.present[0]] != 0, f.sums[d.present[1]] != 0)
        rounds[0] += firing > 0 and first == 0
        first = 0
        if not changed and f.round == d.steady:
            if not firing:
                return STALEMATE
            first, waiting = wait_for_hits(f, firing, rounds) + 1, 2
        f.round, f.rounds_played = min(f.round + 1, d.steady), f.rounds_played + 1
        if (waiting and not first) or (f.rounds_played % POLL_ROUNDS == 0 and interrupted()):
            return FAILED


cdef inline bint list_stacks(const Trial *f, int *stacks) noexcept nogil:
    """Each as its cell and its count. Return whether they fit."""
    cdef uint64_t found
    cdef int word, cell, count = 0
    memset(stacks, 0, STACKS * sizeof(int))
    for word in range(f.tables.words):
        found = f.occupied[word]
        while found:
            cell, found = 64 * word + lowest_bit(found), found & (found - 1)
            if cell == f.tables.cells:
                break
            if count == STACKS:
                return False
            stacks[count], count = cell << 16 | f.counts[cell], count + 1
    return True


cdef int record_whole(const Trial *f, BattleFrame *frame, Histogram *histogram, int outcome) noexcept nogil:
    cdef int cell
    memset(frame.counts, 0, frame.tables.cells * sizeof(int))
    for cell in range(f.tables.cells):
        frame.counts[f.tables.original[cell]] = f.counts[cell]
    return record(histogram, frame, outcome, 1)


cdef int record_endings(const PooledTables *d, const Interner *ends, BattleFrame *frame,
                        Histogram *histogram) noexcept nogil:
    cdef const int *end
    cdef int number, at, failed = 0
    for number in range(ends.count):
        end = key_of(ends, number)
        memset(frame.counts, 0, frame.tables.cells * sizeof(int))
        for at in range(STACKS):
            if end[at]:
                frame.counts[d.original[end[at] >> 16]] = end[at] & 0xffff
        failed |= record(histogram, frame, end[STACKS], weight_of(ends, number))
    return failed


cdef void point(Trial *f, const PooledTables *d, char *block) noexcept nogil:
    f.tables, f.occupied = d, <uint64_t *> block
    f.sums = <int *> (f.occupied + d.words)
    f.counts = f.sums + 2 * SUMS
    f.firing = f.counts + d.cells + 1
    f.scored = f.firing + d.commands


@cython.final
cdef class PooledSampler:
    """Samples one battle from its start. `run` may be called from several threads at once."""

    cdef PooledLayout layout
    cdef bytearray start

    def __cinit__(self, PooledLayout layout not None):
        cdef const PooledTables *d = &layout.tables
        cdef Trial f
        cdef int cell, at
        if not layout.fit:
            raise ValueError("the battle does not fit a pooled layout")
        self.layout, self.start = layout, bytearray(8 * d.words + (2 * SUMS + d.cells + 1) * sizeof(int))
        point(&f, d, self.start)
        for cell in range(d.cells):
            f.counts[cell] = layout.counts[d.original[cell]]
            f.occupied[cell >> 6] |= <uint64_t> (f.counts[cell] > 0) << (cell & 63)
            for at in range(SUMS):
                f.sums[SUMS * (cell >= d.bound) + at] += f.counts[cell] * d.weights[cell * SUMS + at]

    def run(self, uint64_t key, uint64_t first, uint64_t trials, Endings endings not None):
        """Fight trials `first` onward, and add them to `endings`, which no other thread may be using."""
        cdef const PooledTables *d = &self.layout.tables
        cdef const char *start = self.start
        cdef Py_ssize_t size = len(self.start)
        cdef bytearray block = bytearray(size + 3 * (d.commands + 1) * sizeof(int))
        cdef Allowance allowance = Allowance(ENDS_MEMORY)
        cdef Interner ends = new_histogram(STACKS + 1)
        cdef int end[STACKS + 1]
        cdef BattleFrame frame
        cdef Trial f
        cdef uint64_t trial
        cdef bint failed = False
        if endings.program is not self.layout.policy.program:
            raise ValueError("the batch does not fit the battle")
        point(&f, d, block)
        open_frame(&frame, &endings.program.tables)
        with nogil:
            f.rounds_played = 0
            for trial in range(first, first + trials):
                memcpy(f.occupied, start, size)
                f.stream, f.draws = draw(key, trial), 0
                end[STACKS] = fight(&f, &endings.histogram.rounds)
                failed = end[STACKS] == FAILED
                if not failed and not (list_stacks(&f, end) and add_weight(&allowance, &ends, end, 1) == 0):
                    failed = record_whole(&f, &frame, &endings.histogram, end[STACKS])
                if failed:
                    break
            failed |= record_endings(d, &ends, &frame, &endings.histogram)
            release(&ends)
            close_frame(&frame)
        raise_interruption()
        if failed:
            raise MemoryError
