"""Fixes what the players do at each choice, such as when to retreat, for the solvers.

With the choices known, many ops can do nothing in a given round. The `Schedule` lists those that can, so that a solver
passes over the rest. It also notes what could keep the battle from being linear.
"""

cimport cython
from cpython.exc cimport PyErr_Occurred
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.string cimport memcpy, memset

from grandfront.kernels.battle.frame cimport BattleFrame, shift, side_tally, tally
from grandfront.kernels.battle.program cimport (
    ALWAYS,
    AT_LEAST,
    BOTH,
    CHECK,
    EITHER,
    GONE,
    LEAVE,
    MASSED,
    NEGATE,
    PICK,
    RETREAT,
    RETREATED,
    ROUNDS,
    SALVO,
    SHIFT,
    UNDECIDED,
    Firer,
    Op,
    Pool,
    Program,
    Tables,
    Test,
)
from grandfront.kernels.battle.rounds cimport holds, next_pick, usual_picks, verdict
from grandfront.kernels.support.containers cimport allocate, intern, new_interner, notes_of, release

cdef enum:
    ORACLE_MEMORY = 32 << 20


cdef inline bint reads_enemy(const Tables *t, int number, int side) noexcept nogil:
    return number >= 0 and t.tally_at[2 * number + 1 - side] < t.tally_at[2 * number + 2 - side]


cdef int foretell(const Tables *t, int number, int round, int side, const int *counts) noexcept nogil:
    cdef const Test *test = t.test + number
    if test.kind == AT_LEAST and counts and not reads_enemy(t, test.a, side):
        return YES if side_tally(t, test.a, side, counts) >= test.b else NO
    if test.kind == ROUNDS and round:
        return YES if test.a <= round <= test.b else NO
    if test.kind == NEGATE:
        return YES - foretell(t, test.a, round, side, counts)
    if test.kind == BOTH:
        return min(foretell(t, test.a, round, side, counts), foretell(t, test.b, round, side, counts))
    if test.kind == EITHER:
        return max(foretell(t, test.a, round, side, counts), foretell(t, test.b, round, side, counts))
    return YES if test.kind == ALWAYS else MAYBE


cdef int effect_on(const Tables *t, int op, int round, int side, const int *counts) noexcept nogil:
    cdef int row = 2 * t.op[op].map + side, at
    if foretell(t, t.op[op].test, round, side, counts) == NO:
        return BARRED
    for at in range(t.map_at[row], t.map_at[row + 1]):
        if counts[t.terms[at].cell]:
            return OPEN
    return UNMOVED


cdef inline bint is_sure(const Tables *t, int op, int kind) noexcept:
    return t.op[op].kind == kind and t.test[t.op[op].test].kind == ALWAYS


cdef inline int leaving_side(const Tables *t, const Op *op) noexcept nogil:
    return t.map_at[2 * op.map] == t.map_at[2 * op.map + 1]


cdef bint may_be_taken(const Schedule *s, const Op *op, int round) noexcept:
    if op.kind == LEAVE:
        return s.leaving[leaving_side(s.tables, op)] != NEVER
    return op.kind != RETREAT or s.retreat_below or s.retreat_flying or s.has_oracle or 0 < s.retreat_after <= round


cdef bint may_fire(const Tables *t, const Op *op, int round, int *occupied) noexcept:
    cdef bint fires = False, grown = True
    cdef int number, at
    while grown:
        grown = False
        for number in range(op.pools, op.pools_end):
            if foretell(t, t.pool[number].test, round, 0, NULL) == NO:
                continue
            fires = True
            for at in range(t.pool[number].firers, t.pool[number].firers_end):
                if occupied[t.firer[at].cell] and not occupied[t.firer[at].spent]:
                    grown = occupied[t.firer[at].spent] = True
            for at in range(t.pool[number].targets, t.pool[number].targets_end):
                if occupied[t.target[at].cell] and t.target[at].becomes != GONE and not occupied[t.target[at].becomes]:
                    grown = occupied[t.target[at].becomes] = True
    return fires


cdef bint may_act(const Schedule *s, int number, int round, const int *before, int *after) noexcept:
    """Whether an op can do anything. `before` and `after` mark the cells that may hold units."""
    cdef const Tables *t = s.tables
    cdef const Op *op = t.op + number
    cdef const int *becomes = t.maps + op.map * t.cells
    cdef int cell, runs = foretell(t, op.test, round, 0, NULL)
    cdef bint moves = False
    memcpy(after, before, t.cells * sizeof(int))
    if runs == NO or not may_be_taken(s, op, round):
        return False
    if op.kind == CHECK:
        return True
    if op.kind == SALVO:
        return may_fire(t, op, round, after)
    if op.kind == SHIFT and runs == YES:
        memset(after, 0, t.cells * sizeof(int))
    for cell in range(t.cells):
        if before[cell]:
            moves |= becomes[cell] != cell
            if becomes[cell] != GONE:
                after[becomes[cell]] = True
    return moves


