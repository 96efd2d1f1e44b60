"""Real games, which are not ours to ship. GRANDFRONT_TRIPLEA_GAMES names their folder, with its counts.json."""

import json
import os
from collections import Counter
from pathlib import Path

import pytest

import grandfront
from grandfront.testing import check_random_play

FOLDER = Path(os.environ.get("GRANDFRONT_TRIPLEA_GAMES", ""))
COUNTS = json.loads((FOLDER / "counts.json").read_text()) if os.environ.get("GRANDFRONT_TRIPLEA_GAMES") else {}
OURS = [("ww2v2.xml", "revised"), ("WW2v5_1942_2nd.xml", "1942")]
KEYS = {"spaces": "territories", "borders": "distinct_connections", "production": "production_per_player"}
KEYS |= {key: key for key in ("sea_zones", "unit_types", "placed_units")}

pytestmark = pytest.mark.skipif(not COUNTS, reason="GRANDFRONT_TRIPLEA_GAMES is not set")


@pytest.mark.parametrize("file", COUNTS)
def test_the_figures_and_random_play(import_file, run, file):
    game, counts = import_file(FOLDER / file), COUNTS[file]
    assert {key: game.report[key] for key in KEYS} == {ours: counts[theirs] for ours, theirs in KEYS.items()}
    spaces = run("board", game.path, "--json")["spaces"]
    assert sum(len(space["neighbours"]) for space in spaces) == 2 * counts["distinct_connections"]
    on_board = sum(sum(army.values()) for space in spaces for army in space["units"].values())
    assert on_board == counts["placed_units"] - game.ignored.count("left off: 1 ")
    assert game.report["outlines"] == (143 if file == "ww2v2.xml" else 0)
    check_random_play(game.rules, games=1, max_rounds=2)


def _counterparts(theirs, ours):
    """Land is spelt differently here and there, so a space is known by the numbered zones that it lies among."""

    def signatures(spaces):
        marks = {s["name"]: "".join(filter(str.isdigit, s["name"])) + f"/{s['value']}" for s in spaces}
        for _ in range(5):
            marks = {s["name"]: hash((marks[s["name"]], *sorted(marks[n] for n in s["neighbours"]))) for s in spaces}
        return marks

    named = {mark: name for name, mark in signatures(ours).items()}
    assert len(named) == len(ours)
    return {name: named[mark] for name, mark in signatures(theirs).items()}


@pytest.mark.parametrize(("file", "edition"), OURS)
def test_a_printed_game_has_our_board(import_file, run, file, edition):
    theirs, ours = (run("board", game, "--json")["spaces"] for game in (import_file(FOLDER / file).path, edition))
    same = _counterparts(theirs, ours)
    assert {same[s["name"]]: {same[n] for n in s["neighbours"]} for s in theirs} == {
        s["name"]: set(s["neighbours"]) for s in ours
    }
    assert {same[s["name"]]: sum(map(Counter, s["units"].values()), Counter()) for s in theirs} == {
        s["name"]: sum(map(Counter, s["units"].values()), Counter()) for s in ours
    }


@pytest.mark.parametrize(("file", "edition"), OURS)
def test_a_printed_game_has_our_units_and_odds(import_file, file, edition):
    theirs, ours = import_file(FOLDER / file).rules, grandfront.load(edition)
    for name, unit in ours.units.items():
        assert theirs.units[name].items() >= unit.items()
    battles = [
        ("6 inf, 2 art, 3 tanks, 2 fighters, 1 bomber", "8 inf, 1 tank, 2 fighters, 1 aa", {}),
        ("3 inf, 1 tank", "3 inf", {"bombard": "2 battleships"}),
        ("3 subs, 2 fighters, 1 battleship", "1 carrier, 2 fighters, 1 destroyer, 1 sub, 2 transports", {}),
        ("2 fighters, 1 sub", "2 subs, 1 battleship, 1 transport", {}),
        ("1 inf, 1 fighter", "2 aa", {}),
    ]
    for attack, defend, keywords in battles:
        one, other = (rules.odds(attack, defend, **keywords) for rules in (theirs, ours))
        for outcome in ("attacker_wins", "defender_wins", "draw", "stalemate", "captures"):
            assert getattr(one, outcome) == pytest.approx(getattr(other, outcome), abs=1e-12)


@pytest.mark.parametrize("file", ["big_world_1942.xml", "ww2global40_2nd_edition.xml"])
def test_bots_play_five_rounds(import_file, run, tmp_path, file):
    path, save = import_file(FOLDER / file).path, tmp_path / "war.json"
    played = run("play", path, "--seed", 1, "--max-rounds", 5, "--save", save, "--json")
    path.unlink()
    assert (played["rounds"], played["over"]) == (5, True) and run("replay", save, "--json")["digest"] == played[
        "digest"
    ]
