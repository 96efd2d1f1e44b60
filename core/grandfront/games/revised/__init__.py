"""Revised (2004)."""

from grandfront.games import SHARED_ABILITIES, SHARED_RULES, describe
from grandfront.plugin import Plugin, Rule, RulesBuilder, hookimpl
from grandfront.standard import base_rules
from grandfront.standard.bombing.rockets import rockets
from grandfront.standard.library import standard_rules

GRANDFRONT_API = 1

RULES = (
    *SHARED_RULES,
    *("aa-fire", "aa-fly-over", "raid-aa-fire", "raid-treasury", "bombardment", "call-off-landing", "retreat"),
    *("submarine-first-strike", "submarine-submerging", "new-carrier-boarding", "research", "low-luck-research"),
    *SHARED_ABILITIES,
    *("aa-capture", "transport-second-phase", "fighters-as-cargo"),
    *("jet-fighters", "rockets", "super-submarines", "long-range-aircraft", "combined-bombardment", "heavy-bombers"),
)


@hookimpl
def describe_plugin() -> Plugin:
    return describe(__name__, "Axis & Allies Revised (2004), with its errata.")


@hookimpl
def declare_rules() -> list[Rule]:
    return standard_rules(*RULES, edition="revised")


@hookimpl
def configure_rules(rules: RulesBuilder) -> None:
    base_rules.configure(rules)
    rockets(rules)  # whichever rules are on, since a variant may bring rockets of its own
