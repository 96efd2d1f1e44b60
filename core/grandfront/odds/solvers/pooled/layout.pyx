"""Rewrites a pooled battle for its sampler, or finds that it does not fit.

It keeps only the cells that the battle can reach, and numbers them in the order in which the enemy picks targets. The
round becomes a short list of commands over those cells.
"""

cimport cython
from libc.stdint cimport UINT32_MAX, uint32_t, uint64_t

from grandfront.kernels.battle.program cimport (
    ALWAYS,
    AT_LEAST,
    BOTH,
    CHECK,
    EITHER,
    GONE,
    NEGATE,
    PICK,
    SALVO,
    SHIFT,
    Pool,
    Tables,
)
from grandfront.kernels.support.containers cimport allocate
from grandfront.odds.solvers.policy cimport NEVER, PolicyProgram, Schedule

cdef enum:
    MOST_LINKS = 1 << 20
    MOST_SUM = 1 << 20  # up to this, a reciprocal divides exactly by up to 1,000


cdef int reciprocal(int number) noexcept:
    return (1 << RECIPROCAL_BITS) // number + 1


cdef bint is_simple(const Tables *t, const Pool *pool) noexcept:
    """Whether its hits follow from one sum, and fall in one order whatever else is fired."""
    cdef int at
    for at in range(pool.targets, pool.targets_end):
        if t.target[at].spared:
            return False
    return pool.pooled and pool.limit < 0 and pool.modifiers == pool.modifiers_end and not (
        pool.shares or pool.claims or pool.spends or pool.contested
    )


cdef list live_ops(const Schedule *c, const Tables *t):
    """The ops that the players' policy lets act, or None if any needs more than a layout has."""
    cdef const int *rested = t.maps + t.rest * t.cells
    cdef int op, at
    if t.last_round or c.retreat_after or c.retreat_below or c.retreat_flying or c.has_oracle:
        return None
    if c.leaving[0] != NEVER or c.leaving[1] != NEVER:
        return None
    for at in range(t.cells):
        if rested[at] != GONE and t.rank[rested[at]] != t.rank[at]:
            return None
    ops = []
    for op in range(t.ops):
        if t.op[op].kind == PICK and t.op[op].most:
            return None
        if t.op[op].kind in (SALVO, SHIFT, CHECK):
            if t.test[t.op[op].test].kind != ALWAYS:
                return None
            for at in range(t.op[op].pools, t.op[op].pools_end if t.op[op].kind == SALVO else 0):
                if not is_simple(t, t.pool + at):
                    return None
            ops.append(op)
    return ops


cdef list tallies_read(const Tables *t, int test):
    if t.test[test].kind == NEGATE:
        return tallies_read(t, t.test[test].a)
    if t.test[test].kind == BOTH or t.test[test].kind == EITHER:
        return tallies_read(t, t.test[test].a) + tallies_read(t, t.test[test].b)
    return [t.test[test].a] if t.test[test].kind == AT_LEAST else []


cdef list spans_of(list cells):
    """(word, mask) for each rising run of the cells within a word."""
    cdef int cell, last = -1
    spans = []
    for cell in cells:
        if cell <= last or cell >> 6 != last >> 6:
            spans.append([cell >> 6, 0])
        spans[-1][1] |= <uint64_t> 1 << (cell & 63)
        last = cell
    return spans


cdef list chain_of(const Tables *t, int target, dict number, const int *settled):
    """Where hit after hit takes the first target, while it stays the first. The dead go at once if they will next."""
    cdef int cell
    chain = []
    while target >= 0:
        cell = t.target[target].becomes
        chain.append(number[GONE if cell == GONE or (settled[cell] == GONE and not t.soak[cell]) else cell])
        target = t.target[target].feeds
    return chain


