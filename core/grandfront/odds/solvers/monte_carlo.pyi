from collections.abc import Sequence
from typing import final

from grandfront.odds.solvers.linear.loss_tables import LossTables
from grandfront.odds.solvers.outcomes import Endings
from grandfront.odds.solvers.policy import PolicyProgram, RetreatOracle

STRIDE: int

@final
class MonteCarloSampler:
    def __init__(
        self,
        policy: PolicyProgram,
        counts: Sequence[int],
        round: int = 1,
        op: int = 0,
        oracle: RetreatOracle | None = None,
        loss_tables: LossTables | None = None,
    ) -> None: ...
    def is_foregone(self) -> bool: ...
    def run(self, key: int, first: int, trials: int, endings: Endings) -> None: ...

@final
class SampledOracle(RetreatOracle):
    def __init__(self, fought_out: PolicyProgram, least: float, key: int) -> None: ...
