"""The exact evaluator: it pushes probability mass through the states of a battle.

Each side's states are numbered, and a salvo changes the two sides independently. A side's level, the sum of its
units' ranks, falls with every hit, so states are drained from the highest level down and each is visited once. The
only cycle, a round in which nobody hits, is divided out.
"""

from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from grandfront.kernels.combat cimport (
    Field,
    assign_hits,
    close_field,
    count_hits,
    hit_chances,
    named_chance,
    named_firers,
    named_targets,
    next_op,
    open_field,
    plan,
    record,
    report,
    run_to_salvo,
    shares_die,
    shift,
    spend,
    strike,
    strike_unit,
)
from grandfront.kernels.program cimport ALWAYS, IN_TURN, NAMED, SHIFT, STALEMATE, UNDECIDED, Pool, Program, Tables
from grandfront.kernels.store cimport Vector, intern, key_of, notes_of, release, reserve

# The notes kept with a side's state. Each is a number + 1, or 0 if not yet known. After them come the state after
# one hit from each pool, and the rest that it settles into after each salvo.
cdef enum:
    REST_NOTE, PLACE_NOTE, FIXED_NOTES

cdef enum:
    FAILED = -1
    MOST_DICE = 20000
    MOST_SOAK = 1000  # as Program checks
    NODE_WORK = 400  # planning a salvo costs about as much as this many multiplications

cdef double NEGLIGIBLE = 1e-18

cdef struct Chances:
    Py_ssize_t start
    int most


cdef inline int *side_counts(Solver *s, int side) noexcept nogil:
    return s.field.counts + s.sides[side].low


cdef inline void load(Solver *s, int side, int state) noexcept nogil:
    memcpy(side_counts(s, side), key_of(&s.sides[side].states, state), s.sides[side].width * sizeof(int))


cdef inline int current(Solver *s, int side) noexcept nogil:
    s.work_left -= 4 * s.sides[side].width
    return intern(&s.allowance, &s.sides[side].states, side_counts(s, side))


cdef int rest_of(Solver *s, int number, int state) noexcept nogil:
    cdef Side *side = s.sides + number
    if state < 0:
        return FAILED
    cdef int *notes = notes_of(&side.states, state)
    cdef int cell, level = 0
    if not notes[<int> REST_NOTE]:
        for cell in range(side.width):
            level += key_of(&side.states, state)[cell] * s.field.tables.rank[side.low + cell]
        if not (reserve(&s.allowance, &side.rests, side.rest_count + 1, sizeof(Rest))
                and reserve(&s.allowance, &side.levels, level + 1, sizeof(int))):
            return FAILED
        (<Rest *> side.rests.items)[side.rest_count] = Rest(state, level, (<int *> side.levels.items)[level])
        side.rest_count += 1
        notes[<int> REST_NOTE] = (<int *> side.levels.items)[level] = side.rest_count
        side.top_level = max(side.top_level, level)
    return notes[<int> REST_NOTE] - 1


cdef int after_hit(Solver *s, int side, int state, int pool) noexcept nogil:
    cdef int after = notes_of(&s.sides[side].states, state)[FIXED_NOTES + pool] - 1
    if after < 0:
        load(s, side, state)
        strike(s.field.tables, pool, 1, s.field.counts)
        after = current(s, side)
        notes_of(&s.sides[side].states, state)[FIXED_NOTES + pool] = after + 1
    return after


cdef int last_fused(const Tables *t, int salvo) noexcept nogil:
    """Unconditional maps straight after a salvo are applied to each side alone, before the sides are multiplied."""
    while salvo + 2 < t.ops and t.op[salvo + 1].kind == SHIFT and t.test[t.op[salvo + 1].test].kind == ALWAYS:
        salvo += 1
    return salvo


