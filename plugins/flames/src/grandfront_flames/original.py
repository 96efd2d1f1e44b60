"""The game `flames`."""

from collections.abc import Iterable
from functools import partial

from grandfront.plugin import Advice, Plugin, Rule, RulesBuilder, View, hookimpl
from grandfront_flames import advice, battles, economy, edition, facilities, raids, research

GRANDFRONT_API = 1

RULES = (
    Rule("main-combat", edition.MAIN_COMBAT, battles.main_combat),
    *edition.RULES,
    Rule("raids", "Bombers may raid any enemy territory, to take PUs and lower its value.", raids.original),
    Rule("income-penalty", "Each nation's income has a penalty, which fades by round 5.", economy.income_penalty),
    Rule("food", edition.FOOD, partial(economy.food, "income")),
    Rule("research", "Techs are bought with RPs, and take effect when the turn ends.", research.original),
    Rule("facilities", "Research centres may be built.", partial(facilities.facilities, levels=False)),
)


@hookimpl
def describe_plugin() -> Plugin:
    return edition.describe("Flames and Steel, a game of hit points and pooled dice", "original")


@hookimpl
def declare_rules() -> Iterable[Rule]:
    return RULES


@hookimpl
def configure_rules(rules: RulesBuilder) -> None:
    edition.configure(rules)


@hookimpl
def advise_bot(view: View) -> Iterable[Advice]:
    return advice.advise(view)
