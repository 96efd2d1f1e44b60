from collections.abc import Sequence
from typing import final

from grandfront.odds.solvers.policy import PolicyProgram

@final
class LossTables:
    def __init__(self, policy: PolicyProgram, counts: Sequence[int], op: int, work: int, memory: int) -> None: ...
    @property
    def fit(self) -> bool: ...
    def hold(self, starts: list[tuple[Sequence[int], float]]) -> bool: ...
