"""Numbers each side's states, and works out on first use the dice that each rolls and where hits take it."""

cimport cython
from libc.stdint cimport INT32_MAX, int64_t, uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from grandfront.kernels.battle.casualties cimport assign_hits, strike
from grandfront.kernels.battle.fire cimport count_hits, hit_chances, is_met, most_hits, plan, shares_die, spend
from grandfront.kernels.battle.frame cimport (
    BattleFrame,
    close_frame,
    first_target,
    open_frame,
    shift_side,
    side_tally,
    threat_bits,
)
from grandfront.kernels.battle.program cimport (
    AT_LEAST,
    BOTH,
    EITHER,
    GONE,
    IN_TURN,
    NAMED,
    NEGATE,
    SALVO,
    Modifier,
    Pool,
    Tables,
    Test,
)
from grandfront.kernels.battle.return_fire cimport chance_of_no_strike
from grandfront.kernels.support.containers cimport Vector, intern, new_interner, notes_of, release, reserve
from grandfront.odds.solvers.policy cimport PolicyProgram, effect_on

cdef enum:
    MOST_DICE = 100000
    ENTRY_WORK = 600  # an entry takes about as long as this many multiplications

cdef double NEGLIGIBLE = 1e-17


cdef int state_of_frame(StateTables *memo, int side) noexcept nogil:
    cdef const Tables *t = memo.tables
    cdef const int *counts = memo.frame.counts
    cdef int known = memo.states[side].count, at
    cdef int state = intern(&memo.allowance, &memo.states[side], counts + t.bounds[side])
    cdef StateInfo found = StateInfo(0, 0, 0, 0)
    memo.work_left -= ENTRY_WORK
    if state == known:
        for at in range(t.bounds[side], t.bounds[side + 1]):
            found.level += counts[at] * t.rank[at]
        for at in range(t.pools):
            if t.pool[at].side != side and first_target(t, at, counts) >= 0:
                found.exposed |= <int> (1U << (at & 31))
        found.threat_bits = threat_bits(t, side, counts)
        info_of(memo, side, state)[0] = found
    return state if memo.work_left >= 0 else FAILED


cdef int settle_frame(StateTables *memo, int side, int op) noexcept nogil:
    cdef const Tables *t = memo.tables
    cdef const int *becomes = memo.schedule.settled + op * t.cells
    cdef int *counts = memo.frame.counts
    cdef int cell
    memcpy(memo.frame.shifted, counts, t.cells * sizeof(int))
    memset(counts + t.bounds[side], 0, memo.states[side].width * sizeof(int))
    for cell in range(t.bounds[side], t.bounds[side + 1]):
        if becomes[cell] != GONE:
            counts[becomes[cell]] += memo.frame.shifted[cell]
    return state_of_frame(memo, side)


cdef int find_after(StateTables *memo, int side, int state, int op) noexcept nogil:
    cdef const Tables *t = memo.tables
    cdef const int *counts = key_of(&memo.states[side], state) - t.bounds[side]
    cdef const int *becomes = t.maps + t.op[op].map * t.cells
    cdef int cell, result = state, moved = 0
    if t.op[op].kind == SALVO:
        becomes = memo.schedule.settled + op * t.cells
    for cell in range(t.bounds[side], t.bounds[side + 1]):
        moved |= counts[cell] & -(becomes[cell] != cell)
    if moved:
        load(memo, side, state)
        if t.op[op].kind == SALVO:
            result = settle_frame(memo, side, op)
        else:
            shift_side(&memo.frame, t.op[op].map, side)
            result = state_of_frame(memo, side)
    op_note(memo, side, state, op).after = result + 1
    return result


cdef int find_effect(StateTables *memo, int side, int state, int op) noexcept nogil:
    load(memo, side, state)
    op_note(memo, side, state, op).view = effect_on(memo.tables, op, 0, side, memo.frame.counts)
    return op_note(memo, side, state, op).view


