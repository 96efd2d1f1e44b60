from grandfront.bots.general.forces cimport Force
from grandfront.bots.general.theatre cimport Theatre


cdef int assess(Theatre t, const Force *held, const char *taken, Force *threat, Force *imminent) except -1
