"""Strategic rail movement."""

from collections.abc import Iterator
from functools import partial

from grandfront.basegame import Terrain, report_move, steps_left
from grandfront.plugin import (
    Answer,
    Army,
    Number,
    OneOf,
    Order,
    Power,
    Remark,
    RulesBuilder,
    Space,
    SpaceSet,
    State,
    Stats,
    Unit,
    Verb,
    army_of,
    army_text,
    select,
)
from grandfront_waw.common import TRIP, only, rule_of

RULE = "rail"


def impulses(state: State) -> int:
    return state.refine("impulses", 1)


def trains_left(state: State, power: Power) -> int:
    owner = state.refine("railway-owner", power)
    last_impulse = state["impulses_played"] + 1 >= impulses(state)
    return state.world.numbers.get(f"rail_{owner}".lower(), 0) - state["railed", owner] if last_impulse else 0


def _allowance(state: State, power: Power) -> str:
    if state["impulses_played"] + 1 < impulses(state):
        return "rail is for the last impulse"
    owner = state.refine("railway-owner", power)
    most, left = state.world.numbers.get(f"rail_{owner}".lower(), 0), max(0, trains_left(state, power))
    if not most:
        return f"{power} may move no units by rail"
    share = f"{owner}'s {most}" if owner is not power else f"its {most}"
    return f"{power} may move {left or 'no'} more {'unit' if left == 1 else 'units'} by rail, of {share} a turn"


def _notes(state: State, power: Power) -> Iterator[Remark]:
    owner, text = state.refine("railway-owner", power), _allowance(state, power)
    if state.world.numbers.get(f"rail_{owner}".lower()):
        yield Remark(f"{text[0].upper()}{text[1:]}.", closed=trains_left(state, power) <= 0)


def passengers(state: State, power: Power, space: Space | None = None) -> list[Unit]:
    units = (unit for unit in state.units(space, power) if unit.type.domain == "land" and not unit.stats.guerrilla)
    return [unit for unit in units if not unit.moved and steps_left(unit, False)]


def stations(terrain: Terrain, stats: Stats, start: Space) -> SpaceSet:
    network = (terrain.held & terrain.passable) - terrain.infiltrated
    reached = terrain.world.distances(start, network).reached if start in network else terrain.world.nowhere
    return terrain.allowed(reached, stats, False, start) - only(terrain.state, start)


def _rail(state: State, power: Power, order: Order) -> None:
    start, goal, army, terrain = order["from"], order["to"], order["units"], Terrain(state, power)
    owner = state.refine("railway-owner", power)
    for kind in army:
        terrain.check(state.stats(power, kind), False, start, goal)
    units = select(passengers(state, power, start), army)
    if units is None:
        reason = f"only land units that have neither moved nor fought go by rail, and {start} has too few"
        raise state.refusal("not-enough-units", RULE, reason)
    for unit in units:
        if goal not in stations(terrain, unit.stats, start):
            reason = f"no line runs from {start} to {goal} through land that has been friendly since the turn began"
            raise state.refusal("no-route", RULE, reason)
    if len(units) > trains_left(state, power):  # last, so that it is the reason only where nothing else is in the way
        raise state.refusal("over-limit", rule_of(state, f"rail_{power}".lower(), RULE), _allowance(state, power))
    state["railed", owner] += len(units)
    for unit in units:
        unit.origin, unit.space = start, goal
        unit.mark("committed")
    report_move(state, power, units, [start, goal], f"{power} sends {army_text(army)} by rail from {start} to {goal}.")


def _answers(state: State, power: Power) -> Iterator[Answer]:
    terrain, left = Terrain(state, power), trains_left(state, power)
    waiting = passengers(state, power) if left > 0 else []
    for start in dict.fromkeys(unit.space for unit in waiting):
        for kind, count in army_of(unit for unit in waiting if unit.space is start).items():
            goals = OneOf(partial(stations, terrain, state.stats(power, kind), start))
            yield Answer({"units": Army({kind: count}, total=Number(1, left)), "from": start, "to": goals})


def rail(rules: RulesBuilder) -> None:
    rules.declare_slot("railed", per=["power"], lasts="turn")
    summary = "Send land units any distance through friendly territory."
    rules.verbs("noncombat-move").add("rail", Verb("rail", summary, _rail, fields=TRIP, answers=_answers, notes=_notes))
