"""Borrowing a map, patching it, and laying out boards that have none."""

import json
from functools import cache
from itertools import pairwise

import pytest

import grandfront
from pictures.test_maps import describe, described, shape_of, shapely

HEAD = """
based_on = "%s"
sides.One.cities_to_win = 0
powers.One.side = "One"
units.infantry = { domain = "land", cost = 3, attack = 1, defence = 2, move = 1 }
"""


def geometry_for(spaces, based_on="1942"):
    """The map that a frontend would draw for a game file with these spaces."""
    lines = [
        f"spaces.{json.dumps(space['name'])} = {{ kind = '{space['kind']}', neighbours = {space['neighbours']} }}"
        for space in spaces
    ]
    description = describe(game={"toml": HEAD % based_on + "\n".join(lines)})
    geometry = {"automatic": False} | (description["layout"] or description["outlines"])
    assert set(geometry["spaces"]) == {space["name"] for space in spaces}
    assert (description["outlines"] is None) == geometry["automatic"]
    return geometry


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
    """The pairs that touch, after a check that each centre lies well inside its own space and in no other."""
    names = list(geometry["spaces"])
    shapes = [shape_of(space["rings"]) for space in geometry["spaces"].values()]
    centres = shapely.points([space["centre"] for space in geometry["spaces"].values()])
    tree = shapely.STRtree(shapes)
    assert tree.query(centres, "within").tolist() == [list(range(len(names)))] * 2
    assert shapely.contains(shapely.box(0, 0, geometry["width"], geometry["height"]), centres).all()
    assert shapely.distance(shapely.boundary(shapes), centres).min() > 60
    return {(names[one], names[other]) for one, other in tree.query(shapes, "dwithin", 10).T if one != other}


def adjacent(spaces):
    return {(space["name"], near) for space in spaces for near in space["neighbours"]}


@pytest.mark.parametrize("game", ["revised", "1942"])
def test_a_game_file_with_the_board_of_its_base_has_that_map(game):
    geometry = geometry_for(spaces_of(game)[::-1], game)
    assert (geometry["automatic"], geometry["wraps"]) == (False, True)
    assert geometry["spaces"] == described(game)["outlines"]["spaces"]


def test_new_spaces_are_patches_beside_their_neighbours():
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
    assert geometry["spaces"]["Brazil"] == described("1942")["outlines"]["spaces"]["Brazil"]
    patched = {pair for pair in touching(geometry) if pair[0] in added and pair[0] != "Moon"}
    assert patched == {pair for pair in adjacent(spaces) if pair[0] in added}


def test_land_that_a_board_lacks_becomes_scenery():
    spaces = [space for space in spaces_of("revised") if space["name"] != "Sahara"]
    for space in spaces:
        space["neighbours"] = [near for near in space["neighbours"] if near != "Sahara"]
    sahara = described("revised")["outlines"]["spaces"]["Sahara"]
    assert sahara["rings"][0] in geometry_for(spaces, "revised")["scenery"]


def test_known_names_with_other_borders_get_no_map():
    names = [space["name"] for space in spaces_of("revised")]
    assert geometry_for(board(names, pairwise(names)), "revised")["automatic"]


def test_an_unknown_world_wraps_and_is_always_the_same():
    spaces = spaces_of("1942", prefix="New ")
    geometry = geometry_for(spaces)
    assert geometry["automatic"] and geometry["wraps"]
    assert geometry["spaces"] == geometry_for(spaces)["spaces"]
    pairs = touching(geometry)
    assert pairs <= adjacent(spaces)
    assert len(pairs) > 0.75 * len(adjacent(spaces))


SMALL = {
    "one space": board(["a"], []),
    "odd names": board(["__proto__", "constructor", "<b>"], [("__proto__", "constructor"), ("constructor", "<b>")]),
    "separate parts": board(range(7), [(0, 1), (1, 2), (2, 0), (3, 4)]),
    "an island": with_space(board(["isle"], []), "sea", "sea", ["isle"]),
    "a star": board(range(6), [(0, leaf) for leaf in range(1, 6)]),
    "a long road": board(range(200), [(n, n + 1) for n in range(199)]),
}


@pytest.mark.parametrize("spaces", SMALL.values(), ids=SMALL)
def test_on_a_simple_board_neighbours_and_no_others_touch(spaces):
    geometry = geometry_for(spaces)
    assert touching(geometry) == adjacent(spaces)


def test_a_board_that_cannot_lie_flat_still_has_room_for_every_space():
    spaces = board(range(30), [(one, other) for one in range(30) for other in range(one)])
    assert touching(geometry_for(spaces))


def test_a_large_board_is_laid_out():
    borders = [
        (n, n + step) for n in range(1500) for step in (1, 50, 51) if n + step < 1500 and (step == 50 or n % 50 < 49)
    ]
    spaces = board(range(1500), borders)
    geometry = geometry_for(spaces)
    pairs = touching(geometry)
    assert pairs <= adjacent(spaces)
    assert len(pairs) > 0.95 * len(adjacent(spaces))
