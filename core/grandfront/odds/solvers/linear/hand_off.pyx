"""Finishes the parts of a battle that have become linear, as most do once guns have fired or submarines are sunk.

The general solver hands over the mass of each such state. A side may get there by several ways, as when a gun takes a
fighter out of the order of loss. Each way has its own loss table, and each pair of tables is solved once.
"""

from libc.stdlib cimport free, malloc
from libc.string cimport memset

from grandfront.kernels.battle.program cimport Tables
from grandfront.kernels.support.containers cimport reserve
from grandfront.odds.solvers.linear.exact cimport Start, solve_grid
from grandfront.odds.solvers.linear.loss_tables cimport (
    LossTable,
    close_table,
    list_stages,
    load_stage,
    stage_of,
    tabulate,
)

cdef enum:
    MOST_TABLES = 256  # for a side; further ways are left to the general solver

# A table, and the longest that it is the end of, which may be itself.
cdef struct Way:
    LossTable table
    int longest


cdef inline Way *way_at(const HandOff *h, int side, int number) noexcept nogil:
    return <Way *> h.tables[side].items + number


cdef int find_place(HandOff *h, BattleFrame *frame, int side, int state) noexcept nogil:
    cdef const Tables *t = frame.tables
    cdef int number, stage, count = h.table_count[side]
    if not reserve(h.allowance, &h.places[side], max(state + 1, 128), sizeof(Place)):
        return -1
    cdef Place *place = <Place *> h.places[side].items + state
    for number in range(count):
        stage = stage_of(&way_at(h, side, number).table, t, side, frame.counts + t.bounds[side])
        if stage >= 0:
            place[0] = Place(FIRST_TABLE + number, stage)
            if stage >= way_at(h, side, number).table.stages:
                place.table = NOT_LINEAR
            return 0
    if not reserve(h.allowance, &h.tables[side], max(count + 1, 8), sizeof(Way)):
        return -1
    place[0] = Place(NOT_LINEAR, 0)
    if count < MOST_TABLES and list_stages(&way_at(h, side, count).table, h.allowance, h.schedule, frame, side, False):
        place.table, h.table_count[side] = FIRST_TABLE + count, count + 1
    return 0


cdef int hand_over(HandOff *h, int attackers, int defenders, double mass) noexcept nogil:
    if h.waiting_count == h.waiting.room:
        if not reserve(h.allowance, &h.waiting, max(h.waiting_count + 1, 256), sizeof(Start)):
            return -1
    cdef Start *start = <Start *> h.waiting.items + h.waiting_count
    start.stages[0], start.stages[1], start.mass = attackers, defenders, mass  # states, until the tables are merged
    h.waiting_count += 1
    return 0


cdef void merge_tables(HandOff *h, int side) noexcept nogil:
    """A table that was begun before a stronger state was met may be the end of that one's."""
    cdef Way *way
    cdef const Way *other
    cdef int number, later
    for number in range(h.table_count[side]):
        way = way_at(h, side, number)
        way.longest = number
        for later in range(number + 1, h.table_count[side]):
            other = way_at(h, side, later)
            if other.table.stages > way_at(h, side, way.longest).table.stages and (
                stage_of(&other.table, h.schedule.tables, side, <int *> way.table.counts.items) >= 0
            ):
                way.longest = later


cdef void link_starts(HandOff *h, int *firsts) noexcept nogil:
    """Put them in a list for each pair of tables."""
    cdef Start *start
    cdef const Way *way
    cdef Place place
    cdef int at, side, pair
    for at in range(h.waiting_count):
        start, pair = <Start *> h.waiting.items + at, 0
        for side in range(2):
            place = (<Place *> h.places[side].items)[start.stages[side]]
            way = way_at(h, side, place.table - FIRST_TABLE)
            start.stages[side] = place.stage + way_at(h, side, way.longest).table.stages - way.table.stages
            pair = pair * h.table_count[side] + way.longest
        start.next, firsts[pair] = firsts[pair], at


cdef int solve_pair(HandOff *h, int pair, int first, Histogram *histogram, BattleFrame *frame,
                    int64_t *work_left) noexcept nogil:
    cdef LossTable *own[2]
    cdef LossTable sides[2]
    cdef int side
    own[0], own[1] = &way_at(h, 0, pair // h.table_count[1]).table, &way_at(h, 1, pair % h.table_count[1]).table
    for side in range(2):
        if own[side].stage.items == NULL:
            load_stage(frame, own[1 - side], 1 - side, 0)
            if not tabulate(own[side], h.allowance, work_left, h.schedule, frame, side):
                return -1
        sides[side] = own[side][0]
    return solve_grid(sides, <Start *> h.waiting.items, first, histogram, frame, work_left, h.allowance.bytes_left)


cdef int finish(HandOff *h, Histogram *histogram, BattleFrame *frame, int64_t *work_left) noexcept nogil:
    if not h.waiting_count:
        return 0
    cdef int pairs = h.table_count[0] * h.table_count[1], pair, failed = 0
    cdef int *firsts = <int *> malloc(pairs * sizeof(int))
    if firsts == NULL:
        return -1
    memset(firsts, -1, pairs * sizeof(int))
    merge_tables(h, 0)
    merge_tables(h, 1)
    link_starts(h, firsts)
    for pair in range(pairs):
        if firsts[pair] >= 0 and not failed:
            failed = solve_pair(h, pair, firsts[pair], histogram, frame, work_left)
    free(firsts)
    return failed


cdef void close_hand_off(HandOff *h) noexcept nogil:
    cdef int side, number
    for side in range(2):
        for number in range(h.tables[side].room):
            close_table(&way_at(h, side, number).table)
        free(h.tables[side].items)
        free(h.places[side].items)
    free(h.waiting.items)