cdef int settle(Solver *s, int side, int state) noexcept nogil:
    cdef const Tables *t = s.field.tables
    cdef int note = FIXED_NOTES + t.pools + s.field.op, op
    cdef int rest = notes_of(&s.sides[side].states, state)[note] - 1
    if rest < 0:
        load(s, side, state)
        for op in range(s.field.op + 1, last_fused(t, s.field.op) + 1):
            shift(&s.field, t.op[op].map, t.bounds[side], t.bounds[side + 1])
        rest = rest_of(s, side, current(s, side))
        notes_of(&s.sides[side].states, state)[note] = rest + 1
    return rest


cdef int add(Solver *s, int side, Spread *spread, int state, double chance) noexcept nogil:
    if state < 0:
        return FAILED
    cdef int *place = notes_of(&s.sides[side].states, state) + <int> PLACE_NOTE
    cdef Chance *chances = <Chance *> spread.chances.items
    if 0 < place[0] <= spread.count and chances[place[0] - 1].state == state:
        chances[place[0] - 1].chance += chance
        return 0
    chances = <Chance *> reserve(&s.allowance, &spread.chances, spread.count + 1, sizeof(Chance))
    if chances == NULL:
        return FAILED
    chances[spread.count] = Chance(state, chance)
    spread.count += 1
    place[0] = spread.count
    return 0


cdef int tabulate(Solver *s, int pool) noexcept nogil:
    """Note where the hit chances of a planned pool are. Many states roll the same dice, so they are shared."""
    cdef const Field *field = &s.field
    cdef const Pool *rule = field.tables.pool + pool
    cdef int64_t most = field.fire[pool].strength // rule.die + 1 if rule.pooled else field.fire[pool].dice
    cdef int *key = <int *> s.volley_key.items
    cdef int at
    if most > MOST_DICE:
        return FAILED
    memset(key, 0, s.volleys.width * sizeof(int))
    key[0] = rule.die
    if rule.pooled:
        key[1] = field.fire[pool].strength
    else:
        for at in range(field.fire[pool].shots, field.fire[pool].shots_end):
            key[1 + min(field.shots[at].strength, rule.die)] += field.shots[at].dice
    at = intern(&s.allowance, &s.volleys, key)
    if at < 0:
        return FAILED
    # Dice that are rolled in turn depend on more than the key says, so they are not shared.
    cdef int unshared = 0
    cdef int *start = &unshared if rule.manner == IN_TURN else notes_of(&s.volleys, at)
    if not start[0]:
        s.work_left -= most * most // 2 if rule.manner != IN_TURN else 20 * most * min(most, field.fire[pool].room)
        if s.work_left < 0 or not reserve(&s.allowance, &s.hit_chances, s.hit_chances_used + most + 1, sizeof(double)):
            return FAILED
        hit_chances(field, pool, most, <double *> s.hit_chances.items + s.hit_chances_used)
        start[0] = s.hit_chances_used + 1
        s.hit_chances_used += most + 1
    (<Chances *> s.pool_chances.items)[pool] = Chances(start[0] - 1, most)
    return 0


cdef inline const double *chances_of(Solver *s, int pool) noexcept nogil:
    return <double *> s.hit_chances.items + (<Chances *> s.pool_chances.items)[pool].start


cdef int fold(Solver *s, int victim, int pool) noexcept nogil:
    """Put one pool's hits on every state of the victim's spread."""
    cdef Side *side = s.sides + victim
    cdef const double *chances = chances_of(s, pool)
    cdef int most = (<Chances *> s.pool_chances.items)[pool].most, at, hits, state
    cdef Chance start
    side.scratch.count = 0
    while most and chances[most] < NEGLIGIBLE:
        most -= 1
    for at in range(side.outcomes.count):
        start = (<Chance *> side.outcomes.chances.items)[at]
        state = start.state
        s.work_left -= 8 * most
        for hits in range(most + 1):
            if hits:
                state = after_hit(s, victim, state, pool)
            if state < 0 or s.work_left < 0:
                return FAILED
            if chances[hits] >= NEGLIGIBLE and add(s, victim, &side.scratch, state, start.chance * chances[hits]):
                return FAILED
    side.outcomes, side.scratch = side.scratch, side.outcomes
    return 0


