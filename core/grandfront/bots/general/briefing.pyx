# cython: binding=False, nonecheck=True, allow_none_for_extension_args=False
"""Turns a view of the game into the general's theatre."""

from itertools import takewhile

cimport cython

from grandfront.bots.general.prizes cimport main_objective, prizes
from grandfront.kernels.ground cimport Ground
from grandfront.kernels.position cimport Unit
from grandfront.kernels.situation cimport Situation
from grandfront.kernels.slots cimport item_in, number_in
from grandfront.kernels.traits cimport AIR, LAND, Traits
from grandfront.kernels.units cimport traits_for

from grandfront.bots.general.atlas import Atlas
from grandfront.bots.general.ratings import rosters
from grandfront.bots.general.theatre import RELATIONS, Theatre
from grandfront.bots.general.weights import weights_in
from grandfront.kernels.troops import STOPPED
from grandfront.standard.terrain import Terrain


def relations_of(terrain):
    """How each power stands to this one; the powers of the other sides; and the enemies that move after its partner."""
    world = terrain.world
    turn = world.turn_order.index(terrain.state.power) + 1
    later, coming = world.turn_order[turn:], (*world.turn_order[turn:], *world.turn_order[:turn - 1])
    names = dict.fromkeys(world.powers, "neutral") | dict.fromkeys(terrain.friends, "friend")
    names |= {power: "next enemy" if power in later else "enemy" for power in terrain.enemies}
    late = ()
    for partner in [power for power in coming if power in terrain.friends][:1]:
        following = takewhile(lambda power: power not in terrain.enemies, coming[coming.index(partner):])
        names |= {power: "second partner" for power in following if power in terrain.friends} | {partner: "partner"}
        late = tuple([power for power in coming[coming.index(partner):] if power in terrain.enemies])
    rivals = tuple([power for power in world.powers if not power.side.neutral and power.side is not terrain.power.side])
    return list(map(RELATIONS.index, names.values())), rivals, late


@cython.final
cdef class Profiles:
    """Where each type may step, go on from and stop: in the combat move if that is to come, and in the other."""

    cdef Ground terrain
    cdef bint combat, bespoke
    cdef dict shared

    def __cinit__(self, Ground terrain, bint combat):
        self.terrain, self.combat, self.shared = terrain, combat, {}
        self.bespoke = bool(terrain.bans or terrain.state.handlers("transit"))

    cdef tuple profile(self, Traits stats, bint combat, ends):
        cdef tuple ways = self.terrain.ways(stats, combat)
        return ways[0], ways[1], self.terrain.allowed(ends, stats, combat, None) if self.bespoke else ends

    def __call__(self, Py_ssize_t index):
        cdef Ground terrain = self.terrain
        cdef Traits stats = traits_for(terrain.state, terrain.power, terrain.state.layout.types[index])
        key = stats if self.bespoke else (stats.domain, stats.blitz, stats.passes, stats.lurks, stats.carrier_based)
        if key not in self.shared:
            if stats.domain == LAND:
                ends = terrain.friendly | terrain.open_to(stats)
            elif stats.domain == AIR:
                ends = terrain.airfields | terrain.world.sea if stats.carrier_based else terrain.airfields
            else:
                ends = terrain.world.sea if stats.lurks else terrain.world.sea - terrain.blocked
            free = self.profile(stats, False, ends)
            self.shared[key] = self.profile(stats, True, terrain.passable) if self.combat else free, free
        return self.shared[key]


cdef open_land(Ground terrain):
    """Where its ordinary troops may march: an ally's land may be closed to them."""
    state = terrain.state
    troops = state.units_of(terrain.power, having="attack", domain="land") if terrain.bans else ()
    if not troops:
        return terrain.land
    allied = terrain.friendly - state.territories(terrain.power)
    return terrain.land - (allied - terrain.profile(troops[0].stats, False).enter - terrain.infiltrated)


cdef tuple line_row(Situation state, memo, line):
    site, room, kinds, _ = line
    key = "general's lines", kinds
    builds = memo.get(key)
    if builds is None:
        builds = memo[key] = bytes([kind in kinds for kind in state.layout.types])
    return site.index, room, builds


cdef atlas_for(Ground terrain, memo):
    """What is passable seldom changes, but may differ between powers."""
    key = "general's atlas", terrain.power
    atlas = memo.get(key)
    if atlas is None or not atlas.fits(terrain.world.graph, terrain.passable):
        atlas = memo[key] = Atlas(terrain.world.graph, terrain.passable)
    return atlas


def brief(Situation state, power, lines, *, bint combat=False, bint moving=True):
    cdef Ground terrain = Terrain(state, power)
    world, memo = state.world, state.rules.memo
    key = "general's relations", item_in(state, "turn", None), power, terrain.friends, terrain.enemies
    if key not in memo:
        memo[key] = relations_of(terrain)
    relations, rivals, late = memo[key]
    sets = (
        world.sea,
        terrain.friendly,
        terrain.hostile,
        terrain.territories("owner", rivals) - terrain.friendly - terrain.hostile,
        terrain.airfields,
        terrain.blocked,
        terrain.hostile | (terrain.defended & world.sea) if combat else world.nowhere,
        open_land(terrain),
        terrain.territories("owner", late),
    )
    theatre = Theatre(
        atlas_for(terrain, memo),
        weights_in(number_in(state, "round", None)),
        rosters(state),
        relations,
        power.index,
        main_objective(terrain),
        combat,
        sets,
        state.raw("value"),
        terrain.closed_borders,
    )
    theatre.appraise(prizes(terrain))
    theatre.open_lines([line_row(state, memo, line) for line in lines])
    pinned = {(<Unit?> unit).id for unit in state.gathered("stationed", (power,))}
    profiles = Profiles(terrain, combat) if moving else None
    theatre.muster(state, state.layout.mask(*STOPPED), state.layout.flags.find("submerged"), profiles, pinned)
    return theatre
