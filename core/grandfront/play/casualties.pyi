from collections.abc import Iterable

from grandfront.kernels.played import Played
from grandfront.kernels.position import Unit
from grandfront.play.field import Field
from grandfront.play.state import State

def in_order_of_loss(field: Field, units: Iterable[Unit]) -> list[Unit]: ...
def settle_hits(state: State, played: Played) -> None: ...
