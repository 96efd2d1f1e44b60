"""Splits each minor nation off from its senior, before the set-up is worked out."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from grandfront.plugin import DataFault, Income, Power, RulesBuilder, State

Tree = dict[str, Any]


def _minors(tree: Tree) -> dict[str, Tree]:
    return {name: power for name, power in tree["powers"].items() if power.get("splits_from")}


def _take_land(tree: Tree, name: str, minor: Tree) -> None:
    for place, value in minor.get("holds", {}).items():
        space = tree["spaces"][place]
        if space.get("owner") not in (minor["splits_from"], name):
            raise DataFault(("powers", name, "holds", place), f"it is not a territory of {minor['splits_from']}")
        space["owner"] = name
        space.setdefault("value", value)
        armies = dict(space.get("units", {}))
        if army := Counter(armies.pop(minor["splits_from"], {})) + Counter(armies.get(name, {})):
            space["units"] = armies | {name: dict(army)}


def _take_share(tree: Tree, minor: Tree) -> None:
    senior = tree["powers"][minor["splits_from"]]
    land = sum(tree["spaces"][place]["value"] for place in minor.get("holds", {}))
    for key, amount in (("gross", land), ("manpower", minor.get("manpower", 0))):
        senior[key] = max(0, senior.get(key, 0) - amount)
    cities = Counter(senior.get("cities", {}))
    senior["cities"] = Counter(list(cities.elements())[sum(minor.get("cities", {}).values()) :])


def _secede(tree: Tree) -> None:
    order = list(tree["turn_order"])
    for name, minor in reversed(_minors(tree).items()):
        _take_land(tree, name, minor)
        _take_share(tree, minor)
        for tech in (tree["techs"][each] for each in minor.get("starts_with", ())):
            tech["held_by"] = (*tech.get("held_by", ()), name)
        for kind, amount in minor.get("surcharges", {}).items():
            own = minor.setdefault("units", {}).setdefault(kind, {})
            own.setdefault("cost", tree["units"][kind].get("cost", 0) + amount)
        if name not in order and minor["splits_from"] in order:
            order.insert(order.index(minor["splits_from"]) + 1, name)
        if minor.get("stock") is None:
            minor["first_income"] = True
    tree["turn_order"] = order


def _first_bonus(tree: Tree) -> None:
    """The bonus is part of the one turn's income that a nation starts with."""
    for minor in _minors(tree).values():
        if minor.pop("first_income", False):
            minor["stock"] = Counter(minor["stock"]) + Counter(minor.get("going_concern", {}))


def _going_concern(state: State, power: Power) -> Iterator[Income]:
    if power.capital and state["owner", power.capital] is power:
        for resource, amount in state.world.field(power, "going_concern").items():
            yield Income(amount, "as a going concern", resource=resource)


def configure(rules: RulesBuilder) -> None:
    rules.derivations.add("secession", _secede, first=True)
    rules.derivations.add("going-concern", _first_bonus, after="treasuries")
    rules.on("yields").add("going-concern", _going_concern)


def _share_turns(tree: Tree) -> None:
    for minor in _minors(tree).values():
        minor.setdefault("plays_with", minor["splits_from"])


def close_ally(rules: RulesBuilder) -> None:
    rules.derivations.add("close-ally", _share_turns)
