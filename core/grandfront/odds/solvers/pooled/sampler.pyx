"""Samples a battle from its drill. Trial n of a key is the same battle whichever thread or batch runs it."""

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy, memset

from grandfront.kernels.battle.frame cimport BattleFrame, close_frame, open_frame, standing
from grandfront.kernels.battle.program cimport ALWAYS, AT_LEAST, BOTH, NEGATE, ROUNDS, STALEMATE, Test
from grandfront.kernels.dice.generator cimport draw
from grandfront.kernels.support.containers cimport Allowance, Interner, key_of, new_scales, release, weigh, weight_of
from grandfront.kernels.support.simd cimport lowest_bit
from grandfront.odds.solvers.outcomes cimport Endings, Ledger, record
from grandfront.odds.solvers.policy cimport interrupted, raise_interruption
from grandfront.odds.solvers.pooled.layout cimport (
    CHUNK,
    JUDGE,
    MOVE,
    RECIPROCAL_BITS,
    SCORE,
    SUMS,
    Alias,
    Command,
    Drill,
    Drilled,
    Span,
)

cdef enum:
    FAILED = -1
    POLL_ROUNDS = 1 << 20  # between looks for Ctrl-C
    STACKS = 11            # an ending with no more than these is looked up by them, and not by every cell
    ENDS_MEMORY = 8 << 20

# The arrays of a battle lie in one block, so that one copy begins the next.
cdef struct Fight:
    const Drill *drill
    uint64_t *occupied
    int *sums
    int *counts
    int *scored  # the command and the hits of each pool that waits to strike
    int *firing  # the commands that have fired in this round
    uint64_t stream, draws, rounds_played
    int round


cdef inline void move(Fight *f, int cell, int to, int units) noexcept nogil:
    cdef const Drill *d = f.drill
    cdef const int *old = d.weights + cell * SUMS
    cdef const int *new = d.weights + to * SUMS
    cdef int *sums = f.sums + SUMS * (cell >= d.bound)
    cdef int changes[SUMS]
    cdef int at
    f.counts[cell] -= units
    f.occupied[cell >> 6] ^= <uint64_t> (f.counts[cell] == 0) << (cell & 63)
    f.counts[to] += units
    f.occupied[to >> 6] |= <uint64_t> 1 << (to & 63)
    if d.likeness[cell] != d.likeness[to]:
        for at in range(SUMS):  # apart, so that the compiler knows that the arrays do not overlap
            changes[at] = units * (new[at] - old[at])
        for at in range(SUMS):
            sums[at] += changes[at]


cdef inline int first_target(const Fight *f, const Command *command) noexcept nogil:
    cdef const Span *span = f.drill.span + command.spans
    cdef uint64_t found
    while span != f.drill.span + command.spans_end:
        found = f.occupied[span.word] & span.mask
        if found:
            return 64 * span.word + lowest_bit(found)
        span += 1
    return -1


cdef bint holds(const Fight *f, int number) noexcept nogil:
    cdef const Test *test = f.drill.test + number
    if test.kind == ALWAYS:
        return True
    if test.kind == AT_LEAST:
        return f.sums[f.drill.tallies[2 * test.a]] + f.sums[f.drill.tallies[2 * test.a + 1]] >= test.b
    if test.kind == ROUNDS:
        return test.a <= f.round <= test.b
    if test.kind == NEGATE:
        return not holds(f, test.a)
    return holds(f, test.a) and holds(f, test.b) if test.kind == BOTH else holds(f, test.a) or holds(f, test.b)


cdef inline uint64_t luck(Fight *f) noexcept nogil:
    f.draws += 1
    return draw(f.stream, f.draws)


cdef inline uint32_t confirmed(Fight *f, const Alias *table, uint32_t dice) noexcept nogil:
    cdef uint64_t drawn = luck(f)
    cdef uint32_t hits = (drawn >> 32) * (dice + 1) >> 32
    table += dice * (dice + 1) // 2 + hits
    return hits + (table.other - hits) * (<uint32_t> drawn >= table.keep)