cdef int after_hit(StateTables *memo, int side, int state, int pool) noexcept nogil:
    """Units that the salvo's maps will remove go at once, or each number of hits on each state would be a new one."""
    cdef const Tables *t = memo.tables
    cdef const int *becomes = memo.schedule.settled + memo.op_of[pool] * t.cells
    cdef int result = pool_note(memo, side, state, pool).after - 1, cell
    if result < 0:
        load(memo, side, state)
        if strike(t, pool, 1, memo.frame.counts):
            result = state
        else:
            for cell in range(t.bounds[side], t.bounds[side + 1]):
                memo.frame.counts[cell] &= -(becomes[cell] != GONE or t.soak[cell] > 0)
            result = state_of_frame(memo, side)
        pool_note(memo, side, state, pool).after = result + 1
    return result


cdef int extend_chain(StateTables *memo, int side, int state, int pool, int hits) noexcept nogil:
    cdef int links = 0, here = state, onward, settled, start = memo.link_count
    cdef bint ends = False
    hits = max(hits, 2 * pool_note(memo, side, state, pool).links - 2)
    hits = min(hits, info_of(memo, side, state).level + 1)
    if not reserve(&memo.allowance, &memo.links, start + hits + 1, sizeof(Link)):
        return FAILED
    while links <= hits and not ends:
        settled = after(memo, side, here, memo.op_of[pool])
        onward = after_hit(memo, side, here, pool) if links < hits else FAILED - 1
        if settled == FAILED or onward == FAILED:
            return FAILED
        (<Link *> memo.links.items)[start + links] = Link(here, settled)
        links, ends, here = links + 1, onward == here, onward
    memo.link_count += links
    memo.work_left -= 30 * links
    pool_note(memo, side, state, pool).chain = start
    pool_note(memo, side, state, pool).links = -links if ends else links
    return 0


cdef int after_careful(StateTables *memo, int side, int state, int op, const int *hits) noexcept nogil:
    cdef const Tables *t = memo.tables
    cdef int first = t.op[op].pools, pools = t.op[op].pools_end - first, number
    memo.work_left -= ENTRY_WORK // 3
    memset(memo.key, 0, memo.careful.width * sizeof(int))
    memo.key[0], memo.key[1], memo.key[2] = side, state, op
    memcpy(memo.key + 3, hits + first, pools * sizeof(int))
    number = intern(&memo.allowance, &memo.careful, memo.key)
    if number < 0 or memo.work_left < 0:
        return FAILED
    if not notes_of(&memo.careful, number)[0]:
        memo.work_left -= 10 * ENTRY_WORK
        load(memo, side, state)
        memcpy(memo.frame.hits + first, hits + first, pools * sizeof(int))
        memo.frame.op = op
        assign_hits(&memo.frame, 1 - side)
        state = settle_frame(memo, side, op)
        notes_of(&memo.careful, number)[0] = state + 1
    return notes_of(&memo.careful, number)[0] - 1


cdef void watch_test(const Tables *t, int number, int side, const int *counts, int *parts) noexcept nogil:
    """Note one side's part in each count that a test makes, as far as the test can tell it apart."""
    cdef const Test *test = t.test + number
    cdef int at
    if test.kind == AT_LEAST:
        parts[number] = side_tally(t, test.a, side, counts)
        for at in range(t.tally_at[2 * test.a + 1 - side], t.tally_at[2 * test.a + 2 - side]):
            if t.terms[at].value < 0:
                return
        parts[number] = min(parts[number], test.b)
    elif test.kind == NEGATE or test.kind == BOTH or test.kind == EITHER:
        watch_test(t, test.a, side, counts, parts)
        if test.kind != NEGATE:
            watch_test(t, test.b, side, counts, parts)


