from grandfront.kernels.situation cimport Situation


cpdef settle(Situation state, long max_rounds)