cdef inline uint32_t over(uint32_t number, uint32_t reciprocal) noexcept nogil:
    return <uint64_t> number * reciprocal >> RECIPROCAL_BITS


cdef inline bint fires(const Fight *f, const Command *command) noexcept nogil:
    return (f.drill.test[command.test].kind == ALWAYS or holds(f, command.test)) and first_target(f, command) >= 0


cdef inline int roll(Fight *f, const Command *command) noexcept nogil:
    cdef uint32_t strength = over(f.sums[command.strength], command.over_scale), dice
    cdef uint32_t hits = over(strength, command.over_die)
    if strength != hits * command.die:
        hits += (luck(f) >> 32) * command.die >> 32 < strength - hits * command.die
    if command.aliases >= 0:
        dice, hits = hits, 0
        while dice > CHUNK:
            dice, hits = dice - CHUNK, hits + confirmed(f, f.drill.alias + command.aliases, CHUNK)
        hits += confirmed(f, f.drill.alias + command.aliases, dice)
    return over(hits, command.over_hits_per)


cdef inline void strike(Fight *f, const Command *command, int hits) noexcept nogil:
    cdef const int *chain
    cdef int cell, units
    while hits > 0:
        cell = first_target(f, command)
        if cell < 0:
            return
        chain = f.drill.chains + f.drill.links[command.row + cell]
        if hits <= chain[0]:
            move(f, cell, chain[hits], 1)
            return
        units = min(f.counts[cell], <int> over(hits, chain[-1]))
        move(f, cell, chain[chain[0]], units)
        hits -= units * chain[0]


cdef inline bint shift(Fight *f, const Command *command) noexcept nogil:
    """Return whether any unit moved."""
    cdef bint moved = False
    cdef const Span *span
    cdef uint64_t found
    cdef int at, cell
    for at in range(command.spans, command.spans_end):
        span = f.drill.span + at
        found = f.occupied[span.word] & span.mask
        while found:
            cell, found, moved = 64 * span.word + lowest_bit(found), found & (found - 1), True
            move(f, cell, f.drill.links[command.row + cell], f.counts[cell])
    return moved


cdef int wait_for_hits(Fight *f, int firing, double *rounds) noexcept nogil:
    """After a round in which every pool missed, roll only those pools until one hits. Return its command."""
    cdef int entry
    while True:
        rounds[0] += 1
        f.rounds_played += 1
        if f.rounds_played % POLL_ROUNDS == 0 and interrupted():
            return FAILED
        for entry in range(firing):
            f.scored[0], f.scored[1] = f.firing[entry], roll(f, f.drill.command + f.firing[entry])
            if f.scored[1]:
                return f.firing[entry]


cdef int fight(Fight *f, double *rounds) noexcept nogil:
    """Return the outcome, or FAILED. A round in which nothing can happen is a stalemate."""
    cdef const Drill *d = f.drill
    cdef const Command *command
    cdef int at, hits, entry, firing, first = 0, waiting = 0, commands = d.commands
    cdef bint changed
    f.round = 1
    while True:
        firing, changed = 0, False
        for at in range(first, commands):
            command = d.command + at
            if command.deed == SCORE:
                if f.sums[command.strength] >= command.least and fires(f, command):
                    hits = roll(f, command)
                    f.scored[waiting], f.scored[waiting + 1], f.firing[firing] = at, hits, at
                    waiting, firing = waiting + 2 * (hits > 0), firing + 1
            elif command.deed == MOVE:
                changed |= shift(f, command)
            elif command.deed != JUDGE:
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


cdef inline bint list_stacks(const Fight *f, int *stacks) noexcept nogil:
    """Each as its cell and its count. Return whether they fit."""
    cdef uint64_t found
    cdef int word, cell, count = 0
    memset(stacks, 0, STACKS * sizeof(int))
    for word in range(f.drill.words):
        found = f.occupied[word]
        while found:
            cell, found = 64 * word + lowest_bit(found), found & (found - 1)
            if cell == f.drill.cells:
                break
            if count == STACKS:
                return False
            stacks[count], count = cell << 16 | f.counts[cell], count + 1
    return True


