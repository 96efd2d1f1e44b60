# cython: binding=True
"""The sets of spaces that a power meets. Every order needs several, so this half of `Terrain` is compiled."""

from libc.limits cimport INT_MAX
from libc.stdint cimport int32_t

from grandfront.kernels.graph cimport Distances
from grandfront.kernels.position cimport ABOARD, MOVED, SPACE
from grandfront.kernels.sets cimport SpaceSet, has_bit, index_in
from grandfront.kernels.situation cimport ALLIED, SKIRMISH, WAR, Situation
from grandfront.kernels.units cimport checked_types, is_among, row_of, spaces_holding, spaces_whose, stats_of, unit_at

from grandfront.kernels.troops import allowance, once, steps_left


cdef inline bytes as_bytes(SpaceSet spaces):
    if spaces is None:
        raise TypeError("expected a set of spaces")
    return (<char *> spaces.bits)[:spaces.words * 8]


cdef class Ground:
    cdef readonly Situation state
    cdef readonly object world, power
    cdef readonly tuple friends, enemies

    def __cinit__(self, Situation state not None, power, *_subclass_arguments):
        self.state, self.world, self.power = state, state.world, power
        self.friends, self.enemies = state.related(power, ALLIED, ALLIED), state.related(power, WAR, SKIRMISH)

    def __init__(self, state, power):
        """Here so that a subclass may call it."""

    cdef SpaceSet territories(self, str slot, tuple powers):
        return spaces_whose(self.state.layout, self.state.cells(slot), self.state.layout.powers, powers)

    cdef SpaceSet surfaced(self, powers, having, domain):
        cdef int32_t submerged = self.state.layout.flags["submerged"]
        return spaces_holding(self.state, self.state.kinds(powers, having, domain), submerged)

    cdef with_enemy(self, having):
        found = self.surfaced(self.enemies, having, None)
        if self.enemies_at_sea == self.enemies:
            return found
        return (found - self.world.sea) | self.surfaced(self.enemies_at_sea, having, None)

    @once
    def enemies_at_sea(self):
        return self.state.related(self.power, WAR, WAR)

    @once
    def bans(self):
        if not self.state.handlers("move-bans"):
            return []
        key = "bans", self.power
        return self.state.memo.get(key) or self.state.keep(key, self.state.gather("move-bans", self.power))

    @once
    def passable(self):
        spaces = self.state.refine("passable", self.world.passable, self.power)
        for ban in self.bans:
            if ban.is_total:
                spaces -= ban.spaces
        return spaces

    @once
    def land(self):
        return self.passable - self.world.sea

    @once
    def friendly(self):
        return self.territories("owner", self.friends)

    @once
    def hostile(self):
        """Territories that may be captured: the enemy's, and any that nobody controls."""
        return self.territories("owner", self.enemies + (None,)) & self.land

    @once
    def on_turn(self):
        state = self.state
        if state.cells("out_of_play")[index_in(state.layout.powers, self.power)]:
            return False
        return self.power in state.team(state.power)

    @once
    def held(self):
        """Territories that have been friendly since the power's turn began."""
        if not self.on_turn or not self.state.cells("phase")[0]:
            return self.friendly
        return self.friendly & self.territories("owner_at_start", self.friends)

    @once
    def airfields(self):
        """Where aircraft may land."""
        spaces = self.held - self.infiltrated
        for ban in self.bans:
            if not (ban.combat or ban.units) and ban.starts is None:
                spaces -= ban.spaces
        return spaces

    @once
    def infiltrated(self):
        """The mover's friendly territories in which the enemy has troops."""
        if not self.on_turn:
            return self.world.nowhere
        return self.friendly & spaces_holding(self.state, self.state.kinds(self.enemies, "casualty", "land"), 0)

    @once
    def contested(self):
        """Territories that are hostile, or were until this turn, or that the enemy has infiltrated."""
        return self.hostile | (self.friendly - self.held) | self.infiltrated

    @once
    def occupied(self):
        """Spaces with any enemy unit."""
        return self.with_enemy(None)

    @once
    def obstructed(self):
        """Spaces with an enemy unit that stops a blitz."""
        return self.with_enemy("stops_blitz") if "stops_blitz" in self.world.tree["stats"] else self.occupied

    @once
    def defended(self):
        """Spaces with an enemy unit that can be hit."""
        return self.with_enemy("casualty")

    @once
    def blocked(self):
        """Hostile sea zones."""
        return self.surfaced(self.enemies_at_sea, "blocks", "sea")

    def flights(self, start, steps=INT_MAX):
        """Distances by air."""
        return self.world.graph.search(start, steps, self.passable, self.passable)

    @once
    def homeward(self):
        """Distances by air to the nearest airfield."""
        key, memo = (as_bytes(self.airfields), as_bytes(self.passable)), self.state.rules.memo
        last = memo.get("homeward")  # it seldom changes within a turn
        if last is None or last[0] != key:
            last = memo["homeward"] = key, self.flights(self.airfields)
        return last[1]


def out_of_reach(Ground ground not None, bint combat, bint moving):
    """The power's aircraft that can get to no airfield, each with its steps; those with the least range first.

    In the `combat` move none has stopped yet for the noncombat move. Otherwise they have steps only if `moving`.
    """
    cdef Situation state = ground.state
    cdef bytes aircraft = state.kinds(ground.power, None, "air")
    cdef Py_ssize_t types = checked_types(state.layout, aircraft)
    cdef SpaceSet airfields = ground.airfields
    cdef Distances homeward = None
    cdef const int32_t *cells
    cdef int number = 0, space
    cdef long steps, moved
    found = []
    airfields.require(state.layout.spaces)
    while number < state.words[0]:
        cells = row_of(state, number)
        number += 1
        space, moved = cells[<int> SPACE] - 1, cells[<int> MOVED]
        if not is_among(cells, aircraft, types) or cells[<int> ABOARD] or has_bit(airfields.bits, space):
            continue
        unit = unit_at(state, number)
        left = steps_left(unit, False)
        steps = max(0, <long> allowance(stats_of(unit), False) - moved) if combat else left if moving else 0
        if steps and homeward is None:
            homeward = <Distances?> ground.homeward
        if not steps or not 0 <= homeward.steps[space] <= steps:
            found.append((left, number, unit, steps))
    found.sort()
    return [entry[2:] for entry in found]
