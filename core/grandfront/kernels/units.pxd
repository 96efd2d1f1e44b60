# For kernels that read units straight from their rows.

from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport int32_t, uint64_t

from grandfront.kernels.position cimport ABOARD, COLUMNS, FLAGS, OWNER, SPACE, TYPE, Layout, Position, Unit
from grandfront.kernels.sets cimport SpaceSet, empty_set, index_in, set_bit


cdef inline int32_t *row_of(Position position, Py_ssize_t number) noexcept nogil:
    """`Position.row` with no virtual call, which would cost more than the scan that it is in."""
    return position.words + position.layout.fixed + number * COLUMNS


cdef inline Unit unit_at(Position position, int number):
    cdef Unit unit = Unit.__new__(Unit)
    unit.position, unit.id = position, number
    return unit


cdef inline object item_of(tuple items, int32_t stored):
    return items[stored - 1] if stored else None


cdef inline object type_of(Unit unit):
    cdef int32_t stored = unit.cells()[<int> TYPE]
    return unit.position.layout.types[stored - 1]


cdef inline object table_of(Unit unit):
    cdef int32_t stored = unit.cells()[<int> OWNER]
    return unit.position.tables[stored - 1]


cdef inline object stats_of(Unit unit):
    table = table_of(unit)
    cdef int kind = unit.cells()[<int> TYPE] - 1
    return (<list> table)[kind] if isinstance(table, list) else table[kind]


cdef inline bint is_among(const int32_t *cells, const char *kinds, Py_ssize_t types) noexcept nogil:
    return cells[<int> TYPE] and kinds[(cells[<int> OWNER] - 1) * types + cells[<int> TYPE] - 1]


cdef inline SpaceSet spaces_holding(Position position, bytes kinds, int32_t without):
    """`Position.spaces_among`, with the flags as bits."""
    cdef Py_ssize_t types = checked_types(position.layout, kinds)
    cdef SpaceSet found = empty_set(position.layout.spaces)
    cdef const int32_t *cells = row_of(position, 0)
    cdef const char *wanted = kinds
    for _ in range(position.words[0]):
        if is_among(cells, wanted, types) and not cells[<int> ABOARD] and not cells[<int> FLAGS] & without:
            set_bit(found.bits, cells[<int> SPACE] - 1)
        cells += COLUMNS
    return found


cdef inline Py_ssize_t checked_types(Layout layout, bytes kinds) except -1:
    if len(kinds) != len(layout.powers) * len(layout.types):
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
