"""The memory of a battle in progress."""

from libc.stdint cimport uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from grandfront.kernels.battle.program cimport MOST_UNITS, Tables


cdef int open_field(Field *field, const Tables *tables) except -1:
    cdef Py_ssize_t cells = tables.cells + 1, pools = tables.pools + 1
    memset(field, 0, sizeof(Field))
    field.tables, field.round = tables, 1
    field.counts = <int *> calloc(5 * cells + pools + tables.modifiers, sizeof(int))
    field.fire = <Fire *> calloc(pools, sizeof(Fire))
    field.shots = <Shot *> calloc(tables.most_shots + 1, sizeof(Shot))
    field.scored = <uint8_t *> calloc(2 * MOST_UNITS if tables.names_targets else 1, 1)
    if not (field.counts and field.fire and field.shots and field.scored):
        close_field(field)
        raise MemoryError
    field.spare_counts, field.rested = field.counts + cells, field.counts + 2 * cells
    field.shifted, field.claimed = field.counts + 3 * cells, field.counts + 4 * cells
    field.served, field.hits = field.claimed + tables.cells, field.counts + 5 * cells + tables.modifiers
    return 0


cdef void close_field(Field *field) noexcept nogil:
    free(field.counts)
    free(field.fire)
    free(field.shots)
    free(field.scored)
    memset(field, 0, sizeof(Field))
