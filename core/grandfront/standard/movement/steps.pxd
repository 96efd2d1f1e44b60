from grandfront.kernels.position.buffer cimport Position, Unit


cpdef long allowance(stats, bint combat) except? -1
cpdef long steps_left(Unit unit, bint combat) except -1
cpdef bint is_freight(Unit unit) except -1
cpdef advance(Position position, list units, route)
cpdef list with_targets(Position position)
