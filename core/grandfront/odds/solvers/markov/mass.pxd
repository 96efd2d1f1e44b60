# Where probability mass waits. There is a matrix for each point of the round, with a row for each attacker's state that
# gets there and a column for each defender's. They are numbered as they arrive, which keeps a matrix small and dense.
from grandfront.kernels.support.containers cimport Allowance, Interner, Vector
from grandfront.odds.solvers.markov.states cimport StateTables


cdef struct AxisSlot:
    int state
    int next_in_level  # slot + 1, or 0

cdef struct Axis:
    Vector slots    # by state: its slot + 1, or 0
    Vector members  # by slot
    int *levels     # the first slot of each level, + 1
    int count

cdef struct MassMatrix:
    int round, op, order
    Axis axes[2]
    Vector rows     # of Vectors of mass
    Vector ready    # by the attacker's state: its row, if that is `width` wide; or NULL
    int width       # at least the number of columns, in whole blocks

cdef struct MassStore:
    StateTables *memo
    Allowance *allowance
    int top_levels[2]
    MassMatrix **by_place  # by round and op
    MassMatrix **by_salvo  # the same, by the salvo that leads to it
    MassMatrix **used      # in the order in which they are drained
    int count
    double *slab      # the first rows come from here, since a small solve would spend too long in malloc
    int slab_rows


cdef int open_store(MassStore *store, StateTables *memo, Allowance *allowance) noexcept nogil
cdef void close_store(MassStore *store) noexcept nogil
cdef MassMatrix *open_matrix(MassStore *store, int round, int op) noexcept nogil
# Make room in `slots` and `ready` for every state of the cache.
cdef int cover(MassStore *store, MassMatrix *matrix) noexcept nogil
cdef int add_slot(MassStore *store, MassMatrix *matrix, int side, int state) noexcept nogil
cdef double *ready_row(MassStore *store, MassMatrix *matrix, int state) noexcept nogil
cdef void drop_row(MassStore *store, MassMatrix *matrix, int slot) noexcept nogil


cdef inline int place_of(const MassStore *store, int round, int op) noexcept nogil:
    # The check that ends a round counts as the start of the next: that is where a round with no hits comes back to.
    cdef int ops = store.memo.tables.ops, steady = store.memo.schedule.steady
    return (min(round + 1, steady) - 1) * ops if op == ops - 1 else (min(round, steady) - 1) * ops + op + 1


cdef inline MassMatrix *matrix_at(MassStore *store, int round, int op) noexcept nogil:
    cdef MassMatrix *matrix = store.by_place[place_of(store, round, op)]
    return matrix if matrix else open_matrix(store, round, op)


cdef inline MassMatrix *covered(MassStore *store, MassMatrix *matrix) noexcept nogil:
    """The matrix, fit for `slot_of` and `row_of` until the cache next grows; NULL on failure."""
    cdef const Interner *states = store.memo.states
    if matrix and (matrix.ready.room < states[0].count or matrix.axes[1].slots.room < states[1].count):
        return NULL if cover(store, matrix) else matrix
    return matrix


cdef inline MassMatrix *matrix_after(MassStore *store, int round, int salvo) noexcept nogil:
    cdef const StateTables *memo = store.memo
    cdef MassMatrix **known = store.by_salvo + (min(round, memo.schedule.steady) - 1) * memo.tables.ops + salvo
    if known[0] == NULL:
        known[0] = matrix_at(store, round, memo.schedule.settles_at[salvo])
    return covered(store, known[0])


cdef inline int slot_of(MassStore *store, MassMatrix *matrix, int side, int state) noexcept nogil:
    cdef int slot = (<int *> matrix.axes[side].slots.items)[state] - 1
    return slot if slot >= 0 else add_slot(store, matrix, side, state)


cdef inline AxisSlot *member_at(const MassMatrix *matrix, int side, int slot) noexcept nogil:
    return <AxisSlot *> matrix.axes[side].members.items + slot


cdef inline double *row_of(MassStore *store, MassMatrix *matrix, int state) noexcept nogil:
    """With room for every column so far; NULL on failure."""
    cdef double *row = (<double **> matrix.ready.items)[state]
    return row if row else ready_row(store, matrix, state)


cdef inline double mass_at(const MassMatrix *matrix, int row_slot, int column) noexcept nogil:
    cdef const Vector *row = <Vector *> matrix.rows.items + row_slot
    return (<double *> row.items)[column] if column < row.room else 0