cdef int fold_unit(Solver *s, int victim, int pool, int target, const double *chances, int most) noexcept nogil:
    """Put the hits aimed at one unit on every state of the victim's spread."""
    cdef Side *side = s.sides + victim
    cdef int at, hits
    cdef Chance start
    side.scratch.count = 0
    for at in range(side.outcomes.count):
        start = (<Chance *> side.outcomes.chances.items)[at]
        for hits in range(most + 1):
            if chances[hits]:
                load(s, victim, start.state)
                strike_unit(s.field.tables, pool, target, hits, s.field.counts)
                if s.work_left < 0 or add(s, victim, &side.scratch, current(s, victim), start.chance * chances[hits]):
                    return FAILED
    side.outcomes, side.scratch = side.scratch, side.outcomes
    return 0


cdef int fold_named(Solver *s, int victim, int start, int pool) noexcept nogil:
    """Named targets are hit independently, so they are folded in one at a time."""
    cdef const Tables *t = s.field.tables
    cdef double chances[MOST_SOAK + 1]
    cdef double hit
    cdef int at, _unit, firer, hits, most, place = 0
    load(s, victim, start)
    memcpy(s.field.spare_counts, s.field.counts, t.cells * sizeof(int))
    cdef int firers = named_firers(&s.field, pool), targets = named_targets(t, pool, s.field.counts)
    for at in range(t.pool[pool].targets, t.pool[pool].targets_end):
        most = max(1, t.soak[t.target[at].cell])
        for _unit in range(min(s.field.spare_counts[t.target[at].cell], min(firers, targets) - place)):
            memset(chances, 0, (most + 1) * sizeof(double))
            chances[0], firer = 1, place
            while firer < firers:
                hit = named_chance(&s.field, pool, firer)
                chances[most] += chances[most - 1] * hit
                for hits in range(most - 1, 0, -1):
                    chances[hits] = chances[hits] * (1 - hit) + chances[hits - 1] * hit
                chances[0] *= 1 - hit
                firer += targets
            if fold_unit(s, victim, pool, at, chances, most):
                return FAILED
            place += 1
    return 0


cdef int enumerate_hits(Solver *s, int victim, int start, int pool, double chance, uint8_t roll) noexcept nogil:
    """Try every combination of hits, for pools that share a die or compete for victims."""
    cdef const Tables *t = s.field.tables
    cdef int first = t.op[s.field.op].pools, end = t.op[s.field.op].pools_end, hits, face
    cdef int *chosen = <int *> s.before.items + t.cells
    cdef uint8_t die
    if s.work_left < 0:
        return FAILED
    if pool == end:
        s.work_left -= NODE_WORK
        memcpy(s.field.hits + first, chosen + first, (end - first) * sizeof(int))
        load(s, victim, start)
        assign_hits(&s.field, 1 - victim)
        return add(s, victim, &s.sides[victim].outcomes, current(s, victim), chance)
    chosen[pool] = 0
    if t.pool[pool].side == victim:
        return enumerate_hits(s, victim, start, pool + 1, chance, roll)
    if t.pool[pool].shares:
        chosen[pool] = count_hits(&s.field, pool, &roll)
        return enumerate_hits(s, victim, start, pool + 1, chance, roll)
    if shares_die(t.pool, pool, end):
        for face in range(1, t.pool[pool].die + 1):
            die = face
            chosen[pool] = count_hits(&s.field, pool, &die)
            if enumerate_hits(s, victim, start, pool + 1, chance / t.pool[pool].die, die):
                return FAILED
        return 0
    if not s.field.fire[pool].dice:
        return enumerate_hits(s, victim, start, pool + 1, chance, roll)
    for hits in range((<Chances *> s.pool_chances.items)[pool].most + 1):
        chosen[pool] = hits
        if chance * chances_of(s, pool)[hits] >= NEGLIGIBLE:
            if enumerate_hits(s, victim, start, pool + 1, chance * chances_of(s, pool)[hits], roll):
                return FAILED
    return 0


