"""Which units a nation may buy, and where they are placed."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from grandfront.basegame import Limit, Line, Terrain, homeland
from grandfront.plugin import Power, RulesBuilder, Space, State, Stats, Tech, UnitType
from grandfront_flames.common import facilities_of, listing

RULE = "unit-lists"


def _why_barred(world: Any, power: Power, techs: frozenset[Tech], kind: UnitType) -> Limit | None:
    builds = None if kind.domain == "fixed" else world.field(power, "builds")
    builders = world.field(kind, "built_by")
    openers = [tech for tech in world.techs if kind in (world.field(tech, "opens") or ())]
    listed = kind in (builds or ()) or power in (builders or ())
    if listed or (builds is None and builders is None) or not techs.isdisjoint(openers):
        return None
    reason = f"{power} may not build {kind}"
    if builds is not None:
        reason += f"; its list is {listing(builds)}" if builds else ""
    elif openers := [tech for tech in openers if not tech.barred_for(power)]:
        reason += f" without the tech {listing(openers, 'or')}"
    key = ("units", kind.name, "built_by") if builds is None else ("powers", power.name, "builds")
    return Limit(0, world.set_by(*key) or RULE, reason, kind=kind)


@lru_cache(maxsize=256)
def _barred(world: Any, power: Power, techs: frozenset[Tech]) -> dict[UnitType, Limit]:
    kinds = (kind for kind in world.unit_types if not (kind.like or world.table(None)[kind.index].per_transport))
    return {kind: limit for kind in kinds if (limit := _why_barred(world, power, techs, kind))}


def barred(state: State, power: Power) -> dict[UnitType, Limit]:
    """A tech opens its units as soon as it is paid for."""
    if not state.rules.uses(RULE):
        return {}
    return _barred(state.world, power, state.techs_in_force(power).union(*(row[1:] for row in _pending(state, power))))


def _pending(state: State, power: Power) -> list[tuple[Any, ...]]:
    return [row for row in state.rows("researched") if row[0] is power]


def unit_lists(rules: RulesBuilder) -> None:
    rules.on("purchase-limits").add(RULE, lambda state, power: barred(state, power).values())


def output(state: State, site: Space) -> int:
    stats = [unit.stats for unit in state.units(site, state.power) if unit.stats.produces]
    value = state["value", site]
    return sum(each.places + each.places_per_level * each.level + each.places_per_value * value for each in stats)


def _is_manufactured(stats: Stats) -> bool:
    return not (stats.infantry_class or stats.per_transport or getattr(stats, "fortification", False))


def barracks(state: State, power: Power) -> dict[Space, int]:
    """The infantry that each territory may take on this turn."""
    world, homes = state.world, (space for space in homeland(state, power) if space.original_owner is power)
    return {space: mps * world.numbers["infantry_per_mp"] for space in homes if (mps := world.field(space, "manpower"))}


def _lines(state: State, usual: list[Line], power: Power) -> list[Line]:
    world, held, lines = state.world, homeland(state, power), []
    table = {kind: state.stats(power, kind) for kind in world.unit_types if kind.domain != "fixed"}
    made = frozenset(kind for kind, stats in table.items() if _is_manufactured(stats))
    lesser = frozenset(kind for kind in made if not table[kind].capital_class)
    for line in usual:
        yards = any(unit.stats.produces and unit.stats.places_capitals for unit in state.units(line.site, power))
        lines.append(line._replace(kinds=line.kinds & (made if yards else lesser)))
    infantry = frozenset(kind for kind, stats in table.items() if stats.infantry_class)
    lines += [Line(space, room, infantry) for space, room in barracks(state, power).items()]
    # A line for every territory slows each placement, so there are none until they are needed.
    forts = frozenset(kind for kind, stats in table.items() if getattr(stats, "fortification", False))
    if any(state["bought", kind] or state.units(owner=power, type=kind, flag="new") for kind in forts):
        lines += [Line(space, world.numbers["forts_per_territory"], forts) for space in held]
    return lines


def _limits(state: State, power: Power, kind: UnitType) -> Iterator[Limit]:
    stats, world = state.stats(power, kind), state.world
    if stats.capital_class and state["phase"] == "placement":
        yards = (u.space for u in facilities_of(state, power) if u.stats.produces and u.stats.places_capitals)
        unserved = world.sea - world.distances(world.set_of(yards), world.sea, 1).reached
        yield Limit(0, "placement", "no complex beside {space} can place a capital ship", spaces=unserved)
    if getattr(stats, "fortification", False):
        yield Limit(0, "placement", f"{kind} cannot be placed at sea", spaces=world.sea)
    if kind.domain != "land":
        hostile = Terrain(state, power).occupied & state.world.sea
        yield Limit(0, "placement", "nothing is placed in {space} while the enemy has ships there", spaces=hostile)
    elif stats.infantry_class and state["phase"] == "placement":
        homes = (space for space in state.territories(power) if space.original_owner is power)
        barren = state.world.land - state.world.set_of(s for s in homes if state.world.field(s, "manpower"))
        yield Limit(0, "placement", f"{{space}} yields no MPs to {power}, so it raises no infantry", spaces=barren)


def configure(rules: RulesBuilder) -> None:
    rules.on("factory-output").add("complexes", lambda state, _usual, site: output(state, site))
    rules.on("production-lines").add("complexes", _lines)
    rules.on("placement-limits").add("sites", _limits)
