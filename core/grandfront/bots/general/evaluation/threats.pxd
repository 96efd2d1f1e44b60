from grandfront.bots.general.evaluation.lanchester cimport Force
from grandfront.bots.general.model cimport Model


cdef int assess(Model m, const Force *held, const char *taken, Force *threat, Force *imminent) except -1
