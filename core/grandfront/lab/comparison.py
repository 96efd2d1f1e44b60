"""A game with and without a change, on paired seeds."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import Any, Unpack

from grandfront import Rules
from grandfront.lab import caveats, offsetting_bid
from grandfront.lab.bidders import BidTo, read_bidders
from grandfront.lab.changes import differing_rules, in_words, unit_changes
from grandfront.lab.command_line import command_line
from grandfront.lab.lead import LEAD_ROUND, Lead
from grandfront.lab.paired_change import PairedChange
from grandfront.lab.plans import BASELINE, CHANGED, measure_lead_at, played_by, seed_of
from grandfront.lab.precision import Precision, games_to_show, in_points
from grandfront.lab.runner import Record
from grandfront.lab.runs import MOST_GAMES, Run, Settings, read_rules, read_side
from grandfront.lab.stats import overlap, sign_of
from grandfront.lab.subjects import purchasable
from grandfront.lab.tally import Tally
from grandfront.lab.usage import PreventedPurchases
from grandfront.odds.options import switch
from grandfront.support.names import listed, whole_number

USUAL_GAMES, USUAL_MAX_BID = 100, 96
_OTHER_SEEDS = 1
_VERDICTS = {1: "gain", -1: "loss", 0: "no clear change"}


class _Uses:
    """Of the rules that differ. A purchase that a rule's price prevented is a use of it."""

    def __init__(self, arms: Mapping[str, Rules]) -> None:
        self.arm_of = differing_rules(*arms.values())
        self._prevented = {name: PreventedPurchases(arms[arm], name) for name, arm in self.arm_of.items()}
        self._uses, self._games = Counter[str](), Counter[str]()

    def add(self, pair: Mapping[str, Record]) -> None:
        for name, own in self.arm_of.items():
            bought = {arm == own: self._prevented[name].add(pair[arm]["purchases"], arm == own) for arm in pair}
            self._uses[name] += (uses := pair[own]["rule_uses"].get(name, 0))
            self._games[name] += uses > 0 or bought[False] > bought[True]

    def result(self) -> list[dict[str, Any]]:
        prevented = {name: each.count for name, each in self._prevented.items()}
        return [
            {"id": name, "arm": arm, "uses": (uses := self._uses[name] + prevented[name])}
            | {"games": self._games[name] if uses else 0}
            | ({"prevented": prevented[name]} if prevented[name] else {})
            for name, arm in self.arm_of.items()
        ]


def _pairs(run: Run, games: int, bot: str | None = None) -> Iterator[tuple[Record, Record]]:
    streams = {BASELINE: (), CHANGED: () if run.design["paired"] else (_OTHER_SEEDS,)}
    wanted = ((played_by(arm, bot), seed_of(run.seed, *streams[arm], n)) for n in range(games) for arm in streams)
    with closing(run.play(wanted, 2 * games, run.stage("games", bot))) as records:
        yield from zip(records, records, strict=True)


def _second_opinion(run: Run, games: int, change: PairedChange, first: Mapping[str, Any]) -> dict[str, Any]:
    """The bots are held against each other by the win rate if either shows a change in it, and else by the lead."""
    for pair in _pairs(run, games, run.second_bot):
        change.add(*pair)
    second = change.result()
    one, other = first["interval"], second["interval"]
    if not (sign_of(one) or sign_of(other)):
        one, other = first["lead_change"]["interval"], second["lead_change"]["interval"]
    agreement = "agree" if sign_of(one) * sign_of(other) > 0 else "cannot tell" if overlap(one, other) else "disagree"
    kept = {key: second[key] for key in ("difference", "interval", "lead_change")}
    return {"bot": run.second_bot, "agreement": agreement, **kept}


def _verdicts(found: Mapping[str, Any]) -> dict[str, Any]:
    measures = {"win_rate": {"mean": found["difference"], "interval": found["interval"]}, "lead": found["lead_change"]}
    return {
        "verdict": {name: _VERDICTS[sign_of(each["interval"])] for name, each in measures.items()},
        "more_games": {name: games_to_show(found["pairs"]["counted"], **each) for name, each in measures.items()},
    }


