from grandfront.standard.movement.route cimport Trip
from grandfront.standard.movement.terrain cimport Terrain


cdef list load(Terrain terrain, Trip trip, army, zone)
cdef list offload(Terrain terrain, Trip trip, army)
