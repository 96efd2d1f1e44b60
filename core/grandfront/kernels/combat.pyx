"""The meaning of a battle program's ops, shared by its three evaluators."""

from libc.math cimport pow
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from grandfront.kernels.program cimport (
    ALWAYS,
    AT_LEAST,
    ATTACKER_WINS,
    BOTH,
    CHECK,
    DEFENDER_WINS,
    DRAW,
    EITHER,
    GONE,
    IN_TURN,
    MASSED,
    MOST_UNITS,
    NAMED,
    NEGATE,
    PICK,
    RETREAT,
    RETREATED,
    ROUNDS,
    SALVO,
    SHIFT,
    STALEMATE,
    UNDECIDED,
    Firer,
    Modifier,
    Op,
    Pool,
    Tables,
    Target,
    Test,
)

cdef enum:
    MOST_HITS = 1 << 24      # more than any army can take, and safe to add up
    MOST_CONTESTANTS = 8     # `placeable` tries every subset of the pools


cdef int open_field(Field *field, const Tables *tables) except -1:
    cdef Py_ssize_t cells = tables.cells + 1, pools = tables.pools + 1
    memset(field, 0, sizeof(Field))
    field.tables, field.round = tables, 1
    field.counts = <int *> calloc(5 * cells + pools + tables.modifiers, sizeof(int))
    field.fire = <Fire *> calloc(pools, sizeof(Fire))
    field.shots = <Shot *> calloc(tables.most_shots + 1, sizeof(Shot))
    field.scored = <uint8_t *> calloc(2 * MOST_UNITS if tables.names_targets else 1, 1)
    if not (field.counts and field.fire and field.shots and field.scored):
        close_field(field)
        raise MemoryError
    field.claimed, field.spare_counts = field.counts + cells, field.counts + 2 * cells
    field.rested, field.shifted = field.counts + 3 * cells, field.counts + 4 * cells
    field.hits = field.counts + 5 * cells
    field.served = field.hits + pools
    return 0


cdef void close_field(Field *field) noexcept nogil:
    free(field.counts)
    free(field.fire)
    free(field.shots)
    free(field.scored)
    memset(field, 0, sizeof(Field))


cdef int tally(const Tables *tables, int number, const int *counts) noexcept nogil:
    cdef const int *weights = tables.tallies + number * tables.cells
    cdef int cell, total = 0
    for cell in range(tables.cells):
        total += weights[cell] * counts[cell]
    return total


cdef bint holds(Field *field, int test, const int *counts, int round) noexcept nogil:
    cdef const Test *t = field.tables.test + test
    if t.kind == ALWAYS:
        return True
    if t.kind == AT_LEAST:
        return tally(field.tables, t.a, counts) >= t.b
    if t.kind == ROUNDS:
        return t.a <= round <= t.b
    if t.kind == NEGATE:
        return not holds(field, t.a, counts, round)
    if t.kind == BOTH:
        return holds(field, t.a, counts, round) and holds(field, t.b, counts, round)
    if t.kind == EITHER:
        return holds(field, t.a, counts, round) or holds(field, t.b, counts, round)
    return threatens(field, t.a, t.b)


cdef void apply_map(const Tables *tables, int map, const int *counts, int *out, int low, int high) noexcept nogil:
    cdef const int *becomes = tables.maps + map * tables.cells
    cdef int cell
    memset(out + low, 0, (high - low) * sizeof(int))
    for cell in range(low, high):
        if counts[cell] and becomes[cell] != GONE:
            out[becomes[cell]] += counts[cell]


cdef void shift(Field *field, int map, int low, int high) noexcept nogil:
    apply_map(field.tables, map, field.counts, field.shifted, low, high)
    memcpy(field.counts + low, field.shifted + low, (high - low) * sizeof(int))


cdef int modify(Field *field, int number, int first, int end, const int *counts) noexcept nogil:
    """Apply a modifier to shots[first:end]; return the new end, since serving part of a group splits it."""
    cdef const Tables *t = field.tables
    cdef const Modifier *modifier = t.modifier + number
    cdef const int *applies = t.tallies + modifier.cells * t.cells
    cdef int room = MOST_HITS if modifier.limit < 0 else tally(t, modifier.limit, counts) - field.served[number]
    cdef int at
    cdef Shot *shot
    for at in range(first, end):
        shot = field.shots + at
        if room <= 0 or not applies[shot.cell]:
            continue
        if shot.units > room:
            field.shots[end] = shot[0]
            field.shots[end].units -= room
            shot.units = room
            end += 1
        shot.strength = max(0, min(shot.strength + modifier.add, modifier.cap))
        room -= shot.units
        field.served[number] += shot.units
    return end


