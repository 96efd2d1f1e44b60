"""Rations the replays that vague suspicions get, since some rules are asked about every action."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from grandfront.lab.uses.absence import Absence
from grandfront.lab.uses.cues import Move
from grandfront.lab.uses.deed import Deed

PATIENCE = 4
SPACING = 16


def _likeness(move: Move) -> tuple[Any, ...]:
    ends, kinds = (move.route[0].kind, move.route[-1].kind), frozenset(unit.type for unit in move.units)
    return move.units[0].owner, kinds, ends, move.invades, bool(move.met)


class Doubts:
    """It lasts for one game, so that a game's counts do not depend on the games before it."""

    def __init__(self) -> None:
        self._cleared: set[tuple[Any, ...]] = set()
        self._misses: Counter[tuple[Any, ...]] = Counter()

    def settle(self, deed: Deed, moves: Sequence[Move], suspects: set[Absence]) -> Iterator[Absence]:
        """A suspect is not tried on a move like one that cleared it, and only now and then after a run of misses."""
        for absence in suspects:
            sort = absence, deed.before["phase"], deed.action.get("do")
            case = (*sort, *map(_likeness, moves))
            if moves and case in self._cleared:
                continue
            self._misses[sort] += 1
            if self._misses[sort] <= PATIENCE or not self._misses[sort] % SPACING:
                if deed.depends_on(absence):
                    self._misses[sort] = 0
                    yield absence
                else:
                    self._cleared.add(case)
