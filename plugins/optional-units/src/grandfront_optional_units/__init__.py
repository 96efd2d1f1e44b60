"""KurtGodel7's optional units for both editions of Flames and Steel."""

from collections.abc import Iterable
from importlib.resources import files
from typing import Any

from grandfront.plugin import Plugin, Rule, RulesBuilder, hookimpl
from grandfront_optional_units.hardening import hardened_infantry

GRANDFRONT_API = 1

ORIGINAL, ADVANCED = ["flames"], ["flames-advanced"]
# The type whose bonuses a medium bomber borrows for each value, and the tracks that it does not borrow from.
_LENDERS = {"air": "dive_bomber", "naval": "dive_bomber", "anti_sub": "dive_bomber", "land": "torpedo_bomber"}
_OWN_TRACKS = ("dive_bombers", "torpedo_bombers", "medium_bombers")


def _place_guns(tree: dict[str, Any]) -> None:
    for space in tree["spaces"].values():
        if space.get("aa_guns") and space.get("owner"):
            space["buildings"] = {"aa_gun": space["aa_guns"]} | space.get("buildings", {})


def _aa_gun(rules: RulesBuilder) -> None:
    rules.derivations.add("aa-guns", _place_guns, before="facilities")


def _borrow_bonuses(tree: dict[str, Any]) -> None:
    for tech in (tech for tech in tree["techs"].values() if tech.get("track") not in _OWN_TRACKS):
        bonuses = tech.get("add", {})
        if lent := {stat: bonuses[kind][stat] for stat, kind in _LENDERS.items() if stat in bonuses.get(kind, {})}:
            bonuses["medium_bomber"] = lent | bonuses.get("medium_bomber", {})


RULES = (
    Rule(
        "hardened-infantry",
        "After a battle, one surviving infantry is hardened for each enemy infantry killed.",
        hardened_infantry,
        games=ORIGINAL,
        brings=["blood-and-iron"],
    ),
    Rule("aa-gun", "Artillery that fires in the dogfight, where it cannot be hit.", _aa_gun, games=ORIGINAL),
    Rule("advanced-aa-gun", "Artillery that fires at raids, and answers strafing.", _aa_gun, games=ADVANCED),
    Rule(
        "advanced-medium-bomber",
        "A cheap bomber with five tech levels. It borrows other bombers' bonuses, and becomes a flying wing.",
        lambda rules: rules.derivations.add("borrowed-bonuses", _borrow_bonuses),
        games=ADVANCED,
    ),
    Rule(
        "torpedo-bomber",
        "A carrier aircraft that is strong at sea. Japan's Kate tech goes to it, in place of the dive bomber.",
        games=ORIGINAL,
        brings=["improved-torpedo-bomber"],
    ),
    Rule(
        "improved-torpedo-bomber",
        "The US and Japan may research a better torpedo bomber.",
        games=ORIGINAL,
        needs=["torpedo-bomber"],
        idle_without=["research"],
    ),
    Rule(
        "stealth-bomber",
        "With jets, Germany may research and build the Horten Ho-IX.",
        games=ORIGINAL,
        idle_without=["research"],
    ),
)


@hookimpl
def describe_plugin() -> Plugin:
    return Plugin(
        "Optional units for Flames and Steel: seven rules for Original, and four for Advanced.",
        credit='From "Optional Units" and "Optional Rules", by KurtGodel7.',
        games=[*ORIGINAL, *ADVANCED],
        data=[files(__name__) / "original.toml", files(__name__) / "advanced.toml"],
    )


@hookimpl
def declare_rules() -> Iterable[Rule]:
    return RULES
