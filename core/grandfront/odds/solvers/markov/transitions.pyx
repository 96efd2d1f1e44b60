"""Lists the states to which a volley can take the other side, with the chance of each."""

from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from grandfront.kernels.battle.casualties cimport crosses, strike_unit
from grandfront.kernels.battle.fire cimport named_chance, named_firers, named_targets, plan, shares_die
from grandfront.kernels.battle.frame cimport BattleFrame
from grandfront.kernels.battle.program cimport NAMED, Tables
from grandfront.kernels.battle.return_fire cimport plan_return_fire, survivor_chances
from grandfront.kernels.support.containers cimport reserve
from grandfront.odds.solvers.markov.states cimport (
    FAILED,
    Burst,
    CacheEntry,
    Chance,
    Link,
    PoolNote,
    StateTables,
    Volley,
    after,
    after_careful,
    extend_chain,
    info_of,
    load,
    pool_note,
    state_of_frame,
    volley_at,
)

cdef enum:
    MOST_SOAK = 1000        # as Program checks
    MOST_CACHED = 60000   # results kept for a side. Beyond that, fetching them is no faster than working them out
    LONGEST_CACHED = 40

cdef double NEGLIGIBLE = 1e-18


cdef void close_builder(TransitionBuilder *builder) noexcept nogil:
    free(builder.found.items)
    free(builder.folded.items)


cdef inline int make_room(TransitionBuilder *builder, int more) noexcept nogil:
    if builder.count + more <= builder.found.room:
        return 0
    return 0 if reserve(&builder.memo.allowance, &builder.found, builder.count + more + 64, sizeof(Chance)) else FAILED


cdef inline int merge(Chance *found, int count, int *place, int state, double chance) noexcept nogil:
    """Add to a state's chance, and return the new count. `place` is the state's, and may be stale."""
    if place[0] < count and found[place[0]].state == state:
        found[place[0]].chance += chance
        return count
    place[0], found[count] = count, Chance(state, chance)
    return count + 1


cdef int add_state(TransitionBuilder *builder, int state, double chance) noexcept nogil:
    if state < 0 or make_room(builder, 1):
        return FAILED
    cdef int *place = &info_of(builder.memo, builder.side, state).place
    builder.count = merge(<Chance *> builder.found.items, builder.count, place, state, chance)
    return 0


cdef inline int add_unhurt(TransitionBuilder *builder, const Exchange *exchange) noexcept nogil:
    cdef int state = volley_at(builder.memo, exchange.volleys[builder.side]).unhurt
    return add_state(builder, state, volley_at(builder.memo, exchange.volleys[1 - builder.side]).quiet)


cdef inline const Burst *burst_at(const TransitionBuilder *builder, int number) noexcept nogil:
    return <Burst *> builder.memo.bursts.items + number


cdef inline const double *chances_of(const TransitionBuilder *builder, const Burst *burst) noexcept nogil:
    return <double *> builder.memo.chances.items + burst.chances


cdef int try_each(TransitionBuilder *builder, int number, double chance, bint hurt, int face) noexcept nogil:
    """Try every combination of hits from a burst on, for pools that share a die or compete for victims."""
    cdef const Tables *t = builder.memo.tables
    if chance < NEGLIGIBLE or (number == builder.bursts_end and not hurt):
        return 0
    if number == builder.bursts_end:
        return add_state(
            builder, after_careful(builder.memo, builder.side, builder.start, builder.op, builder.hits), chance
        )
    cdef const Burst *burst = burst_at(builder, number)
    cdef const double *chances = chances_of(builder, burst)
    cdef int pool = burst.pool, leader = pool, hits
    if not shares_die(t.pool, pool, t.op[builder.op].pools_end):
        for hits in range(burst.low, burst.high + 1):
            builder.hits[pool] = hits
            if try_each(builder, number + 1, chance * chances[hits], hurt or hits, face):
                return FAILED
        return 0
    while t.pool[leader].shares:
        leader -= 1
    cdef bint rolled = number > builder.bursts and burst_at(builder, number - 1).pool >= leader
    for face in range(face if rolled else 0, face + 1 if rolled else burst.high):
        hits = builder.hits[pool] = <int> chances[face]
        if try_each(builder, number + 1, chance if rolled else chance / burst.high, hurt or hits, face):
            return FAILED
    return 0


cdef inline void add_links(TransitionBuilder *builder, const Link *links, const double *chances, int first, int end,
                           double weight) noexcept nogil:
    """The innermost loop of a solve, which is why it keeps the builder in local variables."""
    cdef Chance *found = <Chance *> builder.found.items
    cdef int *places = &info_of(builder.memo, builder.side, 0).place
    cdef Py_ssize_t stride = builder.memo.states[builder.side].stride
    cdef int hits, state, count = builder.count
    for hits in range(first, end):
        state = links[hits].settled
        count = merge(found, count, places + state * stride, state, weight * chances[hits])
    builder.count = count


