"""Rations the replays that suspicions get, since some rules have a part in every action."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from grandfront.lab.usage.ablation import Absence
from grandfront.lab.usage.candidates import Move
from grandfront.lab.usage.replay import Deed

# After so many misses in a row, for one verb in one phase, only one suspicion in so many is tried.
LIKELY, VAGUE = (12, 4), (4, 16)


def _likeness(move: Move) -> tuple[Any, ...]:
    ends, kinds = (move.route[0].kind, move.route[-1].kind), frozenset(unit.type for unit in move.units)
    return move.units[0].owner, kinds, ends, move.invades, bool(move.met)


class Doubts:
    """It lasts for one game, so that a game's counts do not depend on the games before it."""

    def __init__(self) -> None:
        self._cleared: set[tuple[Any, ...]] = set()
        self._misses: Counter[tuple[Any, ...]] = Counter()

    def settle(self, deed: Deed, moves: Sequence[Move], suspects: set[Absence], vague: bool) -> Iterator[Absence]:
        """Those that prove to be used. A vague suspect is not tried on a move like one that has cleared it."""
        patience, spacing = VAGUE if vague else LIKELY
        for absence in suspects:
            sort = absence, vague, deed.before["phase"], deed.action.get("do")
            case = (*sort, *map(_likeness, moves)) if vague and moves else None
            if case in self._cleared:
                continue
            self._misses[sort] += 1
            if self._misses[sort] <= patience or not self._misses[sort] % spacing:
                if deed.depends_on(absence):
                    self._misses[sort] = 0
                    yield absence
                elif case:
                    self._cleared.add(case)
