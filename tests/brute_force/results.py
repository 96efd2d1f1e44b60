"""The calculator's figures, worked out from the chance of each ending."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from .dice import mapped
from .units import UNITS

OUTCOMES = ("attacker_wins", "defender_wins", "draw", "stalemate", "retreat")


class Ending(NamedTuple):
    """Survivors are sorted tuples of type names."""

    outcome: str
    captures: bool
    attacker: tuple
    defender: tuple
    damage: int | None = None


@dataclass(frozen=True)
class Result:
    game: str
    attacker: tuple
    defender: tuple
    endings: dict
    rounds: Fraction
    waves: tuple = ()

    def price(self, units):
        return sum(UNITS[self.game][kind][1] for kind in units)

    def measure(self, ending):
        """One ending's share in each figure. A key is an attribute, or (attribute, entry)."""
        figures = {ending.outcome: 1, "captures": ending.captures}
        for side in ("attacker", "defender"):
            left = getattr(ending, side)
            figures |= {(f"{side}_left", kind): n for kind, n in Counter(left).items()}
            figures |= {(f"{side}_survivors", len(left)): 1, (f"{side}_armies", left): 1}
            figures[f"{side}_loss"] = self.price(getattr(self, side)) - self.price(left)
        if ending.damage is not None:
            figures["damage", ending.damage] = 1
            figures["defender_loss"] += ending.damage
        return figures | {"swing": figures["defender_loss"] - figures["attacker_loss"]}

    def moments(self, power):
        sums = Counter()
        for ending, chance in self.endings.items():
            for key, value in self.measure(ending).items():
                sums[key] += chance * value**power
        return sums

    def figures(self):
        """The mean of every figure; those that are missing are 0."""
        return Counter({**self.moments(1), "rounds": self.rounds})

    def variances(self):
        means = self.moments(1)
        return Counter({key: square - means[key] ** 2 for key, square in self.moments(2).items()})

    def chance(self, name):
        """The chance of an outcome, or of "captures"."""
        return mapped(self.endings, lambda end: end.captures if name == "captures" else end.outcome == name).get(
            True, 0
        )
