# Where hits fall. The stepper and every solver call these.
from grandfront.kernels.battle.frame cimport BattleFrame
from grandfront.kernels.battle.program cimport Tables


# Put hits on one unit of the pool's target `at`.
cdef void strike_unit(const Tables *tables, int pool, int at, int hits, int *counts) noexcept nogil
# Assign hits in the order of loss and return how many found no target.
cdef int strike(const Tables *tables, int pool, int hits, int *counts) noexcept nogil
# The most hits of the pools from `pool` on, of its side, that can find a target.
cdef int placeable(const BattleFrame *frame, int pool, const int *hits, const int *counts) noexcept nogil
# Whether a pool's order of loss comes to a unit that a later pool could take before one that it could not.
cdef bint crosses(const Tables *tables, int pool, int later, const int *counts) noexcept nogil
# The default target for a pool's next hit. It wastes no other hit, and leaves the side's losses earliest in the order.
cdef int careful_target(BattleFrame *frame, int pool) noexcept nogil
# Assign and clear the pending hits of one side's pools by the default policy.
cdef void assign_hits(BattleFrame *frame, int side) noexcept nogil
