"""The intervals, against tables, exact sums and data whose truth is known."""

from math import comb, exp
from random import Random
from statistics import mean

import numpy as np
import pytest

from grandfront.lab import balancing_bid
from grandfront.lab.balancing_bid import Trial
from grandfront.lab.regression import Fit
from grandfront.lab.rule_costs import median_and_noise
from grandfront.lab.stats import Mean, PairedShares, t_quantile


def covers(interval, truth):
    return interval[0] <= truth <= interval[1]


def test_t_agrees_with_the_printed_table():
    assert [t_quantile(n) for n in (1, 4, 30, 10**6)] == pytest.approx([12.706, 2.776, 2.042, 1.96], abs=0.003)


def test_a_mean():
    found = Mean()
    for value in (2, 4, 6, 8, 10):  # the standard error is the root of 2
        found.add(value)
    assert found.result()["interval"] == pytest.approx([6 - 2.776 * 2**0.5, 6 + 2.776 * 2**0.5], abs=0.001)


def test_pairs_that_never_differ_leave_some_doubt():
    assert PairedShares(20).interval() == pytest.approx([-3.8415 / 23.8415, 3.8415 / 23.8415], abs=1e-4)
    assert PairedShares().interval() == [-1, 1]


@pytest.mark.parametrize("pairs", [10, 40])
def test_exact_coverage_of_few_pairs(pairs):
    tables = {(g, n): PairedShares(pairs, g, n).interval() for g in range(pairs + 1) for n in range(pairs + 1 - g)}
    coverage = [
        sum(
            comb(pairs, g) * comb(pairs - g, n) * gain**g * loss**n * (1 - gain - loss) ** (pairs - g - n)
            for (g, n), interval in tables.items()
            if covers(interval, gain - loss)
        )
        for gain, loss in [(0.25, 0.25), (0.4, 0.1), (0.1, 0.15), (0.03, 0), (0.02, 0.02), (0.7, 0.05)]
    ]
    assert min(coverage) > 0.92
    assert 0.93 < mean(coverage[:3]) < 0.97


def dealt(rng, worths, games):
    rows = [[rng.randrange(3) - 1 for _ in worths] for _ in range(games)]
    return [(row, int(rng.random() < 0.5 + np.dot(row, worths))) for row in rows]


def test_the_regression_in_batches_agrees_with_the_textbook_formula(monkeypatch):
    monkeypatch.setattr("grandfront.lab.regression._BATCH", 150)
    rows = dealt(Random(1), [0.2, 0, 0.1], 400)
    x, y = np.array([[*row, 1] for row, _ in rows]), np.array([won for _, won in rows])
    pull = np.linalg.pinv(x)
    errors = np.sqrt(pull**2 @ ((y - x @ pull @ y) / (1 - np.diag(x @ pull))) ** 2)
    fit = Fit(3, lambda: rows)
    assert fit.effects == pytest.approx((pull @ y)[:3], abs=1e-5)
    assert [np.diff(fit.interval(at))[0] / 2 for at in range(3)] == pytest.approx(1.966 * errors[:3], rel=0.005)


def test_the_test_of_equal_worths_is_the_analysis_of_variance():
    rows = dealt(Random(1), [0.1, 0, 0.05], 200)
    x, y = np.array([row for row, _ in rows]), np.array([won for _, won in rows])
    apart, alike = (np.linalg.lstsq(np.c_[each, np.ones(200)], y, rcond=None)[1][0] for each in (x, x.sum(axis=1)))
    # With 2 degrees of freedom above and 196 below, the tail of F is this ratio to the power of 196 / 2.
    assert Fit(3, lambda: rows).chance_if_equal() == pytest.approx((apart / alike) ** 98, rel=1e-3)


def test_worths_are_covered_and_equal_ones_are_seldom_told_apart():
    rng = Random(2)
    fits = [Fit(8, dealt(rng, [0.06] * 8, 60).copy) for _ in range(200)]
    assert 0.93 < mean(covers(fit.interval(at), 0.06) for fit in fits for at in range(8)) < 0.975
    assert 0.015 < mean(fit.chance_if_equal() < 0.05 for fit in fits) < 0.085


def test_a_regression_owns_up_to_what_it_cannot_know():
    twins = [([row[0], row[0], row[1]], won) for row, won in dealt(Random(3), [0.2, 0.2], 300)]
    fit = Fit(3, twins.copy)
    assert (fit.interval(0), fit.interval(1), fit.chance_if_equal()) == ([-1, 1], [-1, 1], None)
    assert 0 < fit.interval(2)[0] < fit.interval(2)[1] < 0.4
    never = Fit(1, lambda: [([n % 2], 0) for n in range(40)])
    assert never.interval(0)[1] > 0.05


def player(rng, needed):
    """A bid of `needed` makes the game even, and each 16 IPC add 1 to the log-odds."""

    def play(_step, bid, games):
        return Trial(bid, games, sum(rng.random() < 1 / (1 + exp((needed - bid) / 16)) for _ in range(games)))

    return play


def test_intervals_for_the_bid_cover_it():
    rng, covered = Random(4), []
    for _ in range(40):
        play = player(rng, 9.5)
        _, low, high = balancing_bid.search(player(rng, 0)(0, 0, 300), play(0, 0, 300), 300, 40, play)
        covered.append((low is None or low <= 9.5) and (high is None or high >= 9.5))
    assert mean(covered) >= 0.9


def test_no_bid_is_given_beyond_those_tried():
    play = player(Random(5), 200)
    amount, low, high = balancing_bid.search(Trial(0, 200, 100), play(0, 0, 200), 200, 48, play)
    assert (amount, low, high) == (None, 48, None)


def test_the_noise_of_a_median():
    # Of 11 timings, the sign test sets aside one at each end: twice (1 + 11) / 2048 is below 5%, and twice 67 is not.
    assert median_and_noise([0.1, 1, *[1.1] * 7, 1.21, 9]) == pytest.approx((1.1, 0.1))
