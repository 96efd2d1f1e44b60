"""Keeps a bot's convoys going, and its trains running."""

from collections.abc import Iterator

from grandfront.basegame import Terrain, bought, steps_left
from grandfront.plugin import Power, Space, State
from grandfront_flames import economy, rail
from grandfront_flames.advice.worth import Hint, distances_to_front
from grandfront_flames.common import transports_in


def unmanned(state: State, power: Power) -> list[Space]:
    """The vital zones that lack a transport, and are free of the enemy."""
    occupied = Terrain(state, power).occupied
    return [z for z in economy.vital_zones(state, power) if z not in occupied and not transports_in(state, z, power)]


def _convoys(state: State, power: Power) -> Iterator[Hint]:
    terrain, stationed = Terrain(state, power), list(economy.stationed(state, power))
    if not (empty := state.world.set_of(unmanned(state, power))):
        return
    waters = state.world.sea - terrain.occupied
    away = state.world.distances(empty, waters, closed=terrain.closed_borders)
    for ship in state.units_of(power, having="transport_class"):
        steps, far = steps_left(ship, False), away.get(ship.space)
        if steps and far and ship not in stationed and not state.units(aboard=ship):
            reach = state.world.distances(ship.space, waters, steps, terrain.closed_borders).reached & away.reached
            goal = min(reach, key=away.__getitem__)
            order = {"units": {ship.type.name: 1}, "from": ship.space.name, "to": goal.name, "using": [ship.id]}
            if far <= 2 * steps:  # one that is further off is better used for troops
                yield {"do": "move", **order}, 20 - far


def _trains(state: State, power: Power) -> Iterator[Hint]:
    lines, front = rail.networks(state, power), distances_to_front(state, power)
    waiting = [unit for unit in rail.passengers(state, power) if unit.stats.attack] if lines else []
    for unit in {(unit.space, unit.type): unit for unit in waiting}.values():
        ends = [space for line in lines if line.takes(unit) for space in line.stations if front.get(space)]
        goal = min(ends, key=lambda space: (front[space], -len(state.units(space))), default=None)
        if goal and (gain := (front.get(unit.space) or 0) - front[goal]) > unit.stats.move:
            yield {"do": "rail", "units": {unit.type.name: 1}, "from": unit.space.name, "to": goal.name}, gain


def hints(state: State, power: Power) -> Iterator[Hint]:
    yield from _convoys(state, power)
    if state.rules.uses("rail"):
        yield from _trains(state, power)


def launches(state: State, power: Power) -> Iterator[Hint]:
    for kind in {kind: None for kind in bought(state) if state.stats(power, kind).transport_class}:
        for zone in unmanned(state, power):
            yield {"do": "place", "units": {kind.name: 1}, "in": zone.name}, 10
