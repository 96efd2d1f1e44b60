cimport cython
from libc.stdint cimport int32_t

from grandfront.engine.state cimport State
from grandfront.kernels.battle.stepper cimport Stepper
from grandfront.kernels.position.buffer cimport Unit


# A cell of a battle program, with its units as rows store them.
cdef struct CellRow:
    int32_t side, type, owner, damage, flags
    int soak
    bint is_present, at_sea


@cython.final
cdef class BoardProgram:
    cdef tuple roster
    cdef object compiled
    cdef list cells, pools, ops
    cdef bytearray block
    cdef CellRow *rows


@cython.final
cdef class BoardBattle:
    cdef readonly State state
    cdef readonly object kind, space, compiled
    cdef readonly tuple roster
    cdef readonly list cells, members
    cdef readonly Stepper stepper
    cdef readonly int32_t visible
    cdef BoardProgram program

    cdef int sort_into_cells(self) except -1
    cdef Stepper resume(self)
    cdef entry(self)
    cdef bint is_after_dice(self) except -1
    cpdef pause(self, bint answered=*)
    cpdef list present(self, int side)
    cpdef list cargo(self, Unit unit)
    cpdef long cargo_worth(self, Unit unit) except? -1
    cpdef commander(self, list units)
    cpdef change(self, Unit unit, int old, int new)
    cdef change_all(self, moves, why)


cpdef store_roster(State state, kind, units)
