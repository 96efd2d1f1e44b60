"""A plan for one turn: where each of the mover's units is to go (its post), and what that is worth in all.

The worth is a sum over spaces and pieces, so a move changes only a few terms. A journal takes moves back.
"""

cimport cython
from libc.math cimport sqrtf
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from grandfront.bots.general.evaluation.influence_map cimport build_influence_map
from grandfront.bots.general.evaluation.lanchester cimport Clash, add, clash, surface, take_away, within
from grandfront.bots.general.evaluation.threats cimport assess
from grandfront.bots.general.model cimport (
    IS_AIRFIELD,
    IS_BLOCKED,
    IS_FRIENDLY,
    IS_LATE,
    IS_SEA,
    IS_TARGET,
    Piece,
    Region,
    fear_at,
)
from grandfront.kernels.dice.generator cimport draw
from grandfront.kernels.graph.search cimport Adjacency
from grandfront.rules.unit_stats cimport AIR, FIXED, LAND

cdef float UNBERTHED = 25        # an aircraft with no deck to land on
cdef float CALLED_OFF = 20       # a landing whose sea battle is lost
cdef float HIGH_STAKE = 25       # for this much, an attacker gives up aircraft to keep a land unit
cdef float MOST_EXPOSURE = 10
cdef float GREAT_ARMY = 40       # for a smaller one, no attack is planned together with a partner
cdef float TRUST = 0.85          # that the partner will follow it up
cdef float AS_GOOD_AS_TAKEN = 0.85
cdef enum:
    APPRAISAL_BITS = 9           # so many bits of a hash pick the place of a kept appraisal


cdef inline float capture_chance(const Clash *result, float stake) noexcept:
    return max(result.capture, <float> 0.9 * result.win) if stake > HIGH_STAKE and result.capture else result.capture


cdef inline uint64_t turned(uint64_t token, int bits) noexcept:
    return token << bits | token >> (64 - bits)


cdef inline void tally_mission(Plan plan, const Piece *unit, int mission, int sign) noexcept:
    if mission >= 0:
        add(plan.attack + mission, unit.kind.attack + (plan.model.flags[mission] & IS_SEA), sign)
        plan.signature[mission] += sign * turned(unit.token, 21)


cdef inline void tally(Plan plan, const Piece *unit, const Post *post, int sign) noexcept:
    """Count a piece in at its post, or out."""
    cdef int space = post.space
    if space < 0:
        return
    cdef int flags = plan.model.flags[space], at_sea = flags & IS_SEA
    plan.signature[space] += sign * (unit.token if post.beach < 0 else turned(unit.token, 42))
    if post.ship >= 0:
        plan.carried[post.ship] += sign
    if post.line >= 0:
        plan.built[post.line] += sign
    if unit.kind.domain == LAND and at_sea:
        plan.held[space].burden += sign * unit.kind.cost
        plan.attack[space].burden += sign * unit.kind.cost
    elif unit.kind.domain != AIR or flags & (IS_SEA | IS_AIRFIELD):
        add(plan.held + space, unit.kind.defence + at_sea, sign)
        if flags & IS_TARGET and unit.kind.domain != AIR and unit.origin >= 0:
            add(plan.attack + space, unit.kind.attack + at_sea, sign)
            if post.beach >= 0:
                plan.attack[space].burden += sign * CALLED_OFF


cdef inline bint is_same_place(const Post *one, const Post *other) noexcept:
    return not (one.space ^ other.space | one.ship ^ other.ship | one.line ^ other.line | one.beach ^ other.beach)


cdef inline void transfer(Plan plan, int piece, const Post *post) noexcept:
    cdef const Piece *unit = plan.model.piece + piece
    cdef Post *old = plan.post + piece
    if old.mission != post.mission:
        tally_mission(plan, unit, old.mission, -1)
        tally_mission(plan, unit, post.mission, 1)
    if not is_same_place(old, post):
        tally(plan, unit, old, -1)
        tally(plan, unit, post, 1)
    old[0] = post[0]


cdef inline void outdate(Plan plan, int space) noexcept:
    if space >= 0:
        plan.stale[plan.stale_count] = space
        plan.stale_count += not plan.is_stale[space]
        plan.is_stale[space] = True


cdef inline float standing(Plan plan, int piece) noexcept:
    return standing_at(plan, piece, plan.post[piece].space) if piece >= 0 else 0


