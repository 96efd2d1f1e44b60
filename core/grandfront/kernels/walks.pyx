"""Follows a round through a chart, along the path on which nobody hits."""

from grandfront.kernels.chart cimport (
    BARRED,
    FAILED,
    OPEN,
    Atlas,
    Traits,
    Volley,
    after,
    bearing,
    current,
    load,
    op_note,
    traits,
    volley_at,
    volley_of,
)
from grandfront.kernels.course cimport route_of, run_op
from grandfront.kernels.field cimport goes_on, standing
from grandfront.kernels.program cimport ALWAYS, CHECK, PRESENT, SALVO, SHIFT, STALEMATE, UNDECIDED, Tables
from grandfront.kernels.spreads cimport Exchange


cdef int run_on_field(Walk *w, Atlas *atlas, void *counsel, int op) noexcept nogil:
    """For an op that needs both sides' counts. Return the outcome, UNDECIDED or FAILED."""
    cdef int side, outcome
    atlas.work_left -= STEP_WORK
    for side in range(2):
        load(atlas, side, w.states[side])
    atlas.field.round, atlas.field.op = w.round, op
    outcome = run_op(&atlas.field, &atlas.conduct, counsel)
    for side in range(2 if atlas.tables.op[op].kind != CHECK else 0):
        if op_note(atlas, side, w.states[side], op).view == OPEN:
            w.states[side] = current(atlas, side)
    return outcome


cdef inline int take_step(Walk *w, Atlas *atlas, void *counsel, int op) noexcept nogil:
    cdef const Tables *t = atlas.tables
    cdef const Traits *attackers
    cdef const Traits *defenders
    cdef int side, bearings, outcome = UNDECIDED
    if t.op[op].kind == CHECK:
        attackers, defenders = traits(atlas, 0, w.states[0]), traits(atlas, 1, w.states[1])
        if goes_on(attackers.menace, defenders.menace):
            return UNDECIDED
        outcome = standing(attackers.menace & PRESENT, defenders.menace & PRESENT)
        return run_on_field(w, atlas, counsel, op) if outcome == UNDECIDED else outcome
    if t.op[op].kind == SHIFT and t.test[t.op[op].test].kind == ALWAYS:
        for side in range(2):
            w.states[side] = after(atlas, side, w.states[side], op)
    else:
        bearings = bearing(atlas, 0, w.states[0], op) | bearing(atlas, 1, w.states[1], op)
        if bearings & OPEN and not bearings & BARRED:
            outcome = run_on_field(w, atlas, counsel, op)
    return FAILED if w.states[0] < 0 or w.states[1] < 0 else outcome


cdef inline int meet_salvo(Walk *w, Atlas *atlas, int op) noexcept nogil:
    cdef int phase = min(w.round, atlas.tables.steady)
    cdef int attack = volley_of(atlas, 0, w.states, op, phase)
    cdef int defence = volley_of(atlas, 1, w.states, op, phase) if attack >= 0 else FAILED
    if defence < 0:
        return FAILED
    cdef const Volley *attacking = volley_at(atlas, attack)
    cdef const Volley *defending = volley_at(atlas, defence)
    cdef Exchange *exchange = w.exchanges + w.count
    if attacking.fire | defending.fire:
        exchange.round, exchange.op = w.round, op
        exchange.states[0], exchange.states[1] = w.states[0], w.states[1]
        exchange.volleys[0], exchange.volleys[1] = attack, defence
        w.quiet *= attacking.quiet * defending.quiet
        w.count += 1
    w.states[0], w.states[1] = attacking.unhurt, defending.unhurt
    return 0


cdef int walk(Walk *w, Atlas *atlas, void *counsel, int round, int op, int attackers, int defenders) noexcept nogil:
    cdef const Tables *t = atlas.tables
    cdef int last = t.ops - 1
    cdef bint whole = op == last
    w.count, w.quiet, w.outcome, w.round, w.repeats = 0, 1, UNDECIDED, round, False
    w.states[0], w.states[1] = attackers, defenders
    if whole:
        w.outcome = take_step(w, atlas, counsel, last)
        if w.outcome == UNDECIDED and round == t.last_round:
            w.outcome = STALEMATE
        w.round, op = round + 1, 0
    cdef const int *route = route_of(&atlas.conduct, w.round)
    op = route[op]
    while op != last and w.outcome == UNDECIDED and w.quiet:
        if t.op[op].kind == SALVO:
            if meet_salvo(w, atlas, op):
                return FAILED
            op = route[atlas.conduct.settles_at[op]]
        else:
            w.outcome = take_step(w, atlas, counsel, op)
            op = route[op + 1]
    if whole and w.outcome == UNDECIDED and w.round >= atlas.conduct.steady:
        w.repeats = w.states[0] == attackers and w.states[1] == defenders
    return FAILED if w.outcome == FAILED else 0
