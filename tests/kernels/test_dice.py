from collections import Counter
from itertools import pairwise

import pytest

from grandfront import Dice, GrandfrontError
from grandfront.kernels import dice

WORD, GOLDEN = 2**64 - 1, 0x9E3779B97F4A7C15


def mix(z):
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & WORD
    z = (z ^ z >> 27) * 0x94D049BB133111EB & WORD
    return z ^ z >> 31


def draw(key, counter):
    return mix(key + (counter + 1) * GOLDEN & WORD)


def twin(key, count, sides):
    """The dice as dice_fill.h describes them, and how many words were drawn again."""
    digits = max(n for n in range(1, 9) if sides**n <= 2**24)
    span, rolls, redraws = sides**digits, [], 0
    for word in range(-(-count // digits)):
        bits, attempt = draw(key, word >> 1) >> (word & 1) * 32 & 0xFFFFFFFF, 0
        while bits * span % 2**32 < 2**32 % span:
            bits, attempt = draw(mix(key ^ draw(~key & WORD, word)), attempt) & 0xFFFFFFFF, attempt + 1
        value, redraws = bits * span >> 32, redraws + attempt
        rolls += [value // sides**place % sides + 1 for place in reversed(range(digits))]
    return bytes(rolls[:count]), redraws


def test_the_twin_is_splitmix64():
    assert draw(1234567, 0) == 6457827717110365317


@pytest.mark.parametrize(("sides", "count"), [(6, 800_000), (2, 5000), (10, 20_000), (12, 20_000), (255, 5000)])
def test_kernel_matches_its_twin_redraws_included(sides, count):
    expected, redraws = twin(99, count, sides)
    assert dice.roll(99, 0, count, sides) == expected
    assert redraws or sides != 6


def test_batching_does_not_change_the_dice():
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