cdef void plan(Field *field, int op, const int *counts, int round, int side) noexcept nogil:
    cdef const Tables *t = field.tables
    cdef const Pool *pool
    cdef const Firer *firer
    cdef Fire *fire
    cdef Shot *shot
    cdef int number, at, end = 0
    cdef int64_t room
    memset(field.claimed, 0, t.cells * sizeof(int))
    memset(field.served, 0, t.modifiers * sizeof(int))
    for number in range(t.op[op].pools, t.op[op].pools_end):
        pool, fire = t.pool + number, field.fire + number
        fire[0] = Fire(False, end, end, 0, 0, 0)
        if side == 1 - pool.side or not holds(field, pool.test, counts, round):
            continue
        fire.runs = True
        for at in range(pool.firers, pool.firers_end):
            firer = t.firer + at
            if counts[firer.cell] and not field.claimed[firer.cell]:
                field.claimed[firer.cell] = pool.claims
                field.shots[end] = Shot(firer.cell, counts[firer.cell], firer.strength, firer.dice)
                end += 1
        for at in range(pool.modifiers, pool.modifiers_end):
            if holds(field, t.modifier[t.modifier_refs[at]].test, counts, round):
                end = modify(field, t.modifier_refs[at], fire.shots, end, counts)
        fire.shots_end = end
        room = MOST_HITS if pool.limit < 0 else max(0, tally(t, pool.limit, counts))
        if first_target(t, number, counts) < 0:
            room = 0
        fire.room = room
        for at in range(fire.shots, end):
            shot = field.shots + at
            if not (shot.strength and room):
                shot.dice = 0
            elif pool.manner == MASSED:
                shot.dice = min(shot.dice * shot.units, room)
                room -= shot.dice
            else:
                shot.dice = shot.units * (min(shot.dice, room) if pool.manner == IN_TURN else shot.dice)
            fire.dice += shot.dice
            fire.strength += shot.dice * shot.strength


cdef void spend(Field *field) noexcept nogil:
    cdef const Tables *t = field.tables
    cdef const Firer *firer
    cdef int number, at
    for number in range(t.op[field.op].pools, t.op[field.op].pools_end):
        if field.fire[number].runs:
            for at in range(t.pool[number].firers, t.pool[number].firers_end):
                firer = t.firer + at
                if firer.spent != firer.cell:
                    field.counts[firer.spent] += field.counts[firer.cell]
                    field.counts[firer.cell] = 0


cdef int64_t dice_needed(const Field *field, int pool) noexcept nogil:
    cdef const Tables *t = field.tables
    if not t.pool[pool].pooled:
        return field.fire[pool].dice
    if t.pool[pool].shares:
        return 0
    cdef bint remainder = field.fire[pool].strength % t.pool[pool].die != 0
    while pool + 1 < t.pools and t.pool[pool + 1].shares:
        pool += 1
        remainder |= field.fire[pool].strength % t.pool[pool].die != 0
    return remainder


