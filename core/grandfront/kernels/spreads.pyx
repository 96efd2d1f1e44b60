"""Puts every number of hits that a volley can score on the other side's state."""

from libc.stdlib cimport free, realloc
from libc.string cimport memcpy, memset

from grandfront.kernels.chart cimport (
    FAILED,
    Atlas,
    Burst,
    Link,
    PoolNote,
    Volley,
    after,
    after_careful,
    current,
    extend_chain,
    load,
    pool_note,
    traits,
    volley_at,
)
from grandfront.kernels.field cimport Field
from grandfront.kernels.losses cimport strike_unit
from grandfront.kernels.planes cimport Plane, enrol, slot_of
from grandfront.kernels.program cimport NAMED, Tables
from grandfront.kernels.store cimport Vector, reserve
from grandfront.kernels.vectors cimport block_end
from grandfront.kernels.volleys cimport named_chance, named_firers, named_targets, plan, shares_die

cdef enum:
    MOST_SOAK = 1000  # as Program checks

cdef double NEGLIGIBLE = 1e-18

cdef struct Chance:
    int state
    double chance


cdef int make_room(Spread *spread) noexcept nogil:
    cdef int needed = spread.plane.axes[spread.side].count, room = block_end(max(64, 2 * needed))
    if needed < spread.room:
        return 0
    cdef double *chances = <double *> realloc(spread.chances, room * sizeof(double))
    if chances == NULL:
        return FAILED
    memset(chances + spread.room, 0, (room - spread.room) * sizeof(double))
    spread.chances = chances
    cdef int *slots = <int *> realloc(spread.slots, room * sizeof(int))
    if slots == NULL:
        return FAILED
    spread.slots, spread.room = slots, room
    return 0


cdef void close_spread(Spread *spread) noexcept nogil:
    free(spread.chances)
    free(spread.slots)
    free(spread.folded[0].items)
    free(spread.folded[1].items)


cdef inline int add_state(Spread *spread, int settled, double chance) noexcept nogil:
    cdef int slot = slot_of(spread.planes, spread.plane, spread.side, settled)
    if slot < 0 or (slot + 1 >= spread.room and make_room(spread)):
        return FAILED
    add_chance(spread, slot, chance)
    return 0


cdef inline const Burst *burst_at(const Spread *spread, int number) noexcept nogil:
    return <Burst *> spread.atlas.bursts.items + number


cdef inline const double *chances_of(const Spread *spread, const Burst *burst) noexcept nogil:
    return <double *> spread.atlas.chances.items + burst.chances


cdef int try_each(Spread *spread, int number, double chance, bint hurt, int face) noexcept nogil:
    """Try every combination of hits from a burst on, for pools that share a die or compete for victims."""
    cdef const Tables *t = spread.atlas.tables
    if chance < NEGLIGIBLE or (number == spread.bursts_end and not hurt):
        return 0
    if number == spread.bursts_end:
        return add_state(spread, after_careful(spread.atlas, spread.side, spread.start, spread.op, spread.hits), chance)
    cdef const Burst *burst = burst_at(spread, number)
    cdef const double *chances = chances_of(spread, burst)
    cdef int pool = burst.pool, leader = pool, hits
    if not shares_die(t.pool, pool, t.op[spread.op].pools_end):
        for hits in range(burst.low, burst.high + 1):
            spread.hits[pool] = hits
            if try_each(spread, number + 1, chance * chances[hits], hurt or hits, face):
                return FAILED
        return 0
    while t.pool[leader].shares:
        leader -= 1
    cdef bint rolled = number > spread.bursts and burst_at(spread, number - 1).pool >= leader
    for face in range(face if rolled else 0, face + 1 if rolled else burst.high):
        hits = spread.hits[pool] = <int> chances[face]
        if try_each(spread, number + 1, chance if rolled else chance / burst.high, hurt or hits, face):
            return FAILED
    return 0


