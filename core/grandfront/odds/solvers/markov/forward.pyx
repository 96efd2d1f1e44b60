"""The exact evaluator: it pushes probability mass through the states of a battle.

A side's level falls with every hit, so states are drained from the highest level down and each is visited once. The
only cycle, a round in which nobody hits, is divided out.
"""

from libc.stdint cimport int64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from grandfront.kernels.battle.program cimport STALEMATE, UNDECIDED, Tables
from grandfront.kernels.support.containers cimport reserve
from grandfront.kernels.support.simd cimport add_outer, block_end, block_start
from grandfront.odds.solvers.markov.mass cimport (
    Member,
    Plane,
    Planes,
    close_planes,
    covered,
    drop_row,
    mass_at,
    member_at,
    open_planes,
    plane_after,
    plane_at,
    row_of,
    slot_of,
)
from grandfront.odds.solvers.markov.round_walk cimport STEP_WORK, Walk, set_out, walk
from grandfront.odds.solvers.markov.states cimport FAILED, Atlas, Chance, Chart, current, load, traits
from grandfront.odds.solvers.markov.transitions cimport LANES, Exchange, close_spread, suffer
from grandfront.odds.solvers.outcomes cimport Endings, record
from grandfront.odds.solvers.policy cimport Counsel, Course, counsel_for, interrupted, raise_interruption

cdef enum:
    POLL_WORK = 100000000   # between looks for Ctrl-C
    KEPT_CHART = 4 << 20    # bytes; a larger chart is dropped after its solve
    KEPT_CHARTS = 48 << 20  # bytes in all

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


cdef int deposit_widely(Solver *s, Plane *plane, const Chance *rows, int row_count, const Chance *columns,
                        int column_count, double mass) noexcept nogil:
    """Add multiples of the defender's spread to the rows: as a vector, unless it is sparse."""
    if make_room(s, row_count, plane.axes[1].count + column_count):
        return FAILED
    cdef int *slots = <int *> s.slots.items
    cdef double **targets = <double **> s.rows.items
    cdef double *weights = <double *> s.weights.items
    cdef double *dense = <double *> s.columns.items
    cdef int first = columns[0].chance == 0, low = 1 << 30, high = 0, count = 0, at, slot, row
    for at in range(first, column_count):
        slot = slots[at] = slot_of(&s.planes, plane, 1, columns[at].state)
        low, high = min(low, slot), max(high, slot + 1)
    if low < 0:
        return FAILED
    for at in range(1, row_count):
        weights[count] = mass * rows[at].chance
        if weights[count] >= FAINT:
            targets[count] = row_of(&s.planes, plane, rows[at].state)
            if targets[count] == NULL:
                return FAILED
            count += 1
    cdef double untouched = 0
    cdef double *no_hits = &untouched
    if rows[0].chance > 0:
        targets[count], weights[count] = row_of(&s.planes, plane, rows[0].state), mass * rows[0].chance
        if targets[count] == NULL:
            return FAILED
        no_hits = no_hits if first else targets[count] + slots[0]
        untouched, count = no_hits[0], count + 1
    if high - low <= 6 * column_count + 32:
        for at in range(first, column_count):
            dense[slots[at]] = columns[at].chance
        add_outer(targets, weights, count, dense, block_start(low), block_end(high))
        s.atlas.work_left -= count * (high - low + 32) + 16 * column_count
    else:
        for row in range(count):
            for at in range(first, column_count):
                targets[row][slots[at]] += weights[row] * columns[at].chance
        s.atlas.work_left -= (6 * count + 16) * (column_count + 3)
    no_hits[0] = untouched  # cheaper than leaving it out of the product
    return 0


cdef inline int deposit(Solver *s, const Exchange *exchange, double mass) noexcept nogil:
    """Deposit every result of a salvo but the one with no hits."""
    cdef int row_count = 0, column_count = 0, lane, _
    cdef const Chance *rows = suffer(&s.spreads[0], s.atlas, exchange, 0, &row_count)
    cdef const Chance *columns = suffer(&s.spreads[1], s.atlas, exchange, 1, &column_count)
    cdef Plane *plane = plane_after(&s.planes, exchange.round, exchange.op) if rows and columns else NULL
    if plane == NULL:
        return FAILED
    s.atlas.work_left -= STEP_WORK + 24 * row_count
    if column_count > LANES:
        return deposit_widely(s, plane, rows, row_count, columns, column_count, mass)
    # Most spreads are this short. A loop of fixed length keeps them in registers.
    cdef size_t slots[LANES]
    cdef double chances[LANES]
    cdef int slot
    for lane in range(LANES):
        slot = slot_of(&s.planes, plane, 1, columns[lane].state)
        if slot < 0:
            return FAILED
        slots[lane], chances[lane] = <unsigned int> slot, mass * columns[lane].chance
    cdef double *row = row_of(&s.planes, plane, rows.state)
    cdef double weight = rows.chance
    if row == NULL:
        return FAILED
    for lane in range(1, LANES):
        row[slots[lane]] += weight * chances[lane]
    for _ in range(1, row_count):
        rows += 1
        row, weight = row_of(&s.planes, plane, rows.state), rows.chance
        if row == NULL:
            return FAILED
        for lane in range(LANES):
            row[slots[lane]] += weight * chances[lane]
    return 0


