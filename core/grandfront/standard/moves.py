"""Carries out orders to move."""

from collections.abc import Iterable, Mapping, Sequence

from grandfront.kernels.troops import advance, mark_all
from grandfront.play.state import army_of
from grandfront.plugin import Order, Power, Space, State, Unit, UnitType
from grandfront.rules.names import army_text
from grandfront.standard import transports
from grandfront.standard.capture import capture
from grandfront.standard.carriers import take_along
from grandfront.standard.landing import berth_zones, check_landings
from grandfront.standard.purpose import has_purpose
from grandfront.standard.reports import report_move
from grandfront.standard.routes import Party, Trip, pick
from grandfront.standard.terrain import Terrain, follows_blitz, steps_left

Army = Mapping[UnitType, int]
# The order in which an army's parts go. Aircraft are first, so that they take off before their carrier sails.
_DOMAINS = ("air", "sea", "land", "fixed")


def _announce(state: State, units: list[Unit], route: Sequence[Space], deed: str = "moves") -> None:
    via, power = f" via {', '.join(map(str, route[1:-1]))}" if route[2:] else "", state.power
    text = f"{power.name} {deed} {army_text(army_of(units))} from {route[0].name} to {route[-1].name}{via}."
    report_move(state, power, units, route, text)


def _travel(state: State, trip: Trip, parties: list[Party], deed: str = "moves") -> list[Unit]:
    columns: dict[tuple[Space, ...], list[Unit]] = {}
    moved = []
    for party in parties:
        columns.setdefault((trip.start, *party.route), []).extend(party.units)
        moved += party.units
        advance(state, party.units, party.route)
        if party.stats.domain == "air" or trip.goal not in party.profile.through:
            mark_all(party.units, "halted")
    for stops, units in columns.items():
        _announce(state, units, stops, deed)
        state.notify("units-travelled", units, list(stops))
    return moved


def march(terrain: Terrain, trip: Trip, army: Army) -> list[Unit]:
    state, parties, blitzed = terrain.state, pick(terrain, trip, army), []
    for party in parties:
        if trip.combat and not state.world.set_of([trip.start, *party.route]) & terrain.contested:
            hint = "; to blitz on the way, name the territory after via" if party.stats.blitz else ""
            reason = f"{trip.goal} is friendly, and a combat move must attack or capture{hint}"
            raise state.refusal("no-attack", "combat-moves", reason)
        # Only a blitz captures at once. Other units take an empty territory in the combat phase.
        if party.stats.blitz:
            blitzed += [space for space in party.route if space in terrain.hostile and space not in terrain.obstructed]
    moved = _travel(state, trip, parties)
    for space in dict.fromkeys(blitzed):
        capture(state, space, terrain.power)
    return moved


def sail(terrain: Terrain, trip: Trip, army: Army) -> list[Unit]:
    state = terrain.state
    parties = pick(terrain, trip, army, lambda ship: -len(state.units(aboard=ship)) if ship.stats.holds else 0)
    if not trip.combat and trip.goal in terrain.blocked and not all(party.stats.lurks for party in parties):
        raise state.refusal("blocked", "sea-movement", f"a noncombat move cannot end in {trip.goal}, which is hostile")
    ships = [ship for party in parties for ship in party.units]
    for ship in ships if trip.combat else ():
        if not has_purpose(terrain, ship, trip.start, trip.goal):
            reason = f"a {ship.type} could not attack, or take part in a landing, by going to {trip.goal}"
            raise state.refusal("no-attack", "combat-moves", reason)
    if carriers := [ship for ship in ships if ship.stats.berths]:
        take_along(state, carriers, trip.start)
    return _travel(state, trip, parties)


def fly(terrain: Terrain, trip: Trip, army: Army, deed: str = "moves") -> list[Unit]:
    state, parties = terrain.state, pick(terrain, trip, army)
    for party in parties:
        if guns := [space for space in party.route[:-1] if space in party.profile.avoid]:
            crossings = [(unit.id, space) for unit in party.units for space in guns]
            state.set_rows("crossings", state.rows("crossings") + crossings)
    return _travel(state, trip, parties, deed)


