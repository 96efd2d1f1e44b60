from collections.abc import Sequence
from typing import final

from grandfront.odds.solvers.policy import Course

@final
class Ladders:
    def __init__(self, course: Course, counts: Sequence[int], op: int, work: int, memory: int) -> None: ...
    @property
    def fit(self) -> bool: ...
    def hold(self, starts: list[tuple[Sequence[int], float]]) -> bool: ...
