"""The exact chance of winning from every position of a battle: a solve, and then its nodes again in reverse."""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from grandfront.kernels.chart cimport FAILED, Chance, Chart, current, traits
from grandfront.kernels.course cimport Counsel, Course, raise_interruption
from grandfront.kernels.endings cimport Endings
from grandfront.kernels.exact cimport (
    Node,
    Solver,
    dispose,
    must_stop,
    quiet_of,
    run,
    spread_both,
    unhurt_of,
    walk_from,
    where_walk_ends,
)
from grandfront.kernels.field cimport Field
from grandfront.kernels.planes cimport Plane, drop_row, mass_at, row_at, slot_of
from grandfront.kernels.program cimport ATTACKER_WINS, UNDECIDED
from grandfront.kernels.spreads cimport Exchange
from grandfront.kernels.store cimport reserve
from grandfront.kernels.walks cimport STEP_WORK, Walk, walk


cdef double worth_of_hits(Solver *s, const Exchange *exchange) noexcept nogil:
    """The chance of a hit in a salvo and then of a win, once the planes hold chances of winning."""
    cdef Plane *plane = spread_both(s, exchange)
    cdef int rows = s.spreads[0].count, columns = s.spreads[1].count, at, other, row, state
    cdef int *slots = <int *> reserve(&s.allowance, &s.slots, columns + 1, sizeof(int))
    cdef const Chance *results = s.spreads[1].results
    cdef double worth = 0, across
    if plane == NULL or slots == NULL:
        return FAILED
    for at in range(columns + 1):
        slots[at] = slot_of(&s.planes, plane, 1, results[at].state if at < columns else unhurt_of(s, exchange, 1))
        if slots[at] < 0:
            return FAILED
    for at in range(rows + 1):
        state = s.spreads[0].results[at].state if at < rows else unhurt_of(s, exchange, 0)
        row, across = slot_of(&s.planes, plane, 0, state), 0
        if row < 0:
            return FAILED
        for other in range(columns):
            across += results[other].chance * mass_at(plane, row, slots[other])
        if at < rows:
            across += quiet_of(s, exchange, 1) * mass_at(plane, row, slots[columns])
        worth += across * (s.spreads[0].results[at].chance if at < rows else quiet_of(s, exchange, 0))
    s.atlas.work_left -= STEP_WORK + 6 * rows * <int64_t> columns
    return worth


cdef double worth_of_walk(Solver *s) noexcept nogil:
    cdef Walk *w = &s.walk
    cdef double worth = 0, reach = 1, part
    cdef double *end
    cdef int at
    for at in range(w.count):
        part = worth_of_hits(s, w.exchanges + at)
        if part < 0:
            return FAILED
        worth += reach * part
        reach *= quiet_of(s, w.exchanges + at, 0) * quiet_of(s, w.exchanges + at, 1)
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
        worth = FAILED if must_stop(s) or walk_from(s, node.plane, node.row, node.column) else worth_of_walk(s)
        worths = row_at(&s.planes, node.plane, node.row)
        if worth < 0 or worths == NULL:
            return FAILED
        worths[node.column] = worth
    return 0


@cython.final
cdef class Survey(Counsel):
    """For a battle that is fought out. It is of no use unless `complete`."""

    cdef Chart chart
    cdef Solver solver
    cdef readonly bint complete

    def __cinit__(self, Course fought_out not None, double least, list starts not None, int round, int op,
                  int64_t work, int64_t memory):
        fought_out.check_place(round, op)
        self.prepare(fought_out, least)
        self.chart, self.solver.surveys = Chart(fought_out), True
        self.complete = not run(&self.solver, self.chart, Endings(self.program), starts, round, op, work, memory)
        if self.complete:
            with nogil:
                self.complete = not pull_worth(&self.solver)
            raise_interruption()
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
        if walk(&s.walk, s.atlas, NULL, field.round, field.op + 1, states[0], states[1]):
            return FAILED
        return worth_of_walk(s)
