"""Soviet partisans."""

from collections.abc import Iterator

from grandfront.basegame import Ban, Limit, Line, bought, capture
from grandfront.plugin import Phase, Power, RulesBuilder, SpaceSet, State, Stats, UnitType
from grandfront_waw.common import axis, nation, number, once_held_by
from grandfront_waw.invasions import open_skirmish
from grandfront_waw.war import at_war

RULE = "partisans"


def _soviet_land(state: State) -> Iterator[tuple[SpaceSet, SpaceSet]]:
    """An area is the land in which partisans can live, and the part of it that is free to enter."""
    occupied = once_held_by(state, "USSR") & state.territories(axis(state))
    free = occupied - state.spaces_with(axis(state), domain="land")
    yield occupied, free if at_war(state, nation(state, "USSR")) else state.world.nowhere


def _union(state: State, part: int) -> SpaceSet:
    spaces = state.world.nowhere
    for area in state.gather("partisan-areas"):
        spaces |= area[part]
    return spaces


def haunts(state: State) -> SpaceSet:
    return state.spaces_with(nation(state, "USSR"), having="guerrilla")


def hideouts(state: State) -> SpaceSet:
    """Where a partisan may be placed, or move to."""
    return _union(state, 1)


def _kind(state: State) -> UnitType:
    return state.world.unit_type("partisan")


def _purchase_limit(state: State, power: Power) -> Iterator[Limit]:
    if power is nation(state, "USSR"):
        areas = sum(bool(free) for _, free in state.gather("partisan-areas"))
        most = areas * number(state, "partisans_a_turn")
        reason = f"{most} can be raised now: partisans need occupied land with no garrison and, in the USSR, a war"
        yield Limit(most - bought(state).count(_kind(state)), RULE, reason, kind=_kind(state))


def _lines(state: State, lines: list[Line], power: Power) -> list[Line]:
    kinds = frozenset([_kind(state)])
    lines = [line._replace(kinds=line.kinds - kinds) for line in lines]
    sites = hideouts(state) if power is nation(state, "USSR") else ()
    return lines + [Line(site, number(state, "partisans_a_turn"), kinds, RULE) for site in sites]


def _placement_limits(state: State, _power: Power, kind: UnitType) -> Iterator[Limit]:
    if kind is not _kind(state):
        yield Limit(0, RULE, "partisans keep anything from being built in {space}", spaces=haunts(state))
        return
    reason = "a partisan starts in occupied land with no garrison, and {space} is not that"
    yield Limit(0, RULE, reason, spaces=state.world.passable - hideouts(state))
    for area, _ in state.gather("partisan-areas"):
        raised = sum(unit.space in area for unit in state.units(type=kind, flag="new"))
        yield Limit(
            number(state, "partisans_a_turn") - raised,
            RULE,
            "no more can be raised around {space} this turn",
            spaces=area,
        )


def _transit(state: State, spaces: SpaceSet, _power: Power, stats: Stats) -> SpaceSet:
    return spaces | _union(state, 0) if stats.guerrilla else spaces


def _bans(state: State, power: Power) -> Iterator[Ban]:
    if state.spaces_with(power, having="guerrilla"):
        reason = "partisans stay in occupied land with no garrison, and {space} is not that"
        yield Ban(
            state.world.passable - hideouts(state), RULE, reason, units=lambda stats: stats.guerrilla, crossing=True
        )


def _hunted(state: State, power: Power) -> Iterator[tuple[Power, SpaceSet]]:
    """An occupier may fight partisans without going to war."""
    if haunts(state) & state.territories(state.friends(power)):
        yield nation(state, "USSR"), state.world.nowhere


def _disband_homeless(state: State) -> None:
    partisans = state.units_of(nation(state, "USSR"), having="guerrilla")
    homes = _union(state, 0) if partisans else state.world.nowhere
    state.remove_units([unit for unit in partisans if unit.space not in homes], "disbanded")


class LinkUp(Phase):
    def decide(self, state: State) -> None:
        ussr, needed = nation(state, "USSR"), max(1, number(state, "partisans_to_link"))
        for space in haunts(state) & hideouts(state) if state.power is ussr else ():
            band = state.units(space, ussr, type=_kind(state))
            if len(band) >= needed:
                state.emit("link-up", f"The partisans in {space} link up.", space=space)
                state.remove_units(band, "they join the army")
                state.add_units({state.world.unit_type("infantry"): len(band) // needed}, ussr, space)
                open_skirmish(state, ussr, state["owner", space])
                capture(state, space, ussr)
                for unit in state.units(space):
                    unit.mark(*("withdrawing",) * (unit.owner in axis(state)))


def partisans(rules: RulesBuilder) -> None:
    rules.on("partisan-areas").add("soviet-land", _soviet_land)
    rules.on("purchase-limits").add("partisans", _purchase_limit)
    rules.on("production-lines").add("partisans", _lines)
    rules.on("placement-limits").add("partisans", _placement_limits)
    rules.on("transit").add("partisans", _transit)
    rules.on("move-bans").add("partisans", _bans)
    rules.on("open-to-attack").add("partisans", _hunted)
    rules.on("revenue").add("partisans", lambda state, spaces, _power: spaces - haunts(state))
    rules.on("pending").add("partisans", _disband_homeless)
    rules.phases.add("link-up", LinkUp(), after="placement")
