"""What can never be true of a position, whether it came from play, a file or a save."""

from collections.abc import Callable, Iterator

from grandfront.errors import RulesError
from grandfront.plugin import Space, State, Unit
from grandfront.standard.air.carriers import own_room, seats
from grandfront.standard.movement.steps import is_freight
from grandfront.standard.movement.terrain import Terrain
from grandfront.standard.movement.transports import room_in

_OF_LOADS = {"holds", "bulk", "per_transport", "berths", "lifts"}


def _loads_vary(state: State) -> bool:
    """Whether cargo may outgrow its room in play. It then stays aboard."""
    by_stats = any(not _OF_LOADS.isdisjoint(change.stats) for change in state.rules.changes)
    return by_stats or any("become" in effect.does for effect in state.rules.effects)


def _fault(state: State, unit: Unit) -> str:
    domain, space, ship = unit.type.domain, unit.space, unit.aboard
    if space.impassable and space not in Terrain(state, unit.owner).passable:
        return "is in an impassable space"
    if ship and (ship.space is not space or ship.owner not in state.friends(unit.owner)):
        return "is aboard something that cannot carry it"
    if ship and ship.type.domain != "sea":
        if len(state.units(aboard=ship)) > ship.stats.lifts and not _loads_vary(state):
            return "is aboard something that cannot carry it"
    elif ship and (room_in(ship) if is_freight(unit) else own_room(state, ship)) < 0 and not _loads_vary(state):
        return "is on an overloaded ship"
    if domain == "sea" and space.kind != "sea" and not _is_sheltered(state, space):
        return "is a ship on land"
    if domain in ("land", "fixed") and space.kind == "sea" and not ship:
        return "is at sea with no transport that has room for it"
    if unit.damage >= unit.stats.hit_points and unit.damage > unit.stats.max_damage:
        return "has more damage than it can take"
    if domain == "air" and state["phase"] is None and space.kind == "sea" and not _in_flight(state, unit):
        return "" if seats(state, space, unit.owner)[unit] else "is at sea with no carrier that has room for it"
    return ""


def _is_sheltered(state: State, space: Space) -> bool:
    return sum(unit.stats.shelters - (unit.type.domain == "sea") for unit in state.units(space)) >= 0


def _in_flight(state: State, unit: Unit) -> bool:
    """A position may show the mover's aircraft out on an attack."""
    return unit.owner in state.movers


def occupation_faults(state: State, may_attack: Callable[[Space], bool] = lambda _space: True) -> Iterator[str]:
    """Only the mover may be in enemy territory: its aircraft, and its troops where they may still attack."""
    for space in state.spaces_with(state.world.powers) - state.world.sea:
        units = state.units(space)
        if sum(unit.stats.produces and not unit.stats.stacks for unit in units) > 1:
            yield f"{space} has more than one factory"
        for unit in units:
            attacking = unit.owner in state.movers and unit.type.domain != "fixed"
            attacking = attacking and (unit.type.domain == "air" or may_attack(space))
            trespassing = state["owner", space] in state.enemies(unit.owner) and not attacking
            if trespassing and space not in Terrain(state, unit.owner).transit(unit.stats):
                yield f"{unit.type} of {unit.owner} in {space} is in enemy territory, and is not attacking"


def check_occupation(state: State) -> None:
    if fault := next(occupation_faults(state), None):
        raise RulesError(fault)


def audit(state: State) -> Iterator[str]:
    if any(state["bought", kind] < 0 for kind in state.world.unit_types):
        yield "a negative number of units is bought"
    for space in state.territories(state.world.powers) - state.world.passable:
        if space not in Terrain(state, state["owner", space]).passable:
            yield f"nobody can control {space}"
    for unit in state.units():
        if fault := _fault(state, unit):
            yield f"{unit.type} of {unit.owner} in {unit.space} {fault}"
