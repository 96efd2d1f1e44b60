"""Wonder Weapons, by John Griffey: sixteen secret weapons in place of Revised's research."""

from collections.abc import Iterable
from importlib.resources import files

from grandfront.plugin import Advice, Plugin, Rule, RulesBuilder, View, hookimpl
from grandfront_wonder_weapons import advice, notes, reactions, research
from grandfront_wonder_weapons.catalogue import RULES

GRANDFRONT_API = 1


@hookimpl
def describe_plugin() -> Plugin:
    return Plugin(
        "Sixteen secret weapons, won by research programs or drawn at the start.",
        credit="By John Griffey.",
        games=["revised"],
        data=[files(__name__) / "rules.toml"],
        events={
            **{kind: {"power": "name", "tech": "name?"} for kind in ("draw", "program", "weapon")},
            "card": {"power": "name", "tech": "name"},
            "cancelled": {"power": "name"},
            "research": {"power": "name", "program": "number", "needed": "number", "success": "flag"},
        },
    )


@hookimpl
def declare_rules() -> Iterable[Rule]:
    return RULES


@hookimpl
def configure_rules(rules: RulesBuilder) -> None:
    research.run_programs(rules)
    reactions.add_phase(rules)
    notes.configure(rules, {rule.id: rule.summary for rule in RULES})


@hookimpl
def advise_bot(view: View) -> Iterable[Advice]:
    return advice.advise(view)
