"""A run's description, which is plain data, and the games that follow from it."""

import json
from collections.abc import Mapping
from typing import Any

from grandfront import Rules
from grandfront.kernels.dice.generator import stream_key
from grandfront.lab.runner import Ticket
from grandfront.play.saves import rules_json
from grandfront.support.names import Names

SEED_BITS = 53  # what JSON readers in any language hold exactly
ONLY_ARM, BASELINE, CHANGED = "game", "baseline", "changed"
_DEALING = 0xDEA1  # a stream that no die uses

Plan = Mapping[str, Any]


def seed_of(seed: int, *numbers: int) -> int:
    return stream_key(seed, *numbers) >> 64 - SEED_BITS


def stored(rules: Rules) -> dict[str, Any]:
    document = json.loads(json.dumps(rules_json(rules._ruleset)))
    return document | {"without": sorted(set(document["without"]))}


def described(rules: Rules) -> str:
    selection, request = rules._ruleset.selection, rules._ruleset.request
    variants = [f"{name}:{'+'.join(request.taken[name])}" if name in request.taken else name for name in rules.variants]
    options = [
        f"{name.partition(':')[2]}="
        + (",".join(f"{key}:{n}" for key, n in value.items()) if isinstance(value, dict) else str(value).lower())
        for name, value in selection.given.items()
        if value != selection.declared_options[name].default
    ]
    parts = ("with", variants), ("without", [choice.name for choice in selection.dropped]), ("setting", options)
    return " ".join([rules.game, *(f"{word} {', '.join(names)}" for word, names in parts if names)])


def without(rules: Mapping[str, Any], dropped: list[str]) -> dict[str, Any]:
    return {**rules, "without": [*rules["without"], *dropped]}


def bid_arm(power: str, amount: int) -> str:
    return f"{power}+{amount}"


def with_bid(rules: Mapping[str, Any], power: str, amount: int) -> dict[str, Any]:
    """A further bid, on top of any that the rules have."""
    game = rules["game"]
    option = f"{game if isinstance(game, str) else game['based_on']}:bid"
    bids = dict(rules["options"].get(option, {}))
    bids[power] = bids.get(power, 0) + amount
    return {**rules, "options": rules["options"] | {option: bids}}


def levels(plan: Plan, seed: int) -> list[int]:
    """What a game of `rank` tries: 1 for a rule that is on or a tech of the side, and -1 for a tech of its enemy."""
    design = plan["design"]
    if "mixes" in design:
        return list(map(int, design["mixes"][seed % len(design["mixes"])]))
    drawn = (stream_key(seed, _DEALING, index) % 3 - 1 for index in range(len(design["ids"])))
    return [
        level if level and holders[level < 0] else 0 for level, holders in zip(drawn, design["holders"], strict=True)
    ]


def ticket_of(plan: Plan, arm: str, seed: int) -> Ticket:
    power, plus, amount = arm.rpartition("+")
    techs: dict[str, list[str]] = {}
    if bid := bool(plus and amount.isdecimal() and CHANGED in plan["rules"]):
        rules = with_bid(plan["rules"][CHANGED], power, int(amount))
    else:
        rules = Names("arm", plan["rules"])(arm)
    if plan["command"] == "rank":
        design = plan["design"]
        tried = list(zip(design["ids"], levels(plan, seed), strict=True))
        if "mixes" in design:
            rules = without(rules, [name for name, level in tried if not level])
        for (name, level), holders in zip(tried, design.get("holders", ()), strict=False):
            for holder in holders[level < 0] if level else ():
                techs.setdefault(holder, []).append(name)
    bots = plan["bots"]
    if plan["command"] == "match":
        bots = {power: bots[seat] for power, seat in Names("arm", plan["design"]["seats"])(arm).items()}
    unwatched = plan["command"] in ("simulate", "match") or bid
    watched = "" if unwatched else "techs" if "holders" in plan.get("design", ()) else "rules"
    return Ticket(arm, seed, json.dumps(rules), bots, plan["max_rounds"], techs, watched)
