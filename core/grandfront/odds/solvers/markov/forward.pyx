"""Solves any battle exactly, by pushing probability mass from its first state to its endings.

A side's level is the sum of its units' ranks, and falls with every hit. So states are drained from the highest level
down, and each is visited once. The only cycle, a round in which nobody hits, is divided out. The solver gives up if the
battle has too many states for the work or the memory allowed.
"""

from libc.stdint cimport int64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from grandfront.kernels.battle.program cimport STALEMATE, UNDECIDED, Tables
from grandfront.kernels.support.containers cimport reserve
from grandfront.kernels.support.simd cimport add_outer, block_end, block_start
from grandfront.odds.solvers.linear.hand_off cimport (
    NOT_LINEAR,
    UNKNOWN,
    close_hand_off,
    find_place,
    finish,
    hand_over,
    table_of,
)
from grandfront.odds.solvers.markov.mass cimport (
    AxisSlot,
    MassMatrix,
    MassStore,
    close_store,
    covered,
    drop_row,
    mass_at,
    matrix_after,
    matrix_at,
    member_at,
    open_store,
    row_of,
    slot_of,
)
from grandfront.odds.solvers.markov.round_walk cimport STEP_WORK, Walk, start_walk, walk
from grandfront.odds.solvers.markov.states cimport (
    FAILED,
    Chance,
    StateCache,
    StateTables,
    info_of,
    load,
    state_of_frame,
)
from grandfront.odds.solvers.markov.transitions cimport LANES, Exchange, close_builder, transitions_of
from grandfront.odds.solvers.outcomes cimport Endings, record
from grandfront.odds.solvers.policy cimport PolicyProgram, RetreatOracle, interrupted, oracle_for, raise_interruption

cdef enum:
    POLL_WORK = 100000000      # between looks for Ctrl-C
    # The product of the sides' levels below which it is quicker to go on here. Special units leave many ways to list.
    FEWEST_TO_HAND_OFF = 144
    FEWEST_WITH_SPECIALS = 4000
    MOST_BYTES_EACH = 4 << 20  # a larger cache is dropped after its solve
    MOST_BYTES_IN_ALL = 48 << 20

cdef double NEGLIGIBLE = 1e-16
cdef double FAINT = NEGLIGIBLE / 100
cdef double TOLERANCE = 5e-10  # the solve fails if more than this is dropped in all

cdef struct Queued:
    Exchange exchange
    double mass


cdef inline int make_room(Solver *s, int rows, int columns) noexcept nogil:
    if rows <= s.rows.room and columns <= s.slots.room:
        return 0
    rows, columns = max(64, 2 * rows), max(64, 2 * columns)
    if not (
        reserve(&s.allowance, &s.weights, rows, sizeof(double))
        and reserve(&s.allowance, &s.rows, rows, sizeof(double *))
        and reserve(&s.allowance, &s.columns, block_end(columns), sizeof(double))
        and reserve(&s.allowance, &s.slots, columns, sizeof(int))
    ):
        return FAILED
    return 0


