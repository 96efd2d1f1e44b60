"""Assigns hits by the order of loss, wasting none that could be placed.

Pools are assigned one after another. Where that could cost a side more than it need lose, the salvo's `order` is a
tally of each cell's place in the order of loss, and the losses to all the pools are chosen together.
"""

from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

from grandfront.kernels.battle.fire cimport named_firers, named_targets
from grandfront.kernels.battle.frame cimport BattleFrame, first_target, tally, wound
from grandfront.kernels.battle.program cimport MOST_UNITS, NAMED, Tables, Target

cdef enum:
    MOST_CONTESTANTS = 8  # `placeable` tries every subset of the pools
    MOST_LOSSES = 64
    KEPT = 1 << 20        # puts a unit that is spared after every other


cdef struct Loss:
    int cell, hits
    int pools  # a bit for each contestant that could deal them


# The pools of one side that have hits to assign, and the losses chosen for those hits.
cdef struct Contest:
    int pools[MOST_CONTESTANTS]
    int spare[1 << MOST_CONTESTANTS]  # by set of pools: their hits, less the losses that no other pool could deal
    Loss losses[MOST_LOSSES]
    int count, chosen


cdef inline bint fights(const Tables *tables, int cell) noexcept nogil:
    return tables.tallies[tables.present[cell >= tables.bounds[1]] * tables.cells + cell] != 0


cdef bint is_owed(const Tables *tables, int pool, const int *counts) noexcept nogil:
    """Whether a unit that fights is left for the pool's hits."""
    cdef int at
    for at in range(tables.pool[pool].targets, tables.pool[pool].targets_end):
        if counts[tables.target[at].cell] and fights(tables, tables.target[at].cell):
            return True
    return False


cdef inline int exposed(const Tables *tables, int pool, const Target *target, const int *counts) noexcept nogil:
    """How many units may be lost at this place in the order."""
    if target.spared and counts[target.cell]:
        if not fights(tables, target.cell):
            return counts[target.cell] if is_owed(tables, pool, counts) else 0
        return max(0, min(counts[target.cell], tally(tables, tables.reserve, counts) - 1))
    return counts[target.cell]


cdef int strike(const Tables *tables, int pool, int hits, int *counts) noexcept nogil:
    cdef int at = tables.pool[pool].targets, taken
    cdef const Target *target
    while hits and at < tables.pool[pool].targets_end:
        target = tables.target + at
        taken = min(1 if target.feeds >= 0 else hits, exposed(tables, pool, target, counts))
        wound(target, taken, counts)
        hits -= taken
        at = target.feeds if taken and target.feeds >= 0 else at + 1
    return hits


cdef void strike_unit(const Tables *tables, int pool, int at, int hits, int *counts) noexcept nogil:
    cdef int cell, end = tables.pool[pool].targets_end
    while hits and at < end and counts[tables.target[at].cell]:
        wound(tables.target + at, 1, counts)
        hits, cell, at = hits - 1, tables.target[at].becomes, tables.pool[pool].targets
        while hits and at < end and tables.target[at].cell != cell:
            at += 1


cdef void strike_named(BattleFrame *frame, int pool) noexcept nogil:
    cdef const Tables *t = frame.tables
    cdef const uint8_t *scored = frame.scored + t.pool[pool].side * MOST_UNITS
    cdef int firers = named_firers(frame, pool), targets = named_targets(t, pool, frame.counts)
    cdef int at, _unit, firer, hits, place = 0
    memcpy(frame.spare_counts, frame.counts, t.cells * sizeof(int))
    for at in range(t.pool[pool].targets, t.pool[pool].targets_end):
        for _unit in range(min(frame.spare_counts[t.target[at].cell], min(firers, targets) - place)):
            hits, firer = 0, place
            while firer < firers:
                hits += scored[firer]
                firer += targets
            strike_unit(t, pool, at, hits, frame.counts)
            place += 1


cdef int list_contestants(const BattleFrame *frame, int pool, const int *hits, int *contestants) noexcept nogil:
    cdef const Tables *t = frame.tables
    cdef int count = 0, number
    for number in range(pool, t.op[frame.op].pools_end):
        if hits[number] and t.pool[number].side == t.pool[pool].side and count < MOST_CONTESTANTS:
            contestants[count] = number
            count += 1
    return count


cdef int placeable(const BattleFrame *frame, int pool, const int *hits, const int *counts) noexcept nogil:
    # Maximum flow as a minimum cut: a set of pools is limited by its targets, and the rest by their hits.
    cdef const Tables *t = frame.tables
    cdef int contestants[MOST_CONTESTANTS]
    cdef int count = list_contestants(frame, pool, hits, contestants), number, subset, member, at, cell, cut, best = -1
    for subset in range(1 << count):
        memset(frame.claimed, 0, t.cells * sizeof(int))
        cut = 0
        for member in range(count):
            number = contestants[member]
            if not subset >> member & 1:
                cut += hits[number]
                continue
            for at in range(t.pool[number].targets, t.pool[number].targets_end):
                cell = t.target[at].cell
                if not frame.claimed[cell]:
                    frame.claimed[cell] = True
                    cut += counts[cell] * t.soak[cell]
        if best < 0 or cut < best:
            best = cut
    return best


