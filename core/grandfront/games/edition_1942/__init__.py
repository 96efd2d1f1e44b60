"""1942 Second Edition (2012)."""

from grandfront.games import SHARED_ABILITIES, SHARED_RULES, describe
from grandfront.plugin import Plugin, Rule, RulesBuilder, Units, hookimpl
from grandfront.standard import base_rules
from grandfront.standard.library import standard_rule, standard_rules

GRANDFRONT_API = 1

RULES = (
    *SHARED_RULES,
    *("aa-fire", "lone-aa", "bombardment", "battle-order", "retreat", "submarine-submerging", "submarine-first-strike"),
    *("air-needs-destroyer", "transports-lost-last", "defenceless-transports", "escorts", "factory-defence"),
    *("factory-damage", "carrier-placement", "purchase-limit", "refunds", "closed-straits"),
    *SHARED_ABILITIES,
    *("submarines-do-not-block", "transports-do-not-block"),
)


@hookimpl
def describe_plugin() -> Plugin:
    return describe(__name__, "Axis & Allies 1942 Second Edition (2012), with its FAQ.")


@hookimpl
def declare_rules() -> list[Rule]:
    lone_aa = standard_rule("lone-aa", guns=Units("aa_gun"))  # whatever a variant does to the gun's stats
    return [lone_aa if rule.id == lone_aa.id else rule for rule in standard_rules(*RULES, edition="1942")]


@hookimpl
def configure_rules(rules: RulesBuilder) -> None:
    base_rules.configure(rules)
