from grandfront.lab.caveats import never_used, undecided
from grandfront.lab.plans import ONLY_ARM
from grandfront.lab.reports.charts import row_chart
from grandfront.lab.reports.games import endings
from grandfront.lab.reports.parts import (
    INTERVALS,
    Figures,
    Parts,
    Result,
    Rows,
    Table,
    fine_print,
    percent,
    short_names,
    span,
)


def title(result: Result) -> str:
    return f"A ranking of the {result['by']} of {result['rulesets'][ONLY_ARM]}"


def _worth(entry: Result, form: str) -> tuple[str, str]:
    """The worth and its interval. A figure that the games cannot part from the others' is an artefact of the fit."""
    known = entry["interval"] != [-1, 1]
    return (f"{100 * entry['worth']:+z.1f}", span(entry["interval"], form)) if known else ("unknown", "")


def _worth_to_side(entry: Result | None) -> str:
    worth, ends = _worth(entry, "+z.0f") if entry else ("", "")
    return f"{worth} ({ends})" if ends else worth


def summary(result: Result) -> Parts:
    if result["failed"] == result["games"]:
        yield "Every game failed, so there is nothing to rank."
        yield from endings(result)
        return
    yield from undecided([result], result["max_rounds"])
    entries, chance = short_names(result["ranking"]), result["homogeneity"]["p_value"]
    if chance is not None:
        p = "p < 0.0001" if chance < 0.0001 else f"p = {chance:.2g}"
        answer = "No: they differ by more than luck" if result["homogeneity"]["differ"] else "No difference is shown"
        doubt = " That does not prove them equal; the intervals say how far apart they could be."
        yield f"Are they equal in value? {answer} ({p})." + doubt * (not result["homogeneity"]["differ"])
    if unknown := [name for name, entry in entries.items() if entry["interval"] == [-1, 1]]:
        yield f"These games are too few, or too much alike, to give a worth for: {', '.join(unknown)}."
    yield from never_used([name for name, entry in entries.items() if not entry["uses"]])
    yield from fine_print(result)
    sides = list(result["ranking"][0].get("by_side", ()))
    rows = [
        [
            name,
            *_worth(entry, "+z.1f"),
            *(_worth_to_side(entry["by_side"][side]) for side in sides),
            f"{entry['uses']:,}",
            f"{entry['games_used']:,} of {entry['games']:,}",
        ]
        for name, entry in entries.items()
    ]
    whose = "its holder" if result["by"] == "techs" else f"the {result['side']}"
    headings = [result["by"][:-1], "worth", "95% interval", *(f"to the {n}" for n in sides), "uses", "games with a use"]
    yield Table(f"Worth to {whose}, in percentage points of win rate", headings, rows)
    yield from endings(result)


def figures(result: Result, caption: str) -> Figures:
    entries = short_names(result["ranking"])
    marks = [percent(name, each["worth"], each["interval"], not each["uses"]) for name, each in entries.items()]
    whose = "its holder" if result["by"] == "techs" else f"the {result['side']}"
    caption += f" {INTERVALS}" + " A hollow one never came into play." * any(mark.hollow for mark in marks)
    title = f"The worth of each {result['by'][:-1]} to {whose}"
    yield "ranking", row_chart(title, "Percentage points of win rate", caption, marks, "+z.1f")


def rows(result: Result) -> Rows:
    yield "id", "worth", "low", "high", "uses", "games", "games_used"
    for each in result["ranking"]:
        yield each["id"], each["worth"], *each["interval"], each["uses"], each["games"], each["games_used"]
