import json
import os
import subprocess
import sys

import pytest

import grandfront
from editions import DATA


def test_list(run, install):
    install("wreck", "raise RuntimeError('[/boom]')")
    assert {game["name"] for game in run("list", "--json")["games"]} >= {"revised", "1942"}
    assert "the plugin wreck is broken: RuntimeError: [/boom]" in run("list")


def test_rules_marks_what_changed(run):
    flags = "rules", "1942", "--with", DATA / "format-1" / "variant.toml", "--without", "blitz"
    document = run(*flags, "--json")
    states = {(rule["source"], rule["id"]): rule["enabled"] for rule in document["rules"]}
    assert (states["1942", "blitz"], states["our-club", "cheap-tanks"], document["units"]["tank"]["cost"]) == (
        False,
        True,
        5,
    )
    assert all(mark in run(*flags) for mark in ("5* (was 6)", "not blitz*", "guards*"))


def test_board_and_reach(run):
    zone = next(space for space in run("board", "1942", "--json")["spaces"] if space["name"] == "SZ4")
    assert (zone["kind"], zone["owner"], zone["units"]) == ("sea", None, {"USSR": {"submarine": 1}})
    assert "Moscow (capital)" in run("board", "revised")
    assert run("reach", "1942", "russia", "inf", "--phase", "combat", "--json") == {"spaces": {"West Russia": 1}}
    assert "West Russia" in run("reach", "1942", "russia", "inf")


def test_odds(run):
    battle = "odds", "1942", "--attack", "3 inf, 1 art, 1 tank", "--defend", "4 inf"
    assert run(*battle, "--json")["attacker_wins"] == pytest.approx(0.775984053)
    assert "77.60%" in run(*battle)
    assert run(*battle, "--trials", 100, "--attack-order", "tank,inf", "--json")["method"] == "sampled"


def test_play_narrates_saves_resumes_and_replays(run, tmp_path):
    save, game = tmp_path / "my war.json", ("play", "revised", "--seed", 4, "--set", "victory_cities=12")
    story = run(*game, "--max-rounds", 1, "--save", save)
    assert all(line in story for line in ("Round 1: Japan", "Battle for", "captures", "Unfinished after round 1"))
    resumed = run("play", "--resume", save, "--max-rounds", 2, "--save", save, "--json")
    assert resumed == run(*game, "--max-rounds", 2, "--json")
    assert (resumed["rounds"], resumed["winner"]) == (2, None)
    assert run("replay", save, "--json")["digest"] == resumed["digest"]
    assert "game of revised, not 1942" in run("play", "1942", "--resume", save, status=2)


def test_a_person_plays_at_the_prompt(run, tmp_path):
    lines = ["help", "buy 9 inf", "buy 2 tan", "undo", "buy 8 inf", "", "options rus", "show cauc", "status"]
    lines += ["reach tank from rus", "odds 1 tank vs 1 tank", "move 4 inf from russia to west r"]
    shown = run("play", "1942", "--human", "ussr", "--save", tmp_path / "war.json", typed="\n".join(lines) + "\n")
    assert all(text in shown for text in ("cannot-afford", "Took back: buy 2 tank", "33.33%", "Stopped in round 1"))
    log = grandfront.open_game(tmp_path / "war.json").log
    assert list(map(str, log)) == ["buy 8 infantry", "done", "move 4 infantry from Russia to West Russia"]


def test_a_person_who_resumes_a_game_loses_no_moves(run, tmp_path):
    save = tmp_path / "war.json"
    run("play", "1942", "--human", "USSR", typed=f"save {save}\nbuy 3 inf\nquit\n")
    run("play", "--resume", save, "--human", "USSR", typed="buy 2 tanks\n")
    assert list(map(str, grandfront.open_game(save).log)) == ["buy 3 infantry", "buy 2 tank"]


def test_simulate(run):
    flags = "simulate", "1942", "--games", 2, "--max-rounds", 1, "--bot", "Axis=random"
    result = run(*flags, "--seed", 1, "--json")
    assert (result["wins"], result["unfinished"], result["rounds_total"]) == ({"Allies": 0, "Axis": 0}, 2, 2)
    assert result["signature"] in run(*flags, "--seed", 1, "--jobs", 2)
    assert result["signature"] not in run(*flags, "--seed", 2)


def test_a_bot_that_fails_is_named(run, install):
    install("cheat", "class Bot:\n    def choose(self, view, rng): return 'buy 99 tanks'", "bots", ":Bot")
    assert "the bot cheat made an illegal move for USSR" in run("play", "1942", "--bot", "USSR=cheat", status=2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("rules revsed", "Did you mean 'revised'"),
        ("rules 1942 --without blits", "Did you mean '1942:blitz'"),
        ("rules 1942 --set low_luck", "NAME=VALUE"),
        ("play 1942 --human Prussia", "unknown side or power"),
        ("play 1942 --max-rounds 0", "whole number"),
        ("play 1942 --save no/such/folder/war.json", "cannot write"),
        ("play", "name a game"),
        ("simulate 1942 --games -3", "--games must be a whole number"),
        ("simulate 1942 --bot Axis=gredy", "Did you mean 'greedy'"),
        ("replay missing.json", "cannot read"),
    ],
)
def test_bad_input_exits_2_with_one_line(run, arguments, message):
    error = run(*arguments.split(), status=2)
    assert message in error
    assert error.count("\n") == 1


@pytest.mark.parametrize("bot", ["greedy", "random"])
def test_a_seed_gives_the_same_digest_in_other_processes(run, bot):
    flags = [
        "play",
        "1942",
        "--seed",
        "11",
        "--max-rounds",
        "3",
        "--bot",
        f"Axis={bot}",
        "--bot",
        f"Allies={bot}",
        "--json",
    ]
    for hash_seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        output = subprocess.run(
            [sys.executable, "-m", "grandfront", *flags], capture_output=True, check=True, env=environment
        )
        assert json.loads(output.stdout)["digest"] == run(*flags)["digest"]


def test_an_old_save_resumes_with_its_own_flags_repeated(run):
    resume = "odds", "--resume", DATA / "format-1" / "low-luck-save.json", "--where", "SZ6", "--attacker", "Germany"
    resume += "--attack", "1 battleship", "--set", "low_luck=true"
    assert "Attacker wins" in run(*resume)
    assert "has other rules" in run(*resume, "--set", "escorts=true", status=2)
