"""A registered game that is based on another."""

import json

import pytest

import grandfront
from editions import DATA
from grandfront import GrandfrontError
from grandfront.rules.loading.discovery import catalogue
from grandfront.testing import Scene

GAME = """
from grandfront.basegame import standard_rule
from grandfront.plugin import *
GRANDFRONT_API = 1
@hookimpl
def describe_plugin(): return Plugin("A test.", data=[{file!r}], **{about!r})
@hookimpl
def declare_rules(): return [{rules}]
"""
WINTER = """
units.skiers = { domain = "land", cost = 4, attack = 1, defence = 2, move = 2 }
units.battleship.hit_points = 3
numbers.research_die = 4
rules.blitz.units.skiers.blitz = true
rules.dear-tanks = { summary = "Tanks cost 7.", units.tank.cost = 7 }
"""


@pytest.fixture
def game(install, write):
    def game(name, data="", rules="", **about):
        install(name, GAME.format(file=str(write(f"{name}-data.toml", data)), about=about, rules=rules), "games")
        return name

    return game


@pytest.fixture
def winter(game):
    guns, options = "standard_rule('aa-fire', edition='1942')", {"low_luck_raids": True}
    return game("winter", WINTER, guns, based_on="revised", without=["fighters-as-cargo"], options=options)


def test_it_inherits_adds_and_drops(winter):
    rules = grandfront.load(winter)
    assert (rules.game, rules.variants, rules.new_game(1).view().cash("Germany")) == ("winter", (), 40)
    assert (rules.units["tank"]["cost"], rules.units["battleship"]["hit_points"]) == (7, 3)
    assert rules.enabled("revised:research") and rules.enabled("winter:dear-tanks") and rules.enabled("low-luck-raids")
    assert not rules.enabled("fighters-as-cargo") and not rules.units["fighter"]["rides"]
    assert Scene(rules, "UK", "purchase", {}).play("research 1 for jets").view.cash("UK") == 26


def test_the_base_game_is_not_changed(winter):
    grandfront.load(winter)
    rules = grandfront.load("revised")
    assert "skiers" not in rules.units and "aa_shots" not in rules.units["aa_gun"]


@pytest.mark.parametrize("name", ["blitz", "revised:blitz", "winter:blitz"])
def test_its_data_for_an_inherited_rule_goes_with_that_rule(winter, name):
    rules, fewer = grandfront.load(winter), grandfront.load(winter, without=[name])
    assert rules.units["skiers"]["blitz"] and rules.new_game(1).view().state.rules.uses(name)
    assert not (fewer.units["skiers"]["blitz"] or fewer.units["tank"]["blitz"])


def test_a_rule_takes_the_place_of_its_namesake(winter):
    rules, units = (
        grandfront.load(winter),
        {"Ukraine S.S.R.": "Germany: 4 fighters", "Russia": "USSR: 1 tank, 1 aa_gun"},
    )
    scene = Scene(rules, "Germany", "combat-move", units, dice=[6] * 9)
    scene.play("move 4 fighters from Ukraine S.S.R. to Russia", "done")
    assert scene.rolls("aa-fire") == [[6, 6, 6]]  # Revised's gun would fire at all four
    assert rules.enabled("aa-fly-over")  # which needs aa-fire


def test_the_base_games_variants_apply(winter):
    rules = grandfront.load(winter, ["simple-flak-subs", "wonder-weapons"])
    assert not (rules.enabled("revised:aa-fire") or rules.enabled("revised:research"))
    assert rules.units["aa_gun"]["attack"] == 1
    assert "winter" in next(each["games"] for each in catalogue("variant") if each["name"] == "wonder-weapons")


