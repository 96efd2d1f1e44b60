from typing import final

from grandfront.odds.solvers.policy import PolicyProgram

@final
class PooledLayout:
    def __init__(self, policy: PolicyProgram, counts: list[int], order: list[int]) -> None: ...
    @property
    def fit(self) -> bool: ...
