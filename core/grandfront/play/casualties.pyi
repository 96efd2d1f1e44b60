from collections.abc import Iterable

from grandfront.kernels.position import Unit
from grandfront.play.field import Field

def in_order_of_loss(field: Field, units: Iterable[Unit]) -> list[Unit]: ...