cdef int suffer(Solver *s, int victim, int start) noexcept nogil:
    """Work out the spread of one side after the planned salvo, as states that are not yet settled."""
    cdef const Tables *t = s.field.tables
    cdef int first = t.op[s.field.op].pools, end = t.op[s.field.op].pools_end, pool
    cdef bint contested = False, joint = False
    for pool in range(first, end):
        if t.pool[pool].side != victim and s.field.fire[pool].dice:
            if tabulate(s, pool):
                return FAILED
            joint |= contested or shares_die(t.pool, pool, end)
            contested |= t.pool[pool].contested
    s.sides[victim].outcomes.count = 0
    if joint:
        return enumerate_hits(s, victim, start, first, 1, 1)
    if add(s, victim, &s.sides[victim].outcomes, start, 1):
        return FAILED
    for pool in range(first, end):
        if t.pool[pool].side != victim and s.field.fire[pool].dice:
            if fold_named(s, victim, start, pool) if t.pool[pool].manner == NAMED else fold(s, victim, pool):
                return FAILED
    return 0


cdef Vector *plane_at(Solver *s, int round, int op) noexcept nogil:
    """The rows of a plane, with room for every attacker's rest."""
    cdef int ops = s.field.tables.ops, at
    cdef int number = (min(round, s.steady) - 1) * ops + op
    cdef Vector *plane = <Vector *> s.planes.items + number
    cdef int *used = <int *> s.used.items
    if plane.items == NULL:
        at = s.used_count
        while at and drain_order(s, used[at - 1]) > drain_order(s, number):
            used[at] = used[at - 1]
            at -= 1
        used[at] = number
        s.used_count += 1
    return <Vector *> reserve(&s.allowance, plane, s.sides[0].rest_count, sizeof(Vector))


cdef inline int drain_order(const Solver *s, int plane) noexcept nogil:
    # The start of the steady round comes last, because the rest of that round flows back into it.
    return s.steady * s.field.tables.ops if plane == (s.steady - 1) * s.field.tables.ops else plane


cdef int deposit(Solver *s, double mass) noexcept nogil:
    cdef int attackers = rest_of(s, 0, current(s, 0)), defenders = rest_of(s, 1, current(s, 1))
    cdef Vector *rows = plane_at(s, s.field.round, s.field.op) if attackers >= 0 and defenders >= 0 else NULL
    if rows == NULL or not reserve(&s.allowance, rows + attackers, defenders + 1, sizeof(double)):
        return FAILED
    (<double *> rows[attackers].items)[defenders] += mass
    return 0


