from collections import Counter

from grandfront.lab.plans import BASELINE, CHANGED
from grandfront.lab.reports.charts import Mark, row_chart
from grandfront.lab.reports.games import COLUMNS, charts, endings, measures, row
from grandfront.lab.reports.parts import (
    INTERVALS,
    Figures,
    Parts,
    Result,
    Rows,
    Table,
    agreement,
    changes,
    fine_print,
    offer_of_second_bot,
    percent,
    short_names,
    span,
)
from grandfront.lab.stats import share

_VERDICTS = {"gain": "That is a clear gain.", "loss": "That is a clear loss."}


def title(result: Result) -> str:
    return f"{result['rulesets'][CHANGED]}, against {result['rulesets'][BASELINE]}"


def _bid(bid: Result) -> str:
    (low, high), status = bid["interval"], bid["status"]
    taker = bid["power"] if bid["power"] != bid["side"] else f"the {bid['side']}"
    played = f"{sum(trial['games'] for trial in bid['tried']):,} further games"
    if not bid["tried"]:
        return {
            "no bids": "These rules have no bids, so none is given.",
            "not measured": "No bid was measured.",
            "cannot tell": "No bid is given, since the games show no clear change in the win rate to offset.",
            "measured": "No bid is needed to offset the change.",
        }[status]
    if status == "measured":
        interval = f"95% interval {low} to {high}, from {played}"
        return f"A bid of {bid['amount']} for {taker} would offset the change ({interval})."
    if status == "more than":
        return f"The bid that would offset the change is more than {low} for {taker}; {played} set no upper bound."
    if high is not None:
        return f"The bid that would offset the change is less than {high} for {taker}; {played} set no lower bound."
    return f"Cannot tell what bid would offset the change: {played} set no bounds."


def _lead(result: Result) -> Parts:
    lead, predicts = result["lead_change"], result["lead_predicts"]
    if lead["interval"]:
        yield (
            f"Their lead in production and units after round {result['lead_round']} changes by {lead['mean']:+z.0f} "
            f"({span(lead['interval'], '+z.0f', 1)}). {_VERDICTS.get(result['verdict']['lead'], 'That is not clear.')}"
        )
    if predicts and (change := predicts["win_rate_change"]):
        yield (
            f"That lead tells a win from any other game {predicts['accuracy']:.0%} of the time. Going by it, "
            f"the win rate changes by {100 * change['mean']:+z.1f} points ({span(change['interval'])})."
        )


def _more_games(result: Result) -> Parts:
    unclear = [key for key, verdict in result["verdict"].items() if verdict not in _VERDICTS]
    needed = [
        f"in the {key.replace('_', ' ')} after about {count:,} more game{'s' * (count > 1)}"
        for key in unclear
        if (count := result["more_games"][key])
    ]
    if needed:
        yield f"If the change is as large as it looks, it would show {', and '.join(needed)}."
    elif "win_rate" in unclear and result["rules"]:
        yield "The win rates are too close to say how many more games would tell them apart."


def _verdict(result: Result) -> Parts:
    verdict = _VERDICTS.get(result["verdict"]["win_rate"], "The games show no clear change.")
    yield (
        f"The win rate of the {result['side']} changes by {100 * result['difference']:+z.1f} points "
        f"(95% interval {span(result['interval'])}). {verdict if result['rules'] else 'No rule differs.'}"
    )
    yield from _lead(result)
    yield from _more_games(result)
    yield _bid(result["offsetting_bid"])
    if opinion := result["second_opinion"]:
        yield (
            f"With {opinion['bot']}, the win rate changes by {100 * opinion['difference']:+z.1f} points "
            f"({span(opinion['interval'])}), and the lead by {opinion['lead_change']['mean'] or 0:+z.0f} "
            f"({span(opinion['lead_change']['interval'], '+z.0f', 1)}). {agreement(opinion)}"
        )
    elif _VERDICTS.keys() & result["verdict"].values():
        yield offer_of_second_bot(result)


