"""Where each arm is wanted: the long-range sense of direction, beyond what one turn's battles show."""

cimport cython

from grandfront.bots.general.atlas cimport FAR
from grandfront.bots.general.evaluation.lanchester cimport surface, within
from grandfront.bots.general.model cimport (
    IS_AIRFIELD,
    IS_BLOCKED,
    IS_ENEMY,
    IS_FRIENDLY,
    IS_OPEN,
    IS_RIVAL,
    IS_SEA,
    Piece,
    Region,
)
from grandfront.rules.unit_stats cimport AIR

cdef enum:
    BY_LAND_AND_SEA, BY_SEA

cdef float NOWHERE = 40, NO_WAY = 1e6
cdef float GREAT_FRONT = 100  # the enemy's forces and land on a landmass that counts in full
cdef float HALF = 0.5  # ships and aircraft take at least two steps in a turn


cdef inline float remoteness(Theatre t, int space, float prize) noexcept:
    cdef int aside = min(12, t.atlas.flights(t.objective)[space]) if t.objective >= 0 else 0
    return t.weights.remoteness / (1 + prize / 10) + t.weights.focus * aside


cdef inline float prize_of(Theatre t, const Region *region) noexcept:
    return region.value * (1 + t.weights.holding) + region.prize + region.spoils


