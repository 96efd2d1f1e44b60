from typing import final

from grandfront.odds.solvers.outcomes import Endings
from grandfront.odds.solvers.pooled.layout import PooledLayout

@final
class PooledSampler:
    def __init__(self, layout: PooledLayout) -> None: ...
    def run(self, key: int, first: int, trials: int, endings: Endings) -> None: ...
