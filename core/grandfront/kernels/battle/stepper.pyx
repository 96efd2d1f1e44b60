"""Runs one battle op by op, stopping wherever its caller must supply dice or a choice."""

cimport cython
from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from grandfront.kernels.battle.casualties cimport careful_target, placeable, strike_unit
from grandfront.kernels.battle.fire cimport (
    confirmed_hits,
    confirming_dice,
    count_hits,
    dice_needed,
    fire_in_turn,
    named_firers,
    named_targets,
    plan,
    spend,
)
from grandfront.kernels.battle.frame cimport Shot, close_frame, first_target, open_frame, shift, tally
from grandfront.kernels.battle.program cimport (
    CHECK,
    GONE,
    IN_TURN,
    LEAVE,
    MOST_UNITS,
    NAMED,
    PICK,
    RETREAT,
    RETREATED,
    SALVO,
    SHIFT,
    STALEMATE,
    UNDECIDED,
    Program,
    Tables,
    Target,
)
from grandfront.kernels.battle.rounds cimport holds, next_op, usual_picks, verdict


@cython.final
cdef class Stepper:
    """`counts`, `round`, `op` and `hits` are its whole state, so a battle can be stored and resumed."""

    def __cinit__(self, Program program not None, counts, int round=1, int op=0, hits=()):
        cdef const Tables *t = &program.tables
        cdef bytearray start = program.checked_counts(counts)
        cdef int pool, count
        if round < 1 or not 0 <= op < t.ops:
            raise ValueError(f"no op {op} in round {round}")
        self.program, self.outcome = program, UNDECIDED
        open_frame(&self.frame, t)
        memcpy(self.frame.counts, <char *> start, t.cells * sizeof(int))
        self.frame.round, self.frame.op = round, op
        for pool, count in hits:
            if not (t.op[op].pools <= pool < t.op[op].pools_end and 0 <= count <= 1 << 24):
                raise ValueError(f"op {op} cannot have {count} hits in pool {pool}")
            self.frame.hits[pool] = count

    def __dealloc__(self):
        close_frame(&self.frame)

    @property
    def round(self):
        return self.frame.round

    @property
    def op(self):
        return self.frame.op

    @property
    def counts(self):
        return [self.frame.counts[cell] for cell in range(self.frame.tables.cells)]

    @property
    def hits(self):
        """(pool, hits) for the hits that wait for a victim, in the order in which they are assigned."""
        cdef const Tables *t = self.frame.tables
        cdef int pool
        return [
            (pool, self.frame.hits[pool])
            for pool in range(t.op[self.frame.op].pools, t.op[self.frame.op].pools_end)
            if self.frame.hits[pool] and first_target(t, pool, self.frame.counts) >= 0
        ]

    cdef int expect(self, int kind) except -1:
        if self.frame.tables.op[self.frame.op].kind != kind:
            raise ValueError("the battle is at another kind of step")
        return 0

    cdef int waiting_pool(self) noexcept:
        """The first of `hits`, or -1."""
        cdef const Tables *t = self.frame.tables
        cdef int pool
        for pool in range(t.op[self.frame.op].pools, t.op[self.frame.op].pools_end):
            if self.frame.hits[pool] and first_target(t, pool, self.frame.counts) >= 0:
                return pool
        return -1

    cdef int pending_pool(self) except -1:
        cdef int pool = self.waiting_pool()
        if pool < 0:
            raise ValueError("no hit waits for a victim")
        return pool

    cpdef seek(self):
        """Stay on the current op if it runs, or go to the next that does. Return its kind, or None at the end."""
        cdef const Tables *t = self.frame.tables
        self.planned = False
        with nogil:
            while self.outcome == UNDECIDED:
                if holds(&self.frame, t.op[self.frame.op].test):
                    if t.op[self.frame.op].kind != CHECK:
                        break
                    self.outcome = verdict(&self.frame)
                if self.outcome == UNDECIDED:
                    self.outcome = next_op(&self.frame)
        return t.op[self.frame.op].kind if self.outcome == UNDECIDED else None

    def seek_last_retreat(self):
        """In a battle that has come to a stalemate, go to the round's retreat. Return whether there is one."""
        cdef const Tables *t = self.frame.tables
        cdef int op
        cdef bint has_begun = self.frame.round > 1 or self.frame.op > 0
        if not (has_begun and self.outcome == STALEMATE and t.op[self.frame.op].kind == CHECK):
            return False
        for op in range(self.frame.op, t.ops):
            if t.op[op].kind == RETREAT and holds(&self.frame, t.op[op].test):
                self.frame.op = op
                return True
        return False

    def stays_in_stalemate(self):
        """Whether the retreat that was just answered was the last chance of one."""
        return self.frame.tables.op[self.frame.op].kind == RETREAT and verdict(&self.frame) == STALEMATE

    cpdef finish_op(self):
        """Leave the current op. Hits that found no victim are wasted."""
        cdef int pool
        for pool in range(self.frame.tables.pools):
            self.frame.hits[pool] = 0
        self.planned = False
        if self.outcome == UNDECIDED:
            self.outcome = next_op(&self.frame)

    cpdef list volleys(self):
        """For each pool of this salvo that fires: (pool, dice to roll, [(cell, strength, dice)])."""
        cdef const Tables *t = self.frame.tables
        cdef const Shot *shots = self.frame.shots
        cdef int pool, at
        self.expect(SALVO)
        plan(&self.frame, self.frame.op, self.frame.counts, self.frame.round, -1)
        self.planned = True
        return [
            (
                pool,
                dice_needed(&self.frame, pool),
                [
                    (shots[at].cell, shots[at].strength, shots[at].dice * shots[at].best_of)
                    for at in range(self.frame.fire[pool].shots, self.frame.fire[pool].shots_end) if shots[at].dice
                ],
            )
            for pool in range(t.op[self.frame.op].pools, t.op[self.frame.op].pools_end)
            if self.frame.fire[pool].dice or dice_needed(&self.frame, pool)
        ]

    cdef int planned_pool(self, int pool) except -1:
        cdef const Tables *t = self.frame.tables
        if not (self.planned and t.op[self.frame.op].pools <= pool < t.op[self.frame.op].pools_end):
            raise ValueError(f"pool {pool} is not among those of volleys()")
        return pool

    cpdef int more_dice(self, int pool, bytes rolled) except? -1:
        """How many dice a pool rolls next, after these."""
        cdef int hits, first
        if rolled is None:
            raise TypeError("expected dice")
        if self.frame.tables.pool[self.planned_pool(pool)].manner == IN_TURN:
            return fire_in_turn(&self.frame, pool, rolled, len(rolled), &hits) - len(rolled)
        first = dice_needed(&self.frame, pool)
        if len(rolled) < first or not self.frame.tables.pool[pool].confirm:
            return first - len(rolled)
        opening = rolled[:first] + b"\1"
        return first + confirming_dice(&self.frame, pool, count_hits(&self.frame, pool, opening)) - len(rolled)

    def strength(self, int pool):
        """What the strengths of a pool's dice add up to."""
        return self.frame.fire[self.planned_pool(pool)].strength

    cpdef dict best_of(self, int pool):
        """For each cell of a pool whose units count only the best of several dice, how many those are."""
        cdef const Tables *t = self.frame.tables
        if not 0 <= pool < t.pools:
            raise ValueError(f"there is no pool {pool}")
        return {
            t.firer[at].cell: t.firer[at].best_of
            for at in range(t.pool[pool].firers, t.pool[pool].firers_end if t.takes_best else 0)
            if t.firer[at].best_of > 1
        }

    def named(self, int pool):
        """For a pool that names its targets: how many firers it has, and how many units they may spread over."""
        self.planned_pool(pool)
        return named_firers(&self.frame, pool), named_targets(self.frame.tables, pool, self.frame.counts)

    cpdef tuple fire(self, dict rolls):
        """Score the dice of each pool of `volleys` and spend the shots.

        Return for each pool its hits, or if it names its targets whether each firer hit; and the cells moved.
        """
        cdef const Tables *t = self.frame.tables
        cdef int pool, at, hits
        cdef bytes dice = b"\1"
        cdef const uint8_t *first
        if not self.planned:
            raise ValueError("call volleys() first")
        scored, moves = {}, {}
        for pool in range(t.op[self.frame.op].pools, t.op[self.frame.op].pools_end):
            if not t.pool[pool].shares:
                dice = bytes(rolls.get(pool, b""))
                if self.more_dice(pool, dice):
                    raise ValueError(f"pool {pool} does not roll {len(dice)} dice")
                dice += b"\1"  # a pooled volley with no remainder scores the same on any roll
            first = dice
            hits = count_hits(&self.frame, pool, first)
            if t.pool[pool].pooled and not t.pool[pool].shares:
                hits = confirmed_hits(&self.frame, pool, hits, first + dice_needed(&self.frame, pool))
            scored[pool] = self.frame.hits[pool] = hits
            if t.pool[pool].manner == NAMED:
                first = self.frame.scored + t.pool[pool].side * MOST_UNITS
                scored[pool], self.frame.hits[pool] = list(first[:named_firers(&self.frame, pool)]), 0
            if self.frame.fire[pool].runs:
                for at in range(t.pool[pool].firers, t.pool[pool].firers_end):
                    if t.firer[at].spent != t.firer[at].cell and self.frame.counts[t.firer[at].cell]:
                        moves.setdefault(t.firer[at].cell, t.firer[at].spent)
        spend(&self.frame)
        self.planned = False
        return scored, list(moves.items())

    cpdef list exposed(self):
        """The cells that the first waiting hit may fall on, in order of loss."""
        cdef const Tables *t = self.frame.tables
        cdef int pool = self.pending_pool(), first = first_target(t, pool, self.frame.counts), at
        return [
            t.target[at].cell for at in range(first, t.pool[pool].targets_end)
            if self.frame.counts[t.target[at].cell] and t.target[at].tier == t.target[first].tier
        ]

    cpdef int default_target(self) except -1:
        return self.frame.tables.target[careful_target(&self.frame, self.pending_pool())].cell

    def placeable(self, int pool):
        """The most waiting hits of a pool, and of the later pools of its side, that can find a victim."""
        if not 0 <= pool < self.frame.tables.pools:
            raise ValueError(f"no pool {pool}")
        return placeable(&self.frame, pool, self.frame.hits, self.frame.counts)

    cpdef int take_hit(self, int cell) except? -2:
        """Put the first waiting hit on a unit of `cell`, and return the cell that the unit moves to."""
        cdef const Tables *t = self.frame.tables
        cdef int pool = self.pending_pool(), first = first_target(t, pool, self.frame.counts), at
        cdef const Target *target
        for at in range(first, t.pool[pool].targets_end):
            target = t.target + at
            if target.cell == cell and target.tier == t.target[first].tier and self.frame.counts[cell]:
                self.frame.hits[pool] -= 1
                self.frame.counts[cell] -= 1
                if target.becomes != GONE:
                    self.frame.counts[target.becomes] += 1
                return target.becomes
        raise ValueError(f"cell {cell} cannot take this hit")

    def take_named_hit(self, int pool, int cell):
        """Put a hit of `pool` on a unit of `cell`. Return the cell that it moves to, or None if it is no target."""
        cdef const Tables *t = self.frame.tables
        cdef int at
        if not 0 <= pool < t.pools:
            raise ValueError(f"no pool {pool}")
        for at in range(t.pool[pool].targets, t.pool[pool].targets_end):
            if t.target[at].cell == cell and self.frame.counts[cell]:
                strike_unit(t, pool, at, 1, self.frame.counts)
                return t.target[at].becomes
        return None

    def waive(self):
        """Drop the rest of the first waiting pool's hits."""
        self.frame.hits[self.pending_pool()] = 0

    def usual_picks(self):
        self.expect(PICK)
        return usual_picks(&self.frame)

    def allowed_picks(self):
        """What the tally of the current PICK comes to, whatever its default."""
        cdef const Tables *t = self.frame.tables
        self.expect(PICK)
        return MOST_UNITS if t.op[self.frame.op].usual < 0 else tally(t, t.op[self.frame.op].usual, self.frame.counts)

    cpdef list moves(self):
        """(cell, new cell) for each occupied cell that the current op's map changes."""
        cdef const Tables *t = self.frame.tables
        cdef const int *becomes = t.maps + t.op[self.frame.op].map * t.cells
        cdef int cell
        return [(cell, becomes[cell]) for cell in range(t.cells) if self.frame.counts[cell] and becomes[cell] != cell]

    def shift(self):
        """Apply the current op's map to every unit."""
        self.expect(SHIFT)
        shift(&self.frame, self.frame.tables.op[self.frame.op].map, self.frame.counts)

    def shift_one(self, int cell):
        """Apply the map of an op that leaves the choice to a player to one unit. Return the cell that it moves to."""
        cdef const Tables *t = self.frame.tables
        if t.op[self.frame.op].kind not in (LEAVE, PICK):
            self.expect(RETREAT)
        cdef int becomes = dict(self.moves()).get(cell, GONE)
        if becomes == GONE:
            raise ValueError(f"cell {cell} cannot be chosen")
        self.frame.counts[cell] -= 1
        self.frame.counts[becomes] += 1
        if not tally(t, t.present[0], self.frame.counts):
            self.outcome = RETREATED
        return becomes
