"""A game of 1939, reconstructed from what is known of Xeno Games' The World at War, 3rd edition."""

from collections.abc import Iterable
from importlib.resources import files

from grandfront import basegame
from grandfront.plugin import Advice, Plugin, Rule, RulesBuilder, View, hookimpl
from grandfront_waw import advice, frame
from grandfront_waw.catalogue import RULES

GRANDFRONT_API = 1


@hookimpl
def describe_plugin() -> Plugin:
    own = (files(__name__) / f"{name}.toml" for name in ("units", "powers", "board", "rules"))
    return Plugin(
        "The war from 1939: a reconstruction, not the published game.",
        credit="After The World at War, 3rd edition, by Xeno Games.",
        data=[*basegame.DATA, *own],
        outlines=files(__name__) / "outlines.toml",
        events={
            "armistice": {"power": "name"},
            "banzai": {"power": "name", "space": "name"},
            "capital": {"power": "name", "space": "name"},
            "influence": {"power": "name", "space": "name", "success": "flag"},
            "invasion": {"power": "name", "space": "name"},
            "lend-lease": {"power": "name", "to": "name", "sent": "number", "arrived": "number"},
            "link-up": {"space": "name"},
            "plot": {"power": "name", "outcome": "text"},
            "reform": {"power": "name"},
            "release": {},
            "research": {"power": "name", "tech": "name?", "success": "flag"},
            "sneak-attack": {"power": "name"},
            "war": {"power": "name", "target": "name"},
        },
    )


@hookimpl
def declare_rules() -> Iterable[Rule]:
    return RULES


@hookimpl
def configure_rules(rules: RulesBuilder) -> None:
    basegame.configure(rules)
    frame.configure(rules)


@hookimpl
def advise_bot(view: View) -> Iterable[Advice]:
    return advice.advise(view)
