"""Samples a battle by following its chart: one draw for each pool's hits, and a look-up for where they lead.

That is several times faster than rolling the dice, once the trials keep coming to the same states. What a trial draws
does not depend on what the chart holds, so trial n of a key is the same battle on any thread.
"""

cimport cython
from libc.stdint cimport INT64_MAX, int64_t, uint64_t
from libc.string cimport memcpy, memset

from grandfront.kernels.battle.program cimport MOST_HITS, NAMED, SALVO, STALEMATE, UNDECIDED, Tables
from grandfront.kernels.dice.generator cimport draw
from grandfront.kernels.support.containers cimport Allowance, Interner, key_of, new_scales, release, weigh, weight_of
from grandfront.odds.solvers.markov.round_walk cimport take_step
from grandfront.odds.solvers.markov.states cimport (
    FAILED,
    Atlas,
    Burst,
    Chance,
    Chart,
    Link,
    PoolNote,
    Volley,
    after_careful,
    current,
    extend_chain,
    load,
    pool_note,
    traits,
    volley_at,
    volley_of,
)
from grandfront.odds.solvers.markov.transitions cimport (
    Exchange,
    Spread,
    bursts_cross,
    close_spread,
    key_of_spread,
    suffer,
)
from grandfront.odds.solvers.outcomes cimport Endings, Ledger, record
from grandfront.odds.solvers.policy cimport Course, counsel_for, interrupted, raise_interruption, route_of

cdef enum:
    POLL_SALVOS = 1 << 18  # between looks for Ctrl-C
    FIRST_TRY = 128        # trials
    SALVO_WORK = 600       # what a salvo takes with dice, over what it takes here, in the chart's measure of work
    USUAL_SALVOS = 4       # in a battle


cdef struct Follower:
    Atlas *atlas
    Spread spreads[2]
    Allowance allowance
    Interner ends  # the two states and the outcome
    uint64_t stream, draws
    int64_t salvos


cdef inline double luck(Follower *f) noexcept nogil:
    f.draws += 1
    return <int64_t> (draw(f.stream, f.draws) >> 11) * (1.0 / 9007199254740992.0)


cdef inline int hits_drawn(Follower *f, const Burst *burst) noexcept nogil:
    cdef const double *or_more = <double *> f.atlas.chances.items + burst.chances + burst.high + 1
    cdef double drawn = luck(f)
    cdef int hits = burst.low, left = burst.high - burst.low + 1
    while left > 1:  # halving needs no branch on the draw
        hits += (left >> 1) * (drawn < or_more[hits + (left >> 1)])
        left -= left >> 1
    return hits


cdef int drawn_from_spread(Follower *f, Exchange *exchange, int side) noexcept nogil:
    cdef double drawn = luck(f)
    cdef int count = 0, at
    exchange.keys[side] = key_of_spread(
        volley_at(f.atlas, exchange.volleys[side]), volley_at(f.atlas, exchange.volleys[1 - side])
    )
    cdef const Chance *results = suffer(&f.spreads[side], f.atlas, exchange, side, &count)
    if results == NULL:
        return FAILED
    for at in range(1, count):
        drawn -= results[at].chance
        if drawn < 0:
            return results[at].state
    return results[0].state