cdef int deposit_widely(Solver *s, MassMatrix *matrix, const Chance *rows, int row_count, const Chance *columns,
                        int column_count, double mass) noexcept nogil:
    """Add multiples of the defender's transitions to the rows: as a vector, unless it is sparse."""
    if make_room(s, row_count, matrix.axes[1].count + column_count):
        return FAILED
    cdef int *slots = <int *> s.slots.items
    cdef double **targets = <double **> s.rows.items
    cdef double *weights = <double *> s.weights.items
    cdef double *dense = <double *> s.columns.items
    cdef int first = columns[0].chance == 0, low = 1 << 30, high = 0, count = 0, at, slot, row
    for at in range(first, column_count):
        slot = slots[at] = slot_of(&s.store, matrix, 1, columns[at].state)
        low, high = min(low, slot), max(high, slot + 1)
    if low < 0:
        return FAILED
    for at in range(1, row_count):
        weights[count] = mass * rows[at].chance
        if weights[count] >= FAINT:
            targets[count] = row_of(&s.store, matrix, rows[at].state)
            if targets[count] == NULL:
                return FAILED
            count += 1
    cdef double untouched = 0
    cdef double *no_hits = &untouched
    if rows[0].chance > 0:
        targets[count], weights[count] = row_of(&s.store, matrix, rows[0].state), mass * rows[0].chance
        if targets[count] == NULL:
            return FAILED
        no_hits = no_hits if first else targets[count] + slots[0]
        untouched, count = no_hits[0], count + 1
    if high - low <= 6 * column_count + 32:
        for at in range(first, column_count):
            dense[slots[at]] = columns[at].chance
        add_outer(targets, weights, count, dense, block_start(low), block_end(high))
        s.memo.work_left -= count * (high - low + 32) + 16 * column_count
    else:
        for row in range(count):
            for at in range(first, column_count):
                targets[row][slots[at]] += weights[row] * columns[at].chance
        s.memo.work_left -= (6 * count + 16) * (column_count + 3)
    no_hits[0] = untouched  # cheaper than leaving it out of the product
    return 0


cdef inline int deposit(Solver *s, const Exchange *exchange, double mass) noexcept nogil:
    """Deposit every result of a salvo but the one with no hits."""
    cdef int row_count = 0, column_count = 0, lane, _
    cdef const Chance *rows = transitions_of(&s.builders[0], s.memo, exchange, 0, &row_count)
    cdef const Chance *columns = transitions_of(&s.builders[1], s.memo, exchange, 1, &column_count)
    cdef MassMatrix *matrix = matrix_after(&s.store, exchange.round, exchange.op) if rows and columns else NULL
    if matrix == NULL:
        return FAILED
    s.memo.work_left -= STEP_WORK + 24 * row_count
    if column_count > LANES:
        return deposit_widely(s, matrix, rows, row_count, columns, column_count, mass)
    # Most lists are this short. A loop of fixed length keeps them in registers.
    cdef size_t slots[LANES]
    cdef double chances[LANES]
    cdef int slot
    for lane in range(LANES):
        slot = slot_of(&s.store, matrix, 1, columns[lane].state)
        if slot < 0:
            return FAILED
        slots[lane], chances[lane] = <unsigned int> slot, mass * columns[lane].chance
    cdef double *row = row_of(&s.store, matrix, rows.state)
    cdef double weight = rows.chance
    if row == NULL:
        return FAILED
    for lane in range(1, LANES):
        row[slots[lane]] += weight * chances[lane]
    for _ in range(1, row_count):
        rows += 1
        row, weight = row_of(&s.store, matrix, rows.state), rows.chance
        if row == NULL:
            return FAILED
        for lane in range(LANES):
            row[slots[lane]] += weight * chances[lane]
    return 0


cdef inline int enqueue(Solver *s, const Exchange *exchange, double mass) noexcept nogil:
    """Hits lead to lower levels, so they can wait; and walks from two points of one round often meet in a salvo."""
    cdef int *hint = s.hints + ((exchange.keys[0] * 31 + exchange.keys[1]) * 0x9e3779b97f4a7c15ULL >> 40) % QUEUE_HINTS
    cdef Queued *like = <Queued *> s.queue.items + hint[0]
    cdef int steady = s.memo.schedule.steady
    if hint[0] < s.queued and like.exchange.keys[0] == exchange.keys[0] and like.exchange.keys[1] == exchange.keys[1]:
        if min(like.exchange.round, steady) == min(exchange.round, steady):
            like.mass += mass
            return 0
    if s.queued == s.queue.room and not reserve(&s.allowance, &s.queue, s.queued + 1, sizeof(Queued)):
        return FAILED
    like = <Queued *> s.queue.items + s.queued
    like.exchange, like.mass, hint[0] = exchange[0], mass, s.queued
    s.queued += 1
    return 0