cdef inline bint can_hit(const Tables *tables, int pool, int cell) noexcept nogil:
    cdef int at
    for at in range(tables.pool[pool].targets, tables.pool[pool].targets_end):
        if tables.target[at].cell == cell:
            return True
    return False


cdef inline bint may_meet(const Tables *tables, int pool, int cell, const int *counts) noexcept nogil:
    """Whether a cell has units, or the pool's hits could bring some."""
    cdef int at
    for at in range(tables.pool[pool].targets, tables.pool[pool].targets_end if not counts[cell] else 0):
        if tables.target[at].becomes == cell:
            return True
    return counts[cell] != 0


cdef bint crosses(const Tables *tables, int pool, int later, const int *counts) noexcept nogil:
    cdef bint shared = False
    cdef int at, cell
    for at in range(tables.pool[pool].targets, tables.pool[pool].targets_end):
        cell = tables.target[at].cell
        if may_meet(tables, pool, cell, counts):
            if can_hit(tables, later, cell):
                shared = True
            elif shared:
                return True
    return False


cdef bint is_crossed(const BattleFrame *frame, int pool) noexcept nogil:
    cdef const Tables *t = frame.tables
    cdef int later
    for later in range(pool + 1, t.op[frame.op].pools_end if t.op[frame.op].order >= 0 else 0):
        if frame.hits[later] and t.pool[later].side == t.pool[pool].side and crosses(t, pool, later, frame.counts):
            return True
    return False


cdef void open_contest(Contest *contest, const int *hits) noexcept nogil:
    cdef int member, subset
    contest.spare[0] = 0
    for member in range(contest.count):
        for subset in range(1 << member):
            contest.spare[subset | 1 << member] = contest.spare[subset] + hits[contest.pools[member]]


cdef int spare_hits(const Contest *contest, int pools) noexcept nogil:
    """How many more losses these pools can deal between them, by Hall's theorem."""
    cdef int subset, least = contest.spare[pools]
    for subset in range(pools, 1 << contest.count):
        if subset & pools == pools:
            least = min(least, contest.spare[subset])
    return least


cdef void use_hits(Contest *contest, int pools, int hits) noexcept nogil:
    cdef int subset
    for subset in range(pools, 1 << contest.count):
        if subset & pools == pools:
            contest.spare[subset] -= hits


cdef const Target *next_loss(BattleFrame *frame, const Contest *contest, int *pool) noexcept nogil:
    """The first target in the order of loss for which a hit is left.

    `pool` gets the pool that lists it, and `claimed` the pools that reach each cell.
    """
    cdef const Tables *t = frame.tables
    cdef const int *places = t.tallies + t.op[frame.op].order * t.cells
    cdef const int *counts = frame.spare_counts
    cdef const Target *target
    cdef const Target *best = NULL
    cdef int member, first, at, place, least = 0
    memset(frame.claimed, 0, t.cells * sizeof(int))
    for member in range(contest.count):
        first = first_target(t, contest.pools[member], counts)
        for at in range(first, t.pool[contest.pools[member]].targets_end if first >= 0 else first):
            if t.target[at].tier == t.target[first].tier and counts[t.target[at].cell]:
                frame.claimed[t.target[at].cell] |= 1 << member
    for member in range(contest.count):
        for at in range(t.pool[contest.pools[member]].targets, t.pool[contest.pools[member]].targets_end):
            target = t.target + at
            if not frame.claimed[target.cell] >> member & 1 or not exposed(t, contest.pools[member], target, counts):
                continue
            place = places[target.cell] + KEPT * is_repeat(t, contest.pools[member], at)
            if (best == NULL or place < least) and spare_hits(contest, frame.claimed[target.cell]):
                best, least, pool[0] = target, place, contest.pools[member]
    return best


cdef inline bint is_repeat(const Tables *tables, int pool, int at) noexcept nogil:
    cdef int earlier
    for earlier in range(tables.pool[pool].targets, at):
        if tables.target[earlier].spared and tables.target[earlier].cell == tables.target[at].cell:
            return True
    return False


