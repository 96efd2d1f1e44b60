from collections.abc import Sequence
from typing import TypeAlias

from grandfront.odds.solvers.outcomes import Endings
from grandfront.odds.solvers.policy import Counsel, Course

_Starts: TypeAlias = list[tuple[Sequence[int], float]]

def forget_charts() -> None: ...
def solve(
    course: Course, starts: _Starts, round: int, op: int, counsel: Counsel | None, work: int, memory: int
) -> Endings | None: ...
