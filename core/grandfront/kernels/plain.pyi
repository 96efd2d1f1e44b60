from collections.abc import Sequence

from grandfront.kernels.endings import Endings
from grandfront.kernels.ladders import Ladders

def solve(ladders: Ladders, starts: list[tuple[Sequence[int], float]]) -> Endings | None: ...
