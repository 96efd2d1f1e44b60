from collections.abc import Iterable

from grandfront.engine.battle.board_battle import Field
from grandfront.engine.state import State
from grandfront.kernels.battle.stepper import Played
from grandfront.kernels.position.buffer import Unit

def in_order_of_loss(field: Field, units: Iterable[Unit]) -> list[Unit]: ...
def settle_hits(state: State, played: Played) -> None: ...
