"""A run's description, which is plain data, and the games that follow from it."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from grandfront import Rules
from grandfront.engine.set_up import MOST_ROUNDS
from grandfront.kernels.dice.generator import stream_key
from grandfront.lab.lead import LEAD_ROUND
from grandfront.lab.runner import Ticket
from grandfront.play.saves import rules_json
from grandfront.rules.loading.discovery import find, installed_source, lineage
from grandfront.support.names import Names, whole_number

SEED_BITS = 53  # what JSON readers in any language hold exactly
ONLY_ARM, BASELINE, CHANGED = "game", "baseline", "changed"
_BID_ARMS = {"compare": CHANGED, "balance": ONLY_ARM}  # the arm to which each command adds its bids
_PLAYED_BY = " played by "
_DEALING = 0xDEA1  # a stream that no die uses

Plan = Mapping[str, Any]


def seed_of(seed: int, *numbers: int) -> int:
    return stream_key(seed, *numbers) >> 64 - SEED_BITS


def stored(rules: Rules) -> dict[str, Any]:
    document = json.loads(json.dumps(rules_json(rules._ruleset)))
    return document | {"without": sorted(set(document["without"]))}


class Flags(NamedTuple):
    """What a command would be given to load some rules."""

    variants: list[str]
    without: list[str]
    options: dict[str, str]


def option_text(value: Any) -> str:
    if isinstance(value, Mapping):
        return ",".join(f"{key}:{amount}" for key, amount in value.items())
    return str(value).lower() if isinstance(value, bool) else str(value)


def flags_of(rules: Rules) -> Flags:
    """Each is as short as is unambiguous. A file goes by its name alone, since a report may be published."""
    selection, request = rules._ruleset.selection, rules._ruleset.request
    variants = [
        (Path(source.toml.label).name if source.toml else source.name) + (rule and f":{rule}")
        for source in request.variants
        for rule in request.taken.get(source.name, [""])
    ]
    options = {
        short if selection.option_name.get(short := name.partition(":")[2]) else name: option_text(value)
        for name, value in selection.given.items()
    }
    return Flags(variants, [choice.name for choice in selection.dropped], options)


def described(rules: Rules, varied_option: str | None = None) -> str:
    selection, request = rules._ruleset.selection, rules._ruleset.request
    variants = [f"{name}:{'+'.join(request.taken[name])}" if name in request.taken else name for name in rules.variants]
    options = [
        f"{name.partition(':')[2]}={option_text(value)}"
        for name, value in selection.given.items()
        if value != selection.declared_options[name].default and name != varied_option
    ]
    parts = ("with", variants), ("without", [choice.name for choice in selection.dropped]), ("setting", options)
    return " ".join([rules.game, *(f"{word} {', '.join(names)}" for word, names in parts if names)])


def without(rules: Mapping[str, Any], dropped: list[str]) -> dict[str, Any]:
    return {**rules, "without": [*rules["without"], *dropped]}


def bid_arm(bidder: str, amount: int) -> str:
    return f"{bidder}+{amount}"


def with_bid(rules: Mapping[str, Any], bidder: str, amount: int) -> dict[str, Any]:
    """A further bid for a power or a side, on top of any that the rules have."""
    game = rules["game"]
    base = lineage(installed_source(find("game", game if isinstance(game, str) else game["based_on"])))[0]
    bids = dict(rules["options"].get(option := f"{base.name}:bid", {}))
    bids[bidder] = bids.get(bidder, 0) + amount
    return {**rules, "options": rules["options"] | {option: bids}}


def played_by(arm: str, bot: str | None) -> str:
    """The same arm with a second bot in every seat, if there is one."""
    return f"{arm}{_PLAYED_BY}{bot}" if bot else arm


def measure_lead_at(design: dict[str, Any], round_: Any) -> int:
    """The usual round is left out of the design, so that it fits the results files that have no lead."""
    if (round_ := whole_number(round_, "lead_round", 1, MOST_ROUNDS)) != LEAD_ROUND:
        design["lead_round"] = round_
    return round_


def levels(plan: Plan, seed: int) -> list[int]:
    """What a game of `rank` tries: 1 for a rule that is on or a tech of the side, and -1 for a tech of its enemy."""
    design = plan["design"]
    if "mixes" in design:
        return list(map(int, design["mixes"][seed % len(design["mixes"])]))
    drawn = (stream_key(seed, _DEALING, index) % 3 - 1 for index in range(len(design["ids"])))
    return [
        level if level and holders[level < 0] else 0 for level, holders in zip(drawn, design["holders"], strict=True)
    ]


def ticket_of(plan: Plan, full_arm: str, seed: int) -> Ticket:
    command, arms = plan["command"], plan["rules"]
    arm, _, second_bot = (full_arm, "", "") if full_arm in arms else full_arm.partition(_PLAYED_BY)
    bidder, plus, amount = arm.rpartition("+")
    techs: dict[str, list[str]] = {}
    if bid := bool(plus and amount.isdecimal() and command in _BID_ARMS):
        rules = with_bid(arms[_BID_ARMS[command]], bidder, int(amount))
    else:
        rules = Names("arm", arms)(arm)
    if command == "rank":
        design = plan["design"]
        tried = list(zip(design["ids"], levels(plan, seed), strict=True))
        if "mixes" in design:
            rules = without(rules, [name for name, level in tried if not level])
        for (name, level), holders in zip(tried, design.get("holders", ()), strict=False):
            for holder in holders[level < 0] if level else ():
                techs.setdefault(holder, []).append(name)
    bots = dict.fromkeys(plan["bots"], second_bot) if second_bot else plan["bots"]
    if command == "match":
        bots = {power: bots[seat] for power, seat in Names("arm", plan["design"]["seats"])(arm).items()}
    counts_uses = command in ("compare", "rank") and not (bid or second_bot)
    watched = "" if not counts_uses else "techs" if "holders" in plan.get("design", ()) else "rules"
    lead_round = plan.get("design", {}).get("lead_round", LEAD_ROUND) * (command in ("compare", "sweep") and not bid)
    return Ticket(full_arm, seed, json.dumps(rules), bots, plan["max_rounds"], techs, watched, lead_round)
