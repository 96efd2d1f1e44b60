from collections.abc import Sequence
from typing import final

from grandfront.odds.solvers.policy import PolicyProgram, RetreatOracle

@final
class ExactOracle(RetreatOracle):
    def __init__(
        self,
        fought_out: PolicyProgram,
        least: float,
        starts: list[tuple[Sequence[int], float]],
        round: int,
        op: int,
        work: int,
        memory: int,
    ) -> None: ...
    @property
    def complete(self) -> bool: ...
