from typing import final

from grandfront.odds.solvers.outcomes import Endings
from grandfront.odds.solvers.pooled.layout import Drilled

@final
class Melee:
    def __init__(self, drilled: Drilled) -> None: ...
    def run(self, key: int, first: int, trials: int, endings: Endings) -> None: ...
