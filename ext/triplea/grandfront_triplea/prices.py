"""Prices, from the production rules in each player's own frontier."""

from collections import Counter

from grandfront_triplea.document import MONEY, Document
from grandfront_triplea.markup import Element, brief
from grandfront_triplea.players import MOST_MONEY, Players
from grandfront_triplea.units import UnitTypes

Offer = tuple[str, int]


def _offer(document: Document, units: UnitTypes, rule: Element) -> Offer | None:
    """The unit that a rule sells, and its price for one."""
    name, results, costs = rule["name"], list(rule.all("result")), Counter[str]()
    for cost in rule.all("cost"):
        costs[cost["resource"]] += cost.number("quantity", cost["quantity"])
    if len(results) != 1 or results[0]["resourceOrUnit"] not in document.units or not results[0].count("quantity"):
        document.note("Production rules that do not yield one type of unit are ignored", name)
        return None
    unit, batch = results[0]["resourceOrUnit"], results[0].count("quantity")
    if costs[MONEY] <= 0:
        document.note(f"Production rules that cost no {MONEY} are ignored", name)
        return None
    if any(option.name.lower() == "consumesunits" and option.value for option in units.options[unit].options):
        document.note("Units that are made out of others cannot be bought", unit)
        return None
    if any(amount for resource, amount in costs.items() if resource != MONEY):
        document.note(f"Costs in anything but {MONEY} are ignored", name)
    if batch > 1:
        document.note("Units sold in batches are sold singly, at a price that is rounded up", name)
    return unit, document.within(-(-costs[MONEY] // batch), 1, MOST_MONEY, "A price", name)


def _named(declared: dict[str, Element], element: Element, attribute: str, kind: str) -> str:
    if element[attribute] not in declared:
        raise element.error(f"the {kind} {brief(element[attribute])} is not declared")
    return element[attribute]


def _added_rules(document: Document, frontier: str) -> tuple[str, ...]:
    """The production rules that a property adds to a frontier as the game begins."""
    switch = document.properties.switch
    wanted = frontier == "production" and switch("Use Destroyers and Artillery") and not switch("WW2V2")
    return ("buyArtillery", "buyDestroyer") if wanted else ()


def _price_lists(document: Document, units: UnitTypes) -> dict[str, dict[str, int]]:
    root = document.root
    rules = {rule["name"]: rule for rule in root.all("production", "productionRule")}
    frontiers = {frontier["name"]: frontier for frontier in root.all("production", "productionFrontier")}
    chosen = {
        document.players.named_by(each, "player"): _named(frontiers, each, "frontier", "productionFrontier")
        for each in root.all("production", "playerProduction")
    }
    offers: dict[str, Offer | None] = {}
    lists: dict[str, dict[str, int]] = {}
    for name, frontier in frontiers.items():
        if name not in chosen.values():
            document.note("Production frontiers that no player starts with are ignored", name)
            continue
        prices = lists[name] = {}
        listed = [_named(rules, entry, "name", "productionRule") for entry in frontier.all("frontierRules")]
        for rule in listed + [rule for rule in _added_rules(document, name) if rule in rules]:
            if rule not in offers:
                offers[rule] = _offer(document, units, rules[rule])
            if offer := offers[rule]:
                unit, price = offer
                if prices.setdefault(unit, price) != price:
                    document.note("Units with several prices in one frontier have the lowest", unit)
                    prices[unit] = min(prices[unit], price)
    return {player: lists[frontier] for player, frontier in chosen.items()}


def add_prices(document: Document, units: UnitTypes, players: Players) -> None:
    """A unit costs what most of its buyers pay. Any other power has a price of its own, and 0 if it cannot buy one."""
    lists = _price_lists(document, units)
    for name, unit in units.stats.items():
        prices = {player: lists.get(player, {}).get(name, 0) for player in players.order}
        unit["cost"] = next((price for price, _ in Counter(prices.values()).most_common() if price), 0)
        for player in (player for player, price in prices.items() if price != unit["cost"]):
            players.powers[player].setdefault("units", {})[units.names[name]] = {"cost": prices[player]}
