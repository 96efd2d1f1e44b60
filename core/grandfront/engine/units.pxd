from libc.stdint cimport int32_t

from grandfront.kernels.position.buffer cimport Position, Unit


cpdef long allowance(stats, bint combat) except? -1
cpdef long steps_left(Unit unit, bint combat) except -1
cpdef relocate(Position position, Unit unit, space)
cpdef advance(Position position, units, route)
cdef int change_flags(units, tuple flags, bint on) except -1
cpdef bint is_freight(Unit unit) except -1
cpdef list with_targets(Position position)
cpdef list alike(units, int32_t visible)
