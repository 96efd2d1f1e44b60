"""One line of a power's income."""

from dataclasses import KW_ONLY, dataclass

from grandfront.rules.world import Resource, Space


@dataclass(frozen=True)
class Income:
    """A gain, or a loss if negative. Lines with the same `why`, such as "from its territories", are reported as one.

    Losses on a space take no more than that space yields.
    """

    amount: int
    why: str
    _: KW_ONLY
    space: Space | None = None
    resource: Resource | None = None