@cython.final
cdef class Bearings(Store):
    cdef void price_steps(self, Theatre t, int way) noexcept:
        """In turns. A step from land is priced by where it starts, and one from the sea by where it ends."""
        cdef int space, flags
        cdef float resistance
        for space in range(t.size):
            flags = t.flags[space]
            self.to_land[space] = self.to_sea[space] = 0 if flags & IS_SEA else NO_WAY
            self.from_sea[space] = HALF if flags & IS_SEA else NO_WAY
            if way == BY_SEA:
                continue
            resistance = t.region[space].foe.cost
            if flags & IS_SEA:
                self.from_sea[space] = t.weights.voyage + (min(4, resistance / 15) if flags & IS_BLOCKED else 0)
                continue
            if flags & IS_ENEMY:
                resistance += (self.threat[space].cost - self.threat[space].air_cost) / 3
            if flags & (IS_FRIENDLY | IS_ENEMY):
                self.from_sea[space] = HALF + min(6, resistance / 8)
            if flags & IS_OPEN:
                self.to_land[space], self.to_sea[space] = 1, t.weights.boarding + t.weights.desertion * self.need[space]

    cdef void relax(self, Theatre t, float *turns, int *onward) noexcept:
        """Lower each space's turns to those of a neighbour and the step to it, until none changes."""
        cdef const int *flags = t.flags
        cdef const float *leaving
        cdef int head = 0, waiting = 0, goal, start, edge, size = t.size
        cdef float total
        cdef float[2] entering
        for goal in range(size):
            self.queued[goal], self.queue[waiting] = turns[goal] < NOWHERE, goal
            waiting += self.queued[goal]
        while waiting:
            goal, head, waiting = self.queue[head], head + 1 if head + 1 < size else 0, waiting - 1
            self.queued[goal] = False
            entering[0], entering[1] = 0, self.from_sea[goal]
            leaving = self.to_sea if flags[goal] & IS_SEA else self.to_land
            for edge in range(t.board.starts[goal], t.board.starts[goal + 1]):
                start = t.board.targets[edge]
                total = turns[goal] + (leaving[start] + entering[flags[start] & IS_SEA])
                if total < turns[start] and not (t.closed != NULL and t.closed[edge]):
                    turns[start] = total
                    if onward != NULL:
                        onward[start] = goal
                    if not self.queued[start]:
                        self.queue[head + waiting - size * (head + waiting >= size)], waiting = start, waiting + 1
                        self.queued[start] = True

    cdef void weigh_landmasses(self, Theatre t, const Force *held) noexcept:
        """How much each landmass needs the troops that are on it: little, if the enemy there is weak."""
        cdef int start, here, head, tail, edge, near
        cdef float ours, theirs
        for start in range(t.size):
            self.need[start] = -1
        for start in range(t.size):
            if self.need[start] >= 0 or not t.flags[start] & IS_OPEN:
                continue
            self.queue[0], self.need[start], head, tail, ours, theirs = start, 0, 0, 1, 1, 0
            while head < tail:
                here, head = self.queue[head], head + 1
                ours += held[here].cost - held[here].air_cost
                if t.flags[here] & (IS_ENEMY | IS_RIVAL):
                    theirs += t.region[here].foe.cost + 3 * t.region[here].value
                for edge in range(t.board.starts[here], t.board.starts[here + 1]):
                    near = t.board.targets[edge]
                    if self.need[near] < 0 and t.flags[near] & IS_OPEN:
                        self.queue[tail], self.need[near], tail = near, 0, tail + 1
            for head in range(tail):
                self.need[self.queue[head]] = min(1, 2 * theirs / ours) * min(1, theirs / GREAT_FRONT)

    cdef float pressure_on(self, Theatre t, const Force *held, int space) noexcept:
        """From 0 to 1: the enemy troops that are within two turns of a territory, beside its own."""
        cdef float troops = surface(self.threat + space)
        cdef int edge
        for edge in range(t.board.starts[space], t.board.starts[space + 1]):
            if not t.flags[t.board.targets[edge]] & IS_SEA:
                troops = max(troops, surface(self.threat + t.board.targets[edge]))
        return within(troops / (held[space].hp + 1), 0, 1)

    cdef void find_front(self, Theatre t, const Force *held) noexcept:
        """Goals are the enemy's land, and any city of ours that it is nearing."""
        cdef const Region *region
        cdef int space
        cdef float pressure
        for space in range(t.size):
            region, self.troops[space], self.onward[space] = t.region + space, NOWHERE, -1
            if t.flags[space] & (IS_ENEMY | IS_RIVAL) and prize_of(t, region) > 0:
                self.troops[space] = remoteness(t, space, prize_of(t, region)) + 2 * (not t.flags[space] & IS_ENEMY)
            elif t.flags[space] & IS_FRIENDLY and region.prize > 0 and self.need[space] > 0:
                pressure = self.pressure_on(t, held, space)
                if pressure > 0:
                    self.troops[space] = remoteness(t, space, region.prize * pressure * pressure) + 3 * (1 - pressure)
                    self.troops[space] -= t.weights.relief * pressure * (region.spoils > 0)
            if self.troops[space] < NOWHERE:
                self.troops[space] += t.weights.mopping_up * (1 - max(0, self.need[space]))
        self.price_steps(t, BY_LAND_AND_SEA)
        self.relax(t, self.troops, self.onward)
        for space in range(t.size):
            self.overseas[space] = not t.flags[space] & IS_SEA and (
                self.troops[space] >= NOWHERE or self.port_of(t, space) >= 0
            )

    cdef void find_airways(self, Theatre t) noexcept:
        """Aircraft go from one airfield to the next, so a short way over the sea may be none."""
        cdef const unsigned char *steps
        cdef int space, base, fields = 0, type, reach = FAR - 1
        cdef int size = t.size
        cdef float *aircraft = self.aircraft
        cdef float turns, by_air
        for type in range(t.types):
            if t.kinds[type].domain == AIR and t.kinds[type].combat_steps:
                reach = min(reach, t.kinds[type].free_steps)
        for space in range(t.size):
            if t.flags[space] & IS_AIRFIELD:
                self.queue[fields], fields = space, fields + 1
            self.aircraft[space] = self.troops[space]
        while fields:
            base, turns = 0, aircraft[self.queue[0]]
            for space in range(fields):
                if aircraft[self.queue[space]] < turns:
                    base, turns = space, aircraft[self.queue[space]]
            fields -= 1
            self.queue[base], base = self.queue[fields], self.queue[base]
            steps, turns = t.atlas.flights(base), self.aircraft[base] + 1
            for space in range(size):  # with no branch, so that it is vectorized
                by_air = turns + <float> (FAR * (steps[space] > reach))
                aircraft[space] = min(aircraft[space], by_air)

    cdef int port_of(self, Theatre t, int space) noexcept:
        """The zone in which troops from a territory take ship, or -1 if they need none."""
        while space >= 0 and not t.flags[space] & IS_SEA:
            space = self.onward[space]
        return space

    cdef void find_lane(self, Theatre t) noexcept:
        """Transports go back to where troops take ship. Warships go to where most of those will land."""
        cdef float *supply = self.warships
        cdef const Piece *piece
        cdef int at, space, edge, zone
        cdef float most = 0
        self.launch = self.anchorage = -1
        for at in range(t.line_count):
            if (zone := self.port_of(t, t.line[at].site)) >= 0:
                supply[zone] += t.line[at].room
        for at in range(t.piece_count):
            piece = t.piece + at
            if piece.origin >= 0 and piece.kind.bulk and piece.kind.combat_steps and piece.ship < 0:
                if (zone := self.port_of(t, piece.origin)) >= 0:
                    supply[zone] += 1
        for zone in range(t.size):
            self.transports[zone] = NOWHERE
            if supply[zone] > 0:
                self.transports[zone] = 3 / (1 + supply[zone]) + <float> 0.2 * self.troops[zone]
                if supply[zone] / (1 + self.troops[zone] * self.troops[zone]) > most:
                    self.launch, most = zone, supply[zone] / (1 + self.troops[zone] * self.troops[zone])
        for at in range(t.line_count if self.launch < 0 else 0):
            for edge in range(t.board.starts[t.line[at].site], t.board.starts[t.line[at].site + 1]):
                if t.flags[t.board.targets[edge]] & IS_SEA:
                    self.transports[t.board.targets[edge]] = 0
        self.price_steps(t, BY_SEA)
        self.relax(t, self.transports, NULL)
        for zone in range(t.size if self.launch >= 0 else 0):  # an idle ship at the port loses only its turn
            self.transports[zone] -= <float> 0.2 * self.troops[self.launch]
        space = self.launch
        while space >= 0 and t.flags[space] & IS_SEA:
            self.anchorage, space = space, self.onward[space]
        for space in range(t.size):
            self.warships[space] = NOWHERE
            if space == self.anchorage:
                self.warships[space] = 0
            elif self.anchorage < 0 and t.flags[space] & IS_SEA:
                self.warships[space] = self.troops[space]
        self.relax(t, self.warships, NULL)


cdef Bearings take_bearings(Theatre t, const Force *held, const Force *threat):
    cdef Bearings b = Bearings()
    b.troops = <float *> b.allocate(8 * t.size, sizeof(float))
    b.aircraft, b.warships, b.transports = b.troops + t.size, b.troops + 2 * t.size, b.troops + 3 * t.size
    b.onward = <int *> b.allocate(2 * t.size, sizeof(int))
    b.overseas = <char *> b.allocate(2 * t.size, 1)
    b.queue, b.queued = b.onward + t.size, b.overseas + t.size
    b.threat, b.need = threat, b.troops + 4 * t.size
    b.to_land, b.to_sea, b.from_sea = b.troops + 5 * t.size, b.troops + 6 * t.size, b.troops + 7 * t.size
    b.weigh_landmasses(t, held)
    b.find_front(t, held)
    b.find_airways(t)
    b.find_lane(t)
    return b