cdef bint rest_keeps_verdict(const Tables *t, const int *occupied) noexcept:
    cdef const int *rested = t.maps + t.rest * t.cells
    cdef const int *present
    cdef int cell
    for cell in range(t.cells):
        present = t.tallies + t.present[cell >= t.bounds[1]] * t.cells
        if occupied[cell] and (
            rested[cell] == GONE or rested[rested[cell]] != rested[cell] or present[rested[cell]] != present[cell]
        ):
            return False
    return not t.last_round


cdef void fill_route(const Schedule *s, int round, int *occupied, int *route) noexcept:
    """`occupied` has a row for each op and one more. The first marks every cell that a round may begin with."""
    cdef const Tables *t = s.tables
    cdef int op, onward = t.ops - 1, beyond
    cdef bint acts
    for op in range(t.ops):
        route[op] = may_act(s, op, round, occupied + op * t.cells, occupied + (op + 1) * t.cells)
    if round > 1 and is_sure(t, onward, CHECK) and rest_keeps_verdict(t, occupied):
        op = 0
        while op < onward and (not route[op] or t.op[op].kind == CHECK):  # the round before ended with one
            route[op], op = False, op + 1
    route[onward] = onward
    for op in range(t.ops - 2, -1, -1):
        acts = route[op]
        if acts and t.op[op].kind == CHECK:
            beyond = onward
            if onward + 1 < t.ops and is_sure(t, onward, SHIFT) and t.op[onward].map == t.rest:
                beyond = route[onward + 1] if rest_keeps_verdict(t, occupied + op * t.cells) else onward
            acts = not is_sure(t, beyond, CHECK)
        route[op] = onward = op if acts else onward


cdef bint ever_runs(const Schedule *s, int op) noexcept:
    cdef int round
    for round in range(1, s.steady + 2):
        if route_of(s, round)[op] == op:
            return True
    return False


cdef void fuse_maps(Schedule *s, int salvo) noexcept:
    """Unconditional maps straight after a salvo can be applied to each side alone."""
    cdef const Tables *t = s.tables
    cdef int *settled = s.settled + salvo * t.cells
    cdef int cell, op = salvo + 1
    for cell in range(t.cells):
        settled[cell] = cell
    while op < t.ops - 1 and (is_sure(t, op, SHIFT) or not ever_runs(s, op)):
        for cell in range(t.cells if ever_runs(s, op) else 0):
            if settled[cell] != GONE:
                settled[cell] = t.maps[t.op[op].map * t.cells + settled[cell]]
        op += 1
    s.settles_at[salvo] = op


cdef int main_salvo(const Schedule *s) noexcept:
    """Of those that every steady round has, the one with most firers."""
    cdef const Tables *t = s.tables
    cdef int op, pool, firers, most = 0, best = -1
    for op in range(t.ops if not (t.last_round or s.has_oracle) and is_sure(t, t.ops - 1, CHECK) else 0):
        if route_of(s, s.steady + 1)[op] == op and is_sure(t, op, SALVO) and not t.op[op].most:
            firers = 0
            for pool in range(t.op[op].pools, t.op[op].pools_end):
                firers += t.pool[pool].firers_end - t.pool[pool].firers
            if firers > most:
                best, most = op, firers
    return best


cdef bint rolls_plainly(const Tables *t, const Pool *pool) noexcept:
    """Whether the number of its dice, and of those that a modifier serves, is its own side's affair."""
    cdef int at
    for at in range(pool.modifiers, pool.modifiers_end):
        if reads_enemy(t, t.modifier[t.modifier_refs[at]].limit, pool.side):
            return False
    return pool.limit < 0 and pool.manner == MASSED and not pool.shares


cdef void mark_special(Schedule *s) noexcept:
    cdef const Tables *t = s.tables
    cdef const Pool *pool
    cdef int op, number, at
    cdef bint plain
    for op in range(t.ops):
        if t.op[op].kind == SALVO and route_of(s, s.steady + 1)[op] == op:
            for number in range(t.op[op].pools, t.op[op].pools_end):
                pool = t.pool + number
                plain = op == s.exchange and rolls_plainly(t, pool)
                for at in range(pool.firers, pool.firers_end if foretell(t, pool.test, s.steady, 0, NULL) else 0):
                    s.special[t.firer[at].cell] |= not plain or t.firer[at].spent != t.firer[at].cell


