cimport cython
from libc.stdint cimport uint64_t

from grandfront.bots.general.arena cimport Arena
from grandfront.bots.general.evaluation.lanchester cimport Force
from grandfront.bots.general.model cimport Model, Stack
from grandfront.kernels.graph.search cimport Profile

cdef enum:
    WHOLE = 4  # the enemy that is left in a space is counted in quarters
    MOST_GATES = 4

# What stands in the enemy's way in a space.
cdef enum:
    OPEN
    SCREENED  # only a unit that blitzes, or slips past ships, goes through
    BARRED

# Enemy units that move together.
cdef struct Column:
    Force force[2]  # on land, and at sea
    int power, origin
    bint slips

# A column's way into one space. It needs one of its gates to be open, if it has any.
cdef struct Approach:
    int column, next, gate_count
    int gates[MOST_GATES]

# One of the spaces whose threat depends on another space.
cdef struct Link:
    int space, next


@cython.final
cdef class Threats(Arena):
    cdef Model model
    cdef unsigned char *left     # by space, up to WHOLE
    cdef unsigned char *barrier  # by space
    cdef uint64_t *key           # by space: a hash of the `left` and `barrier` that its threat depends on
    cdef uint64_t *summed        # the key for which `total` was worked out
    cdef Force *total
    cdef Force *imminent         # the part that comes before the round ends, for the spaces where that matters
    cdef Column *column
    cdef Approach *approach
    cdef Link *link
    cdef int *first_approach     # these three are by space, or -1
    cdef int *from_origin
    cdef int *through_gate
    cdef int *queue
    cdef int columns, approaches, approach_room, links, link_room

    cdef void clear(self) noexcept
    cdef int add_link(self, int *first, int space) except -1
    cdef int add_way(self, int space, int gate) except -1
    cdef Column *add_column(self, const Stack *stack, bint slips) noexcept
    cdef int advance(self, const Stack *stack, const Profile *ways, int steps) noexcept
    cdef int find_homes(self, const Profile *ways, unsigned char *home) except -1
    cdef int add_sorties(self, const Stack *stack, const unsigned char *home) except -1
    cdef int add_attack(self, const Stack *stack, const Profile *ways) except -1
    cdef int add_landings(self, const Stack *ships, const Profile *ways, const Force *held, int *seen) except -1
    cdef int survey(self, const Force *held) except -1
    cdef int wave_from(self, int at, int space, Force *wave) noexcept
    cdef void sum_up(self, int space, bint only_imminent, Force *threat) noexcept
    cdef void update(self, int space) noexcept
    cdef void set_left(self, int space, int left) noexcept
    cdef void set_barrier(self, int space, int barrier) noexcept

    cdef inline const Force *on(self, int space) noexcept:
        """It brings `imminent` up to date too."""
        if self.summed[space] != self.key[space]:
            self.update(space)
        return self.total + space