cdef inline int struck(Follower *f, Exchange *exchange, int side) noexcept nogil:
    """A side's settled state after the enemy's volley."""
    cdef Atlas *atlas = f.atlas
    cdef const Tables *t = atlas.tables
    cdef const Volley *volley = volley_at(atlas, exchange.volleys[1 - side])
    cdef const Volley *own = volley_at(atlas, exchange.volleys[side])
    cdef const Burst *bursts = <Burst *> atlas.bursts.items
    cdef const PoolNote *note
    cdef int *scored = f.spreads[side].hits
    cdef int at, pool, hits, placed, rivals = 0, wasted = 0
    cdef Link link = Link(own.spent, own.unhurt)
    if volley.fires and (volley.entangled or t.pool[bursts[volley.bursts].pool].manner == NAMED):
        return drawn_from_spread(f, exchange, side)
    if volley.bursts + 1 < volley.bursts_end:
        memset(scored, 0, t.pools * sizeof(int))
    for at in range(volley.bursts, volley.bursts_end):
        pool = bursts[at].pool
        hits = scored[pool] = hits_drawn(f, bursts + at)
        note = pool_note(atlas, side, link.state, pool)
        if 0 <= note.links <= hits:
            if extend_chain(atlas, side, link.state, pool, hits):
                return FAILED
            note = pool_note(atlas, side, link.state, pool)
        placed = min(hits, (note.links if note.links > 0 else -note.links) - 1)
        link = (<Link *> atlas.links.items)[note.chain + placed]
        if rivals and placed < hits:
            wasted |= rivals & traits(atlas, side, link.state).exposed
        if t.pool[pool].contested:
            rivals |= <int> (<unsigned int> (placed > 0) << (pool & 31))
    if wasted or rivals and bursts_cross(atlas, side, own.spent, exchange.op, volley):
        return after_careful(atlas, side, own.spent, exchange.op, scored)
    return link.settled


cdef inline int exchange_fire(Follower *f, int *states, int round, int op) noexcept nogil:
    """Return whether anyone fired, or FAILED."""
    cdef Atlas *atlas = f.atlas
    cdef int phase = min(round, atlas.tables.steady), side
    cdef Exchange exchange
    exchange.round, exchange.op = round, op
    for side in range(2):
        exchange.volleys[side] = volley_of(atlas, side, states, op, phase)
        if exchange.volleys[side] < 0:
            return FAILED
    for side in range(2):
        states[side] = struck(f, &exchange, side)
        if states[side] < 0:
            return FAILED
    f.salvos += 1
    if f.salvos % POLL_SALVOS == 0 and interrupted():
        return FAILED
    return volley_at(atlas, exchange.volleys[0]).fires | volley_at(atlas, exchange.volleys[1]).fires


cdef int follow(Follower *f, const int *start, int round, int op) noexcept nogil:
    """Fight one battle, and note its end. Return the rounds in which anyone fired, or FAILED."""
    cdef Atlas *atlas = f.atlas
    cdef const Tables *t = atlas.tables
    cdef int outcome = UNDECIDED, rounds = 0, last_fired = 0, fired
    cdef int states[3]  # and then the outcome
    states[0], states[1] = start[0], start[1]
    while outcome == UNDECIDED:
        op = route_of(&atlas.conduct, round)[op]
        if t.op[op].kind == SALVO:
            fired = exchange_fire(f, states, round, op)
            if fired == FAILED:
                return FAILED
            if fired and last_fired != round:
                last_fired, rounds = round, rounds + 1
            op = atlas.conduct.settles_at[op]
            continue
        outcome = take_step(atlas, NULL, states, round, op)
        op += 1
        if op == t.ops and outcome == UNDECIDED:
            outcome = STALEMATE if round == t.last_round or round >= MOST_HITS else UNDECIDED
            round, op = round + 1, 0
    states[2] = outcome
    return FAILED if outcome == FAILED or weigh(&f.allowance, &f.ends, states, 1) else rounds


cdef int hand_in(Follower *f, Ledger *ledger) noexcept nogil:
    cdef const int *end
    cdef int at, failed = 0
    for at in range(f.ends.count if ledger else 0):
        end = key_of(&f.ends, at)
        load(f.atlas, 0, end[0])
        load(f.atlas, 1, end[1])
        failed |= record(ledger, &f.atlas.frame, end[2], weight_of(&f.ends, at))
    release(&f.ends)
    return failed


