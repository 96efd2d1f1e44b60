"""What the two editions have in common: their data, their frame and most of their rules."""

from dataclasses import replace
from importlib.resources import files

from grandfront import basegame
from grandfront.plugin import Plugin, Rule, RulesBuilder
from grandfront_flames import (
    aftermath,
    battles,
    economy,
    facilities,
    freight,
    movement,
    notes,
    opening,
    production,
    research,
    scorching,
)

_EVENTS = ("yields", "paying", "levies", "welcome", "lend-lease-limit", "earliest-round", "tech-adopted")

RULES = (
    Rule("dogfight", "Each round, aircraft first fire at aircraft.", battles.dogfight),
    Rule("strafing", "Aircraft then fire at land units or ships. Only those that are hit fire back.", battles.strafing),
    Rule(
        "target-order",
        "Land units must destroy infantry, then tanks, then artillery. Ships hit transports last.",
        battles.target_order,
        needs=["main-combat"],
    ),
    basegame.standard_rule("retreat", edition="1942"),
    Rule("stand-offs", "The attacker must retreat if neither side can hurt the other.", aftermath.stand_offs),
    Rule("national-land", "A nation keeps to its own land. The UK and US share theirs.", movement.national_land),
    Rule("national-ships", "Transports and carriers take only their own nation's units.", movement.national_ships),
    Rule("second-flight", "After the noncombat move, each aircraft may fly once more.", movement.second_flight),
    basegame.standard_rule("canals"),
    Rule("liberation", "Land that is retaken goes back to the ally that started with it.", aftermath.liberation),
    Rule("convoys", "A convoy territory pays only while its owner has a transport in its zone.", economy.convoys),
    Rule("lend-lease", "PUs may be shipped to an ally's complex.", freight.lend_lease),
    Rule("unit-lists", "Some units are only for some nations, or need a tech.", production.unit_lists),
    replace(
        basegame.standard_rule("new-carrier-boarding", any_carrier=True),
        id="carrier-placement",
        summary="New aircraft may start on a carrier, and those at a complex may board one that it has built.",
    ),
    basegame.standard_rule("refunds"),
    Rule("victory", "A side that holds Europe and mainland Asia at the end of a round wins.", aftermath.victory),
    basegame.standard_rule("bids"),
)
MAIN_COMBAT = "Land units then fire as one group. At sea, escorts fire, then subs, then capital ships."
FOOD = "Britain and Japan lose value for good in each round that a food transport is missing."


def describe(summary: str, *own: str) -> Plugin:
    here = files("grandfront_flames")
    return Plugin(
        f"{summary}: a reconstruction, in which most numbers are ours.",
        credit="Designed by KurtGodel7.",
        data=[*basegame.DATA, *(here / f"{name}.toml" for name in ("shared", "board", *own))],
        outlines=here / "outlines.toml",
        events={
            "value": {"space": "name", "change": "number"},
            "bomb-points": {"power": "name", "change": "number"},
            "research": {"power": "name", "tech": "name"},
        },
    )


def configure(rules: RulesBuilder) -> None:
    basegame.configure(rules)
    for event in _EVENTS:
        rules.declare_event(event)
    rules.on("stationed").add("convoys", economy.stationed)
    for part in (opening, battles, aftermath, economy, production, research, facilities, scorching, notes):
        part.configure(rules)
