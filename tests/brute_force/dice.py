"""Chances are dicts of outcome to Fraction."""

from collections import defaultdict
from fractions import Fraction
from functools import cache


def certain(outcome):
    return {outcome: Fraction(1)}


def gather(pairs):
    """Add up (outcome, chance) pairs."""
    chances = defaultdict(Fraction)
    for outcome, chance in pairs:
        if chance:
            chances[outcome] += chance
    return dict(chances)


def then(chances, step):
    """The chances after `step`, which gives the chances that follow one outcome."""
    return gather((after, p * q) for before, p in chances.items() for after, q in step(before).items())


def mapped(chances, function):
    return gather((function(outcome), chance) for outcome, chance in chances.items())


def total(parts):
    """The chances of the sum of independent numbers."""
    sums = certain(0)
    for part in parts:
        sums = gather((a + b, p * q) for a, p in sums.items() for b, q in part.items())
    return sums


@cache
def hits(strengths, low_luck):
    """The chance of each number of hits from one volley."""
    if low_luck:
        sure, rest = divmod(sum(strengths), 6)
        return total([certain(sure), hits((rest,), False)])
    return total({1: Fraction(strength, 6), 0: Fraction(6 - strength, 6)} for strength in strengths)
