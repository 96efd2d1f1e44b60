"""Mistakes of a variant file that lie in its references, or in rules that are off."""

import pytest

import grandfront
from editions import DATA
from grandfront import GrandfrontError

GOOD = '[rules.good]\nsummary = "Good."\nunits.tank.cost = 5\n'


@pytest.mark.parametrize("relation", ["replaces", "conflicts", "overrides", "needs"])
@pytest.mark.parametrize("name", ["1924:blitz", "1942:blits", "blits"])
@pytest.mark.parametrize("without", [[], ["r"]])
def test_a_misspelt_reference(write, relation, name, without):
    path = write("mine.toml", f'{GOOD}[rules.r]\nsummary = "R."\n{relation} = ["{name}"]')
    with pytest.raises(GrandfrontError, match=f"mine.toml: mine:r {relation} {name}.*Did you mean '1942:blitz'"):
        grandfront.load("1942", [path], without)


@pytest.mark.parametrize("name", ["nonesuch:blitz", "Revised:blitz"])
def test_replacing_a_rule_of_the_game_under_another_name(write, name):
    with pytest.raises(GrandfrontError, match="Did you mean 'revised:blitz'"):
        grandfront.load("revised", [write("mine.toml", f'replaces = ["{name}"]')])


@pytest.mark.parametrize(
    "heading",
    [
        'replaces = ["revised:blitz"]',
        'conflicts = ["not-installed:blitz"]',
        'overrides = ["other-file:cheap-tanks"]',
        'games = ["1941", "1942"]\nreplaces = ["1941:blitz"]',
    ],
)
def test_a_reference_to_what_is_not_loaded_stands(write, heading):
    rules = grandfront.load("1942", [write("mine.toml", f"{heading}\nunits.tank.cost = 5")])
    assert rules.enabled("blitz") and rules.units["tank"]["cost"] == 5


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("units.tnak.cost = 5", "Did you mean 'tank'"),
        ("units.tank.cots = 5", "Did you mean 'cost'"),
        ('units.tank.cost = "dear"', "whole number"),
        ("unts.tank.cost = 5", "Did you mean 'units'"),
        ("battles.land.atack.remove = true", "Did you mean 'attack'"),
        ("add.units.tank.cost = -50", "whole number"),
    ],
)
@pytest.mark.parametrize("off_by", ["without", "taking", 'needs = ["escorts"]', 'games = ["revised"]'])
def test_bad_data_in_a_rule_that_is_off(write, data, message, off_by):
    path = write("mine.toml", f'{GOOD}[rules.bad]\nsummary = "Bad."\n{data}\n{off_by * ("=" in off_by)}')
    with pytest.raises(GrandfrontError, match=f"mine.toml: rules.bad.*{message}"):
        grandfront.load("1942", [f"{path}:good" if off_by == "taking" else path], ["bad"] * (off_by == "without"))


@pytest.mark.parametrize(
    ("game", "other"),
    [
        ("1942", "units.tank.cost = 7"),
        ("revised", "units.cruiser.cost = 9"),
        ("1942", 'games = ["revised"]\ntechs.rockets.roll = 3'),
        ("1942", 'needs = ["escorts"]\nunits.bomber.air_attack = 2'),
        ("1942", 'needs = ["not-installed"]\nunits.zeppelin.cost = 2'),
        ("1942", 'games = ["My Own Game"]\nunits.zeppelin.cost = 2'),
        (
            "1942",
            'replaces = ["aa-fire"]\nbattles.land.aa-fire = { new = "volley", before = "attack", spends = false }',
        ),
    ],
)
def test_a_rule_that_is_off_may_be_meant_for_other_rules(write, game, other):
    path = write("mine.toml", f'{GOOD}[rules.other]\nsummary = "Other."\n{other}')
    assert grandfront.load(game, [f"{path}:good"]).units["tank"]["cost"] == 5


def test_a_save_made_with_such_mistakes_opens_and_plays_on(run):
    path = DATA / "mistaken-save.json"
    game = grandfront.open_game(path)
    assert [action["do"] for action in game.log] == ["buy"]
    assert run("replay", path, "--json")["actions"] == 1
    game.push("done")
    assert game.decision.kind == "combat-move"


def test_a_file_pasted_with_its_markdown_fence(write):
    with pytest.raises(GrandfrontError, match="Delete the lines with ```"):
        grandfront.load("1942", [write("mine.toml", f"```toml\n{GOOD}```\n")])


def test_only_land_can_be_closed_to_crossing(write):
    for text in ("spaces.SZ5 = { no_flyover = true }", "spaces.SZ5 = { no_blitz = true }"):
        with pytest.raises(GrandfrontError, match=r"spaces\.SZ5: no_flyover and no_blitz are for land"):
            grandfront.load("1942", [write("mine.toml", text)])