cdef int exchange(Solver *s, double mass, double *quiet) noexcept nogil:
    """Deposit the results of the current salvo, except the one with no hits: the field moves on to that one.

    Its chance is written to `quiet`. With no mass, nothing is deposited.
    """
    cdef const Tables *t = s.field.tables
    cdef int starts[2]
    cdef int unhurt[2]
    cdef int side, at, other, following = last_fused(t, s.field.op)
    cdef Chance *results[2]
    s.work_left -= NODE_WORK
    plan(&s.field, s.field.op, s.field.counts, s.field.round, -1)
    spend(&s.field)
    starts[0], starts[1] = current(s, 0), current(s, 1)
    quiet[0] = 1
    for side in range(2):
        if starts[side] < 0 or suffer(s, side, starts[side]):
            return FAILED
        results[side], unhurt[side] = <Chance *> s.sides[side].outcomes.chances.items, -1
        for at in range(s.sides[side].outcomes.count):
            if results[side][at].state == starts[side]:
                unhurt[side] = at
            results[side][at].state = settle(s, side, results[side][at].state)
            if results[side][at].state < 0:
                return FAILED
        quiet[0] *= 0 if unhurt[side] < 0 else results[side][unhurt[side]].chance
    cdef Vector *rows = plane_at(s, s.field.round + (following + 1) // t.ops, (following + 1) % t.ops)
    cdef double *row
    cdef double weight
    if rows == NULL or s.work_left < 0:
        return FAILED
    for at in range(s.sides[0].outcomes.count):
        weight = mass * results[0][at].chance
        if weight < NEGLIGIBLE:
            continue
        row = <double *> reserve(&s.allowance, rows + results[0][at].state, s.sides[1].rest_count, sizeof(double))
        if row == NULL:
            return FAILED
        s.work_left -= s.sides[1].outcomes.count
        for other in range(s.sides[1].outcomes.count):
            if at != unhurt[0] or other != unhurt[1]:
                row[results[1][other].state] += weight * results[1][other].chance
    if quiet[0]:
        for side in range(2):
            load(s, side, (<Rest *> s.sides[side].rests.items)[results[side][unhurt[side]].state].state)
    s.field.op = following
    return 0


cdef int finish_round(Solver *s, double mass, double *quiet) noexcept nogil:
    """Follow the round along the path with no hits, and write that path's chance to `quiet`."""
    cdef int outcome, round = s.field.round
    cdef double chance
    quiet[0] = 1
    while True:
        outcome = run_to_salvo(&s.field, True)
        if outcome == UNDECIDED and s.field.round == round:
            if exchange(s, mass * quiet[0], &chance):
                return FAILED
            quiet[0] *= chance
            if not chance:
                return UNDECIDED
            outcome = next_op(&s.field)
        if outcome != UNDECIDED or s.field.round != round:
            return outcome


cdef int level_of(Solver *s) noexcept nogil:
    cdef int cell, level = 0
    for cell in range(s.field.tables.cells):
        level += s.field.counts[cell] * s.field.tables.rank[cell]
    return level


cdef int expand(Solver *s, double mass) noexcept nogil:
    """Pass on the mass of the state that the field is in."""
    cdef Py_ssize_t size = s.field.tables.cells * sizeof(int)
    cdef int outcome, level = level_of(s)
    cdef bint repeats = False
    cdef double quiet
    if s.field.op == 0 and s.field.round == s.steady:
        memcpy(s.before.items, s.field.counts, size)
        outcome = finish_round(s, 0, &quiet)
        if outcome == FAILED:
            return FAILED
        repeats = outcome == UNDECIDED and quiet > 0 and level_of(s) == level
        memcpy(s.field.counts, s.before.items, size)
        s.field.op, s.field.round = 0, s.steady
        if repeats and quiet >= 1:
            record(&s.field, STALEMATE, mass, &s.totals)
            return 0
        if repeats:
            mass /= 1 - quiet
    outcome = finish_round(s, mass, &quiet)
    if outcome == FAILED:
        return FAILED
    if outcome != UNDECIDED:
        record(&s.field, outcome, mass * quiet, &s.totals)
    elif quiet and not repeats:
        return deposit(s, mass * quiet)
    return 0


cdef int drain(Solver *s, int plane, int attacker_level, int defender_level) noexcept nogil:
    cdef int attackers = (<int *> s.sides[0].levels.items)[attacker_level], defenders
    cdef Vector *rows = <Vector *> s.planes.items + plane
    cdef Vector *row
    cdef double mass
    while attackers:
        defenders = (<int *> s.sides[1].levels.items)[defender_level] if attackers <= rows.room else 0
        while defenders:
            s.work_left -= 2
            row = <Vector *> rows.items + attackers - 1
            if defenders > row.room:
                mass = 0
            else:
                mass = (<double *> row.items)[defenders - 1]
            if mass >= NEGLIGIBLE:
                load(s, 0, (<Rest *> s.sides[0].rests.items)[attackers - 1].state)
                load(s, 1, (<Rest *> s.sides[1].rests.items)[defenders - 1].state)
                s.field.round, s.field.op = plane // s.field.tables.ops + 1, plane % s.field.tables.ops
                if expand(s, mass):
                    return FAILED
            defenders = (<Rest *> s.sides[1].rests.items)[defenders - 1].next_in_level
        attackers = (<Rest *> s.sides[0].rests.items)[attackers - 1].next_in_level
    return FAILED if s.work_left < 0 else 0


cdef int run(Solver *s) noexcept nogil:
    cdef const Tables *t = s.field.tables
    cdef int side, pool, attacker_level, defender_level, at, plane, die = 2
    for side in range(2):
        s.sides[side].low = t.bounds[side]
        s.sides[side].width = s.sides[side].states.width = t.bounds[side + 1] - t.bounds[side]
        s.sides[side].states.stride = s.sides[side].width + FIXED_NOTES + t.pools + t.ops
    for pool in range(t.pools):
        die = max(die, t.pool[pool].die)
    s.volleys.width, s.volleys.stride = die + 2, die + 3
    if not (
        reserve(&s.allowance, &s.planes, s.steady * t.ops, sizeof(Vector))
        and reserve(&s.allowance, &s.used, s.steady * t.ops + 1, sizeof(int))
        and reserve(&s.allowance, &s.volley_key, s.volleys.width, sizeof(int))
        and reserve(&s.allowance, &s.pool_chances, t.pools, sizeof(Chances))
        and reserve(&s.allowance, &s.before, t.cells + t.pools, sizeof(int))
    ) or deposit(s, 1):
        return FAILED
    for attacker_level in range(s.sides[0].top_level, -1, -1):
        if not (<int *> s.sides[0].levels.items)[attacker_level]:
            continue
        s.work_left -= s.sides[1].top_level
        for defender_level in range(s.sides[1].top_level, -1, -1):
            at = 0 if (<int *> s.sides[1].levels.items)[defender_level] else s.used_count
            while at < s.used_count:
                plane = (<int *> s.used.items)[at]
                if drain(s, plane, attacker_level, defender_level):
                    return FAILED
                while (<int *> s.used.items)[at] != plane:  # draining may have opened planes before this one
                    at += 1
                at += 1
    return 0


cdef void dispose(Solver *s) noexcept nogil:
    cdef Vector *planes = <Vector *> s.planes.items
    cdef Py_ssize_t plane, row
    cdef int side
    for plane in range(s.planes.room):
        for row in range(planes[plane].room):
            free((<Vector *> planes[plane].items)[row].items)
        free(planes[plane].items)
    for side in range(2):
        release(&s.sides[side].states)
        free(s.sides[side].rests.items)
        free(s.sides[side].levels.items)
        free(s.sides[side].outcomes.chances.items)
        free(s.sides[side].scratch.chances.items)
    release(&s.volleys)
    free(planes)
    free(s.used.items)
    free(s.volley_key.items)
    free(s.hit_chances.items)
    free(s.pool_chances.items)
    free(s.before.items)
    close_field(&s.field)


def solve(Program program not None, counts, int retreat_after, int64_t work, int64_t memory):
    """The chances of each outcome and of capture, and the expected survivors by cell.

    Return None if that takes more than about `work` multiplications or `memory` bytes.
    """
    cdef const Tables *t = &program.tables
    cdef bytearray start = program.checked_counts(counts), survivors = bytearray((t.cells + 1) * sizeof(double))
    cdef Solver solver
    cdef int failed
    if not 0 <= retreat_after <= 1000:
        raise ValueError("retreat_after must be 0 to 1000")
    memset(&solver, 0, sizeof(Solver))
    open_field(&solver.field, t)
    memcpy(solver.field.counts, <char *> start, t.cells * sizeof(int))
    solver.field.retreat_after, solver.steady = retreat_after, max(t.steady, retreat_after, t.last_round)
    solver.totals.survivors = <double *> <char *> survivors
    solver.work_left, solver.allowance.bytes_left = work, min(memory, 1 << 30)
    with nogil:
        failed = run(&solver)
        dispose(&solver)
    return None if failed else report(t, &solver.totals)
