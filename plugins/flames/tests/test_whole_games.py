import re
from collections import Counter
from pathlib import Path
from random import Random

import pytest

import grandfront
from grandfront.bots import make_bot
from grandfront.testing import check_random_play

HERE = Path(__file__).parent
EDITIONS = ["flames", "flames-advanced"]


def variants_of(game):
    names = ["optional-units", *(["optional-nations", "optional-rules"] if game == "flames-advanced" else [])]
    for name in names:
        pytest.importorskip(f"grandfront_{name.replace('-', '_')}")
    return names


@pytest.mark.parametrize("game", EDITIONS)
def test_each_rule_has_a_marked_test_and_is_in_the_manual(game):
    tests = "".join(path.read_text("utf-8") for path in HERE.glob("test_*.py"))
    marked = {name for mark in re.findall(r"mark\.rule\(([^)]*)\)", tests) for name in re.findall(r'"([\w-]+)"', mark)}
    ids = {rule["id"] for rule in grandfront.load(game).rules}
    assert ids - marked == set()
    assert ids - set(re.findall(r"`([\w-]+)`", (HERE.parent / "RULES.md").read_text("utf-8"))) == set()


@pytest.mark.parametrize("game", EDITIONS)
@pytest.mark.parametrize("whole", [False, True])
def test_random_play(game, whole):
    assert check_random_play(grandfront.load(game, variants_of(game) if whole else []), games=1, max_rounds=3)


@pytest.mark.parametrize("game", EDITIONS)
def test_random_play_with_some_rules_off(game):
    variants, rng = variants_of(game), Random(1)
    off = [f"{rule['source']}:{rule['id']}" for rule in grandfront.load(game, variants).rules if rng.random() < 0.3]
    assert check_random_play(grandfront.load(game, variants, off), games=1, seed=1, max_rounds=2)


def bot_game(game, variants, rounds, bot="greedy", seed=1):
    """What each power did and bought, and the last view."""
    game, rng = grandfront.load(game, variants).new_game(seed, max_rounds=rounds), Random(seed)
    bots, deeds = {}, Counter()
    while game.decision:
        power = game.decision.power
        action = bots.setdefault(power, make_bot(bot)).choose(game.view(power), rng)
        for event in game.push(action):
            deeds.update((power, kind) for kind in (event.data["units"] if event.kind == "purchase" else ()))
        deeds[power, action.split()[0] if isinstance(action, str) else action["do"]] += 1
    assert game.winner or game.round == rounds
    return deeds, game.view()


def test_bots_buy_research_build_and_fight_in_original():
    deeds = sum((bot_game("flames", variants_of("flames"), 6, seed=seed)[0] for seed in (1, 2, 3)), Counter())
    for deed in ("infantry", "tank", "research", "hit", "move"):
        assert {("Germany", deed), ("USA", deed)} & deeds.keys(), deed
    assert {"build", "raid", "scorch", "aa_gun"} <= {deed for _, deed in deeds}


def test_the_general_ships_an_army_to_the_last_goals():
    games = (bot_game("flames", variants_of("flames"), 20, "general", seed) for seed in (1, 2, 3, 4))
    deeds = next((deeds for deeds, view in games if view.to_json()["winner"]), None)
    assert deeds, "none of four games was won"
    done = {deed for _, deed in deeds}
    added = grandfront.load("flames", variants_of("flames")).units.keys() - grandfront.load("flames").units.keys()
    assert "raid" in done and done & added


def test_bots_industrialize_and_play_the_added_nations_in_advanced():
    deeds, _ = bot_game("flames-advanced", variants_of("flames-advanced"), 5)
    for power in ("Germany", "Italy", "Finland", "Romania", "USSR", "UK"):
        assert {"buy", "place", "move"} <= {deed for who, deed in deeds if who == power}, power
        assert {"research", "upgrade", "build"} & {deed for who, deed in deeds if who == power}, power
    assert {"research", "upgrade", "build", "rail", "hit", "ambush"} <= {deed for _, deed in deeds}


def test_bots_keep_their_convoys():
    _, view = bot_game("flames", [], 1)
    assert [view.units(zone)[power]["transport"] for power, zone in (("USA", "SZ55"), ("UK", "SZ23"))] == [1, 1]
