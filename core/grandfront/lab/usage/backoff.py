"""Limits replays. Some rules touch every action and seldom change one, so a run of misses makes their checks rarer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from grandfront.lab.usage.ablation import Ablation
from grandfront.lab.usage.candidates import Move
from grandfront.lab.usage.replay import PlayedAction

# After so many misses in a row, for one verb in one phase, only one candidate in so many is replayed.
LIKELY, VAGUE = (12, 4), (4, 16)


def _move_class(move: Move) -> tuple[Any, ...]:
    ends, kinds = (move.route[0].kind, move.route[-1].kind), frozenset(unit.type for unit in move.units)
    return move.units[0].owner, kinds, ends, move.invades, bool(move.met)


class Backoff:
    """It lasts for one game, so that a game's counts do not depend on the games before it."""

    def __init__(self) -> None:
        self._cleared: set[tuple[Any, ...]] = set()
        self._misses: Counter[tuple[Any, ...]] = Counter()

    def confirm(
        self, played: PlayedAction, moves: Sequence[Move], candidates: set[Ablation], vague: bool
    ) -> Iterator[Ablation]:
        """Those that prove to be used. A vague candidate is not tried on a move like one that has cleared it."""
        free_misses, spacing = VAGUE if vague else LIKELY
        for ablation in candidates:
            sort = ablation, vague, played.before["phase"], played.action.get("do")
            case = (*sort, *map(_move_class, moves)) if vague and moves else None
            if case in self._cleared:
                continue
            self._misses[sort] += 1
            if self._misses[sort] <= free_misses or not self._misses[sort] % spacing:
                if played.depends_on(ablation):
                    self._misses[sort] = 0
                    yield ablation
                elif case:
                    self._cleared.add(case)
