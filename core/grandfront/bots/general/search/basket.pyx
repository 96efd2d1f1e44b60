"""Chooses units to buy: defenders for the factories, then transports and escorts, then the best army for the money."""

cimport cython
from libc.math cimport sqrtf
from libc.string cimport memset

from grandfront.bots.general.arena cimport Arena
from grandfront.bots.general.evaluation.lanchester cimport Force, Kind, add, might
from grandfront.bots.general.model cimport IS_SEA, Piece, Model
from grandfront.bots.general.search.make_move cimport may_go, send
from grandfront.bots.general.search.plan cimport Mark, Plan
from grandfront.rules.unit_stats cimport AIR, LAND, SEA

cdef float LOAD = 2      # units on a transport, as a rule
cdef float TROOP_PRICE = 4
cdef float SAMPLE = 16   # new troops are matched to an army of this many, so that one turn's purchase shifts the mix
cdef int MOST_TRANSPORTS = 14


@cython.final
cdef class Basket(Arena):
    """`prices` has a row by type with its price in each resource, and `most` is how many of it may be bought."""

    cdef Plan plan
    cdef Model model
    cdef int resources, room
    cdef int *price
    cdef int *purse
    cdef int *most
    cdef int *bought
    cdef int *kept  # what was bought before the present step
    cdef float *merit
    cdef int savings  # money that is kept for a fleet
    cdef int hold     # the room in a transport, if new troops will need one
    cdef int bulky    # waiting units that cannot share one with their like, less those that can

    def __cinit__(self, Plan plan not None, list prices not None, list most not None, list purse not None):
        cdef int type, resource, line, types = plan.model.types
        self.plan, self.model, self.resources = plan, plan.model, len(purse)
        self.price = <int *> self.allocate((types + 1) * self.resources + 3 * types, sizeof(int))
        self.purse = self.price + types * self.resources
        self.most, self.bought = self.purse + self.resources, self.purse + self.resources + types
        self.kept = self.bought + types
        self.merit = <float *> self.allocate(types, sizeof(float))
        for resource in range(self.resources):
            self.purse[resource] = purse[resource]
        for type in range(types):
            self.most[type] = most[type]
            for resource in range(self.resources):
                self.price[type * self.resources + resource] = prices[type][resource]
        for line in range(self.model.line_count):
            self.room += self.model.line[line].room - plan.built[line]

    cdef bint affords(self, int type) noexcept:
        cdef int resource
        for resource in range(self.resources):
            if self.price[type * self.resources + resource] > self.purse[resource]:
                return False
        return self.room > 0 and self.bought[type] < self.most[type]

    cdef void buy(self, int type, int count) noexcept:
        cdef int resource
        self.bought[type] += count
        self.room -= count
        for resource in range(self.resources):
            self.purse[resource] -= count * self.price[type * self.resources + resource]

    cdef int best_defender(self, const Force *held, int at_sea, float least_price) noexcept:
        """The type that adds most to a force for its price, which counts as at least `least_price`; or -1."""
        cdef const Kind *kind
        cdef Force force
        cdef int type, best = -1
        cdef float gain, most = 0
        for type in range(self.model.types):
            kind = self.model.kinds + type
            if kind.domain == (SEA if at_sea else LAND) and kind.defence[at_sea].punch > 0 and self.affords(type):
                force = held[0]
                add(&force, kind.defence + at_sea, 1)
                gain = (might(&force) - might(held)) / max(least_price, kind.cost)
                if gain > most:
                    best, most = type, gain
        return best

    cdef int garrison(self, int site) except -1:
        """Buy the number of defenders that pays best."""
        cdef Plan plan = self.plan
        cdef Model m = self.model
        cdef Mark best = plan.mark()
        cdef int type, piece, kept = m.piece_count
        cdef float spent = 0, most = plan.worth[site]
        while plan.worth[site] < -1:
            type = self.best_defender(plan.held + site, False, <float> 0.8 * self.purse[0] / max(1, self.room))
            piece = plan.add_recruit(type) if type >= 0 else -1
            if piece < 0:
                break
            self.buy(type, 1)
            if not (may_go(plan, piece, site) and send(plan, piece, site)):
                break
            spent += m.kinds[type].cost
            plan.mark()
            if plan.worth[site] - m.weights.repaid * spent > most:
                best, most, kept = plan.mark(), plan.worth[site] - m.weights.repaid * spent, m.piece_count
        plan.undo(best)
        for piece in range(kept, m.piece_count):
            self.buy(m.piece[piece].type, -1)
        m.piece_count = kept
        return 0

    cdef int best_of(self, int domain, bint carrier_based) noexcept:
        """The roomiest transport, or the best aircraft to defend a fleet, for its price."""
        cdef const Kind *kind
        cdef int type, best = -1
        cdef float merit, most = 0
        for type in range(self.model.types):
            kind = self.model.kinds + type
            merit = kind.defence[1].punch * kind.carrier_based if carrier_based else kind.holds
            if kind.domain == domain and self.most[type] and merit > most * kind.cost:
                best, most = type, merit / max(1, kind.cost)
        return best

    cdef int add_escort(self, Force *fleet, int *spare_aircraft) noexcept:
        """Buy the ship or aircraft that strengthens a fleet most for its price. Return whether there was one."""
        cdef const Kind *kind
        cdef Force force
        cdef int type, best = -1, fighter = self.best_of(AIR, True), aboard
        cdef float gain, most = 0, price
        for type in range(self.model.types):
            kind = self.model.kinds + type
            if not self.affords(type) or not kind.defence[1].punch or kind.defence[1].torpedoes or kind.holds:
                continue
            if kind.domain == SEA or (type == fighter and fleet.decks > 0):
                force, price = fleet[0], kind.cost
                add(&force, kind.defence + 1, 1)
                if kind.berths and fighter >= 0:
                    add(&force, self.model.kinds[fighter].defence + 1, kind.berths)
                    aboard = min(kind.berths, spare_aircraft[0])
                    price += self.model.kinds[fighter].cost * (kind.berths - <float> 0.7 * aboard)
                gain = (might(&force) - might(fleet)) / price
                if gain > most:
                    best, most = type, gain
        if best >= 0:
            self.buy(best, 1)
            add(fleet, self.model.kinds[best].defence + 1, 1)
            self.fill_decks(fleet, spare_aircraft)
        return best >= 0

    cdef void fill_decks(self, Force *fleet, int *spare_aircraft) noexcept:
        cdef int fighter = self.best_of(AIR, True)
        while fighter >= 0 and fleet.decks > 0 and spare_aircraft[0]:
            add(fleet, self.model.kinds[fighter].defence + 1, 1)
            spare_aircraft[0] -= 1

    cdef bint is_safe(self, const Force *fleet, int zone, float leeway) noexcept:
        cdef float limit = leeway * self.model.weights.fleet_risk
        return self.plan.risk(zone, fleet, self.plan.threat + zone) <= limit * (fleet.cost + fleet.burden)

    cdef int buy_navy(self, int output) noexcept:
        """Buy the transports that next turn's troops can fill, each once it has escort enough.

        Return how many more troops are worth building overseas.
        """
        cdef Plan plan = self.plan
        cdef Model m = self.model
        cdef int anchorage = plan.influence.anchorage, launch = plan.influence.launch
        cdef int transport = self.best_of(SEA, False)
        cdef const unsigned char *off_shore = m.by_air.row(anchorage)
        cdef const unsigned char *off_port = m.by_air.row(launch)
        cdef int voyage = off_shore[launch], piece, space, ships = 0, spare_aircraft = 0, type
        cdef float waiting = 0, berths = 0, troops
        cdef const Piece *unit
        cdef Force fleet
        memset(&fleet, 0, sizeof(Force))
        for piece in range(m.piece_count):
            unit, space = m.piece + piece, plan.post[piece].space
            if space < 0:
                continue
            if unit.kind.domain == LAND:
                if plan.influence.overseas[space] and unit.kind.combat_steps and plan.worth[space] > -3:
                    waiting += 1 if off_port[space] <= 2 else <float> 0.3
                    self.bulky += (off_port[space] <= 2) * (1 if 2 * unit.kind.bulk > self.hold else -1)
            elif not m.flags[space] & IS_SEA:
                spare_aircraft += unit.kind.carrier_based and min(off_port[space], off_shore[space]) <= 3
            elif unit.steps and off_port[space] + off_shore[space] <= voyage + 6:
                add(&fleet, unit.kind.defence + 1, 1)
                if unit.kind.holds:
                    ships += 1
                    if plan.post[piece].beach >= 0 or not plan.carried[piece]:
                        berths += LOAD * (1 if off_port[space] <= unit.kind.free_steps else <float> 0.5)
        for space in range(m.size):
            if off_shore[space] <= 1 and m.flags[space] & IS_SEA:
                add(&fleet, &m.region[space].ally, 1 if space == anchorage else <float> 0.5)
        self.fill_decks(&fleet, &spare_aircraft)
        for type in range(m.types):
            self.kept[type] = self.bought[type]
        while transport >= 0:
            troops = min(output, (self.purse[0] - m.kinds[transport].cost) / TROOP_PRICE)
            if ships and not self.is_safe(&fleet, anchorage, 1):
                if not self.add_escort(&fleet, &spare_aircraft):
                    break
            elif ships < MOST_TRANSPORTS and waiting + troops >= berths + LOAD and self.affords(transport):
                self.buy(transport, 1)
                add(&fleet, m.kinds[transport].defence + 1, 1)
                fleet.burden += LOAD * TROOP_PRICE / 2
                ships, berths, output = ships + 1, berths + LOAD, output - 1
            else:
                break
        if not self.may_launch(&fleet):
            for type in range(m.types):
                self.savings += (self.bought[type] - self.kept[type]) * <int> m.kinds[type].cost
                berths -= LOAD * (self.bought[type] - self.kept[type]) * (type == transport)
                self.buy(type, self.kept[type] - self.bought[type])
        return max(0, <int> (berths + LOAD - waiting))

    cdef bint may_launch(self, const Force *fleet) noexcept:
        """Whether the fleet would be fairly safe in any zone beside a factory."""
        cdef Model m = self.model
        cdef int line, edge, zone
        for line in range(m.line_count):
            for edge in range(m.board.starts[m.line[line].site], m.board.starts[m.line[line].site + 1]):
                zone = m.board.targets[edge]
                if m.flags[zone] & IS_SEA and self.plan.influence.overseas[m.line[line].site]:
                    if self.is_safe(fleet, zone, 2):
                        return True
        return False

    cdef void rate(self, const Force *attack, const Force *defence) noexcept:
        """What each type would add to an army, as a share of its might."""
        cdef const Kind *kind
        cdef Force more
        cdef int type
        cdef float share = self.model.weights.defence_share
        for type in range(self.model.types):
            kind, self.merit[type] = self.model.kinds + type, 0
            if kind.domain == SEA or not kind.attack[0].punch or not self.most[type]:
                continue
            more = attack[0]
            add(&more, kind.attack, 1)
            self.merit[type] = (1 - share) * (might(&more) / might(attack) - 1)
            more = defence[0]
            add(&more, kind.defence, 1)
            self.merit[type] += share * (might(&more) / might(defence) - 1)
            if kind.domain == AIR:
                self.merit[type] *= self.model.weights.air_premium * sqrtf(kind.combat_steps / <float> 4)
            else:
                self.merit[type] *= 1 + self.model.weights.speed_premium * (kind.combat_steps - 1)

    cdef int bulk_of(self, int type) noexcept:
        if type < 0 or not self.hold or self.model.kinds[type].domain != LAND:
            return 0
        return 1 if 2 * self.model.kinds[type].bulk > self.hold else -1

    cdef void buy_army(self, int most_troops) noexcept:
        """Add units while there is room, and trade them up while there is money, taking the best step each time."""
        cdef Model m = self.model
        cdef Force attack, defence
        cdef const Kind *kind
        cdef int piece, new, old, best_new = 0, best_old = 0, units = 0
        cdef float gain, best, extra
        memset(&attack, 0, sizeof(Force))
        defence = attack
        for piece in range(m.piece_count):
            kind = m.piece[piece].kind
            if kind.domain != SEA and kind.attack[0].punch:
                add(&attack, kind.attack, 1)
                add(&defence, kind.defence, 1)
                units += 1
        if units > SAMPLE:
            add(&attack, &attack, SAMPLE / units - 1)
            add(&defence, &defence, SAMPLE / units - 1)
        attack.hp, attack.punch = attack.hp + 1, attack.punch + <float> 0.3
        defence.hp, defence.punch = defence.hp + 1, defence.punch + <float> 0.3
        while True:
            self.rate(&attack, &defence)
            best = 0
            for new in range(m.types):  # money is kept rather than spent far worse than it could be
                best = max(best, m.weights.thrift * self.merit[new] / max(1, m.kinds[new].cost))
            best_new = -1
            for old in range(-1, m.types):
                if old >= 0 and not (self.bought[old] > self.kept[old] and self.merit[old]):
                    continue
                if old >= 0:
                    self.buy(old, -1)
                for new in range(m.types):
                    extra = m.kinds[new].cost - (m.kinds[old].cost if old >= 0 else 0)
                    if extra <= 0 or not self.affords(new):
                        continue
                    if m.kinds[new].domain == LAND and most_troops + (old >= 0 and m.kinds[old].domain == LAND) <= 0:
                        continue
                    if self.bulky + self.bulk_of(new) - self.bulk_of(old) > 1 and self.bulk_of(new) > 0:
                        continue
                    gain = (self.merit[new] - (self.merit[old] if old >= 0 else 0)) / extra
                    if gain > best:
                        best, best_new, best_old = gain, new, old
                if old >= 0:
                    self.buy(old, 1)
            if best_new < 0:
                return
            for new, units in ((best_new, 1), (best_old, -1)):
                if new >= 0:
                    self.buy(new, units)
                    add(&attack, m.kinds[new].attack, units)
                    add(&defence, m.kinds[new].defence, units)
                    self.bulky += units * self.bulk_of(new)
                    most_troops -= units * (m.kinds[new].domain == LAND)

    def choose(self, bint with_navy):
        """How many of each type to buy."""
        cdef Plan plan = self.plan
        cdef Model m = self.model
        cdef int line, type, most_troops = 0, overseas = 0
        plan.survey()
        for line in range(m.line_count):
            self.garrison(m.line[line].site)
        for line in range(m.line_count):
            if plan.influence.overseas[m.line[line].site]:
                overseas += m.line[line].room - plan.built[line]
            else:
                most_troops += m.line[line].room - plan.built[line]
        if with_navy and plan.influence.anchorage >= 0 and overseas:
            type = self.best_of(SEA, False)
            self.hold = m.kinds[type].holds if type >= 0 else 0
            overseas = min(overseas, self.buy_navy(overseas))
        for type in range(m.types):
            self.kept[type] = self.bought[type]
        self.savings = min(self.savings, self.purse[0]) * (self.purse[0] < 60)
        self.purse[0] -= self.savings
        self.bulky -= most_troops
        self.buy_army(most_troops + overseas)
        return [self.bought[type] for type in range(m.types)]
