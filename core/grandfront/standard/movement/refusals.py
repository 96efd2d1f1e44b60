"""Says why a trip has no route."""

from itertools import pairwise

from grandfront.errors import IllegalAction
from grandfront.plugin import Space, SpaceSet
from grandfront.rules.world import FAR
from grandfront.standard.movement.destinations import Mobility
from grandfront.standard.movement.route import Trip, find_route
from grandfront.standard.movement.terrain import Terrain

MOVEMENT_RULES = {"land": "land-movement", "fixed": "land-movement", "sea": "sea-movement", "air": "air-range"}


def _unopposed_route(terrain: Terrain, trip: Trip, steps: int, spaces: SpaceSet) -> list[Space] | None:
    return find_route(terrain.world.graph, trip, steps, spaces, spaces, terrain.world.nowhere, ())


def no_route(moves: Mobility, trip: Trip, steps: int) -> IllegalAction:
    """The refusal that names the first thing in the way."""
    terrain, stats = moves.terrain, moves.stats
    state, world, rule = terrain.state, terrain.world, MOVEMENT_RULES[stats.domain]
    lead = f"{stats.name} cannot go from {trip.start} to {trip.goal}"
    element = terrain.element(stats)
    for space in (*trip.via, trip.goal):
        if space not in terrain.passable:
            return state.refusal("impassable", "impassable", f"{lead}: {space} cannot be entered")
        if space not in element:
            return state.refusal("wrong-terrain", rule, f"{lead}: {space} is {space.kind}")
    direct = _unopposed_route(terrain, trip, FAR, element)
    if direct is None or len(direct) > steps:
        unbanned = world.passable if stats.domain == "air" else world.sea if stats.domain == "sea" else world.land
        for space in _unopposed_route(terrain, trip, steps, unbanned) or ():
            terrain.check(stats, trip.combat, trip.start, trip.goal, [space])
    if direct is None:
        hint = "; to go by transport, name its sea zones after via" if stats.domain == "land" else ""
        reason = "it is there already" if trip.start is trip.goal else f"there is no way{hint}"
        return state.refusal("no-route", rule, f"{lead}: {reason}")
    if len(direct) > steps:
        return state.refusal("out-of-range", rule, f"{lead}: that takes {len(direct)} steps, and it has {steps}")
    terrain.check(stats, trip.combat, trip.start, trip.goal, direct)
    barriers = state.gather("closed-borders", terrain.power) if stats.domain == "sea" else ()
    for here, there in pairwise([trip.start, *direct]):
        for one, other, named, reason in barriers:
            if {here, there} == {one, other}:
                return state.refusal("closed", named, f"{lead}: {reason}")
        if there not in moves.enter or (there is not trip.goal and there not in moves.through):
            rule, reason = moves.why_stopped(there)
            return state.refusal("blocked", rule, f"{lead}: {reason}")
    return state.refusal("blocked", rule, f"{lead}: the enemy is in the way")


def too_few(moves: Mobility, trip: Trip, steps: list[int], count: int) -> IllegalAction:
    """Why fewer than `count` units can make a trip. `steps` are what each has left, the most first."""
    terrain, stats = moves.terrain, moves.stats
    if steps[count - 1] or not stats.move:
        return no_route(moves, trip, steps[count - 1])
    free = sum(map(bool, steps))
    reason = f"{f'only {free}' if free else 'no'} {stats.name} in {trip.start} can still move in this phase"
    return terrain.state.refusal("already-moved", MOVEMENT_RULES[stats.domain], reason)
