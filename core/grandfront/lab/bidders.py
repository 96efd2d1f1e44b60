"""Who takes the bids that the lab tries."""

from collections.abc import Iterable

from grandfront import GrandfrontError, Rules
from grandfront.lab.plans import stored, with_bid
from grandfront.play.saves import rules_from_json
from grandfront.rules.world import Power, Side
from grandfront.support.names import listed

Bidder = Power | Side
BidTo = Iterable[str] | str | None


def side_of(bidder: Bidder) -> Side:
    return bidder if isinstance(bidder, Side) else bidder.side


def _has_bids(rules: Rules, power: Power) -> bool:
    if f"{rules._ruleset.base}:bid" not in rules.options:
        return False
    try:
        enabled = rules_from_json(with_bid(stored(rules), power.name, 1)).selection.enabled
    except GrandfrontError:
        return False
    return any(option.name == "bid" for choice in enabled for option in choice.rule.options)


def read_bidders(rules: Rules, side: Side, named: BidTo, whole_sides: bool) -> dict[bool, Bidder]:
    """Who takes a bid for the side (True) and against it: by default a side, or else its first power.

    It is empty if the rules have no bids.
    """
    world = rules._ruleset.world
    chosen = list(map(world.power_or_side, listed(named, "bid_to")))
    if any(side_of(each).neutral for each in chosen) or len({side_of(each) is side for each in chosen}) < len(chosen):
        raise GrandfrontError("bid_to takes each side or one power of each side at most, and no neutral")
    playing = [power for power in world.turn_order if not (rules._set_up["out_of_play", power] or power.side.neutral)]
    if absent := [each for each in chosen if not any(each in (power, power.side) for power in playing)]:
        raise GrandfrontError(f"{absent[0]} is not in play at the start, so it cannot take a bid")
    usual: list[Bidder] = [power.side if whole_sides else power for power in reversed(playing)]
    bidders = {side_of(each) is side: each for each in (*usual, *chosen)}
    return bidders if len(bidders) == 2 and _has_bids(rules, playing[0]) else {}
