"""Chooses units to buy: defenders for the factories, then transports and escorts, then the best for the money."""

cimport cython

from grandfront.bots.general.arena cimport Arena
from grandfront.bots.general.evaluation.lanchester cimport Force, Kind, add, no_force
from grandfront.bots.general.evaluation.merits cimport Merits, gain_in_defence
from grandfront.bots.general.model cimport IS_SEA, Line, Model, Piece
from grandfront.bots.general.search.make_move cimport may_go, send
from grandfront.bots.general.search.plan cimport Mark, Plan, at
from grandfront.rules.unit_stats cimport AIR, LAND, SEA

cdef int FEW_TRANSPORTS = 14  # more are bought only for troops that are already waiting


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
    cdef Merits merits
    cdef float *merit     # these three are by type
    cdef float *sea_merit
    cdef int *base        # where a ship or an aircraft would do most at sea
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
        self.merit = <float *> self.allocate(2 * types, sizeof(float))
        self.sea_merit, self.base = self.merit + types, <int *> self.allocate(types, sizeof(int))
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

    cdef bint builds(self, int site, int type) noexcept:
        cdef const Line *lines = self.model.line
        cdef int line
        for line in range(self.model.line_count):
            if lines[line].site == site and lines[line].kinds[type] and self.plan.built[line] < lines[line].room:
                return True
        return False

    cdef int best_defender(self, int site, float least_price) noexcept:
        """The type that does most against the threat for its price, which counts as at least `least_price`; or -1."""
        cdef const Kind *kind
        cdef int type, best = -1
        cdef float gain, most = 0
        for type in range(self.model.types):
            kind = self.model.kinds + type
            if kind.domain != SEA and kind.defence[0].hp > 0 and self.affords(type) and self.builds(site, type):
                gain = gain_in_defence(self.plan.threats.on(site), self.plan.held + site, kind.defence)
                gain *= (1 if kind.combat_steps else <float> 0.8) / max(least_price, kind.cost)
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
            type = self.best_defender(site, <float> 0.8 * self.purse[0] / max(1, self.room))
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

    cdef int add_escort(self, const Force *threat, Force *fleet, int *spare_aircraft) noexcept:
        """Buy the ship or aircraft that strengthens a fleet most for its price. Return whether there was one."""
        cdef const Kind *kind
        cdef Force force
        cdef int type, best = -1, fighter = self.best_of(AIR, True), aboard
        cdef float gain, most = 0, price
        for type in range(self.model.types):
            kind = self.model.kinds + type
            if not self.affords(type) or not (kind.defence[1].punch or kind.berths) or kind.holds:
                continue
            if kind.domain == SEA or (type == fighter and fleet.decks > 0):
                force, price = kind.defence[1], max(1, kind.cost)
                if kind.berths and fighter >= 0:
                    add(&force, self.model.kinds[fighter].defence + 1, kind.berths)
                    aboard = min(kind.berths, spare_aircraft[0])
                    price += self.model.kinds[fighter].cost * (kind.berths - <float> 0.7 * aboard)
                gain = gain_in_defence(threat, fleet, &force) / price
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
        return self.plan.appraiser.danger(zone, fleet) <= limit * (fleet.cost + fleet.burden)

    cdef int buy_navy(self, int output) noexcept:
        """Buy the transports that next turn's troops can fill, each once it has escort enough.

        Return how many more troops are worth building overseas.
        """
        cdef Plan plan = self.plan
        cdef Model m = self.model
        cdef int anchorage = plan.routes.anchorage, launch = plan.routes.launch
        cdef int transport = self.best_of(SEA, False)
        cdef const unsigned char *off_shore = m.by_air.row(anchorage)
        cdef const unsigned char *off_port = m.by_air.row(launch)
        cdef int voyage = off_shore[launch], piece, space, ships = 0, spare_aircraft = 0, type
        cdef float waiting = 0, berths = 0, troops, load = max(1, <int> (self.hold / m.bulk))
        cdef const Piece *unit
        cdef Force fleet = no_force()
        for piece in range(m.piece_count):
            unit, space = m.piece + piece, plan.post[piece].space
            if space < 0:
                continue
            if unit.kind.domain == LAND:
                if plan.routes.overseas[space] and unit.kind.combat_steps and plan.worth[space] > -3:
                    waiting += 1 if off_port[space] <= 2 else <float> 0.3
                    self.bulky += (off_port[space] <= 3) * (1 if 2 * unit.kind.bulk > self.hold else -1)
            elif not m.flags[space] & IS_SEA:
                spare_aircraft += unit.kind.carrier_based and min(off_port[space], off_shore[space]) <= 3
            elif unit.steps and off_port[space] + off_shore[space] <= voyage + 6:
                add(&fleet, unit.kind.defence + 1, 1)
                if unit.kind.holds:
                    ships += 1
                    if plan.post[piece].beach >= 0 or not plan.carried[piece]:
                        berths += load * (1 if off_port[space] <= unit.kind.free_steps else <float> 0.5)
        for space in range(m.size):
            if off_shore[space] <= 1 and m.flags[space] & IS_SEA:
                add(&fleet, &m.region[space].ally, 1 if space == anchorage else <float> 0.5)
        self.fill_decks(&fleet, &spare_aircraft)
        for type in range(m.types):
            self.kept[type] = self.bought[type]
        while transport >= 0:
            troops = min(output, (self.purse[0] - m.kinds[transport].cost) / m.troop_price)
            if ships and not self.is_safe(&fleet, anchorage, 1):
                if not self.add_escort(plan.threats.on(anchorage), &fleet, &spare_aircraft):
                    break
            elif (ships < FEW_TRANSPORTS or ships * load < waiting) and self.affords(transport) and (
                m.weights.shipping * (waiting + troops) >= berths + load
            ):
                self.buy(transport, 1)
                add(&fleet, m.kinds[transport].defence + 1, 1)
                fleet.burden += load * m.troop_price / 2
                ships, berths, output = ships + 1, berths + load, output - 1
            else:
                break
        if not self.may_launch():
            for type in range(m.types):
                self.savings += (self.bought[type] - self.kept[type]) * <int> m.kinds[type].cost
                berths -= load * (self.bought[type] - self.kept[type]) * (type == transport)
                self.buy(type, self.kept[type] - self.bought[type])
        return max(0, <int> (berths + load - waiting))

    cdef Force fleet_in(self, int zone) noexcept:
        """The new ships, with those that are in a zone or could sail there, and the aircraft that could join them."""
        cdef Model m = self.model
        cdef Force fleet = m.region[zone].ally
        cdef const Piece *unit
        cdef int type, spare_aircraft = 0
        for unit in m.piece[:m.on_board]:
            if unit.kind.domain == SEA and (unit.origin == zone or unit.steps and unit.legs[zone] <= unit.steps):
                add(&fleet, unit.kind.defence + 1, 1)
            spare_aircraft += unit.kind.carrier_based and m.by_air.row(zone)[unit.origin] <= unit.steps
        for type in range(m.types):
            if m.kinds[type].domain != LAND:
                add(&fleet, m.kinds[type].defence + 1, self.bought[type] - self.kept[type])
        self.fill_decks(&fleet, &spare_aircraft)
        return fleet

    cdef bint may_launch(self) noexcept:
        """Whether the new ships would be fairly safe in any zone beside a factory."""
        cdef Model m = self.model
        cdef int line, edge, zone
        cdef Force fleet
        for line in range(m.line_count):
            for edge in range(m.board.starts[m.line[line].site], m.board.starts[m.line[line].site + 1]):
                zone = m.board.targets[edge]
                if m.flags[zone] & IS_SEA and self.plan.routes.overseas[m.line[line].site]:
                    fleet = self.fleet_in(zone)
                    if self.is_safe(&fleet, zone, 2):
                        return True
        return False

    cdef int rate_at_sea(self, int type) except -1:
        """By how far it would tip the contest for a fleet's waters, less its risk where it is built."""
        cdef Plan plan = self.plan
        cdef Model m = self.model
        cdef const Kind *kind = m.kinds + type
        cdef float strength = self.merits.at_sea(type) if self.most[type] else 0, gain, merit
        cdef int line, site, edge, space
        cdef Force fleet
        self.sea_merit[type], self.base[type] = 0, -1
        for line in range(m.line_count if strength > 0 else 0):
            site = m.line[line].site
            for edge in range(m.board.starts[site] - 1, m.board.starts[site + 1] if self.builds(site, type) else -1):
                space = m.board.targets[edge] if edge >= m.board.starts[site] else site
                if not (m.flags[space] & IS_SEA if kind.domain == SEA else space == site):
                    continue
                gain = plan.influence.gain_at_sea(type, space)
                merit = strength * gain / (gain + m.weights.navy_need)
                if kind.domain == SEA:
                    fleet = plan.held[space]
                    add(&fleet, kind.defence + 1, 1)
                    gain = plan.appraiser.danger(space, plan.held + space) - plan.appraiser.danger(space, &fleet)
                    merit *= m.weights.navy * (1 + min(0, 2 * gain / max(1, kind.cost)))
                else:
                    merit *= m.weights.naval_air
                if merit > self.sea_merit[type]:
                    self.sea_merit[type], self.base[type] = merit, space
        return 0

    cdef int rate(self, bint at_sea) except -1:
        cdef int type
        for type in range(self.model.types):
            if at_sea:
                self.rate_at_sea(type)
            self.merit[type] = self.merits.on_land(type) + self.sea_merit[type] if self.most[type] else 0
            self.merit[type] *= self.merits.novelty(type)
        return 0

    cdef int station(self, int type) except -1:
        """Put a new ship or aircraft at its base, so that the next is rated with it there."""
        cdef int piece = self.plan.add_recruit(type) if self.base[type] >= 0 else -1
        return piece >= 0 and self.plan.put(piece, at(self.base[type]))

    cdef int bulk_of(self, int type) noexcept:
        if type < 0 or not self.hold or self.model.kinds[type].domain != LAND:
            return 0
        return 1 if 2 * self.model.kinds[type].bulk > self.hold else -1

    cdef int buy_army(self, int most_troops, bint with_navy) except -1:
        """Add units while there is room, and trade them up while there is money, taking the best step each time."""
        cdef Model m = self.model
        cdef int line, new, old, best_new = 0, best_old = 0, units
        cdef float gain, best, extra, pressure = 0
        cdef bint at_sea = with_navy
        for line in range(m.line_count):
            pressure += self.plan.routes.pressure_on(m, self.plan.held, m.line[line].site) / m.line_count
        self.merits = Merits(m, pressure)
        while True:
            self.rate(at_sea)
            best = 0
            for new in range(m.types):  # money is kept rather than spent far worse than it could be
                best = max(best, m.weights.thrift * self.merit[new] / max(1, m.kinds[new].cost))
            best_new = -1
            for old in range(-1, m.types):
                if old >= 0 and not (self.bought[old] > self.kept[old] and m.kinds[old].domain == LAND):
                    continue
                if old >= 0:
                    self.buy(old, -1)
                for new in range(m.types):
                    extra = m.kinds[new].cost - m.kinds[old].cost if old >= 0 else max(0.5, m.kinds[new].cost)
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
                return 0
            at_sea = with_navy and m.kinds[best_new].domain != LAND
            if at_sea:
                self.station(best_new)
            for new, units in ((best_new, 1), (best_old, -1)):
                if new >= 0:
                    self.buy(new, units)
                    self.merits.count_in(new, units)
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
            if plan.routes.overseas[m.line[line].site]:
                overseas += m.line[line].room - plan.built[line]
            else:
                most_troops += m.line[line].room - plan.built[line]
        if with_navy and plan.routes.anchorage >= 0 and overseas:
            type = self.best_of(SEA, False)
            self.hold = m.kinds[type].holds if type >= 0 else 0
            overseas = min(overseas, self.buy_navy(overseas))
        for type in range(m.types):
            self.kept[type] = self.bought[type]
        self.savings = min(self.savings, self.purse[0]) * (self.purse[0] < 60)
        self.purse[0] -= self.savings
        self.bulky -= most_troops
        self.buy_army(most_troops + overseas, with_navy)
        return [self.bought[type] for type in range(m.types)]
