"""Turns a plan into orders, as few as will do."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from grandfront.bots.general.plan import Plan
from grandfront.plugin import Space, State, UnitType
from grandfront.standard.factories import Factories
from grandfront.standard.terrain import Terrain


@dataclass(slots=True)
class Attempt:
    """An action, and what to try if the rules refuse it."""

    action: Any
    otherwise: Iterable["Attempt"] = ()


@dataclass(slots=True, eq=False)
class Posting:
    id: int
    type: UnitType
    origin: Space
    was_aboard: bool
    space: Space
    mission: Space | None
    ship: int
    pickup: Space | None
    beach: Space | None


def postings(state: State, plan: Plan) -> list[Posting]:
    """A recruit has no origin, and one that could not be placed has no space."""
    kinds = state.world.unit_types
    spaces: tuple[Any, ...] = (*state.world.spaces, None)
    return [
        Posting(number, kinds[kind], spaces[origin], aboard, spaces[end], spaces[mission], ship, spaces[a], spaces[b])
        for number, kind, origin, aboard, end, mission, ship, a, b in plan.posts()
    ]


def army(units: Iterable[Posting]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for unit in units:
        name = unit.type.name
        counts[name] = counts.get(name, 0) + 1
    return counts


def _move(units: Sequence[Posting], start: Space, goal: Space, **more: Any) -> dict[str, Any]:
    return {"do": "move", "units": army(units), "from": start.name, "to": goal.name, **more}


def _one_by_one(units: Sequence[Posting], start: Space, goal: Space) -> Iterator[Attempt]:
    for unit in units if units[1:] else ():
        yield Attempt(_move([unit], start, goal))


def _in_stages(ship: Posting, cargo: Sequence[Posting], at_pickup: bool = False) -> Iterator[Attempt]:
    here, using = ship.pickup or ship.origin, [ship.id]
    if here is not ship.origin and not at_pickup:
        yield Attempt(_move([ship], ship.origin, here, using=using))
    for coast in dict.fromkeys(unit.origin for unit in cargo if not unit.was_aboard):
        yield Attempt(_move([unit for unit in cargo if unit.origin is coast], coast, here, using=using))
    if ship.space is not here:
        yield Attempt(_move([ship], here, ship.space, using=using))
    if ship.beach and cargo:
        yield Attempt(_move(cargo, ship.space, ship.beach, using=using))


def _ferries(ships: Sequence[Posting], holds: dict[int, list[Posting]]) -> Iterator[Attempt]:
    """Ships with the same route and a like load from one coast go in one order."""
    convoys: dict[tuple[Any, ...], list[Posting]] = {}
    for ship in ships:
        cargo = holds[ship.id]
        if ship.pickup and all(unit.origin is cargo[0].origin and not unit.was_aboard for unit in cargo):
            load = tuple(unit.type for unit in cargo) if cargo[1:] else ship.id
            convoys.setdefault((ship.origin, ship.pickup, ship.space, ship.beach, cargo[0].origin, load), []).append(
                ship
            )
        else:
            yield from _in_stages(ship, cargo)
    for (origin, pickup, zone, beach, coast, _), convoy in convoys.items():
        using, troops = [ship.id for ship in convoy], [unit for ship in convoy for unit in holds[ship.id]]
        if pickup is not origin:
            yield Attempt(_move(convoy, origin, pickup, using=using))
        via = [space.name for space in dict.fromkeys((pickup, zone)) if beach or space is not zone]
        stages = (stage for ship in convoy for stage in _in_stages(ship, holds[ship.id], at_pickup=True))
        yield Attempt(_move(troops, coast, beach or zone, via=via or None, using=using), stages)


def _marches(moves: Sequence[tuple[Posting, Space]]) -> Iterator[Attempt]:
    """Aircraft go first, so that they take off before their carriers sail."""
    parties: dict[tuple[Space, Space], list[Posting]] = {}
    for by_air in (True, False):
        for unit, goal in moves:
            if (unit.type.domain == "air") is by_air and goal is not unit.origin:
                parties.setdefault((unit.origin, goal), []).append(unit)
    for (start, goal), units in parties.items():
        yield Attempt(_move(units, start, goal), _one_by_one(units, start, goal))


def _holds(units: Iterable[Posting]) -> dict[int, list[Posting]]:
    holds: dict[int, list[Posting]] = {}
    for unit in units:
        if unit.ship and unit.type.domain == "land":
            holds.setdefault(unit.ship, []).append(unit)
    return holds


def attack_orders(terrain: Terrain, plan: Sequence[Posting]) -> Iterator[Attempt]:
    state = terrain.state
    units = [unit for unit in plan if unit.id]
    holds, targets = _holds(units), terrain.hostile | (terrain.defended & state.world.sea)
    landing = [ship for ship in units if ship.id in holds and ship.beach and ship.beach in targets]
    guns = {ship.space for ship in landing if ship.beach in terrain.defended}

    def goes(unit: Posting) -> bool:
        if unit.type.domain != "sea":
            return unit.type.domain == "land" and not unit.ship and unit.space in targets
        stats = state.stats(terrain.power, unit.type)
        fights = unit.space in targets and (stats.attack or unit.space in terrain.blocked)
        return unit not in landing and bool(
            fights or unit.origin in terrain.blocked or (stats.bombard and unit.space in guns)
        )

    # Warships clear the way for the transports, whose troops must board before any other order takes them.
    moves = [(unit, unit.mission or unit.space) for unit in units if unit.mission or goes(unit)]
    yield from _marches([move for move in moves if move[1].kind == "sea" and move[1] in targets])
    yield from _ferries(landing, holds)
    yield from _marches([move for move in moves if move[1].kind == "land" or move[1] not in targets])


def boarders(state: State, plan: Sequence[Posting]) -> dict[Posting, Space]:
    """Where the rules let no aircraft fly out to a carrier that is yet to be placed, they wait at its factory."""
    zones = {unit.space for unit in plan if not unit.id and state.stats(state.power, unit.type).berths}
    if not zones or state.rules.handlers["promised-berths"]:
        return {}
    factories = Factories(state)
    aircraft = (unit for unit in plan if unit.id and unit.type.domain == "air" and unit.space in zones)
    return {unit: line.site for unit in aircraft for line in factories.serving(unit.space)[:1]}


def march_orders(state: State, plan: Sequence[Posting]) -> Iterator[Attempt]:
    units, waits = [unit for unit in plan if unit.id], boarders(state, plan)
    holds = _holds(units)
    yield from _ferries([ship for ship in units if ship.id in holds], holds)
    free = [unit for unit in units if not unit.ship and unit.id not in holds]
    yield from _marches([(unit, waits.get(unit, unit.space)) for unit in free])
