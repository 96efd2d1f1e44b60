from collections.abc import Sequence

from grandfront.odds.solvers.linear.loss_tables import LossTables
from grandfront.odds.solvers.outcomes import Endings

def solve(loss_tables: LossTables, starts: list[tuple[Sequence[int], float]]) -> Endings | None: ...
