"""Finds the exact chance of winning from every state of a battle, which `retreat_chance` needs.

It solves the battle as if nobody retreated, noting each state as it is visited. It then takes those in reverse, so that
the chance from each follows from the chances of the states that it leads to.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from grandfront.kernels.battle.frame cimport BattleFrame
from grandfront.kernels.battle.program cimport ATTACKER_WINS, UNDECIDED
from grandfront.kernels.support.containers cimport reserve
from grandfront.odds.solvers.markov.forward cimport Node, Solver, dispose, must_stop, run, where_walk_ends
from grandfront.odds.solvers.markov.mass cimport MassMatrix, drop_row, mass_at, matrix_after, row_of, slot_of
from grandfront.odds.solvers.markov.round_walk cimport STEP_WORK, Walk, start_walk, walk
from grandfront.odds.solvers.markov.states cimport FAILED, Chance, StateCache, info_of, state_of_frame
from grandfront.odds.solvers.markov.transitions cimport Exchange, transitions_of
from grandfront.odds.solvers.outcomes cimport Endings
from grandfront.odds.solvers.policy cimport PolicyProgram, RetreatOracle, raise_interruption


cdef double win_after_hits(Solver *s, const Exchange *exchange) noexcept nogil:
    """The chance of a hit in a salvo and then of a win, once the matrices hold chances of winning."""
    cdef int row_count = 0, column_count = 0, at, other, row
    cdef const Chance *rows = transitions_of(&s.builders[0], s.memo, exchange, 0, &row_count)
    cdef const Chance *columns = transitions_of(&s.builders[1], s.memo, exchange, 1, &column_count)
    cdef MassMatrix *matrix = matrix_after(&s.store, exchange.round, exchange.op) if rows and columns else NULL
    cdef int *slots = <int *> reserve(&s.allowance, &s.slots, column_count, sizeof(int))
    cdef double win = 0, across
    if matrix == NULL or slots == NULL:
        return FAILED
    for at in range(column_count):
        slots[at] = slot_of(&s.store, matrix, 1, columns[at].state)
        if slots[at] < 0:
            return FAILED
    for at in range(row_count):
        row, across = slot_of(&s.store, matrix, 0, rows[at].state), 0
        if row < 0:
            return FAILED
        for other in range(at == 0, column_count):
            across += columns[other].chance * mass_at(matrix, row, slots[other])
        win += across * rows[at].chance
    s.memo.work_left -= STEP_WORK + 6 * row_count * <int64_t> column_count
    return win


cdef double win_after_walk(Solver *s, int attackers, int defenders) noexcept nogil:
    cdef Walk *w = &s.walk
    cdef double win = 0, reach = 1, part
    cdef double *end
    cdef int at
    if walk(w, s.memo, attackers, defenders):
        return FAILED
    for at in range(w.end - w.exchanges):
        part = win_after_hits(s, w.exchanges + at)
        if part < 0:
            return FAILED
        win += reach * part
        reach *= w.exchanges[at].quiet
    if w.repeats:
        return win / (1 - reach) if reach < 1 else 0
    if w.outcome != UNDECIDED or not reach:
        return win + reach * (w.outcome == ATTACKER_WINS)
    end = where_walk_ends(s)
    return win + reach * end[0] if end else FAILED


cdef int solve_backward(Solver *s) noexcept nogil:
    """Replace the mass of each node by the chance of winning from it, last drained first."""
    cdef Py_ssize_t at
    cdef int row
    cdef Node node
    cdef double win
    cdef double *wins
    for at in range(s.store.count):
        for row in range(s.store.used[at].axes[0].count):
            drop_row(&s.store, s.store.used[at], row)
    for at in range(s.node_count - 1, -1, -1):
        node = (<Node *> s.nodes.items)[at]
        start_walk(&s.walk, s.memo, node.matrix.round, node.matrix.op)
        win = FAILED if must_stop(s) else win_after_walk(s, node.attackers, node.defenders)
        wins = row_of(&s.store, node.matrix, node.attackers)
        if win < 0 or wins == NULL:
            return FAILED
        wins[slot_of(&s.store, node.matrix, 1, node.defenders)] = win
    return 0


@cython.final
cdef class ExactOracle(RetreatOracle):
    """For a battle that is fought out. It is of no use unless `complete`."""

    cdef StateCache cache
    cdef Solver solver
    cdef readonly bint complete

    def __cinit__(self, PolicyProgram fought_out not None, double least, list starts not None, int round, int op,
                  int64_t work, int64_t memory):
        fought_out.check_place(round, op)
        self.prepare(fought_out, least)
        self.cache, self.solver.keeps_nodes = StateCache(fought_out), True
        self.complete = not run(&self.solver, self.cache, Endings(self.program), starts, round, op, work, memory)
        if self.complete:
            with nogil:
                self.complete = not solve_backward(&self.solver)
            raise_interruption()
        # Questions are charged to whoever asks them, and add little to a cache that has met every state.
        self.cache.memo.work_left = <int64_t> 1 << 60
        self.cache.memo.allowance.bytes_left += memory // 8
        self.solver.allowance.bytes_left += memory // 8

    def __dealloc__(self):
        dispose(&self.solver)

    cdef double chance(self, const BattleFrame *frame) noexcept nogil:
        cdef Solver *s = &self.solver
        cdef int states[2]
        cdef int side
        memcpy(s.memo.frame.counts, frame.counts, frame.tables.cells * sizeof(int))
        for side in range(2):
            states[side] = state_of_frame(s.memo, side) if self.complete else FAILED
            if states[side] < 0 or info_of(s.memo, side, states[side]).level > s.store.top_levels[side]:
                return FAILED
        start_walk(&s.walk, s.memo, frame.round, frame.op + 1)
        return win_after_walk(s, states[0], states[1])
