"""Chooses the charts for each kind of result, and their data."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from grandfront.lab.pairs import A
from grandfront.lab.plans import BASELINE, CHANGED
from grandfront.lab.reports.charts import Mark, line_chart, row_chart
from grandfront.lab.reports.summary import Result, arms_of, basis, parts_of_match, short_names
from grandfront.lab.stats import share

Figures = Iterator[tuple[str, str]]
_INTERVALS = "Lines are 95% intervals."


def _percent(label: str, value: float, interval: Sequence[float], hollow: bool = False) -> Mark:
    return Mark(label, 100 * value, [100 * end for end in interval], hollow)


def _label(name: str, arm: str) -> str:
    return f"{name}, {arm}" if arm else name


def _games(result: Result, caption: str) -> Figures:
    arms = arms_of(result)
    rates = {
        arm: {f"{side} win": rate for side, rate in each["win_rates"].items()} | {"Unfinished": each["unfinished_rate"]}
        for arm, each in arms.items()
    }
    marks = [
        _percent(_label(name, arm), own[name]["rate"], own[name]["interval"], arm == BASELINE)
        for name in dict.fromkeys(name for own in rates.values() for name in own)
        for arm, own in rates.items()
        if name in own
    ]
    yield "wins", row_chart("How the games ended", "Share of games (%)", f"{caption} {_INTERVALS}", marks, ".1f")
    main, other = arms.get(CHANGED) or arms[""], arms.get(BASELINE)
    lines = caption + " Dashed lines are the baseline." * bool(other)

    def going(each: Mapping[str, Any]) -> dict[str, list[float]]:
        reaching = each["length"]["games_reaching"]
        return {"Games": [100 * count / reaching[0] for count in reaching]}

    if main["rounds_total"]:
        yield "length", line_chart("Games that reach each round (%)", lines, going(main), going(other) if other else {})
    if main["income"]:
        title = "Mean income, in the games that reach each round"
        yield "income", line_chart(title, lines, main["income"], other["income"] if other else {})
    bought = {arm: sum(map(Counter[str], each["purchases"].values()), Counter[str]()) for arm, each in arms.items()}
    units = [unit for unit, _ in sum(bought.values(), Counter[str]()).most_common()]
    if marks := [
        Mark(_label(unit, arm), own[unit], None, arm == BASELINE) for unit in units for arm, own in bought.items()
    ]:
        yield "purchases", row_chart("Purchases of all powers", "Units in a game", caption, marks, ".1f")


def _comparison(result: Result, caption: str) -> Figures:
    side, unfinished, bid = result["side"], result["unfinished_change"], result["offsetting_bid"]
    marks = [
        _percent(f"{side} win", result["difference"], result["interval"]),
        _percent("Unfinished", unfinished["mean"], unfinished["interval"]),
    ]
    axis = "Changed less baseline, in percentage points"
    yield "difference", row_chart("What the change does", axis, f"{caption} {_INTERVALS}", marks, "+z.1f")
    if bid["tried"]:
        games, wins = Counter[int](), Counter[int]()
        for trial in bid["tried"]:
            games[trial["bid"]] += trial["games"]
            wins[trial["bid"]] += trial["wins"]
        rates = {arm.capitalize(): each["win_rates"][side] for arm, each in result["arms"].items()}
        rates |= {f"Changed, {bid['power']} +{amount}": share(wins[amount], games[amount]) for amount in sorted(games)}
        marks = [_percent(name, each["rate"], each["interval"], name == "Baseline") for name, each in rates.items()]
        yield "bids", row_chart("Bids against the change", f"{side} win (%)", f"{caption} {_INTERVALS}", marks, ".1f")
    if marks := [Mark(name, rule["games"]) for name, rule in short_names(result["rules"]).items()]:
        axis = f"Games in which it came into play, of {result['pairs']['counted']:,}"
        yield "uses", row_chart("The rules that differ", axis, caption, marks, ",")


def _ranking(result: Result, caption: str) -> Figures:
    entries = short_names(result["ranking"])
    marks = [_percent(name, each["worth"], each["interval"], not each["uses"]) for name, each in entries.items()]
    whose = "its holder" if result["by"] == "techs" else f"the {result['side']}"
    caption += f" {_INTERVALS}" + " A hollow one never came into play." * any(mark.hollow for mark in marks)
    title = f"The worth of each {result['by'][:-1]} to {whose}"
    yield "ranking", row_chart(title, "Percentage points of win rate", caption, marks, "+z.1f")


def _match(result: Result, caption: str) -> Figures:
    if result["pairs"]["counted"]:
        parts = parts_of_match(result).items()
        marks = [_percent(f"Score, {name}", own["score"], own["interval"], own is not result) for name, own in parts]
        for key, label in (("production", "Production"), ("unit_value", "Unit value")):
            marks += [
                _percent(f"{label}, {name}", own[key]["mean"], own[key]["interval"], own is not result)
                for name, own in parts
            ]
        title = f"The shares of {result['bots'][A]}"
        yield "score", row_chart(title, "Share (%)", f"{caption} {_INTERVALS}", marks, ".1f", origin=50)


def _costs(result: Result, caption: str) -> Figures:
    for work, prefix in (("play", ""), ("odds", "odds_")):
        timed = [(name, e[f"{prefix}ratio"], e[f"{prefix}noise"]) for name, e in short_names(result["rules"]).items()]
        if marks := [Mark(name, r, (r / (1 + noise), r * (1 + noise))) for name, r, noise in timed if r]:
            axis, said = "Time with the rule, over time without it", f"{caption} Lines show the noise."
            yield work, row_chart(f"What each rule costs in {work}", axis, said, marks, ".2f", origin=1)


def figures_of(result: Result) -> dict[str, str]:
    """SVG documents by name."""
    makers = {
        "simulate": [_games],
        "compare": [_comparison, _games],
        "rank": [_ranking],
        "match": [_match],
        "bench": [_costs],
    }
    return dict(figure for make in makers[result["command"]] for figure in make(result, basis(result)))
