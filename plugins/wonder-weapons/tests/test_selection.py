"""A rule that is listed as on does something."""

from pathlib import Path

import pytest

import grandfront
from grandfront.testing import Scene

STARTS = {"choice": "opening-choice", "historical": "historical-start"}


def load(*rules, **more):
    return grandfront.load("revised", [f"wonder-weapons:{rule}" for rule in rules] or ["wonder-weapons"], **more)


def on_offer(rules):
    answers = Scene(rules, "Germany", "purchase", {}).decision.answers
    return [name for each in answers if each["do"] == "research" for name in each["fields"]["weapon"]["choices"]]


@pytest.mark.parametrize("start", [*STARTS, "none"])
def test_only_the_start_that_is_played_is_on(start):
    rules = load(options={"start": start})
    assert {name for name in STARTS if rules.enabled(STARTS[name])} == {start} - {"none"}


@pytest.mark.parametrize("others", [(), ("blitzkrieg",)])
def test_the_historical_start_taken_singly_is_played(others):
    game = load("historical-start", *others).new_game(seed=1)
    assert list(game.view("Germany").techs("Germany")) == ["blitzkrieg"]


@pytest.mark.parametrize(("rule", "start"), [("historical-start", "choice"), ("opening-choice", "none")])
def test_a_start_that_the_option_rules_out_is_refused_by_name(rule, start):
    with pytest.raises(grandfront.GrandfrontError, match=f"{rule} was asked for, but is off: until the option start"):
        load(rule, options={"start": start})


def test_both_starts_cannot_be_taken():
    with pytest.raises(grandfront.GrandfrontError, match="historical-start was asked for"):
        load("historical-start", "opening-choice")


def test_a_weapon_brings_research_unless_there_is_another_way_to_it():
    assert on_offer(load("radar")) == ["radar"]
    assert on_offer(load("radar", "opening-choice")) == []


@pytest.mark.parametrize("rule", ["research", "secrecy"])
def test_a_rule_about_weapons_brings_them_all(rule):
    assert len(on_offer(load(rule))) == 16


def test_the_atomic_bomb_brings_what_delivers_it_and_leaves_the_deck_without():
    assert set(on_offer(load("atomic-bomb"))) == {"atomic-bomb", "heavy-bombers", "rockets"}
    assert "atomic-bomb" in on_offer(load(without=["rockets"]))
    assert "atomic-bomb" not in on_offer(load(without=["wonder-weapons:rockets", "heavy-bombers"]))


def test_a_game_with_an_idle_rule_opens_with_the_same_rules(tmp_path):
    game = load(without=["rockets", "heavy-bombers"]).new_game(seed=1)
    game.push("draw")
    game.save(tmp_path / "war.json")
    opened = grandfront.open_game(tmp_path / "war.json")
    assert (opened.digest(), opened.view().state.rules.uses("atomic-bomb")) == (game.digest(), False)


def test_a_save_keeps_what_came_along(tmp_path):
    load("historical-start").new_game(seed=1).save(tmp_path / "war.json")
    rules = grandfront.open_game(tmp_path / "war.json").view().state.rules
    assert rules.uses("historical-start") and rules.uses("blitzkrieg-a")


def test_a_save_of_version_0_1_opens_though_its_selection_is_now_refused():
    game = grandfront.open_game(Path(__file__).parent / "data" / "idle-historical-start.json")
    assert not game.view("Germany").techs("Germany")
    assert str(game.pop()) == "done"
