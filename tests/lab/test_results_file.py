import json
import shutil
from pathlib import Path

import pytest

import grandfront
from grandfront import GrandfrontError
from grandfront.lab import rerun, simulate

FILE = Path("run.jsonl")


@pytest.fixture
def play(toss):
    rules = toss()
    return lambda games=5, seed=1, **more: simulate(rules, games, seed, results=FILE, **more)


def test_a_run_resumes_from_wherever_it_was_cut(play):
    result, whole = play(), FILE.read_bytes()
    first = whole.index(b"\n")
    for cut in (0, 5, first - 9, first, first + 1, first + 30, len(whole) - 30, len(whole) - 1):
        FILE.write_bytes(whole[:cut])
        assert play() == result
        assert FILE.read_bytes().rstrip() == whole.rstrip()


def test_only_the_missing_games_are_played(play, monkeypatch):
    three, start = play(3), FILE.read_bytes()
    five = play(seed=None)
    assert FILE.read_bytes().startswith(start)
    assert len(FILE.read_bytes().splitlines()) == 6
    monkeypatch.delattr("grandfront.lab.runner.GameRunner.play")
    assert (play(), play(3)) == (five, three)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again(play, encoding):
    result = play()
    FILE.write_bytes("\r\n\r\n".join(FILE.read_text().splitlines()[:3]).encode(encoding))
    assert play() == play() == result


@pytest.mark.parametrize(
    ("edit", "settings", "message"),
    [
        (str, {"seed": 2}, r"another run, which differs in its seed \(1\)"),
        (str, {"bots": {"Axis": "random"}}, "differs in its bots"),
        (lambda text: "My notes", {}, "not a grandfront results file"),
        (lambda text: text.replace('"format": 1', '"format": 2'), {}, "upgrade grandfront"),
        (lambda text: text.replace('"rounds": 1', '"rounds": 2', 1), {}, "line 2 is damaged"),
        (lambda text: "".join(text.splitlines(keepends=True)[::2]), {}, "line 2 is out of order"),
    ],
)
def test_a_file_that_does_not_fit_is_refused_untouched(play, edit, settings, message):
    play(3)
    FILE.write_text(text := edit(FILE.read_text()))
    with pytest.raises(GrandfrontError, match=message):
        play(**settings)
    assert FILE.read_text() == text


def test_two_runs_cannot_share_a_file(play):
    with pytest.raises(GrandfrontError, match="another run is writing"):
        play(on_game=lambda game: play())


def test_another_version_reads_a_file_but_adds_nothing(play, monkeypatch):
    result = play(3)
    monkeypatch.setattr("grandfront.lab.runs._packages", lambda *_: {"grandfront": "99"})
    assert play(3) == result
    with pytest.raises(GrandfrontError, match="only those can add games"):
        play(4)


def test_an_edited_plugin_adds_nothing(variant, tmp_path):
    rules = grandfront.load("revised", [variant("mine", "RULES = [Rule('r', '')]")])
    settings = {"max_rounds": 1, "bots": {"Allies": "random", "Axis": "random"}, "results": FILE}
    simulate(rules, 1, 1, **settings)
    with (tmp_path / "site/fake_mine.py").open("a") as module:
        module.write("BONUS = 2\n")
    with pytest.raises(GrandfrontError, match="fake_mine has changed since"):
        simulate(rules, 2, 1, **settings)


def test_format_1_opens(board):
    shutil.copy(board.with_name("format-1") / "results.jsonl", FILE)
    games = [json.loads(line) for line in FILE.read_text().splitlines()[1:]]
    result = simulate(
        grandfront.load("revised"), 2, max_rounds=1, bots={"Allies": "random", "Axis": "random"}, results=FILE
    )
    assert (result["seed"], result["unfinished"]) == (1, 2)
    assert result["income"]["USSR"] == [(games[0]["income"]["USSR"][0] + games[1]["income"]["USSR"][0]) / 2]


def test_rerun_writes_a_save_that_replays(run, board):
    flags = "revised", "--both-with", board, "--set", "bid=USSR:9", "--games", 1, "--max-rounds", 2, "--bid-games", 0
    Path("run.json").write_text(json.dumps(run("compare", *flags, "--results", FILE, "--json")))
    games = [json.loads(line) for line in FILE.read_text().splitlines()[1:]]
    for file, game in zip((FILE, "run.json"), games, strict=True):
        run("rerun", file, "--seed", game["seed"], "--arm", game["arm"], "--save", "game.json")
        assert run("replay", "game.json", "--json")["digest"] == game["digest"]
    with pytest.raises(GrandfrontError, match="name the arm: baseline or changed"):
        rerun(FILE, games[0]["seed"])
    with pytest.raises(GrandfrontError, match="has no game with the seed 5"):
        rerun(FILE, 5)
