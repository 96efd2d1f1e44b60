"""Samples any battle from its cached states: one draw for each pool's hits, and a look-up for where they lead.

That is several times faster than rolling the dice, once the trials keep coming to the same states; `pays` tries whether
they do. What a trial draws does not depend on what is cached, so trial n of a key is the same battle on any thread.
"""

cimport cython
from libc.stdint cimport INT64_MAX, int64_t, uint64_t
from libc.string cimport memcpy, memset

from grandfront.kernels.battle.program cimport MOST_HITS, NAMED, SALVO, STALEMATE, UNDECIDED, Tables
from grandfront.kernels.dice.generator cimport draw
from grandfront.kernels.support.containers cimport (
    Allowance,
    Interner,
    add_weight,
    key_of,
    new_histogram,
    release,
    weight_of,
)
from grandfront.odds.solvers.markov.round_walk cimport take_step
from grandfront.odds.solvers.markov.states cimport (
    FAILED,
    Burst,
    Chance,
    Link,
    PoolNote,
    StateCache,
    StateTables,
    Volley,
    after_careful,
    extend_chain,
    info_of,
    load,
    pool_note,
    state_of_frame,
    volley_at,
    volley_of,
)
from grandfront.odds.solvers.markov.transitions cimport (
    Exchange,
    TransitionBuilder,
    bursts_cross,
    close_builder,
    transition_key,
    transitions_of,
)
from grandfront.odds.solvers.outcomes cimport Endings, Histogram, record
from grandfront.odds.solvers.policy cimport PolicyProgram, interrupted, oracle_for, raise_interruption, route_of

cdef enum:
    POLL_SALVOS = 1 << 18  # between looks for Ctrl-C
    FIRST_TRY = 128        # trials
    SALVO_WORK = 600       # what a salvo takes with dice, over what it takes here, in the cache's measure of work
    USUAL_SALVOS = 4       # in a battle


cdef struct Walker:
    StateTables *memo
    TransitionBuilder builders[2]
    Allowance allowance
    Interner ends  # the two states and the outcome
    uint64_t stream, draws
    int64_t salvos


cdef inline double random_draw(Walker *w) noexcept nogil:
    w.draws += 1
    return <int64_t> (draw(w.stream, w.draws) >> 11) * (1.0 / 9007199254740992.0)


cdef inline int hits_drawn(Walker *w, const Burst *burst) noexcept nogil:
    cdef const double *or_more = <double *> w.memo.chances.items + burst.chances + burst.high + 1
    cdef double drawn = random_draw(w)
    cdef int hits = burst.low, left = burst.high - burst.low + 1
    while left > 1:  # halving needs no branch on the draw
        hits += (left >> 1) * (drawn < or_more[hits + (left >> 1)])
        left -= left >> 1
    return hits


cdef int draw_transition(Walker *w, Exchange *exchange, int side) noexcept nogil:
    cdef double drawn = random_draw(w)
    cdef int count = 0, at
    exchange.keys[side] = transition_key(
        volley_at(w.memo, exchange.volleys[side]), volley_at(w.memo, exchange.volleys[1 - side])
    )
    cdef const Chance *results = transitions_of(&w.builders[side], w.memo, exchange, side, &count)
    if results == NULL:
        return FAILED
    for at in range(1, count):
        drawn -= results[at].chance
        if drawn < 0:
            return results[at].state
    return results[0].state


