"""The game `flames-advanced`."""

from collections.abc import Iterable
from functools import partial

from grandfront.plugin import Advice, Option, Plugin, Rule, RulesBuilder, View, hookimpl
from grandfront_flames import (
    advice,
    aftermath,
    battles,
    conversions,
    economy,
    edition,
    facilities,
    freight,
    nuclear,
    raids,
    rail,
    research,
    transfers,
)

GRANDFRONT_API = 1

_DICE = Option("dice", "d10", "With d6, each hit of a pool is instead a die that hits on 1-4.", choices=("d10", "d6"))


def _research(rules: RulesBuilder) -> None:
    research.advanced(rules)
    transfers.configure(rules)


RULES = (
    Rule("main-combat", edition.MAIN_COMBAT, battles.main_combat, options=[_DICE]),
    *edition.RULES,
    Rule("raids", "Bombers may raid facilities for up to three rounds, to lower their levels.", raids.advanced),
    Rule("food", edition.FOOD, partial(economy.food, None)),
    Rule("research", "Techs are bought with EUs, one level of a track in a turn, and work at once.", _research),
    Rule("facilities", "EUs build facilities, and raise their levels.", partial(facilities.facilities, levels=True)),
    Rule(
        "conversions",
        "With the tech, some units may be turned into a newer type.",
        conversions.conversions,
        idle_without=["research"],
    ),
    Rule("rail", "A rail network ships land units any distance over own land that is joined to its hub.", rail.rail),
    Rule("air-freight", "Transports may carry aircraft, which stay out of the fight.", freight.add_verbs),
    Rule("no-mans-land", "A territory in which both sides are wiped out has no owner.", aftermath.no_mans_land),
    Rule(
        "nuclear-weapons",
        "Nuclear centres yield bomb points, which arm a bomber on a raid.",
        nuclear.nuclear_weapons,
        needs=["raids"],
        idle_without=["research", "facilities"],
    ),
)


@hookimpl
def describe_plugin() -> Plugin:
    summary = "Advanced Flames and Steel, with cities, rail and research tracks"
    return edition.describe(summary, "advanced", "facilities", "tracks")


@hookimpl
def declare_rules() -> Iterable[Rule]:
    return RULES


@hookimpl
def configure_rules(rules: RulesBuilder) -> None:
    edition.configure(rules)
    income = rules.phases["income"]
    rules.phases.remove("income")
    rules.phases.add("income", income, after="purchase")


@hookimpl
def advise_bot(view: View) -> Iterable[Advice]:
    return advice.advise(view)
