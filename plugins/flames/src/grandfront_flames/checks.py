"""Refuses data that is well formed, but makes no sense in these games."""

from collections.abc import Iterable
from typing import Any

from grandfront.plugin import DataFault

Tree = dict[str, Any]

# Each key does nothing without another of the same entry.
_COMPANIONS = {
    "spaces": {"convoy_coast": "convoy"},
    "units": {"converts_with": "converts_to", "converts_free": "converts_to", "converts_at_once": "converts_with"},
    "techs": {"needs_unit_for": "needs_unit", "transfers": "transfers_from"},
}
_RESOURCE_OF = {"eu_yield": "EU", "build_eu": "EU", "upgrade_eu": "EU", "rp_yield": "RP"}
_OF_FACILITIES = (*_RESOURCE_OF, "build_pu", "pu_yield", "pu_per_level", "bomb_points_per_level")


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
    for key in (
        ("goal", "manpower", "convoy", "food", "buildings", "weight", "factory") if space["kind"] == "sea" else ()
    ):
        if space.get(key):
            raise DataFault(("spaces", name, key), "only a territory has this")
    _check_buildings(tree, ("spaces", name, "buildings"), space.get("buildings", ()))


def _check_needs(tree: Tree, name: str) -> None:
    needed = list(tree["techs"][name].get("needs", ()))
    for tech in needed:
        needed += [other for other in tree["techs"][tech].get("needs", ()) if other not in needed]
    if name in needed:
        raise DataFault(("techs", name, "needs"), "it would need itself first")


def _check_tech(tree: Tree, name: str, tech: Tree) -> None:
    _check_needs(tree, name)
    if kind := tech.get("needs_unit"):
        if tree["units"][kind]["domain"] != "fixed":
            raise DataFault(("techs", name, "needs_unit"), f"{kind} is not a facility")
        if any(unit.get("like") == kind for unit in tree["units"].values()):
            raise DataFault(("techs", name, "needs_unit"), f"it needs a level, as in {kind}_1")
    for track in tech.get("transfers", ()):
        if all(each.get("track") != track for each in tree["techs"].values()):
            raise DataFault(("techs", name, "transfers"), f"no tech has the track {track!r}")


def _check_caps(tree: Tree, name: str, caps: Iterable[str]) -> None:
    seen: dict[str, str] = {}
    for cap in caps:
        if not (track := tree["techs"][cap].get("track")):
            raise DataFault(("powers", name, "caps"), f"{cap} is not a level of a track")
        if seen.setdefault(track, cap) != cap:
            raise DataFault(("powers", name, "caps"), f"{seen[track]} and {cap} cap the same track")


def _check_stats(tree: Tree, key: tuple[str, ...], by_kind: Tree) -> None:
    for kind, stats in by_kind.items():
        for stat in filter(stats.get, _OF_FACILITIES):
            if tree["units"][kind]["domain"] != "fixed":
                raise DataFault((*key, kind, stat), "only a facility has this")
            if stat in _RESOURCE_OF and _RESOURCE_OF[stat] not in tree["resources"]:
                raise DataFault((*key, kind, stat), f"this game has no {_RESOURCE_OF[stat]}s")


def check_data(tree: Tree) -> None:
    for section, companions in _COMPANIONS.items():
        for name, entry in tree[section].items():
            for key in (key for key in companions if entry.get(key) and not entry.get(companions[key])):
                raise DataFault((section, name, key), f"it does nothing without {companions[key]}")
    _check_stats(tree, ("units",), tree["units"])
    for section, layer in (("powers", "units"), ("techs", "units"), ("techs", "add")):
        for name, entry in tree[section].items():
            _check_stats(tree, (section, name, layer), entry.get(layer, {}))
    for name, space in tree["spaces"].items():
        _check_space(tree, name, space)
    for name, power in tree["powers"].items():
        _check_buildings(tree, ("powers", name, "cities"), power.get("cities", ()))
        _check_caps(tree, name, power.get("caps", ()))
    for name, unit in tree["units"].items():
        if (into := unit.get("converts_to")) and tree["units"][into]["domain"] != unit["domain"]:
            raise DataFault(("units", name, "converts_to"), f"{into} is not a {unit['domain']} unit, as {name} is")
    for name, tech in tree["techs"].items():
        _check_tech(tree, name, tech)
