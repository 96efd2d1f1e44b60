"""Dice for programs."""

import os

from grandfront.kernels.dice import generator as dice
from grandfront.support.names import whole_number

MOST_SEED = 2**64 - 1
MOST_ROLLS = 2**30


def read_seed(seed: int | None) -> int:
    """The seed given, or else a fresh one that JSON readers in any language hold exactly."""
    if seed is None:
        return int.from_bytes(os.urandom(7)) >> 3
    return whole_number(seed, "the seed", 0, MOST_SEED)


class Dice:
    """A stream of unbiased dice. A seed gives the same dice on any CPU, however the rolls are batched."""

    def __init__(self, seed: int | None = None, *, sides: int = 6) -> None:
        self._key = dice.stream_key(read_seed(seed))
        self._sides = whole_number(sides, "the number of sides", 2, 255)
        self._rolled = 0

    def roll(self, count: int = 1) -> bytes:
        """The next `count` dice, one byte each."""
        count = whole_number(count, "the number of dice", 0, MOST_ROLLS)
        first, self._rolled = self._rolled, self._rolled + count
        return dice.roll(self._key, first, count, self._sides)