cdef int scatter(TransitionBuilder *builder, int number, int state, double weight, bint hurt,
                 int rivals) noexcept nogil:
    """Put a burst's hits on a state in the order of loss, then the later bursts' on each result.

    `rivals` are the earlier pools whose choice of victim could have left this one more targets.
    """
    cdef StateTables *memo = builder.memo
    cdef const Burst *burst = burst_at(builder, number)
    cdef const double *chances = chances_of(builder, burst)
    cdef int pool = burst.pool, high = burst.high, hits
    cdef const PoolNote *note = pool_note(memo, builder.side, state, pool)
    if 0 <= note.links <= high:
        if extend_chain(memo, builder.side, state, pool, high):
            return FAILED
        note = pool_note(memo, builder.side, state, pool)
    cdef int chain = note.chain, top = min(high, (note.links if note.links > 0 else -note.links) - 1)
    cdef Link last = (<Link *> memo.links.items)[chain + top]
    cdef double overkill = chances[high + 1 + top]
    memo.work_left -= 60 + 10 * top
    if top < high and rivals and rivals & info_of(memo, builder.side, last.state).exposed:
        overkill = chances[top]
        for hits in range(max(top + 1, burst.low), high + 1):
            builder.hits[pool] = hits
            if try_each(builder, number + 1, weight * chances[hits], True, 0):
                return FAILED
    if number + 1 == builder.bursts_end:
        if make_room(builder, top):
            return FAILED
        add_links(builder, <Link *> memo.links.items + chain, chances, max(burst.low, 0 if hurt else 1), top, weight)
        return add_state(builder, last.settled, weight * overkill) if overkill and (hurt or top) else 0
    cdef int rival = <int> (1U << (pool & 31)) if memo.tables.pool[pool].contested else 0
    cdef double chance
    for hits in range(min(burst.low, top), top + 1):
        chance = weight * (overkill if hits == top else chances[hits])
        builder.hits[pool] = hits
        state = (<Link *> memo.links.items)[chain + hits].state
        if chance >= NEGLIGIBLE and (
            memo.work_left < 0 or scatter(builder, number + 1, state, chance, hurt or hits, rivals | rival * (hits > 0))
        ):
            return FAILED
    return 0


cdef inline int begin_fold(TransitionBuilder *builder) noexcept nogil:
    """Set the results so far aside, and return how many they are."""
    cdef int count = builder.count
    builder.found, builder.folded, builder.count = builder.folded, builder.found, 0
    return count


cdef int fold_unit(TransitionBuilder *builder, int pool, int target, const double *chances, int most) noexcept nogil:
    """Put the hits aimed at one unit on each state so far."""
    cdef StateTables *memo = builder.memo
    cdef int at, hits, state
    cdef Chance start
    for at in range(begin_fold(builder)):
        start = (<Chance *> builder.folded.items)[at]
        for hits in range(most + 1):
            if start.chance * chances[hits] < NEGLIGIBLE:
                continue
            load(memo, builder.side, start.state)
            strike_unit(memo.tables, pool, target, hits, memo.frame.counts)
            state = state_of_frame(memo, builder.side) if hits else start.state
            if add_state(builder, state, start.chance * chances[hits]):
                return FAILED
    return 0


cdef int fold_named(TransitionBuilder *builder, const Exchange *exchange, int pool) noexcept nogil:
    """Named targets are hit independently, so they are folded in one at a time."""
    cdef StateTables *memo = builder.memo
    cdef BattleFrame *frame = &memo.frame
    cdef const Tables *t = memo.tables
    cdef double chances[MOST_SOAK + 1]
    cdef double hit
    cdef int at, _unit, firer, hits, most, answer, place = 0
    cdef Chance result
    for at in range(2):
        load(memo, at, volley_at(memo, exchange.volleys[at]).state)
    plan(frame, exchange.op, frame.counts, exchange.round, 1 - builder.side)
    load(memo, builder.side, builder.start)
    memcpy(frame.spare_counts, frame.counts, t.cells * sizeof(int))
    cdef int firers = named_firers(frame, pool), targets = named_targets(t, pool, frame.counts)
    if add_state(builder, builder.start, 1):
        return FAILED
    for at in range(t.pool[pool].targets, t.pool[pool].targets_end):
        most = max(1, t.soak[t.target[at].cell])
        for _unit in range(min(frame.spare_counts[t.target[at].cell], min(firers, targets) - place)):
            memset(chances, 0, (most + 1) * sizeof(double))
            chances[0], firer = 1, place
            while firer < firers:
                hit = named_chance(frame, pool, firer)
                chances[most] += chances[most - 1] * hit
                for hits in range(most - 1, 0, -1):
                    chances[hits] = chances[hits] * (1 - hit) + chances[hits - 1] * hit
                chances[0] *= 1 - hit
                firer += targets
            answer = plan_return_fire(frame, exchange.op, t.target[at].cell)
            if answer >= 0:
                survivor_chances(frame, pool, answer, place, targets, chances, most)
            if fold_unit(builder, pool, at, chances, most):
                return FAILED
            place += 1
    cdef int count = begin_fold(builder)
    if add_unhurt(builder, exchange):
        return FAILED
    for at in range(count):
        result = (<Chance *> builder.folded.items)[at]
        if result.state != builder.start and add_state(
            builder, after(memo, builder.side, result.state, builder.op), result.chance
        ):
            return FAILED
    return 0


