# cython: binding=False
"""Turns things into names and text, for events and the log, and exact names back into things."""

from collections.abc import Mapping
from operator import attrgetter

from cpython.object cimport PyObject_GenericSetAttr

from grandfront.kernels.position cimport Unit
from grandfront.kernels.sets cimport Item
from grandfront.kernels.units cimport type_of


cdef extern from "Python.h":
    int Py_EnterRecursiveCall(const char *where) except -1
    void Py_LeaveRecursiveCall()

cdef object by_index = attrgetter("index")


cpdef plain(value):
    """A value as JSON holds it, with names in place of spaces, powers and the like."""
    if isinstance(value, Item):
        return (<Item> value).name
    if value is None or isinstance(value, (str, int, float)):
        return value
    Py_EnterRecursiveCall("")
    try:
        if type(value) is dict:
            return {plain(key): plain(member) for key, member in (<dict> value).items()}
        if isinstance(value, (list, tuple, bytes)) or not isinstance(value, Mapping):  # the last is slow to test for
            return [plain(member) for member in value]
        return {plain(key): plain(member) for key, member in value.items()}
    finally:
        Py_LeaveRecursiveCall()


def plain_fields(fields):
    """Those that are not empty."""
    return {key: plain(value) for key, value in fields.items() if value or value == 0}


def new_event(kind_of_event, kind, text, dict data, audience):
    """A frozen dataclass sets its fields five times slower."""
    event = object.__new__(kind_of_event)
    PyObject_GenericSetAttr(event, "kind", kind)
    # A sentence may end with a name such as "Karelia S.S.R."
    PyObject_GenericSetAttr(event, "text", text[:-1] if text.endswith("..") else text)
    PyObject_GenericSetAttr(event, "data", plain(data))
    PyObject_GenericSetAttr(event, "audience", audience)
    return event


def army_of(units):
    """Counts by type, in the order of the unit table."""
    cdef dict counts = {}
    for unit in units:
        kind = type_of(<Unit> unit) if type(unit) is Unit else unit.type
        counts[kind] = counts.get(kind, 0) + 1
    if len(counts) < 2:
        return counts
    kinds = list(counts)
    kinds.sort(key=by_index)
    return {kind: counts[kind] for kind in kinds}


def army_text(army):
    """Such as "3 infantry, 1 tank"."""
    cdef list parts = []
    for unit, count in army.items():
        if count:
            parts.append(f"{count} {(<Item> unit).name if isinstance(unit, Item) else unit}")
    return ", ".join(parts) or "nothing"


cdef named(dict exact, name):
    if isinstance(name, Item):
        name = (<Item> name).name
    return exact.get(name) if type(name) is str else None


cdef exact_army(dict exact, given, long most):
    cdef dict army = {}
    if type(given) is not dict:
        return None
    for name, count in (<dict> given).items():
        kind = named(exact, name)
        if kind is None or kind in army or type(count) is not int or not 0 < count <= most:
            return None
        army[kind] = count
        most -= count
    return army or None


cdef exact_value(world, str kind, given, most_units, most_id):
    if kind.startswith("army"):
        return exact_army(world.unit_type.exact, given, most_units)
    if kind == "space" or kind == "space?":
        return named(world.space.exact, given)
    if type(given) is not list:
        return None
    if kind.startswith("spaces"):
        spaces = [named(world.space.exact, name) for name in <list> given]
        return None if None in spaces else spaces
    if not kind.startswith("ids"):
        return None
    for number in <list> given:
        if type(number) is not int or not 0 < number <= most_id:
            return None
    return list(dict.fromkeys(given))


def exact_order(world, fields, given, most_units, most_id):
    """The fields of an action as programs write it, read; None for any that takes forgiveness or a refusal."""
    cdef dict order = {}
    cdef Py_ssize_t unread = len(given) - 1  # all but "do"
    for key, kind in fields.items():
        value = given.get(key)
        if value is not None:
            value = exact_value(world, kind, value, most_units, most_id)
            unread -= 1
            if value is None:
                return None
        elif not (<str> kind).endswith("?"):
            return None
        order[key] = value
    return None if unread else order
