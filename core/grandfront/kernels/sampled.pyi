from collections.abc import Sequence
from typing import final

from grandfront.kernels.program import Program

@final
class Sampler:
    def __init__(
        self, program: Program, counts: Sequence[int], retreat_after: int = 0, tabulate: bool = True
    ) -> None: ...
    @property
    def tabulated(self) -> bool: ...
    def run(self, key: int, first: int, trials: int) -> tuple[list[float], float, list[float]]: ...
