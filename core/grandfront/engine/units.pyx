# cython: binding=False
"""What moves and battles do for each unit."""

cimport cython
from cpython.object cimport PyObject_GenericSetAttr
from libc.stdint cimport int32_t

from grandfront.kernels.graph.search cimport Distances
from grandfront.kernels.graph.space_set cimport index_in
from grandfront.kernels.position.buffer cimport (
    ABOARD,
    CAME_FROM,
    COLUMNS,
    DAMAGE,
    FLAGS,
    MOVED,
    ORIGIN,
    OWNER,
    SPACE,
    TARGET,
    TYPE,
    Position,
    Unit,
)
from grandfront.kernels.position.unit_rows cimport row_of, stats_of, table_of, traits_of, type_of, unit_at
from grandfront.rules.unit_stats cimport LAND, SEA, Traits

cdef tuple STOPPING = ("halted", "committed")
STOPPED = STOPPING


@cython.final
cdef class once:
    """`functools.cached_property`, without the lock that costs more than most sets of spaces."""

    cdef object find, name

    def __cinit__(self, find):
        self.find, self.name = find, find.__name__

    def __get__(self, owner, _kind):
        if owner is None:
            return self
        found = self.find(owner)
        PyObject_GenericSetAttr(owner, self.name, found)
        return found


cpdef long allowance(stats, bint combat) except? -1:
    cdef Traits traits = <Traits?> stats
    return traits.move + (traits.combat_extra if combat else traits.noncombat_extra)


cpdef long steps_left(Unit unit, bint combat) except -1:
    """How far a unit may still go in this move."""
    if unit is None:
        raise TypeError("expected a unit")
    cdef const int32_t *cells = unit.cells()
    if cells[<int> ABOARD]:
        return 0
    for flag in STOPPING if cells[<int> FLAGS] else ():
        if cells[<int> FLAGS] & <int32_t> unit.position.layout.flags.find(flag):
            return 0
    cdef long moved = cells[<int> MOVED]
    return max(0, allowance(stats_of(unit), combat) - moved)


cpdef bint is_freight(Unit unit) except -1:
    """Whether it is in a ship's hold, and not on its deck."""
    if unit is None:
        raise TypeError("expected a unit")
    if not unit.cells()[<int> ABOARD]:
        return False
    ship = unit_at(unit.position, unit.cells()[<int> ABOARD])
    return traits_of(ship).domain == SEA and (traits_of(unit).domain == LAND or not traits_of(ship).berths)


def within(Distances distances not None, space, long steps):
    return 0 <= distances.steps[index_in(distances.spaces, space)] <= steps


cpdef relocate(Position position, Unit unit, space):
    """Put a unit and its cargo in another space."""
    if position is None or unit is None or unit.position is not position:
        raise ValueError("the unit belongs to another position")
    unit.store(SPACE, position.layout.spaces, space)
    bring_cargo(position, [unit], unit.cells()[<int> SPACE])


cdef int bring_cargo(Position position, list ships, int32_t place) except -1:
    cdef int32_t *cells = row_of(position, 0)
    for _ in range(position.words[0]):
        if cells[<int> ABOARD]:
            for ship in ships:
                if (<Unit> ship).id == cells[<int> ABOARD]:
                    cells[<int> SPACE] = place
        cells += COLUMNS
    return 0


cpdef advance(Position position, units, route):
    """Take units along a route: the spaces after their own."""
    if position is None:
        raise TypeError("expected a position")
    cdef int32_t behind = index_in(position.layout.spaces, route[-2]) + 1 if len(route) > 1 else 0
    cdef int32_t steps = len(route), start
    cdef int32_t *cells
    cdef int32_t goal = index_in(position.layout.spaces, route[-1]) + 1
    cdef list movers = units if type(units) is list else list(units)
    for each in movers:
        unit = <Unit?> each
        cells = unit.cells()
        if unit.position is not position:
            raise ValueError("the unit belongs to another position")
        position.changing(cells[<int> OWNER])
        start, cells[<int> SPACE] = cells[<int> SPACE], goal
        cells[<int> ORIGIN] = cells[<int> ORIGIN] or start
        cells[<int> CAME_FROM] = behind or start
        cells[<int> MOVED] += steps
    bring_cargo(position, movers, goal)


cdef int change_flags(units, tuple flags, bint on) except -1:
    cdef Position position = None
    cdef int32_t bits = 0
    for each in units:
        unit = <Unit?> each
        unit.cells()
        if unit.position is not position:
            position, bits = unit.position, 0
            for flag in flags:
                bits |= <int32_t> position.layout.flags.find(flag)
        position.changing(unit.cells()[<int> OWNER])
        unit.cells()[<int> FLAGS] = unit.cells()[<int> FLAGS] | bits if on else unit.cells()[<int> FLAGS] & ~bits
    return 0


cpdef list with_targets(Position position):
    """The units that have a target."""
    cdef int number = 0
    if position is None:
        raise TypeError("expected a position")
    found = []
    while number < position.words[0]:
        number += 1
        if row_of(position, number - 1)[<int> TARGET]:
            found.append(unit_at(position, number))
    return found


def conditions(units, int32_t visible, flag_sets):
    """For each unit, the fields of its battle cell. `flag_sets` gives the names of the bits of `visible`."""
    cdef int32_t flags, damage
    found = []
    for each in units:
        unit = <Unit?> each
        flags, damage = unit.cells()[<int> FLAGS], unit.cells()[<int> DAMAGE]
        side = 1 if flags & <int32_t> unit.position.layout.flags.find("defending") else 0
        found.append((side, table_of(unit), type_of(unit), damage, flag_sets[flags & visible]))
    return found


cpdef list alike(units, int32_t visible):
    """The units in groups that nothing in a battle tells apart. Each ship is alone, since it may have cargo."""
    cdef const int32_t *cells
    cdef dict groups = {}
    for each in units:
        unit = <Unit?> each
        alone = unit.id if traits_of(unit).domain == SEA else 0
        cells = unit.cells()
        key = (
            alone, cells[<int> TYPE], cells[<int> OWNER], cells[<int> SPACE], cells[<int> DAMAGE], cells[<int> TARGET],
            cells[<int> FLAGS] & visible,
        )
        (<list> groups.setdefault(key, [])).append(unit)
    return list(groups.values())
