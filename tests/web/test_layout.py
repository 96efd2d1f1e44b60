"""geometry.js and layout.js under Node: choosing a map, patching it, and laying out boards that have none."""

import json
import os
import shutil
import subprocess
from functools import cache
from importlib.resources import files
from itertools import pairwise

import pytest

import grandfront
from web.test_maps import drawn, shape_of, shapely

SCRIPT = """
import { readFileSync } from "node:fs";
import { geometryFor } from "./geometry.js";
globalThis.fetch = async (url) => new Response(readFileSync(url));
const geometry = await geometryFor(JSON.parse(readFileSync(0)));
console.log(JSON.stringify({ ...geometry, spaces: [...geometry.spaces] }));
"""


@pytest.fixture(scope="module")
def geometry_for(tmp_path_factory):
    if not shutil.which("node"):
        (pytest.fail if os.environ.get("GRANDFRONT_REQUIRE_TOOLS") == "1" else pytest.skip)("these tests need node")
    # A copy, since Node takes a .js file for a module only beside a package.json that says so.
    folder = tmp_path_factory.mktemp("geometry") / "static"
    shutil.copytree(str(files("grandfront_web") / "static"), folder)
    (folder / "package.json").write_text('{"type": "module"}')
    (folder / "ask.js").write_text(SCRIPT)

    def geometry_for(spaces):
        asked = json.dumps({"spaces": spaces})
        reply = subprocess.run(["node", folder / "ask.js"], input=asked, stdout=subprocess.PIPE, text=True, check=True)
        geometry = json.loads(reply.stdout)
        geometry["spaces"] = dict(geometry["spaces"])
        assert set(geometry["spaces"]) == {space["name"] for space in spaces}
        return geometry

    return geometry_for


@cache
def world_of(game):
    return grandfront.load(game).new_game(seed=0).view().state.world


def spaces_of(game, prefix=""):
    return [
        {
            "name": prefix + space.name,
            "kind": space.kind,
            "neighbours": [prefix + near.name for near in space.neighbours],
        }
        for space in world_of(game).spaces
    ]


def board(names, borders):
    spaces = {name: {"name": name, "kind": "land", "neighbours": []} for name in map(str, names)}
    for one, other in borders:
        spaces[str(one)]["neighbours"].append(str(other))
        spaces[str(other)]["neighbours"].append(str(one))
    return list(spaces.values())


def with_space(spaces, name, kind, neighbours):
    for space in spaces:
        space["neighbours"] += [name] * (space["name"] in neighbours)
    return [*spaces, {"name": name, "kind": kind, "neighbours": neighbours}]


def touching(geometry):
    """The pairs that touch, after a check that each anchor lies in its own space and no other."""
    names = list(geometry["spaces"])
    shapes = [shape_of(space["path"]) for space in geometry["spaces"].values()]
    anchors = shapely.points([space["anchor"] for space in geometry["spaces"].values()])
    tree = shapely.STRtree(shapes)
    assert tree.query(anchors, "within").tolist() == [list(range(len(names)))] * 2
    assert shapely.contains(shapely.box(0, 0, geometry["width"], geometry["height"]), anchors).all()
    assert min(space["radius"] for space in geometry["spaces"].values()) > 8
    return {(names[one], names[other]) for one, other in tree.query(shapes, "dwithin", 1).T if one != other}


def adjacent(spaces):
    return {(space["name"], near) for space in spaces for near in space["neighbours"]}


@pytest.mark.parametrize("game", ["revised", "1942"])
def test_a_board_is_known_by_its_spaces_in_any_order(geometry_for, game):
    geometry = geometry_for(spaces_of(game)[::-1])
    assert (geometry["automatic"], geometry["wraps"]) == (False, True)
    assert geometry["spaces"] == drawn(f"{game}.json")[0]["spaces"]


def test_the_closest_of_two_maps_is_chosen(geometry_for):
    geometry = geometry_for(with_space(spaces_of("1942"), "Sicily", "land", ["SZ15"]))
    assert geometry["spaces"] == drawn("1942-sicily.json")[0]["spaces"]


def test_new_spaces_are_patches_beside_their_neighbours(geometry_for):
    spaces = spaces_of("1942")
    added = {
        "Azores": ["SZ12"],
        "__proto__": ["SZ12", "Azores"],
        "Alsace": ["France", "Germany"],
        "Goa": ["India", "SZ35"],
        "Moon": [],
    }
    for name, neighbours in added.items():
        spaces = with_space(spaces, name, "land", list(neighbours))
    geometry = geometry_for(spaces)
    assert not geometry["automatic"]
    assert geometry["spaces"]["Brazil"] == drawn("1942.json")[0]["spaces"]["Brazil"]
    patched = {pair for pair in touching(geometry) if pair[0] in added and pair[0] != "Moon"}
    assert patched == {pair for pair in adjacent(spaces) if pair[0] in added}


def test_land_that_a_board_lacks_becomes_scenery(geometry_for):
    spaces = [space for space in spaces_of("revised") if space["name"] != "Sahara"]
    for space in spaces:
        space["neighbours"] = [near for near in space["neighbours"] if near != "Sahara"]
    assert drawn("revised.json")[0]["spaces"]["Sahara"]["path"] in geometry_for(spaces)["scenery"]


def test_known_names_with_other_borders_get_no_map(geometry_for):
    names = [space["name"] for space in spaces_of("revised")]
    assert geometry_for(board(names, pairwise(names)))["automatic"]


def test_an_unknown_world_wraps_and_is_always_the_same(geometry_for):
    spaces = spaces_of("1942", prefix="New ")
    geometry = geometry_for(spaces)
    assert (geometry["automatic"], geometry["wraps"], geometry["width"]) == (True, True, 4000)
    assert geometry["spaces"] == geometry_for(spaces)["spaces"]
    pairs = touching(geometry)
    assert pairs <= adjacent(spaces)
    assert len(pairs) > 0.75 * len(adjacent(spaces))


SMALL = {
    "one space": board(["a"], []),
    "odd names": board(["__proto__", "constructor", ""], [("__proto__", "constructor"), ("constructor", "")]),
    "separate parts": board(range(7), [(0, 1), (1, 2), (2, 0), (3, 4)]),
    "an island": with_space(board(["isle"], []), "sea", "sea", ["isle"]),
    "a star": board(range(6), [(0, leaf) for leaf in range(1, 6)]),
    "a long road": board(range(200), [(n, n + 1) for n in range(199)]),
}


@pytest.mark.parametrize("spaces", SMALL.values(), ids=SMALL)
def test_on_a_simple_board_neighbours_and_no_others_touch(geometry_for, spaces):
    geometry = geometry_for(spaces)
    assert geometry["width"] == 4000
    assert touching(geometry) == adjacent(spaces)


def test_a_board_that_cannot_lie_flat_still_has_room_for_every_space(geometry_for):
    spaces = board(range(30), [(one, other) for one in range(30) for other in range(one)])
    assert touching(geometry_for(spaces))


def test_a_large_board_is_laid_out(geometry_for):
    borders = [
        (n, n + step) for n in range(1500) for step in (1, 50, 51) if n + step < 1500 and (step == 50 or n % 50 < 49)
    ]
    spaces = board(range(1500), borders)
    geometry = geometry_for(spaces)
    pairs = touching(geometry)
    assert pairs <= adjacent(spaces)
    assert len(pairs) > 0.95 * len(adjacent(spaces))
