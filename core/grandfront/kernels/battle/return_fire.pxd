# The fire that a named target gives to those that named it, before they strike. The `most` of their SALVO says
# where that fire is. Such firers never miss, so all that counts is how many of them live.
from grandfront.kernels.battle.frame cimport BattleFrame


# Plan the fire of one unit of `cell` against the firers of `op`. Return its pool, or -1 if it has none.
cdef int plan_return_fire(BattleFrame *frame, int op, int cell) noexcept nogil
# How many of a pool's firers at its nth target, of `targets`, outlive so many hits. The weakest take them first.
cdef int survivors(const BattleFrame *frame, int pool, int place, int targets, int hits) noexcept nogil
# chances[n], up to `most` or more, that n of them outlive the fire that is planned in the pool `answer`.
cdef void survivor_chances(const BattleFrame *frame, int pool, int answer, int place, int targets, double *chances,
                           int most) noexcept nogil
# The chance that no firer of a planned pool lives to strike.
cdef double chance_of_no_strike(BattleFrame *frame, int op, int pool) noexcept nogil
