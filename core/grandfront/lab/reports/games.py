"""What any set of games is told by: their endings, lengths, incomes and purchases, in one arm or two."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from grandfront.lab.plans import BASELINE, CHANGED
from grandfront.lab.reports.charts import Mark, line_chart, row_chart
from grandfront.lab.reports.parts import INTERVALS, Figures, Parts, Result, Rows, Table, games_text, percent, span

COLUMNS = ("measure", "arm", "subject", "detail", "value", "low", "high")


def arms_of(result: Result) -> Mapping[str, Result]:
    return result.get("arms", {"": result})


def endings(result: Result) -> Parts:
    rows: list[list[object]] = []
    for arm, each in arms_of(result).items():
        ends = [(f"{side} win", count, each["win_rates"][side]) for side, count in each["wins"].items()]
        ends.append((f"unfinished after round {result['max_rounds']}", each["unfinished"], each["unfinished_rate"]))
        own = [[name, count, f"{s['rate']:.1%}", span(s["interval"], ".1%", 1)] for name, count, s in ends]
        if failed := result["games"] - sum(count for _, count, _ in ends):
            own.append(["failed", failed, f"{failed / result['games']:.1%}", ""])
        rows += [[arm, *row] if arm else row for row in own]
    headings = ["arm"] * ("arms" in result) + ["result", "games", "share", "95% interval"]
    yield Table(f"{games_text(result['games'])} between bots{' in each arm' * ('arms' in result)}", headings, rows)


def _label(name: str, arm: str) -> str:
    return f"{name}, {arm}" if arm else name


def charts(result: Result, caption: str) -> Figures:
    arms = arms_of(result)
    rates = {
        arm: {f"{side} win": rate for side, rate in each["win_rates"].items()} | {"Unfinished": each["unfinished_rate"]}
        for arm, each in arms.items()
    }
    marks = [
        percent(_label(name, arm), own[name]["rate"], own[name]["interval"], arm == BASELINE)
        for name in dict.fromkeys(name for own in rates.values() for name in own)
        for arm, own in rates.items()
        if name in own
    ]
    yield "wins", row_chart("How the games ended", "Share of games (%)", f"{caption} {INTERVALS}", marks, ".1f")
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


def row(
    measure: str, arm: object, subject: object, value: object, ends: object = None, detail: object = ""
) -> list[object]:
    return [measure, arm, subject, detail, value, *(ends if isinstance(ends, list) else (None, None))]


def measures(result: Result) -> Rows:
    yield from (row(key, "", "", result[key]) for key in ("games", "failed"))
    for arm, each in arms_of(result).items():
        for side, rate in each["win_rates"].items():
            yield row("wins", arm, side, each["wins"][side])
            yield row("win_rate", arm, side, rate["rate"], rate["interval"])
        yield row("unfinished", arm, "", each["unfinished"])
        yield row("length", arm, "", each["length"]["mean"], each["length"]["interval"])
        for power, curve in each["income"].items():
            yield from (row("income", arm, power, value, detail=round_) for round_, value in enumerate(curve, 1))
        for power, units in each["purchases"].items():
            yield from (row("purchases", arm, power, value, detail=unit) for unit, value in units.items())
