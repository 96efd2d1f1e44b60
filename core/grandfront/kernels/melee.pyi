from typing import final

from grandfront.kernels.drill import Drilled
from grandfront.kernels.endings import Endings

@final
class Melee:
    def __init__(self, drilled: Drilled) -> None: ...
    def run(self, key: int, first: int, trials: int, endings: Endings) -> None: ...
