from grandfront.play.field cimport Field


cdef fire(Field field)
