"""What rules tell players of a position, in place of their raw state."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

from grandfront.engine.income_line import Income
from grandfront.rules.world import Power, Resource, Space, Tech, UnitType


@dataclass(frozen=True)
class Note:
    """A sentence for players. It is shown with its `space`; or else on its `power`'s card for a `unit`; or else with
    its `power`; or else for the whole game.
    """

    text: str
    _: KW_ONLY
    power: Power | None = None
    space: Space | None = None
    unit: UnitType | None = None
    tech: Tech | None = None  # what this does is shown with it
    topic: str = ""  # "income", "research", "standing", or the field of a space that it puts into words
    badge: str = ""  # a few characters, for its space on the map


class Account(NamedTuple):
    """One treasury of a power, and what it would collect as things stand, before any dice."""

    name: str  # empty for the power's own
    funds: Mapping[Resource, int]
    income: Sequence[Income] | None  # None if it would not collect at all