cdef int add_links(Spread *spread, const Link *links, const double *chances, int first, int end,
                   double weight) noexcept nogil:
    """The innermost loop of a solve, which is why it keeps the spread in local variables."""
    cdef const Vector *known = &spread.plane.axes[spread.side].slots
    cdef const int *slot_after = <int *> known.items
    cdef double *by_slot = spread.chances
    cdef int *slots = spread.slots
    cdef int hits, slot, state, count = spread.count, states = known.room
    for hits in range(first, end):
        state = links[hits].settled
        slot = slot_after[state] - 1 if state < states else -1
        if slot < 0:
            slot = enrol(spread.planes, spread.plane, spread.side, state)
            if slot < 0 or make_room(spread):
                return FAILED
            slot_after, states, by_slot, slots = <int *> known.items, known.room, spread.chances, spread.slots
        slots[count] = slot
        count += by_slot[slot] == 0
        by_slot[slot] += weight * chances[hits]
    spread.count = count
    return 0


cdef int scatter(Spread *spread, int number, int state, double weight, bint hurt, int rivals) noexcept nogil:
    """Put a burst's hits on a state in the order of loss, then the later bursts' on each result.

    `rivals` are the earlier pools whose choice of victim could have left this one more targets.
    """
    cdef Atlas *atlas = spread.atlas
    cdef const Burst *burst = burst_at(spread, number)
    cdef const double *chances = chances_of(spread, burst)
    cdef int pool = burst.pool, high = burst.high, hits
    cdef const PoolNote *note = pool_note(atlas, spread.side, state, pool)
    if 0 <= note.links <= high:
        if extend_chain(atlas, spread.side, state, pool, high):
            return FAILED
        note = pool_note(atlas, spread.side, state, pool)
    cdef int chain = note.chain, top = min(high, (note.links if note.links > 0 else -note.links) - 1)
    cdef Link last = (<Link *> atlas.links.items)[chain + top]
    cdef double overkill = chances[high + 1 + top]
    atlas.work_left -= 60 + 10 * top
    if top < high and rivals and rivals & traits(atlas, spread.side, last.state).exposed:
        overkill = chances[top]
        for hits in range(max(top + 1, burst.low), high + 1):
            spread.hits[pool] = hits
            if try_each(spread, number + 1, weight * chances[hits], True, 0):
                return FAILED
    if number + 1 == spread.bursts_end:
        for hits in range(min(burst.low, top) if spread.side else 0):  # so that the columns follow the chain
            if slot_of(spread.planes, spread.plane, 1, (<Link *> atlas.links.items)[chain + hits].settled) < 0:
                return FAILED
        if (burst.low and make_room(spread)) or add_links(
            spread, <Link *> atlas.links.items + chain, chances, max(burst.low, 0 if hurt else 1), top, weight
        ):
            return FAILED
        return add_state(spread, last.settled, weight * overkill) if overkill and (hurt or top) else 0
    cdef int rival = <int> (1U << (pool & 31)) if atlas.tables.pool[pool].contested else 0
    cdef double chance
    for hits in range(min(burst.low, top), top + 1):
        chance = weight * (overkill if hits == top else chances[hits])
        spread.hits[pool] = hits
        state = (<Link *> atlas.links.items)[chain + hits].state
        if chance >= NEGLIGIBLE and (
            atlas.work_left < 0 or scatter(spread, number + 1, state, chance, hurt or hits, rivals | rival * (hits > 0))
        ):
            return FAILED
    return 0