cdef bint mark_ordinary(Schedule *s) noexcept:
    """Return whether each side has such a pool, and the dice of all that it has can be thrown together."""
    cdef const Tables *t = s.tables
    cdef const Pool *pool
    cdef const Pool *first[2]
    cdef int number, at, cell
    first[0] = first[1] = NULL
    for number in range(t.op[s.exchange].pools, t.op[s.exchange].pools_end):
        pool = t.pool + number
        for at in range(pool.firers, pool.firers_end if foretell(t, pool.test, s.steady, 0, NULL) else 0):
            cell = t.firer[at].cell
            s.ordinary[number] |= not s.special[cell] and t.maps[t.rest * t.cells + cell] != GONE
        if s.ordinary[number]:
            if first[pool.side] and (pool.pooled or first[pool.side].pooled or pool.die != first[pool.side].die):
                return False
            first[pool.side] = pool
    return first[0] and first[1]


cdef bint only_exchanges(const Schedule *s) noexcept:
    cdef const Tables *t = s.tables
    cdef int op, at
    for op in range(s.exchange):
        if t.op[op].kind != CHECK and ever_runs(s, op):
            return False
    for op in range(t.op[s.exchange].pools, t.op[s.exchange].pools_end):
        if not (s.ordinary[op] and t.test[t.pool[op].test].kind == ALWAYS):
            return False
        for at in range(t.pool[op].modifiers, t.pool[op].modifiers_end):
            if t.test[t.modifier[t.modifier_refs[at]].test].kind != ALWAYS:
                return False
    return s.settles_at[s.exchange] == t.ops - 1


@cython.final
cdef class PolicyProgram:
    """A program in which every choice is settled, so that only the dice are left."""

    def __cinit__(self, Program program not None, int retreat_after=0, int retreat_below=0, bint retreat_flying=False,
                  bint has_oracle=False, int attacker_leaves=NEVER, int defender_leaves=NEVER):
        cdef Schedule *s = &self.schedule
        cdef const Tables *t = &program.tables
        cdef int op
        if not 0 <= retreat_after <= 1000:
            raise ValueError("retreat_after must be 0 to 1000")
        if t.op[t.ops - 1].kind != CHECK:
            raise ValueError("a round must end with a check")
        self.program, self.blocks, s.tables = program, [], t
        s.retreat_after, s.retreat_below, s.retreat_flying = retreat_after, retreat_below, retreat_flying
        s.has_oracle, s.leaving[0], s.leaving[1] = has_oracle, attacker_leaves, defender_leaves
        s.steady = max(t.steady, retreat_after, t.last_round + 1)
        cdef bytearray met = bytearray((t.ops * t.cells + 1) * sizeof(int))
        self.find_routes(<int *> <char *> met)
        self.drop_absent_firers(<int *> <char *> met)
        s.settles_at = <int *> allocate(self.blocks, t.ops, sizeof(int))
        s.settled = <int *> allocate(self.blocks, t.ops * t.cells, sizeof(int))
        for op in range(t.ops):
            if t.op[op].kind == SALVO:
                fuse_maps(s, op)
        s.special = <int *> allocate(self.blocks, t.cells + t.pools, sizeof(int))
        s.ordinary, s.exchange = s.special + t.cells, main_salvo(s)
        if s.exchange >= 0:
            mark_special(s)
            s.exchange = s.exchange if mark_ordinary(s) else -1
        s.is_linear = s.exchange >= 0 and only_exchanges(s)

    @property
    def is_linear(self):
        return self.schedule.is_linear

    cdef int find_routes(self, int *met) except -1:
        """Mark in `met`, by op, the cells that may hold units there in any round."""
        cdef Schedule *s = &self.schedule
        cdef const Tables *t = s.tables
        cdef bytearray marks = bytearray(((t.ops + 1) * t.cells + 1) * sizeof(int))
        cdef int *occupied = <int *> <char *> marks
        cdef int cell, round
        for cell in range(t.cells):
            if t.maps[t.rest * t.cells + cell] != GONE:
                # A unit that changes type at the end of a round may begin the battle unchanged.
                occupied[cell] |= t.rank[t.maps[t.rest * t.cells + cell]] < t.rank[cell]
                occupied[t.maps[t.rest * t.cells + cell]] = True
        s.route = <int *> allocate(self.blocks, (s.steady + 1) * t.ops, sizeof(int))
        for round in range(1, s.steady + 2):
            fill_route(s, round, occupied, s.route + (round - 1) * t.ops)
            for cell in range(t.ops * t.cells):
                met[cell] |= occupied[cell]
        return 0

    cdef int drop_absent_firers(self, const int *met) except -1:
        cdef const Tables *t = self.schedule.tables
        cdef Tables *trimmed = <Tables *> allocate(self.blocks, 1, sizeof(Tables))
        cdef int op, number, at, kept
        trimmed[0] = t[0]
        trimmed.pool = <Pool *> allocate(self.blocks, t.pools, sizeof(Pool))
        trimmed.firer = <Firer *> allocate(self.blocks, t.most_shots, sizeof(Firer))
        memcpy(trimmed.pool, t.pool, t.pools * sizeof(Pool))
        for op in range(t.ops):
            for number in range(t.op[op].pools, t.op[op].pools_end if t.op[op].kind == SALVO else 0):
                kept = t.pool[number].firers
                for at in range(t.pool[number].firers, t.pool[number].firers_end):
                    trimmed.firer[kept] = t.firer[at]
                    kept += met[op * t.cells + t.firer[at].cell] or t.firer[at].spent != t.firer[at].cell
                trimmed.pool[number].firers_end = kept
        self.schedule.tables = trimmed
        return 0

    cdef int check_place(self, int round, int op) except -1:
        if round < 1 or not 0 <= op < self.program.tables.ops:
            raise ValueError(f"no op {op} in round {round}")
        return 0


