"""The exact chance of winning from every position of a battle: a solve, and then its nodes again in reverse."""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from grandfront.kernels.battle.frame cimport BattleFrame
from grandfront.kernels.battle.program cimport ATTACKER_WINS, UNDECIDED
from grandfront.kernels.support.containers cimport reserve
from grandfront.odds.solvers.markov.forward cimport Node, Solver, dispose, must_stop, run, where_walk_ends
from grandfront.odds.solvers.markov.mass cimport Plane, drop_row, mass_at, plane_after, row_of, slot_of
from grandfront.odds.solvers.markov.round_walk cimport STEP_WORK, Walk, set_out, walk
from grandfront.odds.solvers.markov.states cimport FAILED, Chance, Chart, current, traits
from grandfront.odds.solvers.markov.transitions cimport Exchange, suffer
from grandfront.odds.solvers.outcomes cimport Endings
from grandfront.odds.solvers.policy cimport Counsel, Course, raise_interruption


cdef double worth_of_hits(Solver *s, const Exchange *exchange) noexcept nogil:
    """The chance of a hit in a salvo and then of a win, once the planes hold chances of winning."""
    cdef int row_count = 0, column_count = 0, at, other, row
    cdef const Chance *rows = suffer(&s.spreads[0], s.atlas, exchange, 0, &row_count)
    cdef const Chance *columns = suffer(&s.spreads[1], s.atlas, exchange, 1, &column_count)
    cdef Plane *plane = plane_after(&s.planes, exchange.round, exchange.op) if rows and columns else NULL
    cdef int *slots = <int *> reserve(&s.allowance, &s.slots, column_count, sizeof(int))
    cdef double worth = 0, across
    if plane == NULL or slots == NULL:
        return FAILED
    for at in range(column_count):
        slots[at] = slot_of(&s.planes, plane, 1, columns[at].state)
        if slots[at] < 0:
            return FAILED
    for at in range(row_count):
        row, across = slot_of(&s.planes, plane, 0, rows[at].state), 0
        if row < 0:
            return FAILED
        for other in range(at == 0, column_count):
            across += columns[other].chance * mass_at(plane, row, slots[other])
        worth += across * rows[at].chance
    s.atlas.work_left -= STEP_WORK + 6 * row_count * <int64_t> column_count
    return worth


cdef double worth_of_walk(Solver *s, int attackers, int defenders) noexcept nogil:
    cdef Walk *w = &s.walk
    cdef double worth = 0, reach = 1, part
    cdef double *end
    cdef int at
    if walk(w, s.atlas, attackers, defenders):
        return FAILED
    for at in range(w.end - w.exchanges):
        part = worth_of_hits(s, w.exchanges + at)
        if part < 0:
            return FAILED
        worth += reach * part
        reach *= w.exchanges[at].quiet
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
        set_out(&s.walk, s.atlas, node.plane.round, node.plane.op)
        worth = FAILED if must_stop(s) else worth_of_walk(s, node.attackers, node.defenders)
        worths = row_of(&s.planes, node.plane, node.attackers)
        if worth < 0 or worths == NULL:
            return FAILED
        worths[slot_of(&s.planes, node.plane, 1, node.defenders)] = worth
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

    cdef double chance(self, const BattleFrame *frame) noexcept nogil:
        cdef Solver *s = &self.solver
        cdef int states[2]
        cdef int side
        memcpy(s.atlas.frame.counts, frame.counts, frame.tables.cells * sizeof(int))
        for side in range(2):
            states[side] = current(s.atlas, side) if self.complete else FAILED
            if states[side] < 0 or traits(s.atlas, side, states[side]).level > s.planes.top_levels[side]:
                return FAILED
        set_out(&s.walk, s.atlas, frame.round, frame.op + 1)
        return worth_of_walk(s, states[0], states[1])
