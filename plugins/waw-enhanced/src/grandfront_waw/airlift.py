"""Paratroop drops, and infantry flown from one territory to another."""

from collections.abc import Iterator
from functools import partial

from grandfront.basegame import Terrain, check_landings, fly_units, report_move, steps_left
from grandfront.plugin import (
    Answer,
    Army,
    Modifier,
    OneOf,
    Order,
    Phase,
    Power,
    RulesBuilder,
    Space,
    SpaceSet,
    State,
    Stats,
    Unit,
    Units,
    Verb,
    army_of,
    army_text,
    rounds,
    select,
)
from grandfront_waw.common import MUST_LAND, TRIP, only

RULE = "paratroopers"


def troops(state: State, power: Power, combat: bool, space: Space | None = None) -> list[Unit]:
    units = (unit for unit in state.units(space, power) if (unit.stats.parachutes if combat else unit.stats.foot))
    return [unit for unit in units if not unit.moved and steps_left(unit, combat)]


def _ranges(terrain: Terrain, start: Space, combat: bool) -> dict[Unit, int]:
    """The aircraft that can collect a load from a territory, with the steps that each then has left."""
    found, steps = {}, terrain.flights(start)
    for unit in terrain.state.units_of(terrain.power, having="lifts"):
        if unit.space is start and not unit.moved:
            found[unit] = steps_left(unit, combat)
        elif unit.stats.lifts_en_route and not unit.has("fought") and steps.get(unit.space) is not None:
            found[unit] = steps_left(unit, combat) - steps[unit.space]
    return {unit: left for unit, left in found.items() if left > 0}


def _range(terrain: Terrain, start: Space, steps: int, combat: bool) -> SpaceSet:
    out = terrain.flights(start, steps)
    if not combat:
        return out.reached & terrain.airfields
    targets = out.reached & terrain.contested
    home = terrain.homeward
    return terrain.world.set_of(s for s in targets if home.get(s) is not None and out[s] + home[s] <= steps)


def goals(terrain: Terrain, stats: Stats, start: Space, combat: bool) -> SpaceSet:
    spaces = terrain.world.nowhere
    for carrier, steps in _ranges(terrain, start, combat).items():
        spaces |= terrain.allowed(_range(terrain, start, steps, combat), carrier.stats, combat, carrier.space)
    return terrain.allowed(spaces, stats, combat, start) - only(terrain.state, start)


def _carrying_rule(state: State, power: Power) -> str:
    rules = (
        state.world.stat_set_by(power, kind, "lifts")
        for kind in state.world.unit_types
        if state.stats(power, kind).lifts
    )
    return next(filter(None, rules), RULE)


def _carry(state: State, power: Power, order: Order, combat: bool) -> None:
    start, goal, terrain, before = order["from"], order["to"], Terrain(state, power), state.copy()
    units = select(troops(state, power, combat, start), order["units"])
    if units is None:
        who = "a paratrooper" if combat else "infantry"
        raise state.refusal(
            "not-enough-units", RULE, f"only {who} that has not moved can be flown, and {start} has too few"
        )
    for unit in units:
        terrain.check(unit.stats, combat, start, goal)
    if goal is start or goal not in (terrain.contested if combat else terrain.airfields):
        where = (
            "a drop needs hostile territory" if combat else "troops are flown to land that has been friendly all turn"
        )
        raise state.refusal("no-target", RULE, f"{where}, and {goal} will not do")
    able = [
        unit for unit, steps in _ranges(terrain, start, combat).items() if goal in _range(terrain, start, steps, combat)
    ]
    able.sort(key=lambda unit: (unit.id not in (order["using"] or ()), unit.stats.cost, unit.space is not start))
    seats = [unit for unit in able for _ in range(unit.stats.lifts)]
    if len(seats) < len(units):
        reason = f"aircraft can carry {len(seats)} from {start} to {goal}{' and then land' * combat}, not {len(units)}"
        raise state.refusal("no-room", _carrying_rule(state, power), reason)
    if unused := set(order["using"] or ()) - {unit.id for unit in seats[: len(units)]}:
        raise state.refusal("no-such-unit", RULE, f"unit #{min(unused)} cannot fly these troops")
    for carrier in dict.fromkeys(seats[: len(units)]):
        fly_units(state, [carrier], goal, combat=combat, via=[start] * (carrier.space is not start), overfly=combat)
    for unit, carrier in zip(units, seats, strict=False):
        unit.origin, unit.space, unit.aboard = start, goal, carrier if combat else None
        unit.mark("committed")
    report_move(
        state, power, units, [start, goal], f"{power} flies {army_text(order['units'])} from {start} to {goal}."
    )
    check_landings(before, state, combat=combat)


def _answers(state: State, power: Power, combat: bool) -> Iterator[Answer]:
    terrain = Terrain(state, power)
    waiting = troops(state, power, combat) if state.units_of(power, having="lifts") else []
    for start in dict.fromkeys(unit.space for unit in waiting):
        for kind in army_of(unit for unit in waiting if unit.space is start):
            spaces = OneOf(partial(goals, terrain, state.stats(power, kind), start, combat))
            yield Answer(
                {"units": Army({kind: 1}), "from": start, "to": spaces},
                caveat=MUST_LAND,
            )


def _jump(state: State, space: Space | None = None) -> None:
    for unit in state.units(space):
        if (carrier := unit.aboard) and carrier.type.domain == "air":
            unit.aboard = None
            unit.mark("dropped")
            carrier.mark("dropped" if carrier.stats.stays_after_drop else "fought")
            text = f"{unit.owner} drops 1 {unit.type} in {unit.space}."
            state.emit("drop", text, power=unit.owner, space=unit.space)


class Drops(Phase):
    joint = True

    def decide(self, state: State) -> None:
        _jump(state)


def paratroopers(rules: RulesBuilder) -> None:
    for name, decision, summary in (
        ("drop", "combat-move", "Fly paratroopers to an attack."),
        ("airlift", "noncombat-move", "Fly infantry to a friendly territory."),
    ):
        combat = decision == "combat-move"
        verb = Verb(
            name,
            summary,
            partial(_carry, combat=combat),
            fields=TRIP | {"using": "ids?"},
            answers=partial(_answers, combat=combat),
        )
        rules.verbs(decision).add(name, verb)
    rules.phases.add("drops", Drops(), after="combat-move")
    rules.on("before-battle").add("drops", _jump, first=True)  # for odds that are asked during the combat move
    rules.battle("land").add(
        "drop", Modifier(Units(domain="land", flag="dropped"), side="attacker", to="drop_attack", when=rounds(1, 1))
    )
