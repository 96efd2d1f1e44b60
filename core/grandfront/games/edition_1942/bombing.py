"""Raids in 1942: interceptors, the factory's own guns, damage and repair."""

from collections.abc import Iterator
from functools import partial

from grandfront.engine.units import army_of, select
from grandfront.plugin import (
    Answer,
    Army,
    Number,
    Order,
    Phase,
    Power,
    Question,
    Remove,
    RulesBuilder,
    Space,
    State,
    Unit,
    Units,
    Verb,
    Volley,
)
from grandfront.standard.catalogue import ENOUGH_DICE
from grandfront.standard.combat.pending_battles import defenders_in
from grandfront.support.names import army_text

_ALOFT = Units(flag="aloft")


def _interceptors(state: State, space: Space) -> list[Unit]:
    return [unit for unit in defenders_in(state, space) if unit.stats.air_defence]


def _intercept(space: Space, state: State, power: Power, order: Order) -> None:
    ready, army = _interceptors(state, space), order.get("units", {})
    units = select(ready, army)
    if units is None:
        raise state.refusal("not-enough-units", "escorts", f"only {army_text(army_of(ready))} can intercept in {space}")
    for unit in units:
        unit.mark("aloft")
    if units:
        state.emit(
            "intercept", f"{power} sends up {army_text(army)} over {space}.", power=power, space=space, units=army
        )
    state["alerted", space] = 1


def _answers(space: Space, state: State, _power: Power) -> Iterator[Answer]:
    yield Answer({"units": Army(army_of(_interceptors(state, space)))})


class Interception(Phase):
    def decide(self, state: State) -> Question | None:
        for space in state.world.set_of(unit.space for unit in state.units(flag="raiding")):
            if not state["alerted", space] and _interceptors(state, space):
                choose, summary = partial(_intercept, space), "These fighters meet the raid, and miss any battle there."
                verbs = [
                    Verb("intercept", summary, choose, fields={"units": "army"}, answers=partial(_answers, space)),
                    Verb("stay", "No fighter goes up.", choose),
                ]
                prompt = f"{army_text(army_of(state.units(space, flag='raiding')))} will raid {space}. Intercept?"
                return Question(state["owner", space], "interception", prompt, verbs, "stay", space)
        return None


def _all_go_up(state: State, space: Space) -> None:
    if state["phase"] != "combat" and not state["alerted", space]:
        for unit in _interceptors(state, space):
            unit.mark("aloft")


def escorts(rules: RulesBuilder) -> None:
    rules.declare_slot("alerted", per=["space"], lasts="phase")
    rules.phases.add("interception", Interception(), before="combat")
    rules.on("odds-interceptors").add("escorts", _all_go_up)
    raid = rules.battle("raid")
    raid.add("escort-fire", Volley(side="attacker", at=_ALOFT, strength="air_attack", spends=False))
    raid.add("interceptor-losses", Remove())
    raid.add("interceptor-fire", Volley(_ALOFT, side="defender", strength="air_defence", spends=False))
    raid.add("escort-losses", Remove())


def factory_defence(rules: RulesBuilder) -> None:
    volley = Volley(
        Units(having="produces"),
        side="defender",
        at=Units(having="raid_dice") & ~Units(having="evades_aa"),
        strength="anti_air",
        dice=ENOUGH_DICE,
        one_per_target=True,
        spends=False,
    )
    rules.battle("raid").add("factory-fire", volley)


def _damage(state: State, space: Space, rolls: list[int]) -> bool | None:
    if not any(unit.stats.produces for unit in state.units(space)):
        return None
    held, most = state["factory_damage", space], state.world.numbers["damage_per_value"] * state["value", space]
    state["factory_damage", space] = total = max(held, min(most, held + sum(rolls)))
    text = f"The factory in {space} takes {total - held} damage, and has {total}."
    state.emit("factory-damage", text, space=space, change=total - held, damage=total)
    return True


def _with_repairs(state: State, cost: int, space: Space) -> int:
    return cost + state["factory_damage", space] * state.world.numbers["repair_cost"]


def _most_repairs(state: State, power: Power, space: Space) -> int:
    price, damage = state.world.numbers["repair_cost"], state["factory_damage", space]
    return min(damage, state.cash(power) // price) if price else damage


def _repair(state: State, power: Power, order: Order) -> None:
    points, space = order["points"], order["in"]
    damage = state["factory_damage", space] if state["owner", space] is power else 0
    if not 1 <= points <= damage:
        raise state.refusal(
            "no-damage", "factory-damage", f"{power} has {damage} damage to repair in {space}, not {points}"
        )
    if points > _most_repairs(state, power, space):
        raise state.refusal("cannot-afford", "factory-damage", f"{power} cannot pay for {points} points of repair")
    state.pay(power, points * state.world.numbers["repair_cost"], f"for repairs in {space}")
    state["factory_damage", space] -= points
    state.emit("factory-damage", "", space=space, change=-points, damage=damage - points)


def _repairs(state: State, power: Power) -> Iterator[Answer]:
    for space in state.territories(power):
        if state["factory_damage", space]:
            yield Answer({"points": Number(1, _most_repairs(state, power, space)), "in": space})


def _audit(state: State) -> Iterator[str]:
    for space in state.world.spaces:
        if state["factory_damage", space] < 0:
            yield f"the factory damage in {space} is negative"


def factory_damage(rules: RulesBuilder) -> None:
    rules.declare_slot("factory_damage", per=["space"])
    rules.on("raid-damage").add("factory", _damage)
    rules.on("raid-cost").add("repairs", _with_repairs)
    rules.on("factory-output").add("damage", lambda state, output, site: max(0, output - state["factory_damage", site]))
    rules.on("audit").add("factory-damage", _audit)
    verb = Verb("repair", "Repair a factory.", _repair, fields={"points": "number", "in": "space"}, answers=_repairs)
    rules.verbs("purchase").add("repair", verb)
