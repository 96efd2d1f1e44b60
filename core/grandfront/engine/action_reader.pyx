# cython: binding=False, nonecheck=True, allow_none_for_extension_args=False
"""Reads an action as programs write it, and carries it out. `questions` reads any other."""

from grandfront.engine.events cimport fill_action, shelve
from grandfront.engine.state cimport Fixtures
from grandfront.kernels.graph.space_set cimport Item

from grandfront.engine.actions import Action
from grandfront.engine.questions import read_forgivingly
from grandfront.support.names import MOST_MONEY, MOST_UNITS

cdef enum:
    OTHER, SPACE, ARMY, SPACES, IDS

cdef dict KINDS = {"space": SPACE, "army": ARMY, "spaces": SPACES, "ids": IDS}
KINDS.update({f"{name}?": kind for name, kind in KINDS.items()})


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


cdef exact_value(Fixtures fixtures, int kind, given):
    if kind == SPACE:
        return named(fixtures.spaces, given)
    if kind == ARMY:
        return exact_army(fixtures.unit_types, given, MOST_UNITS)
    if type(given) is not list or kind == OTHER:
        return None
    if kind == SPACES:
        spaces = [named(fixtures.spaces, name) for name in <list> given]
        for space in spaces:
            if space is None:
                return None
        return spaces
    for number in <list> given:
        if type(number) is not int or not 0 < number <= MOST_MONEY:
            return None
    return list(given if len(given) < 2 else dict.fromkeys(given))


cdef exact_order(Fixtures fixtures, fields, dict given):
    cdef dict order = {}
    cdef Py_ssize_t unread = len(given) - 1  # all but "do"
    for key, kind in fields.items():
        value = given.get(key)
        if value is not None:
            value = exact_value(fixtures, KINDS.get(kind, 0), value)
            unread -= 1
            if value is None:
                return None
        elif (<str?> kind) and (<str> kind)[-1] == "?":
            unread -= key in given
        else:
            return None
        order[key] = value
    return None if unread else order


cdef tuple read_exactly(Fixtures fixtures, verbs, given):
    """From a bare verb, or plain data with every name spelt exactly. None for any that takes forgiveness."""
    if type(given) is str:
        given = {"do": given} if (<str> given).isidentifier() else None
    name = (<dict> given).get("do") if type(given) is dict or type(given) is Action else None
    if type(name) is not str:
        return None
    found = None
    for verb in verbs:
        if verb.name == name:
            found = verb
    order = None if found is None else exact_order(fixtures, found.fields, <dict> given)
    return None if order is None else (found, order)


cpdef tuple read_action(Situation state, question, given):
    """The verb and the order."""
    return read_exactly(state.fixtures, question.verbs, given) or read_forgivingly(state, question, given)


cpdef answer(Situation state, question, given):
    """Carry out an action, and return it as the log keeps it."""
    verb, order = read_action(state, question, given)
    verb.perform(state, question.power, order)
    logged = fill_action(Action(), verb.name, order)  # at once, since a rule may keep the order and change it
    shelve(logged)
    return logged
