"""Rail networks. Any unit with a capacity is the hub of one."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from grandfront.basegame import Terrain, report_move
from grandfront.plugin import (
    Answer,
    Army,
    OneOf,
    Order,
    Power,
    Remark,
    RulesBuilder,
    Space,
    SpaceSet,
    State,
    Unit,
    Verb,
    army_of,
    army_text,
    select,
)
from grandfront_flames.common import TRIP, has_moved, listing, only

RULE = "rail"
MOST_WAYS = 200  # of sharing a load that are followed up; dozens of small hubs would otherwise make millions


class Network(NamedTuple):
    hub: Unit
    room: int
    stations: SpaceSet

    def takes(self, unit: Unit) -> bool:
        return unit.space in self.stations and unit.stats.bulk <= self.room and unit.type is not self.hub.type


def networks(state: State, power: Power, *, even_full: bool = False) -> list[Network]:
    """Fixed hubs come first, which keeps the others for the land that only they reach."""
    team, used, found = state.team(power), Counter(dict(state.rows("railed"))), []
    land = state.territories(team) - Terrain(state, power).infiltrated
    held = land & state.territories(team, at_start=True)
    for hub in sorted(state.units(owner=power), key=lambda unit: unit.type.domain != "fixed"):
        stats = hub.stats
        capacity = stats.rail_capacity + stats.rail_per_level * stats.level
        room = capacity - used[hub.id]
        if (capacity if even_full else room) > 0 and hub.space in (track := land if stats.rail_to_conquests else held):
            found.append(Network(hub, room, state.world.distances(hub.space, track).reached))
    return found


def passengers(state: State, power: Power, space: Space | None = None) -> list[Unit]:
    troops = (unit for unit in state.units(space, power) if unit.type.domain == "land")
    return [unit for unit in troops if unit.stats.bulk and not has_moved(unit)]


def _share_out(units: list[Unit], lines: list[Network]) -> list[Network] | None:
    """A network for each unit, the earlier ones for choice. None if there is no way."""
    ways: dict[tuple[int, ...], list[Network]] = {tuple(line.room for line in lines): []}
    for unit in units:
        onward: dict[tuple[int, ...], list[Network]] = {}
        for rooms, way in islice(ways.items(), MOST_WAYS):
            for at, line in enumerate(lines):
                if line._replace(room=rooms[at]).takes(unit):
                    onward.setdefault((*rooms[:at], rooms[at] - unit.stats.bulk, *rooms[at + 1 :]), [*way, line])
        ways = onward
    return next(iter(ways.values()), None)


def _rail(state: State, power: Power, order: Order) -> None:
    start, goal, army = order["from"], order["to"], order["units"]
    units = select(passengers(state, power, start), army)
    if units is None:
        reason = f"only land units that have a size and have not moved or fought go by rail, and {start} has too few"
        raise state.refusal("not-enough-units", RULE, reason)
    lines = [line for line in networks(state, power) if start in line.stations and goal in line.stations]
    if not lines or start is goal:
        full = networks(state, power, even_full=True) if start is not goal else []
        if any(start in line.stations and goal in line.stations for line in full):
            raise state.refusal("over-limit", RULE, f"the rail networks to {goal} have no capacity left this turn")
        raise state.refusal("no-route", RULE, f"no network of {power} runs from {start} to {goal}")
    for kind in army:
        if all(line.hub.type is kind for line in lines):
            raise state.refusal("not-freight", RULE, f"a {kind} cannot ship another, and no other network runs there")
        Terrain(state, power).check(state.stats(power, kind), False, start, goal)
    units.sort(key=lambda unit: -unit.stats.bulk)
    if (way := _share_out(units, lines)) is None:
        room = listing(line.room for line in lines)
        reason = f"{army_text(army)} does not fit the networks to {goal}, which have {room} size points left"
        raise state.refusal("over-limit", RULE, reason)
    used = Counter(dict(state.rows("railed")))
    for unit, line in zip(units, way, strict=True):
        used[line.hub.id] += unit.stats.bulk
    state.set_rows("railed", sorted(used.items()))
    for unit in units:
        unit.origin, unit.space = start, goal
        unit.mark("committed")
    report_move(state, power, units, [start, goal], f"{power} sends {army_text(army)} by rail from {start} to {goal}.")


def _answers(state: State, power: Power) -> Iterator[Answer]:
    lines, terrain = networks(state, power), Terrain(state, power)
    waiting = passengers(state, power) if lines else []
    for unit in {(unit.space, unit.type): unit for unit in waiting}.values():
        count = army_of(each for each in waiting if each.space is unit.space)[unit.type]
        able = [line for line in lines if line.takes(unit)]
        for stations in {tuple(line.stations): line.stations for line in able}.values():
            most = sum(line.room // unit.stats.bulk for line in able if not stations - line.stations)
            goals = OneOf(terrain.allowed(stations - only(state, unit.space), unit.stats, False, unit.space))
            yield Answer({"units": Army({unit.type: min(count, most)}), "from": unit.space, "to": goals})


def _notes(state: State, power: Power) -> Iterator[Remark]:
    if lines := networks(state, power):
        yield Remark(
            f"Size points left this turn: {', '.join(f'{line.room} through {line.hub.space}' for line in lines)}."
        )
    elif networks(state, power, even_full=True):
        yield Remark("The rail networks have no capacity left this turn.", closed=True)


def rail(rules: RulesBuilder) -> None:
    rules.declare_list("railed", ["number", "number"], lasts="turn")
    summary = "Send land units any distance over a rail network."
    rules.verbs("noncombat-move").add("rail", Verb("rail", summary, _rail, fields=TRIP, answers=_answers, notes=_notes))