cdef int view_of(StateTables *memo, int side, int op) noexcept nogil:
    """Number what `plan` reads of one side of the frame as it plans the other side's dice."""
    cdef const Tables *t = memo.tables
    cdef const int *counts = memo.frame.counts
    cdef const Pool *pool
    cdef const Modifier *modifier
    cdef int *limits = memo.key + t.tests + t.modifiers
    cdef int number, at
    memset(memo.key, 0, memo.views.width * sizeof(int))
    watch_test(t, t.op[op].test, side, counts, memo.key)
    for number in range(t.op[op].pools, t.op[op].pools_end):
        pool = t.pool + number
        if pool.side == side:
            continue
        watch_test(t, pool.test, side, counts, memo.key)
        at = 0 if pool.limit < 0 else side_tally(t, pool.limit, side, counts)
        limits[number - t.op[op].pools] = 2 * at + (first_target(t, number, counts) >= 0)
        if t.op[op].most:  # return fire depends on every target
            limits[number - t.op[op].pools] = state_of_frame(memo, side)
        for at in range(pool.modifiers, pool.modifiers_end):
            modifier = t.modifier + t.modifier_refs[at]
            watch_test(t, modifier.test, side, counts, memo.key)
            if modifier.limit >= 0:
                memo.key[t.tests + t.modifier_refs[at]] = side_tally(t, modifier.limit, side, counts)
    return intern(&memo.allowance, &memo.views, memo.key)


cdef double *more_chances(StateTables *memo, int count) noexcept nogil:
    if not reserve(&memo.allowance, &memo.chances, memo.chance_count + count, sizeof(double)):
        return NULL
    return <double *> memo.chances.items + memo.chance_count


cdef int tabulate(StateTables *memo, int pool, Burst *burst) noexcept nogil:
    cdef int64_t most = most_hits(&memo.frame, pool)
    cdef double *chances = more_chances(memo, 2 * most + 2) if most <= MOST_DICE else NULL
    cdef double tail = 0
    cdef int hits
    if chances == NULL or (memo.tables.pool[pool].manner == IN_TURN and 40 * most * most > memo.work_left):
        return FAILED
    memo.work_left -= hit_chances(&memo.frame, pool, most, chances)
    burst[0] = Burst(pool, 0, most, memo.chance_count)
    while burst.high and chances[burst.high] < NEGLIGIBLE:
        burst.high -= 1
    while burst.low < burst.high and chances[burst.low] < NEGLIGIBLE:
        chances[burst.low] = 0
        burst.low += 1
    for hits in range(burst.high, -1, -1):
        tail += chances[hits]
        chances[burst.high + 1 + hits] = tail
    memo.chance_count += 2 * burst.high + 2
    return 0


cdef int tabulate_once(StateTables *memo, int pool, Burst *burst) noexcept nogil:
    """Many states roll the same dice, so their chances are shared."""
    cdef const BattleFrame *frame = &memo.frame
    cdef const Pool *rule = frame.tables.pool + pool
    cdef int at
    if rule.manner == IN_TURN or frame.fire[pool].dice > MOST_DICE or frame.tables.takes_best:
        return tabulate(memo, pool, burst)  # these depend on more than the key says
    memset(memo.key, 0, memo.dice.width * sizeof(int))
    memo.key[0] = rule.die
    if rule.pooled:
        if frame.fire[pool].strength > INT32_MAX:
            return tabulate(memo, pool, burst)
        memo.key[1], memo.key[2] = frame.fire[pool].strength, rule.confirm << 8 | rule.confirm_die
        memo.key[3] = rule.hits_per
    else:
        for at in range(frame.fire[pool].shots, frame.fire[pool].shots_end):
            memo.key[1 + min(frame.shots[at].strength, rule.die)] += frame.shots[at].dice
    at = intern(&memo.allowance, &memo.dice, memo.key)
    if at < 0:
        return FAILED
    cdef Burst *kept = <Burst *> notes_of(&memo.dice, at)
    if not kept.high and tabulate(memo, pool, kept):
        return FAILED
    burst[0] = Burst(pool, kept.low, kept.high, kept.chances)
    return 0


