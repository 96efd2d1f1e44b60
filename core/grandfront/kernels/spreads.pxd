# What one side's volley makes of the other side: a distribution over the slots of a plane.
from grandfront.kernels.chart cimport Atlas
from grandfront.kernels.planes cimport Plane, Planes
from grandfront.kernels.store cimport Vector


# One salvo of a round in which nobody has hit so far.
cdef struct Exchange:
    int round, op
    int states[2]
    int volleys[2]

# The outcomes with a hit. Whoever reads them sets their chances back to 0.
cdef struct Spread:
    Atlas *atlas
    Planes *planes
    Plane *plane
    int side, op, start
    int bursts, bursts_end
    double *chances  # by slot
    int *slots       # those that have a chance
    int count, room
    int *hits        # by pool: the combination being tried
    Vector folded[2]


cdef int suffer(Spread *spread, const Exchange *exchange, Plane *plane) noexcept nogil
# Make `chances` and `slots` long enough for every slot of the plane.
cdef int make_room(Spread *spread) noexcept nogil
cdef void close_spread(Spread *spread) noexcept nogil


cdef inline void add_chance(Spread *spread, int slot, double chance) noexcept nogil:
    spread.slots[spread.count] = slot
    spread.count += spread.chances[slot] == 0
    spread.chances[slot] += chance
