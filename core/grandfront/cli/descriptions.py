"""Cards, techs, rules and each power's standing, in the words that the browser shows too."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, TextIO

from grandfront import View
from grandfront.cli.tables import print_table
from grandfront.descriptions.cards import printed_cards
from grandfront.descriptions.rules import details_of
from grandfront.descriptions.techs import tech_json
from grandfront.descriptions.words import listing

Json = Mapping[str, Any]


def _figures(card: Json) -> str:
    return ", ".join(
        f"{each['label']} {each['value']:g}" + f" (printed {each['printed']:g})" * (each["value"] != each["printed"])
        for each in card["figures"]
    )


def space_text(described: Json | None) -> str:
    notes, cards = (described["notes"], described["cards"]) if described else ((), ())
    local = (f"{each['power']}: {each['count']} {each['unit']} with {_figures(each['card'])}." for each in cards)
    return " ".join([*(note["text"] for note in notes), *local])


def print_standing(described: Json, file: TextIO | None = None) -> None:
    rows = [("all", note["text"]) for note in described["notes"]]
    rows += [(side, about["text"]) for side, about in described["sides"].items() if about["text"]]
    for power, about in described["powers"].items():
        incomes = [
            f"Income{' of ' * bool(each['name'])}{each['name']}: {each['text']}"
            for each in about["treasuries"]
            if each["text"]
        ]
        lines = [about["standing"], *incomes, *(note["text"] for note in about["notes"])]
        rows += [("" if number else power, line) for number, line in enumerate(filter(None, lines))]
    print_table("Standing", ["of", "as things stand"], rows, file)


def print_cards(view: View, named: str, power: str, file: TextIO | None = None) -> None:
    """`named` is a power, in place of `power`, or else one unit type."""
    world = view.state.world
    other = world.power.get(named) if named else None
    power, kind = other.name if other else power, world.unit_type(named).name if named and not other else None
    rows = []
    for name, card in (printed_cards(world) | view.describe()["powers"][power]["cards"]).items():
        price = " + ".join(f"{amount} {resource}" for resource, amount in card["price"].items())
        techs = [f"With {listing(card['techs'])}."] * bool(card["techs"])
        rows += [(name, price, _figures(card), " ".join(card["traits"] + techs + card["notes"]))] * (
            kind in (None, name)
        )
    print_table(f"Units of {power}", ["unit", "price", "stats", "traits"], rows, file)


def print_techs(techs: Iterable[Json], file: TextIO | None = None) -> None:
    if rows := [(tech["name"], f"{tech['text']} {tech['terms']}".strip()) for tech in techs]:
        print_table("Techs", ["tech", "what it does"], rows, file)


def print_known_techs(view: View, named: str, file: TextIO | None = None) -> None:
    """Those that a power is known to hold, or one by its name, or else all."""
    state, world = view.state, view.state.world
    power = world.power.get(named) if named else None
    techs = state.techs(power) if power else [world.tech(named)] if named else world.techs
    if not techs:
        print("  There are none that you know of.", file=file)
    print_techs([tech_json(state, tech) for tech in techs], file)


def print_rules(view: View, file: TextIO | None = None) -> None:
    rules = view.state.rules
    details, selection = details_of(rules), rules.selection
    rows = [(each.name, " ".join([each.rule.summary, *details.get(each.name, ())])) for each in selection.enabled]
    print_table("Rules in force", ["rule", "what it does"], rows, file)
    options = [
        (name, json.dumps(value, ensure_ascii=False, default=dict), selection.declared_options[name].summary)
        for name, value in selection.options.items()
    ]
    print_table("Options", ["option", "value", "summary"], options, file)
