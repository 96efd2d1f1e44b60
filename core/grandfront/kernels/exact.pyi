from collections.abc import Sequence

from grandfront.kernels.program import Program

def solve(
    program: Program, counts: Sequence[int], retreat_after: int, work: int, memory: int
) -> tuple[list[float], float, list[float]] | None: ...
