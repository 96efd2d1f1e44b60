"""The exact evaluator: it pushes probability mass through the states of a battle.

A side's level falls with every hit, so states are drained from the highest level down and each is visited once. The
only cycle, a round in which nobody hits, is divided out.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from grandfront.kernels.chart cimport (
    FAILED,
    Atlas,
    Chart,
    Traits,
    Volley,
    after,
    current,
    load,
    traits,
    volley_at,
    volley_of,
)
from grandfront.kernels.course cimport Counsel, Course, counsel_for, interrupted, raise_interruption, routed, run_op
from grandfront.kernels.endings cimport Endings, Ledger, record
from grandfront.kernels.field cimport Field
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
from grandfront.kernels.program cimport ALWAYS, ATTACKER_WINS, CHECK, SALVO, SHIFT, STALEMATE, UNDECIDED, Tables
from grandfront.kernels.spreads cimport Exchange, Spread, close_spread, suffer
from grandfront.kernels.store cimport Allowance, Vector, reserve
from grandfront.kernels.vectors cimport add_outer, block_end, block_start

cdef enum:
    STEP_WORK = 400         # an op on the field takes about as long as this many multiplications
    POLL_WORK = 100000000   # between looks for Ctrl-C
    KEPT_CHART = 2 << 20    # bytes; a larger chart is dropped after its solve
    KEPT_CHARTS = 48 << 20  # bytes in all

cdef double NEGLIGIBLE = 1e-16
cdef double TOLERANCE = 5e-10  # the most mass that may be dropped as negligible


# A round followed for as long as nobody hits.
cdef struct Walk:
    Exchange *exchanges
    int count
    double quiet   # the chance of getting to its end
    int outcome    # there, or UNDECIDED if it ends with the round
    int round
    int states[2]
    bint repeats   # it ends where it began

cdef struct Node:
    Plane *plane
    int row, column

cdef struct Solver:
    Atlas *atlas
    Ledger *ledger
    void *counsel
    Allowance allowance
    Planes planes
    Spread spreads[2]
    Walk walk
    Vector scratch, rows, weights
    int64_t next_poll
    bint surveys   # keep every plane, and list the nodes in the order drained
    Vector nodes
    Py_ssize_t node_count


cdef int run_on_field(Solver *s, int op) noexcept nogil:
    """For an op that needs both sides' counts. Return the outcome, UNDECIDED or FAILED."""
    cdef Atlas *atlas = s.atlas
    cdef int *states = s.walk.states
    cdef int side, outcome
    atlas.work_left -= STEP_WORK
    for side in range(2):
        load(atlas, side, states[side])
    atlas.field.round, atlas.field.op = s.walk.round, op
    outcome = run_op(&atlas.field, &atlas.conduct, s.counsel)
    if atlas.tables.op[op].kind != CHECK:
        for side in range(2):
            states[side] = current(atlas, side)
    return outcome


