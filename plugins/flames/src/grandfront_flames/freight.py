"""What transports carry besides troops: lend-lease and, in Advanced, aircraft."""

from collections.abc import Iterator, Mapping

from grandfront.basegame import Ban, Limit, Terrain, report_move, stow
from grandfront.plugin import (
    Answer,
    Army,
    Order,
    Phase,
    Power,
    RulesBuilder,
    Space,
    SpaceSet,
    State,
    Unit,
    UnitType,
    Verb,
    army_of,
    army_text,
    select,
)
from grandfront_flames.common import TRIP, facilities_of, has_moved, transports_in

AID, AIRCRAFT = "lend-lease", "air-freight"


def _rule_for(state: State, power: Power, kind: UnitType) -> str:
    stats = state.stats(power, kind)
    if stats.per_transport and state.rules.uses(AID):
        return AID
    if kind.domain == "air" and state.rules.uses(AIRCRAFT):
        return AIRCRAFT
    raise state.refusal(
        "not-freight", "transports", f"{kind} is not freight; troops board and land as they move; write: move ..."
    )


def _free_ships(state: State, power: Power, zone: Space) -> list[Unit]:
    """The fullest first, so that others stay free."""
    ships = [ship for ship in transports_in(state, zone, power) if not ship.has("committed")]
    return sorted(ships, key=lambda ship: -len(state.units(aboard=ship)))


def complexes(state: State, powers: tuple[Power, ...]) -> SpaceSet:
    units = (unit for power in powers for unit in facilities_of(state, power) if unit.stats.produces)
    return state.world.set_of(unit.space for unit in units)


def _waiting(state: State, power: Power, port: Space) -> dict[UnitType, int]:
    """The freight that could be loaded in a territory."""
    aircraft = [unit for unit in state.units(port, power) if unit.type.domain == "air" and unit.stats.bulk]
    freight = army_of(unit for unit in aircraft if state.rules.uses(AIRCRAFT) and not has_moved(unit))
    aid = [kind for kind in state.world.unit_types if state["bought", kind] and state.stats(power, kind).per_transport]
    return freight | {kind: state["bought", kind] for kind in aid if port in complexes(state, (power,))}


def _check_shore(state: State, rule: str, land: Space, zone: Space) -> None:
    if land.kind != "land" or zone.kind != "sea" or zone not in land.neighbours:
        raise state.refusal("no-route", rule, f"{land} is not a territory on the shore of {zone}")


def _load_kind(state: State, power: Power, kind: UnitType, count: int, order: Order) -> list[Unit]:
    port, zone, rule = order["from"], order["to"], _rule_for(state, power, kind)
    _check_shore(state, rule, port, zone)
    if count > (ready := _waiting(state, power, port).get(kind, 0)):
        why = "it is bought first, and loaded at an own complex" if rule == AID else "they must not have flown"
        raise state.refusal("not-enough-units", rule, f"{ready} {kind} can be loaded in {port}, not {count}: {why}")
    if rule == AID:
        state["bought", kind] -= count
        units = state.add_units({kind: count}, power, port)
    else:
        units = [unit for unit in state.units(port, power, type=kind) if not has_moved(unit)][:count]
    hostile = zone in Terrain(state, power).blocked
    ships = [s for s in _free_ships(state, power, zone) if not s.target and (s.stats.loads_under_fire or not hostile)]
    if strays := set(order["using"] or ()) - {ship.id for ship in ships}:
        raise state.refusal("no-such-unit", rule, f"unit #{min(strays)} is not a transport in {zone} that may load now")
    if not ships:
        raise state.refusal("no-room", rule, f"no transport of {power} in {zone} may load now")
    if not stow(state, units, [ship for ship in ships if ship.id in (order["using"] or ())] or ships):
        raise state.refusal("no-room", rule, f"no transport of {power} in {zone} has room for {count} {kind}")
    for unit in units:
        assert unit.aboard is not None
        unit.space, unit.origin = zone, port
        unit.mark("committed", "loaded")
        unit.aboard.mark("loaded")
    return units


def _load(state: State, power: Power, order: Order) -> None:
    kinds = sorted(order["units"], key=lambda kind: -state.stats(power, kind).bulk)
    units = [unit for kind in kinds for unit in _load_kind(state, power, kind, order["units"][kind], order)]
    text = f"{power} loads {army_text(order['units'])} from {order['from']} in {order['to']}."
    report_move(state, power, units, [order["from"], order["to"]], text)


def _aboard(state: State, power: Power, zone: Space, port: Space) -> list[Unit]:
    """The freight that could be put ashore there, if the territory would take it."""
    ships = [ship for ship in _free_ships(state, power, zone) if ship.target in (None, port)]
    if zone in state.spaces_with(state.enemies(power), having="blocks", domain="sea"):
        return []
    cargo = (unit for ship in ships for unit in state.units(aboard=ship))
    return [unit for unit in cargo if unit.type.domain == "air" or unit.stats.per_transport]


