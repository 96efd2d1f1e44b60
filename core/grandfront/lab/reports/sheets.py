"""Results as CSV."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from grandfront.lab.reports.summary import Result, arms_of, basis, parts_of_match
from grandfront.lab.runner import Record

Rows = Iterator[Sequence[object]]
GAME_COLUMNS = ("arm", "seed", "winner", "leader", "rounds", "failure", "basis")
_MEASURE_COLUMNS = ("measure", "arm", "subject", "detail", "value", "low", "high")


def _inert(cell: object) -> object:
    """A spreadsheet would run text that begins like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip()[:1] in ("=", "+", "-", "@") else cell


def line_of(cells: Iterable[object]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(map(_inert, cells))
    return text.getvalue()


def game_line(record: Record) -> str:
    failure = record.get("failure", {}).get("message")
    return line_of([*map(record.get, GAME_COLUMNS[:-2]), failure, "Bot play"])


def _measures(result: Result) -> Rows:
    def row(
        measure: str, arm: str, subject: object, value: object, span: object = None, detail: object = ""
    ) -> list[object]:
        return [measure, arm, subject, detail, value, *(span if isinstance(span, list) else (None, None))]

    yield _MEASURE_COLUMNS
    if result["command"] == "compare":
        bid = result["offsetting_bid"]
        yield row("difference", "", result["side"], result["difference"], result["interval"])
        yield row("offsetting_bid", "", bid["power"], bid["amount"], bid["interval"], bid["status"])
        for key in ("unfinished_change", "length_change"):
            yield row(key, "", "", result[key]["mean"], result[key]["interval"])
        yield from (row("rule_uses", rule["arm"], rule["id"], rule["uses"]) for rule in result["rules"])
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


def _ranking(result: Result) -> Rows:
    yield "id", "worth", "low", "high", "uses", "games", "games_used"
    for each in result["ranking"]:
        yield each["id"], each["worth"], *each["interval"], each["uses"], each["games"], each["games_used"]


def _match(result: Result) -> Rows:
    yield "measure", "playing", "value", "low", "high"
    for name, part in parts_of_match(result).items():
        yield "score", name, part["score"], *part["interval"]
        yield from ((key, name, part[key]["mean"], *part[key]["interval"]) for key in ("production", "unit_value"))
        yield from ((key, name, part[key], None, None) for key in ("wins", "losses", "unfinished"))
    yield from ((key, "", result[key], None, None) for key in ("games", "failed"))


def _costs(result: Result) -> Rows:
    yield (keys := ("id", "ratio", "noise", "seconds", "odds_ratio", "odds_noise", "odds_seconds", "orders", "uses"))
    yield from ([each[key] for key in keys] for each in result["rules"])


def sheet_of(result: Result) -> str:
    headings, *rows = {"rank": _ranking, "match": _match, "bench": _costs}.get(result["command"], _measures)(result)
    return "".join([line_of([*headings, "basis"]), *(line_of([*row, basis(result)]) for row in rows)])
