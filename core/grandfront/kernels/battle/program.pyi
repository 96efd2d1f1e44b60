from collections.abc import Sequence
from enum import IntEnum
from typing import Any, final

class OpKind(IntEnum):
    SALVO = 0
    SHIFT = 1
    LEAVE = 2
    RETREAT = 3
    CHECK = 4
    PICK = 5

class Outcome(IntEnum):
    ATTACKER_WINS = 0
    DEFENDER_WINS = 1
    DRAW = 2
    STALEMATE = 3
    RETREATED = 4
    UNDECIDED = 5

@final
class Program:
    def __init__(
        self,
        *,
        attacker_cells: int,
        rank: Sequence[int],
        soak: Sequence[int],
        tallies: Sequence[Sequence[int]],
        maps: Sequence[Sequence[int]],
        tests: Sequence[tuple[int, int, int]],
        modifiers: Sequence[tuple[int, int, int, int, int]],
        pools: Sequence[tuple[Any, ...]],
        ops: Sequence[tuple[int, ...]],
        present: Sequence[int],
        watched: Sequence[int],
        reserve: int,
        decisive: int,
        rest: int,
        steady: int,
        last_round: int,
    ) -> None: ...