@cython.final
cdef class Plan(Arena):
    def __cinit__(self, Model model not None):
        cdef int size = model.size, piece, space, edge, near
        self.model = model
        self.post = <Post *> self.reserve(model.most_pieces, sizeof(Post))
        self.carried = <int *> self.allocate(model.most_pieces + model.line_count + size, sizeof(int))
        self.built = self.carried + model.most_pieces
        self.stale = self.built + model.line_count
        self.attack = <Force *> self.allocate(2 * size, sizeof(Force))
        self.held = <Force *> self.reserve(3 * size, sizeof(Force))
        self.sequel, self.threat, self.imminent = self.attack + size, self.held + size, self.held + 2 * size
        self.worth = <float *> self.allocate(3 * size, sizeof(float))
        self.stake, self.cover = self.worth + size, self.worth + 2 * size
        self.taken = <char *> self.allocate(2 * size, 1)
        self.is_stale = self.taken + size
        self.beaten = <uint64_t *> self.reserve(2 * size, sizeof(uint64_t))
        self.signature = self.beaten + size
        self.appraisals = <Appraisal *> self.reserve(1 << APPRAISAL_BITS, sizeof(Appraisal))
        self.offers = <Offer *> self.reserve(model.on_board, sizeof(Offer))
        self.margin = 1 + size + model.board.starts[size]
        for space in range(size):
            self.held[space], self.signature[space] = model.region[space].ally, draw(1, space)
            if model.combat and model.flags[space] & IS_LATE and model.region[space].foe.cost > GREAT_ARMY:
                for edge in range(model.board.starts[space], model.board.starts[space + 1]):
                    near = model.board.targets[edge]
                    add(self.sequel + space, &model.region[near].sortie, model.flags[near] & IS_FRIENDLY > 0)
        for piece in range(model.piece_count):
            self.post[piece] = at(model.piece[piece].origin)
            self.post[piece].ship = model.piece[piece].ship
            tally(self, model.piece + piece, self.post + piece, 1)
        self.survey()

    cdef float risk(self, int space, const Force *held, const Force *threat) noexcept:
        """What the enemy would gain by attacking, if that is anything."""
        cdef Clash result
        cdef float gain, doubt
        if threat.hp <= 0:
            return 0
        clash(threat, held, 0, &result)
        gain = capture_chance(&result, self.stake[space]) * self.stake[space]
        gain += result.defender_loss - result.attacker_loss
        gain -= result.win * self.cover[space] * self.model.weights.exposure * min(
            MOST_EXPOSURE, threat.cost - threat.air_cost, 3 + held.cost
        )
        # Near the point where the attack begins to pay, the enemy may judge it either way.
        doubt = <float> 0.3 * result.win * min(held.cost, threat.cost)
        return (gain + sqrtf(gain * gain + doubt * doubt)) / 2

    cdef const Force *less_the_beaten(self, int space, const Force *threat, Force *rest) noexcept:
        """A threat without the neighbouring forces that are as good as dead. `rest` is room for the result."""
        cdef Model m = self.model
        cdef int edge, near
        if not m.combat or (not self.beaten[space] and m.board.starts[space + 1] - m.board.starts[space] <= 64):
            return threat
        for edge in range(m.board.starts[space], m.board.starts[space + 1]):
            near = m.board.targets[edge]
            if self.taken[near] and m.region[near].foe.hp > 0:
                if not (m.flags[near] ^ m.flags[space]) & IS_SEA:
                    rest[0], threat = threat[0], rest
                    take_away(rest, &m.region[near].sortie, fear_at(m, space))
        return threat

    cdef void note_beaten(self, int space) noexcept:
        """Tell its neighbours whether the enemy in a space is as good as dead."""
        cdef const Adjacency *board = self.model.board
        cdef int edge, near, border
        for edge in range(board.starts[space], board.starts[space + 1] if self.model.region[space].foe.hp > 0 else 0):
            near = board.targets[edge]
            for border in range(min(64, board.starts[near + 1] - board.starts[near])):
                if board.targets[board.starts[near] + border] == space:
                    self.beaten[near] &= ~(<uint64_t> 1 << border)
                    self.beaten[near] |= <uint64_t> self.taken[space] << border

    cdef float second_blow(self, int space, float share, float gain) noexcept:
        """What the partner would gain by attacking a share of the defenders, if that is anything."""
        cdef Force rest = self.model.region[space].foe
        cdef Clash result
        add(&rest, &rest, share - 1)
        clash(self.sequel + space, &rest, 0, &result)
        return max(0, result.win * gain + result.defender_loss - result.attacker_loss)

    cdef float appraise(self, int space) noexcept:
        """It also notes whether the space is taken."""
        cdef const Region *region = self.model.region + space
        cdef const Force *attack = self.attack + space
        cdef const Force *held = self.held + space
        cdef Force survivors, rest
        cdef Clash result
        cdef int flags = self.model.flags[space]
        cdef float worth = UNBERTHED * min(0, held.decks), chance = 1, gain = 0, prize, share
        self.taken[space] = False
        if flags & IS_TARGET and (attack.punch > 0 or flags & IS_BLOCKED or not flags & IS_SEA):
            if attack.hp + attack.burden <= 0:
                return worth
            clash(attack, &region.foe, region.edge, &result)
            worth += result.defender_loss - self.model.weights.caution * result.attacker_loss
            self.taken[space], survivors = result.win > AS_GOOD_AS_TAKEN, held[0]
            add(&survivors, held, result.left - 1)
            survivors.burden, held, chance = held.burden, &survivors, result.win
            if not flags & IS_SEA:
                gain = region.value + region.spoils + self.stake[space]
                chance = capture_chance(&result, gain + region.decisive)
                if self.sequel[space].hp > 0:
                    prize = region.spoils + (self.stake[space] + region.decisive) / 2
                    share = (region.foe.cost - result.defender_loss) / (region.foe.cost * (<float> 1.01 - result.win))
                    worth += TRUST * (
                        (1 - result.win) * self.second_blow(space, within(share, 0.05, 1), prize)
                        - self.second_blow(space, 1, prize)
                    )
        elif not flags & (IS_SEA | IS_FRIENDLY):
            return worth
        if region.decisive:
            clash(self.less_the_beaten(space, self.imminent + space, &rest), held, 0, &result)
            gain += region.decisive * ((flags & IS_TARGET > 0) - capture_chance(&result, region.decisive))
        if self.threat[space].hp > 0:
            gain -= self.risk(space, held, self.less_the_beaten(space, self.threat + space, &rest))
        return worth + chance * gain

    cdef float reappraise(self, int space) noexcept:
        """The search takes the same units from a space again and again, so recent appraisals are kept."""
        cdef const Adjacency *board = self.model.board
        if board.starts[space + 1] - board.starts[space] > 64:
            return self.appraise(space)
        cdef uint64_t key = self.signature[space] + self.beaten[space] * 0x9E3779B97F4A7C15ULL
        cdef Appraisal *kept = self.appraisals + (key >> (64 - APPRAISAL_BITS))
        if kept.key == key:
            self.taken[space] = kept.taken
        else:
            kept.worth = self.appraise(space)
            kept.key, kept.taken = key, self.taken[space]
        return kept.worth

    cdef int grow_journal(self) except -1:
        cdef int room = 2 * self.room + self.margin + 512
        cdef Change *larger = <Change *> self.reserve(room, sizeof(Change))
        if self.changes:
            memcpy(larger, self.journal, self.changes * sizeof(Change))
        self.journal, self.room = larger, room
        return 0

    cdef int put(self, int piece, Post post) except -1:
        """Give a piece another post. The spaces are appraised at the next mark."""
        cdef Post old = self.post[piece]
        cdef int old_ship = old.ship if old.ship != post.ship else -1, ship = post.ship if old.ship != post.ship else -1
        if self.changes + self.margin > self.room:
            self.grow_journal()
        self.journal[self.changes], self.changes = Change(piece, -1, 0, False, old), self.changes + 1
        cdef bint moves = not is_same_place(&old, &post)
        if moves:
            self.total -= standing(self, piece) + standing(self, old_ship) + standing(self, ship)
            outdate(self, old.space)
            outdate(self, post.space)
        if old.mission != post.mission:
            outdate(self, old.mission)
            outdate(self, post.mission)
        transfer(self, piece, &post)
        if moves:
            self.total += standing(self, piece) + standing(self, old_ship) + standing(self, ship)
        return 0

    cdef void refresh(self) noexcept:
        """Bring the worth of each stale space up to date."""
        cdef const Adjacency *board = self.model.board
        cdef int space, edge
        cdef float worth
        cdef bint taken
        while self.stale_count:
            self.stale_count -= 1
            space = self.stale[self.stale_count]
            self.is_stale[space], taken = False, self.taken[space]
            worth = self.reappraise(space)
            if taken != self.taken[space] and self.model.region[space].foe.hp > 0:
                self.note_beaten(space)
                for edge in range(board.starts[space], board.starts[space + 1]):
                    outdate(self, board.targets[edge])
            if worth != self.worth[space] or taken != self.taken[space]:
                self.journal[self.changes] = Change(-1, space, self.worth[space], taken, at(-1))
                self.changes += 1
                self.total += <double> worth - self.worth[space]
                self.worth[space] = worth

    cdef void undo(self, Mark mark) noexcept:
        cdef const Change *change
        while self.stale_count:
            self.stale_count -= 1
            self.is_stale[self.stale[self.stale_count]] = False
        while self.changes > mark.changes:
            self.changes -= 1
            change = self.journal + self.changes
            if change.piece < 0:
                self.worth[change.space] = change.worth
                if self.taken[change.space] != change.taken:
                    self.taken[change.space] = change.taken
                    self.note_beaten(change.space)
            else:
                transfer(self, change.piece, &change.post)
        self.total = mark.total

    cdef int add_recruit(self, int type) except -2:
        """A further recruit with no post, or -1."""
        cdef int piece = self.model.recruit(type)
        if piece >= 0:
            self.post[piece] = at(-1)
        return piece

    cdef uint64_t fingerprint(self) noexcept:
        cdef uint64_t found = 0
        cdef int space
        for space in range(self.model.size):
            found += draw(self.signature[space], 0)
        return found

    cdef int survey(self) except -1:
        """Work out the threats and the influence map as the plan now stands. Earlier marks are void."""
        cdef Model m = self.model
        cdef const Region *region
        cdef Clash result
        cdef int space, edge, near
        cdef float troops
        if self.surveyed == self.fingerprint():  # as it is once a purchase has been weighed
            self.mark()
            self.changes, self.total = 0, 0
            return 0
        memset(self.appraisals, 0, sizeof(Appraisal) << APPRAISAL_BITS)
        memset(self.beaten, -1, m.size * sizeof(uint64_t))  # until it is known, any may be
        for space in range(m.size):
            self.taken[space] = False
            if m.flags[space] & IS_TARGET and self.attack[space].hp > 0:
                clash(self.attack + space, &m.region[space].foe, m.region[space].edge, &result)
                self.taken[space] = result.win > AS_GOOD_AS_TAKEN
        assess(m, self.held, self.taken, self.threat, self.imminent)
        if self.influence is None:
            self.influence = build_influence_map(m, self.held, self.threat)
        for space in range(m.size):
            region, troops = m.region + space, 0
            if not m.flags[space] & IS_SEA:
                for edge in range(m.board.starts[space], m.board.starts[space + 1]):
                    near = m.board.targets[edge]
                    troops += surface(self.held + near) * (m.flags[near] & IS_FRIENDLY > 0)
                # What can be taken back at once is not lost for long.
                self.cover[space] = within(troops / (1 + <float> 0.7 * surface(self.threat + space)), 0, 1)
                self.stake[space] = (
                    region.value * (1 + m.weights.holding * (1 - <float> 0.7 * self.cover[space]))
                    + region.prize * (1 - <float> 0.4 * self.cover[space])
                    + region.spoils * (m.flags[space] & IS_FRIENDLY > 0)
                )
            self.is_stale[space], self.worth[space] = False, self.appraise(space)
        memset(self.beaten, 0, m.size * sizeof(uint64_t))
        for space in range(m.size):
            if self.taken[space]:
                self.note_beaten(space)
        self.stale_count = self.changes = 0
        self.total, self.surveyed = 0, self.fingerprint()
        return 0

    def recruit(self, list counts not None):
        """Set the units that are yet to be placed, by type."""
        cdef Model m = self.model
        cdef int type
        while m.piece_count and m.piece[m.piece_count - 1].origin < 0:
            m.piece_count -= 1
            self.put(m.piece_count, at(-1))
        for type in range(m.types):
            for _ in range(<int> counts[type] if m.kinds[type].domain != FIXED else 0):
                self.add_recruit(type)
        self.mark()

    def attacks(self):
        """For each battle: (space, chance of winning, money at stake, whether the partner is to finish it)."""
        cdef const Region *region
        cdef Clash result
        cdef int space
        found = []
        for space in range(self.model.size):
            region = self.model.region + space
            if self.model.flags[space] & IS_TARGET and self.attack[space].punch > 0 and region.foe.hp > 0:
                clash(self.attack + space, &region.foe, region.edge, &result)
                found.append((space, result.win, self.attack[space].cost, self.sequel[space].hp > 0))
        return found

    def correct(self, int space, float edge):
        """Add to the attacker's lead in one space, in standard deviations."""
        if not 0 <= space < self.model.size:
            raise ValueError("there is no such space")
        self.model.region[space].edge += edge
        self.surveyed = 0

    def outlook(self, int space):
        """The turns from a territory to the front, whether that takes ships, and the enemy troops that may come."""
        if not 0 <= space < self.model.size:
            raise ValueError("there is no such space")
        pressure = self.influence.pressure_on(self.model, self.held, space)
        return self.influence.troops[space], <bint> self.influence.overseas[space], pressure
