from functools import cache

import pytest

import grandfront


@cache
def _load(*variants, without=()):
    return grandfront.load("flames-advanced", list(variants), list(without))


@pytest.fixture(scope="session")
def load():
    return _load


@pytest.fixture(scope="session")
def rules():
    return _load("optional-nations")


@pytest.fixture(scope="session")
def purse():
    return lambda view, power: tuple(view.cash(power, resource) for resource in ("PU", "MP", "EU"))


@pytest.fixture(scope="session")
def holdings():
    """A power's territories and their values."""

    def holdings(view, power):
        spaces = view.to_json()["spaces"]
        return {name: space["value"] for name, space in spaces.items() if space.get("owner") == power}

    return holdings


@pytest.fixture(scope="session")
def choices():
    """The techs that a scene's decision lists for a verb."""

    def choices(scene, verb="research"):
        answers = [answer for answer in scene.decision.answers if answer["do"] == verb]
        return {tech for answer in answers for tech in answer["fields"]["tech"]["choices"]}

    return choices


@pytest.fixture(scope="session")
def play_round():
    """Takes the defaults to the end of the round, and returns the power and kind of each decision."""

    def play_round(game):
        asked, round = [], game.round
        while game.decision and game.round == round:
            asked.append((game.decision.power, game.decision.kind))
            game.push(game.decision.default)
        return asked

    return play_round
