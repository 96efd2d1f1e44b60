from enum import IntEnum
from typing import final

from grandfront.kernels.battle.program import Program

class Leaving(IntEnum):
    NEVER = 0
    AT_ONCE = 1
    WHEN_ENEMY_FLIES = 2

@final
class PolicyProgram:
    def __init__(
        self,
        program: Program,
        retreat_after: int = 0,
        retreat_below: int = 0,
        retreat_flying: bool = False,
        has_oracle: bool = False,
        attacker_leaves: int = ...,
        defender_leaves: int = ...,
    ) -> None: ...
    @property
    def is_linear(self) -> bool: ...

class RetreatOracle: ...
