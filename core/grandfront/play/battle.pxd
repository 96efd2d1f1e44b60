from grandfront.kernels.situation cimport Situation


cdef resume_battle(Situation state)
