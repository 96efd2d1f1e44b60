from collections import Counter
from functools import cache
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace

import pytest

import grandfront

# The game is settled before the first turn, so every chance in it is known by arithmetic. The Allies win if a die of
# 100 shows at most 50, plus 1 for each IPC of their lead in bids, plus what the rules and techs below are worth.
TOSS = """
TECHS = {"sword": 20, "spoon": 0, "crown": 10}

class Toss(Phase):
    def decide(self, state):
        allies, axis = state.world.sides
        soviets, germans = map(state.world.power, ("USSR", "Germany"))
        need = 50 - state.world.numbers["handicap"] + state.cash(soviets) - state.cash(germans)
        need += sum(worth * (state.has_tech(soviets, t) - state.has_tech(germans, t)) for t, worth in TECHS.items())
        need += 20 * state.rules.uses("tailwind") - 10 * state.rules.uses("headwind")
        state["winner"] = allies if state.draw(1, 100, "toss")[0] <= need else axis

class Paying(Phase):
    def __init__(self, bids):
        self.bids = bids

    def decide(self, state):
        for name, amount in self.bids.items():
            power = {"Allies": "USSR", "Axis": "Germany"}.get(name, name)
            state.earn(state.world.power(power), amount, "as its bid")

def toss(rules):
    techs = {name: {"summary": "A test."} for name in TECHS}
    techs["crown"]["powers"] = ["Germany"]
    rules.merge({"numbers": {"handicap": rules.option("handicap")}, "techs": techs})
    if rules.uses("revised:bids"):
        rules.opening.replace("bids", Paying(rules.option("revised:bid")))
    rules.opening.add("toss", Toss())

RULES = [
    Rule("toss", "A die decides.", toss, options=[Option("handicap", 0, "Points against the Allies.")]),
    *(Rule(name, "A test.") for name in ("tailwind", "headwind")),
    Rule("breeze", "It does nothing.", needs=["tailwind"]),
]
"""


@cache
def _installed(group, _added):
    return metadata.entry_points(group=group)


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    # Searching the installed packages would take longer than these tests' games.
    def entry_points(group):
        return _installed(group, tuple(tmp_path.glob("site/*.dist-info")))

    monkeypatch.setattr("grandfront.rules.loading.discovery.metadata", SimpleNamespace(entry_points=entry_points))


@pytest.fixture(scope="session")
def board():
    return Path(__file__).parent.parent / "data" / "duel.toml"


@pytest.fixture(scope="session")
def duel(board):
    return grandfront.load("revised", [board])


@pytest.fixture
def toss(variant, board, monkeypatch):
    """Load the game of chance, with no wind unless it is asked for. It has no actions, so it is spared the watching."""

    def unwatched(rules, only_techs):
        return SimpleNamespace(new_game=rules.new_game, push=None, rule_uses=Counter(), tech_uses=Counter())

    monkeypatch.setattr("grandfront.lab.runner.UsageCounter", unwatched)
    monkeypatch.setattr("grandfront.lab.runner.GAMES_TO_A_RULESET", 10_000)
    variant("toss", TOSS)

    def load(without=("tailwind", "headwind"), **options):
        return grandfront.load("revised", ["toss", board], without, options)

    return load


@pytest.fixture
def bot(install):
    """Install a bot from the body of its `choose`."""

    def bot(name, body):
        source = f"import os, pathlib, time\nclass Bot:\n    def choose(self, view, rng):\n        {body}\n"
        install(name, source + "        return view.decision.default", "bots", ":Bot")
        return name

    return bot
