"""The position as one power's general sees it, in flat arrays."""

cimport cython
from libc.stdint cimport int32_t
from libc.string cimport memset

from grandfront.bots.general.forces cimport AIR, FIXED, LAND, SEA, Roster, add
from grandfront.kernels.graph cimport Profile, spread
from grandfront.kernels.position cimport ABOARD, COLUMNS, FLAGS, MOVED, OWNER, SPACE, TARGET, TYPE, Position
from grandfront.kernels.sets cimport SpaceSet, has_bit

RELATIONS = ("neutral", "friend", "partner", "second partner", "enemy", "next enemy")
cdef int MOST_RECRUITS = 400
cdef tuple SET_FLAGS = (IS_SEA, IS_FRIENDLY, IS_ENEMY, IS_RIVAL, IS_AIRFIELD, IS_BLOCKED, IS_TARGET, IS_OPEN, IS_LATE)


@cython.final
cdef class Atlas:
    """Distances by air, each row worked out when it is first read."""

    def __cinit__(self, Graph graph not None, SpaceSet passable not None):
        passable.require(graph.spaces)
        self.graph, self.passable = graph, (<char *> passable.bits)[:passable.words * 8]
        # Room for the rows' pointers, a queue, and the rows.
        self.block = bytearray(graph.board.size * (sizeof(void *) + sizeof(int) + graph.board.size))
        self.rows = <const unsigned char **> <char *> self.block

    def fits(self, Graph graph not None, SpaceSet passable not None):
        return graph is self.graph and self.passable == (<char *> passable.bits)[:passable.words * 8]

    cdef const unsigned char *chart(self, int start) noexcept:
        cdef const Adjacency *board = &self.graph.board
        cdef int *queue = <int *> (self.rows + board.size)
        cdef unsigned char *row = <unsigned char *> (queue + board.size) + <Py_ssize_t> start * board.size
        cdef const unsigned char *passable = self.passable
        cdef int head = 0, tail = 1, edge, there
        memset(row, FAR, board.size)
        self.rows[start], row[start], queue[0] = row, 0, start
        while head < tail and row[queue[head]] < FAR - 1:
            for edge in range(board.starts[queue[head]], board.starts[queue[head] + 1]):
                there = board.targets[edge]
                if row[there] == FAR and passable[there >> 3] >> (there & 7) & 1:
                    row[there], queue[tail], tail = row[queue[head]] + 1, there, tail + 1
            head += 1
        return row


cdef class Store:
    """Owns zeroed memory for as long as it lives."""

    def __cinit__(self):
        self.blocks = []

    cdef void *allocate(self, Py_ssize_t count, Py_ssize_t size) except NULL:
        cdef bytearray block = bytearray((count + 1) * size)
        self.blocks.append(block)
        return <char *> block


def unit_rows(Position position not None):
    """Bytes that are the same for as long as no unit changes."""
    return (<char *> position.row(0))[:position.words[0] * COLUMNS * sizeof(int32_t)]


cdef int search(Theatre t, int start, int limit, tuple profile) except -1:
    """Leave in `steps` how far each space is for a unit whose profile is (enter, through, goals)."""
    cdef SpaceSet enter = profile[0], through = profile[1]
    cdef Profile rules = Profile(enter.bits, through.bits, t.closed)
    memset(t.steps, -1, t.size * sizeof(int))
    t.steps[start] = 0
    spread(t.board, &rules, limit, t.steps, t.queue)
    return 0


