# cython: binding=False
"""Turns things into names and text, for events and the log."""

from collections.abc import Mapping
from operator import attrgetter

cimport cython
from cpython.object cimport Py_TYPE
from libc.string cimport memmove

from grandfront.kernels.graph.space_set cimport Item
from grandfront.kernels.position.buffer cimport TYPE, Layout, Unit


cdef extern from "Python.h":
    int Py_EnterRecursiveCall(const char *where) except -1
    void Py_LeaveRecursiveCall()
    void PyObject_GC_UnTrack(void *container)
    object PyType_GenericAlloc(type kind, Py_ssize_t items)

cdef enum:
    FEW_TYPES = 16

cdef tuple NUMERALS = tuple([f"{number} " for number in range(100)])
cdef type event_type = None     # `play.Event`, which kernels may not import
cdef tuple event_fields = None  # its descriptors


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
    if type(text) is not str:
        return text.endswith("..")
    return len(<str> text) > 1 and (<str> text)[-2] == "." and (<str> text)[-1] == "."


cdef inline int set_field(event, Py_ssize_t number, value) except -1:
    field = event_fields[number]
    return Py_TYPE(field).tp_descr_set(field, event, value)


cdef new_event(state, kind, text, dict data, audience):
    """`data` is plain. A frozen dataclass would set its fields five times slower."""
    global event_type, event_fields
    if event_type is None:
        event_fields = tuple([getattr(state._event_type, name) for name in ("kind", "text", "data", "audience")])
        event_type = state._event_type
    event = PyType_GenericAlloc(event_type, 0)
    set_field(event, 0, kind)
    set_field(event, 1, text[:-1] if ends_twice(text) else text)
    set_field(event, 2, data)
    set_field(event, 3, audience)
    shelve(data)
    PyObject_GC_UnTrack(<void *> event)
    return event


cdef int tell(state, kind, text, dict data) except -1:
    """`State.emit`, for data that is plain already."""
    state.events.append(new_event(state, kind, text, data, None))
    return 0


cdef int tell_move(state, power, list units, dict army, route, text) except -1:
    """`army` and `route` are plain."""
    ids = [(<Unit?> unit).id for unit in units]
    return tell(state, "move", text, {"power": plain(power), "units": army, "ids": ids, "route": route})


@cython.binding(True)
cpdef report_move(state, power, units, route, text):
    """Tell the players of a move."""
    cdef list moved = list(units)
    tell_move(state, power, moved, plain_army(moved), plain(route), text)


cdef dict count_few(list units, bint by_name):
    """`army_of`, if they are units of one ruleset and of few types; or else None."""
    cdef int[FEW_TYPES] types, counts
    cdef int size = 0, at, stored
    cdef Layout layout = None
    for unit in units:
        if type(unit) is not Unit or size == FEW_TYPES:
            return None
        stored, at = (<Unit> unit).cells()[<int> TYPE], size
        if size and layout is not (<Unit> unit).position.layout:
            return None
        while at and types[at - 1] > stored:
            at -= 1
        if at and types[at - 1] == stored:
            counts[at - 1] += 1
            continue
        memmove(types + at + 1, types + at, (size - at) * sizeof(int))
        memmove(counts + at + 1, counts + at, (size - at) * sizeof(int))
        layout, types[at], counts[at], size = (<Unit> unit).position.layout, stored, 1, size + 1
    cdef dict army = {}
    for at in range(size):
        kind = layout.types[types[at] - 1]
        army[(<Item?> kind).name if by_name else kind] = counts[at]
    return army


cdef dict plain_army(list units):
    return count_few(units, True) or plain(army_of(units))


cpdef dict army_of(units):
    """Counts by type, in the order of the unit table."""
    cdef list listed = units if type(units) is list else list(units)
    cdef dict counts = count_few(listed, False)
    if counts is not None:
        return counts
    counts = {}
    for unit in listed:
        counts[unit.type] = counts.get(unit.type, 0) + 1
    return {kind: counts[kind] for kind in sorted(counts, key=attrgetter("index"))}


cpdef str army_text(army):
    """Such as "3 infantry, 1 tank"."""
    cdef str text = None
    for unit, count in army.items():
        if count:
            number = NUMERALS[<long> count] if type(count) is int and 0 < count < 100 else f"{count} "
            part = <str> number + ((<Item> unit).name if isinstance(unit, Item) else f"{unit}")
            text = part if text is None else f"{text}, {part}"
    return text or "nothing"