cdef void fill_aliases(Alias *alias, const double *chances, int count) noexcept:
    cdef double heights[CHUNK + 1]
    cdef int short[CHUNK + 1]
    cdef int tall[CHUNK + 1]
    cdef int at, shorts = 0, talls = 0, donor
    for at in range(count):
        heights[at], alias[at] = chances[at] * count, Alias(UINT32_MAX, at)
        if heights[at] < 1:
            short[shorts], shorts = at, shorts + 1
        else:
            tall[talls], talls = at, talls + 1
    while shorts and talls:
        shorts, at, donor = shorts - 1, short[shorts - 1], tall[talls - 1]
        alias[at] = Alias(<uint32_t> (heights[at] * UINT32_MAX), donor)
        heights[donor] -= 1 - heights[at]
        if heights[donor] < 1:
            talls, short[shorts], shorts = talls - 1, donor, shorts + 1


@cython.final
cdef class PooledLayout:
    """`order` lists the cells as firers would take them. Any order gives the same battles, but that one is fastest."""

    def __cinit__(self, PolicyProgram policy not None, list counts not None, list order not None):
        self.policy, self.blocks, self.counts = policy, [], list(counts)
        policy.program.checked_counts(counts)
        if sorted(order) != list(range(policy.program.tables.cells)):
            raise ValueError("the order must list each cell once")
        ops = live_ops(&policy.schedule, &policy.program.tables)
        if ops is not None:
            self.lay_out(ops, self.reachable(ops, counts, order), sum(counts))

    cdef int *integers(self, list values) except NULL:
        cdef int *found = <int *> allocate(self.blocks, len(values), sizeof(int))
        cdef Py_ssize_t at
        for at in range(len(values)):
            found[at] = values[at]
        return found

    cdef list reachable(self, list ops, list counts, list order):
        """The cells that the battle can come to, the attacker's first."""
        cdef const Tables *t = &self.policy.program.tables
        cdef int *met = self.integers(counts)
        cdef int op, at, cell, becomes, first, end
        cdef bint grown = True
        while grown:
            grown = False
            for op in ops:
                for cell in range(t.cells if t.op[op].kind == SHIFT else 0):
                    becomes = t.maps[t.op[op].map * t.cells + cell]
                    if met[cell] and becomes != GONE and not met[becomes]:
                        grown = met[becomes] = True
                if t.op[op].kind == SALVO and t.op[op].pools < t.op[op].pools_end:
                    first, end = t.pool[t.op[op].pools].targets, t.pool[t.op[op].pools_end - 1].targets_end
                    for at in range(end - 1, first - 1, -1):  # hits lead up the order
                        becomes = t.target[at].becomes
                        if met[t.target[at].cell] and becomes != GONE and not met[becomes]:
                            grown = met[becomes] = True
        cells = [cell for cell in order if met[cell]]
        return [cell for cell in cells if cell < t.bounds[1]] + [cell for cell in cells if cell >= t.bounds[1]]

    cdef int lay_out(self, list ops, list cells, int units) except -1:
        cdef const Tables *t = &self.policy.program.tables
        cdef PooledTables *d = &self.tables
        cdef const Pool *pool
        cdef int op, at, number_of_pool, side, cell
        cdef dict number = {cell: at for at, cell in enumerate(cells)}
        d.cells, d.words, d.steady, d.test = len(cells), len(cells) // 64 + 1, t.steady, t.test
        d.bound = sum([cell < t.bounds[1] for cell in cells])
        number[GONE] = d.cells
        sides = cells[:d.bound], cells[d.bound:]
        sums, commands, spans, links, chains, dice = ({}, {}), [], [], [], [], []
        read = {t.present[0], t.present[1]}
        for op in ops:
            earlier = len(commands)
            for number_of_pool in range(t.op[op].pools, t.op[op].pools_end if t.op[op].kind == SALVO else 0):
                pool = t.pool + number_of_pool
                fire = {}
                for at in range(pool.firers, pool.firers_end):
                    cell = t.firer[at].cell
                    fire[cell] = t.firer[at].dice * t.firer[at].strength
                    fire[cell] *= 1 if pool.weights < 0 else max(0, t.tallies[pool.weights * t.cells + cell])
                row = tuple([fire.get(cell, 0) for cell in sides[pool.side]])
                targets = [at for at in range(pool.targets, pool.targets_end) if t.target[at].cell in number]
                if not (any(row) and targets):
                    continue
                read.update(tallies_read(t, pool.test))
                odds = (pool.confirm, pool.confirm_die) if 0 < pool.confirm < pool.confirm_die else None
                dice += [odds] if odds and odds not in dice else []
                first_span, first_link = len(spans), len(links)
                spans += spans_of([number[t.target[at].cell] for at in targets])
                links += [0] * d.cells
                for at in reversed(targets):
                    chain = chain_of(t, at, number, self.policy.schedule.settled + op * t.cells)
                    links[first_link + number[t.target[at].cell]] = len(chains) + 1
                    chains += [reciprocal(len(chain)), len(chain), *chain]
                    if len(chains) > MOST_LINKS:
                        return 0
                commands.append([
                    SCORE, pool.side, first_span, len(spans), first_link, pool.test,
                    pool.side * SUMS + sums[pool.side].setdefault(row, len(sums[pool.side])),
                    dice.index(odds) * CHUNK_ENTRIES if odds else -1, (pool.die * (pool.hits_per - 1) + 1) * pool.scale,
                    pool.die, reciprocal(pool.scale), reciprocal(pool.die), reciprocal(pool.hits_per),
                ])
            if len(commands) > earlier:
                commands.append([STRIKE])
            if t.op[op].kind == CHECK:
                commands.append([CHECK_END])
            elif t.op[op].kind == SHIFT:
                becomes = [number[t.maps[t.op[op].map * t.cells + cell]] for cell in cells]
                if any([to != at and to < d.cells and becomes[to] != to for at, to in enumerate(becomes)]):
                    return 0  # units are moved one cell at a time, so none may be moved twice
                first_span = len(spans)
                spans += spans_of([at for at, to in enumerate(becomes) if to != at])
                commands.append([MOVE, 0, first_span, len(spans), len(links)])
                links += becomes
        places = [0] * (2 * max(read) + 2)
        for at in read:
            for side in range(2):
                row = tuple([t.tallies[at * t.cells + cell] for cell in sides[side]])
                places[2 * at + side] = side * SUMS + sums[side].setdefault(row, len(sums[side]))
        if max(len(sums[0]), len(sums[1])) > SUMS:
            return 0
        weights = [row + (0,) * (SUMS - len(row)) for side in range(2) for row in zip(*sums[side])] + [(0,) * SUMS]
        if max([max(row) for row in weights]) > MOST_SUM // max(1, units):
            return 0
        alike = {}
        d.original, d.links, d.chains = self.integers(cells), self.integers(links), self.integers(chains)
        d.weights, d.tallies = self.integers([each for row in weights for each in row]), self.integers(places)
        d.weight_class = self.integers([alike.setdefault(row, len(alike)) for row in weights])
        d.present[:] = [places[2 * t.present[0]], places[2 * t.present[1] + 1]]
        d.span = <Span *> allocate(self.blocks, len(spans), sizeof(Span))
        for at, (word, mask) in enumerate(spans):
            d.span[at] = Span(mask, word)
        width = sizeof(Command) // sizeof(int)
        d.command = <Command *> self.integers([each for row in commands for each in row + [0] * (width - len(row))])
        d.commands = len(commands)
        self.add_aliases(dice)
        self.fit = True
        return 0

    cdef int add_aliases(self, list dice) except -1:
        """For each second roll, and each number of such dice up to CHUNK, how many hit."""
        cdef Alias *alias = <Alias *> allocate(self.blocks, len(dice) * CHUNK_ENTRIES, sizeof(Alias))
        cdef double chances[CHUNK + 2]
        cdef double hit
        cdef int count, hits
        self.tables.alias = alias
        for needs, sides in dice:
            chances[0], hit = 1, <double> needs / <double> sides
            for count in range(1, CHUNK + 2):
                fill_aliases(alias, chances, count)
                alias, chances[count] = alias + count, 0
                for hits in range(count, 0, -1):
                    chances[hits] = chances[hits] * (1 - hit) + chances[hits - 1] * hit
                chances[0] *= 1 - hit
        return 0
