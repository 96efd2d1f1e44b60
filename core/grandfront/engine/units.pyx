"""Counts, picks and marks units."""

from operator import attrgetter

from libc.stdint cimport int32_t

from grandfront.kernels.position.buffer cimport ABOARD, COLUMNS, DAMAGE, FLAGS, OWNER, SPACE, TARGET, TYPE
from grandfront.kernels.position.flags cimport flags_among, mask_of, swap_flags
from grandfront.kernels.position.unit_rows cimport row_of, table_of, type_of
from grandfront.rules.unit_stats cimport SEA

cdef object TABLE_ORDER = attrgetter("index")


cpdef dict army_of(units):
    """Counts by type, in the order of the unit table."""
    cdef dict counts = {}
    for unit in units:
        kind = type_of(<Unit?> unit)
        counts[kind] = counts.get(kind, 0) + 1
    return counts if len(counts) < 2 else {kind: counts[kind] for kind in sorted(counts, key=TABLE_ORDER)}


def select(units, army, named=None):
    """The first units of each type that make up an army, with all that are named by id; None if there are too few."""
    ids = set(named or ())
    ordered = sorted(units, key=lambda unit: unit.id not in ids)
    found = [unit for kind, count in army.items() for unit in [each for each in ordered if each.type is kind][:count]]
    return found if len(found) == sum(army.values()) and ids <= {unit.id for unit in found} else None


cdef int bring_cargo(Position position, list ships, int32_t place) except -1:
    cdef int32_t *cells = row_of(position, 0)
    for _ in range(position.words[0]):
        if cells[<int> ABOARD]:
            for ship in ships:
                if (<Unit> ship).id == cells[<int> ABOARD]:
                    cells[<int> SPACE] = place
        cells += COLUMNS
    return 0


cdef int change_flags(units, tuple flags, bint on) except -1:
    cdef Position position = None
    cdef int32_t bits = 0
    for each in units:
        unit = <Unit?> each
        unit.cells()
        if unit.position is not position:
            position, bits = unit.position, mask_of(unit.position.layout, flags)
        position.changing(unit.cells()[<int> OWNER])
        swap_flags(position.layout, unit.cells(), bits, bits if on else 0)
    return 0


def conditions(units, int32_t visible, flag_sets):
    """For each unit, the fields of its battle cell. `flag_sets` gives the names in a mask."""
    cdef int32_t flags, damage
    found = []
    for each in units:
        unit = <Unit?> each
        flags, damage = unit.cells()[<int> FLAGS], unit.cells()[<int> DAMAGE]
        side = 1 if flags & <int32_t> unit.position.layout.flags["defending"] else 0
        flags = flags_among(unit.position.layout, unit.cells(), visible)
        found.append((side, table_of(unit), type_of(unit), damage, flag_sets[flags]))
    return found


cpdef list alike(units, int32_t visible):
    """The units in groups that nothing in a battle tells apart. Each ship is alone, since it may have cargo."""
    cdef const int32_t *cells
    cdef dict groups = {}
    for each in units:
        unit = <Unit?> each
        alone = unit.id if stats_of(unit).domain == SEA else 0
        cells = unit.cells()
        key = (
            alone, cells[<int> TYPE], cells[<int> OWNER], cells[<int> SPACE], cells[<int> DAMAGE], cells[<int> TARGET],
            flags_among(unit.position.layout, cells, visible),
        )
        (<list> groups.setdefault(key, [])).append(unit)
    return list(groups.values())