cdef inline int struck(Walker *w, Exchange *exchange, int side) noexcept nogil:
    """A side's settled state after the enemy's volley."""
    cdef StateTables *memo = w.memo
    cdef const Tables *t = memo.tables
    cdef const Volley *volley = volley_at(memo, exchange.volleys[1 - side])
    cdef const Volley *own = volley_at(memo, exchange.volleys[side])
    cdef const Burst *bursts = <Burst *> memo.bursts.items
    cdef const PoolNote *note
    cdef int *scored = w.builders[side].hits
    cdef int at, pool, hits, placed, rivals = 0, wasted = 0
    cdef Link link = Link(own.spent, own.unhurt)
    if volley.fires and (volley.entangled or t.pool[bursts[volley.bursts].pool].manner == NAMED):
        return draw_transition(w, exchange, side)
    if volley.bursts + 1 < volley.bursts_end:
        memset(scored, 0, t.pools * sizeof(int))
    for at in range(volley.bursts, volley.bursts_end):
        pool = bursts[at].pool
        hits = scored[pool] = hits_drawn(w, bursts + at)
        note = pool_note(memo, side, link.state, pool)
        if 0 <= note.links <= hits:
            if extend_chain(memo, side, link.state, pool, hits):
                return FAILED
            note = pool_note(memo, side, link.state, pool)
        placed = min(hits, (note.links if note.links > 0 else -note.links) - 1)
        link = (<Link *> memo.links.items)[note.chain + placed]
        if rivals and placed < hits:
            wasted |= rivals & info_of(memo, side, link.state).exposed
        if t.pool[pool].contested:
            rivals |= <int> (<unsigned int> (placed > 0) << (pool & 31))
    if wasted or rivals and bursts_cross(memo, side, own.spent, exchange.op, volley):
        return after_careful(memo, side, own.spent, exchange.op, scored)
    return link.settled


cdef inline int exchange_fire(Walker *w, int *states, int round, int op) noexcept nogil:
    """Return whether anyone fired, or FAILED."""
    cdef StateTables *memo = w.memo
    cdef int phase = min(round, memo.tables.steady), side
    cdef Exchange exchange
    exchange.round, exchange.op = round, op
    for side in range(2):
        exchange.volleys[side] = volley_of(memo, side, states, op, phase)
        if exchange.volleys[side] < 0:
            return FAILED
    for side in range(2):
        states[side] = struck(w, &exchange, side)
        if states[side] < 0:
            return FAILED
    w.salvos += 1
    if w.salvos % POLL_SALVOS == 0 and interrupted():
        return FAILED
    return volley_at(memo, exchange.volleys[0]).fires | volley_at(memo, exchange.volleys[1]).fires


cdef int follow(Walker *w, const int *start, int round, int op) noexcept nogil:
    """Fight one battle, and note its end. Return the rounds in which anyone fired, or FAILED."""
    cdef StateTables *memo = w.memo
    cdef const Tables *t = memo.tables
    cdef int outcome = UNDECIDED, rounds = 0, last_fired = 0, fired
    cdef int states[3]  # and then the outcome
    states[0], states[1] = start[0], start[1]
    while outcome == UNDECIDED:
        op = route_of(&memo.schedule, round)[op]
        if t.op[op].kind == SALVO:
            fired = exchange_fire(w, states, round, op)
            if fired == FAILED:
                return FAILED
            if fired and last_fired != round:
                last_fired, rounds = round, rounds + 1
            op = memo.schedule.settles_at[op]
            continue
        outcome = take_step(memo, NULL, states, round, op)
        op += 1
        if op == t.ops and outcome == UNDECIDED:
            outcome = STALEMATE if round == t.last_round or round >= MOST_HITS else UNDECIDED
            round, op = round + 1, 0
    states[2] = outcome
    return FAILED if outcome == FAILED or add_weight(&w.allowance, &w.ends, states, 1) else rounds


cdef int record_endings(Walker *w, Histogram *histogram) noexcept nogil:
    cdef const int *end
    cdef int at, failed = 0
    for at in range(w.ends.count if histogram else 0):
        end = key_of(&w.ends, at)
        load(w.memo, 0, end[0])
        load(w.memo, 1, end[1])
        failed |= record(histogram, &w.memo.frame, end[2], weight_of(&w.ends, at))
    release(&w.ends)
    return failed