def _takes(terrain: Terrain, unit: Unit, port: Space) -> bool:
    if unit.stats.per_transport:
        partners = set(terrain.state.team(terrain.power)) - {terrain.power}  # close allies share no resources
        return port in complexes(terrain.state, tuple(ally for ally in terrain.friends if ally not in partners))
    return port in terrain.allowed(terrain.airfields, unit.stats, False, unit.space)


def _unload(state: State, power: Power, order: Order) -> None:
    zone, port, terrain = order["from"], order["to"], Terrain(state, power)
    army: Mapping[UnitType, int] = order["units"]
    rule, *_ = [_rule_for(state, power, kind) for kind in army]
    _check_shore(state, rule, port, zone)
    units = select(_aboard(state, power, zone, port), army, order["using"])
    if units is None:
        reason = f"the transports in {zone} that may still unload there do not hold {army_text(army)}"
        raise state.refusal("not-enough-units", rule, reason)
    for unit in units:
        if not _takes(terrain, unit, port):
            why = (
                "has no friendly complex, or is a close ally's"
                if unit.stats.per_transport
                else f"is not open to the aircraft of {power}"
            )
            raise state.refusal("bad-place", _rule_for(state, power, unit.type), f"{port} {why}")
        assert unit.aboard is not None
        unit.aboard.target = port
        unit.aboard.mark("halted")
        unit.aboard, unit.space = None, port
        unit.mark("committed")
    report_move(state, power, units, [zone, port], f"{power} unloads {army_text(army)} from {zone} in {port}.")
    aid = [unit for unit in units if unit.stats.per_transport]
    state.earn(state["owner", port], sum(unit.stats.cost for unit in aid), f"as lend-lease from {power}")
    state.remove_units(aid, "delivered")


def _shores(state: State, power: Power) -> Iterator[tuple[Space, Space]]:
    for zone in state.spaces_with(power, having="transport_class"):
        yield from ((zone, port) for port in zone.neighbours if port in state.world.land)


def _load_answers(state: State, power: Power) -> Iterator[Answer]:
    occupied = state.spaces_with(power)
    for zone, port in _shores(state, power):
        for kind, count in _waiting(state, power, port).items() if port in occupied else ():
            fields = {"units": Army({kind: count}), "from": port, "to": zone}
            if state.stats(power, kind).bulk <= max(ship.stats.holds for ship in transports_in(state, zone, power)):
                yield Answer(fields, caveat="The transports must have room, and be free to load.")


def _unload_answers(state: State, power: Power) -> Iterator[Answer]:
    terrain = Terrain(state, power)
    for zone, port in _shores(state, power):
        if units := [unit for unit in _aboard(state, power, zone, port) if _takes(terrain, unit, port)]:
            yield Answer({"units": Army(army_of(units)), "from": zone, "to": port})


def add_verbs(rules: RulesBuilder) -> None:
    verbs, fields = rules.verbs("noncombat-move"), TRIP | {"using": "ids?"}
    if "load" not in verbs:
        verbs.add("load", Verb("load", "Put freight on a transport.", _load, fields=fields, answers=_load_answers))
        verbs.add("unload", Verb("unload", "Put freight ashore.", _unload, fields=fields, answers=_unload_answers))


def _quota(state: State, power: Power) -> Iterator[Limit]:
    kind = state.world.unit_type("lend_lease")
    most, rule = state.refine("lend-lease-limit", (state.world.numbers["lend_lease_a_turn"], AID), power)
    yield Limit(
        most - state["bought", kind], rule, f"{power} may set aside {most} PU of lend-lease in a turn", kind=kind
    )


def _never_placed(state: State, power: Power, kind: UnitType) -> Iterator[Limit]:
    if state.stats(power, kind).per_transport:
        yield Limit(0, AID, f"{kind} is not placed, but loaded in the noncombat move")


def _never_marches(state: State, _power: Power) -> Iterator[Ban]:
    reason = "lend-lease is unloaded, and only at a friendly complex; write: unload ..."
    yield Ban(state.world.land, AID, reason, units=lambda stats: stats.per_transport)


class _Recall(Phase):
    """What was set aside and not loaded goes the way of a unit that cannot be placed."""

    def begin(self, state: State) -> None:
        kind = state.world.unit_type("lend_lease")
        if left := state["bought", kind]:
            state["bought", kind] = 0
            state.notify("unplaced", state.power, {kind: left})


def lend_lease(rules: RulesBuilder) -> None:
    add_verbs(rules)
    rules.phases.add("unsent-lend-lease", _Recall(), before="placement")
    rules.on("purchase-limits").add(AID, _quota)
    rules.on("placement-limits").add(AID, _never_placed)
    rules.on("move-bans").add(AID, _never_marches)