cdef int64_t fire_in_turn(const Field *field, int pool, const uint8_t *dice, int64_t have, int *hits) noexcept nogil:
    cdef const Shot *shot
    cdef int at, _unit
    cdef int64_t first, roll, used = 0
    hits[0] = 0
    for at in range(field.fire[pool].shots, field.fire[pool].shots_end):
        shot = field.shots + at
        for _unit in range(shot.units):
            first = used
            used += min(shot.dice // shot.units, field.fire[pool].room - hits[0])
            if used > have:
                return used
            for roll in range(first, used):
                hits[0] += dice[roll] <= shot.strength
    return used


cdef void chances_in_turn(const Field *field, int pool, int most, double *chances) noexcept nogil:
    cdef const Shot *shot
    cdef int die = field.tables.pool[pool].die, at, _unit, before, hits, dice
    cdef double hit, chance, mass
    for at in range(field.fire[pool].shots, field.fire[pool].shots_end):
        shot = field.shots + at
        hit = <double> min(shot.strength, die) / die
        for _unit in range(shot.units):
            for before in range(min(<int64_t> most, field.fire[pool].room) - 1, -1, -1):
                dice = min(shot.dice // shot.units, field.fire[pool].room - before)
                mass, chances[before], chance = chances[before], 0, 1
                for hits in range(dice + 1 if mass else 0):
                    chances[min(before + hits, most)] += mass * chance * pow(1 - hit, dice - hits)
                    chance *= hit * (dice - hits) / (hits + 1)


cdef int named_firers(const Field *field, int pool) noexcept nogil:
    cdef int at, firers = 0
    for at in range(field.fire[pool].shots, field.fire[pool].shots_end):
        firers += field.shots[at].units if field.shots[at].dice else 0
    return firers


cdef double named_chance(const Field *field, int pool, int firer) noexcept nogil:
    cdef const Shot *shot = field.shots + field.fire[pool].shots
    cdef int die = field.tables.pool[pool].die
    while not shot.dice or firer >= shot.units:
        firer -= shot.units if shot.dice else 0
        shot += 1
    return 1 - pow(1 - <double> min(shot.strength, die) / die, shot.dice // shot.units)


cdef int named_targets(const Tables *tables, int pool, const int *counts) noexcept nogil:
    cdef int at, units = 0, limit = tables.pool[pool].limit
    for at in range(tables.pool[pool].targets, tables.pool[pool].targets_end):
        units += counts[tables.target[at].cell]
    return units if limit < 0 else max(0, min(units, tally(tables, limit, counts)))


cdef int score_named(const Field *field, int pool, const uint8_t *dice) noexcept nogil:
    cdef uint8_t *scored = field.scored + field.tables.pool[pool].side * MOST_UNITS
    cdef const Shot *shot
    cdef int at, _unit, _roll, hits = 0
    for at in range(field.fire[pool].shots, field.fire[pool].shots_end):
        shot = field.shots + at
        for _unit in range(shot.units if shot.dice else 0):
            scored[0] = False
            for _roll in range(shot.dice // shot.units):
                scored[0] |= dice[0] <= shot.strength
                dice += 1
            hits += scored[0]
            scored += 1
    return hits


cdef int count_hits(const Field *field, int pool, const uint8_t *dice) noexcept nogil:
    cdef const Pool *pools = field.tables.pool
    cdef const Fire *fire = field.fire + pool
    cdef const Shot *shot
    cdef int at, hits = 0, die = pools[pool].die
    cdef int64_t before, roll
    if pools[pool].manner == NAMED:
        return score_named(field, pool, dice)
    if pools[pool].manner == IN_TURN:
        fire_in_turn(field, pool, dice, fire.dice, &hits)
        return hits
    if pools[pool].pooled:
        # Pools on one die lie end to end on a scale with a hit every `die` points; the roll slides the scale.
        before, at = max(0, die - dice[0]), pool
        while pools[at].shares:
            at -= 1
            before += field.fire[at].strength
        return min((before + fire.strength) // die - before // die, <int64_t> MOST_HITS)
    for at in range(fire.shots, fire.shots_end):
        shot = field.shots + at
        for roll in range(shot.dice):
            hits += dice[roll] <= shot.strength
        dice += shot.dice
    return hits


cdef void hit_chances(const Field *field, int pool, int most, double *chances) noexcept nogil:
    cdef const Fire *fire = field.fire + pool
    cdef int die = field.tables.pool[pool].die, at, hits, top = 0
    cdef int64_t _roll, sure
    cdef double hit, miss
    memset(chances, 0, (most + 1) * sizeof(double))
    if field.tables.pool[pool].pooled:
        sure, hit = fire.strength // die, <double> (fire.strength % die) / die
        chances[min(sure, <int64_t> most)] += 1 - hit
        chances[min(sure + 1, <int64_t> most)] += hit
        return
    chances[0] = 1
    if most == 0:
        return
    if field.tables.pool[pool].manner == IN_TURN:
        chances_in_turn(field, pool, most, chances)
        return
    for at in range(fire.shots, fire.shots_end):
        hit = <double> min(field.shots[at].strength, die) / die
        miss = 1 - hit
        for _roll in range(field.shots[at].dice):
            top = min(top + 1, most)
            chances[top] += chances[top - 1] * hit
            for hits in range(top - 1, 0, -1):
                chances[hits] = chances[hits] * miss + chances[hits - 1] * hit
            chances[0] *= miss


cdef int first_target(const Tables *tables, int pool, const int *counts) noexcept nogil:
    cdef int at
    for at in range(tables.pool[pool].targets, tables.pool[pool].targets_end):
        if counts[tables.target[at].cell]:
            return at
    return -1


cdef inline void wound(const Target *target, int units, int *counts) noexcept nogil:
    counts[target.cell] -= units
    if target.becomes != GONE:
        counts[target.becomes] += units


cdef int strike(const Tables *tables, int pool, int hits, int *counts) noexcept nogil:
    cdef int at = tables.pool[pool].targets, taken
    cdef const Target *target
    while hits and at < tables.pool[pool].targets_end:
        target = tables.target + at
        taken = min(1 if target.feeds_earlier else hits, counts[target.cell])
        wound(target, taken, counts)
        hits -= taken
        at = tables.pool[pool].targets if taken and target.feeds_earlier else at + 1
    return hits


cdef void strike_unit(const Tables *tables, int pool, int at, int hits, int *counts) noexcept nogil:
    cdef int cell, end = tables.pool[pool].targets_end
    while hits and at < end and counts[tables.target[at].cell]:
        wound(tables.target + at, 1, counts)
        hits, cell, at = hits - 1, tables.target[at].becomes, tables.pool[pool].targets
        while hits and at < end and tables.target[at].cell != cell:
            at += 1


cdef void strike_named(Field *field, int pool) noexcept nogil:
    cdef const Tables *t = field.tables
    cdef const uint8_t *scored = field.scored + t.pool[pool].side * MOST_UNITS
    cdef int firers = named_firers(field, pool), targets = named_targets(t, pool, field.counts)
    cdef int at, _unit, firer, hits, place = 0
    memcpy(field.spare_counts, field.counts, t.cells * sizeof(int))
    for at in range(t.pool[pool].targets, t.pool[pool].targets_end):
        for _unit in range(min(field.spare_counts[t.target[at].cell], min(firers, targets) - place)):
            hits, firer = 0, place
            while firer < firers:
                hits += scored[firer]
                firer += targets
            strike_unit(t, pool, at, hits, field.counts)
            place += 1


cdef int placeable(const Field *field, int pool, const int *hits, const int *counts) noexcept nogil:
    # Maximum flow as a minimum cut: a set of pools is limited by its targets, and the rest by their hits.
    cdef const Tables *t = field.tables
    cdef int contestants[MOST_CONTESTANTS]
    cdef int count = 0, number, subset, member, at, cell, cut, best = -1
    for number in range(pool, t.op[field.op].pools_end):
        if hits[number] and t.pool[number].side == t.pool[pool].side and count < MOST_CONTESTANTS:
            contestants[count] = number
            count += 1
    for subset in range(1 << count):
        memset(field.claimed, 0, t.cells * sizeof(int))
        cut = 0
        for member in range(count):
            number = contestants[member]
            if not subset >> member & 1:
                cut += hits[number]
                continue
            for at in range(t.pool[number].targets, t.pool[number].targets_end):
                cell = t.target[at].cell
                if not field.claimed[cell]:
                    field.claimed[cell] = True
                    cut += counts[cell] * t.soak[cell]
        if best < 0 or cut < best:
            best = cut
    return best


cdef int careful_target(Field *field, int pool) noexcept nogil:
    cdef const Tables *t = field.tables
    cdef int first = first_target(t, pool, field.counts), at, best, after
    if first < 0 or not t.pool[pool].contested:
        return first
    best = placeable(field, pool, field.hits, field.counts)
    for at in range(first, t.pool[pool].targets_end):
        if t.target[at].tier == t.target[first].tier and field.counts[t.target[at].cell]:
            wound(t.target + at, 1, field.counts)
            field.hits[pool] -= 1
            after = placeable(field, pool, field.hits, field.counts)
            field.hits[pool] += 1
            wound(t.target + at, -1, field.counts)
            if after + 1 >= best:
                return at
    return first


cdef bint strike_without_waste(Field *field, int pool) noexcept nogil:
    """Whether the plain order of loss places every hit from `pool` on. It nearly always does, and is far cheaper."""
    cdef const Tables *t = field.tables
    cdef int number
    memcpy(field.spare_counts, field.counts, t.cells * sizeof(int))
    for number in range(pool, t.op[field.op].pools_end):
        if t.pool[number].side == t.pool[pool].side and strike(t, number, field.hits[number], field.spare_counts):
            return False
    return True


cdef void assign_hits(Field *field, int side) noexcept nogil:
    cdef const Tables *t = field.tables
    cdef int pool, at
    for pool in range(t.op[field.op].pools, t.op[field.op].pools_end):
        if t.pool[pool].side != side or not field.hits[pool]:
            continue
        if t.pool[pool].manner == NAMED:
            strike_named(field, pool)
        elif t.pool[pool].contested and not strike_without_waste(field, pool):
            while field.hits[pool]:
                at = careful_target(field, pool)
                if at < 0:
                    break
                wound(t.target + at, 1, field.counts)
                field.hits[pool] -= 1
        else:
            strike(t, pool, field.hits[pool], field.counts)
        field.hits[pool] = 0


cdef bint fires_at(Field *field, int side, int cells, const int *counts, int round, int first_op) noexcept nogil:
    cdef const Tables *t = field.tables
    cdef int op, pool, at, cell
    for op in range(first_op, t.ops):
        if t.op[op].kind != SALVO or not holds(field, t.op[op].test, counts, round):
            continue
        plan(field, op, counts, round, side)
        for pool in range(t.op[op].pools, t.op[op].pools_end):
            if field.fire[pool].dice:
                for at in range(t.pool[pool].targets, t.pool[pool].targets_end):
                    cell = t.target[at].cell
                    if counts[cell] and (cells < 0 or t.tallies[cells * t.cells + cell]):
                        return True
    return False


cdef bint threatens(Field *field, int side, int cells) noexcept nogil:
    """Whether a side could score a hit, later in this round or in any other, if nothing else changed."""
    cdef const Tables *t = field.tables
    cdef int round
    if fires_at(field, side, cells, field.counts, field.round, field.op + 1):
        return True
    apply_map(t, t.rest, field.counts, field.rested, 0, t.cells)
    for round in range(field.round + 1, max(t.steady, field.round + 1) + 1):
        if not 0 < t.last_round < round and fires_at(field, side, cells, field.rested, round, 0):
            return True
    return False


cdef int standing(const Field *field) noexcept nogil:
    cdef bint attackers = tally(field.tables, field.tables.present[0], field.counts) > 0
    cdef bint defenders = tally(field.tables, field.tables.present[1], field.counts) > 0
    if attackers:
        return UNDECIDED if defenders else ATTACKER_WINS
    return DEFENDER_WINS if defenders else DRAW


cdef int verdict(Field *field) noexcept nogil:
    cdef int outcome = standing(field)
    if outcome == UNDECIDED and not threatens(field, 1, -1) and not threatens(field, 0, -1):
        return STALEMATE
    return outcome


cdef int next_op(Field *field) noexcept nogil:
    """Step on, into the next round if need be. Return the outcome if there is no next round."""
    cdef int outcome
    field.op += 1
    if field.op < field.tables.ops:
        return UNDECIDED
    field.op = 0
    if field.round == field.tables.last_round or field.round >= MOST_HITS:
        outcome = standing(field)
        return STALEMATE if outcome == UNDECIDED else outcome
    field.round += 1
    return UNDECIDED


cdef int usual_picks(const Field *field) noexcept nogil:
    cdef const Op *op = field.tables.op + field.op
    return op.most if op.usual < 0 else max(0, min(op.most, tally(field.tables, op.usual, field.counts)))


cdef void pick(Field *field) noexcept nogil:
    cdef const Tables *t = field.tables
    cdef const int *becomes = t.maps + t.op[field.op].map * t.cells
    cdef int cell, units, left = usual_picks(field)
    for cell in range(t.cells):
        if becomes[cell] != cell and becomes[cell] != GONE:
            units = min(left, field.counts[cell])
            field.counts[cell] -= units
            field.counts[becomes[cell]] += units
            left -= units


cdef int run_to_salvo(Field *field, bint pause) noexcept nogil:
    cdef const Tables *t = field.tables
    cdef const Op *op
    cdef int outcome
    while True:
        op = t.op + field.op
        outcome = UNDECIDED
        if holds(field, op.test, field.counts, field.round):
            if op.kind == SALVO:
                return UNDECIDED
            if op.kind == SHIFT:
                shift(field, op.map, 0, t.cells)
            elif op.kind == PICK:
                pick(field)
            elif op.kind == CHECK:
                outcome = verdict(field)
            elif op.kind == RETREAT and 0 < field.retreat_after <= field.round:
                shift(field, op.map, 0, t.cells)
                if not tally(t, t.present[0], field.counts):
                    outcome = RETREATED
        if outcome == UNDECIDED:
            outcome = next_op(field)
        if outcome != UNDECIDED or (pause and field.op == 0):
            return outcome


cdef void record(Field *field, int outcome, double weight, Totals *totals) noexcept nogil:
    cdef const Tables *t = field.tables
    cdef int cell
    apply_map(t, t.rest, field.counts, field.rested, 0, t.cells)
    totals.outcomes[outcome] += weight
    if outcome == ATTACKER_WINS and tally(t, t.captors, field.rested):
        totals.captures += weight
    for cell in range(t.cells):
        totals.survivors[cell] += weight * field.rested[cell]


cdef tuple report(const Tables *tables, const Totals *totals):
    cdef int at
    return (
        [totals.outcomes[at] for at in range(5)],
        totals.captures,
        [totals.survivors[at] for at in range(tables.cells)],
    )
