# For kernels that read units straight from their rows.

from libc.stdint cimport int32_t

from grandfront.kernels.position cimport COLUMNS, OWNER, TYPE, Position, Unit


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
