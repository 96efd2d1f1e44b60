"""The committed maps, against the live rules of every shipped board."""

import json
import re
import tomllib
from functools import cache, reduce
from importlib.metadata import entry_points
from importlib.resources import files
from pathlib import Path

import pytest

import grandfront

np = pytest.importorskip("numpy")
shapely = pytest.importorskip("shapely")

MAPS = files("grandfront_web") / "static" / "maps"
RECIPES = Path(__file__).parents[2] / "ext" / "web" / "maps" / "recipes"
INDEX = json.loads((MAPS / "index.json").read_text())
BOARDS = {
    "revised": "revised.json",
    "revised simple-flak-subs": "revised.json",
    "revised wonder-weapons": "revised.json",
    "1942": "1942.json",
    "1942 simple-flak-subs": "1942.json",
    "flames": "1942.json",
    "flames optional-units": "1942.json",
    "flames-advanced": "1942.json",
    "flames-advanced optional-units optional-rules": "1942.json",
    "flames-advanced optional-nations": "1942-sicily.json",
    "waw": "waw.json",
    "waw waw-enhanced": "waw.json",
}
# In map units. Four spaces may meet at a corner, but a true border has to be long enough to see.
CORNER, PLAIN = 1, 10


def shape_of(path):
    steps = [np.array(re.findall(r"-?[\d.]+", ring), float).reshape(-1, 2) for ring in path.split("z")[:-1]]
    rings = [shapely.Polygon(ring.cumsum(axis=0).round(1)) for ring in steps]
    return reduce(shapely.symmetric_difference, shapely.make_valid(rings, method="structure", keep_collapsed=False))


@cache
def drawn(file):
    picture = json.loads((MAPS / file).read_text())
    return picture, {name: shape_of(space["path"]) for name, space in picture["spaces"].items()}


@cache
def borders(file):
    """The length of the border of each pair that meets, across the seam too."""
    picture, shapes = drawn(file)
    names, edges = list(shapes), shapely.boundary(list(shapes.values()))
    lengths = {}
    for moved in edges, shapely.transform(edges, lambda points: points + np.array([picture["width"], 0])):
        for one, other in shapely.STRtree(edges).query(moved, "intersects").T:
            if one < other or moved is not edges:
                lengths[frozenset([names[one], names[other]])] = moved[one].intersection(edges[other]).length
    return lengths


def excused(recipe):
    tables = tomllib.loads((RECIPES / f"{recipe}.toml").read_text(encoding="utf-8"))
    return set(map(frozenset, tables["apart"])) if "apart" in tables else excused(tables["extends"])


@pytest.mark.parametrize(("board", "file"), BOARDS.items())
def test_the_picture_agrees_with_the_rules(board, file):
    game, *variants = board.split()
    if {game, *variants} - {
        *entry_points(group="grandfront.games").names,
        *entry_points(group="grandfront.variants").names,
    }:
        pytest.skip("its plugin is not installed")
    world = grandfront.load(game, variants=variants).new_game(seed=0).view().state.world
    adjacent = {frozenset([space.name, near.name]) for space in world.spaces for near in space.neighbours}
    canals = {frozenset(map(str, canal.joins)) for canal in world.canals}
    assert set(drawn(file)[1]) == {space.name for space in world.spaces}
    assert {pair for pair, length in borders(file).items() if length > CORNER} <= adjacent
    plain = {pair for pair, length in borders(file).items() if length >= PLAIN}
    assert adjacent - plain == excused(file.removesuffix(".json")) == canals

    names, seas, neighbours = (INDEX[file][key] for key in ("spaces", "seas", "neighbours"))
    assert {frozenset([names[one], names[other]]) for one, near in enumerate(neighbours) for other in near} == adjacent
    assert {names[number] for number in seas} == {space.name for space in world.spaces if space.kind == "sea"}


def test_every_map_is_checked_and_small():
    assert {*BOARDS.values()} == {*INDEX} == {file.name for file in MAPS.iterdir()} - {"index.json"}
    assert all(len((MAPS / file).read_bytes()) < 300_000 for file in INDEX)


@pytest.mark.parametrize("file", INDEX)
def test_the_spaces_cover_the_world_once(file):
    picture, shapes = drawn(file)
    everything = [*shapes.values(), shape_of(picture["scenery"])]
    covered, frame = shapely.union_all(everything), shapely.box(0, 0, picture["width"], picture["height"])
    assert frame.covers(covered)
    assert covered.area == pytest.approx(shapely.area(everything).sum(), abs=1)
    # What is left is the Arctic and the Caspian.
    assert frame.difference(covered).bounds[3] < picture["height"] / 2
    assert covered.area > 0.95 * frame.area


@pytest.mark.parametrize("file", INDEX)
def test_every_anchor_has_its_room(file):
    picture, shapes = drawn(file)
    for name, space in picture["spaces"].items():
        anchor = shapely.Point(space["anchor"])
        assert shapes[name].contains(anchor), name
        assert shapes[name].boundary.distance(anchor) == pytest.approx(space["radius"], abs=0.3), name
        assert space["radius"] > 12, name
