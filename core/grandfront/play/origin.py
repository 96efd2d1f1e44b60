"""Where a game began, and which dice each of its actions rolled."""

from typing import NamedTuple

from grandfront.engine.dice import Supply
from grandfront.engine.state import State
from grandfront.play.commitment import Commitment


class EarlierDice(NamedTuple):
    """The dice that a game had before it was given another seed. They served its first `until` actions."""

    until: int
    supply: Supply


class Origin(NamedTuple):
    """All that it takes to play a game again, given its actions."""

    start: State
    supply: Supply
    max_rounds: int
    earlier: tuple[EarlierDice, ...] = ()
    commitment: Commitment | None = None

    def supply_for(self, action: int) -> Supply:
        """Actions count from 1. What is rolled before the first decision belongs to action 0."""
        for until, supply in self.earlier:
            if action <= until:
                return supply
        return self.supply

    def reseeded(self, actions: int, seed: int) -> "Origin":
        """With the seed's dice after so many actions."""
        if Supply(seed) == self.supply:
            return self
        earlier = (*self.earlier, EarlierDice(actions, self.supply))
        return self._replace(supply=Supply(seed), earlier=earlier, commitment=None).cut_to(actions)

    def cut_to(self, actions: int) -> "Origin":
        """For a game that has only so many actions left. Whatever it plays next rolls the newest dice."""
        if not self.earlier:
            return self
        kept = tuple(each for each in self.earlier if each.until < actions)
        if len(kept) < len(self.earlier):
            kept += (EarlierDice(actions, self.supply_for(actions)),)
        return self._replace(earlier=kept)
