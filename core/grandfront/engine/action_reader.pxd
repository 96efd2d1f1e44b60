from grandfront.engine.state cimport Situation


cpdef tuple read_action(Situation state, question, given)
cpdef answer(Situation state, question, given)