cdef inline int enqueue(Solver *s, const Exchange *exchange, double mass) noexcept nogil:
    """Hits lead to lower levels, so they can wait; and walks from two points of one round often meet in a salvo."""
    cdef int *hint = s.hints + ((exchange.keys[0] * 31 + exchange.keys[1]) * 0x9e3779b97f4a7c15ULL >> 40) % QUEUE_HINTS
    cdef Queued *like = <Queued *> s.queue.items + hint[0]
    cdef int steady = s.atlas.conduct.steady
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
    cdef Plane *plane = covered(&s.planes, plane_at(&s.planes, s.walk.round, s.atlas.tables.ops - 1))
    cdef int column = slot_of(&s.planes, plane, 1, s.walk.states[1]) if plane else FAILED
    cdef double *masses = row_of(&s.planes, plane, s.walk.states[0]) if column >= 0 else NULL
    return masses + column if masses else NULL


cdef int record_walk(Solver *s, int outcome, double mass) noexcept nogil:
    load(s.atlas, 0, s.walk.states[0])
    load(s.atlas, 1, s.walk.states[1])
    s.atlas.work_left -= STEP_WORK
    return record(s.ledger, &s.atlas.frame, outcome, mass) if mass else 0


cdef inline int pass_on(Solver *s, double mass, bint new_round) noexcept nogil:
    """Send mass along the walk."""
    cdef Walk *w = &s.walk
    cdef const Exchange *exchange = w.exchanges
    cdef double *end
    if w.repeats:
        if w.quiet >= 1:
            s.ledger.rounds += mass * (exchange != w.end)
            return record_walk(s, STALEMATE, mass)
        mass /= 1 - w.quiet
    if new_round and exchange != w.end:
        s.ledger.rounds += mass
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


cdef bint look_up(Solver *s) noexcept nogil:
    """Whether the work is spent, or Ctrl-C was pressed."""
    s.next_poll = max(<int64_t> 0, s.atlas.work_left - POLL_WORK)
    return s.atlas.work_left < 0 or interrupted()


cdef inline int visit(Solver *s, int attackers, int defenders, double mass, bint new_round) noexcept nogil:
    """Send mass on from the place that the walk sets out from."""
    s.atlas.work_left -= STEP_WORK
    if must_stop(s) or walk(&s.walk, s.atlas, attackers, defenders):
        return FAILED
    return pass_on(s, mass, new_round)


cdef inline int drain(Solver *s, Plane *plane, int attacker_level, int defender_level) noexcept nogil:
    cdef int row = plane.axes[0].levels[attacker_level] - 1, column
    cdef Member attackers, defenders
    cdef double mass
    set_out(&s.walk, s.atlas, plane.round, plane.op)
    while row >= 0:
        attackers, column = member_at(plane, 0, row)[0], plane.axes[1].levels[defender_level] - 1
        while column >= 0:
            s.atlas.work_left -= 15
            defenders, mass = member_at(plane, 1, column)[0], mass_at(plane, row, column)
            if mass >= NEGLIGIBLE:
                if visit(s, attackers.state, defenders.state, mass, s.walk.whole):
                    return FAILED
                if s.surveys:
                    if not reserve(&s.allowance, &s.nodes, s.node_count + 1, sizeof(Node)):
                        return FAILED
                    (<Node *> s.nodes.items)[s.node_count] = Node(plane, attackers.state, defenders.state)
                    s.node_count += 1
            column = defenders.next_in_level - 1
        row = attackers.next_in_level - 1
    return 0


cdef int drain_level(Solver *s, int level) noexcept nogil:
    """Every state in which the attacker is at this level."""
    cdef Planes *planes = &s.planes
    cdef Plane *plane
    cdef int at, defender_level, row = 0
    for at in range(planes.count):
        row |= planes.used[at].axes[0].levels[level]
    if not row:
        return 0
    s.atlas.work_left -= 6 * planes.top_levels[1] * <int64_t> planes.count
    for defender_level in range(planes.top_levels[1], -1, -1):
        at = 0
        while at < planes.count:
            plane = planes.used[at]
            if plane.axes[1].levels[defender_level] and plane.axes[0].levels[level]:
                if drain(s, plane, level, defender_level):
                    return FAILED
            while planes.used[at] != plane:  # draining may have opened planes before this one
                at += 1
            at += 1
        if s.queued and empty_queue(s):
            return FAILED
    for at in range(0 if s.surveys else planes.count):
        plane = planes.used[at]
        row = plane.axes[0].levels[level] - 1
        while row >= 0:
            drop_row(planes, plane, row)
            row = member_at(plane, 0, row).next_in_level - 1
    return -must_stop(s)


