"""`reach` and `copy` in mid-game, beside TripleA's range-4 search, which applies no rules.

Both start from random spaces of the Revised board. The engine keeps what follows from a position, but never an answer.
"""

from random import Random

import pytest

import grandfront
from grandfront.bots import make_bot

QUERIES = 1000
SEARCH = "a TripleA search"
PHASES = pytest.mark.parametrize("phase", [None, "combat", "noncombat"])


@pytest.fixture(scope="module")
def game():
    game, bot, rng = grandfront.load("revised").new_game(seed=1), make_bot("greedy"), Random(1)
    while game.round < 3 or game.decision.kind != "combat-move":
        game.push(bot.choose(game.view(game.decision.power), rng))
    return game


def queries_for(game, unit):
    return [(space.name, unit) for space in Random(1).choices(game.view().state.world.spaces, k=QUERIES)]


@PHASES
@pytest.mark.parametrize("asked", ["game", "view"])
def test_reach(race, triplea, game, asked, phase):
    source, queries = game if asked == "game" else game.view("UK"), queries_for(game, "fighter")

    def each():
        for space, unit in queries:
            source.reach(space, unit, phase=phase)

    race(each, SEARCH, triplea["search"] * QUERIES, 10)


@PHASES
def test_reach_many(race, triplea, game, phase):
    queries = queries_for(game, "fighter")
    found = race(lambda: game.reach_many(queries, phase=phase), SEARCH, triplea["search"] * QUERIES, 100)
    assert found == [game.reach(*query, phase=phase) for query in queries]
    assert any(found)


def test_reach_many_and_count_each(race, triplea, game):
    queries = queries_for(game, "fighter")
    assert race(lambda: sum(map(len, game.reach_many(queries))), SEARCH, triplea["search"] * QUERIES)


def test_reach_many_and_name_every_space(race, triplea, game):
    queries = queries_for(game, "fighter")
    assert race(lambda: [list(each) for each in game.reach_many(queries)], SEARCH, triplea["search"] * QUERIES)


@pytest.mark.parametrize("phase", ["combat", "noncombat"])
@pytest.mark.parametrize("unit", ["infantry", "tank", "destroyer"])
def test_reach_many_on_the_surface(race, triplea, game, unit, phase):
    queries = queries_for(game, unit)
    assert any(race(lambda: game.reach_many(queries, phase=phase), SEARCH, triplea["search"] * QUERIES))


@PHASES
def test_first_reach_on_a_position(race, triplea, game, phase):
    queries, kept = queries_for(game, "fighter"), game.view().state.memo

    def each():
        for space, unit in queries:
            kept.clear()
            game.reach(space, unit, phase=phase)

    race(each, SEARCH, triplea["search"] * QUERIES)


def test_copy(race, triplea, game):
    assert race(game.copy, SEARCH, triplea["search"], at_most=0.2).digest() == game.digest()
