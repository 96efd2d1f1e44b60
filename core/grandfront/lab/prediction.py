"""How well the lead predicts the winner, and the change in win rate that a change in the lead stands for."""

from array import array
from typing import Any

import numpy as np
from scipy.special import expit

from grandfront.lab.logistic import fit_rising
from grandfront.lab.regression import Array
from grandfront.lab.stats import sign_of, t_quantile

FEWEST = 10  # wins, and other games, to fit a curve to


def _accuracy(won: Array, others: Array) -> float:
    """How often a game that was won had a greater lead than one that was not. A tie counts half."""
    others = np.sort(others)
    return float(np.mean([np.searchsorted(others, won, side) for side in ("left", "right")]) / len(others))


def _with_interval(mean: float, influences: Array) -> dict[str, Any]:
    reach = t_quantile(len(influences) - 1) * float(influences.std(ddof=1) / np.sqrt(len(influences)))
    return {"mean": round(mean, 6), "interval": [round(max(-1, mean - reach), 6), round(min(1, mean + reach), 6)]}


def prediction(leads: "array[int]", wins: "array[int]") -> dict[str, Any] | None:
    """From the games of some pairs, one after the other. None if too few were won, or too few were not.

    One logistic curve turns each lead into a chance of winning, which leaves out the luck of the later rounds. The
    interval allows for the doubt in that curve. The change is None if the same lead wins more often in one arm.
    """
    x, y = np.array(leads, dtype=float), np.array(wins, dtype=float)
    if min(y.sum(), len(y) - y.sum()) < FEWEST:
        return None
    accuracy, x = _accuracy(x[y == 1], x[y == 0]), (x - x.mean()) / (x.std() or 1)
    level, slope = fit_rising(x[None], np.ones_like(x), y)[0][0]
    chances, design = expit(level + slope * x), np.stack([np.ones_like(x), x], axis=1)
    gradients = design * (chances * (1 - chances))[:, None]
    pull = np.linalg.pinv(gradients.T @ design) @ (gradients[1::2] - gradients[::2]).sum(axis=0)
    through_curve = ((design @ pull) * (y - chances)).reshape(-1, 2).sum(axis=1)
    predicted = chances[1::2] - chances[::2]
    rest = y[1::2] - y[::2] - predicted
    holds = slope > 0 and not sign_of(_with_interval(float(rest.mean()), rest - through_curve)["interval"])
    change = _with_interval(float(predicted.mean()), predicted + through_curve)
    return {"accuracy": round(accuracy, 6), "win_rate_change": change if holds else None}
