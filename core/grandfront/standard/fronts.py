"""The battles that the mover's units have yet to fight this turn."""

from typing import NamedTuple

from grandfront.kernels.troops import with_targets
from grandfront.plugin import Power, Space, State, Unit
from grandfront.standard.terrain import Terrain


class Front(NamedTuple):
    """`kind` is "raid", "sea" or "land". `amphibious` is a landing, or a sea battle that one waits for.

    `power` leads the attack.
    """

    kind: str
    space: Space
    power: Power
    amphibious: bool = False


def _comrades(state: State, space: Space) -> list[Power]:
    """The acting power, and each partner in its turn that is at war with all whom it meets there."""
    movers = state.movers
    if len(movers) < 2:
        return [state.power]
    foes = {unit.owner for unit in defenders_in(state, space)} | {state["owner", space]} & {*state.enemies(state.power)}
    return [power for power in movers if foes.issubset(state.enemies(power, at_sea=space.kind == "sea"))]


def _on_hand(state: State, space: Space, power: Power) -> list[Unit]:
    """Ships may lie beside an enemy that they are forbidden to attack, or in a shelter on land."""
    units = state.units(space, power)
    if space.kind == "land":
        return [unit for unit in units if unit.type.domain != "sea"]
    terrain = Terrain(state, power)
    if not terrain.bans and space in state.world.sea:
        return units
    return [unit for unit in units if space in terrain.allowed(state.world.sea, unit.stats, True, None)]


def attackers_in(state: State, space: Space) -> list[Unit]:
    """The movers' units that have yet to fight in a space."""
    units = [unit for power in _comrades(state, space) for unit in _on_hand(state, space, power)]
    idle = [unit for unit in units if not (unit.aboard or unit.has("raiding", "fought"))]
    return [unit for unit in idle if (stats := unit.stats).casualty and stats.combat_move]


def defenders_in(state: State, space: Space, attacker: Power | None = None) -> list[Unit]:
    enemies = state.enemies(attacker or state.power, at_sea=space.kind == "sea")
    units = state.units(space)
    return [unit for unit in units if unit.owner in enemies and not (unit.aboard or unit.has("submerged", "aloft"))]


def is_defended(state: State, space: Space, attacker: Power | None = None) -> bool:
    enemies = state.enemies(attacker or state.power, at_sea=space.kind == "sea")
    return space in state.spaces_with(enemies, having="casualty", without=("submerged", "aloft"))


def bound_ashore(state: State) -> list[Unit]:
    """Cargo with orders to land."""
    return [unit for unit in with_targets(state) if unit.type.domain == "land" and unit.owner in state.movers]


def _fronts_of(state: State, power: Power) -> list[Front]:
    terrain, world = Terrain(state, power), state.world
    beaches, anchorages = [], []
    for unit in bound_ashore(state):
        beaches += [unit.target] if unit.owner is power else []
        anchorages.append(unit.space)
    present = state.spaces_with(power, having="casualty", without=("raiding", "fought"))
    raiders = state.units(owner=power, flag="raiding")
    fronts = [Front("raid", space, power) for space in world.set_of(unit.space for unit in raiders)] if raiders else []
    for zone in present & terrain.defended & world.sea:
        joined = zone in terrain.blocked or state["stance", zone] == "fight"
        if joined and not state["fought_over", zone] and _on_hand(state, zone, power):
            fronts.append(Front("sea", zone, power, zone in anchorages))
    for space in (present & (terrain.hostile | terrain.defended) & terrain.land) | world.set_of(beaches):
        if state["fought_over", space]:
            continue
        if space in beaches or any(unit.stats.combat_move for unit in state.units(space, power)):
            fronts.append(Front("land", space, power, space in beaches or bool(state["beachhead", space])))
    return fronts


def pending_fronts(state: State) -> list[Front]:
    """Where partners attack together, the senior leads."""
    fronts: dict[tuple[str, Space], Front] = {}
    for power in state.movers:
        for front in _fronts_of(state, power):
            fronts.setdefault((front.kind, front.space), front)
    return list(fronts.values())


def ready_fronts(state: State) -> list[Front]:
    """Those that wait for no other."""
    fronts = state.refine("battle-order", pending_fronts(state))
    waiting = {front.space for front in fronts if front.kind == "raid"}
    at_sea = {front.space for front in fronts if front.kind == "sea"}
    if at_sea:
        waiting.update(unit.target for unit in bound_ashore(state) if unit.space in at_sea)
    return [front for front in fronts if front.kind != "land" or front.space not in waiting]
