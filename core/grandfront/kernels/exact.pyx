"""The exact evaluator: it pushes probability mass through the states of a battle.

A side's level falls with every hit, so states are drained from the highest level down and each is visited once. The
only cycle, a round in which nobody hits, is divided out.
"""

from libc.stdint cimport int64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from grandfront.kernels.chart cimport FAILED, Atlas, Chance, Chart, current, load, traits, volley_at
from grandfront.kernels.course cimport Counsel, Course, counsel_for, interrupted, raise_interruption
from grandfront.kernels.endings cimport Endings, record
from grandfront.kernels.planes cimport (
    Plane,
    Planes,
    close_planes,
    drop_row,
    mass_at,
    member_at,
    open_planes,
    plane_at,
    row_at,
    slot_of,
)
from grandfront.kernels.program cimport STALEMATE, UNDECIDED, Tables
from grandfront.kernels.spreads cimport Exchange, close_spread
from grandfront.kernels.store cimport reserve
from grandfront.kernels.vectors cimport add_outer, block_end, block_start
from grandfront.kernels.walks cimport STEP_WORK, Walk, walk

cdef enum:
    POLL_WORK = 100000000   # between looks for Ctrl-C
    KEPT_CHART = 4 << 20    # bytes; a larger chart is dropped after its solve
    KEPT_CHARTS = 48 << 20  # bytes in all

cdef double NEGLIGIBLE = 1e-16
cdef double TOLERANCE = 5e-10  # the solve fails if more than this is dropped in all

cdef struct Queued:
    Exchange exchange
    double mass
    int like  # the last one before it with the same attacker's volley, + 1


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


cdef inline void add_rows(Solver *s, int count, int low, int high, double quiet) noexcept nogil:
    """Add multiples of the defender's spread, whose last slot is the unhurt one: as a vector, unless it is sparse."""
    cdef double **rows = <double **> s.rows.items
    cdef const double *weights = <double *> s.weights.items
    cdef double *dense = <double *> s.columns.items
    cdef const int *slots = <int *> s.slots.items
    cdef const Chance *results = s.spreads[1].results
    cdef int at, row, columns = s.spreads[1].count
    if high - low <= 6 * columns + 32:
        for at in range(columns):
            dense[slots[at]] = results[at].chance
        if quiet:
            dense[slots[columns]] += quiet
        add_outer(rows, weights, count, dense, block_start(low), block_end(high))
        s.atlas.work_left -= count * (high - low + 16)
        return
    s.atlas.work_left -= 6 * count * columns
    for row in range(count):
        rows[row][slots[columns]] += weights[row] * quiet
        for at in range(columns):
            rows[row][slots[at]] += weights[row] * results[at].chance


cdef int deposit_hits(Solver *s, const Exchange *exchange, double mass) noexcept nogil:
    """Deposit every result of a salvo but the one with no hits."""
    cdef Planes *planes = &s.planes
    cdef Plane *plane = spread_both(s, exchange)
    cdef int hurt_rows = s.spreads[0].count, hurt_columns = s.spreads[1].count
    if plane == NULL or make_room(s, hurt_rows + 1, plane.axes[1].count + hurt_columns + 1):
        return FAILED
    cdef const Chance *results = s.spreads[1].results
    cdef int *slots = <int *> s.slots.items
    cdef int unhurt = slot_of(planes, plane, 1, unhurt_of(s, exchange, 1)), at, slot, count = 0
    cdef double quiet = quiet_of(s, exchange, 1), weight = mass * quiet_of(s, exchange, 0), untouched = 0
    cdef int low = unhurt if quiet else 1 << 30, high = unhurt + 1 if quiet else 0
    slots[hurt_columns] = unhurt
    for at in range(hurt_columns):
        slot = slots[at] = slot_of(planes, plane, 1, results[at].state)
        low, high = min(low, slot), max(high, slot + 1)
    if low < 0 or unhurt < 0:
        return FAILED
    cdef double **rows = <double **> s.rows.items
    cdef double *weights = <double *> s.weights.items
    cdef double *row
    cdef double *no_hits = &untouched
    if weight and hurt_columns:
        row = row_at(planes, plane, slot_of(planes, plane, 0, unhurt_of(s, exchange, 0)))
        if row == NULL:
            return FAILED
        rows[0], weights[0], count, no_hits, untouched = row, weight, 1, row + unhurt, row[unhurt]
    results = s.spreads[0].results
    for at in range(hurt_rows):
        weight = mass * results[at].chance
        if weight >= NEGLIGIBLE / 100:
            row = row_at(planes, plane, slot_of(planes, plane, 0, results[at].state))
            if row == NULL:
                return FAILED
            rows[count], weights[count] = row, weight
            count += 1
    if low < high:
        add_rows(s, count, low, high, quiet)
    no_hits[0] = untouched  # cheaper than leaving it out of the product
    s.atlas.work_left -= STEP_WORK + 16 * (hurt_rows + hurt_columns)
    return 0


