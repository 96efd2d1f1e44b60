from collections.abc import Sequence

from grandfront.odds.solvers.outcomes import Endings
from grandfront.odds.solvers.linear.loss_tables import Ladders

def solve(ladders: Ladders, starts: list[tuple[Sequence[int], float]]) -> Endings | None: ...
