from grandfront.engine.state cimport Situation


cpdef settle(Situation state, long max_rounds)
