"""World at War Enhanced: a layer of named clauses over the game `waw`."""

from collections.abc import Iterable
from importlib.resources import files

from grandfront.plugin import Advice, Plugin, Rule, View, hookimpl
from grandfront_waw_enhanced import advice
from grandfront_waw_enhanced.catalogue import RULES

GRANDFRONT_API = 1


@hookimpl
def describe_plugin() -> Plugin:
    return Plugin(
        "Supply lines, a separate Italy, an earlier calendar and some forty other clauses.",
        credit="From the house rules World at War Enhanced, whose text names no author.",
        games=["waw"],
        data=[files(__name__) / "rules.toml"],
    )


@hookimpl
def declare_rules() -> Iterable[Rule]:
    return RULES


@hookimpl
def advise_bot(view: View) -> Iterable[Advice]:
    return advice.advise(view)
