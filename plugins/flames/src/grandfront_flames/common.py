"""Small helpers that many rules use."""

from collections.abc import Iterable, Mapping
from typing import Any

from grandfront.plugin import Power, Space, SpaceSet, State, Unit, UnitType

TRIP = {"units": "army", "from": "space", "to": "space"}


def stat(unit: Unit, name: str) -> int:
    """A stat that only one edition declares."""
    return getattr(unit.stats, name, 0)


def only(state: State, space: Space) -> SpaceSet:
    return state.world.set_of([space])


def facilities_of(state: State, power: Power, within: SpaceSet | None = None) -> list[Unit]:
    """Those in no man's land keep their last owner, but do nothing for it."""
    within = state.territories(power) if within is None else within
    return [unit for unit in state.units_of(power, domain="fixed") if unit.space in within]


def transports_in(state: State, zone: Space, power: Power) -> list[Unit]:
    return [unit for unit in state.units(zone, power) if unit.stats.transport_class]


def has_moved(unit: Unit) -> bool:
    return bool(unit.moved or unit.aboard or unit.has("halted", "committed", "fought"))


def model_of(kind: UnitType) -> UnitType:
    """The type that stands for all levels of a facility."""
    return kind.like or kind


def at_level(state: State, power: Power, model: UnitType, level: int) -> UnitType | None:
    kinds = (kind for kind in state.world.unit_types if kind.like is model)
    return next((kind for kind in kinds if state.stats(power, kind).level == level), None)


def listing(names: Iterable[Any], word: str = "and") -> str:
    *others, last = map(str, names)
    return f"{', '.join(others)} {word} {last}" if others else last


def shortfall(state: State, power: Power, price: Mapping[Any, int], what: object) -> str:
    """Why a power cannot pay a price, or nothing if it can."""
    for resource, amount in price.items():
        if amount > state.cash(power, resource):
            return f"{what} costs {amount} {resource}, and {power} has {state.cash(power, resource)}"
    return ""


def pay(state: State, power: Power, price: Mapping[Any, int], what: object, rule: str) -> None:
    if reason := shortfall(state, power, price, what):
        raise state.refusal("cannot-afford", rule, reason)
    for resource, amount in price.items():
        state.pay(power, amount, f"for {what}", resource)
