"""Refuses data that is well formed, but makes no sense in these games."""

from collections.abc import Iterable
from typing import Any

from grandfront.plugin import DataFault

Tree = dict[str, Any]


def _check_buildings(tree: Tree, key: tuple[str, ...], kinds: Iterable[str]) -> None:
    units = tree["units"]
    for kind in kinds:
        if units[kind]["domain"] == "sea":
            raise DataFault((*key, kind), "a ship cannot start on land")
        if units[kind]["domain"] == "fixed" and any(unit.get("like") == kind for unit in units.values()):
            raise DataFault((*key, kind), f"it needs a level, as in {kind}_1")


def _check_space(tree: Tree, name: str, space: Tree) -> None:
    for key in ("convoy", "food"):
        for zone in (zone for zone in space.get(key, ()) if tree["spaces"][zone]["kind"] != "sea"):
            raise DataFault(("spaces", name, key), f"{zone} is not a sea zone")
    for key in ("goal", "manpower", "convoy", "food", "buildings") if space["kind"] == "sea" else ():
        if space.get(key):
            raise DataFault(("spaces", name, key), "only a territory has this")
    _check_buildings(tree, ("spaces", name, "buildings"), space.get("buildings", ()))


def _check_needs(tree: Tree, name: str) -> None:
    needed = list(tree["techs"][name].get("needs", ()))
    for tech in needed:
        needed += [other for other in tree["techs"][tech].get("needs", ()) if other not in needed]
    if name in needed:
        raise DataFault(("techs", name, "needs"), "it would need itself first")


def check_data(tree: Tree) -> None:
    for name, space in tree["spaces"].items():
        _check_space(tree, name, space)
    for name, power in tree["powers"].items():
        _check_buildings(tree, ("powers", name, "cities"), power.get("cities", ()))
    for name, unit in tree["units"].items():
        if (into := unit.get("converts_to")) and tree["units"][into]["domain"] != unit["domain"]:
            raise DataFault(("units", name, "converts_to"), f"{into} is not a {unit['domain']} unit, as {name} is")
    for name in tree["techs"]:
        _check_needs(tree, name)
