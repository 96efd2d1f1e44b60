from random import Random

import pytest

import grandfront
from grandfront import GrandfrontError, IllegalAction
from grandfront.bots import make_bot

CASH = {"USSR": 24, "Germany": 41, "UK": 31, "Japan": 30, "USA": 42}


def start(bid, **options):
    return grandfront.load("1942", options={"bid": bid, **options}).new_game(1)


def gains(game):
    assert game.decision.kind == "purchase"
    return {power: gain for power, cash in CASH.items() if (gain := game.view().cash(power) - cash)}


@pytest.mark.parametrize(("keeps", "change"), [(True, {"USA": 2}), (False, {})])
def test_each_power_passes_on_what_it_leaves(keeps, change, tmp_path):
    game = start("allies:12", bid_keeps_change=keeps)
    assert "up to 12, goes on to UK" in game.decision.prompt
    game.push("place 2 infantry in Russia")
    game.push("done")
    game.save(tmp_path / "game.json")
    game = grandfront.open_game(tmp_path / "game.json")
    with pytest.raises(IllegalAction, match="6 of the bid is left"):
        game.push("place 2 artillery in Egypt")
    for action in "place 1 artillery in Egypt", "done", "done":
        game.push(action)
    assert gains(game) == change


def test_a_power_spends_its_own_bid_first_and_keeps_its_own_change():
    game, asked = start("Allies:6,USSR:4,Axis:3,UK:1"), []
    game.push("place 1 infantry in Russia")
    while game.decision.kind == "bid":
        asked.append(game.decision.power)
        game.push("done")
    assert asked == list(CASH)
    assert gains(game) == {"USSR": 1, "UK": 1, "Japan": 3, "USA": 6}


def test_a_power_that_is_not_in_play_gets_none(write):
    rules = grandfront.load("1942", [write("out.toml", "powers.USA.in_play = false")], options={"bid": "Allies:5"})
    game = rules.new_game(1)
    game.push("done")
    game.push("done")
    assert gains(game) == {"UK": 5}


def test_a_side_with_nobody_to_spend_it_takes_no_bid(write):
    away = write("away.toml", "powers = { Germany.in_play = false, Japan.in_play = false }")
    with pytest.raises(GrandfrontError, match="Axis has no power that takes a turn"):
        grandfront.load("1942", [away], options={"bid": "Axis:6"})


@pytest.mark.parametrize("bot", ["general", "greedy"])
def test_bots_share_it_and_spend_nearly_all(bot):
    game, spenders, bots = start("Allies:30"), set(), {power: make_bot(bot) for power in CASH}
    while (decision := game.decision).kind == "bid":
        game.push(action := bots[decision.power].choose(game.view(decision.power), Random(1)))
        spenders |= {decision.power} if action["do"] == "place" else set()
    assert spenders == {"USSR", "UK", "USA"}
    assert sum(gains(game).values()) < 3
