"""Where a unit may be ordered to go."""

from grandfront.kernels.graph import Distances
from grandfront.plugin import Power, Space, SpaceSet, State, UnitType
from grandfront.rules.world import Stats
from grandfront.standard.landing import berth_zones
from grandfront.standard.purpose import sea_goals
from grandfront.standard.terrain import Terrain, allowance, steps_left, within


def round_trips(terrain: Terrain, stats: Stats, out: Distances, steps: int, targets: SpaceSet) -> SpaceSet:
    """The targets that one aircraft could reach and still land."""
    world, home = terrain.world, terrain.homeward
    if stats.carrier_based:
        home = terrain.flights(terrain.airfields | berth_zones(terrain, True))
    return world.set_of(space for space in targets & out.reached if within(home, space, steps - out[space]))


def destinations(
    terrain: Terrain, stats: Stats, start: Space, steps: int, combat: bool, leaving: bool = False
) -> SpaceSet:
    """For one unit and an order with no waypoints."""
    if combat and not stats.combat_move:
        return terrain.world.nowhere
    distances = terrain.search(start, steps, terrain.profile(stats, combat))
    if stats.domain == "air" and combat:
        allowed = round_trips(terrain, stats, distances, steps, terrain.defended)
    elif stats.domain == "air":
        allowed = terrain.airfields | berth_zones(terrain, False) if stats.carrier_based else terrain.airfields
    elif stats.domain == "sea" and combat:
        allowed = sea_goals(terrain, stats, start, steps, leaving)
    elif stats.domain == "sea":
        allowed = terrain.world.sea if stats.lurks else terrain.world.sea - terrain.blocked
    else:
        allowed = terrain.contested if combat and start not in terrain.contested else terrain.land
    return (distances.reached & allowed) - terrain.world.set_of([start])


def blitzes(terrain: Terrain, stats: Stats, start: Space, steps: int) -> dict[Space, SpaceSet]:
    """Each territory that a unit could blitz through, and where it could go from there."""
    if not (stats.blitz and stats.combat_move and stats.domain == "land"):
        return {}
    profile = terrain.profile(stats, True)
    first = terrain.search(start, steps - 1, profile)
    return {
        space: terrain.search(space, steps - first[space], profile).reached - terrain.world.set_of([space])
        for space in first.reached & profile.through & terrain.contested
        if space is not start
    }


def reach(state: State, power: Power, start: Space, kind: UnitType, combat: bool | None) -> tuple[SpaceSet, Distances]:
    """With no phase, every space that the unit could get to, whether or not it may stay there."""
    terrain, stats = Terrain(state, power), state.stats(power, kind)
    world, here = state.world, state.units(start, power, type=kind)
    phases = (True, False) if combat is None else (combat,)
    steps = max(allowance(stats, phase) for phase in phases)
    if here and kind.domain == "air" and not combat:
        steps -= min(unit.moved for unit in here)
    elif here:
        steps = max(steps_left(unit, phase) for unit in here for phase in phases)
    steps = steps if start in terrain.element(kind.domain) else 0
    if combat is None:
        distances = terrain.search(start, steps, terrain.profile(stats, stats.combat_move))
        spaces = distances.reached
        if stats.combat_extra != stats.noncombat_extra:
            ranges = (
                terrain.search(start, min(steps, allowance(stats, each)), terrain.profile(stats, each))
                for each in phases
            )
            spaces &= next(ranges).reached | next(ranges).reached
        return spaces - world.set_of([start]), distances
    distances = terrain.search(start, steps, terrain.profile(stats, combat))
    spaces = destinations(terrain, stats, start, steps, combat, start in terrain.occupied)
    for onward in blitzes(terrain, stats, start, steps).values() if combat else ():
        spaces |= onward
    if combat and stats.raid_dice:
        spaces |= round_trips(terrain, stats, distances, steps, terrain.raid_targets)
    return spaces - world.set_of([start]), distances
