from collections.abc import Sequence
from typing import TypeAlias, final

from grandfront.kernels.course import Counsel, Course
from grandfront.kernels.endings import Endings

_Starts: TypeAlias = list[tuple[Sequence[int], float]]

def forget_charts() -> None: ...
def solve(
    course: Course, starts: _Starts, round: int, op: int, counsel: Counsel | None, work: int, memory: int
) -> Endings | None: ...

@final
class Survey(Counsel):
    def __init__(
        self, fought_out: Course, least: float, starts: _Starts, round: int, op: int, work: int, memory: int
    ) -> None: ...
    @property
    def complete(self) -> bool: ...
