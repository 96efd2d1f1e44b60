"""The tables of a compiled battle. They are checked here once, so that the code that runs them need not."""

cimport cython
from libc.string cimport memcpy

from grandfront.kernels.support.containers cimport allocate


cdef int within(int value, int low, int high) except? -2:
    if not low <= value <= high:
        raise ValueError(f"malformed battle program: {value} is not in {low}..{high}")
    return value


cdef inline int side_of(const Tables *tables, int cell) noexcept:
    return cell >= tables.bounds[1]


cdef int own_cell(const Tables *tables, int cell, int side) except -1:
    return within(cell, tables.bounds[side], tables.bounds[side + 1] - 1)


cdef int destination(const Tables *tables, int cell, int becomes, int drop) except -2:
    """A unit stays on its side, and its rank falls by at least `drop`, which is why every battle ends."""
    if becomes == GONE:
        within(tables.rank[cell], drop, 1000)
    else:
        within(tables.rank[own_cell(tables, becomes, side_of(tables, cell))], 0, tables.rank[cell] - drop)
    return becomes


cdef int refine(Pool *pool, tuple refinements, int tallies) except -1:
    weights, scale, confirm, confirm_die, hits_per = refinements
    pool.weights, pool.scale = within(weights, -1, tallies - 1 if pool.pooled else -1), within(scale, 1, 1000)
    pool.confirm, pool.confirm_die = within(confirm, 0, 255 * pool.pooled), within(confirm_die, 2, 255)
    pool.hits_per = within(hits_per, 1, 1000 if pool.pooled else 1)
    return 0


cdef bint always_rolls(const Tables *t, int op, int number, const Firer *firer) noexcept:
    """Whether no earlier pool can claim a firer, and no modifier can bring its strength to nothing."""
    cdef const Modifier *modifier
    cdef int at, earlier
    for earlier in range(t.op[op].pools, number):
        for at in range(t.pool[earlier].firers, t.pool[earlier].firers_end):
            if t.pool[earlier].claims and t.firer[at].cell == firer.cell:
                return False
    for at in range(t.pool[number].modifiers, t.pool[number].modifiers_end):
        modifier = t.modifier + t.modifier_refs[at]
        if t.tallies[modifier.cells * t.cells + firer.cell] and (modifier.add < 0 or not modifier.cap):
            return False
    return firer.dice and firer.strength


cdef void mark_threats(Tables *t) noexcept:
    cdef const int *rested = t.maps + t.rest * t.cells
    cdef const Pool *pool
    cdef int op, number, at, cell, marked = 0
    for cell in range(t.cells):
        t.threat_bits[cell] = PRESENT * (t.tallies[t.present[side_of(t, cell)] * t.cells + cell] > 0)
    for op in range(0 if t.last_round else t.ops):
        for number in range(t.op[op].pools, t.op[op].pools_end if t.op[op].kind == SALVO else 0):
            pool = t.pool + number
            if marked == 30 or pool.limit >= 0 or not t.test[t.op[op].test].kind == t.test[pool.test].kind == ALWAYS:
                continue
            if pool.weights >= 0 or pool.hits_per > 1:  # one firer may be too little to score
                continue
            for cell in range(t.cells):
                for at in range(pool.firers, pool.firers_end):
                    if t.firer[at].cell == rested[cell] and always_rolls(t, op, number, t.firer + at):
                        t.threat_bits[cell] |= 1 << marked
                for at in range(pool.targets, pool.targets_end):
                    if t.target[at].cell == rested[cell]:
                        t.threat_bits[cell] |= 1 << marked
            marked += 1


