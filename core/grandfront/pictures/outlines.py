"""Puts a ruleset's map together from what its game, its game file and its variants bring."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from grandfront.errors import RulesError
from grandfront.pictures.geometry import Outlines, box_of, gap, roomiest, whole
from grandfront.pictures.patches import patched
from grandfront.rules.data.map_outlines import read_outlines
from grandfront.rules.loading.discovery import Source
from grandfront.rules.ruleset import Ruleset
from grandfront.rules.world import World
from grandfront.support.files import File, TomlText
from grandfront.support.names import Names

# The share of a board's spaces, or of its borders, that a map must have to be of use.
_ENOUGH = 0.75
_MOST_PATCHES = 200


@lru_cache(maxsize=8)
def _read(file: File, spaces: frozenset[str]) -> Outlines:
    """Rulesets of one board share the points, which take megabytes."""
    document = TomlText.read(file).parse()
    if document.keys() != {"outlines"}:
        raise RulesError(f"{file}: a map file holds the table [outlines], and nothing else")
    return read_outlines(document["outlines"], Names("space", {name: name for name in spaces}), str(file), partial=True)


def _declared_spaces(source: Source) -> dict[str, Any]:
    sections = [*source.shared, *(section for each in source.sections.values() for section in each)]
    tables = [table for section in sections if isinstance(table := section.data.get("spaces"), Mapping)]
    return {name: entry for table in reversed(tables) for name, entry in table.items()}


def _layers(rules: Ruleset, known: frozenset[str]) -> Iterator[tuple[Outlines, bool]]:
    """From the bottom up, each with whether it was drawn for another game."""
    games = rules.selection.games
    for source in rules.sources:
        enabled = [choice for choice in rules.selection.enabled if choice.source is source]
        inherited = source in games and (rules.file is not None or source is not games[-1])
        covered = inherited and rules.outlines is not None
        brought: list[Any] = [source.about.outlines] if source in games or enabled else []
        brought += [rules.redrawn.get(choice.name, choice.rule.outlines) for choice in enabled]
        for each in filter(None, brought) if not covered else ():
            yield each if isinstance(each, dict) else _read(each, known), inherited
        if source is games[-1] and rules.outlines is not None:
            yield rules.outlines, False


def _fits(drawn: Outlines, world: World) -> bool:
    """Whether most spaces that are neighbours lie side by side in it."""
    boxes = {name: box_of(shape["rings"]) for name, shape in drawn["spaces"].items()}
    borders = [(space.name, near.name) for space in world.spaces for near in space.neighbours]
    shown = sum(one in boxes and other in boxes and gap(boxes[one], boxes[other]) <= 0 for one, other in borders)
    return shown >= _ENOUGH * len(borders) and len(boxes.keys() & world.space.exact) >= _ENOUGH * len(world.spaces)


def _with_centres(shapes: dict[str, Any], world: World) -> Iterator[tuple[str, Any]]:
    for name, shape in shapes.items():
        if shape["centre"] is None:
            space = world.space(name)
            shores = [near.name for near in space.neighbours if (space.kind, near.kind) == ("sea", "land")]
            centre = roomiest(shape["rings"], [shapes[shore]["rings"] for shore in shores if shore in shapes])
            shape = shape | {"centre": whole(centre)}
        yield name, shape


def _assembled(rules: Ruleset) -> Outlines | None:
    world = rules.world
    declared = {name: entry for source in rules.sources[::-1] for name, entry in _declared_spaces(source).items()}
    drawn, borrowed = None, False
    for layer, inherited in _layers(rules, frozenset([*declared, *world.space.exact])):
        if "width" in layer:
            drawn, borrowed = layer, inherited
        elif drawn:
            drawn = drawn | {"spaces": drawn["spaces"] | layer["spaces"]}
    if drawn is None or (borrowed and not _fits(drawn, world)):
        return None
    shapes = {name: shape for name, shape in drawn["spaces"].items() if name in world.space.exact}
    gone = [name for name in drawn["spaces"] if name not in shapes and declared.get(name, {}).get("kind") == "land"]
    scenery = [*drawn["scenery"], *(ring for name in gone for ring in drawn["spaces"][name]["rings"])]
    return drawn | {"scenery": scenery, "spaces": dict(_with_centres(shapes, world))} if shapes else None


def drawn_map(rules: Ruleset) -> Outlines | None:
    """The map that was drawn for the board, if there is one. It may lack some spaces."""
    if drawn_map not in rules.memo:
        rules.memo[drawn_map] = _assembled(rules)
    return rules.memo[drawn_map]


def whole_map(rules: Ruleset) -> Outlines:
    """A map with every space: the drawn one, with patches for a few that it lacks, or else an automatic layout."""
    if whole_map not in rules.memo:
        drawn, spaces = drawn_map(rules), rules.world.spaces
        if drawn is None or len(drawn["spaces"]) < max(_ENOUGH * len(spaces), len(spaces) - _MOST_PATCHES):
            from grandfront.pictures.layout import automatic_layout  # it needs SciPy

            drawn = automatic_layout(spaces)
        rules.memo[whole_map] = drawn if len(drawn["spaces"]) == len(spaces) else patched(drawn, spaces)
    return rules.memo[whole_map]
