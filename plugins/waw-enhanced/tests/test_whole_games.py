import re
from collections import Counter
from pathlib import Path
from random import Random

import pytest

import grandfront
from grandfront.bots import make_bot
from grandfront.testing import check_random_play

HERE = Path(__file__).parent
ALL = grandfront.load("waw", ["waw-enhanced"]).rules
CLAUSES = [rule["id"] for rule in ALL if rule["source"] == "waw-enhanced"]


def test_each_of_the_45_clauses_has_a_marked_test_and_a_row_in_the_manual():
    tests = "".join(path.read_text("utf-8") for path in HERE.glob("test_*.py"))
    marked = {name for mark in re.findall(r"mark\.rule\(([^)]*)\)", tests) for name in re.findall(r'"([\w.-]+)"', mark)}
    assert len(CLAUSES) == 45
    assert set(CLAUSES) <= marked
    assert re.findall(r"^\| `([\w.-]+)` \|", (HERE.parent / "ENHANCED.md").read_text("utf-8"), re.M) == CLAUSES


@pytest.mark.parametrize("clause", CLAUSES)
def test_a_clause_can_be_taken_alone(clause):
    rules = grandfront.load("waw", [f"waw-enhanced:{clause}"])
    on = {rule["id"] for rule in rules.rules if rule["enabled"] and rule["source"] == "waw-enhanced"}
    assert on == {clause} | ({"6.3-italy"} if clause in ("6.8-influence", "6.15-italian-rail") else set())


@pytest.mark.parametrize("variants", [[], ["waw-enhanced"]])
def test_random_play(variants):
    assert check_random_play(grandfront.load("waw", variants), games=1, max_rounds=4)


@pytest.mark.parametrize("seed", [1, 2])
def test_random_play_with_some_rules_off(seed):
    rng = Random(seed)
    off = [f"{rule['source']}:{rule['id']}" for rule in ALL if rng.random() < (0.1 if rule["source"] == "waw" else 0.5)]
    assert check_random_play(grandfront.load("waw", ["waw-enhanced"], off), games=1, seed=seed, max_rounds=3)


@pytest.mark.parametrize("variants", [[], ["waw-enhanced"]])
def test_bots_fight_the_whole_war(variants):
    game, rng = grandfront.load("waw", variants).new_game(1, max_rounds=6), Random(1)
    bots, bought, belligerents, armistice = {}, Counter(), set(), None
    while game.decision:
        power, round = game.decision.power, game.round
        for event in game.push(bots.setdefault(power, make_bot("greedy")).choose(game.view(power), rng)):
            bought.update(event.data["units"] if event.kind == "purchase" else ())
            belligerents.update((event.data["power"], event.data["target"]) if event.kind == "war" else ())
            armistice = round if event.kind == "armistice" else armistice
    assert armistice in (1, 2)
    assert {"US", "USSR"} <= belligerents
    assert {"declare-war", "influence", "lend", "rail", "invade", "banzai"} <= {action["do"] for action in game.log}
    assert {"ss_panzer", "panzergrenadier", "guards", "mechanized_infantry"} <= bought.keys()
