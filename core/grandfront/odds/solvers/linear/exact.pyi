from collections.abc import Sequence

from grandfront.odds.solvers.linear.loss_tables import Ladders
from grandfront.odds.solvers.outcomes import Endings

def solve(ladders: Ladders, starts: list[tuple[Sequence[int], float]]) -> Endings | None: ...
