# The flow of a battle: its conditions, its rounds and its end.
from grandfront.kernels.battle.frame cimport BattleFrame


cdef bint holds(BattleFrame *frame, int test) noexcept nogil
# The outcome if the battle is over, or UNDECIDED.
cdef int verdict(BattleFrame *frame) noexcept nogil
# Step on, into the next round if need be. Return the outcome if there is no next round.
cdef int next_op(BattleFrame *frame) noexcept nogil
# How many units the current PICK takes by default.
cdef int usual_picks(const BattleFrame *frame) noexcept nogil
# The cell that it takes from next, or -1.
cdef int next_pick(const BattleFrame *frame, const int *counts) noexcept nogil