cdef int push_mass(Solver *s, const int *starts, const double *weights, int count, int round, int op) noexcept nogil:
    cdef Atlas *atlas = s.atlas
    cdef const Tables *t = atlas.tables
    cdef int states[2]
    cdef int at, side, level, attempt
    cdef double total = 0
    cdef Py_ssize_t size = t.ops * sizeof(Exchange) + 2 * t.pools * sizeof(int)
    if open_planes(&s.planes, atlas, &s.allowance) or not reserve(&s.allowance, &s.scratch, size, 1):
        return FAILED
    s.walk.exchanges = <Exchange *> s.scratch.items
    for side in range(2):
        s.spreads[side].atlas, s.spreads[side].side = atlas, side
        s.spreads[side].hits = <int *> (s.walk.exchanges + t.ops) + side * t.pools
    set_out(&s.walk, atlas, round, op)
    for attempt in range(2):  # a plane is made for the highest level, so that is found first
        for at in range(count):
            memcpy(atlas.frame.counts, starts + <Py_ssize_t> at * t.cells, t.cells * sizeof(int))
            for side in range(2):
                states[side] = current(atlas, side)
                if states[side] < 0:
                    return FAILED
                s.planes.top_levels[side] = max(s.planes.top_levels[side], traits(atlas, side, states[side]).level)
            if attempt and (visit(s, states[0], states[1], weights[at], True) or empty_queue(s)):
                return FAILED
            total += weights[at] * attempt
    for level in range(s.planes.top_levels[0], -1, -1):
        if drain_level(s, level):
            return FAILED
    return 0 if total - TOLERANCE < s.ledger.total < total + TOLERANCE else FAILED


cdef void dispose(Solver *s) noexcept nogil:
    close_planes(&s.planes)
    close_spread(&s.spreads[0])
    close_spread(&s.spreads[1])
    free(s.scratch.items)
    free(s.rows.items)
    free(s.weights.items)
    free(s.columns.items)
    free(s.slots.items)
    free(s.queue.items)
    free(s.nodes.items)


cdef int run(Solver *s, Chart chart, Endings endings, list starts, int round, int op, int64_t work,
             int64_t memory) except -2:
    """Half of the memory is the chart's, and half is for the planes."""
    cdef bytearray counts = bytearray(), weights = bytearray((len(starts) + 1) * sizeof(double))
    cdef int at, failed, count = len(starts)
    cdef int64_t share = min(memory, <int64_t> 1 << 31) // 2
    for at in range(count):
        state, (<double *> <char *> weights)[at] = starts[at]
        counts += chart.program.checked_counts(state)[:chart.atlas.tables.cells * sizeof(int)]
    cdef const int *first = <int *> <char *> counts
    cdef const double *given = <double *> <char *> weights
    s.atlas, s.ledger, s.next_poll = &chart.atlas, &endings.ledger, max(<int64_t> 0, work - POLL_WORK)
    s.ledger.seldom_alike = chart.atlas.conduct.steady <= 2  # otherwise each round has its own
    s.atlas.work_left, s.atlas.allowance.bytes_left, s.allowance.bytes_left = work, share - chart.size, share
    with nogil:
        failed = push_mass(s, first, given, count, round, op)
    chart.size = share - s.atlas.allowance.bytes_left
    raise_interruption()
    return failed


cdef dict keepers = {}  # the courses that keep a chart, and its size: the longest unused first
cdef int64_t kept = 0


cdef Chart take_chart(Course course):
    global kept
    cdef Chart chart = course.chart
    course.chart = None
    kept -= keepers.pop(course, 0)
    return chart or Chart(course)


cdef int keep_chart(Course course, Chart chart) except -1:
    global kept
    if chart.size <= KEPT_CHART and course.chart is None:
        course.chart, keepers[course] = chart, chart.size
        kept += chart.size
    while kept > KEPT_CHARTS:
        take_chart(next(iter(keepers)))
    return 0


def forget_charts():
    """Drop every chart that is kept between solves."""
    while keepers:
        take_chart(next(iter(keepers)))


def solve(Course course not None, list starts not None, int round, int op, Counsel counsel, int64_t work,
          int64_t memory):
    """The endings of a battle that begins in each of `starts`, given as (counts, chance).

    Return None if that takes more than about `work` multiplications or `memory` bytes.
    """
    cdef Solver solver
    cdef Endings endings = Endings(course.program)
    course.check_place(round, op)
    memset(&solver, 0, sizeof(Solver))
    solver.walk.counsel = counsel_for(course, counsel)
    cdef Chart chart = take_chart(course)
    try:
        if run(&solver, chart, endings, starts, round, op, work, memory):
            return None
    finally:
        dispose(&solver)
    endings.work = work - chart.atlas.work_left
    keep_chart(course, chart)
    return endings
