"""How much of a bid a bot spends, when its side shares one."""

from grandfront.plugin import Power, State
from grandfront.standard.economy.bids import sharers


def _need(state: State, power: Power) -> int:
    """The price of the other sides' units that stand beside its territories."""
    border = {near for space in state.territories(power) for near in space.neighbours if near.kind == "land"}
    units = (unit for space in border for unit in state.units(space) if unit.type.domain != "fixed")
    return 1 + sum(
        unit.stats.cost for unit in units if unit.owner.side is not power.side and not unit.owner.side.neutral
    )


def bid_share(state: State, power: Power) -> int:
    """All of its own bid, and of the side's in proportion to the need of the powers that have yet to spend."""
    left, partners = state["bid_left", power], sharers(state, power.side)
    shared = min(left, state["side_bid_left", power.side])
    if not shared or power not in partners:
        return left
    needs = [_need(state, each) for each in partners[partners.index(power) :]]
    return left - shared * sum(needs[1:]) // sum(needs)
