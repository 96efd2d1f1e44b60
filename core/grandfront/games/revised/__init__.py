"""Revised (2004)."""

from collections.abc import Iterable
from importlib.resources import files

from grandfront.games.revised import battles, research, rockets
from grandfront.plugin import Option, Plugin, Rule, RulesBuilder, hookimpl
from grandfront.standard import catalogue
from grandfront.standard.air import new_carriers
from grandfront.standard.combat import amphibious

GRANDFRONT_API = 1

RULES = (
    Rule("aa-fire", "One gun fires a die at each aircraft that attacks its territory.", battles.aa_fire),
    Rule("aa-fly-over", "A gun also fires at aircraft that cross its territory.", battles.fly_over, needs=["aa-fire"]),
    Rule("raid-aa-fire", "A gun fires at bombers that raid its territory.", battles.raid_aa_fire, needs=["aa-fire"]),
    Rule(
        "raid-treasury",
        "Each raider costs the owner a die of cash, up to the territory's value.",
        battles.raid_treasury,
    ),
    Rule(
        "bombardment",
        "Battleships support a landing with one shot. Its victims do not fire back.",
        amphibious.bombardment(victims_fire_back=False),
    ),
    Rule("call-off-landing", "After winning the sea battle, the attacker may call a landing off.", battles.calling_off),
    Rule("retreat", "The attacker may retreat after any round; after a landing, only its aircraft.", battles.retreat),
    Rule(
        "submarine-first-strike",
        "Submarines fire first. Their victims fire back only if they have a destroyer.",
        battles.first_strike,
    ),
    Rule("submarine-submerging", "After a round, submarines that face no destroyer may submerge.", battles.submerging),
    new_carriers.RULE,
    Rule("research", "Dice bought before the purchase may win one of six technologies.", research.research),
    Rule(
        "low-luck-research",
        "With n research dice, one roll of n or less succeeds.",
        research.low_luck,
        options=[Option("low_luck_research", False, "Roll research with Low Luck.")],
        switch="low_luck_research",
        needs=["research"],
    ),
)


@hookimpl
def describe_plugin() -> Plugin:
    here = files(__name__)
    return Plugin(
        "Axis & Allies Revised (2004), with its errata.",
        credit="Designed by Larry Harris; published by Avalon Hill.",
        data=[catalogue.DATA, catalogue.PRINTED, here / "rules.toml", here / "board.toml"],
    )


@hookimpl
def declare_rules() -> Iterable[Rule]:
    return (*catalogue.RULES, *RULES)


@hookimpl
def configure_rules(rules: RulesBuilder) -> None:
    catalogue.configure(rules)
    rockets.configure(rules)
