"""The bid that gives a side back the win rate that a change took from it.

The log-odds of success are taken to rise in a straight line with the bid, and to equal the baseline's at the bid that
is sought. Each whole bid is judged by its profile likelihood, which stays sound when a side wins all games or none.
"""

from collections.abc import Callable, Sequence
from math import exp, log, log1p
from typing import NamedTuple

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


def _likelihood(trials: Sequence[Trial], level: float, slope: float) -> float:
    total = 0.0
    for x, games, successes in trials:
        odds = level + slope * x
        total += successes * odds - games * (max(odds, 0) + log1p(exp(-abs(odds))))
    return total


def _best_likelihood(trials: Sequence[Trial]) -> float:
    """Of a logistic curve that does not fall, by Newton's method."""
    pooled = (sum(trial.successes for trial in trials) + 1e-6) / (sum(trial.games for trial in trials) + 2e-6)
    level, slope = log(pooled / (1 - pooled)), 0.0
    best = flat = _likelihood(trials, level, slope)
    for _ in range(40):
        g0 = g1 = h01 = 0.0
        h00 = h11 = _RIDGE
        for x, games, successes in trials:
            chance = 1 / (1 + exp(min(50, -level - slope * x)))
            miss, weight = successes - games * chance, games * chance * (1 - chance)
            g0, g1, h00, h01, h11 = g0 + miss, g1 + miss * x, h00 + weight, h01 + weight * x, h11 + weight * x * x
        scale = 1 / max(h00 * h11 - h01 * h01, _RIDGE**2)
        for _ in range(30):
            moved = level + scale * (h11 * g0 - h01 * g1), slope + scale * (h00 * g1 - h01 * g0)
            if (found := _likelihood(trials, *moved)) >= best:
                break
            scale /= 2
        if found < best + 1e-5:
            break
        best, (level, slope) = found, moved
    return best if slope > 0 else flat


def estimate(baseline: Trial, trials: Sequence[Trial]) -> Estimate:
    top = int(max(trial.bid for trial in trials))

    def fit(bid: float) -> float:
        shifted = [Trial((each.bid - bid) / (top + abs(bid)), each.games, each.successes) for each in trials]
        return _best_likelihood([baseline, *shifted])

    whole = {round(top * step / MOST_CANDIDATES) for step in range(-MOST_CANDIDATES, MOST_CANDIDATES + 1)}
    fits = {bid: fit(bid) for bid in (*whole, *(sign * top * times for sign in (1, -1) for times in _BEYOND))}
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
