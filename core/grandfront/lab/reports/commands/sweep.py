from grandfront.lab.caveats import FEW_BOUGHT
from grandfront.lab.plans import option_text
from grandfront.lab.reports.charts import Curve, curve_chart
from grandfront.lab.reports.games import COLUMNS, row
from grandfront.lab.reports.parts import INTERVALS, Figures, Parts, Result, Rows, Table, changes, fine_print, span
from grandfront.lab.stats import sign_of


def title(result: Result) -> str:
    return f"{result['key']} at each of {', '.join(result['rulesets'])}, in {result['base']}"


def _verdict(result: Result) -> Parts:
    names, ends, side = list(result["rulesets"]), result["first_to_last"], result["side"]
    if len(names) > 1 and ends["pairs"]["counted"]:
        lead = ends["lead_change"]
        clear = [name for name, each in (("win rate", ends), ("lead", lead)) if sign_of(each["interval"])]
        yield (
            f"From {names[0]} to {names[-1]}, the win rate of the {side} changes by {100 * ends['difference']:+z.1f} "
            f"points (95% interval {span(ends['interval'])}), and their lead in production and units after round "
            f"{result['lead_round']} by {lead['mean']:+z.0f} ({span(lead['interval'], '+z.0f', 1)}). "
            + (f"The change in the {' and in the '.join(clear)} is clear." if clear else "Neither is a clear change.")
        )
    points = dict(zip(names, result["points"], strict=True))
    if decided := {name: each["of_decided"]["interval"] for name, each in points.items() if any(each["wins"].values())}:
        even = [name for name, (low, high) in decided.items() if low <= 0.5 <= high]
        judged = "any of these values" if len(decided) == len(points) else ", ".join(decided)
        yield f"The sides may be even at {', '.join(even)}." if even else f"The sides are not even at {judged}."
    for unit in result["units"]:
        bought = [name for name, each in points.items() if each["bought"].get(unit, 0) >= FEW_BOUGHT]
        if 0 < len(bought) < len(names):
            yield f"The bots buy at least one {unit} in a game at {', '.join(bought)}, and hardly any otherwise."


def _units(result: Result) -> list[str]:
    """Those that were ever bought, and first those that change."""
    bought = [unit for unit in result["points"][0]["bought"] if any(each["bought"][unit] for each in result["points"])]
    return list(dict.fromkeys([*(unit for unit in result["units"] if unit in result["points"][0]["bought"]), *bought]))


def summary(result: Result) -> Parts:
    names, points = list(result["rulesets"]), result["points"]
    yield from changes(result)
    yield from _verdict(result)
    yield from fine_print(result)
    for unit in result["units"]:
        powers = dict.fromkeys(power for each in points for power, own in each["purchases"].items() if unit in own)
        lines = [
            [power, *(f"{each['purchases'].get(power, {}).get(unit, 0):.1f}" for each in points)] for power in powers
        ]
        yield Table(f"{unit} bought in a game", ["power", *names], lines)
    lines = []
    for name, each in zip(names, points, strict=True):
        wins = f"{each['win_rate']:.1%}", span(each["interval"], ".1%", 1), str(each["unfinished"])
        lines.append([name, *wins, f"{each['lead']['mean'] or 0:+z.0f}", span(each["lead"]["interval"], "+z.0f", 1)])
    headings = ["value", f"{result['side']} win", "95% interval", "unfinished", "their lead", "95% interval"]
    yield Table("Results at each value", headings, lines)
    lines = [[unit, *(f"{each['bought'][unit]:.1f}" for each in points)] for unit in _units(result)]
    yield Table("Purchases of all powers in a game", ["unit", *names], lines)


def figures(result: Result, caption: str) -> Figures:
    points, side, key, said = result["points"], result["side"], result["key"], f"{caption} {INTERVALS}"
    values = [each["value"] for each in points]
    if not all(type(value) in (int, float) for value in values):
        values = list(map(option_text, values))
    wins = Curve(
        [100 * each["win_rate"] for each in points], [[100 * end for end in each["interval"]] for each in points]
    )
    yield "wins", curve_chart(f"Games that the {side} won (%)", key, said, values, {side: wins}, level=50)
    bought = {unit: Curve([each["bought"][unit] for each in points]) for unit in _units(result)}
    if changed := {unit: curve for unit, curve in bought.items() if unit in result["units"]}:
        yield "demand", curve_chart("Changed units bought in a game", key, caption, values, changed)
    if bought:
        yield "purchases", curve_chart("Purchases of all powers in a game", key, caption, values, bought)
    if all(each["lead"]["interval"] for each in points):
        lead = Curve([each["lead"]["mean"] for each in points], [each["lead"]["interval"] for each in points])
        yield (
            "lead",
            curve_chart(f"The lead of the {side} after round {result['lead_round']}", key, said, values, {side: lead}),
        )


def rows(result: Result) -> Rows:
    yield COLUMNS
    for each in result["points"]:
        yield row("win_rate", each["value"], result["side"], each["win_rate"], each["interval"])
        yield row("lead", each["value"], result["side"], each["lead"]["mean"], each["lead"]["interval"])
        yield row("unfinished", each["value"], "", each["unfinished"])
        yield from (row("bought", each["value"], unit, count) for unit, count in each["bought"].items())
