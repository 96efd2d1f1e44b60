"""Where each arm is wanted: the long-range sense of direction, beyond what one turn's battles show."""

cimport cython

from grandfront.bots.general.forces cimport LAND, surface, within
from grandfront.bots.general.theatre cimport IS_BLOCKED, IS_ENEMY, IS_FRIENDLY, IS_OPEN, IS_RIVAL, IS_SEA, Piece, Region

cdef enum:
    BY_LAND, BY_SHIP, BY_AIR, BY_SEA

cdef float NOWHERE = 30
cdef float HALF = 0.5  # ships and aircraft take at least two steps in a turn


cdef inline float remoteness(Theatre t, int space, float prize) noexcept:
    cdef int aside = min(12, t.atlas.flights(t.objective)[space]) if t.objective >= 0 else 0
    return t.weights.remoteness / (1 + prize / 10) + t.weights.focus * aside


cdef inline float prize_of(Theatre t, const Region *region) noexcept:
    return region.value * (1 + t.weights.holding) + region.prize + region.spoils


cdef inline float step_cost(Theatre t, const char *overseas, int way, int start, int goal) noexcept:
    """In turns; negative if there is no such step."""
    cdef int here = t.region[start].flags, there = t.region[goal].flags
    if way == BY_AIR:
        return HALF
    if way == BY_LAND:
        return 1 if here & IS_OPEN else -1
    if here & there & IS_SEA:
        return HALF + (within(t.region[goal].foe.cost / 30, 0, 2) if way == BY_SHIP and there & IS_BLOCKED else 0)
    if way == BY_SEA:
        return -1
    if here & IS_SEA:
        return HALF + min(4, t.region[goal].foe.cost / 8) if there & (IS_FRIENDLY | IS_ENEMY) else -1
    if not (here & IS_OPEN and overseas[start]):
        return -1
    return t.weights.boarding if there & IS_SEA else 1


@cython.final
cdef class Bearings(Store):
    cdef void relax(self, Theatre t, float *turns, int way) noexcept:
        """Lower each space's turns to those of a neighbour and the step to it, until none changes."""
        cdef int head = 0, waiting = 0, goal, start, edge
        cdef float cost
        for goal in range(t.size):
            self.queued[goal] = turns[goal] < NOWHERE
            if self.queued[goal]:
                self.queue[waiting], waiting = goal, waiting + 1
        while waiting:
            goal, head, waiting = self.queue[head], head + 1 if head + 1 < t.size else 0, waiting - 1
            self.queued[goal] = False
            for edge in range(t.board.starts[goal], t.board.starts[goal + 1]):
                start = t.board.targets[edge]
                if turns[start] <= turns[goal] or (t.closed != NULL and t.closed[edge] and way != BY_AIR):
                    continue
                cost = step_cost(t, self.overseas, way, start, goal)
                if cost >= 0 and turns[goal] + cost < turns[start]:
                    turns[start] = turns[goal] + cost
                    if way == BY_SHIP:
                        self.onward[start] = goal
                    if not self.queued[start]:
                        self.queue[(head + waiting) % t.size], waiting = start, waiting + 1
                        self.queued[start] = True

    cdef void find_front(self, Theatre t, const Force *held, const Force *threat) noexcept:
        cdef const Region *region
        cdef int space, edge
        cdef float pressure
        for space in range(t.size):
            region = t.region + space
            self.troops[space] = self.aircraft[space] = NOWHERE
            if region.flags & (IS_ENEMY | IS_RIVAL) and prize_of(t, region) > 0:
                self.troops[space] = remoteness(t, space, prize_of(t, region)) + 2 * (not region.flags & IS_ENEMY)
                self.aircraft[space] = 0
        self.relax(t, self.aircraft, BY_LAND)  # for now, the plain steps to the front
        for space in range(t.size):
            region = t.region + space
            self.overseas[space] = not region.flags & IS_SEA and self.aircraft[space] > t.weights.longest_march
            # A city that the enemy is nearing is a goal too.
            if region.flags & IS_FRIENDLY and region.prize > 0 and not self.overseas[space]:
                pressure = surface(threat + space)
                for edge in range(t.board.starts[space], t.board.starts[space + 1]):
                    if not t.region[t.board.targets[edge]].flags & IS_SEA:
                        pressure = max(pressure, surface(threat + t.board.targets[edge]))
                pressure = within(pressure / (held[space].hp + 1), 0, 1)
                self.troops[space] = remoteness(t, space, region.prize * pressure * pressure) + 3 * (1 - pressure)
        self.relax(t, self.troops, BY_LAND)
        for space in range(t.size):
            if self.overseas[space]:
                self.troops[space] = NOWHERE
            self.aircraft[space], self.onward[space] = self.troops[space], -1
        self.relax(t, self.troops, BY_SHIP)
        self.relax(t, self.aircraft, BY_AIR)

    cdef void find_lane(self, Theatre t) noexcept:
        """Transports go back to where troops wait or are built. Warships go to where most of those will land."""
        cdef float *supply = self.warships
        cdef const Piece *piece
        cdef int at, space, edge, zone
        cdef bint any_overseas = False
        cdef float most = 0, turns
        for at in range(t.line_count):
            supply[t.line[at].site] += t.line[at].room
        for at in range(t.piece_count):
            piece = t.piece + at
            if piece.origin >= 0 and piece.kind.domain == LAND and piece.kind.combat_steps and piece.ship < 0:
                supply[piece.origin] += self.overseas[piece.origin]
        self.port = self.launch = self.anchorage = -1
        for space in range(t.size):
            self.transports[space] = NOWHERE
            if self.overseas[space] and self.troops[space] < NOWHERE and supply[space] > 0:
                any_overseas = True
                if supply[space] / (self.troops[space] ** 2 + 1) > most:
                    self.port, most = space, supply[space] / (self.troops[space] ** 2 + 1)
        for space in range(t.size):
            if supply[space] > 0 and (self.overseas[space] or not any_overseas):
                for edge in range(t.board.starts[space], t.board.starts[space + 1]):
                    zone = t.board.targets[edge]
                    if t.region[zone].flags & IS_SEA:
                        turns = 3 / (1 + supply[space]) + <float> 0.25 * min(12, self.troops[zone])
                        self.transports[zone] = min(self.transports[zone], turns)
        self.relax(t, self.transports, BY_SEA)
        space = self.port
        while space >= 0:
            if t.region[space].flags & IS_SEA:
                self.anchorage, self.launch = space, space if self.launch < 0 else self.launch
            elif self.anchorage >= 0:
                break
            space = self.onward[space]
        for space in range(t.size):
            self.warships[space] = NOWHERE
            if space == self.anchorage:
                self.warships[space] = 0
            elif self.anchorage < 0 and t.region[space].flags & IS_SEA:
                self.warships[space] = self.troops[space]
        self.relax(t, self.warships, BY_SEA)


cdef Bearings take_bearings(Theatre t, const Force *held, const Force *threat):
    cdef Bearings b = Bearings()
    b.troops = <float *> b.allocate(4 * t.size, sizeof(float))
    b.aircraft, b.warships, b.transports = b.troops + t.size, b.troops + 2 * t.size, b.troops + 3 * t.size
    b.onward = <int *> b.allocate(2 * t.size, sizeof(int))
    b.overseas = <char *> b.allocate(2 * t.size, 1)
    b.queue, b.queued = b.onward + t.size, b.overseas + t.size
    b.find_front(t, held, threat)
    b.find_lane(t)
    return b
