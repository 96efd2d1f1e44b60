"""The rules in words: the printed cards, the techs, and what the rules of files do."""

from collections import defaultdict
from typing import Any

from grandfront.descriptions.cards import printed_cards
from grandfront.descriptions.techs import tech_json
from grandfront.descriptions.words import capitalised, spoken, unit_changes
from grandfront.engine.state import State
from grandfront.rules.ruleset import Ruleset


def _data_of(rules: Ruleset, rule: str) -> list[str]:
    """What a rule sets of the units' stats and the game's numbers. A file's summary need not say."""
    data, stats = rules.world.data, rules.world.tree["stats"]
    given = [(path, data.leaves[path], 0) for path, origin in data.origins.items() if origin.author.name == rule]
    given += [(path, amount, 1) for path, amount, origin in data.additions if origin.author.name == rule]
    tables = defaultdict[str, tuple[dict[str, Any], dict[str, Any]]](lambda: ({}, {}))
    for path, value, is_added in given:
        if path[0] in ("units", "powers") and path[-3:-2] == ("units",) and path[-1] in stats:
            whose = f"For {path[1]}: " * (path[0] == "powers")
            tables[whose][is_added].setdefault(path[-2], {})[path[-1]] = value
    told = [whose + text for whose, layers in tables.items() for text in unit_changes(rules.world, *layers)]
    return told + [f"{capitalised(spoken(path[1]))}: {value}." for path, value, _ in given if path[0] == "numbers"]


def details_of(rules: Ruleset) -> dict[str, list[str]]:
    found = {choice.name: _data_of(rules, choice.name) for choice in rules.selection.enabled if choice.source.toml}
    for effect in (effect for effect in rules.effects if not effect.of_step):
        found.setdefault(effect.rule, []).append(effect.described)
    return {rule: told for rule, told in found.items() if told}


def reference_json(start: State) -> dict[str, Any]:
    return {
        "cards": printed_cards(start.world),
        "techs": [tech_json(start, tech) for tech in start.world.techs],
        "details": details_of(start.rules),
    }
