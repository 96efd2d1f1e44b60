# Where probability mass waits. A plane is one point of the round, with a row for each attacker's state that gets
# there and a column for each defender's. They are numbered as they arrive, which keeps a plane small and dense.
from grandfront.kernels.support.containers cimport Allowance, Interner, Vector
from grandfront.odds.solvers.markov.states cimport Atlas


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
    Vector ready    # by the attacker's state: its row, if that is `width` wide; or NULL
    int width       # at least the number of columns, in whole blocks

cdef struct Planes:
    Atlas *atlas
    Allowance *allowance
    int top_levels[2]
    Plane **by_place  # by round and op
    Plane **by_salvo  # the same, by the salvo that leads to it
    Plane **used      # in the order in which they are drained
    int count
    double *slab      # the first rows come from here, since a small solve would spend too long in malloc
    int slab_rows


cdef int open_planes(Planes *planes, Atlas *atlas, Allowance *allowance) noexcept nogil
cdef void close_planes(Planes *planes) noexcept nogil
cdef Plane *open_plane(Planes *planes, int round, int op) noexcept nogil
# Make room in `slots` and `ready` for every state of the chart.
cdef int cover(Planes *planes, Plane *plane) noexcept nogil
cdef int enrol(Planes *planes, Plane *plane, int side, int state) noexcept nogil
cdef double *ready_row(Planes *planes, Plane *plane, int state) noexcept nogil
cdef void drop_row(Planes *planes, Plane *plane, int slot) noexcept nogil


cdef inline int place_of(const Planes *planes, int round, int op) noexcept nogil:
    # The check that ends a round counts as the start of the next: that is where a round with no hits comes back to.
    cdef int ops = planes.atlas.tables.ops, steady = planes.atlas.conduct.steady
    return (min(round + 1, steady) - 1) * ops if op == ops - 1 else (min(round, steady) - 1) * ops + op + 1


cdef inline Plane *plane_at(Planes *planes, int round, int op) noexcept nogil:
    cdef Plane *plane = planes.by_place[place_of(planes, round, op)]
    return plane if plane else open_plane(planes, round, op)


cdef inline Plane *covered(Planes *planes, Plane *plane) noexcept nogil:
    """The plane, fit for `slot_of` and `row_of` until the chart next grows; NULL on failure."""
    cdef const Interner *states = planes.atlas.states
    if plane and (plane.ready.room < states[0].count or plane.axes[1].slots.room < states[1].count):
        return NULL if cover(planes, plane) else plane
    return plane


cdef inline Plane *plane_after(Planes *planes, int round, int salvo) noexcept nogil:
    cdef const Atlas *atlas = planes.atlas
    cdef Plane **known = planes.by_salvo + (min(round, atlas.conduct.steady) - 1) * atlas.tables.ops + salvo
    if known[0] == NULL:
        known[0] = plane_at(planes, round, atlas.conduct.settles_at[salvo])
    return covered(planes, known[0])


cdef inline int slot_of(Planes *planes, Plane *plane, int side, int state) noexcept nogil:
    cdef int slot = (<int *> plane.axes[side].slots.items)[state] - 1
    return slot if slot >= 0 else enrol(planes, plane, side, state)


cdef inline Member *member_at(const Plane *plane, int side, int slot) noexcept nogil:
    return <Member *> plane.axes[side].members.items + slot


cdef inline double *row_of(Planes *planes, Plane *plane, int state) noexcept nogil:
    """With room for every column so far; NULL on failure."""
    cdef double *row = (<double **> plane.ready.items)[state]
    return row if row else ready_row(planes, plane, state)


cdef inline double mass_at(const Plane *plane, int row_slot, int column) noexcept nogil:
    cdef const Vector *row = <Vector *> plane.rows.items + row_slot
    return (<double *> row.items)[column] if column < row.room else 0
