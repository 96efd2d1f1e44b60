"""A game as numbers, for programs that learn: observations, and orders as series of picks. See docs/learning.md."""

from grandfront.learning.encoder import Encoder
from grandfront.learning.orders import OrderBuilder
from grandfront.learning.picks import Picks

__all__ = ["Encoder", "OrderBuilder", "Picks"]
