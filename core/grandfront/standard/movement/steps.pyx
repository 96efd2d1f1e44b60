"""How far a unit may still move, and the record of its steps."""

from libc.stdint cimport int32_t

from grandfront.engine.units cimport bring_cargo, stats_of
from grandfront.kernels.graph.search cimport Distances
from grandfront.kernels.position.buffer cimport ABOARD, CAME_FROM, FLAGS, MOVED, ORIGIN, OWNER, SPACE, TARGET
from grandfront.kernels.position.unit_rows cimport row_of, unit_at
from grandfront.kernels.support.item cimport index_in
from grandfront.rules.unit_stats cimport LAND, SEA, Stats

cdef tuple STOPPING = ("halted", "committed")
STOPPED = STOPPING


cpdef long allowance(stats, bint combat) except? -1:
    cdef Stats known = <Stats?> stats
    return known.move + (known.combat_extra if combat else known.noncombat_extra)


cpdef long steps_left(Unit unit, bint combat) except -1:
    """How far a unit may still go in this move."""
    if unit is None:
        raise TypeError("expected a unit")
    cdef const int32_t *cells = unit.cells()
    if cells[<int> ABOARD]:
        return 0
    for flag in STOPPING if cells[<int> FLAGS] else ():
        if cells[<int> FLAGS] & <int32_t> unit.position.layout.flags[flag]:
            return 0
    cdef long moved = cells[<int> MOVED]
    return max(0, allowance(stats_of(unit), combat) - moved)


def changes_to(state, Stats stats not None, names):
    """The changes that such a unit is under and that touch any of these stats, for a refusal to name."""
    changes = state.rules.changes
    return [each for each in changes if each.name in stats._changes and not each.stats.isdisjoint(names)]


cpdef bint is_freight(Unit unit) except -1:
    """Whether it is in a ship's hold, and not on its deck."""
    if unit is None:
        raise TypeError("expected a unit")
    if not unit.cells()[<int> ABOARD]:
        return False
    ship = unit_at(unit.position, unit.cells()[<int> ABOARD])
    return stats_of(ship).domain == SEA and (stats_of(unit).domain == LAND or not stats_of(ship).berths)


def within(Distances distances not None, space, long steps):
    return 0 <= distances.steps[index_in(distances.spaces, space)] <= steps


cpdef advance(Position position, list units, route):
    """Take units along a route: the spaces after their own."""
    if position is None:
        raise TypeError("expected a position")
    cdef int32_t behind = index_in(position.layout.spaces, route[-2]) + 1 if len(route) > 1 else 0
    cdef int32_t steps = len(route), start
    cdef int32_t *cells
    cdef int32_t goal = index_in(position.layout.spaces, route[-1]) + 1
    for each in units:
        unit = <Unit?> each
        cells = unit.cells()
        if unit.position is not position:
            raise ValueError("the unit belongs to another position")
        position.changing(cells[<int> OWNER])
        start, cells[<int> SPACE] = cells[<int> SPACE], goal
        cells[<int> ORIGIN] = cells[<int> ORIGIN] or start
        cells[<int> CAME_FROM] = behind or start
        cells[<int> MOVED] += steps
    bring_cargo(position, units, goal)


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