cdef int keep(TransitionBuilder *builder, uint64_t key) noexcept nogil:
    cdef StateTables *memo = builder.memo
    cdef int side = builder.side, first = memo.cached_count[side], at, size = memo.entry_mask + 1
    cdef CacheEntry *old = memo.entries
    cdef int padded = max(builder.count, <int> LANES)
    if padded > LONGEST_CACHED or first > MOST_CACHED:
        return 0
    if 2 * memo.entry_count >= size:
        memo.allowance.bytes_left -= size * sizeof(CacheEntry)
        memo.entries = <CacheEntry *> calloc(2 * size, sizeof(CacheEntry))
        if memo.entries == NULL:
            memo.entries = old
            return FAILED
        memo.entry_mask = 2 * size - 1
        for at in range(size):
            if old[at].key:
                entry_for(memo, old[at].key)[0] = old[at]
        free(old)
    if not reserve(&memo.allowance, &memo.cached[side], max(1024, first + padded), sizeof(Chance)):
        return FAILED
    memcpy(<Chance *> memo.cached[side].items + first, builder.found.items, padded * sizeof(Chance))
    entry_for(memo, key)[0] = CacheEntry(key, first, builder.count)
    memo.cached_count[side] += padded
    memo.entry_count += 1
    return 0


cdef inline int pool_bit(int pool, int later) noexcept nogil:
    """Far pools share a bit. That can only send their hits the slow way, which is right for any."""
    return 1 << min(later - pool, 30)


cdef inline int crossed_pools(StateTables *memo, int side, int state, int pool) noexcept nogil:
    """A bit for each later pool that this one `crosses` on a state. The lowest bit says that they are known."""
    cdef PoolNote *note = pool_note(memo, side, state, pool)
    cdef int later
    if not note.crossed:
        load(memo, side, state)
        note.crossed = 1
        for later in range(pool + 1, memo.tables.op[memo.op_of[pool]].pools_end):
            if memo.tables.pool[later].side != side and crosses(memo.tables, pool, later, memo.frame.counts):
                note.crossed |= pool_bit(pool, later)
    return note.crossed


cdef bint bursts_cross(StateTables *memo, int side, int state, int op, const Volley *volley) noexcept nogil:
    cdef const Burst *bursts = <Burst *> memo.bursts.items
    cdef int at, later, pool
    for at in range(volley.bursts, volley.bursts_end - 1 if memo.tables.op[op].order >= 0 else 0):
        pool = bursts[at].pool
        for later in range(at + 1, volley.bursts_end if memo.tables.pool[pool].contested else 0):
            if crossed_pools(memo, side, state, pool) & pool_bit(pool, bursts[later].pool):
                return True
    return False


cdef int build_transitions(TransitionBuilder *builder, const Exchange *exchange) noexcept nogil:
    cdef const Volley *volley = volley_at(builder.memo, exchange.volleys[1 - builder.side])
    cdef const Tables *t = builder.memo.tables
    cdef int at, failed
    builder.op, builder.count = exchange.op, 0
    builder.start = volley_at(builder.memo, exchange.volleys[builder.side]).spent
    builder.bursts, builder.bursts_end = volley.bursts, volley.bursts_end
    if volley.bursts + 1 < volley.bursts_end or volley.entangled:
        for at in range(t.op[builder.op].pools, t.op[builder.op].pools_end):
            builder.hits[at] = 0
    if not volley.fires:
        failed = add_unhurt(builder, exchange)
    elif t.pool[burst_at(builder, volley.bursts).pool].manner == NAMED:
        failed = fold_named(builder, exchange, burst_at(builder, volley.bursts).pool)
    elif volley.entangled or bursts_cross(builder.memo, builder.side, builder.start, builder.op, volley):
        failed = add_unhurt(builder, exchange) or try_each(builder, volley.bursts, 1, False, 0)
    else:
        failed = add_unhurt(builder, exchange) or scatter(builder, volley.bursts, builder.start, 1, False, 0)
    if failed or make_room(builder, LANES):
        return FAILED
    cdef Chance *found = <Chance *> builder.found.items
    for at in range(builder.count, builder.count + LANES):
        found[at] = Chance(found[0].state, 0)
    return keep(builder, exchange.keys[builder.side])
