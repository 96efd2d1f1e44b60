"""The set-up of Spring 1941, and its delays to research."""

from collections import Counter
from typing import Any

from grandfront.plugin import DataFault, Power, RulesBuilder, State, Tech
from grandfront_optional_rules import neutrality

RULE = "spring-1941"
Tree = dict[str, Any]


def _march_back(tree: Tree, space: Tree) -> None:
    border, armies = tree["spaces"][space["border"]], dict(space.get("units", {}))
    for power in [power for power in armies if tree["powers"][power]["side"] == "Axis"]:
        there = border.get("units", {})
        border["units"] = there | {power: dict(Counter(there.get(power, {})) + Counter(armies.pop(power)))}
    space["units"] = armies


def _turn_back_the_clock(tree: Tree) -> None:
    for name, space in tree["spaces"].items():
        if space.get("garrison") and not space.get("returns_to"):
            raise DataFault(("spaces", name, "garrison"), "it does nothing without returns_to")
        if tree["powers"].get(space.get("owner"), {}).get("splits_from"):  # a minor nation keeps its homeland
            continue
        if space.get("border"):
            _march_back(tree, space)
        if heir := space.get("returns_to"):
            space["owner"] = heir
            space["buildings"] = space.get("garrison", {}) | space.get("buildings", {})


def _delay(state: State, usual: tuple[int, str], tech: Tech, _power: Power) -> tuple[int, str]:
    world, first = state.world, usual[0]
    first += world.numbers["tech_delay"] * (first > 1)
    track = world.field(tech, "track")
    levels = [each for each in world.techs if world.field(each, "track") == track] if track else [tech]
    if any(world.field(each, "after_opening") for each in levels):
        first = max(first, world.numbers["opening_rounds"] + 1)
    return usual if first == usual[0] else (first, RULE)


def spring_1941(rules: RulesBuilder) -> None:
    rules.derivations.add(RULE, _turn_back_the_clock, after="values")
    rules.on("earliest-round").add(RULE, _delay)
    neutrality.configure(rules)
