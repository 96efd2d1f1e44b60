"""The statistics of a match, against scores drawn from known distributions."""

from random import Random
from statistics import fmean

import pytest
from scipy import stats

from grandfront.lab.scores import Scores, verdict_of

POINTS = (0, 0.25, 0.5, 0.75, 1)
# The chances of each score for a pair.
EVEN = {"swingy": (0.5, 0, 0, 0, 0.5), "usual": (0.15, 0.1, 0.5, 0.1, 0.15), "skewed": (0.1, 0, 0.7, 0.2, 0)}
UNEVEN = {"55%": (0.1, 0.1, 0.5, 0.1, 0.2), "65%": (0.05, 0.05, 0.5, 0.05, 0.35), "97%": (0, 0, 0.06, 0, 0.94)}
ALL = EVEN | UNEVEN


def scores_of(values):
    scores = Scores()
    for value in values:
        scores.add(value)
    return scores


def stopped(chances, rng, most=200):
    scores = Scores()
    while scores.count < most and not scores.is_settled():
        scores.add(rng.choices(POINTS, chances)[0])
    return scores


def covers(interval, truth):
    return interval[0] <= truth <= interval[1]


@pytest.mark.parametrize("name", ALL)
@pytest.mark.parametrize("pairs", [3, 20, 100])
def test_a_fixed_matchs_interval_covers_the_truth(name, pairs):
    rng, truth = Random(1), fmean(POINTS, ALL[name])
    found = [scores_of(rng.choices(POINTS, ALL[name], k=pairs)).padded_interval() for _ in range(1000)]
    assert sum(covers(interval, truth) for interval in found) >= 925


def test_for_wins_and_losses_it_is_the_agresti_coull_interval():
    assert scores_of([1] * 81 + [0] * 182).padded_interval() == pytest.approx([0.2552, 0.3663], abs=1e-4)


def test_it_is_no_wider_than_the_pairs_call_for():
    low, high = scores_of([0, 1] * 50 + [0.5] * 900).padded_interval()
    assert (high - low) / 2 == pytest.approx(1.96 * (0.025 / 1000) ** 0.5, rel=0.03)


def test_the_interval_of_shares_is_students():
    values = [0.51, 0.62, 0.48, 0.55, 0.6]
    assert scores_of(values).student_interval() == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())


@pytest.mark.parametrize("name", EVEN)
def test_equal_bots_are_seldom_told_apart_however_often_it_looks(name):
    rng = Random(2)
    verdicts = [verdict_of(stopped(EVEN[name], rng).sequential_interval()) for _ in range(200)]
    assert max(verdicts.count("stronger"), verdicts.count("weaker")) <= 8  # 2.5% would be 5


@pytest.mark.parametrize("name", UNEVEN)
def test_after_an_early_stop_the_interval_still_covers_the_truth(name):
    rng, truth = Random(3), fmean(POINTS, UNEVEN[name])
    found = [stopped(UNEVEN[name], rng).sequential_interval() for _ in range(200)]
    assert sum(covers(interval, truth) for interval in found) >= 190
    assert sum(verdict_of(interval) in ("weaker", "level") for interval in found) <= 5


def test_a_share_that_goes_with_the_score_is_covered_after_an_early_stop():
    rng, hits = Random(4), 0
    for _ in range(100):
        scores, shares = Scores(), Scores()
        while not scores.is_settled():
            scores.add(score := rng.choices(POINTS, UNEVEN["65%"])[0])
            shares.add(0.1 + 0.8 * score + rng.uniform(-0.1, 0.1))
        hits += covers(shares.sequential_interval(), 0.1 + 0.8 * 0.65)
    assert hits >= 95


def test_a_clear_lead_is_found_early():
    rng = Random(5)
    matches = [stopped(UNEVEN["65%"], rng) for _ in range(100)]
    assert sum(verdict_of(each.sequential_interval()) == "stronger" for each in matches) >= 98
    assert fmean(each.count for each in matches) < 50


@pytest.mark.parametrize(("value", "verdict"), [(1, "stronger"), (0, "weaker"), (0.5, "level")])
def test_it_stops_just_when_the_interval_gives_a_verdict(value, verdict):
    scores = Scores()
    while not scores.is_settled():
        assert verdict_of(scores.sequential_interval()) == "cannot tell"
        scores.add(value)
    assert verdict_of(scores.sequential_interval()) == verdict
    assert covers(scores.sequential_interval(), value)


def test_with_no_games_nothing_is_known():
    empty = Scores()
    assert (empty.mean, empty.sequential_interval(), empty.student_interval()) == (None, [0, 1], [0, 1])
    assert empty.padded_interval() == pytest.approx([0, 1])
