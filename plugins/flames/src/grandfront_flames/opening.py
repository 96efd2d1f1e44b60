"""Works out the set-up from the nations' totals. Whatever a file has set outright is left as it is."""

from collections import Counter
from collections.abc import Mapping
from itertools import cycle
from typing import Any

from grandfront.plugin import DataFault, RulesBuilder
from grandfront_flames.checks import check_data

Tree = dict[str, Any]


def largest_remainder(total: int, weights: Mapping[str, int]) -> dict[str, int]:
    """Of equal remainders, the earlier on the board wins."""
    weights = weights if any(weights.values()) else dict.fromkeys(weights, 1)
    whole = sum(weights.values())
    shares = {name: total * weight // whole for name, weight in weights.items()}
    ranked = sorted(weights, key=lambda name: -(total * weights[name] % whole))
    return shares | {name: shares[name] + 1 for name in ranked[: total - sum(shares.values())]}


def _land_of(tree: Tree, power: str) -> dict[str, Tree]:
    return {name: space for name, space in tree["spaces"].items() if space.get("owner") == power}


def _share(total: int, land: Mapping[str, Tree], key: str, barred_by: str = "") -> None:
    left = max(0, total - sum(space.get(key, 0) for space in land.values()))
    open_land = {name: space for name, space in land.items() if key not in space and not space.get(barred_by)}
    for name, share in largest_remainder(left, {n: s.get("weight", 0) for n, s in open_land.items()}).items():
        land[name][key] = share


def _values(tree: Tree) -> None:
    for name, power in tree["powers"].items():
        _share(power.get("gross", 0), _land_of(tree, name), "value")


def _manpower(tree: Tree) -> None:
    for name, power in tree["powers"].items():
        _share(power.get("manpower", 0), _land_of(tree, name), "manpower", barred_by="convoy")


def _add(space: Tree, power: str, army: Mapping[str, int]) -> None:
    armies = space.get("units", {})
    space["units"] = armies | {power: dict(Counter(armies.get(power, {})) + Counter(army))}


def _facilities(tree: Tree) -> None:
    for name, power in tree["powers"].items():
        land = _land_of(tree, name)
        sites = [site for site in land if site == power.get("capital") or land[site].get("factory")]
        dealer = cycle(sorted(sites, key=lambda site: site != power.get("capital")))
        for kind, count in power.get("cities", {}).items():
            if count and not sites:
                raise DataFault(("powers", name, "cities"), "it holds neither its capital nor a factory territory")
            for _ in range(count):
                _add(land[next(dealer)], name, {kind: 1})
        for space in land.values():
            if space.get("buildings"):
                _add(space, name, space["buildings"])


def _convoys(tree: Tree) -> None:
    powers, spaces = tree["powers"], tree["spaces"]
    for name in dict.fromkeys([*tree["turn_order"], *powers]):
        lanes = (space.get(key, ()) for space in _land_of(tree, name).values() for key in ("convoy", "food"))
        for zone in dict.fromkeys(zone for zones in lanes for zone in zones):
            if all(powers[other]["side"] == powers[name]["side"] for other in spaces[zone].get("units", {})):
                _add(spaces[zone], name, {"transport": 1})


def _without_prices(tech: Tree) -> Tree:
    """Take a tech's changes to prices out of it, and return them."""
    prices: Tree = {}
    for layer in ("units", "add"):
        for kind, changes in tech.get(layer, {}).items():
            if "cost" in changes:
                prices.setdefault(layer, {})[kind] = {"cost": changes.pop("cost")}
    return prices


def split_prices(tree: Tree) -> None:
    """New prices apply before the rest of a tech does, so they become a tech of their own."""
    for name, tech in list(tree["techs"].items()):
        if prices := _without_prices(tech):
            tree["techs"][f"{name}_prices"] = prices | {"summary": f"The prices that come with {name}."}
            tech["includes"] = (*tech.get("includes", ()), f"{name}_prices")


def _techs(tree: Tree) -> None:
    for name, tech in tree["techs"].items():
        for holder in (tree["powers"][power] for power in tech.get("held_by", ())):
            holder["techs"] = (*holder.get("techs", ()), name)


def _yield(tree: Tree, power: Tree, kind: str, stat: str) -> int:
    names = [tree["units"][kind].get("like"), kind]
    techs = [tree["techs"][tech] for tech in power.get("techs", ())]
    layers = [tree["units"], power.get("units", {}), *(tech.get("units", {}) for tech in techs)]
    given = [layer[name][stat] for layer in layers for name in names if stat in layer.get(name, {})]
    added = sum(tech.get("add", {}).get(name, {}).get(stat, 0) for tech in techs for name in names)
    return (given or [0])[-1] + added


def _treasuries(tree: Tree) -> None:
    """Each nation starts with one turn's income."""
    for name, power in tree["powers"].items():
        land = _land_of(tree, name).values()
        income = Counter(PU=sum(space["value"] for space in land), MP=sum(space.get("manpower", 0) for space in land))
        for kind, count in (entry for space in land for entry in space.get("units", {}).get(name, {}).items()):
            income["PU"] += count * _yield(tree, power, kind, "pu_per_level") * _yield(tree, power, kind, "level")
            for resource in ("PU", "EU", "RP"):
                income[resource] += count * _yield(tree, power, kind, f"{resource.lower()}_yield")
        power.setdefault("cash", max(0, income["PU"] - (power.get("penalties") or [0])[0]))
        given = {resource.upper(): amount for resource, amount in power.get("stock", {}).items()}
        power["cash"] = given.pop("PU", power["cash"])
        power["stock"] = {resource: income[resource] for resource in tree["resources"][1:]} | given


def _no_penalties(tree: Tree) -> None:
    for power in tree["powers"].values():
        power.pop("penalties", None)


def configure(rules: RulesBuilder) -> None:
    rules.derivations.add("checks", check_data)
    if not rules.uses("income-penalty"):
        rules.derivations.add("no-penalties", _no_penalties)
    for step in (_values, _manpower, _facilities, _convoys, _techs, _treasuries):
        rules.derivations.add(step.__name__.lstrip("_"), step)
