"""Rates, means and paired differences, each with its 95% interval.

SciPy is imported where it is used, since playing a game with a bot also loads the lab.
"""

from collections.abc import Sequence
from math import sqrt
from typing import Any

from grandfront.odds.result import wilson_interval

ALPHA = 0.05
Z = 1.959963984540054


def t_quantile(freedom: int) -> float:
    """The standard errors on each side of an interval, by Student's t."""
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 1 - ALPHA / 2))


def sign_of(interval: Sequence[float] | None) -> int:
    """1 or -1 if the interval shows a gain or a loss, and otherwise 0."""
    return (interval[0] > 0) - (interval[1] < 0) if interval else 0


def overlap(one: Sequence[float] | None, other: Sequence[float] | None) -> bool:
    """An interval that is not known may lie anywhere."""
    return not (one and other) or (one[0] <= other[1] and other[0] <= one[1])


def half_width(interval: Sequence[float]) -> float:
    return (interval[1] - interval[0]) / 2


def share(count: int, total: int) -> dict[str, Any]:
    rate = count / total if total else 0.0
    return {"rate": rate, "interval": list(wilson_interval(rate, total)) if total else [0.0, 1.0]}


class Mean:
    """Of whole numbers, so that its sums are exact."""

    def __init__(self) -> None:
        self.count = self.total = self._squares = 0

    def add(self, value: int) -> None:
        self.count, self.total, self._squares = self.count + 1, self.total + value, self._squares + value * value

    @property
    def squared_error(self) -> float:
        return (self.count * self._squares - self.total**2) / max(1, self.count)

    def result(self, unseen: float = 0) -> dict[str, Any]:
        """`unseen` is added to the squared error."""
        n = self.count
        if n < 2:
            return {"mean": float(self.total) if n else None, "interval": None}
        mean, reach = self.total / n, t_quantile(n - 1) * sqrt((self.squared_error + unseen) / (n - 1) / n)
        return {"mean": mean, "interval": [mean - reach, mean + reach]}


class PairedMeans:
    """The change in a whole number, from the first game of a pair to the second."""

    def __init__(self) -> None:
        self._changes, self._values = Mean(), Mean()

    def add(self, before: int, after: int) -> None:
        self._changes.add(after - before)
        self._values.add(before)
        self._values.add(after)

    def result(self) -> dict[str, Any]:
        """Pairs that seldom differ are not thereby certain, so the spread is padded with that of one unrelated pair."""
        return self._changes.result(unseen=2 * self._values.squared_error / max(1, self._values.count - 1))


class PairedShares:
    """The change in how often something happens, from the first game of a pair to the second."""

    def __init__(self, pairs: int = 0, gained: int = 0, lost: int = 0) -> None:
        self.pairs, self.gained, self.lost = pairs, gained, lost

    def add(self, before: bool, after: bool) -> None:
        self.pairs, self.gained, self.lost = (
            self.pairs + 1,
            self.gained + (after > before),
            self.lost + (after < before),
        )

    @property
    def difference(self) -> float:
        return (self.gained - self.lost) / self.pairs if self.pairs else 0.0

    def _is_plausible(self, change: float) -> bool:
        n, gained, lost = self.pairs, self.gained, self.lost
        b = (2 * n - gained + lost) * change - gained - lost
        losing = (sqrt(max(0, b * b + 8 * n * lost * change * (1 - change))) - b) / (4 * n)
        return (gained - lost - n * change) ** 2 <= Z * Z * n * (2 * losing + change * (1 - change))

    def interval(self) -> list[float]:
        """Tango's score interval, which keeps its coverage when few pairs, or none, differ."""
        from scipy.optimize import bisect

        def limit(end: float) -> float:
            if not self.pairs or self._is_plausible(end):
                return end
            return bisect(lambda change: 1 if self._is_plausible(change) else -1, self.difference, end, xtol=1e-14)

        return [limit(-1.0), limit(1.0)]
