"""A game with and without a change, on paired seeds."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, Unpack

from grandfront import GrandfrontError, Rules
from grandfront.lab.plans import BASELINE, CHANGED, bid_arm, seed_of, stored, with_bid
from grandfront.lab.runs import MOST_GAMES, Run, Settings, read_rules, read_side
from grandfront.lab.stats import Mean, PairedShares
from grandfront.lab.tally import Tally
from grandfront.odds.options import switch
from grandfront.play.saves import rules_from_json
from grandfront.rules.world import Power, Side
from grandfront.support.names import listed, whole_number

_OTHER_SEEDS, _BID_SEEDS = 1, 2


def _differing(baseline: Rules, changed: Rules) -> dict[str, str]:
    """Each rule that is not the same in both, and the arm in which its uses are counted."""
    found: dict[str, str] = {}
    for arm, own, other in ((CHANGED, changed, baseline), (BASELINE, baseline, changed)):
        values, others = own.options, other.options
        texts = {source.name: source.toml and source.toml.text for source in other._ruleset.sources}
        for choice in own._ruleset.selection.enabled:
            source = choice.source
            options = [f"{source.name}:{option.name}" for option in choice.rule.options]
            if (
                choice.name not in other._ruleset.enabled
                or any(values[name] != others[name] for name in options)
                or (source.toml and source.toml.text != texts[source.name])
            ):
                found.setdefault(choice.name, arm)
    return found


def _bidders(rules: Rules, side: Side, named: Iterable[str] | str | None) -> dict[bool, Power]:
    """Who takes a bid for the side (True) and against it. It is empty if the rules have no bids."""
    world = rules._ruleset.world
    chosen = list(map(world.power, listed(named, "bid_to")))
    if any(power.side.neutral for power in chosen) or len({power.side is side for power in chosen}) < len(chosen):
        raise GrandfrontError("bid_to takes at most one power of each side, and no neutral")
    playing = [power for power in world.turn_order if not rules._set_up["out_of_play", power]]
    bidders = {power.side is side: power for power in (*reversed(playing), *chosen)}
    if f"{rules._ruleset.base}:bid" not in rules.options or len(bidders) < 2:
        return {}
    try:
        enabled = rules_from_json(with_bid(stored(rules), playing[0].name, 1)).selection.enabled
    except GrandfrontError:
        return {}
    return bidders if any(option.name == "bid" for choice in enabled for option in choice.rule.options) else {}


def _bid_without_games(status: str, amount: int | None = None) -> dict[str, Any]:
    return {"status": status, "side": None, "power": None, "amount": amount, "interval": [amount] * 2, "tried": []}


def _measure_bid(
    run: Run, side: Side, bidder: Power, wins: Counter[str], pairs: int, games: int, most: int
) -> dict[str, Any]:
    from grandfront.lab.balancing_bid import Trial, search  # it loads NumPy and SciPy

    tried = []

    def trial(bid: int, played: int, won: int) -> Trial:
        return Trial(bid, played, won if bidder.side is side else played - won)

    def play(step: int, bid: int, count: int) -> Trial:
        arm, played, won = bid_arm(bidder.name, bid), 0, 0
        seeds = (seed_of(run.seed, _BID_SEEDS, step, number) for number in range(count))
        for record in run.play(((arm, seed) for seed in seeds), count, f"bid {step + 1}: {arm}"):
            played, won = played + ("failure" not in record), won + (record.get("winner") == side.name)
        tried.append({"bid": bid, "games": played, "wins": won})
        return trial(bid, played, won)

    amount, low, high = search(trial(0, pairs, wins[BASELINE]), trial(0, pairs, wins[CHANGED]), games, most, play)
    status = "measured" if None not in (low, high) else "more than" if low is not None and low > 0 else "cannot tell"
    whose = {"status": status, "side": bidder.side.name, "power": bidder.name}
    return whose | {"amount": None if status == "cannot tell" else amount, "interval": [low, high], "tried": tried}


def compare(
    rules: Rules,
    baseline: Rules | None = None,
    games: int = 100,
    seed: int | None = None,
    *,
    side: str | None = None,
    paired: bool = True,
    bid_games: int | None = None,
    bid_to: Iterable[str] | str | None = None,
    max_bid: int = 96,
    **settings: Unpack[Settings],
) -> dict[str, Any]:
    """What `rules` do to a side's win rate, against `baseline`: by default the game alone. See docs/lab.md."""
    baseline = read_rules(rules)._plain() if baseline is None else read_rules(baseline)
    arms, ours = {BASELINE: baseline, CHANGED: read_rules(rules)}, read_side(rules, side)
    read_side(baseline, ours.name)
    games, max_bid = whole_number(games, "games", 1, MOST_GAMES), whole_number(max_bid, "max_bid", 1, 1000)
    bid_games = games if bid_games is None else whole_number(bid_games, "bid_games", 0, MOST_GAMES)
    paired, bidders, differing = (
        switch({"paired": paired}, "paired"),
        _bidders(rules, ours, bid_to),
        _differing(*arms.values()),
    )
    same = not differing and baseline.options.items() <= rules.options.items() and baseline.variants == rules.variants

    tallies = {arm: Tally(each) for arm, each in arms.items()}
    won, unfinished, length = PairedShares(), PairedShares(), Mean()
    wins, uses, games_used, diverged = Counter[str](), Counter[str](), Counter[str](), 0
    run = Run("compare", arms, seed, settings)
    run.design["paired"] = paired
    with run:
        streams = {BASELINE: (), CHANGED: () if paired else (_OTHER_SEEDS,)}
        records = run.play(
            ((arm, seed_of(run.seed, *streams[arm], n)) for n in range(games) for arm in arms), 2 * games
        )
        for before, after in zip(records, records, strict=True):
            for record in before, after:
                tallies[record["arm"]].add(record)
            if "failure" in before or "failure" in after:
                continue
            won.add(before["winner"] == ours.name, after["winner"] == ours.name)
            unfinished.add(not before["winner"], not after["winner"])
            length.add(after["rounds"] - before["rounds"])
            diverged += before["digest"] != after["digest"]
            for record in before, after:
                wins[record["arm"]] += record["winner"] == ours.name
                own = {name: n for name, n in record["rule_uses"].items() if differing.get(name) == record["arm"]}
                uses.update(own)
                games_used.update(own.keys())
        # The same rules on the same seeds cannot differ in any game, played or not.
        certain = same and paired and won.pairs > 0 and not diverged
        summaries = {arm: tally.result() for arm, tally in tallies.items()}
        if not bidders:
            bid = _bid_without_games("no bids")
        elif certain:
            bid = _bid_without_games("measured", 0)
        elif not bid_games:
            bid = _bid_without_games("not measured")
        elif wins.total() in (0, 2 * won.pairs):
            bid = _bid_without_games("cannot tell")
        else:
            bid = _measure_bid(run, ours, bidders[won.difference <= 0], wins, won.pairs, bid_games, max_bid)
        findings = {
            "side": ours.name,
            "difference": won.difference,
            "interval": [0.0, 0.0] if certain else won.interval(),
            "pairs": {"counted": won.pairs, "gained": won.gained, "lost": won.lost, "diverged": diverged},
            "unfinished_change": {
                "mean": unfinished.difference,
                "interval": [0.0, 0.0] if certain else unfinished.interval(),
            },
            "length_change": length.result(),
            "offsetting_bid": bid,
            "rule_uses": {name: uses[name] for name in differing},
            "rules": [{"id": n, "arm": arm, "uses": uses[n], "games": games_used[n]} for n, arm in differing.items()],
            "arms": summaries,
        }
        return run.result(games, findings)
