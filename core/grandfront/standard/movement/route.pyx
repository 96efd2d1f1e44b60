# cython: nonecheck=True, allow_none_for_extension_args=False
"""An order to move, and its route."""

cimport cython


@cython.final
@cython.freelist(8)
cdef class Trip:
    """What an order to move says, besides which types go. `using` are the ids of units to take first."""

    def __cinit__(self, start, goal, via, using, bint combat):
        self.start, self.goal, self.via, self.using, self.combat = start, goal, via, using, combat


cpdef Trip trip_of(order, bint combat):
    return Trip.__new__(Trip, order["from"], order["to"], order["via"] or (), order["using"] or (), combat)


cpdef list find_route(Graph graph, Trip trip, int steps, SpaceSet enter, SpaceSet through, SpaceSet avoid, closed):
    """The spaces after the start, or None. Only a route with no waypoints goes out of its way to avoid anything."""
    here = trip.start
    if not trip.via:
        return graph.route(here, trip.goal, steps, enter, through, avoid, closed) or None
    cdef list route = []
    for there in (*trip.via, trip.goal):
        if here is there:
            continue
        if route and here not in through:
            return None
        shortest = graph.search(here, steps - len(route), enter, through, closed).get(there) or 0
        leg = graph.route(here, there, shortest, enter, through, avoid, closed)
        if leg is None:
            return None
        route += leg
        here = there
    return route or None
