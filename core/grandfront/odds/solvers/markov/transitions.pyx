"""Puts every number of hits that a volley can score on the other side's state."""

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
    Atlas,
    Burst,
    Chance,
    Link,
    PoolNote,
    Recall,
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

cdef enum:
    MOST_SOAK = 1000        # as Program checks
    MOST_RECALLED = 60000   # results kept for a side. Beyond that, fetching them is no faster than working them out
    LONGEST_RECALLED = 40

cdef double NEGLIGIBLE = 1e-18


cdef void close_spread(Spread *spread) noexcept nogil:
    free(spread.found.items)
    free(spread.folded.items)


cdef inline int make_room(Spread *spread, int more) noexcept nogil:
    if spread.count + more <= spread.found.room:
        return 0
    return 0 if reserve(&spread.atlas.allowance, &spread.found, spread.count + more + 64, sizeof(Chance)) else FAILED


cdef inline int merge(Chance *found, int count, int *place, int state, double chance) noexcept nogil:
    """Add to a state's chance, and return the new count. `place` is the state's, and may be stale."""
    if place[0] < count and found[place[0]].state == state:
        found[place[0]].chance += chance
        return count
    place[0], found[count] = count, Chance(state, chance)
    return count + 1


cdef int add_state(Spread *spread, int state, double chance) noexcept nogil:
    if state < 0 or make_room(spread, 1):
        return FAILED
    cdef int *place = &traits(spread.atlas, spread.side, state).place
    spread.count = merge(<Chance *> spread.found.items, spread.count, place, state, chance)
    return 0


cdef inline int add_unhurt(Spread *spread, const Exchange *exchange) noexcept nogil:
    cdef int state = volley_at(spread.atlas, exchange.volleys[spread.side]).unhurt
    return add_state(spread, state, volley_at(spread.atlas, exchange.volleys[1 - spread.side]).quiet)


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


cdef inline void add_links(Spread *spread, const Link *links, const double *chances, int first, int end,
                           double weight) noexcept nogil:
    """The innermost loop of a solve, which is why it keeps the spread in local variables."""
    cdef Chance *found = <Chance *> spread.found.items
    cdef int *places = &traits(spread.atlas, spread.side, 0).place
    cdef Py_ssize_t stride = spread.atlas.states[spread.side].stride
    cdef int hits, state, count = spread.count
    for hits in range(first, end):
        state = links[hits].settled
        count = merge(found, count, places + state * stride, state, weight * chances[hits])
    spread.count = count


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
        if make_room(spread, top):
            return FAILED
        add_links(spread, <Link *> atlas.links.items + chain, chances, max(burst.low, 0 if hurt else 1), top, weight)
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


cdef inline int begin_fold(Spread *spread) noexcept nogil:
    """Set the results so far aside, and return how many they are."""
    cdef int count = spread.count
    spread.found, spread.folded, spread.count = spread.folded, spread.found, 0
    return count


cdef int fold_unit(Spread *spread, int pool, int target, const double *chances, int most) noexcept nogil:
    """Put the hits aimed at one unit on each state so far."""
    cdef Atlas *atlas = spread.atlas
    cdef int at, hits, state
    cdef Chance start
    for at in range(begin_fold(spread)):
        start = (<Chance *> spread.folded.items)[at]
        for hits in range(most + 1):
            if start.chance * chances[hits] < NEGLIGIBLE:
                continue
            load(atlas, spread.side, start.state)
            strike_unit(atlas.tables, pool, target, hits, atlas.frame.counts)
            state = current(atlas, spread.side) if hits else start.state
            if add_state(spread, state, start.chance * chances[hits]):
                return FAILED
    return 0


