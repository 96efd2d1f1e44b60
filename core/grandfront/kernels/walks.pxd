from grandfront.kernels.chart cimport Atlas
from grandfront.kernels.spreads cimport Exchange

cdef enum:
    STEP_WORK = 400  # an op on the field takes about as long as this many multiplications


# A round followed for as long as nobody hits.
cdef struct Walk:
    Exchange *exchanges
    int count
    double quiet   # the chance of getting to its end
    int outcome    # there, or UNDECIDED if it ends with the round
    int round
    int states[2]
    bint repeats   # it ends where it began


# Follow the round from an op to the check that ends it; or, from that check, through the next round.
cdef int walk(Walk *w, Atlas *atlas, void *counsel, int round, int op, int attackers, int defenders) noexcept nogil
# Run an op that is no salvo. Return the outcome, UNDECIDED or FAILED.
cdef int take_step(Walk *w, Atlas *atlas, void *counsel, int op) noexcept nogil
