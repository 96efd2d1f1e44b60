"""Works out the entries of a chart."""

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
    menace,
    open_frame,
    shift_side,
    side_tally,
)
from grandfront.kernels.battle.program cimport (
    ALWAYS,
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
from grandfront.odds.solvers.policy cimport Course

cdef enum:
    MOST_DICE = 100000
    ENTRY_WORK = 600  # an entry takes about as long as this many multiplications

cdef double NEGLIGIBLE = 1e-17


cdef int current(Atlas *atlas, int side) noexcept nogil:
    cdef const Tables *t = atlas.tables
    cdef const int *counts = atlas.frame.counts
    cdef int known = atlas.states[side].count, at
    cdef int state = intern(&atlas.allowance, &atlas.states[side], counts + t.bounds[side])
    cdef Stats found = Stats(0, 0, 0, 0)
    atlas.work_left -= ENTRY_WORK
    if state == known:
        for at in range(t.bounds[side], t.bounds[side + 1]):
            found.level += counts[at] * t.rank[at]
        for at in range(t.pools):
            if t.pool[at].side != side and first_target(t, at, counts) >= 0:
                found.exposed |= <int> (1U << (at & 31))
        found.menace = menace(t, side, counts)
        traits(atlas, side, state)[0] = found
    return state if atlas.work_left >= 0 else FAILED


cdef int settle_field(Atlas *atlas, int side, int op) noexcept nogil:
    cdef const Tables *t = atlas.tables
    cdef const int *becomes = atlas.conduct.settled + op * t.cells
    cdef int *counts = atlas.frame.counts
    cdef int cell
    memcpy(atlas.frame.shifted, counts, t.cells * sizeof(int))
    memset(counts + t.bounds[side], 0, atlas.states[side].width * sizeof(int))
    for cell in range(t.bounds[side], t.bounds[side + 1]):
        if becomes[cell] != GONE:
            counts[becomes[cell]] += atlas.frame.shifted[cell]
    return current(atlas, side)


cdef int find_after(Atlas *atlas, int side, int state, int op) noexcept nogil:
    cdef const Tables *t = atlas.tables
    cdef const int *counts = key_of(&atlas.states[side], state) - t.bounds[side]
    cdef const int *becomes = t.maps + t.op[op].map * t.cells
    cdef int cell, result = state, moved = 0
    if t.op[op].kind == SALVO:
        becomes = atlas.conduct.settled + op * t.cells
    for cell in range(t.bounds[side], t.bounds[side + 1]):
        moved |= counts[cell] & -(becomes[cell] != cell)
    if moved:
        load(atlas, side, state)
        if t.op[op].kind == SALVO:
            result = settle_field(atlas, side, op)
        else:
            shift_side(&atlas.frame, t.op[op].map, side)
            result = current(atlas, side)
    op_note(atlas, side, state, op).after = result + 1
    return result


cdef int decided(const Tables *t, int number, int side, const int *counts) noexcept nogil:
    """What one side's counts say of a test: 0 that it fails, 2 that it holds, and 1 neither."""
    cdef const Test *test = t.test + number
    cdef int theirs = 2 * test.a + 1 - side
    if test.kind == AT_LEAST and t.tally_at[theirs] == t.tally_at[theirs + 1]:
        return 2 * (side_tally(t, test.a, side, counts) >= test.b)
    if test.kind == NEGATE:
        return 2 - decided(t, test.a, side, counts)
    if test.kind == BOTH:
        return min(decided(t, test.a, side, counts), decided(t, test.b, side, counts))
    if test.kind == EITHER:
        return max(decided(t, test.a, side, counts), decided(t, test.b, side, counts))
    return 1 + (test.kind == ALWAYS)


cdef int find_bearing(Atlas *atlas, int side, int state, int op) noexcept nogil:
    cdef const Tables *t = atlas.tables
    cdef int row = 2 * t.op[op].map + side, found = UNMOVED, at
    load(atlas, side, state)
    for at in range(t.map_at[row], t.map_at[row + 1]):
        if atlas.frame.counts[t.terms[at].cell]:
            found = OPEN
    if not decided(t, t.op[op].test, side, atlas.frame.counts):
        found = BARRED
    op_note(atlas, side, state, op).view = found
    return found


cdef int after_hit(Atlas *atlas, int side, int state, int pool) noexcept nogil:
    """Units that the salvo's maps will remove go at once, or each number of hits on each state would be a new one."""
    cdef const Tables *t = atlas.tables
    cdef const int *becomes = atlas.conduct.settled + atlas.op_of[pool] * t.cells
    cdef int result = pool_note(atlas, side, state, pool).after - 1, cell
    if result < 0:
        load(atlas, side, state)
        if strike(t, pool, 1, atlas.frame.counts):
            result = state
        else:
            for cell in range(t.bounds[side], t.bounds[side + 1]):
                atlas.frame.counts[cell] &= -(becomes[cell] != GONE or t.soak[cell] > 0)
            result = current(atlas, side)
        pool_note(atlas, side, state, pool).after = result + 1
    return result


cdef int extend_chain(Atlas *atlas, int side, int state, int pool, int hits) noexcept nogil:
    cdef int links = 0, here = state, onward, settled, start = atlas.link_count
    cdef bint ends = False
    hits = max(hits, 2 * pool_note(atlas, side, state, pool).links - 2)
    hits = min(hits, traits(atlas, side, state).level + 1)
    if not reserve(&atlas.allowance, &atlas.links, start + hits + 1, sizeof(Link)):
        return FAILED
    while links <= hits and not ends:
        settled = after(atlas, side, here, atlas.op_of[pool])
        onward = after_hit(atlas, side, here, pool) if links < hits else FAILED - 1
        if settled == FAILED or onward == FAILED:
            return FAILED
        (<Link *> atlas.links.items)[start + links] = Link(here, settled)
        links, ends, here = links + 1, onward == here, onward
    atlas.link_count += links
    atlas.work_left -= 30 * links
    pool_note(atlas, side, state, pool).chain = start
    pool_note(atlas, side, state, pool).links = -links if ends else links
    return 0


cdef int after_careful(Atlas *atlas, int side, int state, int op, const int *hits) noexcept nogil:
    cdef const Tables *t = atlas.tables
    cdef int first = t.op[op].pools, pools = t.op[op].pools_end - first, number
    atlas.work_left -= ENTRY_WORK // 3
    memset(atlas.key, 0, atlas.careful.width * sizeof(int))
    atlas.key[0], atlas.key[1], atlas.key[2] = side, state, op
    memcpy(atlas.key + 3, hits + first, pools * sizeof(int))
    number = intern(&atlas.allowance, &atlas.careful, atlas.key)
    if number < 0 or atlas.work_left < 0:
        return FAILED
    if not notes_of(&atlas.careful, number)[0]:
        atlas.work_left -= 10 * ENTRY_WORK
        load(atlas, side, state)
        memcpy(atlas.frame.hits + first, hits + first, pools * sizeof(int))
        atlas.frame.op = op
        assign_hits(&atlas.frame, 1 - side)
        state = settle_field(atlas, side, op)
        notes_of(&atlas.careful, number)[0] = state + 1
    return notes_of(&atlas.careful, number)[0] - 1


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


cdef int view_of(Atlas *atlas, int side, int op) noexcept nogil:
    """Number what `plan` reads of one side of the frame as it plans the other side's dice."""
    cdef const Tables *t = atlas.tables
    cdef const int *counts = atlas.frame.counts
    cdef const Pool *pool
    cdef const Modifier *modifier
    cdef int *limits = atlas.key + t.tests + t.modifiers
    cdef int number, at
    memset(atlas.key, 0, atlas.views.width * sizeof(int))
    watch_test(t, t.op[op].test, side, counts, atlas.key)
    for number in range(t.op[op].pools, t.op[op].pools_end):
        pool = t.pool + number
        if pool.side == side:
            continue
        watch_test(t, pool.test, side, counts, atlas.key)
        at = 0 if pool.limit < 0 else side_tally(t, pool.limit, side, counts)
        limits[number - t.op[op].pools] = 2 * at + (first_target(t, number, counts) >= 0)
        if t.op[op].most:  # return fire depends on every target
            limits[number - t.op[op].pools] = current(atlas, side)
        for at in range(pool.modifiers, pool.modifiers_end):
            modifier = t.modifier + t.modifier_refs[at]
            watch_test(t, modifier.test, side, counts, atlas.key)
            if modifier.limit >= 0:
                atlas.key[t.tests + t.modifier_refs[at]] = side_tally(t, modifier.limit, side, counts)
    return intern(&atlas.allowance, &atlas.views, atlas.key)


cdef double *more_chances(Atlas *atlas, int count) noexcept nogil:
    if not reserve(&atlas.allowance, &atlas.chances, atlas.chance_count + count, sizeof(double)):
        return NULL
    return <double *> atlas.chances.items + atlas.chance_count


cdef int tabulate(Atlas *atlas, int pool, Burst *burst) noexcept nogil:
    cdef int64_t most = most_hits(&atlas.frame, pool)
    cdef double *chances = more_chances(atlas, 2 * most + 2) if most <= MOST_DICE else NULL
    cdef double tail = 0
    cdef int hits
    if chances == NULL or (atlas.tables.pool[pool].manner == IN_TURN and 40 * most * most > atlas.work_left):
        return FAILED
    atlas.work_left -= hit_chances(&atlas.frame, pool, most, chances)
    burst[0] = Burst(pool, 0, most, atlas.chance_count)
    while burst.high and chances[burst.high] < NEGLIGIBLE:
        burst.high -= 1
    while burst.low < burst.high and chances[burst.low] < NEGLIGIBLE:
        chances[burst.low] = 0
        burst.low += 1
    for hits in range(burst.high, -1, -1):
        tail += chances[hits]
        chances[burst.high + 1 + hits] = tail
    atlas.chance_count += 2 * burst.high + 2
    return 0


cdef int tabulate_once(Atlas *atlas, int pool, Burst *burst) noexcept nogil:
    """Many states roll the same dice, so their chances are shared."""
    cdef const BattleFrame *frame = &atlas.frame
    cdef const Pool *rule = frame.tables.pool + pool
    cdef int at
    if rule.manner == IN_TURN or frame.fire[pool].dice > MOST_DICE:  # these depend on more than the key says
        return tabulate(atlas, pool, burst)
    memset(atlas.key, 0, atlas.dice.width * sizeof(int))
    atlas.key[0] = rule.die
    if rule.pooled:
        if frame.fire[pool].strength > INT32_MAX:
            return tabulate(atlas, pool, burst)
        atlas.key[1], atlas.key[2] = frame.fire[pool].strength, rule.confirm << 8 | rule.confirm_die
        atlas.key[3] = rule.hits_per
    else:
        for at in range(frame.fire[pool].shots, frame.fire[pool].shots_end):
            atlas.key[1 + min(frame.shots[at].strength, rule.die)] += frame.shots[at].dice
    at = intern(&atlas.allowance, &atlas.dice, atlas.key)
    if at < 0:
        return FAILED
    cdef Burst *kept = <Burst *> notes_of(&atlas.dice, at)
    if not kept.high and tabulate(atlas, pool, kept):
        return FAILED
    burst[0] = Burst(pool, kept.low, kept.high, kept.chances)
    return 0


cdef int tabulate_faces(Atlas *atlas, int pool, Burst *burst, uint8_t *scores) noexcept nogil:
    """For a pool that shares a die. Mark in `scores` the faces on which it hits."""
    cdef int die = atlas.tables.pool[pool].die, face
    cdef double *hits = more_chances(atlas, die)
    cdef uint8_t roll
    if hits == NULL:
        return FAILED
    for face in range(die):
        roll = face + 1
        hits[face] = count_hits(&atlas.frame, pool, &roll)
        scores[face] |= hits[face] > 0
    burst[0] = Burst(pool, 0, die, atlas.chance_count)
    atlas.chance_count += die
    return 0


cdef int list_bursts(Atlas *atlas, int side, int op, Volley *volley) noexcept nogil:
    cdef const Tables *t = atlas.tables
    cdef int end = t.op[op].pools_end, pool, face, misses
    cdef uint8_t scores[256]
    cdef Burst *burst
    if not reserve(&atlas.allowance, &atlas.bursts, atlas.burst_count + end - t.op[op].pools, sizeof(Burst)):
        return FAILED
    for pool in range(t.op[op].pools, end):
        if t.pool[pool].side != side:
            continue
        burst = <Burst *> atlas.bursts.items + volley.bursts_end
        if not shares_die(t.pool, pool, end):
            if atlas.frame.fire[pool].dice:
                if tabulate_once(atlas, pool, burst):
                    return FAILED
                if t.op[op].most:
                    volley.quiet *= chance_of_no_strike(&atlas.frame, op, pool)
                else:
                    volley.quiet *= (<double *> atlas.chances.items)[burst.chances]
                volley.bursts_end += 1
            continue
        if not t.pool[pool].shares:
            memset(scores, 0, sizeof(scores))
        if atlas.frame.fire[pool].dice:
            if tabulate_faces(atlas, pool, burst, scores):
                return FAILED
            volley.entangled, volley.bursts_end = True, volley.bursts_end + 1
        if pool + 1 == end or not t.pool[pool + 1].shares:
            misses = 0
            for face in range(t.pool[pool].die):
                misses += not scores[face]
            volley.quiet *= <double> misses / t.pool[pool].die
    atlas.burst_count = volley.bursts_end
    return 0


cdef int number_fire(Atlas *atlas, int side, int op, const Volley *volley) noexcept nogil:
    cdef const Burst *burst
    cdef int at
    memset(atlas.key, 0, atlas.fires.width * sizeof(int))
    atlas.key[0], atlas.key[1] = side, op
    for at in range(volley.bursts, volley.bursts_end):
        burst = <Burst *> atlas.bursts.items + at
        atlas.key[3 + burst.pool - atlas.tables.op[op].pools] = burst.chances + 1
        if atlas.tables.pool[burst.pool].manner == NAMED:  # it matters who rolls which die, and at how many targets
            atlas.key[2] = atlas.volley_count
    return intern(&atlas.allowance, &atlas.fires, atlas.key) + 1 or FAILED


cdef int plan_volley(Atlas *atlas, int side, const int *states, int op, int round, int view) noexcept nogil:
    cdef BattleFrame *frame = &atlas.frame
    cdef int bursts = atlas.burst_count
    cdef Volley volley = Volley(view, round, 0, states[side], states[side], 0, bursts, bursts, 0, False, False, 1)
    load(atlas, 0, states[0])
    load(atlas, 1, states[1])
    atlas.work_left -= 2 * ENTRY_WORK
    if is_met(frame.tables, frame.tables.op[op].test, frame.counts, round):
        frame.op = op
        plan(frame, op, frame.counts, round, side)
        if list_bursts(atlas, side, op, &volley):
            return FAILED
        if spend(frame):
            volley.spent = current(atlas, side)
    volley.fire, volley.fires = number_fire(atlas, side, op, &volley), volley.bursts < volley.bursts_end
    volley.unhurt = after(atlas, side, volley.spent, op) if min(volley.fire, volley.spent) >= 0 else FAILED
    if volley.unhurt < 0 or not reserve(&atlas.allowance, &atlas.volleys, atlas.volley_count + 1, sizeof(Volley)):
        return FAILED
    volley_at(atlas, atlas.volley_count)[0] = volley
    atlas.volley_count += 1
    return atlas.volley_count - 1


cdef int find_volley(Atlas *atlas, int side, const int *states, int op, int round) noexcept nogil:
    cdef int enemy = 1 - side, view = op_note(atlas, enemy, states[enemy], op).view
    if not view:
        load(atlas, enemy, states[enemy])
        view = op_note(atlas, enemy, states[enemy], op).view = view_of(atlas, enemy, op) + 1
    cdef int *link = op_note(atlas, side, states[side], op).volleys
    while link[0] and not (volley_at(atlas, link[0]).view == view and volley_at(atlas, link[0]).round == round):
        link = &volley_at(atlas, link[0]).following
    cdef int number = link[0]
    if number:
        link[0] = volley_at(atlas, number).following
    else:
        number = plan_volley(atlas, side, states, op, round, view) if view else FAILED
        if number < 0:
            return FAILED
    cdef OpNote *note = op_note(atlas, side, states[side], op)
    note.volleys[1] = volley_at(atlas, number).following = note.volleys[0]
    note.volleys[0], note.usual_view = number, view
    return number


@cython.final
cdef class Chart:
    def __cinit__(self, Course course not None):
        cdef Atlas *atlas = &self.atlas
        cdef const Tables *t = course.conduct.tables
        cdef int side, op, pool, die = 2, widest = 0
        # The course keeps its chart, so the chart keeps only the memory that it reads.
        self.program, self.blocks = course.program, list(course.blocks)
        atlas.conduct, atlas.tables = course.conduct, t
        open_frame(&atlas.frame, t)
        cdef int notes = (sizeof(Stats) + t.ops * sizeof(OpNote) + t.pools * sizeof(PoolNote)) // sizeof(int)
        for side in range(2):
            atlas.states[side] = new_interner(t.bounds[side + 1] - t.bounds[side], notes)
        for pool in range(t.pools):
            die = max(die, t.pool[pool].die)
        for op in range(t.ops):
            widest = max(widest, t.op[op].pools_end - t.op[op].pools)
        atlas.views = new_interner(t.tests + t.modifiers + widest, 0)
        atlas.dice = new_interner(die + 2, sizeof(Burst) // sizeof(int))
        atlas.careful, atlas.fires = new_interner(widest + 3, 1), new_interner(widest + 3, 0)
        atlas.recalls, atlas.recall_mask = <Recall *> calloc(512, sizeof(Recall)), 511
        atlas.volleys = Vector(calloc(1, sizeof(Volley)), 1)
        if atlas.recalls == NULL or atlas.volleys.items == NULL:
            raise MemoryError
        atlas.volley_count, volley_at(atlas, 0).view = 1, -1
        cdef bytearray block = bytearray((t.pools + atlas.views.width + die + 5) * sizeof(int))
        self.blocks.append(block)
        atlas.op_of = <int *> <char *> block
        atlas.key = atlas.op_of + t.pools
        for op in range(t.ops):
            for pool in range(t.op[op].pools, t.op[op].pools_end if t.op[op].kind == SALVO else 0):
                atlas.op_of[pool] = op

    def __dealloc__(self):
        cdef Atlas *atlas = &self.atlas
        release(&atlas.states[0])
        release(&atlas.states[1])
        release(&atlas.views)
        release(&atlas.dice)
        release(&atlas.careful)
        release(&atlas.fires)
        free(atlas.recalls)
        free(atlas.recalled[0].items)
        free(atlas.recalled[1].items)
        free(atlas.volleys.items)
        free(atlas.bursts.items)
        free(atlas.links.items)
        free(atlas.chances.items)
        close_frame(&atlas.frame)
