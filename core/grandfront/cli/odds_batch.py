"""`odds --batch`: a CSV file of battles."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, NamedTuple

from grandfront import GrandfrontError, Odds, Rules
from grandfront.cli.tables import print_table
from grandfront.play.odds import calls
from grandfront.rules.files import read_text
from grandfront.rules.names import Names, brief
from grandfront.rules.odds.keywords import KEYWORDS, SWITCHES

_COLUMNS = Names("column", {key: key for key in ("name", "attack", "defend", *sorted(KEYWORDS - {"threads"}))})
_TRUTHS = dict.fromkeys(("true", "yes", "y", "on", "x", "1"), True) | dict.fromkeys(
    ("false", "no", "n", "off", "0"), False
)


class Row(NamedTuple):
    line: int
    name: str
    battle: dict[str, Any]


def _records(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each record that has any text, with the number of its last line."""
    text = re.sub(r"\A\s*\"?sep=.\"?(?=[\r\n])", "", text.replace("\u00a0", " "))  # a hint that Excel writes
    heading = next((line for line in text.splitlines() if any(map(str.isalpha, line))), "")
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=max(",;\t", key=heading.count), skipinitialspace=True)
    try:
        for record in reader:
            if any(cell.strip() for cell in record):
                yield reader.line_num, [cell.strip() for cell in record]
    except csv.Error as failure:
        raise GrandfrontError(f"line {reader.line_num}: {failure}") from None


def _value(column: str, cell: str) -> Any:
    if column in SWITCHES:
        if cell.casefold() not in _TRUTHS:
            raise GrandfrontError(f"{column} must be true or false, not {brief(cell)}")
        return _TRUTHS[cell.casefold()]
    return cell.split("|") if column == "waves" else cell


def _read_heading(heading: list[str]) -> list[str]:
    columns = [name and _COLUMNS(name) for name in heading]
    for column in ("attack", "defend", *filter(None, columns)):
        if columns.count(column) != 1:
            raise GrandfrontError(f"the heading must name the column {column} once, not {columns.count(column)} times")
    return columns


def _read_row(line: int, columns: list[str], record: list[str]) -> Row:
    cells = dict(zip(columns, record, strict=False))
    if any(record[len(columns) :]) or any(cell for column, cell in zip(columns, record, strict=False) if not column):
        raise GrandfrontError('a cell has no heading; put an army with commas in quotes, as "3 inf, 1 tank"')
    if "attack" not in cells or "defend" not in cells:
        raise GrandfrontError(f"it has {len(record)} of the {len(columns)} columns")
    name = cells.pop("name", "")
    battle = {key: _value(key, cell) for key, cell in cells.items() if cell or key in ("attack", "defend")}
    return Row(line, name, battle)


def read_battles(file: str) -> list[Row]:
    text, rows, columns = read_text(file, GrandfrontError), list[Row](), None
    try:
        for line, record in _records(text):
            try:
                if columns is None:
                    columns = _read_heading(record)
                else:
                    rows.append(_read_row(line, columns, record))
            except GrandfrontError as failure:
                raise GrandfrontError(f"line {line}: {failure}") from None
            if len(rows) > calls.MOST_BATTLES:
                raise GrandfrontError(f"a batch may hold at most {calls.MOST_BATTLES:,} battles")
        if not rows:
            raise GrandfrontError("it lists no battle; write a heading, attack,defend, and then a line for each")
    except GrandfrontError as failure:
        raise GrandfrontError(f"{file}: {failure}") from None
    return rows


def _line(row: Row, odds: Odds) -> list[str]:
    chances = (f"{chance:.2%}" for chance in (odds.attacker_wins, odds.captures, odds.defender_wins))
    how = "exact" if odds.interval is None else f"sampled, {odds.interval[0]:.1%} to {odds.interval[1]:.1%}"
    armies = (" ".join(row.battle[role].split()) for role in ("attack", "defend"))
    return [row.name or str(row.line), *armies, *chances, f"{odds.swing:+z.2f}", f"{odds.rounds:.2f}", how]


def run_batch(rules: Rules, file: str, keywords: dict[str, Any], as_json: bool) -> dict[str, Any]:
    rows = read_battles(file)
    battles = [row.battle for row in rows]
    results = calls.batch(rules._set_up, battles, keywords, lambda index: f"{file}: line {rows[index].line}")
    if not as_json:
        headings = ["battle", "attack", "defend", "wins", "captures", "loses", "swing", "rounds", "method"]
        print_table("Odds for the attacker", headings, map(_line, rows, results))
        return {}
    return {
        "battles": [
            {"name": row.name, "attack": row.battle["attack"], "defend": row.battle["defend"], **asdict(odds)}
            for row, odds in zip(rows, results, strict=True)
        ]
    }
