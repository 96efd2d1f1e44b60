from grandfront.play.field cimport Field


cdef assign_hits(Field field)
