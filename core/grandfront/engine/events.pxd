cpdef plain(value)
cpdef dict army_of(units)
cdef dict plain_army(list units)
cpdef str army_text(army)
cdef void shelve(value) noexcept
cdef new_event(state, kind, text, dict data, audience)
cdef int tell(state, kind, text, dict data) except -1
cdef int tell_move(state, power, list units, dict army, route, text) except -1
cpdef report_move(state, power, units, route, text)
cpdef fill_action(action, verb, fields)
