"""Least squares with errors that allow for unequal variances (HC3), for outcomes from 0 to 1."""

from collections.abc import Callable, Iterable, Sequence
from math import sqrt
from operator import mul

from grandfront.lab.stats import f_tail, student

Matrix = list[list[float]]
Rows = Callable[[], Iterable[tuple[Sequence[int], float]]]

_RIDGE = 1e-7  # it keeps a singular design solvable; the effects that such a design cannot part then show by their size
_UNKNOWABLE = 1e3
_UNSEEN = 2  # as with Agresti and Caffo's added games: outcomes that never varied are not thereby certain


def _dot(one: Iterable[float], other: Iterable[float]) -> float:
    return sum(map(mul, one, other))


def _diagonal(size: int, value: float) -> Matrix:
    return [[value * (row == column) for column in range(size)] for row in range(size)]


def _inverse(matrix: Matrix) -> Matrix:
    """Of a positive definite matrix, which needs no pivoting."""
    size = len(matrix)
    rows = [row + unit for row, unit in zip(matrix, _diagonal(size, 1.0), strict=True)]
    for at in range(size):
        pivot = [cell / rows[at][at] for cell in rows[at]]
        rows = [[cell - row[at] * other for cell, other in zip(row, pivot, strict=True)] for row in rows]
        rows[at] = pivot
    return [row[size:] for row in rows]


class Fit:
    """The effect of each of `count` factors. `rows` is called twice, and gives their levels and an outcome."""

    def __init__(self, count: int, rows: Rows) -> None:
        size, total = count + 1, 0  # the last column is the constant
        squares, sums = _diagonal(size, _RIDGE), [0.0] * size
        for levels, outcome in rows():
            x, total = [*levels, 1], total + 1
            for at in (at for at in range(size) if x[at]):
                squares[at] = [cell + x[at] * level for cell, level in zip(squares[at], x, strict=True)]
            sums = [each + level * (outcome - 0.5) for each, level in zip(sums, x, strict=True)]
        inverse = self._inverse = _inverse(squares)
        effects = [_dot(row, sums) for row in inverse]
        self._variances, self._misses = [0.0] * size, 0.0
        for levels, outcome in rows():
            x = [*levels, 1]
            pull = [_dot(row, x) for row in inverse]
            miss, slack = outcome - 0.5 - _dot(effects, x), 1 - _dot(pull, x)
            weight = max((miss / slack) ** 2 if slack > 1e-4 else 1, _UNSEEN / total)
            self._variances = [each + weight * p * p for each, p in zip(self._variances, pull, strict=True)]
            self._misses += miss * miss
        self._freedom = total - round(sum(1 - _RIDGE * inverse[at][at] for at in range(size)))
        self._known = [at for at in range(count) if inverse[at][at] < _UNKNOWABLE and self._freedom > 0]
        self.effects = [max(-1.0, min(1.0, round(effect, 6) + 0.0)) for effect in effects[:count]]

    def interval(self, index: int) -> list[float]:
        if index not in self._known:
            return [-1.0, 1.0]
        effect, reach = self.effects[index], student(self._freedom) * sqrt(self._variances[index])
        return [max(-1.0, effect - reach), min(1.0, effect + reach)]

    def chance_if_equal(self) -> float | None:
        """The p-value of the F test that all the effects are the same; None if fewer than two are known.

        It pools the variance. With many factors, the robust test finds differences far too often.
        """
        if len(self._known) < 2:
            return None
        (first, *others), c = self._known, self._inverse
        gaps = [self.effects[at] - self.effects[first] for at in others]
        spread = [[c[i][j] - c[i][first] - c[first][j] + c[first][first] for j in others] for i in others]
        explained = max(0, _dot(gaps, (_dot(row, gaps) for row in _inverse(spread)))) / len(others)
        return f_tail(explained * self._freedom / max(self._misses, _UNSEEN), len(others), self._freedom)
