"""Building facilities, and raising their levels."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

from grandfront.plugin import Answer, OneOf, Order, Power, RulesBuilder, Space, State, Unit, UnitType, Verb
from grandfront_flames.common import at_level, facilities_of, model_of, pay, shortfall
from grandfront_flames.production import barred

RULE = "facilities"


def build_price(state: State, power: Power, model: UnitType) -> dict[Any, int]:
    stats = state.stats(power, model)
    prices = {resource: getattr(stats, f"build_{resource}".lower(), 0) for resource in state.world.resources}
    return {resource: amount for resource, amount in prices.items() if amount}


def _why_not_there(state: State, power: Power, model: UnitType, space: Space) -> str:
    stats, standing = state.stats(power, model), [unit for unit in state.units(space) if unit.type.domain == "fixed"]
    if state["owner", space] is not power:
        return f"{power} does not hold {space}"
    if state["value", space] < stats.least_value:
        return f"{model} needs a territory worth {stats.least_value} or more, and {space} is worth less"
    if stats.stands_alone and any(unit.stats.produces for unit in standing):
        return f"{model} needs a territory in which nothing produces yet, and {space} is not one"
    return f"{space} has its {model} already" if any(unit.type.like is model for unit in standing) else ""


def sites(state: State, power: Power, model: UnitType) -> list[Space]:
    price = build_price(state, power, model)
    if not price or model.like or model in barred(state, power) or shortfall(state, power, price, model):
        return []
    return [space for space in state.territories(power) if not _why_not_there(state, power, model, space)]


def _note_rise(state: State, unit: Unit) -> None:
    state.set_rows("raised", [*state.rows("raised"), (unit.id,)])


def _build(state: State, power: Power, order: Order) -> None:
    named, space = order["facility"], order["in"]
    model = model_of(named)
    first, price = at_level(state, power, model, 1) or model, build_price(state, power, model)
    if not price or named not in (model, first):
        hint = f"; it starts as {first}" if price else "; units are bought in the purchase phase"
        raise state.refusal(
            "not-for-sale", RULE, f"{named} cannot be built{hint * bool(price or named.domain != 'fixed')}"
        )
    if limit := barred(state, power).get(model):
        raise state.refusal("needs-tech", limit.rule, limit.reason)
    if reason := _why_not_there(state, power, model, space):
        raise state.refusal("bad-place", RULE, reason)
    pay(state, power, price, model, RULE)
    _note_rise(state, *state.add_units({first: 1}, power, space))


def _build_answers(state: State, power: Power) -> Iterator[Answer]:
    for model in (kind for kind in state.world.unit_types if kind.domain == "fixed" and not kind.like):
        yield Answer({"facility": model, "in": OneOf(partial(sites, state, power, model))})


def _why_not_higher(state: State, unit: Unit) -> tuple[str, str] | None:
    stats, model = unit.stats, model_of(unit.type)
    if at_level(state, unit.owner, model, stats.level + 1) is None:
        return "over-cap", f"{unit.type} in {unit.space} is at its top level"
    if Counter(state.rows("raised"))[unit.id,] >= stats.levels_a_turn:
        return "over-limit", f"each {model} gains at most {stats.levels_a_turn} level(s) in a turn"
    return None


def upgrade_price(state: State, unit: Unit) -> dict[Any, int]:
    return {state.world.resource("EU"): unit.stats.upgrade_eu}


def upgradable(state: State, power: Power) -> list[Unit]:
    """One of each type in each territory."""
    affordable = (u for u in facilities_of(state, power) if not shortfall(state, power, upgrade_price(state, u), u))
    return list({(unit.space, unit.type): unit for unit in affordable if not _why_not_higher(state, unit)}.values())


def _upgrade(state: State, power: Power, order: Order) -> None:
    named, space = order["facility"], order["in"]
    there = [
        unit for unit in facilities_of(state, power) if unit.space is space and named in (unit.type, unit.type.like)
    ]
    if not there:
        raise state.refusal("no-such-unit", RULE, f"{power} has no {named} in {space}")
    unit = min(there, key=lambda unit: (bool(_why_not_higher(state, unit)), unit.stats.level))
    if found := _why_not_higher(state, unit):
        raise state.refusal(found[0], RULE, found[1])
    higher = at_level(state, power, model_of(unit.type), unit.stats.level + 1)
    pay(state, power, upgrade_price(state, unit), f"the upgrade to {higher}", RULE)
    state.transform([unit], into=higher)
    _note_rise(state, unit)


def _upgrade_answers(state: State, power: Power) -> Iterator[Answer]:
    return (Answer({"facility": unit.type, "in": unit.space}) for unit in upgradable(state, power))


def _audit(state: State) -> Iterator[str]:
    models = {kind.like for kind in state.world.unit_types if kind.like and kind.domain == "fixed"}
    for unit in (unit for model in models for unit in state.units(type=model)):
        yield f"{unit.type} in {unit.space} needs a level, as in {unit.type}_1"


def configure(rules: RulesBuilder) -> None:
    rules.on("audit").add("levels", _audit)


def facilities(rules: RulesBuilder, *, levels: bool) -> None:
    rules.declare_list("raised", ["number"], lasts="turn")
    verbs, fields = rules.verbs("research"), {"facility": "unit_type", "in": "space"}
    verbs.add("build", Verb("build", "Build a facility.", _build, fields=fields, answers=_build_answers))
    if levels:
        summary = "Raise a facility by one level."
        verbs.add("upgrade", Verb("upgrade", summary, _upgrade, fields=fields, answers=_upgrade_answers))
