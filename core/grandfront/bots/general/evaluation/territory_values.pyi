from collections.abc import Mapping

from grandfront.plugin import Power, Space, State

def rough_prize(state: State, power: Power, space: Space, weights: Mapping[str, float]) -> float: ...
