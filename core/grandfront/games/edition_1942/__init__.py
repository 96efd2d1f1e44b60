"""1942 Second Edition (2012)."""

from collections.abc import Iterable, Iterator
from importlib.resources import files
from typing import Any

from grandfront.games.edition_1942 import battles, bombing, production
from grandfront.plugin import DataFault, Option, Plugin, Power, Rule, RulesBuilder, State, hookimpl
from grandfront.standard import catalogue
from grandfront.standard.combat import amphibious
from grandfront.standard.economy import refunds
from grandfront.standard.movement.terrain import Barrier
from grandfront.support.names import fold

GRANDFRONT_API = 1


def _black_sea(state: State, _power: Power) -> Iterator[Barrier]:
    zone = state.world.space("SZ16")
    for near in zone.neighbours:
        yield Barrier(zone, near, "closed-straits", f"no ship may enter or leave {zone}")


def _closed_straits(rules: RulesBuilder) -> None:
    rules.on("closed-borders").add("straits", _black_sea)
    # A game file with no such zone is refused as it loads, and not at its first move.
    rules.derivations.add("straits", _check_black_sea)


def _check_black_sea(tree: dict[str, Any]) -> None:
    if "sz16" not in {fold(alias) for name, at in tree["spaces"].items() for alias in (name, *at.get("aliases", ()))}:
        raise DataFault(("spaces",), "the option closed_straits needs a zone called SZ16")


RULES = (
    Rule("aa-fire", "Before the first round each AAA fires up to 3 dice, one for each aircraft.", battles.aa_fire),
    Rule("lone-aa", "AAA that is left to defend alone is destroyed without dice.", battles.lone_aa),
    Rule(
        "bombardment",
        "Battleships and cruisers support a landing, one for each unit landed. Their victims fire back.",
        amphibious.bombardment(victims_fire_back=True),
    ),
    Rule("battle-order", "Raids come first, then amphibious assaults, then the other battles.", battles.battle_order),
    Rule("retreat", "The attacker may retreat after any round, apart from units that came by sea.", battles.retreat),
    Rule("submarine-submerging", "Before a round, submarines that face no destroyer may submerge.", battles.submerging),
    Rule(
        "submarine-first-strike",
        "Submarines that face no destroyer fire first, and their victims do not fire back.",
        battles.first_strike,
    ),
    Rule(
        "air-needs-destroyer",
        "Aircraft hit submarines only with a destroyer on their side.",
        battles.air_needs_destroyer,
        options=[
            Option(
                "low_luck_air_apart",
                False,
                "Under Low Luck, aircraft with no destroyer are a volley of their own even with no submarine there.",
                formerly=True,
            )
        ],
    ),
    Rule("transports-lost-last", "A transport takes a hit only when no other unit can.", battles.transports_lost_last),
    Rule(
        "defenceless-transports",
        "Transports are destroyed without dice once the defender cannot hit back.",
        battles.defenceless_transports,
    ),
    Rule(
        "escorts",
        "Fighters may escort a raid, and the defender's fighters may intercept it.",
        bombing.escorts,
        options=[Option("escorts", False, "Play with escorts and interceptors.")],
        switch="escorts",
        needs=["raids"],
    ),
    Rule("factory-defence", "A factory fires one die at each bomber that raids it.", bombing.factory_defence),
    Rule(
        "factory-damage",
        "Raids damage a factory, which places fewer units until it is repaired.",
        bombing.factory_damage,
    ),
    Rule(
        "carrier-placement",
        "New fighters may go on any carrier of their power, and fighters may wait at sea for a new one.",
        production.carrier_placement,
    ),
    *refunds.RULES,
    Rule(
        "closed-straits",
        "No ship may enter or leave SZ16.",
        _closed_straits,
        options=[Option("closed_straits", False, "Close the Turkish straits to ships.")],
        switch="closed_straits",
    ),
)


@hookimpl
def describe_plugin() -> Plugin:
    here = files(__name__)
    return Plugin(
        "Axis & Allies 1942 Second Edition (2012), with its FAQ.",
        credit="Designed by Larry Harris; published by Avalon Hill.",
        data=[catalogue.DATA, catalogue.PRINTED, here / "rules.toml", here / "board.toml"],
    )


@hookimpl
def declare_rules() -> Iterable[Rule]:
    return (*catalogue.RULES, *RULES)


@hookimpl
def configure_rules(rules: RulesBuilder) -> None:
    catalogue.configure(rules)
