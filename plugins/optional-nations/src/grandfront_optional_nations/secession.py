"""Splits each minor nation off from its senior, before the set-up is worked out."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from grandfront.plugin import DataFault, Income, Power, RulesBuilder, State

Tree = dict[str, Any]


def _minors(tree: Tree) -> dict[str, Tree]:
    return {name: power for name, power in tree["powers"].items() if power.get("splits_from")}


def _take_land(tree: Tree, name: str, minor: Tree) -> None:
    for place in minor.get("holds", ()):
        space = tree["spaces"][place]
        if space.get("owner") not in (minor["splits_from"], name):
            raise DataFault(("powers", name, "holds"), f"{place} is not a territory of {minor['splits_from']}")
        space["owner"] = name
        armies = dict(space.get("units", {}))
        if army := Counter(armies.pop(minor["splits_from"], {})) + Counter(armies.get(name, {})):
            space["units"] = armies | {name: dict(army)}


def _total(land: list[Tree], key: str, to_share: int) -> int:
    """What the land will add up to, given that a figure set for a territory stands."""
    given = [space[key] for space in land if key in space]
    return sum(given) if len(given) == len(land) else max(to_share, sum(given))


def _take_share(tree: Tree, name: str, minor: Tree) -> None:
    senior = tree["powers"][minor["splits_from"]]
    land = [space for space in tree["spaces"].values() if space.get("owner") == name]
    if minor.get("capital") and tree["spaces"][minor["capital"]].get("owner") != name:
        raise DataFault(("powers", name), f"its capital, {minor['capital']}, is not in its `holds`")
    if "gross" not in minor and any("value" not in space for space in land):
        raise DataFault(("powers", name), "it needs `gross`, the value that its territories share")
    for key, in_space in (("gross", "value"), ("manpower", "manpower")):
        amount = _total(land, in_space, minor.get(key, 0))
        senior[key] = max(0, senior.get(key, 0) - amount)
    cities = Counter(senior.get("cities", {}))
    senior["cities"] = Counter(list(cities.elements())[sum(minor.get("cities", {}).values()) :])


def _secede(tree: Tree) -> None:
    order = list(tree["turn_order"])
    for name, minor in reversed(_minors(tree).items()):
        _take_land(tree, name, minor)
        _take_share(tree, name, minor)
        if name not in order and minor["splits_from"] in order:
            order.insert(order.index(minor["splits_from"]) + 1, name)
    tree["turn_order"] = order


def _traits(tree: Tree) -> None:
    """Any nation may have these, whether or not it splits from another."""
    for name, power in tree["powers"].items():
        if power.get("holds") and not power.get("splits_from"):
            raise DataFault(("powers", name, "holds"), "it does nothing without splits_from; set each space's owner")
        for tech in (tree["techs"][each] for each in power.get("starts_with", ())):
            tech["held_by"] = (*tech.get("held_by", ()), name)
        for kind, amount in power.get("surcharges", {}).items():
            own = power.setdefault("units", {}).setdefault(kind, {})
            own.setdefault("cost", tree["units"][kind].get("cost", 0) + amount)
        given = {resource.upper() for resource in power.get("stock", {})} | ({"PU"} if "cash" in power else set())
        power["first_bonus"] = {key: n for key, n in power.get("going_concern", {}).items() if key.upper() not in given}


def _first_bonus(tree: Tree) -> None:
    """The bonus is part of the one turn's income that a nation starts with, unless that is set outright."""
    for power in tree["powers"].values():
        for resource, amount in power.pop("first_bonus", {}).items():
            purse, key = (power, "cash") if resource.upper() == "PU" else (power["stock"], resource.upper())
            purse[key] += amount


def _going_concern(state: State, power: Power) -> Iterator[Income]:
    if power.capital and state["owner", power.capital] is power:
        for resource, amount in state.world.field(power, "going_concern").items():
            yield Income(amount, "as a going concern", resource=resource)


def configure(rules: RulesBuilder) -> None:
    rules.derivations.add("secession", _secede, first=True)
    rules.derivations.add("national-traits", _traits, after="secession")
    rules.derivations.add("going-concern", _first_bonus, after="treasuries")
    rules.on("yields").add("going-concern", _going_concern)


def _share_turns(tree: Tree) -> None:
    for minor in _minors(tree).values():
        minor.setdefault("plays_with", minor["splits_from"])


def close_ally(rules: RulesBuilder) -> None:
    rules.derivations.add("close-ally", _share_turns)
