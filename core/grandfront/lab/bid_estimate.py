"""The bid at which a side has a certain chance of success, from games at several bids.

The log-odds of success are taken to rise in a straight line with the bid. Each whole bid is judged by its profile
likelihood, which stays sound when a side wins all games or none.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import log_expit

from grandfront.lab.logistic import fit_rising
from grandfront.lab.stats import Z

MOST_CANDIDATES = 100  # on each side of 0
_BEYOND = (1.25, 1.5, 2, 3, 5, 10, 1000)  # times the highest bid tried
_SCALES = np.geomspace(3, 100, 24)  # the money that might add 1 to the log-odds
_USUAL_BID = 20  # before any game, bids grow less likely from about here


class Trial(NamedTuple):
    bid: float
    games: int
    successes: int


class Estimate(NamedTuple):
    """Each is None where the games set no figure within the bids that were tried."""

    amount: int | None
    low: int | None
    high: int | None


EVEN = Trial(0, 2_000_000, 1_000_000)  # a chance of one half, all but known


def estimate(baseline: Trial, trials: Sequence[Trial]) -> Estimate:
    """The bid that gives the chance of `baseline`."""
    top = max(1, int(max(abs(trial.bid) for trial in trials)))
    whole = {round(top * step / MOST_CANDIDATES) for step in range(-MOST_CANDIDATES, MOST_CANDIDATES + 1)}
    candidates = [*whole, *(sign * top * times for sign in (1, -1) for times in _BEYOND)]
    bids, games, successes = np.array([baseline, *trials], dtype=float).T
    x = np.array([(bids - bid) / (top + abs(bid)) for bid in candidates])
    x[:, 0] = 0  # the baseline stands at the candidate
    fits = dict(zip(candidates, fit_rising(x, games, successes)[1].tolist(), strict=True))
    best = max(fits, key=fits.__getitem__)
    plausible = [bid for bid, value in fits.items() if 2 * (fits[best] - value) <= Z * Z]
    # The true figure need not be whole, so each end goes out to the first bid that is ruled out.
    low = max((bid for bid in whole if bid < min(plausible)), default=None)
    high = min((bid for bid in whole if bid > max(plausible)), default=None)
    return Estimate(int(best) if best in whole and low is not None else None, low, high)


def most_telling(trials: Sequence[Trial], most: int) -> tuple[int, int]:
    """The two bids to try next for the even one. They lie either side of it, since the slope is needed too."""
    bids, games, successes = np.array(trials, dtype=float).T
    centres = np.arange(-most, most + 1)
    log_odds = (bids - centres[:, None, None]) / _SCALES[:, None]
    fits = (successes * log_odds + games * log_expit(-log_odds)).sum(axis=2)
    weights = np.exp(fits - fits.max()) / (np.abs(centres[:, None]) + _USUAL_BID) ** 2
    centre, scale = (
        np.interp(weights.sum() / 2, weights.sum(axis=across).cumsum(), values)
        for values, across in ((centres, 1), (_SCALES, 0))
    )
    return max(-most, round(centre - 0.8 * scale)), min(most, round(centre + 0.8 * scale))