cdef int empty_queue(Solver *s) noexcept nogil:
    cdef const Queued *queue = <Queued *> s.queue.items
    cdef int at
    for at in range(s.queued):
        if must_stop(s) or deposit(s, &queue[at].exchange, queue[at].mass):
            return FAILED
    s.queued = 0
    return 0


cdef double *where_walk_ends(Solver *s) noexcept nogil:
    cdef MassMatrix *matrix = covered(&s.store, matrix_at(&s.store, s.walk.round, s.memo.tables.ops - 1))
    cdef int column = slot_of(&s.store, matrix, 1, s.walk.states[1]) if matrix else FAILED
    cdef double *masses = row_of(&s.store, matrix, s.walk.states[0]) if column >= 0 else NULL
    return masses + column if masses else NULL


cdef int record_walk(Solver *s, int outcome, double mass) noexcept nogil:
    load(s.memo, 0, s.walk.states[0])
    load(s.memo, 1, s.walk.states[1])
    s.memo.work_left -= STEP_WORK
    return record(s.histogram, &s.memo.frame, outcome, mass) if mass else 0


cdef inline int pass_on(Solver *s, double mass, bint new_round) noexcept nogil:
    """Send mass along the walk."""
    cdef Walk *w = &s.walk
    cdef const Exchange *exchange = w.exchanges
    cdef double *end
    if w.repeats:
        if w.quiet >= 1:
            s.histogram.rounds += mass * (exchange != w.end)
            return record_walk(s, STALEMATE, mass)
        mass /= 1 - w.quiet
    if new_round and exchange != w.end:
        s.histogram.rounds += mass
    while exchange != w.end:
        if enqueue(s, exchange, mass):
            return FAILED
        mass *= exchange.quiet
        exchange += 1
    if w.repeats:
        return 0
    if w.outcome != UNDECIDED:
        return record_walk(s, w.outcome, mass)
    if mass > 0:
        end = where_walk_ends(s)
        if end == NULL:
            return FAILED
        end[0] += mass
    return 0


cdef bint poll(Solver *s) noexcept nogil:
    """Whether the work is spent, or Ctrl-C was pressed."""
    s.next_poll = max(<int64_t> 0, s.memo.work_left - POLL_WORK)
    return s.memo.work_left < 0 or interrupted()


cdef inline int visit(Solver *s, int attackers, int defenders, double mass, bint new_round) noexcept nogil:
    """Send mass on from the place that the walk sets out from."""
    s.memo.work_left -= STEP_WORK
    if must_stop(s) or walk(&s.walk, s.memo, attackers, defenders):
        return FAILED
    return pass_on(s, mass, new_round)


cdef int place_states(Solver *s, int attackers, int defenders) noexcept nogil:
    cdef int side, state
    for side in range(2):
        state = defenders if side else attackers
        if table_of(&s.hand_off, side, state) == UNKNOWN:
            load(s.memo, 0, attackers)
            load(s.memo, 1, defenders)
            s.memo.work_left -= STEP_WORK
            if find_place(&s.hand_off, &s.memo.frame, side, state):
                return FAILED
        if table_of(&s.hand_off, side, state) == NOT_LINEAR:
            return False
    return True


cdef inline int is_linear(Solver *s, int attackers, int defenders) noexcept nogil:
    """True, false or FAILED."""
    cdef int least = min(table_of(&s.hand_off, 0, attackers), table_of(&s.hand_off, 1, defenders))
    return place_states(s, attackers, defenders) if least == UNKNOWN else least != NOT_LINEAR


