"""Dice for programs, and for games: those that the caller supplies first, and then those of the seed."""

import os
from dataclasses import dataclass, field
from typing import Any

from grandfront.errors import GrandfrontError, OutOfDice
from grandfront.kernels.dice import generator
from grandfront.support.names import listed, whole_number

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
        self._key = generator.stream_key(read_seed(seed))
        self._sides = whole_number(sides, "the number of sides", 2, 255)
        self._rolled = 0

    def roll(self, count: int = 1) -> bytes:
        """The next `count` dice, one byte each."""
        count = whole_number(count, "the number of dice", 0, MOST_ROLLS)
        first, self._rolled = self._rolled, self._rolled + count
        return generator.roll(self._key, first, count, self._sides)


def read_dice(rolls: Any, sides: int) -> bytes:
    return bytes(whole_number(roll, "a die", 1, sides) for roll in listed(rolls, "the dice"))


@dataclass(frozen=True)
class Supply:
    seed: int | None
    supplied: bytes = b""
    first: int = field(default=0, compare=False)  # how many an earlier game had used, of the position that this took up
    added: int = field(default=0, compare=False)  # how many of the last were added in play

    def left(self, used: int) -> bytes:
        return self.supplied[used - self.first :]

    def adding(self, dice: bytes) -> "Supply":
        return Supply(self.seed, self.supplied + dice, self.first, self.added + len(dice))

    def without_last(self, count: int) -> "Supply":
        return Supply(self.seed, self.supplied[: len(self.supplied) - count], self.first, max(0, self.added - count))

    def roll(self, used: int, count: int, sides: int, purpose: tuple[Any, ...]) -> tuple[bytes, int]:
        """The dice, and how many of them were supplied. Seeded dice depend only on the names in `purpose`."""
        given = self.supplied[used - self.first : used - self.first + count]
        if given and max(given) > sides:
            raise GrandfrontError(f"a supplied die shows {max(given)}, but this roll has {sides} sides")
        if len(given) == count:
            return given, count
        if self.seed is None:
            raise OutOfDice(count, count - len(given), sides)
        return given + generator.roll(generator.key_for(self.seed, purpose), 0, count - len(given), sides), len(given)


# A trial of an action rolls these, so that it tells nothing of the game's own dice.
TRIAL_DICE = Supply(seed=0)
SPARE_DICE = Supply(seed=1)  # for the trials of a game that has that very seed
