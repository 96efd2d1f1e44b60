"""The battles that the mover's units have yet to fight this turn, and who takes part in each."""

from typing import NamedTuple

from grandfront.plugin import Power, Space, State, Unit
from grandfront.standard.movement.steps import with_targets
from grandfront.standard.movement.terrain import Terrain


class Front(NamedTuple):
    """A battle that is yet to be fought."""

    kind: str  # "raid", "sea" or "land"
    space: Space
    power: Power  # it leads the attack
    amphibious: bool = False  # it is a landing, or a sea battle that one waits for


def _attacking_powers(state: State, space: Space) -> list[Power]:
    """The acting power, and each partner in its turn that is at war with all whom it meets there."""
    movers, mover = state.movers, state.power
    if len(movers) < 2:
        return [mover]
    foes = {unit.owner for unit in defenders_in(state, space)} | {state["owner", space]} & {*state.enemies(mover)}
    return [power for power in movers if foes.issubset(state.enemies(power, at_sea=space.kind == "sea"))]


def _on_hand(state: State, space: Space, power: Power) -> list[Unit]:
    """Ships may lie beside an enemy that they are forbidden to attack, or in a shelter on land."""
    units = state.units(space, power)
    if space.kind == "land":
        return [unit for unit in units if unit.type.domain != "sea"]
    terrain, sea = Terrain(state, power), state.world.sea
    if not terrain.bans and space in sea:
        return units
    return [unit for unit in units if space in terrain.allowed(sea, unit.stats, True, None)]


def attackers_in(state: State, space: Space) -> list[Unit]:
    """The movers' units that have yet to fight in a space."""
    return [
        unit
        for power in _attacking_powers(state, space)
        for unit in _on_hand(state, space, power)
        if not (unit.aboard or unit.has("raiding", "fought")) and unit.stats.casualty and unit.stats.combat_move
    ]


def defenders_in(state: State, space: Space, attacker: Power | None = None) -> list[Unit]:
    enemies = state.enemies(attacker or state.power, at_sea=space.kind == "sea")
    return [
        unit
        for unit in state.units(space)
        if unit.owner in enemies and not (unit.aboard or unit.has("submerged", "aloft"))
    ]


def is_defended(state: State, space: Space, attacker: Power | None = None) -> bool:
    return any(unit.stats.casualty for unit in defenders_in(state, space, attacker))


def bound_ashore(state: State) -> list[Unit]:
    """Cargo with orders to land."""
    return [unit for unit in with_targets(state) if unit.type.domain == "land" and unit.owner in state.movers]


def _fronts_of(state: State, power: Power) -> list[Front]:
    terrain, world, cargo = Terrain(state, power), state.world, bound_ashore(state)
    beaches = world.set_of([unit.target for unit in cargo if unit.target and unit.owner is power])
    present = state.spaces_with(power, having="casualty", without=("raiding", "fought"))
    raided = world.set_of([unit.space for unit in state.units(owner=power, flag="raiding")])
    fronts = [Front("raid", space, power) for space in raided]
    for zone in present & terrain.defended & world.sea:
        joined = zone in terrain.blocked or state["stance", zone] == "fight"
        if joined and not state["fought_over", zone] and _on_hand(state, zone, power):
            fronts.append(Front("sea", zone, power, any(unit.space is zone for unit in cargo)))
    for space in (present & (terrain.hostile | terrain.defended) & terrain.land) | beaches:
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
    fronts = list(state.refine("battle-order", pending_fronts(state)))
    waiting = [front.space for front in fronts if front.kind == "raid"]
    if at_sea := [front.space for front in fronts if front.kind == "sea"]:
        waiting += [unit.target for unit in bound_ashore(state) if unit.space in at_sea]
    return [front for front in fronts if front.kind != "land" or front.space not in waiting]