cdef class RetreatOracle:
    """For one thread at a time."""

    def __dealloc__(self):
        release(&self.answers)
        PyMem_Free(self.key)

    cdef int prepare(self, PolicyProgram fought_out, double least) except -1:
        # A chance that equals the threshold must not fall below it by rounding.
        self.program, self.least, self.steady = fought_out.program, least - 1e-12, fought_out.schedule.steady
        self.allowance.bytes_left = ORACLE_MEMORY
        self.answers = new_interner(self.program.tables.cells + 2, 1)
        self.key = <int *> PyMem_Calloc(self.answers.width, sizeof(int))
        if self.key == NULL:
            raise MemoryError
        return 0

    cdef double chance(self, const BattleFrame *frame) noexcept nogil:
        return -1

    cdef int gives_up(self, const BattleFrame *frame) noexcept nogil:
        self.key[0], self.key[1] = min(frame.round, self.steady), frame.op
        memcpy(self.key + 2, frame.counts, frame.tables.cells * sizeof(int))
        cdef int number = intern(&self.allowance, &self.answers, self.key), unkept = 0
        cdef int *answer = &unkept if number < 0 else notes_of(&self.answers, number)
        cdef double chance
        if not answer[0]:
            chance = self.chance(frame)
            answer[0] = 0 if chance < 0 else 1 + (chance < self.least)
        return answer[0] - 1


cdef void *oracle_for(PolicyProgram policy, RetreatOracle oracle) except? NULL:
    if policy.schedule.has_oracle != (oracle is not None) or (oracle and oracle.program is not policy.program):
        raise ValueError("the oracle does not fit the policy")
    return <void *> oracle if oracle else NULL


cdef void pick(BattleFrame *frame) noexcept nogil:
    cdef const Tables *t = frame.tables
    cdef const int *becomes = t.maps + t.op[frame.op].map * t.cells
    cdef int cell, units, left = usual_picks(frame)
    while left:
        cell = next_pick(frame, frame.counts)
        if cell < 0:
            return
        units = min(left, frame.counts[cell])
        frame.counts[cell] -= units
        frame.counts[becomes[cell]] += units
        left -= units


cdef int withdraws(const BattleFrame *frame, const Schedule *s, void *oracle) noexcept nogil:
    cdef const Tables *t = frame.tables
    cdef const Op *op = t.op + frame.op
    cdef int side = leaving_side(t, op), at, eligible = 0
    for at in range(t.map_at[2 * op.map], t.map_at[2 * op.map + 2]):
        eligible += frame.counts[t.terms[at].cell]
    if not eligible:
        return False
    if op.kind == LEAVE:
        return s.leaving[side] == AT_ONCE or (
            s.leaving[side] == WHEN_ENEMY_FLIES and not tally(t, t.watched[1 - side], frame.counts)
        )
    if 0 < s.retreat_after <= frame.round or tally(t, t.present[0], frame.counts) < s.retreat_below:
        return True
    if s.retreat_flying and not tally(t, t.watched[0], frame.counts):
        return True
    if oracle == NULL:
        return False
    return (<RetreatOracle> oracle).gives_up(frame)


cdef int run_op(BattleFrame *frame, const Schedule *schedule, void *oracle) noexcept nogil:
    cdef const Tables *t = frame.tables
    cdef const Op *op = t.op + frame.op
    cdef int goes
    if t.test[op.test].kind != ALWAYS and not holds(frame, op.test):
        return UNDECIDED
    if op.kind == CHECK:
        return verdict(frame)
    if op.kind == SHIFT:
        shift(frame, op.map, frame.counts)
    elif op.kind == PICK:
        pick(frame)
    else:
        goes = withdraws(frame, schedule, oracle)
        if goes < 0:
            return -1
        if goes:
            shift(frame, op.map, frame.counts)
            if not tally(t, t.present[0], frame.counts):
                return RETREATED
    return UNDECIDED


cdef int raise_interruption() except -1:
    return -1 if PyErr_Occurred() else 0
