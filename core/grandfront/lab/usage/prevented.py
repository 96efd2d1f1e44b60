"""Counts the purchases that a rule's prices prevented. No action shows those, so games without the rule are needed."""

from collections import Counter
from collections.abc import Mapping

from grandfront import Rules
from grandfront.lab.usage.ablation import RuleAblation


class PreventedPurchases:
    def __init__(self, rules: Rules, rule: str) -> None:
        self._dearer = RuleAblation(rules._ruleset, rule).dearer()
        self._games, self._bought = Counter[bool](), Counter[bool]()

    def add(self, purchases: Mapping[str, Mapping[str, int]], with_rule: bool) -> int:
        """Note a game. Return how many of the units that the rule makes dearer were bought in it."""
        bought = sum(purchases.get(power, {}).get(unit, 0) for power, unit in self._dearer)
        self._games[with_rule] += 1
        self._bought[with_rule] += bought
        return bought

    @property
    def count(self) -> int:
        """How many fewer were bought in the games with the rule than as many games without it would have bought."""
        expected = self._bought[False] * self._games[True] / max(1, self._games[False])
        return max(0, round(expected) - self._bought[True])
