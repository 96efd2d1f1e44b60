cimport cython

from grandfront.kernels.battle.frame cimport BattleFrame
from grandfront.kernels.battle.program cimport Program


@cython.final
cdef class Stepper:
    cdef Program program
    cdef BattleFrame frame
    cdef bint planned  # frame.fire describes the current op and state
    cdef readonly int outcome

    cdef int expect(self, int kind) except -1
    cdef int planned_pool(self, int pool) except -1
    cdef int waiting_pool(self) noexcept
    cdef int pending_pool(self) except -1
    cpdef seek(self)
    cpdef finish_op(self)
    cpdef list volleys(self)
    cpdef dict best_of(self, int pool)
    cpdef int more_dice(self, int pool, bytes rolled) except? -1
    cpdef tuple fire(self, dict rolls)
    cpdef list exposed(self)
    cpdef int default_target(self) except -1
    cpdef int take_hit(self, int cell) except? -2
    cpdef list moves(self)
