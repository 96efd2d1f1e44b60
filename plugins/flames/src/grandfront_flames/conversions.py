"""Turning units into a newer type."""

from collections.abc import Iterator

from grandfront.plugin import (
    Answer,
    Army,
    Order,
    Power,
    RulesBuilder,
    Space,
    State,
    Tech,
    Unit,
    UnitType,
    Verb,
    army_of,
)
from grandfront_flames.common import pay

RULE = "conversions"


def _why_not(state: State, power: Power, kind: UnitType) -> str:
    into, tech = state.world.field(kind, "converts_to"), state.world.field(kind, "converts_with")
    if into is None:
        return f"{kind} converts to nothing"
    return f"converting {kind} to {into} needs {tech}" if tech and tech not in state.techs_in_force(power) else ""


def price_of(state: State, power: Power, kind: UnitType) -> int:
    into = state.world.field(kind, "converts_to")
    difference = max(0, state.stats(power, into).cost - state.stats(power, kind).cost)
    return 0 if state.world.field(kind, "converts_free") else difference


def convertible(state: State, power: Power, space: Space | None = None) -> list[Unit]:
    """Only units on land, since the new type might not fit the ship."""
    kinds = [kind for kind in state.world.unit_types if state.world.field(kind, "converts_to")]
    ready = [kind for kind in kinds if not _why_not(state, power, kind)]
    units = (unit for kind in ready for unit in state.units(space, power, type=kind))
    return [unit for unit in units if unit.space.kind == "land" or unit.type.domain == "sea"]


def _convert(state: State, power: Power, order: Order) -> None:
    space, ready = order["in"], convertible(state, power, order["in"])
    for kind, count in order["units"].items():
        if reason := _why_not(state, power, kind):
            raise state.refusal("needs-tech", RULE, reason)
        units = [unit for unit in ready if unit.type is kind][:count]
        if len(units) < count:
            reason = f"{power} has {len(units)} {kind} that can be converted in {space}, not {count}; cargo cannot"
            raise state.refusal("not-enough-units", RULE, reason)
        price = {state.world.resources[0]: count * price_of(state, power, kind)}
        pay(state, power, price, f"converting {count} {kind}", RULE)
        state.transform(units, into=state.world.field(kind, "converts_to"))


def _answers(state: State, power: Power) -> Iterator[Answer]:
    ready, money = convertible(state, power), state.world.resources[0]
    for space in dict.fromkeys(unit.space for unit in ready):
        army = army_of(unit for unit in ready if unit.space is space)
        prices = {kind: price_of(state, power, kind) for kind in army}
        most = {kind: min(n, state.cash(power) // prices[kind]) if prices[kind] else n for kind, n in army.items()}
        priced = Army(
            most, prices={k: {money: price} for k, price in prices.items()}, budget={money: state.cash(power)}
        )
        yield Answer({"units": priced, "in": space})


def _convert_at_once(state: State, power: Power, tech: Tech) -> None:
    field, ready = state.world.field, convertible(state, power)
    for kind in army_of(ready):
        if field(kind, "converts_at_once") and field(kind, "converts_with") is tech:
            state.transform([unit for unit in ready if unit.type is kind], into=field(kind, "converts_to"))


def conversions(rules: RulesBuilder) -> None:
    fields = {"units": "army", "in": "space"}
    verb = Verb("convert", "Turn units into their newer type.", _convert, fields=fields, answers=_answers)
    rules.verbs("research").add("convert", verb)
    rules.on("tech-adopted").add(RULE, _convert_at_once)
