"""`forbid`, `limit` and `builds`: where units may go, and what may be bought and placed."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial
from typing import Any

from grandfront.plugin import Power, RulesBuilder, State, Stats, UnitType
from grandfront.rules.battle.steps import Cell, selectors
from grandfront.rules.battle.toml.selectors import Fault
from grandfront.rules.world import Table, World
from grandfront.standard.constraints import Ban, Limit
from grandfront.standard.economy.factories import Line, homeland
from grandfront.standard.economy.purchase import bill_for
from grandfront.standard.economy.treasuries import waiting
from grandfront.standard.effects.effect import Effect
from grandfront.standard.effects.impossible import could_stand
from grandfront.standard.effects.stats import marking
from grandfront.standard.effects.things import Selector
from grandfront.standard.movement.terrain import Barrier

# The keywords of the ban for each, and how its refusal begins.
_BANS: dict[str, tuple[dict[str, bool], str]] = {
    "entering": ({"crossing": True}, "it may not enter {space}"),
    "stopping": ({}, "it may not end its move in {space}"),
    "crossing": ({"crossing": True, "ending": False}, "it may not pass through {space}"),
    "attacking": ({"combat": True}, "it may not attack {space}"),
    "leaving": ({}, "it may not leave for {space}"),
}


@lru_cache(maxsize=256)
def _selected(selector: Selector, table: Table) -> frozenset[UnitType]:
    return frozenset(kind for kind in selector.kinds if selector.units._matches(Cell(0, table, kind), None))


def kinds_of(effect: Effect, state: State, power: Power) -> frozenset[UnitType]:
    """The types that it applies to, as the power would buy them."""
    selector, table = effect.units, state.tables[power.index]
    if selector.is_by_type:
        return selector.kinds
    return _selected(selector, table)


def _in_order(kinds: frozenset[UnitType]) -> list[UnitType]:
    return sorted(kinds, key=lambda kind: kind.index)


def _bans(
    effect: Effect, binds: Callable[[Stats], bool] | None, flies: bool, state: State, power: Power
) -> Iterator[Ban]:
    if not effect.stands(state, power):
        return
    spaces = effect.spaces(state, power)
    for what in (what for what in effect.does["forbid"] if what in _BANS and spaces):
        keywords: dict[str, Any] = {**_BANS[what][0], "units": binds, "all_aircraft": flies}
        if what == "leaving":
            keywords["starts"] = spaces
        barred = (~spaces if effect.places else spaces) if what == "leaving" else spaces
        yield Ban(barred, effect.rule, f"{_BANS[what][1]}: {effect.words}", **keywords)


def _borders(
    effect: Effect, binds: Callable[[Stats], bool] | None, state: State, power: Power, stats: Stats
) -> Iterator[Barrier]:
    if (binds is None or binds(stats)) and effect.stands(state, power):
        inner, far = (places.at(state, power) for places in effect.given["between"])
        for one, other in ((space, near) for space in inner for near in space.neighbours if near in far):
            yield Barrier(one, other, effect.rule, f"it may not cross between {one} and {other}: {effect.words}")


def _add_movement(rules: RulesBuilder, effect: Effect, world: World, forbidden: set[str]) -> None:
    selector, binds, name = effect.units, None, f"{effect.name} ban"
    if not (selector.is_by_type and len(selector.kinds) == len(world.unit_types)):
        rules._changes.append(marking(effect, name))
        binds = lambda stats: name in stats._changes  # noqa: E731
    aircraft = {kind for kind in world.unit_types if kind.domain == "air"}
    flies = selector.is_by_type and aircraft <= selector.kinds
    if sides := effect.given.get("between"):
        if forbidden != {"crossing"} or effect.places:
            raise Fault(("between",), 'it goes with forbid = "crossing" alone, and takes the place of `in`')
        borders = [(one, near) for one in sides[0].within for near in one.neighbours if near in sides[1].within]
        if not any(one.kind == other.kind for one, other in borders):
            raise Fault(("between",), "those places share no border, and a coast does not count as one")
        if "units" in effect.given and selector.kinds <= aircraft:
            raise Fault(("between",), "no border stops aircraft; close spaces to them with `in`")
        rules.on("barriers").add(effect.name, partial(_borders, effect, binds))
        return
    if forbidden & {"entering", "crossing"} and not flies and aircraft & selector.kinds:
        problem = "a power's aircraft share their airspace, so name all of them, or add `except = 'aircraft'`"
        raise Fault(("units",), f'{problem}; forbid = "stopping" works for any')
    if forbidden & {"entering", "crossing", "stopping"} and not effect.places:
        raise Fault(("forbid",), "it needs `in`, to say where")
    rules.on("move-bans").add(effect.name, partial(_bans, effect, binds, flies))


def _unplaceable(effect: Effect, state: State, power: Power, kind: UnitType) -> Iterator[Limit]:
    if effect.stands(state, power) and kind in kinds_of(effect, state, power):
        reason = f"{kind} may not be placed in or from {{space}}: {effect.words}"
        yield Limit(0, effect.rule, reason, spaces=effect.spaces(state, power))


def _without_kinds(effect: Effect, state: State, lines: list[Line], power: Power) -> list[Line]:
    """So that what could not be placed is not bought, by a player or by a bot."""
    kinds = kinds_of(effect, state, power)
    if all(line.kinds.isdisjoint(kinds) for line in lines) or not effect.stands(state, power):
        return lines
    spaces = effect.spaces(state, power)
    return [line._replace(kinds=line.kinds - kinds) if line.site in spaces else line for line in lines]


def _left(effect: Effect, limits: Mapping[str, int], state: State, power: Power) -> tuple[frozenset[UnitType], int]:
    """Its types, and how many more of them may be bought."""
    kinds, ordered = kinds_of(effect, state, power), waiting(state, power)
    bought = sum(ordered[kind] for kind in kinds)
    counts = {"bought": bought, "owned": bought + sum(unit.type in kinds for unit in state.units_of(power))}
    return kinds, min(limits[key] - counts[key] for key in counts if key in limits)


def _purchase_limits(effect: Effect, limits: Mapping[str, int], state: State, power: Power) -> Iterator[Limit]:
    if not effect.stands(state, power):
        return
    if limits.keys() & {"bought", "owned"}:
        kinds, left = _left(effect, limits, state, power)
        for kind in _in_order(kinds):
            more = f"only {left} more" if left > 0 else "no"
            yield Limit(left, effect.rule, f"{power} may buy {more} {kind} now: {effect.words}", kind=kind)
    if "spent" in limits:
        kinds, money = kinds_of(effect, state, power), state.world.resources[0]
        ordered = {kind: count for kind, count in waiting(state, power).items() if kind in kinds}
        left = limits["spent"] - bill_for(state, power, ordered)[money]
        reason = f"{power} may spend only {max(0, left)} more on them: {effect.words}"
        yield Limit(left, effect.rule, reason, exempt=frozenset(state.world.unit_types) - kinds)


def _check_total(
    effect: Effect, limits: Mapping[str, int], state: State, power: Power, army: Mapping[UnitType, int]
) -> None:
    """A `Limit` is for one type, and these are for several together."""
    if effect.stands(state, power):
        kinds, left = _left(effect, limits, state, power)
        if left < 0 and not kinds.isdisjoint(army):
            raise state.refusal("over-limit", effect.rule, f"that is {-left} too many: {effect.words}")


def _placement_limits(effect: Effect, state: State, power: Power, kind: UnitType) -> Iterator[Limit]:
    if effect.stands(state, power) and kind in (kinds := kinds_of(effect, state, power)):
        most, spaces = effect.does["limit"]["placed"], effect.spaces(state, power)
        spaces &= state.world.sea if most and kind.domain == "sea" else spaces  # a ship counts where it appears
        reason = f"{{space}} takes only {most} a turn: {effect.words}"
        yield Limit(most, effect.rule, reason, spaces=spaces)
        placed = [unit.space for unit in state.units(owner=power, flag="new") if unit.type in kinds]
        for space in state.world.set_of(placed) & spaces:
            yield Limit(max(0, most - placed.count(space)), effect.rule, reason, spaces=state.world.set_of([space]))


def _check_types(effect: Effect) -> None:
    if any(each._flag or each._damaged is not None for each in selectors(effect.units.units)):
        raise Fault(("units",), "units that are bought or placed have no flag or damage to select them by")


def _add_purchase_limits(rules: RulesBuilder, effect: Effect, limits: Mapping[str, int], name: str) -> None:
    rules.on("purchase-limits").add(name, partial(_purchase_limits, effect, limits))
    if len(effect.units.kinds) > 1 and (limits.get("bought") or limits.get("owned")):
        rules.on("purchased").add(name, partial(_check_total, effect, limits))


def add_forbidden(rules: RulesBuilder, effect: Effect, world: World) -> None:
    forbidden = set(effect.does["forbid"])
    if forbidden & _BANS.keys() or "between" in effect.given:
        _add_movement(rules, effect, world, forbidden)
    if forbidden - _BANS.keys():
        _check_types(effect)
    if "buying" in forbidden:
        if effect.places and len(forbidden) == len(effect.does) == 1:
            raise Fault(("in",), 'units are bought in no place; write forbid = "placing"')
        _add_purchase_limits(rules, effect, {"bought": 0}, f"{effect.name}-forbidden")
    if "placing" in forbidden:
        rules.on("placement-limits").add(f"{effect.name}-forbidden", partial(_unplaceable, effect))
        rules.on("production-lines").add(f"{effect.name}-forbidden", partial(_without_kinds, effect))


def add_limits(rules: RulesBuilder, effect: Effect, world: World) -> None:
    limits = effect.does["limit"]
    _check_types(effect)
    if limits.get("placed") and effect.places and not could_stand(effect.units.kinds, effect.places.within, world):
        raise Fault(("in",), "those units never appear in those places; ships are counted in their sea zone")
    if "placed" in limits:
        rules.on("placement-limits").add(effect.name, partial(_placement_limits, effect))
    elif effect.places and len(effect.does) == 1:
        raise Fault(("in",), "only the limit `placed` goes by a place")
    if limits.keys() - {"placed"}:
        _add_purchase_limits(rules, effect, limits, effect.name)


def _with_lines(effect: Effect, state: State, lines: list[Line], power: Power) -> list[Line]:
    if not effect.stands(state, power):
        return lines
    kinds, room = frozenset(k for k in kinds_of(effect, state, power) if k.domain != "fixed"), effect.does["builds"]
    sites = effect.spaces(state, power) & homeland(state, power)
    added = [Line(site, state["value", site] if room is None else room, kinds, effect.rule) for site in sites]
    for line in added:  # two that are equal would count as one
        twin = next(
            (each for each in lines if (each.site, each.kinds, each.rule) == (line.site, kinds, line.rule)), None
        )
        lines = [each for each in lines if each is not twin] + [
            line._replace(room=line.room + (twin.room if twin else 0))
        ]
    return [line for line in lines if line.room or line not in added]


def add_lines(rules: RulesBuilder, effect: Effect, world: World) -> None:
    _check_types(effect)
    if not effect.places or not effect.places.within - world.sea:
        raise Fault(("in",), "territories build, and ships appear beside them; name land")
    if all(kind.domain == "fixed" for kind in effect.units.kinds):
        raise Fault(("units",), "a fixed unit needs no factory; it is placed in any territory with a value")
    rules.on("production-lines").add(effect.name, partial(_with_lines, effect), first=True)
