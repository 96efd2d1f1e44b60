"""The bid at which two sides win equally often."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from math import inf
from typing import TYPE_CHECKING, Any, Unpack

from grandfront import GrandfrontError, Rules
from grandfront.lab import caveats
from grandfront.lab.bidders import Bidder, BidTo, read_bidders, side_of
from grandfront.lab.command_line import command_line
from grandfront.lab.plans import ONLY_ARM, bid_arm, played_by, seed_of
from grandfront.lab.precision import Precision, games_to_show
from grandfront.lab.runs import Run, Settings, read_rules
from grandfront.lab.stats import half_width, overlap
from grandfront.support.names import listed, whole_number

if TYPE_CHECKING:
    from grandfront.lab.bid_estimate import Estimate, Trial

USUAL_GAMES, USUAL_MAX_BID = 200, 200
FIRST_BATCH = 8
FEWEST_GAMES = 100  # to stop sooner favours a slope that is steep by luck, and so an interval that is too narrow
GROWTH = 4  # a later batch has one game for so many that have been played


def search(
    length: Precision, most: int, play: Callable[[int, Sequence[int], int], list["Trial"]]
) -> tuple["Estimate", int]:
    """The even bid, and the games played. Below 0, a bid is the second side's.

    `play` takes the games so far, the bids and the games to share among them, and gives a trial for every bid so far.
    The batches do not depend on the length of the run, so a longer one carries on from a shorter.
    """
    from grandfront.lab.bid_estimate import EVEN, estimate, most_telling  # it loads NumPy and SciPy

    played, bids = 0, [0]
    while True:
        count = min(max(FIRST_BATCH, played // (2 * GROWTH) * 2), length.games - played)
        trials, played = play(played, bids, count), played + count
        if (length.wanted and played >= FEWEST_GAMES) or played == length.games:
            found = estimate(EVEN, trials)
            if length.is_reached(played, half_width(_bounds(found))) or played == length.games:
                return found, played
        bids = list(most_telling(trials, most))


def _bounds(found: "Estimate") -> list[float]:
    return [-inf if found.low is None else found.low, inf if found.high is None else found.high]


def _agreement(one: "Estimate", other: "Estimate") -> str:
    if not overlap(_bounds(one), _bounds(other)):
        return "disagree"
    return "cannot tell" if None in (*one, *other) else "agree"


class _Auction:
    """The games of one bot."""

    def __init__(self, run: Run, bidders: Mapping[bool, Bidder], bot: str | None) -> None:
        self._run, self._bidders, self._bot = run, bidders, bot
        self._sides = [side_of(bidders[first]).name for first in (True, False)]
        self._endings: dict[int, Counter[str | None]] = {}

    def play(self, played: int, bids: Sequence[int], count: int) -> list["Trial"]:
        from grandfront.lab.bid_estimate import Trial

        run, turns = self._run, [bids[number % len(bids)] for number in range(count)]
        arms = {bid: bid_arm(self._bidders[bid > 0].name, abs(bid)) if bid else ONLY_ARM for bid in bids}
        games = ((played_by(arms[bid], self._bot), seed_of(run.seed, n)) for n, bid in enumerate(turns, played))
        stage = run.stage(f"games from {played + 1}: {' and '.join(arms.values())}", self._bot)
        for record, bid in zip(run.play(games, count, stage), turns, strict=True):
            self._endings.setdefault(bid, Counter()).update([] if "failure" in record else [record["winner"]])
        first, second = self._sides
        return [Trial(bid, ends[first] + ends[second], ends[first]) for bid, ends in self._endings.items()]

    def findings(self, found: "Estimate") -> dict[str, Any]:
        """They are given for the side that needs the bid, or else for the one that the games lean to."""
        amount, low, high = found
        first, second = (sum(ends[side] for ends in self._endings.values()) for side in self._sides)
        lean = next((end for end in (amount, low, high) if end), second - first)
        if lean < 0:
            amount, low, high = (None if end is None else -end for end in (amount, high, low))
        if low is None or (high is None and low <= 0):
            status, amount = "cannot tell", None
        elif high is None:
            status, amount = "more than", None
        else:
            status = "measured" if low >= 0 else "no clear need"
        tried = [
            {"bid": bid if lean >= 0 else -bid, "games": ends.total(), "unfinished": ends[None]}
            | {"wins": {side: ends[side] for side in self._sides}}
            for bid, ends in sorted(self._endings.items(), reverse=lean < 0)
        ]
        bidder = self._bidders[lean >= 0]
        whose = {"status": status, "side": side_of(bidder).name, "bidder": bidder.name, "best_guess": amount}
        return whose | {"amount": 0 if status == "no clear need" else amount, "interval": [low, high], "tried": tried}


def balance(
    rules: Rules,
    games: int | None = None,
    seed: int | None = None,
    *,
    precision: float | None = None,
    second_bot: str | None = None,
    bid_to: BidTo = None,
    max_bid: int = USUAL_MAX_BID,
    **settings: Unpack[Settings],
) -> dict[str, Any]:
    """The bid at which each side wins half of the games that are decided. See docs/balancing.md."""
    world, bid_to = read_rules(rules)._ruleset.world, listed(bid_to, "bid_to")
    sides = [side for side in world.contenders if any(power.side is side for power in world.powers)]
    if len(sides) != 2:
        raise GrandfrontError(f"a bid evens a game of two sides, and {rules.game} has {len(sides)}")
    if not (bidders := read_bidders(rules, sides[0], bid_to, True)):
        raise GrandfrontError(f"these rules of {rules.game} have no bids; to try a number of the set-up, use sweep")
    length = Precision(games, USUAL_GAMES, precision, world.resources[0].name)
    max_bid = whole_number(max_bid, "max_bid", 1, 1000)
    run = Run("balance", {ONLY_ARM: rules}, seed, settings, second_bot=second_bot)
    run.design |= {"bidders": [bidders[first].name for first in (True, False)], "max_bid": max_bid}
    with run:
        auction = _Auction(run, bidders, None)
        estimate, played = search(length, max_bid, auction.play)
        found, opinion = auction.findings(estimate), None
        if run.second_bot:
            auction = _Auction(run, bidders, run.second_bot)
            second, _ = search(Precision(played, played, None), max_bid, auction.play)
            opinion = {"bot": run.second_bot, "agreement": _agreement(estimate, second), **auction.findings(second)}
        unclear = found["status"] == "no clear need"
        counted = sum(trial["games"] for trial in found["tried"])
        warnings = [
            *caveats.left_out(played - counted, "Seeds"),
            *caveats.undecided(found["tried"], run.plan["max_rounds"], each_counts=False),
            *caveats.disagreement(opinion),
            *caveats.imprecise(length),
        ]
        flags = {"games": played, "bid_to": ",".join(map(str, bid_to)) or None}
        flags |= {"max_bid": max_bid != USUAL_MAX_BID and max_bid, "second_bot": run.second_bot}
        found |= {
            "more_games": games_to_show(played, found["best_guess"], found["interval"]) if unclear else None,
            "precision": length.result(),
            "second_opinion": opinion,
            "warnings": warnings,
            "command_line": command_line(run.plan, rules, flags),
        }
        return run.result(played, found)
