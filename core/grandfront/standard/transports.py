"""Loading and offloading."""

from collections.abc import Iterable, Mapping

from grandfront.errors import IllegalAction
from grandfront.kernels.troops import advance, mark_all
from grandfront.play.state import army_of
from grandfront.plugin import Space, State, Unit, UnitType
from grandfront.rules.names import army_text
from grandfront.standard.routes import Trip, check_may_attack
from grandfront.standard.terrain import Terrain, is_freight, shipmates, steps_left


def _per_transport(unit: Unit) -> int:
    return getattr(unit.stats, "per_transport", 0)


def room_in(state: State, ship: Unit) -> int:
    if not (freight := list(filter(is_freight, state.units(aboard=ship)))):
        return ship.stats.holds
    if not any(map(_per_transport, freight)):
        return ship.stats.holds - sum(unit.stats.bulk for unit in freight)
    return min(0, _per_transport(freight[0]) - len(freight)) if len(army_of(freight)) == 1 else -1


def _fits(state: State, unit: Unit, ship: Unit) -> bool:
    if not _per_transport(unit):
        return 0 < unit.stats.bulk <= room_in(state, ship)
    cargo = state.units(aboard=ship)
    return bool(ship.stats.holds) and len(cargo) < _per_transport(unit) and all(e.type is unit.type for e in cargo)


def stow(state: State, units: Iterable[Unit], ships: list[Unit]) -> bool:
    """Put the bulkiest units aboard first, each on the first ship with room. Return whether all fit."""
    for unit in sorted(units, key=lambda unit: -unit.stats.bulk):
        unit.aboard = next((ship for ship in ships if _fits(state, unit, ship)), None)
        if unit.aboard is None:
            return False
    return True


def _under_fire(terrain: Terrain, ship: Unit) -> bool:
    return ship.space in terrain.blocked and not getattr(ship.stats, "loads_under_fire", False)


def _has_second_phase(ship: Unit) -> bool:
    return ship.stats.second_phase and not ship.has("retreated")


def may_load(terrain: Terrain, ship: Unit, combat: bool) -> bool:
    # In the combat move a target is only declared, so the ship may still fill up where it lies.
    if (ship.target and not combat) or _under_fire(terrain, ship) or (combat and ship.owner is not terrain.power):
        return False
    return not ship.has("committed") or (_has_second_phase(ship) and ship.has("fought"))


def may_offload(terrain: Terrain, unit: Unit, goal: Space, combat: bool) -> bool:
    ship = unit.aboard
    if ship is None or ship.type.domain != "sea" or unit.target or ship.target not in (None, goal):
        return False
    if goal not in terrain.allowed(terrain.land, unit.stats, combat, ship.space):
        return False
    if ship.owner is not terrain.power and unit.has("loaded"):
        return False
    if combat:
        return unit.stats.combat_move and goal in terrain.contested
    if goal not in terrain.friendly - terrain.infiltrated or ship.space in terrain.blocked:
        return False
    if not ship.has("committed"):
        return True
    return _has_second_phase(ship) and not ship.has("loaded") and bool(ship.has("fought") or ship.target)


def may_board(unit: Unit, combat: bool) -> bool:
    return bool(unit.stats.bulk and not unit.moved and steps_left(unit, combat)) and (
        unit.stats.combat_move or not combat
    )


def open_ships(terrain: Terrain, zone: Space, combat: bool) -> list[Unit]:
    owners = shipmates(terrain.state, terrain.power)
    ships = (unit for unit in terrain.state.units(zone) if unit.stats.holds and unit.owner in owners)
    return [ship for ship in ships if may_load(terrain, ship, combat)]


def _refuse(state: State, code: str, reason: str) -> IllegalAction:
    return state.refusal(code, "transports", reason)


def _check_coast(state: State, land: Space, zone: Space) -> None:
    if zone not in land.neighbours:
        raise _refuse(state, "no-route", f"{land} does not border {zone}")


def load(terrain: Terrain, trip: Trip, army: Mapping[UnitType, int], zone: Space) -> list[Unit]:
    state, power = terrain.state, terrain.power
    _check_coast(state, trip.start, zone)
    if zone in terrain.blocked and not open_ships(terrain, zone, trip.combat):
        raise _refuse(state, "blocked", f"nothing can load in {zone} while it is hostile")
    units = []
    for kind, count in army.items():
        terrain.check(state.stats(power, kind), trip.combat, trip.start, zone)
        if trip.combat:
            check_may_attack(state, state.stats(power, kind))
        able = [unit for unit in state.units(trip.start, power, type=kind) if may_board(unit, trip.combat)]
        if len(able) < count:
            reason = f"{len(able)} {kind} of {power} in {trip.start} can board, not {count}; boarding is a whole move"
            raise _refuse(state, "not-enough-units", reason)
        units += sorted(able, key=lambda unit: unit.id not in trip.using)[:count]
    ships = [ship for ship in open_ships(terrain, zone, trip.combat) if trip.goal in (zone, ship.target or trip.goal)]
    if not ships:
        whose = f"of {power}" if trip.combat or shipmates(state, power) == (power,) else "of this side"
        raise _refuse(state, "no-room", f"no transport {whose} in {zone} may load now")
    ships = [ship for ship in ships if ship.id in trip.using] or ships
    if len(ships) > 1:
        ships.sort(key=lambda ship: (ship.owner is not power, -steps_left(ship, trip.combat), room_in(state, ship)))
    if not stow(state, units, ships):
        raise _refuse(
            state, "no-room", f"the transports in {zone} that may still load have no room for {army_text(army)}"
        )
    advance(state, units, [zone])
    mark_all([each for unit in units for each in (unit, unit.aboard) if each], "loaded")
    return units


