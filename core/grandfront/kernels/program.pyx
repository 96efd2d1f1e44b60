"""The tables of a compiled battle. They are checked here once, so that the evaluators can run unchecked."""

cimport cython
from libc.string cimport memcpy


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


@cython.final
cdef class Program:
    def __cinit__(self, *, int attacker_cells, rank, soak, tallies, maps, tests, modifiers, pools, ops,
                  present, int captors, int rest, int steady, int last_round):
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
        t.captors, t.rest = within(captors, 0, last_tally), within(rest, 0, len(maps) - 1)
        t.steady, t.last_round = within(steady, 1, 1000), within(last_round, 0, 1000)
        plain = self.read_tests(list(tests), len(tallies))
        t.modifiers = len(modifiers)
        t.modifier = <Modifier *> self.allocate(t.modifiers, sizeof(Modifier))
        for number in range(t.modifiers):
            test, cells, add, cap, limit = modifiers[number]
            t.modifier[number] = Modifier(
                plain_test(plain, test), within(cells, 0, last_tally), within(add, -1000, 1000),
                within(cap, 0, 1000), within(limit, -1, last_tally),
            )
        self.read_pools(list(pools), plain, len(tallies))
        self.read_ops(list(ops), plain, len(maps), len(tallies))

    cdef void *allocate(self, Py_ssize_t count, Py_ssize_t size) except NULL:
        cdef bytearray block = bytearray((count + 1) * size)
        self.blocks.append(block)
        return <char *> block

    cdef int *matrix(self, rows, int low, int high) except NULL:
        cdef int cells = self.tables.cells, cell
        cdef Py_ssize_t number
        cdef int *values = <int *> self.allocate(within(len(rows), 0, 20000) * cells, sizeof(int))
        for number in range(len(rows)):
            row = list(rows[number])
            within(len(row), cells, cells)
            for cell in range(cells):
                values[number * cells + cell] = within(row[cell], low, high)
        return values

    cdef list read_tests(self, list tests, int tallies):
        """Return whether each test is free of THREAT, which plans salvos and so cannot be used to plan one."""
        cdef int number, kind, a, b
        self.tables.test = <Test *> self.allocate(len(tests), sizeof(Test))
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
        t.pool = <Pool *> self.allocate(t.pools, sizeof(Pool))
        t.firer = <Firer *> self.allocate(sum([len(row[1]) for row in rows]), sizeof(Firer))
        t.target = <Target *> self.allocate(sum([len(row[2]) for row in rows]), sizeof(Target))
        t.modifier_refs = <int *> self.allocate(sum([len(row[3]) for row in rows]), sizeof(int))
        for number in range(t.pools):
            (side, test, die, manner, limit, pooled, shares, claims, contested), guns, victims, bonuses = rows[number]
            pool = t.pool + number
            pool.side, pool.test, pool.die = within(side, 0, 1), plain_test(plain, test), within(die, 2, 255)
            pool.limit = within(limit, -1, tallies - 1)
            pool.pooled, pool.shares, pool.claims, pool.contested = pooled, shares, claims, contested
            pool.manner = within(manner, MASSED, MASSED if pool.pooled else NAMED)
            t.names_targets |= pool.manner == NAMED
            pool.firers, pool.targets, pool.modifiers = firers, targets, refs
            seen = set()
            for cell, dice, strength, spent in guns:
                within(cell in seen, 0, 0)
                seen.add(own_cell(t, cell, pool.side))
                t.firer[firers] = Firer(
                    cell, within(dice, 0, MOST_UNITS), within(strength, 0, 1000),
                    destination(t, cell, own_cell(t, spent, pool.side), 0),
                )
                firers += 1
            seen = set()
            for cell, becomes, tier in victims:
                seen.add(own_cell(t, cell, 1 - pool.side))
                t.target[targets] = Target(cell, destination(t, cell, becomes, 1), tier, becomes in seen)
                targets += 1
            for bonus in bonuses:
                t.modifier_refs[refs] = within(bonus, 0, t.modifiers - 1)
                refs += 1
            pool.firers_end, pool.targets_end, pool.modifiers_end = firers, targets, refs
        t.most_shots = firers + refs  # a modifier splits at most one group of firers in a pool
        return 0

    cdef int read_ops(self, list ops, list plain, int maps, int tallies) except -1:
        cdef Tables *t = &self.tables
        cdef int number, kind, first, end, pool
        t.ops = within(len(ops), 1, 1000)
        t.op = <Op *> self.allocate(t.ops, sizeof(Op))
        for number in range(t.ops):
            kind, test, shift, first, end, most, usual = ops[number]
            test = plain_test(plain, test) if kind == SALVO else within(test, 0, len(plain) - 1)
            t.op[number] = Op(
                within(kind, SALVO, PICK), test, within(shift, 0, maps - 1),
                within(first, 0, t.pools), within(end, first, t.pools),
                within(most, 0, MOST_UNITS), within(usual, -1, tallies - 1),
            )
            for pool in range(first, end):
                if t.pool[pool].shares:
                    within(pool > first and t.pool[pool].pooled and t.pool[pool - 1].pooled, 1, 1)
                    within(t.pool[pool].die, t.pool[pool - 1].die, t.pool[pool - 1].die)
                    within(t.pool[pool].side, t.pool[pool - 1].side, t.pool[pool - 1].side)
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
