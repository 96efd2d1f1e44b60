"""Runs the ops of a round that roll no dice, on a pair of states."""

from grandfront.kernels.battle.frame cimport goes_on, standing
from grandfront.kernels.battle.program cimport ALWAYS, CHECK, PRESENT, SHIFT, UNDECIDED, Tables
from grandfront.odds.solvers.markov.states cimport (
    FAILED,
    StateTables,
    after,
    effect_of,
    info_of,
    load,
    op_note,
    state_of_frame,
)
from grandfront.odds.solvers.policy cimport BARRED, OPEN, run_op


cdef int run_on_frame(StateTables *memo, void *oracle, int *states, int round, int op) noexcept nogil:
    """For an op that needs both sides' counts. Return the outcome, UNDECIDED or FAILED."""
    cdef int side, outcome
    memo.work_left -= STEP_WORK
    for side in range(2):
        load(memo, side, states[side])
    memo.frame.round, memo.frame.op = round, op
    outcome = run_op(&memo.frame, &memo.schedule, oracle)
    for side in range(2 if memo.tables.op[op].kind != CHECK else 0):
        if op_note(memo, side, states[side], op).view == OPEN:
            states[side] = state_of_frame(memo, side)
    return outcome


cdef int take_step(StateTables *memo, void *oracle, int *states, int round, int op) noexcept nogil:
    cdef const Tables *t = memo.tables
    cdef int attackers, defenders, side, effects, outcome = UNDECIDED
    if t.op[op].kind == CHECK:
        attackers, defenders = info_of(memo, 0, states[0]).threat_bits, info_of(memo, 1, states[1]).threat_bits
        if goes_on(attackers, defenders):
            return UNDECIDED
        outcome = standing(attackers & PRESENT, defenders & PRESENT)
        return run_on_frame(memo, oracle, states, round, op) if outcome == UNDECIDED else outcome
    if t.op[op].kind == SHIFT and t.test[t.op[op].test].kind == ALWAYS:
        for side in range(2):
            states[side] = after(memo, side, states[side], op)
    else:
        effects = effect_of(memo, 0, states[0], op) | effect_of(memo, 1, states[1], op)
        if effects & OPEN and not effects & BARRED:
            outcome = run_on_frame(memo, oracle, states, round, op)
    return FAILED if states[0] < 0 or states[1] < 0 else outcome
