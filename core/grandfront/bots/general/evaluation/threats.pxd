from grandfront.bots.general.evaluation.lanchester cimport Force
from grandfront.bots.general.model cimport Theatre


cdef int assess(Theatre t, const Force *held, const char *taken, Force *threat, Force *imminent) except -1