@cython.final
cdef class Theatre(Store):
    """`sets` are in the order of SET_FLAGS."""

    def __init__(
        self, Atlas atlas not None, Weights weights, list rosters not None, list relations not None, int mover,
        int objective, bint combat, tuple sets not None, bytes values not None, closed
    ):
        cdef SpaceSet members
        cdef bytearray edges = atlas.graph.closed_edges(closed)
        cdef int space, flag
        self.atlas, self.weights, self.rosters, self.ranges = atlas, weights, rosters, {}
        self.board, self.mover, self.combat = &atlas.graph.board, mover, combat
        self.size, self.powers, self.types = self.board.size, len(rosters), (<Roster?> rosters[mover]).size
        self.kinds = (<Roster> rosters[mover]).kinds
        self.objective = objective if 0 <= objective < self.size else -1
        if len(values) != self.size * sizeof(int32_t) or len(relations) != self.powers:
            raise ValueError("the tables are not those of one game")
        if closed:
            self.blocks.append(edges)
            self.closed = edges
        self.region = <Region *> self.allocate(self.size, sizeof(Region))
        self.steps = <int *> self.allocate(4 * self.size + self.powers, sizeof(int))
        self.queue, self.first_stack = self.steps + self.size, self.steps + 2 * self.size
        self.first_boarder, self.relation = self.steps + 3 * self.size, self.steps + 4 * self.size
        for space in range(self.powers):
            self.relation[space] = relations[space]
        for space in range(self.size):
            self.region[space].value = (<const int32_t *> <char *> values)[space]
            self.first_stack[space] = self.first_boarder[space] = -1
        for members, flag in zip(sets, SET_FLAGS):
            members.require(atlas.graph.spaces)
            for space in range(self.size):
                self.region[space].flags |= flag * has_bit(members.bits, space)

    def appraise(self, list prizes not None):
        """Add to the worth of spaces, from rows of (index, prize, spoils, decisive)."""
        cdef int space
        cdef float prize, spoils, decisive
        for space, prize, spoils, decisive in prizes:
            if not 0 <= space < self.size:
                raise ValueError("there is no such space")
            self.region[space].prize += prize
            self.region[space].spoils += spoils
            self.region[space].decisive += decisive

    def open_lines(self, list lines not None):
        """From rows of (index of a site, room, a byte for each type that says if it is built there)."""
        cdef int site, room
        cdef bytes kinds
        self.line, self.line_count = <Line *> self.allocate(len(lines), sizeof(Line)), 0
        for site, room, kinds in lines:
            if not 0 <= site < self.size or len(kinds) != self.types:
                raise ValueError("the line is not of this game")
            self.blocks.append(kinds)
            self.line[self.line_count] = Line(site, room, <const unsigned char *> kinds)
            self.line_count += 1

    def muster(self, Position position not None, int stopped, int hidden, profiles_of, pinned):
        """Read the units. Those with a flag in `stopped`, or whose id is `pinned`, stay where they are.

        `profiles_of` gives, for the index of a type, its profile in each kind of move. Without it, nothing moves.
        """
        cdef int rows = position.words[0], row, owner, space, moved
        cdef int *piece_of = <int *> self.allocate(rows + 1, sizeof(int))
        cdef const int32_t *cells
        cdef const Kind *kind
        cdef Piece *piece
        cdef Region *region
        cdef Force *force
        cdef bint at_sea, free, any_pinned = bool(pinned)
        if position.layout.spaces is not self.atlas.graph.spaces or self.piece != NULL:
            raise ValueError("the position is not of this theatre")
        self.most_pieces = rows + MOST_RECRUITS
        self.piece = <Piece *> self.allocate(self.most_pieces, sizeof(Piece))
        self.stack = <Stack *> self.allocate(rows, sizeof(Stack))
        self.profiles_of, self.profiles = profiles_of, [None] * self.types
        for row in range(rows):
            cells = position.row(row)
            if cells[<int> TYPE] and self.kinds[cells[<int> TYPE] - 1].produces:
                region = self.region + cells[<int> SPACE] - 1
                region.prize += self.weights.factory * region.value * (not region.has_factory)
                region.has_factory = True
        for row in range(rows):
            cells = position.row(row)
            if not cells[<int> TYPE]:
                continue
            owner, space = cells[<int> OWNER] - 1, cells[<int> SPACE] - 1
            kind, region = (<Roster> self.rosters[owner]).kinds + cells[<int> TYPE] - 1, self.region + space
            at_sea = region.flags & IS_SEA
            if self.relation[owner] == NEUTRAL or (kind.domain == SEA and not at_sea):
                continue
            if self.relation[owner] >= ENEMY:
                self.add_stack(kind, owner, space, at_sea and kind.domain == LAND)
            if kind.domain != FIXED and (
                owner == self.mover
                or (cells[<int> ABOARD] and position.row(cells[<int> ABOARD] - 1)[<int> OWNER] - 1 == self.mover)
            ):
                piece, piece_of[row + 1] = self.piece + self.piece_count, self.piece_count + 1
                self.piece_count += 1
                piece.kind, piece.id, piece.type, piece.origin = kind, row + 1, cells[<int> TYPE] - 1, space
                piece.own, piece.ship, moved = owner == self.mover, cells[<int> ABOARD], cells[<int> MOVED]
                free = profiles_of is not None and piece.own and not (any_pinned and piece.id in pinned)
                free = free and not (cells[<int> FLAGS] & stopped or cells[<int> TARGET])
                free = free and not (kind.domain == LAND and region.prize and not kind.combat_steps)  # a city's guns
                piece.may_board = free and kind.bulk > 0 and (piece.ship > 0 or (kind.free_steps > 0 and not moved))
                free = free and not piece.ship
                self.find_range(piece, (kind.combat_steps - moved) * free, (kind.free_steps - moved) * free)
            elif not cells[<int> FLAGS] & hidden:
                force = &region.foe if self.relation[owner] >= ENEMY else &region.ally
                if at_sea and kind.domain == LAND:
                    force.burden += kind.cost
                else:
                    add(force, &kind.defence[at_sea], 1)
                if self.relation[owner] in (PARTNER, SECOND_PARTNER) and not at_sea:
                    add(&region.sortie, &kind.attack[0], 1 if self.relation[owner] == PARTNER else 0.375)
        for row in range(self.piece_count):
            piece = self.piece + row
            if piece.ship and not piece_of[piece.ship]:  # it rides with an ally, who decides where it goes
                piece.may_board = False
            piece.ship = piece_of[piece.ship] - 1
            if piece.may_board and piece.ship < 0 and piece.kind.combat_steps:
                piece.next_boarder, self.first_boarder[piece.origin] = self.first_boarder[piece.origin], row
        self.profiles_of = None

    cdef void add_stack(self, const Kind *kind, int power, int space, bint aboard) noexcept:
        cdef int at = self.first_stack[space]
        while at >= 0 and not (self.stack[at].kind == kind and self.stack[at].power == power):
            at = self.stack[at].next
        if at < 0:
            at, self.stack_count = self.stack_count, self.stack_count + 1
            self.stack[at] = Stack(kind, power, space, 0, self.first_stack[space], aboard)
            self.first_stack[space] = at
        self.stack[at].count += 1
        if not aboard:
            add(&self.region[space].sortie, &kind.attack[self.region[space].flags & IS_SEA], 1)

    cdef int find_range(self, Piece *piece, int combat_steps, int free_steps) except -1:
        """Like units share their range."""
        cdef int space, move, count = 0, flags
        cdef SpaceSet ends
        cdef unsigned char *orders
        cdef int *goals
        combat_steps, free_steps = max(0, combat_steps) * self.combat, max(0, free_steps)
        piece.steps = max(combat_steps, free_steps) if piece.kind.domain != AIR else combat_steps or free_steps
        key = ((<long long> piece.origin * self.types + piece.type) << 32) + (combat_steps << 16) + free_steps
        cdef bytearray block = self.ranges.get(key if piece.steps else None)
        if block is None:
            block = self.ranges[key if piece.steps else None] = bytearray((self.size + 1) * (2 + sizeof(int)))
            goals = <int *> <char *> block
            orders = <unsigned char *> (goals + self.size + 1)
            memset(orders + self.size, FAR, self.size)
            for move in range(2 if piece.steps else 0):
                if move == 0 and not combat_steps:
                    continue
                if self.profiles[piece.type] is None:
                    self.profiles[piece.type] = self.profiles_of(piece.type)
                profiles = self.profiles[piece.type]
                search(self, piece.origin, free_steps if move else combat_steps, profiles[move])
                ends = profiles[move][2]
                for space in range(self.size):
                    if self.steps[space] >= 0:
                        flags = self.region[space].flags
                        orders[self.size + space] = min(orders[self.size + space], self.steps[space])
                        if has_bit(ends.bits, space) and (move or flags & IS_TARGET):
                            orders[space] |= MAY_MOVE if move else MAY_ATTACK
            for space in range(self.size):
                if orders[space]:
                    goals[count], count = space, count + 1
            goals[count] = -1
        piece.goals = <int *> <char *> block
        piece.orders = <unsigned char *> (piece.goals + self.size + 1)
        piece.legs = piece.orders + self.size
        return 0

    cdef int recruit(self, int type) noexcept:
        """Add a unit that is yet to be placed, and return its index, or -1 if there are too many."""
        if self.piece_count == self.most_pieces:
            return -1
        self.piece[self.piece_count] = Piece(self.kinds + type, 0, type, -1, 0, -1, True, False, -1, NULL, NULL, NULL)
        self.piece_count += 1
        return self.piece_count - 1
