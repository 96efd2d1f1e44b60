"""Guerrilla warfare in occupied China."""

from collections import Counter
from collections.abc import Iterator

from grandfront.plugin import (
    Answer,
    Army,
    Number,
    Order,
    Power,
    RulesBuilder,
    Space,
    State,
    Unit,
    UnitType,
    Verb,
    army_text,
)

RULE, TECH = "guerrilla-warfare", "guerrilla_warfare"


def occupied(state: State, power: Power) -> list[Space]:
    """Where the power's guerrillas may still strike on this turn."""
    if not state.has_tech(power, TECH) or state["ambushed", power]:
        return []
    chinese = state.world.regions["counts_as_chinese"] | state.world.regions["also_chinese"]
    land = state.territories(state.enemies(power))
    return [space for space in land if space in chinese or space.original_owner is power]


def victims(state: State, power: Power, space: Space) -> list[Unit]:
    return [unit for unit in state.units(space) if unit.owner in state.enemies(power) and unit.stats.casualty]


def hit_points(unit: Unit) -> int:
    return unit.stats.hit_points - unit.damage


def _room(units: list[Unit]) -> Counter[UnitType]:
    return Counter(unit.type for unit in units for _ in range(hit_points(unit)))


def _ambush(state: State, power: Power, order: Order) -> None:
    space, army, most = order["in"], Counter[UnitType](order["units"]), state.world.numbers["guerrilla_hits"]
    if not state.has_tech(power, TECH):
        raise state.refusal("needs-tech", RULE, f"{power} has not researched {TECH}")
    if state["ambushed", power] or sum(army.values()) > most:
        raise state.refusal("over-limit", RULE, f"guerrillas score {most} hits, in one territory, once in a turn")
    if space not in occupied(state, power):
        raise state.refusal("no-target", RULE, f"{space} is not a Chinese territory that the enemy holds")
    if missing := army - _room(victims(state, power, space)):
        raise state.refusal("no-target", RULE, f"{space} has no enemy that could take the hits on {army_text(missing)}")
    state["ambushed", power] = 1
    state.emit("ambush", f"Guerrillas in {space} put hits on {army_text(army)}.", power=power, space=space, hits=army)
    for kind in army.elements():
        unit = min((unit for unit in victims(state, power, space) if unit.type is kind), key=hit_points)
        if hit_points(unit) > 1:
            unit.damage += 1
        else:
            state.remove_units([unit], "ambushed")


def _answers(state: State, power: Power) -> Iterator[Answer]:
    for space in occupied(state, power):
        hits = Army(_room(victims(state, power, space)), total=Number(1, state.world.numbers["guerrilla_hits"]))
        yield Answer({"units": hits, "in": space})


def guerrilla_warfare(rules: RulesBuilder) -> None:
    rules.declare_slot("ambushed", per=["power"], lasts="turn")
    summary = "Put the guerrillas' hits on enemy units: one name for each hit."
    verb = Verb("ambush", summary, _ambush, fields={"units": "army", "in": "space"}, answers=_answers)
    rules.verbs("placement").add("ambush", verb)
