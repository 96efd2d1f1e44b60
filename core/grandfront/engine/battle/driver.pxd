from grandfront.engine.state cimport Situation


cdef resume_battle(Situation state)
