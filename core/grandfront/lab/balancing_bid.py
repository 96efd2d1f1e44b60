"""The bid that gives a side back the win rate that a change took from it.

The log-odds of success are taken to rise in a straight line with the bid, and to equal the baseline's at the bid that
is sought. Each whole bid is judged by its profile likelihood, which stays sound when a side wins all games or none.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit, logit

from grandfront.lab.regression import Array
from grandfront.lab.stats import Z

STEPS = 6
MOST_CANDIDATES = 100  # on each side of 0
_BEYOND = (1.25, 1.5, 2, 3, 5, 10, 1000)  # times the highest bid tried
_RIDGE = 1e-9


class Trial(NamedTuple):
    bid: float
    games: int
    successes: int


class Estimate(NamedTuple):
    """Each is None where the games set no figure within the bids that were tried."""

    amount: int | None
    low: int | None
    high: int | None


def _best_likelihoods(x: Array, games: Array, successes: Array) -> Array:
    """For each row of `x`, the log-likelihood of the best logistic curve that does not fall.

    Newton's method fits all the rows at once. A call to SciPy's optimiser for each would take many times as long.
    """

    def likelihood(curves: Array) -> Array:
        log_odds = curves[:, :1] + curves[:, 1:] * x
        return (successes * log_odds + games * log_expit(-log_odds)).sum(axis=1)

    design, improving = np.stack([np.ones_like(x), x], axis=1), np.full(len(x), True)
    curves = np.tile([logit((successes.sum() + 1e-6) / (games.sum() + 2e-6)), 0], (len(x), 1))  # level and slope
    best = flat = likelihood(curves)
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
    return np.where(curves[:, 1] > 0, best, flat)


def estimate(baseline: Trial, trials: Sequence[Trial]) -> Estimate:
    top = int(max(trial.bid for trial in trials))
    whole = {round(top * step / MOST_CANDIDATES) for step in range(-MOST_CANDIDATES, MOST_CANDIDATES + 1)}
    candidates = [*whole, *(sign * top * times for sign in (1, -1) for times in _BEYOND)]
    bids, games, successes = np.array([baseline, *trials], dtype=float).T
    x = np.array([(bids - bid) / (top + abs(bid)) for bid in candidates])
    x[:, 0] = 0  # the baseline stands at the candidate
    fits = dict(zip(candidates, _best_likelihoods(x, games, successes).tolist(), strict=True))
    best = max(fits, key=fits.__getitem__)
    plausible = [bid for bid, value in fits.items() if 2 * (fits[best] - value) <= Z * Z]
    # The true figure need not be whole, so each end goes out to the first bid that is ruled out.
    low = max((bid for bid in whole if bid < min(plausible)), default=None)
    high = min((bid for bid in whole if bid > max(plausible)), default=None)
    return Estimate(int(best) if best in whole and low is not None else None, low, high)


def search(baseline: Trial, changed: Trial, games: int, most: int, play: Callable[[int, int, int], Trial]) -> Estimate:
    """Double the bid until one is plainly enough, then play at the best guess. `play` takes a step, a bid and games."""
    steps, trials = min(STEPS, games), [changed]
    top = bid = -(-most // 8)
    for step in range(steps):
        trials.append(play(step, bid, (games + step) // steps))
        found = estimate(baseline, trials)
        if found.high is None or found.amount is None:
            top = bid = min(most, 2 * top)
        else:
            bid = max(found.amount, -(-most // 16))
    return found