cdef int walk(Solver *s, int round, int op, int attackers, int defenders) noexcept nogil:
    """Follow the round from an op to the check that ends it; or, from that check, through the next round."""
    cdef Atlas *atlas = s.atlas
    cdef const Tables *t = atlas.tables
    cdef Walk *w = &s.walk
    cdef int *states = w.states
    cdef int last = t.ops - 1, side, kind, phase
    cdef bint whole = op == last
    cdef const Traits *first
    cdef const Traits *second
    cdef const Volley *volley
    cdef Exchange *exchange
    cdef bint fires
    w.count, w.quiet, w.outcome, w.round, w.repeats = 0, 1, UNDECIDED, round, False
    states[0], states[1] = attackers, defenders
    if not whole:
        op = routed(&atlas.conduct, round, op)
        if op == last:
            return 0
    while True:
        kind = t.op[op].kind
        if kind == SALVO:
            exchange, phase, fires = w.exchanges + w.count, min(w.round, t.steady), False
            for side in range(2):
                exchange.states[side] = states[side]
                exchange.volleys[side] = volley_of(atlas, side, states, op, phase)
                if exchange.volleys[side] < 0:
                    return FAILED
            for side in range(2):
                volley = volley_at(atlas, exchange.volleys[side])
                fires |= volley.bursts < volley.bursts_end
                w.quiet *= volley.quiet
                states[side] = volley.unhurt
            exchange.round, exchange.op = w.round, op
            w.count += fires
            if not w.quiet:
                return 0
            op = atlas.conduct.settles_at[op] - 1
        elif kind == SHIFT and t.test[t.op[op].test].kind == ALWAYS:
            for side in range(2):
                states[side] = after(atlas, side, states[side], op)
        else:
            first, second = traits(atlas, 0, states[0]), traits(atlas, 1, states[1])
            if not (kind == CHECK and first.present and second.present and first.menace & second.menace):
                w.outcome = run_on_field(s, op)
        if w.outcome == FAILED or states[0] < 0 or states[1] < 0:
            return FAILED
        if w.outcome == UNDECIDED and op == last:
            if w.round == t.last_round:
                w.outcome = STALEMATE
            w.round, op = w.round + 1, -1
        if w.outcome != UNDECIDED:
            return 0
        op = routed(&atlas.conduct, w.round, op + 1)
        if op == last:
            w.repeats = whole and w.round >= atlas.conduct.steady and states[0] == attackers and states[1] == defenders
            return 0


cdef inline int start_round(Solver *s, const Plane *plane, int row, int column) noexcept nogil:
    return walk(s, plane.round, plane.op, member_at(plane, 0, row).state, member_at(plane, 1, column).state)


cdef Plane *spread_both(Solver *s, const Exchange *exchange, int *unhurt, double *quiet) noexcept nogil:
    """Work out both sides' spreads, and the slot and chance of each side's taking no hit."""
    cdef Plane *plane = plane_at(&s.planes, exchange.round, s.atlas.conduct.settles_at[exchange.op])
    cdef int side
    if plane == NULL:
        return NULL
    for side in range(2):
        quiet[side] = volley_at(s.atlas, exchange.volleys[1 - side]).quiet
        unhurt[side] = slot_of(&s.planes, plane, side, volley_at(s.atlas, exchange.volleys[side]).unhurt)
        if unhurt[side] < 0 or suffer(&s.spreads[side], exchange, plane):
            return NULL
    return plane


cdef inline void add_rows(Solver *s, double **rows, const double *weights, int count) noexcept nogil:
    """Add multiples of the defender's spread: as a dense vector, unless its slots lie far apart."""
    cdef const Spread *columns = &s.spreads[1]
    cdef int at, row, slot, low = columns.room, high = 0
    for at in range(columns.count):
        low, high = min(low, columns.slots[at]), max(high, columns.slots[at] + 1)
    if low < high <= low + 6 * columns.count + 16:
        add_outer(rows, weights, count, columns.chances, block_start(low), block_end(high))
        s.atlas.work_left -= count * (high - low + 16)
        return
    s.atlas.work_left -= 6 * count * columns.count
    for row in range(count):
        for at in range(columns.count):
            slot = columns.slots[at]
            rows[row][slot] += weights[row] * columns.chances[slot]


