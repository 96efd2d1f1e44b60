# Where probability mass waits. A plane is one point of the round, with a row for each attacker's state that gets
# there and a column for each defender's. They are numbered as they arrive, which keeps a plane small and dense.
from grandfront.kernels.chart cimport Atlas
from grandfront.kernels.store cimport Allowance, Vector


cdef struct Member:
    int state
    int next_in_level  # slot + 1, or 0

cdef struct Axis:
    Vector slots    # by state: its slot + 1, or 0
    Vector members  # by slot
    int *levels     # the first slot of each level, + 1
    int count

cdef struct Plane:
    int round, op, order
    Axis axes[2]
    Vector rows     # of Vectors of mass

cdef struct Planes:
    Atlas *atlas
    Allowance *allowance
    int top_levels[2]
    Plane **by_place  # by round and op
    Plane **used      # in the order in which they are drained
    int count


cdef int open_planes(Planes *planes, Atlas *atlas, Allowance *allowance) noexcept nogil
cdef void close_planes(Planes *planes) noexcept nogil
cdef Plane *open_plane(Planes *planes, int round, int op) noexcept nogil
cdef int enrol(Planes *planes, Plane *plane, int side, int state) noexcept nogil
cdef double *widen_row(Planes *planes, Plane *plane, int slot) noexcept nogil
cdef void drop_row(Planes *planes, Plane *plane, int slot) noexcept nogil


cdef inline int place_of(const Planes *planes, int round, int op) noexcept nogil:
    # The check that ends a round counts as the start of the next: that is where a round with no hits comes back to.
    cdef int ops = planes.atlas.tables.ops, steady = planes.atlas.conduct.steady
    return (min(round + 1, steady) - 1) * ops if op == ops - 1 else (min(round, steady) - 1) * ops + op + 1


cdef inline Plane *plane_at(Planes *planes, int round, int op) noexcept nogil:
    cdef Plane *plane = planes.by_place[place_of(planes, round, op)]
    return plane if plane else open_plane(planes, round, op)


cdef inline int slot_of(Planes *planes, Plane *plane, int side, int state) noexcept nogil:
    cdef const Vector *slots = &plane.axes[side].slots
    if <size_t> state < <size_t> slots.room and (<int *> slots.items)[state]:
        return (<int *> slots.items)[state] - 1
    return enrol(planes, plane, side, state)


cdef inline Member *member_at(const Plane *plane, int side, int slot) noexcept nogil:
    return <Member *> plane.axes[side].members.items + slot


# A row with room for every column so far, in whole blocks. NULL on failure, as for a slot of FAILED.
cdef inline double *row_at(Planes *planes, Plane *plane, int slot) noexcept nogil:
    if slot < 0:
        return NULL
    cdef Vector *row = <Vector *> plane.rows.items + slot
    return <double *> row.items if row.room >= plane.axes[1].count else widen_row(planes, plane, slot)


cdef inline double mass_at(const Plane *plane, int row_slot, int column) noexcept nogil:
    cdef const Vector *row = <Vector *> plane.rows.items + row_slot
    return (<double *> row.items)[column] if column < row.room else 0