cdef inline int queue_hits(Solver *s, const Exchange *exchange, double mass) noexcept nogil:
    """Hits lead to lower levels, so they can wait; and walks from two points of one round often meet in a salvo."""
    cdef int *mark = &volley_at(s.atlas, exchange.volleys[0]).queued
    cdef Queued *queue = <Queued *> s.queue.items
    cdef int like = mark[0], steady = s.atlas.conduct.steady, at
    if like > s.queued or (like and queue[like - 1].exchange.volleys[0] != exchange.volleys[0]):
        like = 0
    at = like
    while at:
        if queue[at - 1].exchange.volleys[1] == exchange.volleys[1] and (
            min(queue[at - 1].exchange.round, steady) == min(exchange.round, steady)
        ):
            queue[at - 1].mass += mass
            return 0
        at = queue[at - 1].like
    if s.queued == s.queue.room and not reserve(&s.allowance, &s.queue, s.queued + 1, sizeof(Queued)):
        return FAILED
    queue = <Queued *> s.queue.items + s.queued
    queue.exchange, queue.mass, queue.like = exchange[0], mass, like
    s.queued = mark[0] = s.queued + 1
    return 0


cdef int empty_queue(Solver *s) noexcept nogil:
    cdef const Queued *queue = <Queued *> s.queue.items
    cdef int at
    for at in range(s.queued):
        if must_stop(s) or deposit_hits(s, &queue[at].exchange, queue[at].mass):
            return FAILED
    s.queued = 0
    return 0


cdef double *where_walk_ends(Solver *s) noexcept nogil:
    cdef Plane *plane = plane_at(&s.planes, s.walk.round, s.atlas.tables.ops - 1)
    cdef int row = slot_of(&s.planes, plane, 0, s.walk.states[0]) if plane else FAILED
    cdef int column = slot_of(&s.planes, plane, 1, s.walk.states[1]) if row >= 0 else FAILED
    cdef double *masses = row_at(&s.planes, plane, row) if column >= 0 else NULL
    return masses + column if masses else NULL


cdef inline int pass_on(Solver *s, double mass, bint new_round) noexcept nogil:
    """Send mass along the walk."""
    cdef Walk *w = &s.walk
    cdef int at, side, outcome = w.outcome
    cdef double *end
    if w.repeats and w.quiet >= 1:
        outcome = STALEMATE
    elif w.repeats:
        mass /= 1 - w.quiet
    if new_round and w.count:
        s.ledger.rounds += mass
    for at in range(w.count):
        if queue_hits(s, w.exchanges + at, mass):
            return FAILED
        mass *= quiet_of(s, w.exchanges + at, 0) * quiet_of(s, w.exchanges + at, 1)
    if outcome != UNDECIDED:
        for side in range(2):
            load(s.atlas, side, w.states[side])
        s.atlas.work_left -= STEP_WORK
        return record(s.ledger, &s.atlas.field, outcome, mass) if mass else 0
    if mass and not w.repeats:
        end = where_walk_ends(s)
        if end == NULL:
            return FAILED
        end[0] += mass
    return 0


cdef bint look_up(Solver *s) noexcept nogil:
    """Whether the work is spent, or Ctrl-C was pressed."""
    s.next_poll = max(<int64_t> 0, s.atlas.work_left - POLL_WORK)
    return s.atlas.work_left < 0 or interrupted()


cdef inline int drain(Solver *s, Plane *plane, int attacker_level, int defender_level) noexcept nogil:
    cdef int row = plane.axes[0].levels[attacker_level] - 1, column
    cdef double mass
    while row >= 0:
        column = plane.axes[1].levels[defender_level] - 1
        while column >= 0:
            s.atlas.work_left -= 15
            mass = mass_at(plane, row, column)
            if mass >= NEGLIGIBLE:
                s.atlas.work_left -= STEP_WORK
                if must_stop(s) or walk_from(s, plane, row, column):
                    return FAILED
                if pass_on(s, mass, plane.op == s.atlas.tables.ops - 1):
                    return FAILED
                if s.surveys:
                    if not reserve(&s.allowance, &s.nodes, s.node_count + 1, sizeof(Node)):
                        return FAILED
                    (<Node *> s.nodes.items)[s.node_count] = Node(plane, row, column)
                    s.node_count += 1
            column = member_at(plane, 1, column).next_in_level - 1
        row = member_at(plane, 0, row).next_in_level - 1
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
            if plane.axes[1].levels[defender_level] and drain(s, plane, level, defender_level):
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
    for attempt in range(2):  # a plane is made for the highest level, so that is found first
        for at in range(count):
            memcpy(atlas.field.counts, starts + <Py_ssize_t> at * t.cells, t.cells * sizeof(int))
            for side in range(2):
                states[side] = current(atlas, side)
                if states[side] < 0:
                    return FAILED
                s.planes.top_levels[side] = max(s.planes.top_levels[side], traits(atlas, side, states[side]).level)
            if attempt and (
                walk(&s.walk, atlas, s.counsel, round, op, states[0], states[1])
                or pass_on(s, weights[at], True)
                or empty_queue(s)
            ):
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
    solver.counsel = counsel_for(course, counsel)
    cdef Chart chart = take_chart(course)
    try:
        if run(&solver, chart, endings, starts, round, op, work, memory):
            return None
    finally:
        dispose(&solver)
    endings.work = work - chart.atlas.work_left
    keep_chart(course, chart)
    return endings
