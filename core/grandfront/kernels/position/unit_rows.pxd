# For kernels that read units straight from their rows.

from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport int32_t, uint64_t

from grandfront.kernels.graph.space_set cimport SpaceSet, empty_set, has_bit, set_bit
from grandfront.kernels.position.buffer cimport ABOARD, COLUMNS, FLAGS, OWNER, SPACE, TYPE, Layout, Position, Unit
from grandfront.kernels.position.flags cimport flags_among
from grandfront.kernels.support.item cimport Item, index_in


cdef inline int32_t *row_of(Position position, Py_ssize_t number) noexcept nogil:
    """`Position.row` with no virtual call, which would cost more than the scan that it is in."""
    return position.words + position.layout.fixed + number * COLUMNS


cdef inline Unit unit_at(Position position, int number):
    cdef Unit unit = Unit.__new__(Unit)
    unit.position, unit.id = position, number
    return unit


cdef inline object item_of(tuple items, int32_t stored):
    return items[stored - 1] if stored else None


cdef inline int32_t stored_as(tuple items, item) except -1:
    return 0 if item is None else index_in(items, item) + 1


cdef inline object type_of(Unit unit):
    cdef int32_t stored = unit.cells()[<int> TYPE]
    return unit.position.layout.types[stored - 1]


cdef inline object owner_of(Unit unit):
    cdef int32_t stored = unit.cells()[<int> OWNER]
    return unit.position.layout.powers[stored - 1]


cdef inline object space_of(Unit unit):
    cdef int32_t stored = unit.cells()[<int> SPACE]
    return unit.position.layout.spaces[stored - 1]


cdef inline object table_of(Unit unit):
    cdef int32_t stored = unit.cells()[<int> OWNER]
    return unit.position.tables[stored - 1]


cdef inline object stats_row(Unit unit):
    table = table_of(unit)
    cdef int kind = unit.cells()[<int> TYPE] - 1
    if unit.position.layout.stats_vary and table.varies[kind]:
        return table.stats_of(unit)
    return (<list> table)[kind] if isinstance(table, list) else table[kind]


cdef inline bint is_in(space, spaces) except -1:
    return has_bit((<SpaceSet?> spaces).bits, index_in((<SpaceSet> spaces).spaces, space))


cdef inline int32_t flag_bit(Position position, name) except -1:
    return position.layout.flags[name]


cdef inline bint has_flag(Unit unit, name) except -1:
    cdef int32_t flags = unit.cells()[<int> FLAGS]
    return flags != 0 and flags & <int32_t> unit.position.layout.flags[name] != 0


cdef inline int set_flag(Unit unit, name) except -1:
    cdef int32_t owner = unit.cells()[<int> OWNER], bit = flag_bit(unit.position, name)
    unit.position.changing(owner)
    unit.cells()[<int> FLAGS] |= bit
    return 0


cdef inline int next_row(Position position, int number, int column, int32_t mask, int32_t wanted) noexcept nogil:
    cdef const int32_t *cell = row_of(position, number) + column
    cdef int rows = position.words[0]
    while number < rows and cell[0] & mask != wanted:
        number, cell = number + 1, cell + COLUMNS
    return number


cdef inline list units_where(Position position, int32_t place, int32_t power, int32_t kind, int32_t bit, int32_t host):
    """`Position.units`, with each filter as rows store it."""
    # Most rows fail one test, so the narrowest is made first, in a loop of its own.
    cdef int column = SPACE if place else ABOARD if host else FLAGS if bit else OWNER if power else TYPE
    cdef int32_t wanted = place or host or bit or power or kind
    cdef int32_t mask = bit if column == FLAGS else -1 if wanted else 0
    cdef int number = next_row(position, 0, column, mask, wanted)
    cdef const int32_t *cells
    cdef list found = []
    while number < position.words[0]:
        cells = row_of(position, number)
        number += 1
        if (
            (not power or cells[<int> OWNER] == power)
            and cells[<int> TYPE] and (not kind or cells[<int> TYPE] == kind)
            and (not bit or cells[<int> FLAGS] & bit) and (not host or cells[<int> ABOARD] == host)
        ):
            found.append(unit_at(position, number))
        number = next_row(position, number, column, mask, wanted)
    return found


