"""The damage of the raiders that get through. It is whatever the rules' handlers make of the dice."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations_with_replacement, product
from math import comb, factorial, prod
from threading import Event
from typing import Any, NamedTuple

from grandfront.engine.dice import Supply
from grandfront.engine.state import State
from grandfront.errors import OutOfDice
from grandfront.kernels.dice import generator
from grandfront.odds.threads import Abandoned

NO_DICE = Supply(None)
ORDER_CHECKS = 50  # rolls that are also tried backwards


def _orderings(items: Sequence[Any]) -> int:
    return factorial(len(items)) // prod(map(factorial, Counter(items).values()))


def _like_rolls(raiders: int, each: int, sides: int) -> Iterator[tuple[list[int], float]]:
    """The rolls of like raiders in rising order, each with the chance of all its orders."""
    hands = {hand: _orderings(hand) / sides**each for hand in combinations_with_replacement(range(1, sides + 1), each)}
    for rolls in combinations_with_replacement(hands, raiders):
        yield [die for hand in rolls for die in hand], _orderings(rolls) * prod(map(hands.__getitem__, rolls))


class RaidDamage(NamedTuple):
    state: State
    dice: Sequence[tuple[int, int]]  # (like raiders, dice for each)
    strike: Callable[[State, list[int]], int]
    done: int  # the damage of the battle itself

    def _damage(self, rolls: list[int], supply: Supply = NO_DICE) -> int | None:
        """None if the handlers want dice of their own, and the supply has none."""
        scratch = self.state.copy()
        scratch.supply = supply
        try:
            return self.done + self.strike(scratch, rolls)
        except OutOfDice:
            return None

    def by_face(self) -> list[int | None]:
        """The damage if every die shows 1, if every die shows 2, and so on."""
        count = sum(raiders * each for raiders, each in self.dice)
        return [self._damage([face] * count, Supply(face)) for face in range(1, self.state.world.die + 1)]

    def distinct_rolls(self) -> int:
        sides = self.state.world.die
        return prod(comb(raiders + comb(each + sides - 1, each) - 1, raiders) for raiders, each in self.dice)

    def chances(self) -> dict[int, float] | None:
        """The chance of each amount; None if the handlers roll more dice, or go by the order of these."""
        found, stride = defaultdict[int, float](float), self.distinct_rolls() // ORDER_CHECKS + 1
        for number, parts in enumerate(product(*(_like_rolls(*like, self.state.world.die) for like in self.dice))):
            amount = self._damage([die for part, _ in parts for die in part])
            if amount is None:
                return None
            if number % stride == 0 and amount != self._damage([die for part, _ in parts for die in part[::-1]]):
                return None
            found[amount] += prod(chance for _, chance in parts)
        return found

    def sample(self, trials: int, key: int, stop: Event | None) -> Iterator[int]:
        count = sum(raiders * each for raiders, each in self.dice)
        known: dict[bytes, int | None] = {}
        for trial in range(trials):
            if stop and stop.is_set():
                raise Abandoned
            rolls = generator.roll(key, trial * count, count, self.state.world.die)
            amount = known[rolls] if rolls in known else self._damage(list(rolls))
            if count < 7:  # longer rolls seldom come twice
                known[rolls] = amount
            if amount is None:
                amount = self._damage(list(rolls), Supply(generator.stream_key(key, trial)))
            assert amount is not None
            yield amount
