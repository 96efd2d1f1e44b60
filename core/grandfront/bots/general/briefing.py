"""Turns a view of the game into the general's theatre."""

from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from typing import Any

from grandfront.bots.general.prizes import main_objective, prizes
from grandfront.bots.general.ratings import rosters
from grandfront.bots.general.theatre import RELATIONS, Atlas, Theatre
from grandfront.bots.general.weights import weights_in
from grandfront.kernels.troops import STOPPED
from grandfront.plugin import Power, SpaceSet, State, Stats
from grandfront.standard.factories import Line
from grandfront.standard.terrain import Terrain

Profiles = list[tuple[SpaceSet, ...]]


def _relations(terrain: Terrain) -> tuple[list[int], tuple[Power, ...], tuple[Power, ...]]:
    """How each power stands to this one; the powers of the other sides; and the enemies that move after its partner."""
    state, world = terrain.state, terrain.world
    key = "general's relations", state.power, terrain.power, terrain.friends, terrain.enemies
    if key not in state.rules.memo:
        turn = world.turn_order.index(state.power) + 1
        later, coming = world.turn_order[turn:], (*world.turn_order[turn:], *world.turn_order[: turn - 1])
        names = dict.fromkeys(world.powers, "neutral") | dict.fromkeys(terrain.friends, "friend")
        names |= {power: "next enemy" if power in later else "enemy" for power in terrain.enemies}
        late: tuple[Power, ...] = ()
        for partner in [power for power in coming if power in terrain.friends][:1]:
            following = takewhile(lambda power: power not in terrain.enemies, coming[coming.index(partner) :])
            names |= {power: "second partner" for power in following if power in terrain.friends} | {partner: "partner"}
            late = tuple(power for power in coming[coming.index(partner) :] if power in terrain.enemies)
        rivals = tuple(p for p in world.powers if not p.side.neutral and p.side is not terrain.power.side)
        state.rules.memo[key] = list(map(RELATIONS.index, names.values())), rivals, late
    return state.rules.memo[key]


def _profile(terrain: Terrain, stats: Stats, combat: bool, ends: SpaceSet) -> tuple[SpaceSet, ...]:
    enter, through, _, _ = terrain.profile(stats, combat)
    return enter, through, terrain.allowed(ends, stats, combat, None)


def _profiles(terrain: Terrain, combat: bool, shared: dict[Any, Profiles], index: int) -> Profiles:
    """Where a type may step, go on from and stop, in each kind of move."""
    state, world = terrain.state, terrain.world
    stats = state.tables[terrain.power.index][index]
    bespoke = terrain.bans or state.rules.handlers["transit"]
    key = stats if bespoke else (stats.domain, stats.blitz, stats.passes, stats.lurks, stats.carrier_based)
    if key not in shared:
        if stats.domain == "land":
            ends = terrain.friendly | terrain.transit(stats)
        elif stats.domain == "air":
            ends = terrain.airfields | world.sea if stats.carrier_based else terrain.airfields
        else:
            ends = world.sea if stats.lurks else world.sea - terrain.blocked
        shared[key] = [_profile(terrain, stats, False, ends)] * 2
        if combat:
            shared[key][0] = _profile(terrain, stats, True, terrain.passable)
    return shared[key]


def _open_land(terrain: Terrain) -> SpaceSet:
    """Where its ordinary troops may march: an ally's land may be closed to them."""
    state = terrain.state
    troops = state.units_of(terrain.power, having="attack", domain="land") if terrain.bans else ()
    if not troops:
        return terrain.land
    allied = terrain.friendly - state.territories(terrain.power)
    return terrain.land - (allied - terrain.profile(troops[0].stats, False).enter - terrain.infiltrated)


def _builds(state: State, line: Line) -> bytes:
    key = "general's lines", line.kinds
    if key not in state.rules.memo:
        state.rules.memo[key] = bytes(kind in line.kinds for kind in state.world.unit_types)
    return state.rules.memo[key]


def _atlas(terrain: Terrain) -> Atlas:
    """What is passable seldom changes, but may differ between powers."""
    memo, key = terrain.state.rules.memo, ("general's atlas", terrain.power)
    if key not in memo or not memo[key].fits(terrain.world.graph, terrain.passable):
        memo[key] = Atlas(terrain.world.graph, terrain.passable)
    return memo[key]


def brief(state: State, power: Power, lines: Sequence[Line], *, combat: bool = False, moving: bool = True) -> Theatre:
    world, terrain = state.world, Terrain(state, power)
    relations, rivals, late = _relations(terrain)
    sets = (
        world.sea,
        terrain.friendly,
        terrain.hostile,
        state.territories(rivals) - terrain.friendly - terrain.hostile,
        terrain.airfields,
        terrain.blocked,
        terrain.hostile | (terrain.defended & world.sea) if combat else world.nowhere,
        _open_land(terrain),
        state.territories(late),
    )
    theatre = Theatre(
        _atlas(terrain),
        weights_in(state["round"]),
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
    theatre.open_lines([(line.site.index, line.room, _builds(state, line)) for line in lines])
    pinned = {unit.id for unit in state.gather("stationed", power)}
    profiles = partial(_profiles, terrain, combat, {}) if moving else None
    theatre.muster(state, state.layout.mask(*STOPPED), state.layout.mask("submerged"), profiles, pinned)
    return theatre
