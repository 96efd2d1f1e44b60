from grandfront.standard.movement.terrain cimport Terrain


cdef list prizes(Terrain terrain, weights)
cdef int main_objective(Terrain terrain) except -2
cdef vital_spaces(Terrain terrain)
