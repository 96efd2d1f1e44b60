# Follows a pair of states through a round, along the path on which nobody hits. It lists the salvos on the way, since
# each of those is where the battle may branch off.
from grandfront.kernels.battle.frame cimport goes_on
from grandfront.kernels.battle.program cimport SALVO, STALEMATE, UNDECIDED
from grandfront.kernels.support.simd cimport prefetch
from grandfront.odds.solvers.markov.states cimport (
    FAILED,
    OpNote,
    StateTables,
    Volley,
    find_volley,
    info_of,
    listed_volley,
    op_note,
    volley_at,
)
from grandfront.odds.solvers.markov.transitions cimport Exchange, first_probe, transition_key
from grandfront.odds.solvers.policy cimport route_of

cdef enum:
    STEP_WORK = 400  # an op on the frame takes about as long as this many multiplications


cdef struct Walk:
    # Where it begins. Many pairs of states are walked from one place.
    void *oracle
    const int *route
    int round, phase, first, last
    bint whole       # it begins at the check that ends the round before
    bint too_late    # that round was the last
    bint may_repeat
    # What it meets.
    Exchange *exchanges
    Exchange *end
    double quiet     # the chance of getting to its end
    int outcome      # there, or UNDECIDED if it ends with the round
    int states[2]
    bint repeats     # it ends where it began


# Run an op that is no salvo on two states. Return the outcome, UNDECIDED or FAILED.
cdef int take_step(StateTables *memo, void *oracle, int *states, int round, int op) noexcept nogil


cdef inline void start_walk(Walk *w, const StateTables *memo, int round, int op) noexcept nogil:
    """Walks will go from an op to the check that ends its round; or, from that check, through the next round."""
    w.last = memo.tables.ops - 1
    w.whole = op == w.last
    w.too_late = w.whole and round == memo.tables.last_round
    w.round = round + w.whole
    w.route, w.phase = route_of(&memo.schedule, w.round), min(w.round, memo.tables.steady)
    w.first = w.last if w.too_late else w.route[0 if w.whole else op]
    w.may_repeat = w.whole and w.round >= memo.schedule.steady


cdef inline int walk(Walk *w, StateTables *memo, int attackers, int defenders) noexcept nogil:
    # A small solve is little else than this and `deposit`, so it keeps its state in local variables.
    cdef int op = w.first, outcome = UNDECIDED, own = attackers, other = defenders, attack, defence
    cdef double quiet = 1
    cdef Exchange *exchange = w.exchanges
    cdef const OpNote *notes[2]
    cdef const Volley *attacking
    cdef const Volley *defending
    if w.whole and (w.too_late or not goes_on(info_of(memo, 0, own).threat_bits, info_of(memo, 1, other).threat_bits)):
        w.states[0], w.states[1] = own, other
        outcome = take_step(memo, w.oracle, w.states, w.round - 1, w.last)
        outcome = STALEMATE if w.too_late and outcome == UNDECIDED else outcome
        op = op if outcome == UNDECIDED else w.last
    while op != w.last:
        if memo.tables.op[op].kind != SALVO:
            w.states[0], w.states[1] = own, other
            outcome = take_step(memo, w.oracle, w.states, w.round, op)
            own, other, op = w.states[0], w.states[1], w.route[op + 1] if outcome == UNDECIDED else w.last
            continue
        notes[0], notes[1] = op_note(memo, 0, own, op), op_note(memo, 1, other, op)
        attack = listed_volley(volley_at(memo, 0), notes[0], notes[1], w.phase)
        defence = listed_volley(volley_at(memo, 0), notes[1], notes[0], w.phase)
        if not (attack and defence):
            w.states[0], w.states[1] = own, other
            attack = attack or find_volley(memo, 0, w.states, op, w.phase)
            defence = defence or find_volley(memo, 1, w.states, op, w.phase)
            if attack < 0 or defence < 0:
                return FAILED
        attacking, defending = volley_at(memo, attack), volley_at(memo, defence)
        exchange.keys[0], exchange.keys[1] = transition_key(attacking, defending), transition_key(defending, attacking)
        prefetch(memo.entries + first_probe(memo, exchange.keys[0]))
        prefetch(memo.entries + first_probe(memo, exchange.keys[1]))
        exchange.round, exchange.op, exchange.volleys[0], exchange.volleys[1] = w.round, op, attack, defence
        exchange.quiet = attacking.quiet * defending.quiet
        quiet *= exchange.quiet
        exchange += attacking.fires | defending.fires
        own, other = attacking.unhurt, defending.unhurt
        op = w.route[memo.schedule.settles_at[op]] if quiet > 0 else w.last
    w.end, w.quiet, w.outcome, w.states[0], w.states[1] = exchange, quiet, outcome, own, other
    w.repeats = w.may_repeat and outcome == UNDECIDED and own == attackers and other == defenders
    return FAILED if outcome == FAILED else 0
