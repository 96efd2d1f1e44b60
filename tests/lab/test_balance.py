"""In the game of chance, the even bid is the Allies' handicap, plus Germany's lead in cash."""

from pathlib import Path

import pytest

import grandfront
from grandfront import GrandfrontError
from grandfront.lab import balance, rerun


@pytest.mark.parametrize(
    ("options", "side", "needed"), [({"handicap": 30}, "Allies", 30), ({"bid": "USSR:25"}, "Axis", 25)]
)
def test_the_even_bid_is_found_for_either_side(toss, options, side, needed):
    result = balance(toss(**options), 400, 1)
    low, high = result["interval"]
    assert (result["status"], result["side"], result["bidder"]) == ("measured", side, side)
    assert needed - 14 < low <= needed <= high < needed + 14
    assert low < result["amount"] < high
    assert sum(trial["games"] for trial in result["tried"]) == result["games"] == 400


def test_a_gift_of_40_moves_it_by_as_much(toss, board, write):
    gift = write("gift.toml", "add.powers.Germany.cash = 40")
    before = balance(toss(), 400, 2)
    after = balance(grandfront.load("revised", ["toss", board, gift], ["tailwind", "headwind"]), 400, 2)
    assert (before["status"], before["amount"]) == ("no clear need", 0)
    assert before["interval"][0] < 0 < before["interval"][1]
    assert (after["side"], after["amount"]) == ("Allies", pytest.approx(40, abs=8))


def test_no_bid_is_given_beyond_those_tried_or_from_games_that_nobody_won(toss, duel, run, board):
    result = balance(toss(handicap=45), 100, 1, max_bid=10)
    assert (result["status"], result["side"], result["amount"], result["interval"]) == (
        "more than",
        "Allies",
        None,
        [10, None],
    )
    result = balance(duel, 10, 1, max_rounds=1, max_bid=1)
    assert (result["status"], result["amount"], result["interval"]) == ("cannot tell", None, [None, None])
    assert "Nobody won a game by round 1" in result["warnings"][0]
    assert "no game was won" in run("balance", "revised", "--with", board, "--games", 1, "--max-rounds", 1)


def test_it_stops_at_a_precision(toss):
    result = balance(toss(handicap=20), seed=3, precision=9)
    assert result["precision"] == {"wanted": 9, "reached": True}
    assert result["interval"][1] - result["interval"][0] <= 18
    assert 40 < result["games"] < 500


def test_a_longer_run_carries_on_from_its_file_on_any_workers(duel):
    whole = balance(duel, 30, 1, max_rounds=4, results="whole.jsonl")
    balance(duel, 13, 1, max_rounds=4, results="run.jsonl")
    assert balance(duel, 30, max_rounds=4, results="run.jsonl", jobs=2, on_game=(games := []).append) == whole
    assert Path("run.jsonl").read_bytes() == Path("whole.jsonl").read_bytes()
    assert rerun("run.jsonl", games[-1]["seed"]).digest() == games[-1]["digest"]


def test_a_second_bot_plays_as_many_games(toss):
    result = balance(toss(handicap=30), 200, 1, second_bot="greedy")
    opinion = result["second_opinion"]
    assert (opinion["agreement"], opinion["interval"]) == ("agree", result["interval"])  # no bot has a say in the toss


def test_a_game_of_three_sides_is_refused(write):
    third = write("third.toml", 'sides.Reds.cities_to_win = 8\npowers.USSR.side = "Reds"')
    with pytest.raises(GrandfrontError, match="two sides, and revised has 3"):
        balance(grandfront.load("revised", [third]))
