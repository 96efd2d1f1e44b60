# cython: nonecheck=True, allow_none_for_extension_args=False
"""Writes the units and spaces of a position by name. It is compiled, since a frontend asks after every action."""

from libc.stdint cimport int32_t

from grandfront.engine.state cimport State
from grandfront.kernels.position.buffer cimport (
    ABOARD,
    CAME_FROM,
    DAMAGE,
    MOVED,
    ORIGIN,
    OWNER,
    SPACE,
    TARGET,
    TYPE,
)
from grandfront.kernels.position.flags cimport flags_in
from grandfront.kernels.position.slots cimport item_in, number_in
from grandfront.kernels.position.unit_rows cimport row_of
from grandfront.kernels.support.item cimport Item


cdef inline str name_of(tuple items, int32_t stored):
    return (<Item?> items[stored - 1]).name


def units_json(State state):
    """A field that is empty is left out."""
    cdef tuple spaces = state.layout.spaces
    cdef const int32_t *cells
    cdef list found = []
    cdef dict unit
    cdef int number, column
    flag_sets = state.rules.shape.flag_sets
    for number in range(state.words[0]):
        cells = row_of(state, number)
        if not cells[<int> TYPE]:
            continue
        unit = {
            "id": number + 1,
            "type": name_of(state.layout.types, cells[<int> TYPE]),
            "owner": name_of(state.layout.powers, cells[<int> OWNER]),
            "space": name_of(spaces, cells[<int> SPACE]),
        }
        for key, column in ("damage", DAMAGE), ("moved", MOVED):
            if cells[column]:
                unit[key] = cells[column]
        for key, column in ("origin", ORIGIN), ("came_from", CAME_FROM), ("target", TARGET):
            if cells[column]:
                unit[key] = name_of(spaces, cells[column])
        if cells[<int> ABOARD]:
            unit["aboard"] = cells[<int> ABOARD]
        if flags := flags_in(state.layout, cells):
            unit["flags"] = sorted(flag_sets[flags])
        found.append(unit)
    return found


def spaces_json(State state):
    """Each with its owner, its value, and counts by power and type in the order of their tables."""
    cdef tuple spaces = state.layout.spaces, powers = state.layout.powers, types = state.layout.types
    cdef long long kinds = len(types), armies = len(powers), key
    cdef const int32_t *cells
    cdef list keys = [], forces = [{} for _ in spaces]
    cdef dict army
    cdef int number
    for number in range(state.words[0]):
        cells = row_of(state, number)
        if cells[<int> TYPE]:
            keys.append(((cells[<int> SPACE] - 1) * armies + cells[<int> OWNER] - 1) * kinds + cells[<int> TYPE] - 1)
    keys.sort()
    for key in keys:
        army = (<dict> forces[key // kinds // armies]).setdefault(name_of(powers, key // kinds % armies + 1), {})
        name = name_of(types, key % kinds + 1)
        army[name] = army.get(name, 0) + 1
    found = {}
    for space, units in zip(spaces, forces):
        owner = item_in(state, "owner", space)
        found[(<Item?> space).name] = {
            "owner": None if owner is None else (<Item?> owner).name,
            "value": number_in(state, "value", space),
            "units": units,
        }
    return found