cdef int deposit_hits(Solver *s, const Exchange *exchange, double mass) noexcept nogil:
    """Deposit every result of a salvo but the one with no hits."""
    cdef Spread *attackers = &s.spreads[0]
    cdef Spread *defenders = &s.spreads[1]
    cdef int unhurt[2]
    cdef double quiet[2]
    cdef Plane *plane = spread_both(s, exchange, unhurt, quiet)
    cdef int at, slot, count = 0
    if plane == NULL or (attackers.room > s.rows.room and not (
        reserve(&s.allowance, &s.rows, attackers.room, sizeof(double *))
        and reserve(&s.allowance, &s.weights, attackers.room, sizeof(double))
    )):
        return FAILED
    cdef double **rows = <double **> s.rows.items
    cdef double *weights = <double *> s.weights.items
    cdef double *row
    for at in range(attackers.count):
        slot = attackers.slots[at]
        weights[count] = mass * attackers.chances[slot]
        attackers.chances[slot] = 0
        if weights[count] >= NEGLIGIBLE / 100:
            row = rows[count] = row_at(&s.planes, plane, slot)
            if row == NULL:
                return FAILED
            row[unhurt[1]] += weights[count] * quiet[1]
            count += 1
    if quiet[0] and defenders.count:
        weights[count], rows[count] = mass * quiet[0], row_at(&s.planes, plane, unhurt[0])
        if rows[count] == NULL:
            return FAILED
        count += 1
    add_rows(s, rows, weights, count)
    for at in range(defenders.count):
        defenders.chances[defenders.slots[at]] = 0
    s.atlas.work_left -= STEP_WORK + 12 * attackers.count
    return 0


cdef double *where_walk_ends(Solver *s) noexcept nogil:
    cdef Plane *plane = plane_at(&s.planes, s.walk.round, s.atlas.tables.ops - 1)
    cdef int row = slot_of(&s.planes, plane, 0, s.walk.states[0]) if plane else FAILED
    cdef int column = slot_of(&s.planes, plane, 1, s.walk.states[1]) if row >= 0 else FAILED
    cdef double *masses = row_at(&s.planes, plane, row) if column >= 0 else NULL
    return masses + column if masses else NULL


cdef int pass_on(Solver *s, double mass, bint new_round) noexcept nogil:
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
        if deposit_hits(s, w.exchanges + at, mass):
            return FAILED
        for side in range(2):
            mass *= volley_at(s.atlas, w.exchanges[at].volleys[side]).quiet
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


cdef inline bint must_stop(Solver *s) noexcept nogil:
    if s.atlas.work_left >= s.next_poll:
        return False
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
                if must_stop(s) or start_round(s, plane, row, column):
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
        s.spreads[side].atlas, s.spreads[side].planes, s.spreads[side].side = atlas, &s.planes, side
        s.spreads[side].hits = <int *> (s.walk.exchanges + t.ops) + side * t.pools
    for attempt in range(2):  # a plane is made for the highest level, so that is found first
        for at in range(count):
            memcpy(atlas.field.counts, starts + <Py_ssize_t> at * t.cells, t.cells * sizeof(int))
            for side in range(2):
                states[side] = current(atlas, side)
                if states[side] < 0:
                    return FAILED
                s.planes.top_levels[side] = max(s.planes.top_levels[side], traits(atlas, side, states[side]).level)
            if attempt and (walk(s, round, op, states[0], states[1]) or pass_on(s, weights[at], True)):
                return FAILED
            total += weights[at] * attempt
    for level in range(s.planes.top_levels[0], -1, -1):
        if drain_level(s, level):
            return FAILED
    return 0 if total - TOLERANCE < s.ledger.total < total + TOLERANCE else FAILED


cdef double worth_of_hits(Solver *s, const Exchange *exchange) noexcept nogil:
    """`deposit_hits` in reverse, once the planes hold chances of winning."""
    cdef Spread *attackers = &s.spreads[0]
    cdef Spread *defenders = &s.spreads[1]
    cdef int unhurt[2]
    cdef double quiet[2]
    cdef Plane *plane = spread_both(s, exchange, unhurt, quiet)
    cdef int at, other, row
    cdef double worth = 0, across
    if plane == NULL:
        return FAILED
    for at in range(attackers.count + 1):
        row = attackers.slots[at] if at < attackers.count else unhurt[0]
        across = 0
        for other in range(defenders.count):
            across += defenders.chances[defenders.slots[other]] * mass_at(plane, row, defenders.slots[other])
        if at < attackers.count:
            worth += attackers.chances[row] * (across + quiet[1] * mass_at(plane, row, unhurt[1]))
            attackers.chances[row] = 0
        else:
            worth += quiet[0] * across
    for at in range(defenders.count):
        defenders.chances[defenders.slots[at]] = 0
    s.atlas.work_left -= STEP_WORK + 6 * attackers.count * <int64_t> defenders.count
    return worth


