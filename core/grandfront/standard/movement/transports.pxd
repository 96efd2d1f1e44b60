from grandfront.standard.movement.route cimport Trip
from grandfront.standard.movement.terrain cimport Ground


cdef list load(Ground terrain, Trip trip, army, zone)
cdef list offload(Ground terrain, Trip trip, army)
