"""Allocates the matrices in which probability mass waits."""

from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy, memset

from grandfront.kernels.support.containers cimport Allowance, Interner, Vector, reserve
from grandfront.kernels.support.simd cimport block_end
from grandfront.odds.solvers.markov.states cimport FAILED, StateTables, info_of

cdef enum:
    FIRST_WIDTH = 48
    SLAB_ROWS = 160


cdef void *zeroed(Allowance *allowance, Py_ssize_t count, Py_ssize_t size) noexcept nogil:
    allowance.bytes_left -= count * size
    return calloc(count, size) if allowance.bytes_left >= 0 else NULL


cdef int open_store(MassStore *store, StateTables *memo, Allowance *allowance) noexcept nogil:
    cdef int places = memo.schedule.steady * memo.tables.ops
    store.memo, store.allowance = memo, allowance
    store.by_place = <MassMatrix **> zeroed(allowance, 3 * places, sizeof(MassMatrix *))
    store.by_salvo, store.used = store.by_place + places, store.by_place + 2 * places
    store.slab = <double *> malloc(SLAB_ROWS * FIRST_WIDTH * sizeof(double))
    return 0 if store.by_place and store.slab else FAILED


cdef inline void free_row(const MassStore *store, void *row) noexcept nogil:
    if <size_t> row - <size_t> store.slab >= SLAB_ROWS * FIRST_WIDTH * sizeof(double):
        free(row)


cdef void close_store(MassStore *store) noexcept nogil:
    cdef MassMatrix *matrix
    cdef int at, side, slot
    for at in range(store.count):
        matrix = store.used[at]
        for slot in range(matrix.axes[0].count):
            free_row(store, (<Vector *> matrix.rows.items)[slot].items)
        free(matrix.rows.items)
        free(matrix.ready.items)
        for side in range(2):
            free(matrix.axes[side].slots.items)
            free(matrix.axes[side].members.items)
        free(matrix)
    free(store.by_place)
    free(store.slab)
    store.by_place, store.slab, store.count = NULL, NULL, 0


cdef MassMatrix *open_matrix(MassStore *store, int round, int op) noexcept nogil:
    cdef int ops = store.memo.tables.ops, steady = store.memo.schedule.steady
    cdef int place = place_of(store, round, op), at = store.count
    cdef Py_ssize_t levels = store.top_levels[0] + store.top_levels[1] + 2
    cdef MassMatrix *matrix = <MassMatrix *> zeroed(store.allowance, 1, sizeof(MassMatrix) + levels * sizeof(int))
    if matrix == NULL:
        return NULL
    matrix.round, matrix.op = max(1, place // ops + (op != ops - 1)), op
    # The start of the steady round comes last, because the rest of that round flows back into it.
    matrix.order = steady * ops if place == (steady - 1) * ops else place
    matrix.axes[0].levels = <int *> (matrix + 1)
    matrix.axes[1].levels = matrix.axes[0].levels + store.top_levels[0] + 1
    while at and store.used[at - 1].order > matrix.order:
        store.used[at] = store.used[at - 1]
        at -= 1
    store.used[at] = store.by_place[place] = matrix
    store.count += 1
    return matrix


cdef int cover(MassStore *store, MassMatrix *matrix) noexcept nogil:
    cdef const Interner *states = store.memo.states
    if (
        reserve(store.allowance, &matrix.ready, max(states[0].count, 128), sizeof(double *))
        and reserve(store.allowance, &matrix.axes[0].slots, matrix.ready.room, sizeof(int))
        and reserve(store.allowance, &matrix.axes[1].slots, max(states[1].count, 128), sizeof(int))
    ):
        return 0
    return FAILED


cdef int add_slot(MassStore *store, MassMatrix *matrix, int side, int state) noexcept nogil:
    cdef Axis *axis = &matrix.axes[side]
    cdef int level = info_of(store.memo, side, state).level, row
    if axis.count == axis.members.room and not (
        reserve(store.allowance, &axis.members, max(axis.count + 1, 48), sizeof(AxisSlot))
        and (side or reserve(store.allowance, &matrix.rows, axis.members.room, sizeof(Vector)))
    ):
        return FAILED
    member_at(matrix, side, axis.count)[0] = AxisSlot(state, axis.levels[level])
    axis.count += 1
    (<int *> axis.slots.items)[state] = axis.levels[level] = axis.count
    if side and axis.count > matrix.width:
        matrix.width = block_end(max(<int> FIRST_WIDTH, axis.count + axis.count // 4))
        for row in range(matrix.axes[0].count):
            (<double **> matrix.ready.items)[member_at(matrix, 0, row).state] = NULL
    return axis.count - 1


cdef double *ready_row(MassStore *store, MassMatrix *matrix, int state) noexcept nogil:
    cdef int slot = slot_of(store, matrix, 0, state)
    if slot < 0:
        return NULL
    cdef Vector *row = <Vector *> matrix.rows.items + slot
    store.allowance.bytes_left -= (matrix.width - row.room) * sizeof(double)
    if store.allowance.bytes_left < 0:
        return NULL
    cdef double *grown = store.slab + store.slab_rows * FIRST_WIDTH
    if matrix.width == FIRST_WIDTH and store.slab_rows < SLAB_ROWS:
        store.slab_rows += 1
    else:
        grown = <double *> malloc(matrix.width * sizeof(double))
    if grown:
        if row.items:
            memcpy(grown, row.items, row.room * sizeof(double))
            free_row(store, row.items)
        memset(grown + row.room, 0, (matrix.width - row.room) * sizeof(double))
        store.memo.work_left -= matrix.width
        row.items, row.room = grown, matrix.width
        (<double **> matrix.ready.items)[state] = grown
    return grown


cdef void drop_row(MassStore *store, MassMatrix *matrix, int slot) noexcept nogil:
    cdef Vector *row = <Vector *> matrix.rows.items + slot
    store.allowance.bytes_left += row.room * sizeof(double)
    free_row(store, row.items)
    row.items, row.room = NULL, 0
    (<double **> matrix.ready.items)[member_at(matrix, 0, slot).state] = NULL
