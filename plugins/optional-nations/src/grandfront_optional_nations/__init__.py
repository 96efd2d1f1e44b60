"""KurtGodel7's optional nations for Advanced Flames and Steel: Italy, Finland and Romania."""

import tomllib
from collections.abc import Iterable
from importlib.resources import files

from grandfront.plugin import Plugin, Remove, Rule, RulesBuilder, Units, Volley, hookimpl
from grandfront_optional_nations import secession
from grandfront_optional_nations.rebellion import italian_rebellion

GRANDFRONT_API = 1

_ONE_HIT = 10  # in tenths
_NATIONS = ("italy", "finland", "romania")
_TRAITS = ("close-ally", "minor-tech-transfer")  # which the text gives to each of them


def _molotov_cocktail(rules: RulesBuilder) -> None:
    volley = Volley(
        Units(having="infantry_class", power="Finland"),
        at=Units(having="tank_class"),
        strength=_ONE_HIT,
        pooled=True,
        die=_ONE_HIT,
        hits_per="infantry_per_molotov",
        spends=False,
        chosen_by="firer",
        verb="hit",
    )
    rules.battle("land").add("molotov-cocktail", volley, first=True)
    rules.battle("land").add("molotov-losses", Remove(), after="molotov-cocktail")


def _tech_transfer(rules: RulesBuilder) -> None:
    for nation, data in tomllib.loads((files(__name__) / "transfers.toml").read_text("utf-8")).items():
        if rules.uses(nation):
            rules.merge(data)


RULES = (
    Rule(
        "italy",
        "Italy splits off from Germany, with its own techs and dearer units.",
        brings=[*_TRAITS, "italian-rebellion"],
        outlines=files(__name__) / "outlines.toml",
    ),
    Rule(
        "finland",
        "Finland splits off from Germany, with its own techs and tougher infantry.",
        brings=[*_TRAITS, "molotov-cocktail"],
    ),
    Rule("romania", "Romania splits off from Germany, with its own techs.", brings=_TRAITS),
    Rule(
        "close-ally",
        "The minor nations share Germany's turn, land and rail lines, but no resources or techs.",
        secession.close_ally,
        idle_without=[_NATIONS],
    ),
    Rule(
        "italian-rebellion",
        "Italy leaves the game, and Germany gets its land, if the Allies hold Rome, or all of Africa and Sicily.",
        italian_rebellion,
        needs=["italy"],
    ),
    Rule(
        "molotov-cocktail",
        "As each round begins, every three Finnish infantry put one hit on an enemy tank.",
        _molotov_cocktail,
        needs=["finland"],
    ),
    Rule(
        "minor-tech-transfer",
        "From round 5, a minor nation may pay to receive one German tech a turn.",
        _tech_transfer,
        idle_without=[_NATIONS, "research"],
    ),
)


@hookimpl
def describe_plugin() -> Plugin:
    return Plugin(
        "Italy, Finland and Romania, as close allies of Germany.",
        credit='From "Optional Rules", by KurtGodel7.',
        games=["flames-advanced"],
        data=[files(__name__) / "nations.toml"],
    )


@hookimpl
def declare_rules() -> Iterable[Rule]:
    return RULES


@hookimpl
def configure_rules(rules: RulesBuilder) -> None:
    secession.configure(rules)