def choose_cargo(terrain: Terrain, trip: Trip, army: Mapping[UnitType, int]) -> list[Unit]:
    """The cargo for an order, from as few transports as will do."""
    state, goal = terrain.state, trip.goal
    holds: dict[Unit, list[Unit]] = {}
    for unit in state.units(trip.start, terrain.power):
        if unit.aboard and unit.type in army and may_offload(terrain, unit, goal, trip.combat):
            holds.setdefault(unit.aboard, []).append(unit)
    wanted, chosen = dict(army), []

    def merit(ship: Unit) -> tuple[bool, bool, int, int]:
        useful = sum([min(count, wanted[kind]) for kind, count in army_of(holds[ship]).items()])
        named = any(unit.id in trip.using for unit in (ship, *holds[ship]))
        return named, ship.target is goal, useful, -len(state.units(aboard=ship))

    while any(wanted.values()) and holds:
        best = max(holds, key=merit) if len(holds) > 1 else next(iter(holds))
        for unit in sorted(holds.pop(best), key=lambda unit: unit.id not in trip.using):
            if wanted[unit.type]:
                wanted[unit.type] -= 1
                chosen.append(unit)
    if missing := [kind for kind, count in wanted.items() if count]:
        raise _cannot_offload(terrain, trip, missing[0], army)
    return chosen


def _cannot_offload(terrain: Terrain, trip: Trip, kind: UnitType, army: Mapping[UnitType, int]) -> IllegalAction:
    state, zone, goal = terrain.state, trip.start, trip.goal
    cargo = [unit for unit in state.units(zone, terrain.power, type=kind) if not unit.target]
    if len(cargo) < army[kind]:
        return _refuse(state, "not-enough-units", f"{terrain.power} has {len(cargo)} {kind} to offload in {zone}")
    if trip.combat:
        check_may_attack(state, cargo[0].stats)
    if goal not in (terrain.contested if trip.combat else terrain.friendly - terrain.infiltrated):
        where = "hostile territory in the combat move" if trip.combat else "friendly territory in the noncombat move"
        return _refuse(state, "wrong-phase", f"troops cannot land in {goal}: they land only in {where}")
    if zone in terrain.blocked and not trip.combat:
        return _refuse(state, "blocked", f"nothing can offload from {zone} while it is hostile")
    ship = next(unit.aboard for unit in cargo if unit.aboard and not may_offload(terrain, unit, goal, trip.combat))
    if ship.target not in (None, goal):
        return _refuse(state, "one-territory", f"a transport offloads into one territory a turn, here {ship.target}")
    if ship.owner is not terrain.power:
        return _refuse(state, "already-moved", "troops on an ally's transport land on a later turn than they board")
    return _refuse(state, "already-moved", "that transport has done all that it may this turn")


def offload(terrain: Terrain, trip: Trip, army: Mapping[UnitType, int]) -> list[Unit]:
    """In the combat move the troops stay aboard, bound for their target, until the sea is clear."""
    _check_coast(terrain.state, trip.goal, trip.start)
    for kind in army:
        terrain.check(terrain.state.stats(terrain.power, kind), trip.combat, trip.start, trip.goal)
    if trip.goal not in terrain.passable:
        raise terrain.state.refusal("impassable", "impassable", f"{terrain.power} cannot enter {trip.goal}")
    units = choose_cargo(terrain, trip, army)
    for unit in units:
        assert unit.aboard is not None
        unit.aboard.target = unit.target = trip.goal
        unit.aboard.mark("halted")
        if not trip.combat:
            go_ashore(terrain.state, unit)
    return units


def go_ashore(state: State, unit: Unit) -> None:
    goal, unit.target, unit.aboard = unit.target, None, None
    advance(state, [unit], [goal])
    unit.mark("halted")


def stow_at_set_up(state: State) -> None:
    """Land units that a set-up or position puts at sea go aboard their side's transports, their own first."""
    for unit in sorted(state.units(), key=lambda unit: -unit.stats.bulk):
        if unit.type.domain == "land" and unit.space.kind == "sea":
            ships = [ship for ship in state.units(unit.space) if ship.owner in shipmates(state, unit.owner)]
            stow(state, [unit], sorted(ships, key=lambda ship: ship.owner is not unit.owner))
