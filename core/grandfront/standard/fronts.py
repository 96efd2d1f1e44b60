"""The battles that the mover's units have yet to fight this turn."""

from typing import NamedTuple

from grandfront.plugin import Space, State, Unit
from grandfront.standard.terrain import Terrain


class Front(NamedTuple):
    """`kind` is "raid", "sea" or "land". `amphibious` is a landing, or a sea battle that one waits for."""

    kind: str
    space: Space
    amphibious: bool = False


def attackers_in(state: State, space: Space) -> list[Unit]:
    units = state.units(space, state.power)
    units = [unit for unit in units if unit.stats.casualty and unit.stats.combat_move]
    return [unit for unit in units if not unit.aboard and not unit.has("raiding", "fought")]


def defenders_in(state: State, space: Space) -> list[Unit]:
    enemies = state.enemies(state.power)
    units = (unit for unit in state.units(space) if unit.owner in enemies)
    return [unit for unit in units if not unit.aboard and not unit.has("submerged", "aloft")]


def is_defended(state: State, space: Space) -> bool:
    return any(unit.stats.casualty for unit in defenders_in(state, space))


def bound_ashore(state: State) -> list[Unit]:
    """Cargo with orders to land."""
    return [unit for unit in state.units_of(state.power, domain="land") if unit.target]


def pending_fronts(state: State) -> list[Front]:
    terrain, world = Terrain(state, state.power), state.world
    cargo = bound_ashore(state)
    beaches, anchorages = world.set_of(unit.target for unit in cargo), world.set_of(unit.space for unit in cargo)
    present = state.spaces_with(terrain.power, having="casualty", without=["raiding", "fought"])
    fronts = [Front("raid", space) for space in world.set_of(unit.space for unit in state.units(flag="raiding"))]
    for zone in present & terrain.defended & world.sea:
        if not state["fought_over", zone] and (zone in terrain.blocked or state["stance", zone] == "fight"):
            fronts.append(Front("sea", zone, zone in anchorages))
    for space in (present & (terrain.hostile | terrain.defended) & terrain.land) | beaches:
        if not state["fought_over", space]:
            fronts.append(Front("land", space, space in beaches or bool(state["beachhead", space])))
    return fronts


def ready_fronts(state: State) -> list[Front]:
    """Those that wait for no other."""
    fronts = state.refine("battle-order", pending_fronts(state))
    waiting = {front.space for front in fronts if front.kind == "raid"}
    at_sea = {front.space for front in fronts if front.kind == "sea"}
    waiting.update(unit.target for unit in bound_ashore(state) if unit.space in at_sea)
    return [front for front in fronts if front.kind != "land" or front.space not in waiting]
