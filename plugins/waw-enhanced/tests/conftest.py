from functools import cache

import pytest

import grandfront
from grandfront.testing import Scene


@cache
def _load(*variants):
    return grandfront.load("waw", variants)


def _scenes(rules):
    def scene(power, phase, units=None, *, wars=(), out=(), state=None, round=2, **more):
        """`wars` are further ones, such as "Germany-USSR", and `out` are powers that are out of play.

        Round 2 is the usual one here, since Germany plays round 1 twice.
        """
        relations = {}
        for one, other in (war.split("-") for war in wars):
            relations.setdefault(one, {})[other] = "war"
        given = {"relations": relations, "out_of_play": dict.fromkeys(out, 1)} | (state or {})
        return Scene(rules, power, phase, units or {}, state=given, round=round, **more)

    scene.rules = rules
    return scene


@pytest.fixture(scope="session")
def base():
    """Makes scenes of the base game: base("Germany", "combat-move", units). Its ruleset is `base.rules`."""
    return _scenes(_load())


@pytest.fixture(scope="session")
def enhanced():
    """The same, with the whole variant."""
    return _scenes(_load("waw-enhanced"))


@pytest.fixture(scope="session")
def alone():
    """The same, with only the clauses named: alone("1.3-battleships")("Germany", "combat-move", units)."""
    return lambda *clauses: _scenes(_load(*(f"waw-enhanced:{clause}" for clause in clauses)))
