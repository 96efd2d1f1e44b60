"""Where units may be built: 1.1, 1.2, 1.9, 9.4 and 10.5."""

from collections.abc import Iterator

from grandfront.basegame import Limit, Line, homeland
from grandfront.plugin import Power, SpaceSet, State, UnitType
from grandfront_waw.building import kinds_with
from grandfront_waw.common import nation, number, only, place


def _supplied(state: State, power: Power, factories: SpaceSet) -> SpaceSet:
    world, friends = state.world, state.friends(power)
    at_peace = tuple(
        other for other in world.powers if other not in friends and state["relations", power, other] != "war"
    )
    blocked = state.spaces_with(state.enemies(power, at_sea=True)) | state.territories(at_peace)
    return world.distances(factories, world.passable - blocked).reached


def supply(state: State, power: Power, kind: UnitType) -> Iterator[Limit]:
    if not state.stats(power, kind).foot or power is nation(state, "China"):
        return
    rule, world, held = "1.1-infantry-supply", state.world, homeland(state, power)
    factories = state.spaces_with(power, having="produces", without=["new"]) & held
    allies = state.spaces_where("minor_ally_of", (power,))
    listed = world.regions.get(f"self_sustained_{power}".lower(), world.nowhere)
    native = world.set_of(space for space in held if space.original_owner is power)
    reason = f"{{space}} has no factory, and is neither original land of {power} nor a minor ally"
    yield Limit(0, rule, reason, spaces=held - factories - native - allies - listed)
    sustained = listed if power is nation(state, "USSR") else listed | allies
    reason = f"{{space}} has no supply path to a factory of {power}"
    yield Limit(0, rule, reason, spaces=held - sustained - _supplied(state, power, factories))


def one_allowance(state: State, lines: list[Line], power: Power) -> list[Line]:
    merged: dict[object, Line] = {}
    for line in lines:
        if state["owner", line.site] is power:
            kinds = line.kinds | merged[line.site].kinds if line.site in merged else line.kinds
            merged[line.site] = Line(line.site, state["value", line.site], kinds, "1.2-factories")
        else:
            merged[line] = line
    return list(merged.values())


def gun_lines(state: State, lines: list[Line], power: Power) -> list[Line]:
    guns, room = kinds_with(state, power, "aa_dice"), number(state, "guns_built_a_turn")
    sites = (site for site in homeland(state, power) if state["value", site] > number(state, "guns_under_value"))
    return [line._replace(kinds=line.kinds - guns) for line in lines] + [
        Line(site, room, guns, "1.9-aa-guns") for site in sites
    ]


def gun_limits(state: State, power: Power, kind: UnitType) -> Iterator[Limit]:
    for site in state.territories(power) if state.stats(power, kind).aa_dice else ():
        guns = [unit for unit in state.units(site) if unit.stats.aa_dice]
        most, a_turn = (
            max(0, state["value", site] - number(state, "guns_under_value")),
            number(state, "guns_built_a_turn"),
        )
        spaces = only(state, site)
        yield Limit(max(0, most - len(guns)), "1.9-aa-guns", f"{site} may hold at most {most} guns", spaces=spaces)
        left = max(0, a_turn - sum(unit.has("new") for unit in guns))
        yield Limit(left, "1.9-aa-guns", f"{site} builds only {a_turn} gun a turn", spaces=spaces)


def marine_yard(state: State, power: Power, kind: UnitType) -> Iterator[Limit]:
    if kind is state.world.unit_type("marine"):
        yard = only(state, place(state, "Western US")) & state.spaces_with(power, having="produces", without=["new"])
        yield Limit(
            0, "9.4-marines", "marines come only from the factory in Western US", spaces=state.world.land - yard
        )


def idle_factories(state: State, power: Power, kind: UnitType) -> Iterator[Limit]:
    moved = state.world.set_of(unit.space for unit in state.units_of(power, having="produces") if unit.moved)
    stats = state.stats(power, kind)
    factoryless = (stats.foot and state.rules.uses("levies")) or (stats.aa_dice and state.rules.uses("1.9-aa-guns"))
    if moved and not factoryless:
        yield Limit(0, "10.5-moving-factories", "a factory that has moved cannot build in the same turn", spaces=moved)
