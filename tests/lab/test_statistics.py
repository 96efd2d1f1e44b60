"""The intervals, against tables, exact sums and data whose truth is known."""

from array import array
from collections import Counter
from math import comb, exp, hypot
from random import Random
from statistics import NormalDist, mean

import numpy as np
import pytest

from grandfront.lab import balancing, offsetting_bid
from grandfront.lab.bid_estimate import Trial
from grandfront.lab.precision import Precision, games_to_show, in_points
from grandfront.lab.prediction import prediction
from grandfront.lab.regression import Fit
from grandfront.lab.rule_costs import median_and_noise
from grandfront.lab.stats import Mean, PairedMeans, PairedShares, half_width, sign_of, t_quantile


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
        _, low, high = offsetting_bid.search(player(rng, 0)(0, 0, 300), play(0, 0, 300), 300, 40, play)
        covered.append((low is None or low <= 9.5) and (high is None or high >= 9.5))
    assert mean(covered) >= 0.9


def test_no_bid_is_given_beyond_those_tried():
    play = player(Random(5), 200)
    amount, low, high = offsetting_bid.search(Trial(0, 200, 100), play(0, 0, 200), 200, 48, play)
    assert (amount, low, high) == (None, 48, None)


def even_bid(rng, needed, length):
    play, games, wins = player(rng, needed), Counter(), Counter()

    def batch(_played, bids, count):
        for bid in (bids[number % len(bids)] for number in range(count)):
            games[bid], wins[bid] = games[bid] + 1, wins[bid] + play(0, bid, 1).successes
        return [Trial(bid, games[bid], wins[bid]) for bid in games]

    return balancing.search(length, 100, batch)


@pytest.mark.parametrize(("games", "precision"), [(60, None), (None, 10)])
def test_intervals_for_the_even_bid_cover_it(games, precision):
    rng, covered, bounded = Random(6), [], []
    for needed in (rng.uniform(-40, 40) for _ in range(100)):
        (_, low, high), _ = even_bid(rng, needed, Precision(games, 0, precision))
        covered.append((low is None or low <= needed) and (high is None or high >= needed))
        bounded.append(None not in (low, high))
    assert 0.9 <= mean(covered) <= 0.99
    assert mean(bounded) > 0.7


def paired_games(rng, pairs, gain, direct=0):
    """A lead is normal, with a deviation of 100, and a game is won if it passes a further such draw of 50."""
    leads = [round(rng.gauss(gain * changed, 100)) for _ in range(pairs) for changed in (0, 1)]
    wins = [lead + direct * (at % 2) > rng.gauss(0, 50) for at, lead in enumerate(leads)]
    return array("q", leads), array("b", wins)


def test_intervals_for_the_lead_and_the_win_rate_that_it_predicts_cover_them_and_are_narrower():
    rng, truth = Random(7), NormalDist(0, hypot(100, 50)).cdf(30) - 0.5
    of_lead, predicted, plain = [], [], []
    for _ in range(300):
        leads, wins = paired_games(rng, 60, 30)
        lead, won = PairedMeans(), PairedShares()
        for at in range(0, len(leads), 2):
            lead.add(*leads[at : at + 2])
            won.add(*wins[at : at + 2])
        of_lead.append(lead.result()["interval"])
        plain.append(won.interval())
        predicted += [change["interval"] for change in [prediction(leads, wins)["win_rate_change"]] if change]
    assert 0.925 < mean(covers(each, 30) for each in of_lead) < 0.975
    assert 0.925 < mean(covers(each, truth) for each in predicted) < 0.975
    assert len(predicted) > 0.92 * 300
    assert mean(map(half_width, predicted)) < 0.85 * mean(map(half_width, plain))


def test_a_change_that_the_lead_does_not_show_gets_no_prediction():
    found = prediction(*paired_games(Random(8), 300, 0, direct=60))
    assert (found["accuracy"] > 0.85, found["win_rate_change"]) == (True, None)


def test_the_accuracy_of_a_lead():
    # The 10 wins each beat 5 of the other games, and tie with 5.
    assert prediction(array("q", [1] * 15 + [0] * 5), array("b", [1] * 10 + [0] * 10))["accuracy"] == 0.75
    assert prediction(array("q", range(20)), array("b", [1] * 9 + [0] * 11)) is None


def test_leads_that_never_differ_leave_some_doubt():
    lead = PairedMeans()
    for value in range(0, 200, 10):
        lead.add(value, value)
    assert lead.result()["mean"] == 0
    assert 5 < lead.result()["interval"][1] < 15


def test_an_interval_still_covers_when_the_run_stops_at_a_precision():
    rng, covered = Random(9), []
    for _ in range(200):
        length, won = Precision(None, 0, 15), PairedShares()
        while not length.is_reached(won.pairs, in_points(won.interval())):
            for _ in range(5):
                won.add(rng.random() < 0.3, rng.random() < 0.4)
        covered.append(covers(won.interval(), 0.1))
    assert 0.92 < mean(covered) < 0.98


def test_the_games_that_a_clear_answer_needs():
    # 100 games give ±10 about 5. Four times in five, 5 is clear at ±5 * 1.96 / 2.8, which takes 817 games.
    assert games_to_show(100, 5, [-5, 15]) == 720
    assert (games_to_show(100, 5, [1, 9]), games_to_show(100, 0, [-1, 1]), sign_of([-2, -1])) == (0, None, -1)


def test_the_noise_of_a_median():
    # Of 11 timings, the sign test sets aside one at each end: twice (1 + 11) / 2048 is below 5%, and twice 67 is not.
    assert median_and_noise([0.1, 1, *[1.1] * 7, 1.21, 9]) == pytest.approx((1.1, 0.1))
