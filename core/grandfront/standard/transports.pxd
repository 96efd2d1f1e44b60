from grandfront.kernels.ground cimport Ground
from grandfront.standard.trips cimport Trip


cdef list load(Ground terrain, Trip trip, army, zone)
cdef list offload(Ground terrain, Trip trip, army)
