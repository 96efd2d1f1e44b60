# cython: binding=False
"""The sets of spaces that a power meets. Every order needs several, so this half of `Terrain` is compiled."""

from collections import namedtuple

cimport cython
from libc.limits cimport INT_MAX
from libc.stdint cimport int32_t

from grandfront.kernels.graph cimport Distances
from grandfront.kernels.position cimport ABOARD, MOVED, SPACE
from grandfront.kernels.sets cimport SpaceSet, has_bit, index_in
from grandfront.kernels.situation cimport ALLIED, SKIRMISH, WAR, Situation
from grandfront.kernels.troops cimport allowance, steps_left
from grandfront.kernels.units cimport checked_types, is_among, row_of, spaces_holding, spaces_whose, stats_of, unit_at

Profile = namedtuple("Profile", "enter through avoid closed", defaults=[()], module=__name__)
Profile.__doc__ = "Where a unit may go, which spaces do not end its move, and which it would rather not cross."


cdef inline new_profile(enter, through, avoid, closed):
    return tuple.__new__(Profile, (enter, through, avoid, closed))


cpdef follows_blitz(stats):
    return getattr(stats, "follows_blitz", False)


cdef inline bytes as_bytes(SpaceSet spaces):
    if spaces is None:
        raise TypeError("expected a set of spaces")
    return (<char *> spaces.bits)[:spaces.words * 8]


