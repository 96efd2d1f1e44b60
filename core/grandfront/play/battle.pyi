from collections.abc import Sequence

from grandfront.kernels.position import Unit
from grandfront.play.state import State
from grandfront.rules.world import Space

MOST_FIGHTERS: int

def start_battle(
    state: State,
    kind: str,
    space: Space,
    attackers: Sequence[Unit],
    defenders: Sequence[Unit],
    routes: Sequence[Space] = (),
) -> None: ...
def clear_battle(state: State) -> None: ...
