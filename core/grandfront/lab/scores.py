"""The statistics of a match: the mean of scores or shares from 0 to 1, with intervals, and the sequential test."""

from collections import Counter
from math import exp, log, sqrt

from grandfront.lab.stats import ALPHA, Z, t_quantile

EVEN = 0.5
MARGIN = 0.05  # two bots are level if the score is shown to be this close to even
STAKES = (0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 0.95)  # small ones find a slight edge, and large ones a great edge quickly
STEPS = 10_000  # values are kept to this precision, so that memory does not grow


class Scores:
    """Independent values from 0 to 1. Every interval is a 95% interval for their true mean."""

    def __init__(self) -> None:
        self.count, self._total, self._seen = 0, 0.0, Counter[float]()

    def add(self, value: float) -> None:
        self.count, self._total = self.count + 1, self._total + value
        self._seen[round(value * STEPS) / STEPS] += 1

    @property
    def mean(self) -> float | None:
        return self._total / self.count if self.count else None

    def _squares(self, centre: float) -> float:
        return sum(count * (value - centre) ** 2 for value, count in self._seen.items())

    def student_interval(self) -> list[float]:
        """For shares that vary smoothly, when their number was fixed beforehand."""
        if (n := self.count) < 2:
            return [0.0, 1.0]
        mean = self._total / n
        return _around(mean, t_quantile(n - 1) * sqrt(self._squares(mean) / (n - 1) / n))

    def padded_interval(self) -> list[float]:
        """For wins and losses, when their number was fixed beforehand.

        As in the Agresti-Coull interval, about two 0s and two 1s are added, so it stays wide if all are alike.
        """
        padding = Z * Z / 2
        n = self.count + 2 * padding
        mean = (self._total + padding) / n
        return _around(mean, Z * sqrt(self._squares(mean) + padding * (mean**2 + (1 - mean) ** 2)) / n)

    def _is_beyond(self, mean: float, upwards: bool) -> bool:
        """Whether the true mean is shown to be above this one, or below it.

        A gambler bets each of the `STAKES`, as a share of that purse, that the next value will be beyond `mean`. If
        the true mean is not, the bets are at best fair, so the chance that the purses ever grow 40-fold is at most
        1 in 40 (Ville's inequality). That holds however often one looks.
        """
        gains = [(value / mean if upwards else (1 - value) / (1 - mean), n) for value, n in self._seen.items()]
        purses = [sum(n * log(1 - stake + stake * gain) for gain, n in gains) for stake in STAKES]
        best = max(purses)
        return best + log(sum(exp(purse - best) for purse in purses) / len(STAKES)) >= log(2 / ALPHA)

    def sequential_interval(self) -> list[float]:
        """A confidence sequence: it holds at every count at once, so also wherever a match is stopped."""
        from scipy.optimize import bisect

        def limit(end: float, upwards: bool) -> float:
            edge = abs(end - 1e-9)  # no bet can be laid at 0 or 1
            if not self._is_beyond(edge, upwards):
                return end
            return bisect(lambda mean: 1 if self._is_beyond(mean, upwards) else -1, edge, 1 - edge, xtol=1e-12)

        return [limit(0.0, upwards=True), limit(1.0, upwards=False)]

    def is_settled(self) -> bool:
        """The sequential test: whether `sequential_interval` would now give a verdict."""
        differs = self._is_beyond(EVEN, upwards=True) or self._is_beyond(EVEN, upwards=False)
        return differs or (
            self._is_beyond(EVEN - MARGIN, upwards=True) and self._is_beyond(EVEN + MARGIN, upwards=False)
        )


def _around(mean: float, reach: float) -> list[float]:
    return [max(0.0, mean - reach), min(1.0, mean + reach)]


def verdict_of(interval: list[float]) -> str:
    low, high = interval
    if low > EVEN or high < EVEN:
        return "stronger" if low > EVEN else "weaker"
    return "level" if low > EVEN - MARGIN and high < EVEN + MARGIN else "cannot tell"
