"""Where a unit may be ordered to go."""

from grandfront.kernels.graph.search import Distances
from grandfront.plugin import Space, SpaceSet
from grandfront.rules.unit_stats import Stats
from grandfront.standard.air.landing_plan import berth_zones
from grandfront.standard.movement.combat_purpose import sea_goals
from grandfront.standard.movement.steps import within
from grandfront.standard.movement.terrain import Terrain


def way_home(terrain: Terrain, stats: Stats) -> Distances:
    """Distances by air to wherever an attacking aircraft might land."""
    return terrain.flights(terrain.airfields | berth_zones(terrain, True)) if stats.carrier_based else terrain.homeward


def round_trips(terrain: Terrain, stats: Stats, out: Distances, steps: int, targets: SpaceSet) -> SpaceSet:
    """The targets that one aircraft could reach and still land."""
    home = way_home(terrain, stats)
    near = targets & out.reached
    return terrain.world.set_of(s for s in near if within(home, s, steps - out[s])) | (near & terrain.no_return)


def noncombat_ends(terrain: Terrain, stats: Stats) -> SpaceSet:
    if stats.domain == "air":
        return terrain.airfields | berth_zones(terrain, False) if stats.carrier_based else terrain.airfields
    if stats.domain == "sea":
        return terrain.world.sea if stats.lurks else terrain.world.sea - terrain.blocked
    return terrain.land


def land_goals(terrain: Terrain, start: Space) -> SpaceSet:
    """Where a land unit's combat move may end, unless it blitzes."""
    return terrain.land if start in terrain.contested else terrain.contested


def destinations(
    terrain: Terrain, stats: Stats, start: Space, steps: int, combat: bool, leaving: bool = False
) -> SpaceSet:
    """For one unit and an order with no waypoints."""
    if combat and not stats.combat_move:
        return terrain.world.nowhere
    distances = terrain.search(start, steps, terrain.profile(stats, combat))
    if not combat:
        allowed = noncombat_ends(terrain, stats)
    elif stats.domain == "air":
        allowed = round_trips(terrain, stats, distances, steps, terrain.defended)
    elif stats.domain == "sea":
        allowed = sea_goals(terrain, stats, start, steps, leaving)
    else:
        allowed = land_goals(terrain, start)
    return terrain.allowed(distances.reached & allowed, stats, combat, start) - terrain.world.set_of([start])


def blitzes(terrain: Terrain, stats: Stats, start: Space, steps: int) -> dict[Space, SpaceSet]:
    """Each territory that a unit could blitz through, and where it could go from there."""
    if not (stats.blitz and stats.combat_move and stats.domain == "land"):
        return {}
    profile = terrain.profile(stats, True)
    first = terrain.search(start, steps - 1, profile)
    goals = terrain.allowed(terrain.world.passable, stats, True, start)
    return {
        space: (terrain.search(space, steps - first[space], profile).reached & goals) - terrain.world.set_of([space])
        for space in first.reached & profile.through & terrain.contested
        if space is not start
    }
