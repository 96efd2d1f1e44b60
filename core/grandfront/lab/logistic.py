"""Fits the log-odds of success as a straight line."""

import numpy as np
from scipy.special import expit, log_expit, logit

from grandfront.lab.regression import Array

_RIDGE = 1e-9


def fit_rising(x: Array, games: Array, successes: Array) -> tuple[Array, Array]:
    """For each row of `x`, the level and slope of the best line that does not fall, and its log-likelihood.

    Newton's method fits all the rows at once. A call to SciPy's optimiser for each would take many times as long.
    """

    def likelihood(curves: Array) -> Array:
        log_odds = curves[:, :1] + curves[:, 1:] * x
        return (successes * log_odds + games * log_expit(-log_odds)).sum(axis=1)

    design, improving = np.stack([np.ones_like(x), x], axis=1), np.full(len(x), True)
    curves = np.tile([logit((successes.sum() + 1e-6) / (games.sum() + 2e-6)), 0], (len(x), 1))  # level and slope
    flat = curves
    best = flat_likelihood = likelihood(flat)
    for _ in range(40):
        chances = expit(curves[:, :1] + curves[:, 1:] * x)
        hessians = (design * (games * chances * (1 - chances))[:, None]) @ design.swapaxes(1, 2) + _RIDGE * np.eye(2)
        steps = np.linalg.solve(hessians, design @ (successes - games * chances)[..., None])[..., 0]
        for _ in range(30):
            found = likelihood(curves + steps)
            if not (overshot := improving & (found < best)).any():
                break
            steps[overshot] /= 2
        improving &= found >= best + 1e-5
        if not improving.any():
            break
        best, curves = np.where(improving, found, best), curves + steps * improving[:, None]
    rises = curves[:, 1] > 0
    return np.where(rises[:, None], curves, flat), np.where(rises, best, flat_likelihood)