cdef void choose_losses(BattleFrame *frame, Contest *contest) noexcept nogil:
    """The sets of losses that the hits can be matched to form a matroid, so the greedy choice is the best."""
    cdef const Tables *t = frame.tables
    cdef const Target *target
    cdef int pools, hits, at, pool = 0
    memcpy(frame.spare_counts, frame.counts, t.cells * sizeof(int))
    open_contest(contest, frame.hits)
    contest.chosen = 0
    while contest.chosen < MOST_LOSSES:
        target = next_loss(frame, contest, &pool)
        if target == NULL:
            return
        pools = frame.claimed[target.cell]
        hits = 1 if target.feeds >= 0 else spare_hits(contest, pools)
        hits = min(hits, exposed(t, pool, target, frame.spare_counts))
        wound(target, hits, frame.spare_counts)
        use_hits(contest, pools, hits)
        at = 0
        while at < contest.chosen and (contest.losses[at].cell != target.cell or contest.losses[at].pools != pools):
            at += 1
        if at == contest.chosen:
            contest.losses[at], contest.chosen = Loss(target.cell, 0, pools), at + 1
        contest.losses[at].hits += hits


cdef Loss share_of(BattleFrame *frame, int pool) noexcept nogil:
    """The first of the losses that are left for a pool, once the later pools have dealt all that they can."""
    cdef Contest contest
    cdef Loss share = Loss(-1, 0, 0), loss
    cdef int at, dealt, reached
    contest.count = list_contestants(frame, pool, frame.hits, contest.pools)
    choose_losses(frame, &contest)
    open_contest(&contest, frame.hits)
    for reached in range(2):  # what the pool cannot reach must go to the others, so that goes first
        for at in range(contest.chosen - 1, -1, -1):
            loss = contest.losses[at]
            if loss.pools & 1 == reached:
                dealt = min(loss.hits, spare_hits(&contest, loss.pools & ~1))
                use_hits(&contest, loss.pools & ~1, dealt)
                if dealt < loss.hits:
                    share = Loss(loss.cell, loss.hits - dealt, 1)
    return share


cdef bint wastes_none(BattleFrame *frame, int pool, int at, int hits, int best) noexcept nogil:
    wound(frame.tables.target + at, hits, frame.counts)
    frame.hits[pool] -= hits
    cdef int after = placeable(frame, pool, frame.hits, frame.counts)
    frame.hits[pool] += hits
    wound(frame.tables.target + at, -hits, frame.counts)
    return after + hits >= best


cdef int careful_hits(BattleFrame *frame, int pool, int *hits) noexcept nogil:
    """As `careful_target`. `hits` gets how many may go there at once."""
    cdef const Tables *t = frame.tables
    cdef int first = first_target(t, pool, frame.counts), at, best
    cdef Loss share = Loss(-1, 0, 0)
    hits[0] = 1
    while 0 <= first < t.pool[pool].targets_end - 1 and not exposed(t, pool, t.target + first, frame.counts):
        first += 1
    if first < 0 or not t.pool[pool].contested:
        return first
    best = placeable(frame, pool, frame.hits, frame.counts)
    if is_crossed(frame, pool):
        share = share_of(frame, pool)
    for at in range(first, t.pool[pool].targets_end):
        if t.target[at].cell == share.cell and t.target[at].tier == t.target[first].tier:
            share.hits = min(share.hits, frame.hits[pool], exposed(t, pool, t.target + at, frame.counts))
            if share.hits and wastes_none(frame, pool, at, share.hits, best):
                hits[0] = share.hits
                return at
    for at in range(first, t.pool[pool].targets_end):
        if t.target[at].tier == t.target[first].tier and exposed(t, pool, t.target + at, frame.counts):
            if wastes_none(frame, pool, at, 1, best):
                return at
    return first


cdef int careful_target(BattleFrame *frame, int pool) noexcept nogil:
    cdef int hits
    return careful_hits(frame, pool, &hits)


cdef bint strike_without_waste(BattleFrame *frame, int pool) noexcept nogil:
    """Whether the plain order of loss places every hit from `pool` on. It nearly always does, and is far cheaper."""
    cdef const Tables *t = frame.tables
    cdef int number
    memcpy(frame.spare_counts, frame.counts, t.cells * sizeof(int))
    for number in range(pool, t.op[frame.op].pools_end):
        if t.pool[number].side == t.pool[pool].side and strike(t, number, frame.hits[number], frame.spare_counts):
            return False
    return True


cdef void assign_hits(BattleFrame *frame, int side) noexcept nogil:
    cdef const Tables *t = frame.tables
    cdef int pool, at, hits
    for pool in range(t.op[frame.op].pools, t.op[frame.op].pools_end):
        if t.pool[pool].side != side or not frame.hits[pool]:
            continue
        if t.pool[pool].manner == NAMED:
            strike_named(frame, pool)
        elif t.pool[pool].contested and (is_crossed(frame, pool) or not strike_without_waste(frame, pool)):
            while frame.hits[pool]:
                at = careful_hits(frame, pool, &hits)
                if at < 0 or not exposed(t, pool, t.target + at, frame.counts):
                    break
                wound(t.target + at, hits, frame.counts)
                frame.hits[pool] -= hits
        else:
            strike(t, pool, frame.hits[pool], frame.counts)
        frame.hits[pool] = 0
