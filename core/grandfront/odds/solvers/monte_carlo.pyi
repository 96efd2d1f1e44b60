from collections.abc import Sequence
from typing import final

from grandfront.odds.solvers.linear.loss_tables import Ladders
from grandfront.odds.solvers.outcomes import Endings
from grandfront.odds.solvers.policy import Counsel, Course

STRIDE: int

@final
class Sampler:
    def __init__(
        self,
        course: Course,
        counts: Sequence[int],
        round: int = 1,
        op: int = 0,
        counsel: Counsel | None = None,
        ladders: Ladders | None = None,
    ) -> None: ...
    def is_foregone(self) -> bool: ...
    def run(self, key: int, first: int, trials: int, endings: Endings) -> None: ...

@final
class Guess(Counsel):
    def __init__(self, fought_out: Course, least: float, key: int) -> None: ...