cdef int fold_named(Spread *spread, const Exchange *exchange, int pool) noexcept nogil:
    """Named targets are hit independently, so they are folded in one at a time."""
    cdef Atlas *atlas = spread.atlas
    cdef BattleFrame *frame = &atlas.frame
    cdef const Tables *t = atlas.tables
    cdef double chances[MOST_SOAK + 1]
    cdef double hit
    cdef int at, _unit, firer, hits, most, answer, place = 0
    cdef Chance result
    for at in range(2):
        load(atlas, at, volley_at(atlas, exchange.volleys[at]).state)
    plan(frame, exchange.op, frame.counts, exchange.round, 1 - spread.side)
    load(atlas, spread.side, spread.start)
    memcpy(frame.spare_counts, frame.counts, t.cells * sizeof(int))
    cdef int firers = named_firers(frame, pool), targets = named_targets(t, pool, frame.counts)
    if add_state(spread, spread.start, 1):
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
            if fold_unit(spread, pool, at, chances, most):
                return FAILED
            place += 1
    cdef int count = begin_fold(spread)
    if add_unhurt(spread, exchange):
        return FAILED
    for at in range(count):
        result = (<Chance *> spread.folded.items)[at]
        if result.state != spread.start and add_state(
            spread, after(atlas, spread.side, result.state, spread.op), result.chance
        ):
            return FAILED
    return 0


cdef int keep(Spread *spread, uint64_t key) noexcept nogil:
    cdef Atlas *atlas = spread.atlas
    cdef int side = spread.side, first = atlas.recalled_count[side], at, size = atlas.recall_mask + 1
    cdef Recall *old = atlas.recalls
    cdef int padded = max(spread.count, <int> LANES)
    if padded > LONGEST_RECALLED or first > MOST_RECALLED:
        return 0
    if 2 * atlas.recall_count >= size:
        atlas.allowance.bytes_left -= size * sizeof(Recall)
        atlas.recalls = <Recall *> calloc(2 * size, sizeof(Recall))
        if atlas.recalls == NULL:
            atlas.recalls = old
            return FAILED
        atlas.recall_mask = 2 * size - 1
        for at in range(size):
            if old[at].key:
                recall_of(atlas, old[at].key)[0] = old[at]
        free(old)
    if not reserve(&atlas.allowance, &atlas.recalled[side], max(1024, first + padded), sizeof(Chance)):
        return FAILED
    memcpy(<Chance *> atlas.recalled[side].items + first, spread.found.items, padded * sizeof(Chance))
    recall_of(atlas, key)[0] = Recall(key, first, spread.count)
    atlas.recalled_count[side] += padded
    atlas.recall_count += 1
    return 0


cdef bint bursts_cross(Atlas *atlas, int side, int state, int op, const Volley *volley) noexcept nogil:
    cdef const Burst *bursts = <Burst *> atlas.bursts.items
    cdef int at, later
    if atlas.tables.op[op].order < 0 or volley.bursts + 1 >= volley.bursts_end:
        return False
    load(atlas, side, state)
    for at in range(volley.bursts, volley.bursts_end):
        for later in range(at + 1, volley.bursts_end if atlas.tables.pool[bursts[at].pool].contested else 0):
            if crosses(atlas.tables, bursts[at].pool, bursts[later].pool, atlas.frame.counts):
                return True
    return False


cdef int work_out(Spread *spread, const Exchange *exchange) noexcept nogil:
    cdef const Volley *volley = volley_at(spread.atlas, exchange.volleys[1 - spread.side])
    cdef const Tables *t = spread.atlas.tables
    cdef int at, failed
    spread.op, spread.count = exchange.op, 0
    spread.start = volley_at(spread.atlas, exchange.volleys[spread.side]).spent
    spread.bursts, spread.bursts_end = volley.bursts, volley.bursts_end
    if volley.bursts + 1 < volley.bursts_end or volley.entangled:
        for at in range(t.op[spread.op].pools, t.op[spread.op].pools_end):
            spread.hits[at] = 0
    if not volley.fires:
        failed = add_unhurt(spread, exchange)
    elif t.pool[burst_at(spread, volley.bursts).pool].manner == NAMED:
        failed = fold_named(spread, exchange, burst_at(spread, volley.bursts).pool)
    elif volley.entangled or bursts_cross(spread.atlas, spread.side, spread.start, spread.op, volley):
        failed = add_unhurt(spread, exchange) or try_each(spread, volley.bursts, 1, False, 0)
    else:
        failed = add_unhurt(spread, exchange) or scatter(spread, volley.bursts, spread.start, 1, False, 0)
    if failed or make_room(spread, LANES):
        return FAILED
    cdef Chance *found = <Chance *> spread.found.items
    for at in range(spread.count, spread.count + LANES):
        found[at] = Chance(found[0].state, 0)
    return keep(spread, exchange.keys[spread.side])
