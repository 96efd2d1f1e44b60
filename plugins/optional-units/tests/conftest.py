from functools import cache

import pytest

import grandfront
from grandfront.testing import Scene

AXIS = ("Germany", "Japan", "Italy", "Finland", "Romania")


@cache
def _load(game, *variants, without=()):
    return grandfront.load(game, list(variants), list(without))


class Range:
    """Measures one nation's units by playing with them. Combat values are in points."""

    def __init__(self, rules, power, techs=()):
        self.rules, self.power, self.techs = rules, power, {power: techs}
        self.enemy, self.front = ("UK", "India") if power in AXIS else ("Germany", "France")

    def _fire(self, unit, space, target, step):
        units = {space: f"{self.power}: 1 {unit}; {self.enemy}: {target}"}
        scene = Scene(self.rules, self.power, "combat", units, techs=self.techs, dice=[6] * 40)
        return self._pool(scene, step)

    def _pool(self, scene, step):
        volleys = (event.data for event in scene.events if event.kind == "volley")
        return next((v["pool"] / 10 for v in volleys if (v["step"], v["side"]) == (step, "attacker")), 0)

    def _flies(self, unit):
        return self.rules.units[unit]["domain"] == "air"

    def land(self, unit):
        return self._fire(unit, self.front, "1 infantry", "strafing" if self._flies(unit) else "main-combat")

    def air(self, unit):
        return self._fire(unit, self.front, "1 fighter", "dogfight")

    def naval(self, unit):
        return self._fire(unit, "SZ12", "1 battleship", "strafing")

    def anti_sub(self, unit):
        return self._fire(unit, "SZ12", "1 submarine", "strafing-at-subs")

    def bombing(self, unit):
        base = "Burma" if self.power in AXIS else "Italy"
        units = {base: f"{self.power}: 1 {unit}", self.front: f"{self.enemy}: 1 ic_2"}
        scene = Scene(self.rules, self.power, "combat-move", units, owners={base: self.power}, techs=self.techs)
        return self._pool(scene.play(f"raid 1 {unit} from {base} to {self.front}", "done"), "bombing")

    def hit_points(self, unit):
        """The most hits that an enemy may put on it."""
        firer, decoy = ("fighter", "fighter") if self._flies(unit) else ("dive_bomber", "tank")
        units = {"Persia": f"{self.power}: 1 {unit}, 3 {decoy}; {self.enemy}: 1 {firer}"}
        setting = {"owners": {"Persia": self.power}, "techs": self.techs, "dice": [1] + [5] * 60}
        scene = Scene(self.rules, self.enemy, "combat", units, **setting).until("casualties", self.enemy)
        return scene.decision.answers[0]["fields"]["units"]["most"][unit]

    def move(self, unit):
        spaces = self.rules.new_game(0).view().to_json()["spaces"]
        owners = {name: self.power for name, space in spaces.items() if space.get("owner")}
        units = {"Finland": f"{self.power}: 1 {unit}"}
        scene = Scene(self.rules, self.power, "noncombat-move", units, owners=owners, techs=self.techs)
        return max(scene.game.reach("Finland", unit).values())

    def stats(self, unit, *names):
        return tuple(getattr(self, name)(unit) for name in names)

    def prices(self):
        scene = Scene(self.rules, self.power, "purchase", {}, cash={self.power: 200}, techs=self.techs)
        return scene.decision.answers[0]["fields"]["units"]["prices"]


@pytest.fixture(scope="session")
def load():
    return _load


@pytest.fixture(scope="session")
def original():
    return _load("flames", "optional-units")


@pytest.fixture(scope="session")
def advanced():
    return _load("flames-advanced", "optional-units")


@pytest.fixture(scope="session")
def measure():
    return Range


@pytest.fixture(scope="session")
def on_offer():
    """The techs that a scene's research decision lists."""

    def on_offer(scene):
        answers = [answer for answer in scene.decision.answers if answer["do"] == "research"]
        return {tech for answer in answers for tech in answer["fields"]["tech"]["choices"]}

    return on_offer
