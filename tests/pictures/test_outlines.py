"""What plugins and variant files may bring to the map."""

import pytest

import grandfront
from editions import DATA
from grandfront import GrandfrontError
from grandfront.authoring.conformance import Kit
from protocol_client import Client

SHORES = (DATA / "format-1" / "game.toml").read_text(encoding="utf-8")
AZORES = """
summary = "An island more."
spaces.Azores = { kind = "land", value = 1, owner = "UK", neighbours = ["SZ12"] }
"""
DRAWN = 'outlines.spaces.Azores.rings = ["12000,9000 12400,9000 12400,9400 12000,9400"]'
PLUGIN = """
from grandfront.plugin import Plugin, hookimpl

GRANDFRONT_API = 1

@hookimpl
def describe_plugin():
    return Plugin("A game.", based_on="1942", outlines=%r)
"""


def describe(game="1942", variant=None, **params):
    return Client()("describe", game=game, variants=[{"toml": variant}] if variant else [], **{"layout": True} | params)


def test_a_variant_file_draws_the_space_that_it_adds():
    plain, described = describe(), describe(variant=AZORES + DRAWN)
    azores = described["outlines"]["spaces"].pop("Azores")
    assert azores["centre"] == [12200, 9200] and len(azores["rings"][0]) == 4
    assert (described["outlines"], described["layout"]) == (plain["outlines"], None)


def test_a_space_that_is_not_drawn_is_in_the_layout():
    described = describe(variant=AZORES)
    assert described["layout"]["spaces"].keys() - described["outlines"]["spaces"].keys() == {"Azores"}
    assert describe(variant=AZORES, layout=False)["layout"] is None


def test_a_rule_that_is_off_draws_nothing():
    variant = 'name = "isles"\nunits.tank.cost = 5\n[rules.azores]' + AZORES + DRAWN
    assert "Azores" in describe(variant=variant)["outlines"]["spaces"]
    assert describe(variant=variant, without=["azores"])["outlines"] == describe()["outlines"]


def test_a_variant_with_a_size_brings_a_whole_map():
    variant = 'outlines = { width = 9, height = 9, credit = "Ours", spaces.moor.rings = ["0,0 9,0 9,9"] }'
    described = describe({"toml": SHORES}, variant)
    assert (described["outlines"]["credit"], list(described["outlines"]["spaces"])) == ("Ours", ["Moor"])
    assert described["layout"]["automatic"]


def test_a_small_map_is_enlarged_to_take_a_patch():
    small = SHORES.replace("spaces.Sudmark.rings", "# ").partition("[outlines]")
    game = small[0] + small[1] + small[2].replace("00", "")
    described = describe({"toml": game})
    (patch,) = described["layout"]["spaces"]["Sudmark"]["rings"]
    assert described["outlines"]["width"] == 9 and len(set(map(tuple, patch))) == len(patch)
    assert described["layout"]["width"] / described["layout"]["height"] == 9 / 6


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (DRAWN.replace("Azores", "Azors"), "isle.toml: outlines.spaces.Azors: unknown space"),
        (DRAWN + "\noutlines.wraps = false", "the key outlines.width is missing"),
        ("outlines = 'map.toml'", "isle.toml: outlines: expected a table"),
        ("outlines = {}", "the key outlines.spaces is missing"),
    ],
)
def test_a_mistake_is_refused_on_loading(write, line, message):
    with pytest.raises(GrandfrontError, match=message):
        grandfront.load("1942", [write("isle.toml", AZORES + line)])


def test_a_plugins_map_is_read_only_when_it_is_drawn(install, write):
    install("mapped", PLUGIN % str(write("map.toml", DRAWN)), group="games")
    game = grandfront.load("mapped").new_game(1)
    with pytest.raises(GrandfrontError, match=r"map\.toml: outlines\.spaces\.Azores: unknown space"):
        game.view().to_svg()
    assert [each.check for each in Kit(1, 1)._play(grandfront.load("mapped")) if not each.passed] == ["map"]


def test_a_game_with_no_map_has_that_of_its_base(install):
    install("heir", PLUGIN % None, group="games")
    assert describe("heir")["outlines"] == describe()["outlines"]


@pytest.mark.parametrize(
    ("params", "needed"),
    [
        ({}, {"Allies": 10, "Axis": 9}),
        ({"options": {"victory_cities": 13}}, {"Allies": 13, "Axis": 13}),
        ({"without": ["victory-cities"]}, {"Allies": 0, "Axis": 0}),
    ],
)
def test_the_cities_to_win_are_those_in_force(params, needed):
    assert {side["name"]: side["cities_to_win"] for side in describe(**params)["sides"]} == needed
