from grandfront.engine.state cimport State


cpdef list attackers_in(State state, space)
cpdef list defenders_in(State state, space, attacker=*)
cpdef bint is_defended(State state, space, attacker=*) except -1
cpdef list bound_ashore(State state)
cpdef list pending_fronts(State state)
cdef list ready_fronts(State state)
