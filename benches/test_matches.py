"""The scripts that play matches against other programs. Nothing here is timed."""

import json
import sys
from argparse import Namespace

import pytest

from grandfront.bots.general.evaluation.weights import WEIGHTS

from . import bot_matches, tune
from .hand_over import Position
from .match_summary import rows_of
from .peers import PeerStopped
from .release_match import DEFAULTED, PARTED, Release
from .triplea_match import rules_of


def game(edition, seed, side, share, winner=None):
    other = "Axis" if side == "Allies" else "Allies"
    standing = {"production": {side: share, other: 100 - share}, "unit_value": {side: 1, other: 3}}
    work = {"seconds": {"ours": 0.01, "theirs": 6}, "turns": {"ours": 2, "theirs": 3}}
    return {"edition": edition, "seed": seed, "side": side, "winner": winner, "rounds": 1, **standing, **work}


class Scripted:
    def __init__(self, _folder):
        pass

    def play(self, seed, edition, side):
        if (seed, edition) == (2, "1942"):
            raise PeerStopped("it opened a dialog")
        return game(edition, seed, side, 60)

    def close(self):
        pass


class Twin(Release):
    """Today's engine stands in for the release."""

    def build(self):
        return [sys.executable, *super().build()[1:]]


class Astray(Twin):
    """Its copy of the game starts with other dice."""

    def _request(self, method, *arguments):
        if method == "new":
            arguments = arguments[0], arguments[1] + 1, arguments[2]
        return super()._request(method, *arguments)


def test_a_row_for_both_sides_counts_whole_pairs():
    games = [game("1942", 1, "Allies", 70, "Allies"), game("1942", 1, "Axis", 50), game("revised", 1, "Axis", 30)]
    rows = {name: [*row[:2], *(cell.split()[0] for cell in row[2:])] for name, *row in rows_of(games)}
    assert rows["all"] == rows["1942"] == [2, "1-0-1", "75.0%", "60.0%", "25.0%"]
    assert rows["Axis"] == [2, "0-0-2", "50.0%", "40.0%", "25.0%"]
    assert "revised" not in rows


def test_runs_add_up_and_a_failed_game_is_counted_apart(tmp_path, capsys):
    (file := tmp_path / "games.jsonl").touch()
    flags = bot_matches.parser("test", None, games=1, rounds=1)
    for games, name in ((3, "one"), (2, "another"), (5, "one")):
        capsys.readouterr()
        bot_matches.run(flags.parse_args(["--results", str(file), "--games", str(games)]), name, Scripted, "")
    own = [line for line in map(json.loads, file.read_text().splitlines()) if line["opponent"] == "one"]
    assert len({(line["seed"], line["edition"], line["side"]) for line in own}) == len(own) == 8
    said = capsys.readouterr().out
    assert "left out: 2" in said
    assert "theirs: 2 s, over 18 turns" in said


@pytest.mark.parametrize("edition", ["revised", "1942"])
def test_the_set_up_survives_a_hand_over(edition):
    start = rules_of(edition).new_game(1).view().to_json()
    opened = Position.of(rules_of(edition).new_game(1)).game(rules_of(edition), 2, 3, "UK").view().to_json()
    assert (opened["spaces"], opened["powers"]) == (start["spaces"], start["powers"])
    assert (opened["round"], opened["turn"]) == (3, "UK")


@pytest.mark.parametrize("release", [Twin, Astray])
def test_the_release_follows_the_game_and_finds_its_way_back(release, tmp_path):
    opponent = release(Namespace(bot="greedy", rounds=1), tmp_path, tmp_path)
    try:
        record = opponent.play(1, "1942", "Allies")
    finally:
        opponent.close()
    assert record["turns"] == {"ours": 3, "theirs": 2}
    assert (record["remarks"][PARTED], record["remarks"][DEFAULTED]) == (release is Astray, 0)


def test_tuning_moves_only_the_weights_that_it_tunes(monkeypatch):
    monkeypatch.setattr(tune, "ROUNDS", 1)
    monkeypatch.setattr(tune, "STARTS", (0,))
    monkeypatch.setattr(tune, "POSITIONS_IN_A_BATCH", 1)
    tuned = tune.tune(trials=4, rate=0.04, seed=1, jobs=1)
    assert tuned.keys() == set(tune.TUNED) < WEIGHTS.keys()
    assert tuned != {name: WEIGHTS[name] for name in tuned}
    assert tuned == tune.tune(trials=4, rate=0.04, seed=1, jobs=2)
