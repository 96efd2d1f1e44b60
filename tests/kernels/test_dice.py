from collections import Counter
from functools import cache
from itertools import pairwise
from operator import mul

import pytest

from grandfront import Dice, GrandfrontError
from grandfront.kernels.dice import generator

WORD, GOLDEN = 2**64 - 1, 0x9E3779B97F4A7C15


def mix(z):
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & WORD
    z = (z ^ z >> 27) * 0x94D049BB133111EB & WORD
    return z ^ z >> 31


def draw(key, counter):
    return mix(key + (counter + 1) * GOLDEN & WORD)


@cache
def twin(key, count, sides):
    """The dice as dice/fill.h describes them, and how many words were drawn again."""
    digits = max(n for n in range(1, 9) if sides**n <= 2**24)
    span, rolls, redraws = sides**digits, [], 0
    for word in range(-(-count // digits)):
        bits, attempt = draw(key, word >> 1) >> (word & 1) * 32 & 0xFFFFFFFF, 0
        while bits * span % 2**32 < 2**32 % span:
            bits, attempt = draw(mix(key ^ draw(~key & WORD, word)), attempt) & 0xFFFFFFFF, attempt + 1
        value, redraws = bits * span >> 32, redraws + attempt
        rolls += [value // sides**place % sides + 1 for place in reversed(range(digits))]
    return bytes(rolls[:count]), redraws


@pytest.fixture(params=["portable", "avx2", "avx512"])
def path(request):
    if request.param not in generator.PATHS:
        pytest.skip(f"this build or CPU has no {request.param}")
    with generator.forcing(request.param):
        yield


def chi_square_in_sigmas(counts, cells):
    """How far the statistic is from its mean, by Wilson and Hilferty's approximation. Too even a spread is negative."""
    expected, freedom = sum(counts.values()) / cells, cells - 1
    statistic = sum((seen - expected) ** 2 / expected for seen in counts.values())
    assert len(counts) == cells
    return ((statistic / freedom) ** (1 / 3) - 1 + 2 / (9 * freedom)) / (2 / (9 * freedom)) ** 0.5


def correlation_in_sigmas(one, other):
    """For six-sided dice, whose mean is 7/2 and variance 35/12."""
    products = sum(map(mul, one, other)) - 3.5 * (sum(one) + sum(other)) + 3.5**2 * len(one)
    return products / (35 / 12) / len(one) ** 0.5


def test_the_twin_is_splitmix64():
    assert draw(1234567, 0) == 6457827717110365317


@pytest.mark.parametrize(("sides", "count"), [(6, 800_000), (2, 5000), (10, 20_000), (12, 20_000), (255, 5000)])
def test_kernel_matches_its_twin_redraws_included(path, sides, count):
    expected, redraws = twin(99, count, sides)
    assert generator.roll(99, 0, count, sides) == expected
    assert redraws or sides != 6


@pytest.mark.parametrize("first", [0, 5, 2**40 + 16])
def test_every_path_gives_the_same_bytes(path, first):
    key = generator.stream_key(11)
    with generator.forcing("portable"):
        expected = generator.roll(key, first, 5_000_003, 6)
    assert generator.roll(key, first, 5_000_003, 6) == expected


def test_a_path_that_the_cpu_lacks_is_refused():
    with pytest.raises(ValueError, match="portable"), generator.forcing("abacus"):
        pass


@pytest.mark.parametrize("sides", [2, 6, 10, 12, 255])
def test_faces_are_uniform(sides):
    counts = Counter(Dice(seed=sides, sides=sides).roll(600_000))
    assert set(counts) == set(range(1, sides + 1))
    assert abs(chi_square_in_sigmas(counts, sides)) < 4


@pytest.mark.parametrize("place", range(16))
def test_each_digit_of_a_draw_is_uniform(place):
    assert abs(chi_square_in_sigmas(Counter(Dice(seed=5).roll(1_600_000)[place::16]), 6)) < 4


@pytest.mark.parametrize("offset", [0, 2])  # within a word, and across two
def test_runs_of_four_are_uniform(offset):
    rolls = Dice(seed=4).roll(800_004)[offset:]
    assert abs(chi_square_in_sigmas(Counter(rolls[at : at + 4] for at in range(0, 800_000, 4)), 6**4)) < 4


@pytest.mark.parametrize("lag", [1, 2, 3, 4, 7, 8, 16, 64, 1024])
def test_no_serial_correlation(lag):
    rolls = Dice(seed=6).roll(500_000)
    assert abs(correlation_in_sigmas(rolls[:-lag], rolls[lag:])) < 4


def test_neighbouring_seeds_are_not_correlated():
    assert abs(correlation_in_sigmas(Dice(seed=1).roll(500_000), Dice(seed=2).roll(500_000))) < 4


def test_the_statistics_catch_bad_dice():
    octets = Dice(seed=1, sides=255).roll(600_000)
    assert chi_square_in_sigmas(Counter(octet % 6 for octet in octets), 6) > 4
    sticky = bytearray(Dice(seed=1).roll(500_000))
    sticky[1::50] = sticky[::50]
    assert correlation_in_sigmas(sticky[:-1], sticky[1:]) > 4


def test_batching_does_not_change_the_dice(path):
    stream = Dice(seed=7)
    assert b"".join(stream.roll(count) for count in (1, 0, 15, 3000, 7, 1977)) == Dice(seed=7).roll(5000)
    assert Dice(seed=8).roll(50) != Dice(seed=7).roll(50)


def test_pairs_of_dice_are_uniform():
    counts = Counter(pairwise(Dice(seed=3).roll(360_001)))
    assert set(counts) == {(a, b) for a in range(1, 7) for b in range(1, 7)}
    assert sum((seen - 10_000) ** 2 / 10_000 for seen in counts.values()) < 80  # chi-square, 35 degrees of freedom


@pytest.mark.parametrize("count", [-1, 1.5, 10**30, "many", None, True])
def test_bad_counts_are_refused(count):
    with pytest.raises(GrandfrontError, match="whole number"):
        Dice(seed=1).roll(count)