cdef int fold_unit(Spread *spread, int count, int pool, int target, const double *chances, int most) noexcept nogil:
    """Put the hits aimed at one unit on each of the `count` states so far. Return how many there are then."""
    cdef Atlas *atlas = spread.atlas
    cdef Chance *results = <Chance *> reserve(
        spread.planes.allowance, &spread.folded[1], <Py_ssize_t> count * (most + 1), sizeof(Chance)
    )
    cdef int at, hits, state, found = 0
    cdef int *place
    cdef Chance start
    if results == NULL:
        return FAILED
    for at in range(count):
        start = (<Chance *> spread.folded[0].items)[at]
        for hits in range(most + 1):
            if start.chance * chances[hits] < NEGLIGIBLE:
                continue
            load(atlas, spread.side, start.state)
            strike_unit(atlas.tables, pool, target, hits, atlas.field.counts)
            state = current(atlas, spread.side) if hits else start.state
            if state < 0:
                return FAILED
            place = &traits(atlas, spread.side, state).place
            if not (place[0] < found and results[place[0]].state == state):
                place[0], results[found] = found, Chance(state, 0)
                found += 1
            results[place[0]].chance += start.chance * chances[hits]
    spread.folded[0], spread.folded[1] = spread.folded[1], spread.folded[0]
    return found


cdef int fold_named(Spread *spread, const Exchange *exchange, int pool) noexcept nogil:
    """Named targets are hit independently, so they are folded in one at a time."""
    cdef Atlas *atlas = spread.atlas
    cdef Field *field = &atlas.field
    cdef const Tables *t = atlas.tables
    cdef double chances[MOST_SOAK + 1]
    cdef double hit
    cdef int at, _unit, firer, hits, most, place = 0, count = 1
    cdef Chance result
    for at in range(2):
        load(atlas, at, exchange.states[at])
    plan(field, exchange.op, field.counts, exchange.round, 1 - spread.side)
    load(atlas, spread.side, spread.start)
    memcpy(field.spare_counts, field.counts, t.cells * sizeof(int))
    cdef int firers = named_firers(field, pool), targets = named_targets(t, pool, field.counts)
    if not reserve(spread.planes.allowance, &spread.folded[0], 1, sizeof(Chance)):
        return FAILED
    (<Chance *> spread.folded[0].items)[0] = Chance(spread.start, 1)
    for at in range(t.pool[pool].targets, t.pool[pool].targets_end):
        most = max(1, t.soak[t.target[at].cell])
        for _unit in range(min(field.spare_counts[t.target[at].cell], min(firers, targets) - place)):
            memset(chances, 0, (most + 1) * sizeof(double))
            chances[0], firer = 1, place
            while firer < firers:
                hit = named_chance(field, pool, firer)
                chances[most] += chances[most - 1] * hit
                for hits in range(most - 1, 0, -1):
                    chances[hits] = chances[hits] * (1 - hit) + chances[hits - 1] * hit
                chances[0] *= 1 - hit
                firer += targets
            count = fold_unit(spread, count, pool, at, chances, most)
            if count < 0:
                return FAILED
            place += 1
    for at in range(count):
        result = (<Chance *> spread.folded[0].items)[at]
        if result.state != spread.start and add_state(
            spread, after(atlas, spread.side, result.state, spread.op), result.chance
        ):
            return FAILED
    return 0


cdef int suffer(Spread *spread, const Exchange *exchange, Plane *plane) noexcept nogil:
    cdef const Volley *volley = volley_at(spread.atlas, exchange.volleys[1 - spread.side])
    spread.plane, spread.op, spread.count = plane, exchange.op, 0
    spread.start = volley_at(spread.atlas, exchange.volleys[spread.side]).spent
    spread.bursts, spread.bursts_end = volley.bursts, volley.bursts_end
    if plane.axes[spread.side].count >= spread.room and make_room(spread):
        return FAILED
    if volley.bursts == volley.bursts_end:
        return 0
    cdef const Tables *t = spread.atlas.tables
    cdef int pool = burst_at(spread, volley.bursts).pool
    if t.pool[pool].manner == NAMED:
        return fold_named(spread, exchange, pool)
    if volley.bursts + 1 < volley.bursts_end or volley.entangled:
        for pool in range(t.op[spread.op].pools, t.op[spread.op].pools_end):
            spread.hits[pool] = 0
    if volley.entangled:
        return try_each(spread, volley.bursts, 1, False, 0)
    return scatter(spread, volley.bursts, spread.start, 1, False, 0)