cdef inline list units_in(Position position, space, owner, kind):
    """Of any owner or type where that is None."""
    cdef Layout layout = position.layout
    cdef int32_t place = index_in(layout.spaces, space) + 1
    return units_where(position, place, stored_as(layout.powers, owner), stored_as(layout.types, kind), 0, 0)


cdef inline list units_marked(Position position, flag, space, owner):
    """In any space, or of any owner, where that is None."""
    cdef int32_t place = stored_as(position.layout.spaces, space), power = stored_as(position.layout.powers, owner)
    return units_where(position, place, power, 0, flag_bit(position, flag), 0)


cdef inline list cargo_of(Unit host):
    return units_where(host.position, 0, 0, 0, 0, host.id)


cdef inline bint is_among(const int32_t *cells, const char *kinds, Py_ssize_t types) noexcept nogil:
    return cells[<int> TYPE] and kinds[(cells[<int> OWNER] - 1) * types + cells[<int> TYPE] - 1]


cdef inline str stat_asked(Layout layout, bytes kinds):
    """The stat that each unit must be asked for, since it varies between units of one type; or None."""
    cdef Py_ssize_t size = len(layout.powers) * len(layout.types)
    return kinds[size:].decode() if len(kinds) > size else None


cdef inline bint has_stat(Position position, int number, str stat) except -1:
    return stat is None or getattr(stats_row(unit_at(position, number)), stat)


cdef inline list units_among(Position position, bytes kinds):
    cdef Py_ssize_t types = checked_types(position.layout, kinds)
    cdef const char *wanted = kinds
    cdef int number = 0
    cdef list found = []
    cdef str stat = stat_asked(position.layout, kinds)
    while number < position.words[0]:
        number += 1
        if is_among(row_of(position, number - 1), wanted, types) and has_stat(position, number, stat):
            found.append(unit_at(position, number))
    return found


cdef inline SpaceSet spaces_holding(Position position, bytes kinds, int32_t without):
    """`Position.spaces_among`, with the flags as a mask."""
    cdef Py_ssize_t types = checked_types(position.layout, kinds)
    cdef SpaceSet found = empty_set(position.layout.spaces)
    cdef const int32_t *cells = row_of(position, 0)
    cdef const char *wanted = kinds
    cdef str stat = stat_asked(position.layout, kinds)
    cdef bint is_plain = stat is None and without >= 0
    cdef int32_t low = max(0, without)
    cdef int number
    for number in range(position.words[0]):
        if is_among(cells, wanted, types) and not cells[<int> ABOARD] and not cells[<int> FLAGS] & low:
            if is_plain or (has_stat(position, number + 1, stat) and not flags_among(position.layout, cells, without)):
                set_bit(found.bits, cells[<int> SPACE] - 1)
        cells += COLUMNS
    return found


cdef inline Py_ssize_t checked_types(Layout layout, bytes kinds) except -1:
    if len(kinds) < len(layout.powers) * len(layout.types):
        raise ValueError("expected one byte for each power and unit type")
    return len(layout.types)


cdef inline SpaceSet spaces_whose(Layout layout, const int32_t *cells, tuple items, values):
    """The spaces whose cell holds one of `values`, out of `items`."""
    cdef SpaceSet found = empty_set(layout.spaces)
    cdef char *wanted = <char *> PyMem_Calloc(len(items) + 1, 1)
    cdef Py_ssize_t space, spaces = len(layout.spaces), word
    cdef uint64_t bits
    if wanted == NULL:
        raise MemoryError
    try:
        for value in tuple(values):
            wanted[0 if value is None else index_in(items, value) + 1] = 1
        for word in range(found.words):
            bits = 0
            for space in range(word * 64, min(spaces, word * 64 + 64)):
                bits |= <uint64_t> wanted[cells[space]] << (space & 63)  # no branch, which would be mispredicted
            found.bits[word] = bits
    finally:
        PyMem_Free(wanted)
    return found
