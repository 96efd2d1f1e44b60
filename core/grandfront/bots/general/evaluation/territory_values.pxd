from grandfront.standard.movement.terrain cimport Ground


cdef list prizes(Ground terrain)
cdef int main_objective(Ground terrain) except -2
