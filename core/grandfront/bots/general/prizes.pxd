from grandfront.kernels.ground cimport Ground


cdef list prizes(Ground terrain)
cdef int main_objective(Ground terrain) except -2
