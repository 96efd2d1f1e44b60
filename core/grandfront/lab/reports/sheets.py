"""Results as CSV."""

import csv
import io
from collections.abc import Iterable

from grandfront.lab.reports.commands import telling
from grandfront.lab.reports.parts import Result, basis
from grandfront.lab.runner import Record

GAME_COLUMNS = ("arm", "seed", "winner", "leader", "rounds", "failure", "basis")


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


def sheet_of(result: Result) -> str:
    headings, *rows = telling(result).rows(result)
    return "".join([line_of([*headings, "basis"]), *(line_of([*row, basis(result)]) for row in rows)])
