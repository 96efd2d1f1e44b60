from grandfront.engine.state cimport State


cpdef settle(State state, long max_rounds)
