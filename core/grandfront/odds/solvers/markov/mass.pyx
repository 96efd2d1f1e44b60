"""The memory of the planes of mass."""

from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy, memset

from grandfront.kernels.support.containers cimport Allowance, Interner, Vector, reserve
from grandfront.kernels.support.simd cimport block_end
from grandfront.odds.solvers.markov.states cimport FAILED, Atlas, traits

cdef enum:
    FIRST_WIDTH = 48
    SLAB_ROWS = 160


cdef void *zeroed(Allowance *allowance, Py_ssize_t count, Py_ssize_t size) noexcept nogil:
    allowance.bytes_left -= count * size
    return calloc(count, size) if allowance.bytes_left >= 0 else NULL


cdef int open_planes(Planes *planes, Atlas *atlas, Allowance *allowance) noexcept nogil:
    cdef int places = atlas.conduct.steady * atlas.tables.ops
    planes.atlas, planes.allowance = atlas, allowance
    planes.by_place = <Plane **> zeroed(allowance, 3 * places, sizeof(Plane *))
    planes.by_salvo, planes.used = planes.by_place + places, planes.by_place + 2 * places
    planes.slab = <double *> malloc(SLAB_ROWS * FIRST_WIDTH * sizeof(double))
    return 0 if planes.by_place and planes.slab else FAILED


cdef inline void free_row(const Planes *planes, void *row) noexcept nogil:
    if <size_t> row - <size_t> planes.slab >= SLAB_ROWS * FIRST_WIDTH * sizeof(double):
        free(row)


cdef void close_planes(Planes *planes) noexcept nogil:
    cdef Plane *plane
    cdef int at, side, slot
    for at in range(planes.count):
        plane = planes.used[at]
        for slot in range(plane.axes[0].count):
            free_row(planes, (<Vector *> plane.rows.items)[slot].items)
        free(plane.rows.items)
        free(plane.ready.items)
        for side in range(2):
            free(plane.axes[side].slots.items)
            free(plane.axes[side].members.items)
        free(plane)
    free(planes.by_place)
    free(planes.slab)
    planes.by_place, planes.slab, planes.count = NULL, NULL, 0


cdef Plane *open_plane(Planes *planes, int round, int op) noexcept nogil:
    cdef int ops = planes.atlas.tables.ops, steady = planes.atlas.conduct.steady
    cdef int place = place_of(planes, round, op), at = planes.count
    cdef Py_ssize_t levels = planes.top_levels[0] + planes.top_levels[1] + 2
    cdef Plane *plane = <Plane *> zeroed(planes.allowance, 1, sizeof(Plane) + levels * sizeof(int))
    if plane == NULL:
        return NULL
    plane.round, plane.op = max(1, place // ops + (op != ops - 1)), op
    # The start of the steady round comes last, because the rest of that round flows back into it.
    plane.order = steady * ops if place == (steady - 1) * ops else place
    plane.axes[0].levels = <int *> (plane + 1)
    plane.axes[1].levels = plane.axes[0].levels + planes.top_levels[0] + 1
    while at and planes.used[at - 1].order > plane.order:
        planes.used[at] = planes.used[at - 1]
        at -= 1
    planes.used[at] = planes.by_place[place] = plane
    planes.count += 1
    return plane


cdef int cover(Planes *planes, Plane *plane) noexcept nogil:
    cdef const Interner *states = planes.atlas.states
    if (
        reserve(planes.allowance, &plane.ready, max(states[0].count, 128), sizeof(double *))
        and reserve(planes.allowance, &plane.axes[0].slots, plane.ready.room, sizeof(int))
        and reserve(planes.allowance, &plane.axes[1].slots, max(states[1].count, 128), sizeof(int))
    ):
        return 0
    return FAILED


cdef int enrol(Planes *planes, Plane *plane, int side, int state) noexcept nogil:
    cdef Axis *axis = &plane.axes[side]
    cdef int level = traits(planes.atlas, side, state).level, row
    if axis.count == axis.members.room and not (
        reserve(planes.allowance, &axis.members, max(axis.count + 1, 48), sizeof(Member))
        and (side or reserve(planes.allowance, &plane.rows, axis.members.room, sizeof(Vector)))
    ):
        return FAILED
    member_at(plane, side, axis.count)[0] = Member(state, axis.levels[level])
    axis.count += 1
    (<int *> axis.slots.items)[state] = axis.levels[level] = axis.count
    if side and axis.count > plane.width:
        plane.width = block_end(max(<int> FIRST_WIDTH, axis.count + axis.count // 4))
        for row in range(plane.axes[0].count):
            (<double **> plane.ready.items)[member_at(plane, 0, row).state] = NULL
    return axis.count - 1


cdef double *ready_row(Planes *planes, Plane *plane, int state) noexcept nogil:
    cdef int slot = slot_of(planes, plane, 0, state)
    if slot < 0:
        return NULL
    cdef Vector *row = <Vector *> plane.rows.items + slot
    planes.allowance.bytes_left -= (plane.width - row.room) * sizeof(double)
    if planes.allowance.bytes_left < 0:
        return NULL
    cdef double *grown = planes.slab + planes.slab_rows * FIRST_WIDTH
    if plane.width == FIRST_WIDTH and planes.slab_rows < SLAB_ROWS:
        planes.slab_rows += 1
    else:
        grown = <double *> malloc(plane.width * sizeof(double))
    if grown:
        if row.items:
            memcpy(grown, row.items, row.room * sizeof(double))
            free_row(planes, row.items)
        memset(grown + row.room, 0, (plane.width - row.room) * sizeof(double))
        planes.atlas.work_left -= plane.width
        row.items, row.room = grown, plane.width
        (<double **> plane.ready.items)[state] = grown
    return grown


cdef void drop_row(Planes *planes, Plane *plane, int slot) noexcept nogil:
    cdef Vector *row = <Vector *> plane.rows.items + slot
    planes.allowance.bytes_left += row.room * sizeof(double)
    free_row(planes, row.items)
    row.items, row.room = NULL, 0
    (<double **> plane.ready.items)[member_at(plane, 0, slot).state] = NULL