@cython.final
cdef class MarkovSampler:
    """Samples one battle, on one thread at a time, with a cache of at most `memory` bytes."""

    cdef PolicyProgram policy
    cdef StateCache cache
    cdef Walker follower
    cdef bytearray start, hits
    cdef int round, op
    cdef int64_t memory

    def __cinit__(self, PolicyProgram policy not None, counts, int round, int op, int64_t memory):
        policy.check_place(round, op)
        oracle_for(policy, None)
        self.policy, self.round, self.op, self.memory = policy, round, op, memory
        self.start = policy.program.checked_counts(counts)
        self.hits = bytearray((2 * policy.schedule.tables.pools + 1) * sizeof(int))
        self.new_cache()

    def __dealloc__(self):
        self.close_builders()

    cdef void close_builders(self) noexcept:
        cdef int side
        for side in range(2):
            close_builder(&self.follower.builders[side])
        memset(self.follower.builders, 0, 2 * sizeof(TransitionBuilder))

    cdef int new_cache(self) except -1:
        cdef Walker *w = &self.follower
        cdef int side
        self.cache = StateCache(self.policy)
        self.close_builders()
        w.memo = &self.cache.memo
        w.memo.allowance.bytes_left, w.memo.work_left = self.memory, INT64_MAX
        for side in range(2):
            w.builders[side].memo, w.builders[side].side = w.memo, side
            w.builders[side].hits = <int *> <char *> self.hits + side * w.memo.tables.pools
        return 0

    cdef int64_t advance(self, uint64_t key, uint64_t first, int64_t trials, Histogram *histogram) except -1:
        """Return how many were fought before the memory or the work was spent."""
        cdef Walker *w = &self.follower
        cdef const char *start = self.start
        cdef int64_t fought = 0, all_rounds = 0
        cdef int states[2]
        cdef int rounds, failed
        w.ends, w.allowance.bytes_left = new_histogram(3), self.memory // 4
        with nogil:
            memcpy(w.memo.frame.counts, start, w.memo.tables.cells * sizeof(int))
            states[0], states[1] = state_of_frame(w.memo, 0), state_of_frame(w.memo, 1)
            while fought < trials and min(states[0], states[1]) >= 0:
                w.stream, w.draws = draw(key, first + fought), 0
                rounds = follow(w, states, self.round, self.op)
                if rounds == FAILED:
                    break
                fought, all_rounds = fought + 1, all_rounds + rounds
            failed = record_endings(w, histogram)
        raise_interruption()
        if failed:
            raise MemoryError
        if histogram:
            histogram.rounds += all_rounds
        return fought

    @property
    def size(self):
        return self.memory - self.follower.memo.allowance.bytes_left

    def pays(self, uint64_t key, int64_t trials, int64_t most_work):
        """Whether this will beat rolling the dice. It tries ever more trials, until few of them meet anything new."""
        cdef Walker *w = &self.follower
        cdef int64_t tried = 0, more = FIRST_TRY, work_before, salvos_before
        w.memo.work_left = min(most_work, trials * USUAL_SALVOS * SALVO_WORK // 3)
        while tried + more <= trials // 4:
            work_before, salvos_before = w.memo.work_left, w.salvos
            if self.advance(key, tried, more, NULL) < more:
                break
            if work_before - w.memo.work_left <= (w.salvos - salvos_before) * SALVO_WORK:
                w.memo.work_left = INT64_MAX
                return True
            tried = more = tried + more
        self.new_cache()
        return False

    def run(self, uint64_t key, uint64_t first, int64_t trials, Endings endings not None):
        """Fight trials `first` onward, and add them to `endings`, which no other thread may be using."""
        cdef int64_t fought
        cdef bint fresh = False
        if endings.program is not self.policy.program:
            raise ValueError("the batch does not fit the battle")
        while trials > 0:
            fought = self.advance(key, first, trials, &endings.histogram)
            if fresh and not fought:
                raise MemoryError
            first, trials, fresh = first + fought, trials - fought, True
            if trials:
                self.new_cache()
