# cython: binding=False
"""Turns things into names and text, for events and the log, and exact names back into things."""

from collections.abc import Mapping

cimport cython
from cpython.object cimport PyObject_GenericSetAttr

from grandfront.kernels.position cimport Unit
from grandfront.kernels.sets cimport Item
from grandfront.kernels.units cimport type_of


cdef extern from "Python.h":
    int Py_EnterRecursiveCall(const char *where) except -1
    void Py_LeaveRecursiveCall()

cdef enum:
    MOST_DEPTH = 4  # of an action's data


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


def fill_action(action, verb, fields):
    """Fields that are empty are left out."""
    action["do"] = verb
    for key, value in fields.items():
        if value is not None and (value or value == 0):
            action[key] = plain(value)
    return action


cdef new_event(state, kind, text, dict data, audience):
    """`data` is plain. A frozen dataclass would set its fields five times slower."""
    event = object.__new__(state._event_type)
    PyObject_GenericSetAttr(event, "kind", kind)
    # A sentence may end with a name such as "Karelia S.S.R."
    PyObject_GenericSetAttr(event, "text", text[:-1] if text.endswith("..") else text)
    PyObject_GenericSetAttr(event, "data", data)
    PyObject_GenericSetAttr(event, "audience", audience)
    return event


@cython.binding(True)
cpdef report_move(state, power, units, route, text):
    """Tell the players of a move."""
    ids = [(<Unit?> unit).id for unit in units]
    data = {"power": plain(power), "units": plain(army_of(units)), "ids": ids, "route": plain(route)}
    state.events.append(new_event(state, "move", text, data, None))


cpdef dict army_of(units):
    """Counts by type, in the order of the unit table."""
    cdef dict counts = {}
    for unit in units:
        kind = type_of(<Unit> unit) if type(unit) is Unit else unit.type
        counts[kind] = counts.get(kind, 0) + 1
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
    if kind == "space" or kind == "space?":
        return named(world.space.exact, given)
    if kind == "army" or kind == "army?":
        return exact_army(world.unit_type.exact, given, most_units)
    if type(given) is not list:
        return None
    if kind.startswith("spaces"):
        spaces = [named(world.space.exact, name) for name in <list> given]
        for space in spaces:
            if space is None:
                return None
        return spaces
    if not kind.startswith("ids"):
        return None
    for number in <list> given:
        if type(number) is not int or not 0 < number <= most_id:
            return None
    return list(given if len(given) < 2 else dict.fromkeys(given))


cdef exact_order(world, fields, dict given, most_units, most_id):
    cdef dict order = {}
    cdef Py_ssize_t unread = len(given) - 1  # all but "do"
    for key, kind in fields.items():
        value = given.get(key)
        if value is not None:
            value = exact_value(world, kind, value, most_units, most_id)
            unread -= 1
            if value is None:
                return None
        elif (<str?> kind).endswith("?"):
            unread -= key in given
        else:
            return None
        order[key] = value
    return None if unread else order


def read_exactly(world, verbs, given, action_type, most_units, most_id):
    """The verb and the order of an action as programs write it: a bare verb, or plain data with every name spelt
    exactly. None for any that takes forgiveness or a refusal.
    """
    if type(given) is str:
        given = {"do": given} if given.isidentifier() else None
    elif type(given) is action_type:
        given = dict(given)
    name = (<dict> given).get("do") if type(given) is dict else None
    if type(name) is not str:
        return None
    found = None
    for verb in verbs:
        if verb.name == name:
            found = verb
    order = None if found is None else exact_order(world, found.fields, given, most_units, most_id)
    return None if order is None else (found, order)


cdef bint spell_out(given, list words, int depth) except -1:
    if given is None or type(given) is str or type(given) is int:
        words.append(given)
        return True
    if depth == MOST_DEPTH:
        return False
    if type(given) is list or type(given) is tuple:
        words.append(type(given))
        for member in given:
            if not spell_out(member, words, depth + 1):
                return False
    elif type(given) is dict:
        words.append(dict)
        for key, member in (<dict> given).items():
            if not (spell_out(key, words, depth + 1) and spell_out(member, words, depth + 1)):
                return False
    else:
        return False
    words.append(...)
    return True


def verbatim(given, action_type):
    """Equal only for the same plain data in the same order; None for any other.

    `==` on the action itself would take True for 1, and miss a later change.
    """
    cdef list words = []
    return tuple(words) if spell_out(dict(given) if type(given) is action_type else given, words, 0) else None