def _warnings(found: Mapping[str, Any], arms: Mapping[str, Rules], games: int, max_rounds: int) -> Iterator[str]:
    summaries, pairs = found["arms"].values(), found["pairs"]
    yield from caveats.left_out(games - pairs["counted"], "Pairs")
    if not pairs["counted"]:
        return
    on_sale = [purchasable(rules) for rules in arms.values()]
    yield from caveats.undecided(summaries, max_rounds)
    yield from caveats.lopsided(summaries, "--both-set bid=SIDE:AMOUNT")
    yield from caveats.hardly_bought([unit for unit in found["units"] if unit in on_sale[0] + on_sale[1]], summaries)
    yield from caveats.priced_out([unit for unit in found["units"] if unit in on_sale[1]], *summaries)
    yield from caveats.hardly_used(found["rules"], pairs)
    yield from caveats.weak_lead(found["lead_predicts"])
    yield from caveats.disagreement(found["second_opinion"])


def compare(
    rules: Rules,
    baseline: Rules | None = None,
    games: int | None = None,
    seed: int | None = None,
    *,
    side: str | None = None,
    paired: bool = True,
    precision: float | None = None,
    lead_round: int = LEAD_ROUND,
    second_bot: str | None = None,
    bid_games: int | None = None,
    bid_to: BidTo = None,
    max_bid: int = USUAL_MAX_BID,
    **settings: Unpack[Settings],
) -> dict[str, Any]:
    """What `rules` do to a side's win rate, against `baseline`: by default the game alone. See docs/lab.md."""
    baseline = read_rules(rules)._plain() if baseline is None else read_rules(baseline)
    arms, ours = {BASELINE: baseline, CHANGED: read_rules(rules)}, read_side(rules, side)
    read_side(baseline, ours.name)
    length, max_bid = Precision(games, USUAL_GAMES, precision), whole_number(max_bid, "max_bid", 1, 1000)
    bid_games = None if bid_games is None else whole_number(bid_games, "bid_games", 0, MOST_GAMES)
    bid_to = listed(bid_to, "bid_to")
    bidders, uses, lead = read_bidders(rules, ours, bid_to, False), _Uses(arms), Lead(ours.name, arms.values())
    same = not uses.arm_of and baseline.options.items() <= rules.options.items() and baseline.variants == rules.variants
    tallies, change, played = {arm: Tally(each) for arm, each in arms.items()}, PairedChange(ours.name, lead), 0
    run = Run("compare", arms, seed, settings, second_bot=second_bot)
    run.design["paired"] = paired = switch({"paired": paired}, "paired")
    lead_round = measure_lead_at(run.design, lead_round)
    with run:
        for played, pair in enumerate(_pairs(run, length.games), 1):
            for record in pair:
                tallies[record["arm"]].add(record)
            if change.add(*pair):
                uses.add(dict(zip(arms, pair, strict=True)))
            if length.wanted and length.is_reached(played, in_points(change.won.interval())):
                break
        # The same rules on the same seeds cannot differ in any game, played or not.
        certain = same and paired and change.won.pairs > 0 and not change.diverged
        found = {"side": ours.name, "changes": in_words(baseline, rules), **change.result(certain)}
        if not bidders or certain:
            bid = offsetting_bid.without_games("measured", 0) if bidders else offsetting_bid.without_games("no bids")
        elif bid_games == 0 or not sign_of(found["interval"]):
            bid = offsetting_bid.without_games("not measured" if bid_games == 0 else "cannot tell")
        else:
            hurt = bidders[found["difference"] < 0]
            bid = offsetting_bid.measure(run, ours, hurt, change, bid_games or played, max_bid)
        opinion = _second_opinion(run, played, PairedChange(ours.name, lead), found) if run.second_bot else None
        counted = uses.result()
        found |= _verdicts(found) | {
            "lead_round": min(lead_round, run.plan["max_rounds"]),
            "precision": length.result(),
            "offsetting_bid": bid,
            "second_opinion": opinion,
            "units": list(unit_changes(baseline, rules)),
            "rule_uses": {rule["id"]: rule["uses"] for rule in counted},
            "rules": counted,
            "arms": {arm: tally.result() for arm, tally in tallies.items()},
        }
        found["warnings"] = [*_warnings(found, arms, played, run.plan["max_rounds"]), *caveats.imprecise(length)]
        flags = {"games": played, "side": side and ours.name, "unpaired": not paired, "bid_games": bid_games}
        flags |= {"bid_to": ",".join(map(str, bid_to)) or None, "max_bid": max_bid != USUAL_MAX_BID and max_bid}
        flags |= {"lead_round": run.design.get("lead_round"), "second_bot": run.second_bot}
        return run.result(played, found | {"command_line": command_line(run.plan, rules, flags, baseline)})
