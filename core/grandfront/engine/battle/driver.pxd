from grandfront.engine.state cimport State


cdef resume_battle(State state)