def _changed_units(result: Result) -> Table:
    arms = [arm["purchases"] for arm in result["arms"].values()]
    powers, lines = dict.fromkeys(power for arm in arms for power in arm), []
    for unit in result["units"]:
        counts = {power: [arm.get(power, {}).get(unit, 0) for arm in arms] for power in powers}
        counts = {power: own for power, own in counts.items() if any(own)}
        counts["all"] = [sum(own[at] for own in counts.values()) for at in range(len(arms))]
        lines += [[unit, power, *(f"{count:.1f}" for count in own)] for power, own in counts.items()]
    return Table("Changed units bought in a game", ["unit", "power", *result["arms"]], lines)


def summary(result: Result) -> Parts:
    pairs = result["pairs"]
    yield from changes(result)
    if not pairs["counted"]:
        yield "Every pair had a game that failed, so there is nothing to compare."
        yield from endings(result)
        return
    yield from _verdict(result)
    yield from fine_print(result)
    yield _changed_units(result)
    yield from endings(result)
    yield (
        f"Of {pairs['counted']:,} pairs, {pairs['diverged']:,} ended in different positions. "
        f"The {result['side']} gained a win in {pairs['gained']:,} and lost one in {pairs['lost']:,}."
    )
    if (length := result["length_change"])["mean"] is not None:
        unfinished = result["unfinished_change"]
        yield (
            f"The share unfinished changes by {100 * unfinished['mean']:+z.1f} points "
            f"({span(unfinished['interval'])}), "
            f"and the length by {length['mean']:+z.1f} rounds ({span(length['interval'], scale=1)})."
        )
    lines = [
        [rule["id"], rule["arm"], *(f"{rule.get(key, 0):,}" for key in ("uses", "prevented", "games"))]
        for rule in result["rules"]
    ]
    headings = ["rule", "counted in", "uses", "of them, purchases prevented", "games with a use"]
    yield Table("The rules that differ", headings, lines)


def figures(result: Result, caption: str) -> Figures:
    side, unfinished, bid = result["side"], result["unfinished_change"], result["offsetting_bid"]
    by_lead = (result["lead_predicts"] or {}).get("win_rate_change")
    marks = [
        percent(f"{side} win", result["difference"], result["interval"]),
        *([percent(f"{side} win, going by the lead", by_lead["mean"], by_lead["interval"])] if by_lead else []),
        percent("Unfinished", unfinished["mean"], unfinished["interval"]),
    ]
    axis = "Changed less baseline, in percentage points"
    yield "difference", row_chart("What the change does", axis, f"{caption} {INTERVALS}", marks, "+z.1f")
    if bid["tried"]:
        games, wins = Counter[int](), Counter[int]()
        for trial in bid["tried"]:
            games[trial["bid"]] += trial["games"]
            wins[trial["bid"]] += trial["wins"]
        rates = {arm.capitalize(): each["win_rates"][side] for arm, each in result["arms"].items()}
        rates |= {f"Changed, {bid['power']} +{amount}": share(wins[amount], games[amount]) for amount in sorted(games)}
        marks = [percent(name, each["rate"], each["interval"], name == "Baseline") for name, each in rates.items()]
        yield "bids", row_chart("Bids against the change", f"{side} win (%)", f"{caption} {INTERVALS}", marks, ".1f")
    if marks := [Mark(name, rule["games"]) for name, rule in short_names(result["rules"]).items()]:
        axis = f"Games in which it came into play, of {result['pairs']['counted']:,}"
        yield "uses", row_chart("The rules that differ", axis, caption, marks, ",")
    yield from charts(result, caption)


def rows(result: Result) -> Rows:
    bid = result["offsetting_bid"]
    yield COLUMNS
    yield row("difference", "", result["side"], result["difference"], result["interval"])
    yield row("offsetting_bid", "", bid["power"], bid["amount"], bid["interval"], bid["status"])
    for key in ("lead_change", "unfinished_change", "length_change"):
        yield row(key, "", "", result[key]["mean"], result[key]["interval"])
    yield from (row("rule_uses", rule["arm"], rule["id"], rule["uses"]) for rule in result["rules"])
    yield from measures(result)
