from functools import cache, partial

import pytest

import grandfront
from grandfront.testing import Scene


@cache
def _load(*variants, without=()):
    return grandfront.load("flames-advanced", variants, without)


class Table(Scene):
    """A scene that can also read pools, damage, funds and offers."""

    @classmethod
    def of(cls, game):
        table = cls.__new__(cls)
        table.game, table.events = game, list(game.events)
        return table

    def said(self, kind):
        return [event for event in self.events if event.kind == kind]

    def volleys(self, step, side=None):
        volleys = (event.data for event in self.said("volley"))
        return [each for each in volleys if each["step"] == step and side in (None, each["side"])]

    def pools(self, step, side=None):
        return [each["pool"] / 10 for each in self.volleys(step, side)]

    def units(self, space, power):
        return [unit for unit in self.view.to_json()["units"] if (unit["space"], unit["owner"]) == (space, power)]

    def damage(self, space, power):
        return sorted((unit["type"], unit["damage"]) for unit in self.units(space, power) if unit.get("damage"))

    def value(self, space):
        return self.view.to_json()["spaces"][space]["value"]

    def funds(self, power):
        return self.view.cash(power, "PU"), self.view.cash(power, "EU")

    def answers(self, verb):
        return [answer["fields"] for answer in self.decision.answers if answer["do"] == verb]

    def offers(self, verb="research"):
        return [tech for fields in self.answers(verb) for tech in fields["tech"]["choices"]]

    def research(self, tech):
        assert tech in self.offers()
        return self.play(f"research {tech}")

    def turn(self, round, power, kind="research"):
        """Take the defaults up to a decision of the power in the given round."""
        while (self.game.round, self.decision.power, self.decision.kind) != (round, power, kind):
            assert self.game.round <= round
            self.play(self.decision.default)
        return self

    def income(self, power):
        """Play through the power's next income phase, and return the PUs and EUs that it brought."""
        self.until("purchase", power)
        before = self.funds(power)
        self.play("done")
        return tuple(now - then for now, then in zip(self.funds(power), before, strict=True))

    def fight(self):
        """Take the defaults to the end of the next battle, and return its outcome."""
        while not (ends := self.said("battle-end")):
            self.play(self.decision.default)
        return ends[0].data["outcome"]


@pytest.fixture(scope="session")
def load():
    return _load


@pytest.fixture(scope="session")
def table():
    return Table


@pytest.fixture(scope="session")
def rules():
    """The techs and starvation, on the usual board."""
    return _load("optional-rules", without=("spring-1941", "initial-confusion"))


@pytest.fixture(scope="session")
def spring_rules():
    return _load("optional-rules")


@pytest.fixture
def scene(rules):
    return partial(Table, rules)


@pytest.fixture
def spring(spring_rules):
    return partial(Table, spring_rules)
