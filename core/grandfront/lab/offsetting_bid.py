"""The bid that gives a side back the win rate that a change took from it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from grandfront.lab.bidders import Bidder, side_of
from grandfront.lab.paired_change import PairedChange
from grandfront.lab.plans import bid_arm, seed_of
from grandfront.lab.runs import Run
from grandfront.rules.world import Side

if TYPE_CHECKING:
    from grandfront.lab.bid_estimate import Estimate, Trial

STEPS = 6
_BID_SEEDS = 2


def without_games(status: str, amount: int | None = None) -> dict[str, Any]:
    return {"status": status, "side": None, "power": None, "amount": amount, "interval": [amount] * 2, "tried": []}


def search(
    baseline: "Trial", changed: "Trial", games: int, most: int, play: Callable[[int, int, int], "Trial"]
) -> "Estimate":
    """Double the bid until one is plainly enough, then play at the best guess. `play` takes a step, a bid and games."""
    from grandfront.lab.bid_estimate import estimate  # it loads NumPy and SciPy

    steps, trials = min(STEPS, games), [changed]
    top = bid = -(-most // 8)
    for step in range(steps):
        trials.append(play(step, bid, (games + step) // steps))
        found = estimate(baseline, trials)
        if found.high is None or found.amount is None:
            top = bid = min(most, 2 * top)
        else:
            bid = max(found.amount, -(-most // 16))
    return found


def measure(run: Run, side: Side, bidder: Bidder, change: PairedChange, games: int, most: int) -> dict[str, Any]:
    """For a change whose effect is clear. `bidder` is of the side that it hurts."""
    from grandfront.lab.bid_estimate import Trial

    tried = []

    def trial(bid: int, played: int, won: int) -> Trial:
        return Trial(bid, played, won if side_of(bidder) is side else played - won)

    def play(step: int, bid: int, count: int) -> Trial:
        arm, played, won = bid_arm(bidder.name, bid), 0, 0
        seeds = (seed_of(run.seed, _BID_SEEDS, step, number) for number in range(count))
        for record in run.play(((arm, seed) for seed in seeds), count, f"bid {step + 1}: {arm}"):
            played, won = played + ("failure" not in record), won + (record.get("winner") == side.name)
        tried.append({"bid": bid, "games": played, "wins": won})
        return trial(bid, played, won)

    before, after = (trial(0, change.won.pairs, wins) for wins in (change.wins_before, change.wins_after))
    amount, low, high = search(before, after, games, most, play)
    status = "cannot tell"
    if low is not None and low >= 0 and (high is not None or low > 0):
        status = "more than" if high is None else "measured"
    whose = {"status": status, "side": side_of(bidder).name, "power": bidder.name}
    return whose | {"amount": amount if status == "measured" else None, "interval": [low, high], "tried": tried}
