from typing import final

import numpy as np
from numpy.typing import NDArray

from grandfront.learning.orders import OrderBuilder
from grandfront.learning.picks import Picks
from grandfront.play.rules import Rules
from grandfront.play.view import View

_Numbers = NDArray[np.float32]

@final
class Encoder:
    rules: Rules
    picks: Picks
    adjacency: NDArray[np.int8]
    spaces: tuple[str, ...]
    space_features: tuple[str, ...]
    game_features: tuple[str, ...]
    size: int
    def __init__(self, rules: Rules) -> None: ...
    def split(self, observation: _Numbers) -> tuple[_Numbers, _Numbers]: ...
    def encode(self, view: View, order: OrderBuilder | None = None) -> _Numbers: ...
    def with_order(self, observation: _Numbers, order: OrderBuilder) -> _Numbers: ...