cdef int tabulate_faces(StateTables *memo, int pool, Burst *burst, uint8_t *scores) noexcept nogil:
    """For a pool that shares a die. Mark in `scores` the faces on which it hits."""
    cdef int die = memo.tables.pool[pool].die, face
    cdef double *hits = more_chances(memo, die)
    cdef uint8_t roll
    if hits == NULL:
        return FAILED
    for face in range(die):
        roll = face + 1
        hits[face] = count_hits(&memo.frame, pool, &roll)
        scores[face] |= hits[face] > 0
    burst[0] = Burst(pool, 0, die, memo.chance_count)
    memo.chance_count += die
    return 0


cdef int list_bursts(StateTables *memo, int side, int op, Volley *volley) noexcept nogil:
    cdef const Tables *t = memo.tables
    cdef int end = t.op[op].pools_end, pool, face, misses
    cdef uint8_t scores[256]
    cdef Burst *burst
    if not reserve(&memo.allowance, &memo.bursts, memo.burst_count + end - t.op[op].pools, sizeof(Burst)):
        return FAILED
    for pool in range(t.op[op].pools, end):
        if t.pool[pool].side != side:
            continue
        burst = <Burst *> memo.bursts.items + volley.bursts_end
        if not shares_die(t.pool, pool, end):
            if memo.frame.fire[pool].dice:
                if tabulate_once(memo, pool, burst):
                    return FAILED
                if t.op[op].most:
                    volley.quiet *= chance_of_no_strike(&memo.frame, op, pool)
                else:
                    volley.quiet *= (<double *> memo.chances.items)[burst.chances]
                volley.bursts_end += 1
            continue
        if not t.pool[pool].shares:
            memset(scores, 0, sizeof(scores))
        if memo.frame.fire[pool].dice:
            if tabulate_faces(memo, pool, burst, scores):
                return FAILED
            volley.entangled, volley.bursts_end = True, volley.bursts_end + 1
        if pool + 1 == end or not t.pool[pool + 1].shares:
            misses = 0
            for face in range(t.pool[pool].die):
                misses += not scores[face]
            volley.quiet *= <double> misses / t.pool[pool].die
    memo.burst_count = volley.bursts_end
    return 0


cdef int number_fire(StateTables *memo, int side, int op, const Volley *volley) noexcept nogil:
    cdef const Burst *burst
    cdef int at
    memset(memo.key, 0, memo.fires.width * sizeof(int))
    memo.key[0], memo.key[1] = side, op
    for at in range(volley.bursts, volley.bursts_end):
        burst = <Burst *> memo.bursts.items + at
        memo.key[3 + burst.pool - memo.tables.op[op].pools] = burst.chances + 1
        if memo.tables.pool[burst.pool].manner == NAMED:  # it matters who rolls which die, and at how many targets
            memo.key[2] = memo.volley_count
    return intern(&memo.allowance, &memo.fires, memo.key) + 1 or FAILED


cdef int plan_volley(StateTables *memo, int side, const int *states, int op, int round, int view) noexcept nogil:
    cdef BattleFrame *frame = &memo.frame
    cdef int bursts = memo.burst_count
    cdef Volley volley = Volley(view, round, 0, states[side], states[side], 0, bursts, bursts, 0, False, False, 1)
    load(memo, 0, states[0])
    load(memo, 1, states[1])
    memo.work_left -= 2 * ENTRY_WORK
    if is_met(frame.tables, frame.tables.op[op].test, frame.counts, round):
        frame.op = op
        plan(frame, op, frame.counts, round, side)
        if list_bursts(memo, side, op, &volley):
            return FAILED
        if spend(frame):
            volley.spent = state_of_frame(memo, side)
    volley.fire, volley.fires = number_fire(memo, side, op, &volley), volley.bursts < volley.bursts_end
    volley.unhurt = after(memo, side, volley.spent, op) if min(volley.fire, volley.spent) >= 0 else FAILED
    if volley.unhurt < 0 or not reserve(&memo.allowance, &memo.volleys, memo.volley_count + 1, sizeof(Volley)):
        return FAILED
    volley_at(memo, memo.volley_count)[0] = volley
    memo.volley_count += 1
    return memo.volley_count - 1


