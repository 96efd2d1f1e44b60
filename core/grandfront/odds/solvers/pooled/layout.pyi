from typing import final

from grandfront.odds.solvers.policy import Course

@final
class Drilled:
    def __init__(self, course: Course, counts: list[int], order: list[int]) -> None: ...
    @property
    def fit(self) -> bool: ...
