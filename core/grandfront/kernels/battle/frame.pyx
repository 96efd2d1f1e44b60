"""The memory of a battle in progress."""

from libc.stdint cimport uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from grandfront.kernels.battle.program cimport MOST_UNITS, Tables


cdef int open_frame(BattleFrame *frame, const Tables *tables) except -1:
    cdef Py_ssize_t cells = tables.cells + 1, pools = tables.pools + 1
    memset(frame, 0, sizeof(BattleFrame))
    frame.tables, frame.round = tables, 1
    frame.counts = <int *> calloc(5 * cells + pools + tables.modifiers, sizeof(int))
    frame.fire = <Fire *> calloc(pools, sizeof(Fire))
    frame.shots = <Shot *> calloc(tables.most_shots + 1, sizeof(Shot))
    frame.scored = <uint8_t *> calloc(2 * MOST_UNITS if tables.names_targets else 1, 1)
    if not (frame.counts and frame.fire and frame.shots and frame.scored):
        close_frame(frame)
        raise MemoryError
    frame.spare_counts, frame.rested = frame.counts + cells, frame.counts + 2 * cells
    frame.shifted, frame.claimed = frame.counts + 3 * cells, frame.counts + 4 * cells
    frame.served, frame.hits = frame.claimed + tables.cells, frame.counts + 5 * cells + tables.modifiers
    return 0


cdef void close_frame(BattleFrame *frame) noexcept nogil:
    free(frame.counts)
    free(frame.fire)
    free(frame.shots)
    free(frame.scored)
    memset(frame, 0, sizeof(BattleFrame))
