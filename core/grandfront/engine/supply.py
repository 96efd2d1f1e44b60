"""Where a game's dice come from: those supplied by the caller first, and then the seed."""

from dataclasses import dataclass
from typing import Any

from grandfront.errors import GrandfrontError, OutOfDice
from grandfront.kernels.dice import generator as dice
from grandfront.support.names import listed, whole_number


def read_dice(rolls: Any, sides: int) -> bytes:
    return bytes(whole_number(roll, "a die", 1, sides) for roll in listed(rolls, "the dice"))


@dataclass(frozen=True)
class Supply:
    seed: int | None
    supplied: bytes = b""

    def roll(self, used: int, count: int, sides: int, purpose: tuple[Any, ...]) -> tuple[bytes, int]:
        """The dice, and how many of them were supplied. Seeded dice depend only on the names in `purpose`."""
        given = self.supplied[used : used + count]
        if given and max(given) > sides:
            raise GrandfrontError(f"a supplied die shows {max(given)}, but this roll has {sides} sides")
        if len(given) == count:
            return given, count
        if self.seed is None:
            raise OutOfDice(f"the next roll needs {count} dice, and {len(given)} of those supplied are left")
        return given + dice.roll(dice.key_for(self.seed, purpose), 0, count - len(given), sides), len(given)