cdef inline int drain(Solver *s, MassMatrix *matrix, int attacker_level, int defender_level) noexcept nogil:
    cdef int row = matrix.axes[0].levels[attacker_level] - 1, column
    cdef AxisSlot attackers, defenders
    cdef double mass
    start_walk(&s.walk, s.memo, matrix.round, matrix.op)
    cdef bint hands_off = s.hands_off and s.walk.may_repeat
    cdef int linear
    while row >= 0:
        attackers, column = member_at(matrix, 0, row)[0], matrix.axes[1].levels[defender_level] - 1
        while column >= 0:
            s.memo.work_left -= 15
            defenders, mass = member_at(matrix, 1, column)[0], mass_at(matrix, row, column)
            linear = is_linear(s, attackers.state, defenders.state) if hands_off and mass >= NEGLIGIBLE else 0
            if linear:
                if linear < 0 or hand_over(&s.hand_off, attackers.state, defenders.state, mass):
                    return FAILED
            elif mass >= NEGLIGIBLE:
                if visit(s, attackers.state, defenders.state, mass, s.walk.whole):
                    return FAILED
                if s.keeps_nodes:
                    if not reserve(&s.allowance, &s.nodes, s.node_count + 1, sizeof(Node)):
                        return FAILED
                    (<Node *> s.nodes.items)[s.node_count] = Node(matrix, attackers.state, defenders.state)
                    s.node_count += 1
            column = defenders.next_in_level - 1
        row = attackers.next_in_level - 1
    return 0


cdef int drain_level(Solver *s, int level) noexcept nogil:
    """Every state in which the attacker is at this level."""
    cdef MassStore *store = &s.store
    cdef MassMatrix *matrix
    cdef int at, defender_level, row = 0
    for at in range(store.count):
        row |= store.used[at].axes[0].levels[level]
    if not row:
        return 0
    s.memo.work_left -= 6 * store.top_levels[1] * <int64_t> store.count
    for defender_level in range(store.top_levels[1], -1, -1):
        at = 0
        while at < store.count:
            matrix = store.used[at]
            if matrix.axes[1].levels[defender_level] and matrix.axes[0].levels[level]:
                if drain(s, matrix, level, defender_level):
                    return FAILED
            while store.used[at] != matrix:  # draining may have opened matrices before this one
                at += 1
            at += 1
        if s.queued and empty_queue(s):
            return FAILED
    for at in range(0 if s.keeps_nodes else store.count):
        matrix = store.used[at]
        row = matrix.axes[0].levels[level] - 1
        while row >= 0:
            drop_row(store, matrix, row)
            row = member_at(matrix, 0, row).next_in_level - 1
    return -must_stop(s)


cdef bint is_worth_handing_off(const Solver *s, const int *start) noexcept nogil:
    cdef int cell, fewest = FEWEST_TO_HAND_OFF
    for cell in range(s.memo.tables.cells):
        if start[cell] and s.memo.schedule.special[cell]:
            fewest = FEWEST_WITH_SPECIALS
    return <int64_t> s.store.top_levels[0] * s.store.top_levels[1] >= fewest


cdef int push_mass(Solver *s, const int *starts, const double *weights, int count, int round, int op) noexcept nogil:
    cdef StateTables *memo = s.memo
    cdef const Tables *t = memo.tables
    cdef int states[2]
    cdef int at, side, level, attempt
    cdef double total = 0
    cdef Py_ssize_t size = t.ops * sizeof(Exchange) + 2 * t.pools * sizeof(int)
    if open_store(&s.store, memo, &s.allowance) or not reserve(&s.allowance, &s.scratch, size, 1):
        return FAILED
    s.walk.exchanges = <Exchange *> s.scratch.items
    for side in range(2):
        s.builders[side].memo, s.builders[side].side = memo, side
        s.builders[side].hits = <int *> (s.walk.exchanges + t.ops) + side * t.pools
    start_walk(&s.walk, memo, round, op)
    for attempt in range(2):  # a matrix is made for the highest level, so that is found first
        for at in range(count):
            memcpy(memo.frame.counts, starts + <Py_ssize_t> at * t.cells, t.cells * sizeof(int))
            for side in range(2):
                states[side] = state_of_frame(memo, side)
                if states[side] < 0:
                    return FAILED
                s.store.top_levels[side] = max(s.store.top_levels[side], info_of(memo, side, states[side]).level)
            if attempt and (visit(s, states[0], states[1], weights[at], True) or empty_queue(s)):
                return FAILED
            total += weights[at] * attempt
    s.hand_off.schedule, s.hand_off.allowance = &memo.schedule, &s.allowance
    s.hands_off &= count > 0 and memo.schedule.exchange >= 0 and (not s.goes_by_size or is_worth_handing_off(s, starts))
    for level in range(s.store.top_levels[0], -1, -1):
        if drain_level(s, level):
            return FAILED
    if finish(&s.hand_off, s.histogram, &memo.frame, &memo.work_left):
        return FAILED
    return 0 if total - TOLERANCE < s.histogram.total < total + TOLERANCE else FAILED