def fly_units(
    state: State,
    units: Sequence[Unit],
    goal: Space,
    *,
    combat: bool,
    via: Sequence[Space] = (),
    deed: str = "moves",
    overfly: bool = False,
) -> None:
    """Send aircraft of the mover, all from one space, on a mission. The caller checks its purpose and their landing.

    With `overfly`, the guns at the goal fire at them as at aircraft that cross it.
    """
    terrain, trip = Terrain(state, state.power), Trip(units[0].space, goal, via, [unit.id for unit in units], combat)
    check_named(state, trip, fly(terrain, trip, army_of(units), deed))
    if overfly and goal in terrain.watched:
        state.set_rows("crossings", [*state.rows("crossings"), *((unit.id, goal) for unit in units)])


def _fly_to_fight_or_land(terrain: Terrain, trip: Trip, army: Army) -> list[Unit]:
    state, goal, units = terrain.state, trip.goal, fly(terrain, trip, army)
    if trip.combat:
        if goal not in terrain.defended:
            raise state.refusal("no-attack", "combat-moves", f"there is nothing in {goal} for aircraft to attack")
    elif goal not in terrain.airfields:
        if goal.kind == "land":
            reason = f"aircraft cannot land in {goal}: it has not been friendly since the turn began"
            raise state.refusal("no-landing", "air-landing", reason)
        if goal not in berth_zones(terrain, False) or not all(unit.stats.carrier_based for unit in units):
            raise state.refusal("no-landing", "air-landing", f"no carrier can take {army_text(army)} in {goal}")
    return units


def _ferry(terrain: Terrain, trip: Trip, army: Army) -> list[Unit]:
    """Load, sail and offload, or as much of that as the trip spans."""
    state, stops = terrain.state, [trip.start, *trip.via, trip.goal]
    zones = [space for space in stops if space.kind == "sea"]
    if any(space.kind == "land" for space in trip.via):
        raise state.refusal("no-route", "transports", "troops take no step before boarding or after landing")
    if trip.start.kind == "land":
        units = transports.load(terrain, trip, army, zones[0])
        _announce(state, units, stops[:2], "loads")
    elif trip.goal.kind == "land" and not trip.via:
        units = []
    else:
        raise state.refusal("cargo", "transports", "cargo sails with its transport: move the ship, then the troops")
    ships = list(dict.fromkeys(unit.aboard for unit in units if unit.aboard))
    if len(zones) > 1:
        if any(ship.owner is not terrain.power or not steps_left(ship, trip.combat) for ship in ships):
            raise state.refusal("already-moved", "transports", f"the transport in {zones[0]} cannot sail now")
        sail(terrain, Trip(zones[0], zones[-1], zones[1:-1], [ship.id for ship in ships], trip.combat), army_of(ships))
    if trip.goal.kind == "land":
        last_leg = Trip(zones[-1], trip.goal, (), [unit.id for unit in units] or trip.using, trip.combat)
        units = transports.offload(terrain, last_leg, army)
        _announce(state, units, stops[-2:], "sends" if trip.combat else "lands")
    return [*units, *ships, *state.units(zones[-1], terrain.power)]


def check_named(state: State, trip: Trip, used: Iterable[Unit]) -> None:
    if trip.using and (unused := set(trip.using) - {unit.id for unit in used}):
        raise state.refusal("no-such-unit", "actions", f"unit #{min(unused)} cannot take part in this move")


def move(state: State, power: Power, order: Order, combat: bool) -> None:
    trip, by_sea, used = Trip.of(order, combat), False, []
    for space in (trip.start, *trip.via, trip.goal):
        by_sea |= space.kind == "sea"
    parts: dict[tuple[int, bool], dict[UnitType, int]] = {}
    before = None
    for kind, count in order["units"].items():
        marches = kind.domain == "fixed" or (kind.domain == "land" and not by_sea)
        follows = marches and combat and follows_blitz(state.stats(power, kind))
        parts.setdefault((_DOMAINS.index(kind.domain), bool(follows)), {})[kind] = count
        if kind.domain != "land" and before is None:
            before = state.copy()
    movers = _fly_to_fight_or_land, sail, _ferry if by_sea else march, march
    for part in sorted(parts):
        used += movers[part[0]](Terrain(state, power), trip, parts[part])
    check_named(state, trip, used)
    if before:
        check_landings(before, state, combat=combat)
