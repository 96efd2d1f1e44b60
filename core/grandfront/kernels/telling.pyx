# cython: binding=False
"""Turns things into names and text, for events and the log."""

from collections.abc import Mapping

cimport cython
from cpython.object cimport PyObject_GenericSetAttr

from grandfront.kernels.position cimport Unit
from grandfront.kernels.sets cimport Item
from grandfront.kernels.units cimport type_of


cdef extern from "Python.h":
    int Py_EnterRecursiveCall(const char *where) except -1
    void Py_LeaveRecursiveCall()
    void PyObject_GC_UnTrack(void *container)
    object PyType_GenericAlloc(type kind, Py_ssize_t items)

cdef tuple NUMERALS = tuple(map(str, range(100)))


cpdef plain(value):
    """A value as JSON holds it, with names in place of spaces, powers and the like."""
    if value is None or isinstance(value, (str, int)):
        return value
    if not (type(value) is dict or type(value) is list):
        if isinstance(value, Item):
            return (<Item> value).name
        if isinstance(value, float):
            return value
    Py_EnterRecursiveCall("")
    try:
        if type(value) is dict:
            return {plain(key): plain(member) for key, member in (<dict> value).items()}
        if type(value) is list:
            return [plain(member) for member in <list> value]
        if isinstance(value, (list, tuple, bytes)) or not isinstance(value, Mapping):  # the last is slow to test for
            return [plain(member) for member in value]
        return {plain(key): plain(member) for key, member in value.items()}
    finally:
        Py_LeaveRecursiveCall()


cpdef fill_action(action, verb, fields):
    """Fields that are empty are left out."""
    action["do"] = verb
    for key, value in fields.items():
        if value is not None and (value or value == 0):
            action[key] = plain(value)
    return action


cdef void shelve(value) noexcept:
    """Hide plain data from the cycle collector. A game keeps all of its history, which would be searched in vain."""
    if isinstance(value, dict):
        PyObject_GC_UnTrack(<void *> value)
        for member in (<dict> value).values():
            shelve(member)
    elif type(value) is list:
        PyObject_GC_UnTrack(<void *> value)
        for member in <list> value:
            shelve(member)


cdef inline bint ends_twice(text) except -1:
    """A sentence may end with a name such as "Karelia S.S.R.", and its text may be of a subclass of str."""
    return (<str> text).endswith("..") if type(text) is str else text.endswith("..")


cdef new_event(state, kind, text, dict data, audience):
    """`data` is plain. A frozen dataclass would set its fields five times slower."""
    event = PyType_GenericAlloc(state._event_type, 0)
    PyObject_GenericSetAttr(event, "kind", kind)
    PyObject_GenericSetAttr(event, "text", text[:-1] if ends_twice(text) else text)
    PyObject_GenericSetAttr(event, "data", data)
    PyObject_GenericSetAttr(event, "audience", audience)
    shelve(data)
    PyObject_GC_UnTrack(<void *> event)
    return event


cdef int tell(state, kind, text, dict data) except -1:
    """`State.emit`, for data that is plain already."""
    state.events.append(new_event(state, kind, text, data, None))
    return 0


@cython.binding(True)
cpdef report_move(state, power, units, route, text):
    """Tell the players of a move."""
    ids = [(<Unit?> unit).id for unit in units]
    data = {"power": plain(power), "units": plain(army_of(units)), "ids": ids, "route": plain(route)}
    tell(state, "move", text, data)


cpdef dict army_of(units):
    """Counts by type, in the order of the unit table."""
    cdef dict counts = {}
    cdef long run = 0  # like units mostly come together
    last = None
    for unit in units:
        kind = type_of(<Unit> unit) if type(unit) is Unit else unit.type
        if run and kind is not last:
            counts[last], run = <long> counts.get(last, 0) + run, 0
        last, run = kind, run + 1
    if run:
        counts[last] = <long> counts.get(last, 0) + run
    if len(counts) < 2:
        return counts
    cdef list kinds = list(counts)
    cdef Py_ssize_t at, place
    for at in range(1, len(kinds)):  # a few, which `sort` would take longer to set up for
        place = at
        while place and (<Item?> kinds[place - 1]).index > (<Item?> kinds[place]).index:
            kinds[place - 1], kinds[place], place = kinds[place], kinds[place - 1], place - 1
    return {kind: counts[kind] for kind in kinds}


cpdef str army_text(army):
    """Such as "3 infantry, 1 tank"."""
    cdef list parts = []
    for unit, count in army.items():
        if count:
            number = NUMERALS[count] if type(count) is int and 0 < count < len(NUMERALS) else count
            parts.append(f"{number} {(<Item> unit).name if isinstance(unit, Item) else unit}")
    return parts[0] if len(parts) == 1 else ", ".join(parts) or "nothing"