cdef void dispose(Solver *s) noexcept nogil:
    close_store(&s.store)
    close_hand_off(&s.hand_off)
    close_builder(&s.builders[0])
    close_builder(&s.builders[1])
    free(s.scratch.items)
    free(s.rows.items)
    free(s.weights.items)
    free(s.columns.items)
    free(s.slots.items)
    free(s.queue.items)
    free(s.nodes.items)


cdef int run(Solver *s, StateCache cache, Endings endings, list starts, int round, int op, int64_t work,
             int64_t memory) except -2:
    """Half of the memory is the cache's, and half is for the matrices."""
    cdef bytearray counts = bytearray(), weights = bytearray((len(starts) + 1) * sizeof(double))
    cdef int at, failed, count = len(starts)
    cdef int64_t share = min(memory, <int64_t> 1 << 31) // 2
    for at in range(count):
        state, (<double *> <char *> weights)[at] = starts[at]
        counts += cache.program.checked_counts(state)[:cache.memo.tables.cells * sizeof(int)]
    cdef const int *first = <int *> <char *> counts
    cdef const double *given = <double *> <char *> weights
    s.memo, s.histogram, s.next_poll = &cache.memo, &endings.histogram, max(<int64_t> 0, work - POLL_WORK)
    s.histogram.seldom_repeats = cache.memo.schedule.steady <= 2  # otherwise each round has its own
    s.memo.work_left, s.memo.allowance.bytes_left, s.allowance.bytes_left = work, share - cache.size, share
    with nogil:
        failed = push_mass(s, first, given, count, round, op)
    cache.size = share - s.memo.allowance.bytes_left
    raise_interruption()
    return failed


cdef dict keepers = {}  # the policies that keep a cache, and its size: the longest unused first
cdef int64_t kept = 0


cdef StateCache take_cache(PolicyProgram policy):
    global kept
    cdef StateCache cache = policy.cache
    policy.cache = None
    kept -= keepers.pop(policy, 0)
    return cache or StateCache(policy)


cdef int keep_cache(PolicyProgram policy, StateCache cache) except -1:
    global kept
    if cache.size <= MOST_BYTES_EACH and policy.cache is None:
        policy.cache, keepers[policy] = cache, cache.size
        kept += cache.size
    while kept > MOST_BYTES_IN_ALL:
        take_cache(next(iter(keepers)))
    return 0


def clear_state_caches():
    """Drop every cache that is kept between solves."""
    while keepers:
        take_cache(next(iter(keepers)))


def solve(PolicyProgram policy not None, list starts not None, int round, int op, RetreatOracle oracle, int64_t work,
          int64_t memory, hands_off=None):
    """The endings of a battle that begins in each of `starts`, given as (counts, chance).

    Return None if that takes more than about `work` multiplications or `memory` bytes. The linear solver finishes
    what has become linear if `hands_off`, which by default goes by the battle's size.
    """
    cdef Solver solver
    cdef Endings endings = Endings(policy.program)
    policy.check_place(round, op)
    memset(&solver, 0, sizeof(Solver))
    solver.walk.oracle = oracle_for(policy, oracle)
    solver.hands_off, solver.goes_by_size = hands_off is not False, hands_off is None
    cdef StateCache cache = take_cache(policy)
    try:
        if run(&solver, cache, endings, starts, round, op, work, memory):
            return None
    finally:
        dispose(&solver)
    endings.work = work - cache.memo.work_left
    keep_cache(policy, cache)
    return endings
