"""Least squares with errors that allow for unequal variances (HC3), for outcomes from 0 to 1."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from scipy.special import fdtrc

from grandfront.lab.stats import t_quantile

Array = NDArray[np.float64]
Rows = Callable[[], Iterable[tuple[Sequence[int], float]]]

_BATCH = 4096  # rows at a time, so that memory does not grow with the games
_RIDGE = 1e-7  # it keeps a singular design solvable; the effects that such a design cannot part then show by their size
_UNKNOWABLE = 1e3
_UNSEEN = 2  # as with Agresti and Caffo's added games: outcomes that never varied are not thereby certain


def _batches(rows: Rows) -> Iterator[tuple[Array, Array]]:
    """The design, whose last column is the constant, and the outcomes less one half."""
    remaining = iter(rows())
    while batch := list(islice(remaining, _BATCH)):
        table = np.array([[*levels, 1, outcome - 0.5] for levels, outcome in batch])
        yield table[:, :-1], table[:, -1]


class Fit:
    """The effect of each of `count` factors. `rows` is called twice, and gives their levels and an outcome."""

    def __init__(self, count: int, rows: Rows) -> None:
        gram, moments, total = np.zeros((count + 1, count + 1)), np.zeros(count + 1), 0
        for x, y in _batches(rows):
            gram, moments, total = gram + x.T @ x, moments + x.T @ y, total + len(y)
        self._inverse = np.linalg.inv(gram + _RIDGE * np.eye(count + 1))
        effects = self._inverse @ moments
        self._variances, self._squared_error = np.zeros(count + 1), 0.0
        for x, y in _batches(rows):
            influence, residuals = x @ self._inverse, y - x @ effects
            slack = 1 - (influence * x).sum(axis=1)  # 1 less the leverage
            weights = np.divide(residuals, slack, out=np.ones(len(y)), where=slack > 1e-4) ** 2
            self._variances += np.maximum(weights, _UNSEEN / total) @ influence**2
            self._squared_error += float(residuals @ residuals)
        diagonal = self._inverse.diagonal()
        self._freedom = total - round(float((1 - _RIDGE * diagonal).sum()))
        self._known = [at for at in range(count) if diagonal[at] < _UNKNOWABLE and self._freedom > 0]
        self.effects: list[float] = (effects[:count].round(6).clip(-1, 1) + 0.0).tolist()

    def interval(self, index: int) -> list[float]:
        if index not in self._known:
            return [-1.0, 1.0]
        effect, margin = self.effects[index], t_quantile(self._freedom) * float(np.sqrt(self._variances[index]))
        return [max(-1.0, effect - margin), min(1.0, effect + margin)]

    def chance_if_equal(self) -> float | None:
        """The p-value of the F test that all the effects are the same; None if fewer than two are known.

        It pools the variance. With many factors, the robust test finds differences far too often.
        """
        if len(self._known) < 2:
            return None
        contrasts = np.diff(np.eye(len(self._inverse))[self._known], axis=0)
        gaps = contrasts[:, :-1] @ self.effects
        explained = max(0, float(gaps @ np.linalg.solve(contrasts @ self._inverse @ contrasts.T, gaps))) / len(gaps)
        return float(fdtrc(len(gaps), self._freedom, explained * self._freedom / max(self._squared_error, _UNSEEN)))