cdef double worth_of_walk(Solver *s) noexcept nogil:
    cdef Walk *w = &s.walk
    cdef double worth = 0, reach = 1, part
    cdef double *end
    cdef int at, side
    for at in range(w.count):
        part = worth_of_hits(s, w.exchanges + at)
        if part < 0:
            return FAILED
        worth += reach * part
        for side in range(2):
            reach *= volley_at(s.atlas, w.exchanges[at].volleys[side]).quiet
    if w.repeats:
        return worth / (1 - reach) if reach < 1 else 0
    if w.outcome != UNDECIDED or not reach:
        return worth + reach * (w.outcome == ATTACKER_WINS)
    end = where_walk_ends(s)
    return worth + reach * end[0] if end else FAILED


cdef int pull_worth(Solver *s) noexcept nogil:
    """Replace the mass of each node by the chance of winning from it, last drained first."""
    cdef Py_ssize_t at
    cdef int row
    cdef Node node
    cdef double worth
    cdef double *worths
    for at in range(s.planes.count):
        for row in range(s.planes.used[at].axes[0].count):
            drop_row(&s.planes, s.planes.used[at], row)
    for at in range(s.node_count - 1, -1, -1):
        node = (<Node *> s.nodes.items)[at]
        worth = FAILED if must_stop(s) or start_round(s, node.plane, node.row, node.column) else worth_of_walk(s)
        worths = row_at(&s.planes, node.plane, node.row)
        if worth < 0 or worths == NULL:
            return FAILED
        worths[node.column] = worth
    return 0


cdef void dispose(Solver *s) noexcept nogil:
    close_planes(&s.planes)
    close_spread(&s.spreads[0])
    close_spread(&s.spreads[1])
    free(s.scratch.items)
    free(s.rows.items)
    free(s.weights.items)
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
    s.atlas.work_left, s.atlas.allowance.bytes_left, s.allowance.bytes_left = work, share - chart.size, share
    with nogil:
        failed = push_mass(s, first, given, count, round, op) or (s.surveys and pull_worth(s))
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


@cython.final
cdef class Survey(Counsel):
    """The exact chance of winning from every position of a battle that is fought out. Of no use unless `complete`."""

    cdef Chart chart
    cdef Solver solver
    cdef readonly bint complete

    def __cinit__(self, Course fought_out not None, double least, list starts not None, int round, int op,
                  int64_t work, int64_t memory):
        fought_out.check_place(round, op)
        self.prepare(fought_out, least)
        self.chart, self.solver.surveys = Chart(fought_out), True
        self.complete = not run(&self.solver, self.chart, Endings(self.program), starts, round, op, work, memory)
        # Questions are charged to whoever asks them, and add little to a chart that has met every state.
        self.chart.atlas.work_left = <int64_t> 1 << 60
        self.chart.atlas.allowance.bytes_left += memory // 8
        self.solver.allowance.bytes_left += memory // 8

    def __dealloc__(self):
        dispose(&self.solver)

    cdef double chance(self, const Field *field) noexcept nogil:
        cdef Solver *s = &self.solver
        cdef int states[2]
        cdef int side
        memcpy(s.atlas.field.counts, field.counts, field.tables.cells * sizeof(int))
        for side in range(2):
            states[side] = current(s.atlas, side) if self.complete else FAILED
            if states[side] < 0 or traits(s.atlas, side, states[side]).level > s.planes.top_levels[side]:
                return FAILED
        return FAILED if walk(s, field.round, field.op + 1, states[0], states[1]) else worth_of_walk(s)