@cython.final
cdef class Trail:
    """Samples one battle, on one thread at a time, with a chart of at most `memory` bytes."""

    cdef Course course
    cdef Chart chart
    cdef Follower follower
    cdef bytearray start, hits
    cdef int round, op
    cdef int64_t memory

    def __cinit__(self, Course course not None, counts, int round, int op, int64_t memory):
        course.check_place(round, op)
        counsel_for(course, None)
        self.course, self.round, self.op, self.memory = course, round, op, memory
        self.start = course.program.checked_counts(counts)
        self.hits = bytearray((2 * course.conduct.tables.pools + 1) * sizeof(int))
        self.begin_chart()

    def __dealloc__(self):
        self.close_spreads()

    cdef void close_spreads(self) noexcept:
        cdef int side
        for side in range(2):
            close_spread(&self.follower.spreads[side])
        memset(self.follower.spreads, 0, 2 * sizeof(Spread))

    cdef int begin_chart(self) except -1:
        cdef Follower *f = &self.follower
        cdef int side
        self.chart = Chart(self.course)
        self.close_spreads()
        f.atlas = &self.chart.atlas
        f.atlas.allowance.bytes_left, f.atlas.work_left = self.memory, INT64_MAX
        for side in range(2):
            f.spreads[side].atlas, f.spreads[side].side = f.atlas, side
            f.spreads[side].hits = <int *> <char *> self.hits + side * f.atlas.tables.pools
        return 0

    cdef int64_t advance(self, uint64_t key, uint64_t first, int64_t trials, Ledger *ledger) except -1:
        """Return how many were fought before the memory or the work was spent."""
        cdef Follower *f = &self.follower
        cdef const char *start = self.start
        cdef int64_t fought = 0, all_rounds = 0
        cdef int states[2]
        cdef int rounds, failed
        f.ends, f.allowance.bytes_left = new_scales(3), self.memory // 4
        with nogil:
            memcpy(f.atlas.frame.counts, start, f.atlas.tables.cells * sizeof(int))
            states[0], states[1] = current(f.atlas, 0), current(f.atlas, 1)
            while fought < trials and min(states[0], states[1]) >= 0:
                f.stream, f.draws = draw(key, first + fought), 0
                rounds = follow(f, states, self.round, self.op)
                if rounds == FAILED:
                    break
                fought, all_rounds = fought + 1, all_rounds + rounds
            failed = hand_in(f, ledger)
        raise_interruption()
        if failed:
            raise MemoryError
        if ledger:
            ledger.rounds += all_rounds
        return fought

    @property
    def size(self):
        return self.memory - self.follower.atlas.allowance.bytes_left

    def pays(self, uint64_t key, int64_t trials, int64_t most_work):
        """Whether this will beat rolling the dice. It tries ever more trials, until few of them meet anything new."""
        cdef Follower *f = &self.follower
        cdef int64_t tried = 0, more = FIRST_TRY, work_before, salvos_before
        f.atlas.work_left = min(most_work, trials * USUAL_SALVOS * SALVO_WORK // 3)
        while tried + more <= trials // 4:
            work_before, salvos_before = f.atlas.work_left, f.salvos
            if self.advance(key, tried, more, NULL) < more:
                break
            if work_before - f.atlas.work_left <= (f.salvos - salvos_before) * SALVO_WORK:
                f.atlas.work_left = INT64_MAX
                return True
            tried = more = tried + more
        self.begin_chart()
        return False

    def run(self, uint64_t key, uint64_t first, int64_t trials, Endings endings not None):
        """Fight trials `first` onward, and add them to `endings`, which no other thread may be using."""
        cdef int64_t fought
        cdef bint fresh = False
        if endings.program is not self.course.program:
            raise ValueError("the batch does not fit the battle")
        while trials > 0:
            fought = self.advance(key, first, trials, &endings.ledger)
            if fresh and not fought:
                raise MemoryError
            first, trials, fresh = first + fought, trials - fought, True
            if trials:
                self.begin_chart()
