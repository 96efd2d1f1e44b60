cdef class Field:
    cdef object picks
    cdef list by_pick  # what each pick stands for
    cdef str key, kind
    cdef bint is_optional

    cdef tuple spell(self, value)
    cdef read(self, tuple spelt)
    cdef bint is_complete(self, tuple spelt) except -1
    cdef allowed_by(self, values)
    cdef bint is_open(self, allowed) except -1
    cdef only(self, tuple spelt)
    cdef list following(self, allowed, tuple spelt)
    cdef candidates(self, allowed, tuple spelt)


cdef class Series(Field):
    cdef members(self, value)


cdef class Units(Series):
    pass


cdef tuple fields_of(picks, verb)