@cython.final
cdef class Program:
    def __cinit__(self, *, int attacker_cells, rank, soak, tallies, maps, tests, modifiers, pools, ops,
                  present, watched, int reserve, int decisive, int rest, int steady, int last_round):
        cdef Tables *t = &self.tables
        cdef int number, cell
        self.blocks = []
        rank, tallies, maps, modifiers = list(rank), list(tallies), list(maps), list(modifiers)
        t.cells = within(len(rank), 0, 20000)
        t.bounds[:] = [0, within(attacker_cells, 0, t.cells), t.cells]
        t.rank = self.matrix([rank], 0, 1000)
        t.soak = self.matrix([soak], 0, 1000)
        t.tallies = self.matrix(tallies, -1000, 1000)
        t.maps = self.matrix(maps, GONE, t.cells - 1)
        for number in range(len(maps)):
            for cell in range(t.cells):
                destination(t, cell, t.maps[number * t.cells + cell], 0)
        cdef int last_tally = len(tallies) - 1
        t.present[:] = [within(present[0], 0, last_tally), within(present[1], 0, last_tally)]
        t.watched[:] = [within(watched[0], 0, last_tally), within(watched[1], 0, last_tally)]
        t.reserve = within(reserve, 0, last_tally)
        t.decisive, t.rest = within(decisive, 0, last_tally), within(rest, 0, len(maps) - 1)
        t.steady, t.last_round = within(steady, 1, 1000), within(last_round, 0, 1000)
        plain = self.read_tests(list(tests), len(tallies))
        t.modifiers = len(modifiers)
        t.modifier = <Modifier *> allocate(self.blocks, t.modifiers, sizeof(Modifier))
        for number in range(t.modifiers):
            test, cells, add, cap, limit = modifiers[number]
            t.modifier[number] = Modifier(
                plain_test(plain, test), within(cells, 0, last_tally), within(add, -1000, 1000),
                within(cap, 0, 1000), within(limit, -1, last_tally),
            )
        self.read_pools(list(pools), plain, len(tallies))
        self.read_ops(list(ops), plain, len(maps), len(tallies))
        self.list_terms(len(tallies), len(maps))
        t.threat_bits = <int *> allocate(self.blocks, t.cells, sizeof(int))
        mark_threats(t)

    cdef int *matrix(self, rows, int low, int high) except NULL:
        cdef int cells = self.tables.cells, cell
        cdef Py_ssize_t number
        cdef int *values = <int *> allocate(self.blocks, within(len(rows), 0, 20000) * cells, sizeof(int))
        for number in range(len(rows)):
            row = list(rows[number])
            within(len(row), cells, cells)
            for cell in range(cells):
                values[number * cells + cell] = within(row[cell], low, high)
        return values

    cdef list read_tests(self, list tests, int tallies):
        """Return whether each test is free of THREAT, which plans salvos and so cannot be used to plan one."""
        cdef int number, kind, a, b
        self.tables.tests = len(tests)
        self.tables.test = <Test *> allocate(self.blocks, len(tests), sizeof(Test))
        plain, sizes = [], []
        for number in range(len(tests)):
            kind, a, b = tests[number]
            within(kind, ALWAYS, THREAT)
            parts = [a] if kind == NEGATE else [a, b] if kind in (BOTH, EITHER) else []
            if kind == AT_LEAST:
                within(a, 0, tallies - 1)
            elif kind == THREAT:
                within(a, 0, 1)
                within(b, 0, tallies - 1)
            sizes.append(within(1 + sum([sizes[within(part, 0, number - 1)] for part in parts]), 1, 1000))
            plain.append(kind != THREAT and all([plain[part] for part in parts]))
            self.tables.test[number] = Test(kind, a, b)
        return plain

    cdef int read_pools(self, list pools, list plain, int tallies) except -1:
        cdef Tables *t = &self.tables
        cdef Pool *pool
        cdef int number, firers = 0, targets = 0, refs = 0, cell
        rows = [(tuple(head), list(guns), list(victims), list(bonuses)) for *head, guns, victims, bonuses in pools]
        t.pools = within(len(rows), 0, 10000)
        t.pool = <Pool *> allocate(self.blocks, t.pools, sizeof(Pool))
        t.firer = <Firer *> allocate(self.blocks, sum([len(row[1]) for row in rows]), sizeof(Firer))
        t.target = <Target *> allocate(self.blocks, sum([len(row[2]) for row in rows]), sizeof(Target))
        t.modifier_refs = <int *> allocate(self.blocks, sum([len(row[3]) for row in rows]), sizeof(int))
        for number in range(t.pools):
            (*head, refinements), guns, victims, bonuses = rows[number]
            side, test, die, manner, limit, pooled, shares, claims, contested = head
            pool = t.pool + number
            pool.side, pool.test, pool.die = within(side, 0, 1), plain_test(plain, test), within(die, 2, 255)
            pool.limit = within(limit, -1, tallies - 1)
            pool.pooled, pool.shares, pool.claims, pool.contested = pooled, shares, claims, contested
            pool.manner = within(manner, MASSED, MASSED if pool.pooled else NAMED)
            refine(pool, tuple(refinements), tallies)
            t.names_targets |= pool.manner == NAMED
            pool.firers, pool.targets, pool.modifiers = firers, targets, refs
            seen = set()
            for cell, dice, strength, spent, best_of in guns:
                within(cell in seen, 0, 0)
                seen.add(own_cell(t, cell, pool.side))
                t.firer[firers] = Firer(
                    cell, within(dice, 0, MOST_UNITS), within(strength, 0, 1000),
                    destination(t, cell, own_cell(t, spent, pool.side), 0),
                    within(best_of, 1, 100 if pool.manner == MASSED and not pool.pooled else 1),
                )
                t.takes_best |= best_of > 1
                pool.spends |= spent != cell
                firers += 1
            places = {}
            for cell, becomes, tier, spared in victims:
                places.setdefault(own_cell(t, cell, 1 - pool.side), targets)
                feeds = places.get(becomes, -1)
                t.target[targets] = Target(cell, destination(t, cell, becomes, 1), tier, feeds, spared)
                targets += 1
            for bonus in bonuses:
                t.modifier_refs[refs] = within(bonus, 0, t.modifiers - 1)
                refs += 1
            pool.firers_end, pool.targets_end, pool.modifiers_end = firers, targets, refs
        t.most_shots = firers + refs  # a modifier splits at most one group of firers in a pool
        return 0

    cdef int read_ops(self, list ops, list plain, int maps, int tallies) except -1:
        cdef Tables *t = &self.tables
        cdef int number, kind, first, end, pool, other
        t.ops = within(len(ops), 1, 1000)
        t.op = <Op *> allocate(self.blocks, t.ops, sizeof(Op))
        for number in range(t.ops):
            kind, test, shift, first, end, most, usual, order = ops[number]
            test = plain_test(plain, test) if kind == SALVO else within(test, 0, len(plain) - 1)
            t.op[number] = Op(
                within(kind, SALVO, PICK), test, within(shift, 0, maps - 1),
                within(first, 0, t.pools), within(end, first, t.pools),
                within(most, 0, MOST_UNITS), within(usual, -1, tallies - 1), within(order, -1, tallies - 1),
            )
            for pool in range(first, end):
                if t.pool[pool].manner == NAMED:
                    within(sum([t.pool[other].side == t.pool[pool].side for other in range(first, end)]), 1, 1)
                if t.pool[pool].shares:
                    within(pool > first and t.pool[pool].pooled and t.pool[pool - 1].pooled, 1, 1)
                    within(t.pool[pool].confirm + t.pool[pool - 1].confirm, 0, 0)
                    within(t.pool[pool].hits_per * t.pool[pool - 1].hits_per, 1, 1)
                    within(t.pool[pool].die, t.pool[pool - 1].die, t.pool[pool - 1].die)
                    within(t.pool[pool].side, t.pool[pool - 1].side, t.pool[pool - 1].side)
        return 0

    cdef int list_terms(self, int tallies, int maps) except -1:
        cdef Tables *t = &self.tables
        cdef int row, side, cell, value, count = 0
        t.terms = <Term *> allocate(self.blocks, (tallies + maps) * t.cells, sizeof(Term))
        t.tally_at = <int *> allocate(self.blocks, 2 * (tallies + maps), sizeof(int))
        t.map_at = t.tally_at + 2 * tallies
        t.removes_only = <int *> allocate(self.blocks, maps, sizeof(int))
        for row in range(tallies + maps):
            for side in range(2):
                for cell in range(t.bounds[side], t.bounds[side + 1]):
                    if row < tallies:
                        value = t.tallies[row * t.cells + cell]
                    else:
                        value = t.maps[(row - tallies) * t.cells + cell]
                    if value != (0 if row < tallies else cell):
                        t.terms[count] = Term(cell, value)
                        count += 1
                t.tally_at[2 * row + side + 1] = count
        for row in range(maps):
            t.removes_only[row] = True
            for count in range(t.map_at[2 * row], t.map_at[2 * row + 2]):
                t.removes_only[row] &= t.terms[count].value == GONE
        return 0

    cdef bytearray checked_counts(self, counts):
        """A state as C integers."""
        cdef list values = list(counts)
        if len(values) != self.tables.cells:
            raise ValueError(f"expected {self.tables.cells} counts, got {len(values)}")
        cdef bytearray block = bytearray((len(values) + 1) * sizeof(int))
        cdef int cell, count, total = 0
        for cell in range(self.tables.cells):
            count = values[cell]
            if count < 0 or count > MOST_UNITS - total:
                raise ValueError(f"a battle holds 0 to {MOST_UNITS} units")
            total += count
            memcpy(<char *> block + cell * sizeof(int), &count, sizeof(int))
        return block


cdef int plain_test(list plain, int test) except -1:
    if not plain[within(test, 0, len(plain) - 1)]:
        raise ValueError("a salvo or modifier cannot depend on who can hit whom")
    return test