cdef int record_whole(const Fight *f, BattleFrame *frame, Ledger *ledger, int outcome) noexcept nogil:
    cdef int cell
    memset(frame.counts, 0, frame.tables.cells * sizeof(int))
    for cell in range(f.drill.cells):
        frame.counts[f.drill.original[cell]] = f.counts[cell]
    return record(ledger, frame, outcome, 1)


cdef int hand_in(const Drill *d, const Interner *ends, BattleFrame *frame, Ledger *ledger) noexcept nogil:
    cdef const int *end
    cdef int number, at, failed = 0
    for number in range(ends.count):
        end = key_of(ends, number)
        memset(frame.counts, 0, frame.tables.cells * sizeof(int))
        for at in range(STACKS):
            if end[at]:
                frame.counts[d.original[end[at] >> 16]] = end[at] & 0xffff
        failed |= record(ledger, frame, end[STACKS], weight_of(ends, number))
    return failed


cdef void point(Fight *f, const Drill *d, char *block) noexcept nogil:
    f.drill, f.occupied = d, <uint64_t *> block
    f.sums = <int *> (f.occupied + d.words)
    f.counts = f.sums + 2 * SUMS
    f.firing = f.counts + d.cells + 1
    f.scored = f.firing + d.commands


@cython.final
cdef class Melee:
    """Samples one battle from its start. `run` may be called from several threads at once."""

    cdef Drilled drilled
    cdef bytearray start

    def __cinit__(self, Drilled drilled not None):
        cdef const Drill *d = &drilled.drill
        cdef Fight f
        cdef int cell, at
        if not drilled.fit:
            raise ValueError("the battle has no drill")
        self.drilled, self.start = drilled, bytearray(8 * d.words + (2 * SUMS + d.cells + 1) * sizeof(int))
        point(&f, d, self.start)
        for cell in range(d.cells):
            f.counts[cell] = drilled.counts[d.original[cell]]
            f.occupied[cell >> 6] |= <uint64_t> (f.counts[cell] > 0) << (cell & 63)
            for at in range(SUMS):
                f.sums[SUMS * (cell >= d.bound) + at] += f.counts[cell] * d.weights[cell * SUMS + at]

    def run(self, uint64_t key, uint64_t first, uint64_t trials, Endings endings not None):
        """Fight trials `first` onward, and add them to `endings`, which no other thread may be using."""
        cdef const Drill *d = &self.drilled.drill
        cdef const char *start = self.start
        cdef Py_ssize_t size = len(self.start)
        cdef bytearray block = bytearray(size + 3 * (d.commands + 1) * sizeof(int))
        cdef Allowance allowance = Allowance(ENDS_MEMORY)
        cdef Interner ends = new_scales(STACKS + 1)
        cdef int end[STACKS + 1]
        cdef BattleFrame frame
        cdef Fight f
        cdef uint64_t trial
        cdef bint failed = False
        if endings.program is not self.drilled.course.program:
            raise ValueError("the batch does not fit the battle")
        point(&f, d, block)
        open_frame(&frame, &endings.program.tables)
        with nogil:
            f.rounds_played = 0
            for trial in range(first, first + trials):
                memcpy(f.occupied, start, size)
                f.stream, f.draws = draw(key, trial), 0
                end[STACKS] = fight(&f, &endings.ledger.rounds)
                failed = end[STACKS] == FAILED
                if not failed and not (list_stacks(&f, end) and weigh(&allowance, &ends, end, 1) == 0):
                    failed = record_whole(&f, &frame, &endings.ledger, end[STACKS])
                if failed:
                    break
            failed |= hand_in(d, &ends, &frame, &endings.ledger)
            release(&ends)
            close_frame(&frame)
        raise_interruption()
        if failed:
            raise MemoryError
