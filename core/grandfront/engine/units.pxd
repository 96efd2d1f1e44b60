from libc.stdint cimport int32_t

from grandfront.kernels.position.buffer cimport Position, Unit
from grandfront.kernels.position.unit_rows cimport stats_row
from grandfront.kernels.support.item cimport Item
from grandfront.rules.unit_stats cimport Stats


cpdef dict army_of(units)
cdef int bring_cargo(Position position, list ships, int32_t place) except -1
cdef int change_flags(units, tuple flags, bint on) except -1
cpdef list alike(units, int32_t visible)


cdef inline Stats stats_of(Unit unit):
    return <Stats?> stats_row(unit)


cdef inline Stats stats_for(Position position, power, kind):
    return <Stats?> position.tables[(<Item?> power).index][(<Item?> kind).index]
