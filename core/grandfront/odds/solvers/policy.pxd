cimport cython

from grandfront.kernels.battle.frame cimport BattleFrame
from grandfront.kernels.battle.program cimport Program, Tables
from grandfront.kernels.support.containers cimport Allowance, Interner

cdef extern from "support/interrupt.h" nogil:
    # Whether a signal handler has raised. The exception stays set, for `raise_interruption`.
    bint interrupted "gf_interrupted"() noexcept

cpdef enum Leaving:
    NEVER, AT_ONCE, WHEN_ENEMY_FLIES

cdef enum:
    NO, MAYBE, YES

# What one side alone says of an op that is no salvo.
cdef enum OpEffect:
    UNMOVED = 1  # its map changes none of this side's units
    BARRED = 2   # its test cannot hold
    OPEN = 4

# The players' choices, and the ops that those leave to be run.
cdef struct Schedule:
    const Tables *tables  # the program's, less the firers that cannot be there when their salvo comes
    int retreat_after   # 0 for never
    int retreat_below
    bint retreat_flying
    bint has_oracle     # a RetreatOracle may call for a retreat as well
    int leaving[2]
    int steady          # every round from this one on is alike, the players' choices included
    int *route          # by round up to steady + 1, then op: the first op from it on that can do anything
    int *settles_at     # by op: the op after the unconditional maps that follow it
    int *settled        # by op, then cell: where those maps take it
    int exchange        # the main salvo of the steady round, or -1 if no state of the battle can be linear
    int *special        # by cell: its units fire in some other way than as ordinary dice in the exchange
    int *ordinary       # by pool: it is in the exchange, and has firers that are not special
    bint is_linear      # every round is that exchange and no more


@cython.final
cdef class PolicyProgram:
    cdef Program program
    cdef Schedule schedule
    cdef list blocks
    cdef object cache  # its markov StateCache, kept between solves; None while one uses it

    cdef int find_routes(self, int *met) except -1
    cdef int drop_absent_firers(self, const int *met) except -1
    cdef int check_place(self, int round, int op) except -1


# Decides `retreat_chance`: it calls for a retreat when the chance of winning is below `least`.
cdef class RetreatOracle:
    cdef double least
    cdef Program program
    cdef Allowance allowance
    cdef Interner answers
    cdef int *key
    cdef int steady

    cdef int prepare(self, PolicyProgram fought_out, double least) except -1
    # The chance of winning by fighting on from the op after the frame's; negative on failure.
    cdef double chance(self, const BattleFrame *frame) noexcept nogil
    # 1 for a retreat, 0 for none, and -1 on failure.
    cdef int gives_up(self, const BattleFrame *frame) noexcept nogil


# What is known of a test from the round, unless that is 0, and from one side's counts, unless those are NULL.
cdef int foretell(const Tables *t, int test, int round, int side, const int *counts) noexcept nogil
cdef int effect_on(const Tables *t, int op, int round, int side, const int *counts) noexcept nogil
cdef void *oracle_for(PolicyProgram policy, RetreatOracle oracle) except? NULL
# Run the frame's op, which is no salvo, as the players would. Return the outcome, UNDECIDED, or -1 on failure.
cdef int run_op(BattleFrame *frame, const Schedule *schedule, void *oracle) noexcept nogil
cdef int raise_interruption() except -1


cdef inline const int *route_of(const Schedule *schedule, int round) noexcept nogil:
    return schedule.route + min(round - 1, schedule.steady) * schedule.tables.ops
