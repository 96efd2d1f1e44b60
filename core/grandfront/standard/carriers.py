"""Which aircraft sit on which carriers.

A position does not record that between turns. On its own turn a carrier is tied to the aircraft that ride as cargo.
"""

from collections.abc import Callable

from grandfront.plugin import Power, Space, State, Unit
from grandfront.standard.terrain import is_freight, shipmates, steps_left


def seats(state: State, zone: Space, side: Power) -> dict[Unit, Unit | None]:
    """A carrier for each of a side's aircraft in a zone: its owner's if there is room, and the mover's last."""
    friends = shipmates(state, side)
    units = [unit for unit in state.units(zone) if unit.owner in friends]
    seated = {unit: unit.aboard for unit in units if unit.type.domain == "air"}
    if not seated:
        return seated
    room = {unit: unit.stats.berths for unit in units if unit.stats.berths}
    for ship in filter(None, seated.values()):
        room[ship] = room.get(ship, 0) - 1
    mover = state.power
    # The mover's aircraft come last, since an ally's cannot leave on this turn.
    carriers, aircraft = (sorted(each, key=lambda unit: unit.owner is mover) for each in (room, seated))
    for own_only in (True, False):
        for unit in aircraft:
            if seated[unit] is None and unit.stats.carrier_based and not (own_only and _may_yield(state, unit)):
                for carrier in carriers:
                    if room[carrier] > 0 and (carrier.owner is unit.owner or not own_only):
                        seated[unit], room[carrier] = carrier, room[carrier] - 1
                        break
    return seated


def _may_yield(state: State, unit: Unit) -> bool:
    return unit.owner is state.power and bool(unit.moved or unit.has("new"))


def free_berths(state: State, zone: Space, side: Power) -> int:
    friends, free = shipmates(state, side), 0
    for unit in state.units(zone):
        if unit.owner in friends and not (unit.aboard and is_freight(unit)):
            free += unit.stats.berths - (unit.type.domain == "air")
    return free


def own_room(state: State, carrier: Unit) -> int:
    return carrier.stats.berths - len(state.units(aboard=carrier))


def _embark(state: State, power: Power, rides: Callable[[Unit], bool]) -> None:
    for zone in state.spaces_with(power, having="berths"):
        for unit, carrier in seats(state, zone, power).items():
            if carrier and carrier.owner is power and rides(unit):
                unit.aboard = carrier


def embark_allies(state: State) -> None:
    movers = state.movers
    for power in movers:
        _embark(state, power, lambda unit: unit.owner not in movers)


def embark_partners(state: State) -> None:
    """In a shared turn, a partner's aircraft that are not out on a mission ride the mover's carriers as it moves."""
    if partners := [power for power in state.movers if power is not state.power]:
        _embark(state, state.power, lambda unit: unit.owner in partners and (not unit.moved or unit.has("halted")))


def release_partners(state: State) -> None:
    partners = tuple([power for power in state.movers if power is not state.power])
    for unit in state.units_of(partners, domain="air") if partners else ():
        if unit.aboard and unit.aboard.owner is state.power:
            unit.aboard = None


def release_aircraft(state: State) -> None:
    for unit in state.units_of(state.world.powers, domain="air"):
        if unit.aboard and not is_freight(unit):
            unit.aboard = None


def ditch_unseated(state: State) -> None:
    """A carrier may have left play, or changed sides, from under another power's aircraft."""
    for power in state.world.powers:
        for zone in state.spaces_with(power, domain="air") & state.world.sea:
            unseated = [unit for unit, carrier in seats(state, zone, power).items() if not carrier]
            state.remove_units([unit for unit in unseated if unit.owner is power], "nowhere to land")


def take_along(state: State, carriers: list[Unit], zone: Space) -> None:
    """Carriers about to leave take as cargo the mover's unmoved aircraft that would be left with no berth."""
    surplus = sum(own_room(state, carrier) for carrier in carriers) - free_berths(state, zone, state.power)
    idle = [
        unit
        for unit in state.units(zone, state.power)
        if unit.stats.rides and not unit.moved and steps_left(unit, False)
    ]
    for unit in idle[: max(0, surplus)]:
        unit.aboard = next((carrier for carrier in carriers if own_room(state, carrier) > 0), None)
