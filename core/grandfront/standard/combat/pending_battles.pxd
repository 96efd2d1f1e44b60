from grandfront.engine.state cimport Situation


cpdef list attackers_in(Situation state, space)
cpdef list defenders_in(Situation state, space, attacker=*)
cpdef bint is_defended(Situation state, space, attacker=*) except -1
cpdef list bound_ashore(Situation state)
cpdef list pending_fronts(Situation state)
cdef list ready_fronts(Situation state)
