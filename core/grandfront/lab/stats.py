"""Intervals, all at 95%."""

from collections.abc import Callable
from functools import cache
from math import exp, lgamma, log, sqrt
from typing import Any

from grandfront.odds.result import wilson_interval

ALPHA = 0.05
Z = 1.959963984540054
MOST_FREEDOM = 1000  # more would change the third decimal place at most, and slow the series


def _boundary(inside: Callable[[float], bool], start: float, end: float) -> float:
    """The last point that is inside, on the way from `start` to `end`."""
    for _ in range(45):
        middle = (start + end) / 2
        start, end = (middle, end) if inside(middle) else (start, middle)
    return start


def _incomplete_beta(x: float, a: float, b: float) -> float:
    if x > (a + 1) / (a + b + 2):
        return 1 - _incomplete_beta(1 - x, b, a)
    if x <= 0:
        return 0
    total, term, n = 1.0, 1.0, 0
    while term > 1e-15 * total:
        term *= x * (a + b + n) / (a + 1 + n)
        total, n = total + term, n + 1
    return total / a * exp(a * log(x) + b * log(1 - x) + lgamma(a + b) - lgamma(a) - lgamma(b))


def f_tail(f: float, above: int, below: int) -> float:
    """The chance that Fisher's F, with those degrees of freedom, exceeds `f`."""
    below = min(below, MOST_FREEDOM)
    return _incomplete_beta(below / (below + above * f), below / 2, above / 2)


@cache
def student(freedom: int) -> float:
    """The standard errors on each side of an interval."""
    return _boundary(lambda t: f_tail(t * t, 1, freedom) > ALPHA, Z, 13)


def share(count: int, total: int) -> dict[str, Any]:
    rate = count / total if total else 0.0
    return {"rate": rate, "interval": list(wilson_interval(rate, total)) if total else [0.0, 1.0]}


class Mean:
    """Of whole numbers, so that its sums are exact."""

    def __init__(self) -> None:
        self.count = self.total = self._squares = 0

    def add(self, value: int) -> None:
        self.count, self.total, self._squares = self.count + 1, self.total + value, self._squares + value * value

    def result(self) -> dict[str, Any]:
        n = self.count
        if n < 2:
            return {"mean": float(self.total) if n else None, "interval": None}
        mean, reach = self.total / n, student(n - 1) * sqrt((n * self._squares - self.total**2) / (n - 1)) / n
        return {"mean": mean, "interval": [mean - reach, mean + reach]}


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
        return [_boundary(self._is_plausible, self.difference, end) if self.pairs else end for end in (-1.0, 1.0)]
