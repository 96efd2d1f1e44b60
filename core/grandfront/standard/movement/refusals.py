"""Says why a trip has no route."""

from itertools import pairwise

from grandfront.errors import IllegalAction
from grandfront.plugin import Space, State
from grandfront.rules.unit_stats import Stats
from grandfront.rules.world import FAR
from grandfront.standard.movement.route import Trip, find_route
from grandfront.standard.movement.terrain import Profile, Terrain

MOVEMENT_RULES = {"land": "land-movement", "fixed": "land-movement", "sea": "sea-movement", "air": "air-range"}


def _why_stopped(terrain: Terrain, stats: Stats, space: Space, combat: bool) -> tuple[str, str]:
    if stats.domain == "air":
        return "air-range", f"it may not fly over {space}, which is neutral"
    if stats.domain == "sea":
        if stats.passes and terrain.state.rules.uses("destroyer-detection"):
            return "destroyer-detection", f"the enemy in {space} detects it"
        return "sea-movement", f"{space} is hostile"
    if space in terrain.infiltrated:
        return "land-movement", f"the enemy has troops in {space}"
    if not combat:
        return "land-movement", f"{space} is not friendly, and this is the noncombat move"
    if stats.blitz and space in terrain.world.no_blitz - terrain.obstructed:
        return "blitz", f"it must stop in {space}, which is neutral"
    if stats.blitz:
        return "blitz", f"it must stop in {space}, which holds an enemy unit"
    return "land-movement", f"it must stop in {space}, which is hostile"


def no_route(terrain: Terrain, trip: Trip, stats: Stats, steps: int) -> IllegalAction:
    """The refusal that names the first thing in the way."""
    state, world, rule = terrain.state, terrain.world, MOVEMENT_RULES[stats.domain]
    lead = f"{stats.name} cannot go from {trip.start} to {trip.goal}"
    element = terrain.element(stats.domain)
    for space in (*trip.via, trip.goal):
        if space not in terrain.passable:
            return state.refusal("impassable", "impassable", f"{lead}: {space} cannot be entered")
        if space not in element:
            return state.refusal("wrong-terrain", rule, f"{lead}: {space} is {space.kind}")
    direct = find_route(terrain, trip, FAR, Profile(element, element, world.nowhere))
    if direct is None or len(direct) > steps:
        unbanned = world.passable if stats.domain == "air" else world.sea if stats.domain == "sea" else world.land
        for space in find_route(terrain, trip, steps, Profile(unbanned, unbanned, world.nowhere)) or ():
            terrain.check(stats, trip.combat, trip.start, trip.goal, [space])
    if direct is None:
        hint = "; to go by transport, name its sea zones after via" if stats.domain == "land" else ""
        reason = "it is there already" if trip.start is trip.goal else f"there is no way{hint}"
        return state.refusal("no-route", rule, f"{lead}: {reason}")
    if len(direct) > steps:
        return state.refusal("out-of-range", rule, f"{lead}: that takes {len(direct)} steps, and it has {steps}")
    terrain.check(stats, trip.combat, trip.start, trip.goal, direct)
    profile = terrain.profile(stats, trip.combat)
    for here, there in pairwise([trip.start, *direct]):
        for barrier in terrain.barriers if stats.domain == "sea" else ():
            if {here, there} == {barrier.one, barrier.other}:
                return state.refusal("closed", barrier.rule, f"{lead}: {barrier.reason}")
        if there not in profile.enter or (there is not trip.goal and there not in profile.through):
            rule, reason = _why_stopped(terrain, stats, there, trip.combat)
            return state.refusal("blocked", rule, f"{lead}: {reason}")
    return state.refusal("blocked", rule, f"{lead}: the enemy is in the way")


def check_may_attack(state: State, stats: Stats) -> None:
    if not stats.combat_move:
        named = state.world.stat_set_by(state.power, state.world.unit_type(stats.name), "combat_move")
        rule = "aa-noncombat" if state.rules.uses("aa-noncombat") else named or "combat-moves"
        how = "moves only in the noncombat move" if stats.move else "does not move"
        raise state.refusal("wrong-phase", rule, f"{stats.name} {how}")


def too_few(terrain: Terrain, trip: Trip, stats: Stats, steps: list[int], count: int) -> IllegalAction:
    if steps[count - 1] or not stats.move:
        return no_route(terrain, trip, stats, steps[count - 1])
    free = sum(map(bool, steps))
    reason = f"{f'only {free}' if free else 'no'} {stats.name} in {trip.start} can still move in this phase"
    return terrain.state.refusal("already-moved", MOVEMENT_RULES[stats.domain], reason)