def test_a_variant_for_it_does_not_fit_its_base(winter, write):
    path = write("thaw.toml", 'games = ["winter"]\nreplaces = ["dear-tanks", "blitz"]\nunits.skiers.cost = 9')
    rules = grandfront.load(winter, [path])
    assert (rules.units["skiers"]["cost"], rules.units["tank"]["cost"], rules.enabled("blitz")) == (9, 5, False)
    with pytest.raises(GrandfrontError, match="thaw is for winter, not revised"):
        grandfront.load("revised", [path])


def test_a_plugin_is_told_the_nearest_game_that_it_names(winter, install):
    for name, games in (("for-base", ["revised"]), ("for-both", ["revised", "winter"]), ("for-any", [])):
        source = f"""
        from grandfront.plugin import *
        GRANDFRONT_API = 1
        @hookimpl
        def describe_plugin(): return Plugin("A test.", games={games})
        @hookimpl
        def declare_rules(game): return [Rule("told", game)]
        """
        install(name, source)
    rules = grandfront.load(winter, ["for-base", "for-both", "for-any"])
    assert [rule["summary"] for rule in rules.rules if rule["id"] == "told"] == ["revised", "winter", "revised"]


def test_a_third_game_and_a_game_file_may_build_on_it(winter, game, write, tmp_path):
    rules = grandfront.load(game("polar", "units.skiers.cost = 3", based_on=winter, without=["dear-tanks"]))
    assert (rules.units["skiers"]["cost"], rules.units["tank"]["cost"]) == (3, 5)
    path = write("file.toml", 'based_on = "polar"\n' + (DATA / "isles.toml").read_text())
    grandfront.load(path).new_game(1).save(tmp_path / "save.json")
    assert json.loads((tmp_path / "save.json").read_text())["rules"]["game"]["based_on"] == "polar"
    assert grandfront.open_game(tmp_path / "save.json").decision.power == "North"


def test_with_its_own_world_it_keeps_only_the_rules_and_techs(game):
    data = (DATA / "isles.toml").read_text() + "\n[rules.blitz]\nunits.lancer.blitz = true"
    rules = grandfront.load(game("isles", data, based_on="revised", own_world=True))
    assert "tank" not in rules.units and rules.units["lancer"]["blitz"]
    scene = Scene(rules, "North", "purchase", {}, dice=[1]).play("research 1 for jets")
    state = scene.view.state
    assert state.stats(state.power, state.world.unit_type("kite")).defence == 5


def test_a_game_on_a_plugins_game_plays_as_that_does(game, run):
    flags = "--seed", 1, "--max-rounds", 1, "--json"
    assert run("play", game("copy", based_on="waw"), *flags)["digest"] == run("play", "waw", *flags)["digest"]


def test_the_commands_and_a_save(winter, run, tmp_path):
    assert "winter" in run("list") and "off (winter leaves it out)" in run("rules", winter)
    path, flags = tmp_path / "save.json", ("--set", "winter:low_luck=true", "--without", "blitz")
    played = run("play", winter, *flags, "--seed", 1, "--max-rounds", 1, "--save", path, "--json")
    save = json.loads(path.read_text())
    assert (save["rules"]["game"], save["packages"]["fake_winter"]) == ("winter", "1.0")
    assert grandfront.open_game(path).digest() == played["digest"]
    assert "Verified" in run("replay", path)


@pytest.mark.parametrize(
    "about, message",
    [
        ({"based_on": "revized"}, "mine is based on another game, but .* not installed. Did you mean 'revised'"),
        ({"based_on": "mine"}, "mine is based on itself"),
        ({"based_on": "1942", "without": ["blits"]}, "mine: without: unknown rule 'blits'. Did you mean '1942:blitz'"),
        ({"based_on": "1942", "options": {"low_luck": 3}}, "mine: options.low_luck: .* true or false"),
        ({"without": ["blitz"]}, "are for a game that is based_on another"),
    ],
)
def test_mistakes_are_refused_and_stop_no_other_game(game, about, message):
    with pytest.raises(GrandfrontError, match=message):
        grandfront.load(game("mine", **about))
    assert not any("error" in each for each in catalogue("variant"))