cdef int find_volley(StateTables *memo, int side, const int *states, int op, int round) noexcept nogil:
    cdef int enemy = 1 - side, view = op_note(memo, enemy, states[enemy], op).view
    if not view:
        load(memo, enemy, states[enemy])
        view = op_note(memo, enemy, states[enemy], op).view = view_of(memo, enemy, op) + 1
    cdef int *link = op_note(memo, side, states[side], op).volleys
    while link[0] and not (volley_at(memo, link[0]).view == view and volley_at(memo, link[0]).round == round):
        link = &volley_at(memo, link[0]).following
    cdef int number = link[0]
    if number:
        link[0] = volley_at(memo, number).following
    else:
        number = plan_volley(memo, side, states, op, round, view) if view else FAILED
        if number < 0:
            return FAILED
    cdef OpNote *note = op_note(memo, side, states[side], op)
    note.volleys[1] = volley_at(memo, number).following = note.volleys[0]
    note.volleys[0], note.usual_view = number, view
    return number


@cython.final
cdef class StateCache:
    def __cinit__(self, PolicyProgram policy not None):
        cdef StateTables *memo = &self.memo
        cdef const Tables *t = policy.schedule.tables
        cdef int side, op, pool, die = 2, widest = 0
        # The policy keeps its cache, so the cache keeps only the memory that it reads.
        self.program, self.blocks = policy.program, list(policy.blocks)
        memo.schedule, memo.tables = policy.schedule, t
        open_frame(&memo.frame, t)
        cdef int notes = (sizeof(StateInfo) + t.ops * sizeof(OpNote) + t.pools * sizeof(PoolNote)) // sizeof(int)
        for side in range(2):
            memo.states[side] = new_interner(t.bounds[side + 1] - t.bounds[side], notes)
        for pool in range(t.pools):
            die = max(die, t.pool[pool].die)
        for op in range(t.ops):
            widest = max(widest, t.op[op].pools_end - t.op[op].pools)
        memo.views = new_interner(t.tests + t.modifiers + widest, 0)
        memo.dice = new_interner(die + 2, sizeof(Burst) // sizeof(int))
        memo.careful, memo.fires = new_interner(widest + 3, 1), new_interner(widest + 3, 0)
        memo.entries, memo.entry_mask = <CacheEntry *> calloc(512, sizeof(CacheEntry)), 511
        memo.volleys = Vector(calloc(1, sizeof(Volley)), 1)
        if memo.entries == NULL or memo.volleys.items == NULL:
            raise MemoryError
        memo.volley_count, volley_at(memo, 0).view = 1, -1
        cdef bytearray block = bytearray((t.pools + memo.views.width + die + 5) * sizeof(int))
        self.blocks.append(block)
        memo.op_of = <int *> <char *> block
        memo.key = memo.op_of + t.pools
        for op in range(t.ops):
            for pool in range(t.op[op].pools, t.op[op].pools_end if t.op[op].kind == SALVO else 0):
                memo.op_of[pool] = op

    def __dealloc__(self):
        cdef StateTables *memo = &self.memo
        release(&memo.states[0])
        release(&memo.states[1])
        release(&memo.views)
        release(&memo.dice)
        release(&memo.careful)
        release(&memo.fires)
        free(memo.entries)
        free(memo.cached[0].items)
        free(memo.cached[1].items)
        free(memo.volleys.items)
        free(memo.bursts.items)
        free(memo.links.items)
        free(memo.chances.items)
        close_frame(&memo.frame)
