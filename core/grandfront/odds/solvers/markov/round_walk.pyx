"""The ops of a walk that are no salvo."""

from grandfront.kernels.battle.frame cimport goes_on, standing
from grandfront.kernels.battle.program cimport ALWAYS, CHECK, PRESENT, SHIFT, UNDECIDED, Tables
from grandfront.odds.solvers.markov.states cimport (
    BARRED,
    FAILED,
    OPEN,
    Atlas,
    after,
    bearing,
    current,
    load,
    op_note,
    traits,
)
from grandfront.odds.solvers.policy cimport run_op


cdef int run_on_field(Atlas *atlas, void *counsel, int *states, int round, int op) noexcept nogil:
    """For an op that needs both sides' counts. Return the outcome, UNDECIDED or FAILED."""
    cdef int side, outcome
    atlas.work_left -= STEP_WORK
    for side in range(2):
        load(atlas, side, states[side])
    atlas.frame.round, atlas.frame.op = round, op
    outcome = run_op(&atlas.frame, &atlas.conduct, counsel)
    for side in range(2 if atlas.tables.op[op].kind != CHECK else 0):
        if op_note(atlas, side, states[side], op).view == OPEN:
            states[side] = current(atlas, side)
    return outcome


cdef int take_step(Atlas *atlas, void *counsel, int *states, int round, int op) noexcept nogil:
    cdef const Tables *t = atlas.tables
    cdef int attackers, defenders, side, bearings, outcome = UNDECIDED
    if t.op[op].kind == CHECK:
        attackers, defenders = traits(atlas, 0, states[0]).menace, traits(atlas, 1, states[1]).menace
        if goes_on(attackers, defenders):
            return UNDECIDED
        outcome = standing(attackers & PRESENT, defenders & PRESENT)
        return run_on_field(atlas, counsel, states, round, op) if outcome == UNDECIDED else outcome
    if t.op[op].kind == SHIFT and t.test[t.op[op].test].kind == ALWAYS:
        for side in range(2):
            states[side] = after(atlas, side, states[side], op)
    else:
        bearings = bearing(atlas, 0, states[0], op) | bearing(atlas, 1, states[1], op)
        if bearings & OPEN and not bearings & BARRED:
            outcome = run_on_field(atlas, counsel, states, round, op)
    return FAILED if states[0] < 0 or states[1] < 0 else outcome