cdef class Ground:
    def __cinit__(self, Situation state not None, power, *_subclass_arguments):
        self.state, self.world, self.power = state, state.world, power
        self.friends, self.enemies = state.related(power, ALLIED, ALLIED), state.related(power, WAR, SKIRMISH)
        self.enemies_at_sea = state.related(power, WAR, WAR)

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

    cdef refined(self, event, spaces):
        return self.state.refine(event, spaces, self.power) if self.state.is_heard(event) else spaces

    @property
    def bans(self):
        if self._bans is None:
            if self.state.handlers("move-bans"):
                key, state = ("bans", self.power), self.state
                self._bans = state.memo.get(key) or state.keep(key, state.gather("move-bans", self.power))
            else:
                self._bans = []
        return self._bans

    @property
    def passable(self):
        if self._passable is None:
            spaces = self.refined("passable", self.world.passable)
            for ban in self.bans:
                if ban.is_total:
                    spaces -= ban.spaces
            self._passable = spaces
        return self._passable

    @property
    def land(self):
        if self._land is None:
            self._land = self.passable - self.world.sea
        return self._land

    @property
    def friendly(self):
        if self._friendly is None:
            self._friendly = self.territories("owner", self.friends)
        return self._friendly

    @property
    def hostile(self):
        """Territories that may be captured: the enemy's, and any that nobody controls."""
        if self._hostile is None:
            self._hostile = self.territories("owner", self.enemies + (None,)) & self.land
        return self._hostile

    @property
    def on_turn(self):
        if self._on_turn is None:
            state = self.state
            in_play = not state.cells("out_of_play")[index_in(state.layout.powers, self.power)]
            self._on_turn = bool(in_play and (self.power is state.power or self.power in state.team(state.power)))
        return self._on_turn

    @property
    def held(self):
        """Territories that have been friendly since the power's turn began."""
        if self._held is None:
            spaces = self.friendly
            if self.on_turn and self.state.cells("phase")[0]:
                spaces &= self.territories("owner_at_start", self.friends)
            self._held = spaces
        return self._held

    @property
    def airfields(self):
        """Where aircraft may land."""
        if self._airfields is None:
            spaces = self.held - self.infiltrated
            for ban in self.bans:
                if not (ban.combat or ban.units) and ban.starts is None:
                    spaces -= ban.spaces
            self._airfields = spaces
        return self._airfields

    @property
    def infiltrated(self):
        """The mover's friendly territories in which the enemy has troops."""
        if self._infiltrated is None:
            if self.on_turn:
                troops = self.state.kinds(self.enemies, "casualty", "land")
                self._infiltrated = self.friendly & spaces_holding(self.state, troops, 0)
            else:
                self._infiltrated = self.world.nowhere
        return self._infiltrated

    @property
    def contested(self):
        """Territories that are hostile, or were until this turn, or that the enemy has infiltrated."""
        if self._contested is None:
            self._contested = self.hostile | (self.friendly - self.held) | self.infiltrated
        return self._contested

    @property
    def occupied(self):
        """Spaces with any enemy unit."""
        if self._occupied is None:
            self._occupied = self.with_enemy(None)
        return self._occupied

    @property
    def obstructed(self):
        """Spaces with an enemy unit that stops a blitz."""
        if self._obstructed is None:
            declared = "stops_blitz" in self.world.tree["stats"]
            self._obstructed = self.with_enemy("stops_blitz") if declared else self.occupied
        return self._obstructed

    @property
    def defended(self):
        """Spaces with an enemy unit that can be hit."""
        if self._defended is None:
            self._defended = self.with_enemy("casualty")
        return self._defended

    @property
    def blocked(self):
        """Hostile sea zones."""
        if self._blocked is None:
            self._blocked = self.surfaced(self.enemies_at_sea, "blocks", "sea")
        return self._blocked

    @property
    def watched(self):
        """Territories whose guns may fire at aircraft that cross them in this phase."""
        if self._watched is None:
            guns = self.state.kinds(self.enemies, "flyover", None)
            self._watched = self.refined("watched", spaces_holding(self.state, guns, 0))
        return self._watched

    @property
    def closed_borders(self):
        if self._closed_borders is None:
            barriers = self.state.gather("closed-borders", self.power)
            self._closed_borders = tuple([(one, other) for one, other, _rule, _reason in barriers])
        return self._closed_borders

    @property
    def homeward(self):
        """Distances by air to the nearest airfield."""
        if self._homeward is None:
            key, memo = (as_bytes(self.airfields), as_bytes(self.passable)), self.state.rules.memo
            last = memo.get("homeward")  # it seldom changes within a turn
            if last is None or last[0] != key:
                last = memo["homeward"] = key, self.flights(self.airfields)
            self._homeward = last[1]
        return self._homeward

    @cython.binding(True)  # it is public, so it must show its signature
    cpdef Distances flights(self, start, steps=INT_MAX):
        """Distances by air."""
        return self.world.graph.search(start, steps, self.passable, self.passable)

    @cython.binding(True)  # it is public, so it must show its signature
    cpdef transit(self, stats):
        """Land that is not friendly, but that such a unit may enter as if it were."""
        spaces = self.world.nowhere
        return self.state.refine("transit", spaces, self.power, stats) if self.state.is_heard("transit") else spaces

    cpdef profile(self, stats, bint combat):
        if stats.domain == "air":
            guns = self.world.nowhere if stats.evades_aa else self.watched
            return new_profile(self.passable, self.passable, guns, ())
        profile = self.surface_profile(stats, combat)
        for ban in self.bans:
            if ban.crossing and ban.binds(stats, combat, None):
                profile = new_profile(profile[0] - ban.spaces, profile[1] - ban.spaces, profile[2], profile[3])
        return profile

    cdef surface_profile(self, stats, bint combat):
        world = self.world
        if stats.domain == "sea":
            stops = self.state.spaces_with(self.enemies_at_sea, having="detects") if stats.passes else self.blocked
            enter = world.sea if combat or stats.lurks else world.sea - (stops & self.blocked)
            return new_profile(enter, world.sea - stops, self.blocked, self.closed_borders)
        transit = self.transit(stats)
        if not combat:
            open_land = (self.friendly - self.infiltrated) | transit
            return new_profile(open_land, open_land, world.nowhere, ())
        through = (self.held - self.infiltrated) | transit
        if stats.blitz or follows_blitz(stats):
            through |= (self.contested if stats.blitz else self.friendly) - self.obstructed
        # Of two equal routes a tank takes the one that captures something.
        return new_profile(self.friendly | self.hostile | transit, through, self.held | transit, ())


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
