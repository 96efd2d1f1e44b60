"""`odds --batch`: a CSV file of battles."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from grandfront import GrandfrontError, Odds, Rules
from grandfront.odds import api
from grandfront.odds.options import KEYWORDS, SWITCHES
from grandfront.odds.result import document
from grandfront.support.files import read_text
from grandfront.support.names import Names, brief, fold

DELIMITERS = ",;\t"
MOST_TITLE_LINES = 20
WIDEST_COLUMN = 60  # a longer cell pushes the rest of its own row along

_COLUMNS = Names(
    "column",
    {key: key for key in ("name", "notes", "attack", "defend", *sorted(KEYWORDS - {"threads"}))},
    [("remarks", "notes"), ("comments", "notes")],
)
_COUNTS = frozenset({"retreat_after", "retreat_below", "trials", "seed"})
_TRUTHS = dict.fromkeys(("true", "yes", "y", "on", "x", "1"), True) | dict.fromkeys(
    ("false", "no", "n", "off", "0"), False
)


class Row(NamedTuple):
    line: int
    name: str
    battle: dict[str, Any]


def _find_heading(lines: list[str]) -> tuple[int, str]:
    """Its index and its delimiter. Above it may be a title, or the "sep=" line that Excel writes."""
    top = [(index, line) for index, line in enumerate(lines) if any(map(str.isalpha, line))][:MOST_TITLE_LINES]
    for index, line in top:
        for delimiter in DELIMITERS:
            if {"attack", "defend"} <= set(map(fold, line.split(delimiter))):
                return index, delimiter
    index, line = next((each for each in top if fold(each[1]) != "sep"), (0, ""))
    return index, max(DELIMITERS, key=line.count)


def _records(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each record that has any text, from the heading on, with the number of its first line."""
    lines = io.StringIO(text.replace("\u00a0", " "), newline="").readlines()
    above, delimiter = _find_heading(lines)
    reader, read = csv.reader([*lines[above:], "\n"], delimiter=delimiter, skipinitialspace=True), above
    try:
        for record in reader:
            if record and above + reader.line_num > len(lines):  # it has swallowed the empty line that was added
                raise csv.Error("a quote is never closed")
            if any(cell.strip() for cell in record):
                yield read + 1, [cell.strip() for cell in record]
            read = above + reader.line_num
    except csv.Error as failure:
        raise GrandfrontError(f"line {read + 1}: {failure}") from None


def _value(column: str, cell: str) -> Any:
    if column in _COUNTS or column in SWITCHES:
        cell = re.sub(r"(?<=\d)[.,]00?$", "", cell)  # a column of numbers with gaps is often saved as 1.0
    if column in SWITCHES:
        if cell.casefold() not in _TRUTHS:
            raise GrandfrontError(f"{column} must be true or false, not {brief(cell)}")
        return _TRUTHS[cell.casefold()]
    return cell.split("|") if column == "waves" else cell


def _read_heading(heading: list[str]) -> list[str]:
    try:
        columns = [name and _COLUMNS(name) for name in heading]
    except GrandfrontError as failure:
        raise GrandfrontError(f"{failure} The columns are attack, defend, name, notes and the flags of odds.") from None
    for column in ("attack", "defend", *filter(None, columns)):
        if column not in columns:
            raise GrandfrontError(f"the heading has no column {column}, for the {column}ing army")
        if columns.count(column) > 1:
            raise GrandfrontError(f"the heading names the column {column} more than once")
    return columns


def _read_row(line: int, columns: list[str], record: list[str]) -> Row:
    cells = dict(zip(columns, record, strict=False))
    if any(record[len(columns) :]) or any(cell for column, cell in zip(columns, record, strict=False) if not column):
        raise GrandfrontError('a cell has no heading; put an army with commas in quotes, as "3 inf, 1 tank"')
    if "attack" not in cells or "defend" not in cells:
        raise GrandfrontError(f"it has {len(record)} of the {len(columns)} columns")
    name = cells.pop("name", "")
    cells.pop("notes", None)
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
            if len(rows) > api.MOST_BATTLES:
                raise GrandfrontError(f"a batch may hold at most {api.MOST_BATTLES:,} battles")
        if not rows:
            raise GrandfrontError("it lists no battle; write a heading, attack,defend, and then a line for each")
    except GrandfrontError as failure:
        raise GrandfrontError(f"{file}: {failure}") from None
    return rows


def _line(row: Row, shared: Mapping[str, Any], odds: Odds) -> list[str]:
    waves = row.battle.get("waves") or [wave["attack"] for wave in shared.get("waves", ())]
    own = (
        key if value is True else f"no {key}" if value is False else f"{key}={value}"
        for key, value in row.battle.items()
        if key not in ("attack", "defend", "waves")
    )
    how = "exact" if odds.interval is None else f"sampled: wins {odds.interval[0]:.1%} to {odds.interval[1]:.1%}"
    cells = [row.name or f"line {row.line}", ", then ".join([row.battle["attack"], *waves]), row.battle["defend"]]
    cells += [f"{chance:.2%}" for chance in (odds.attacker_wins, odds.captures, odds.defender_wins)]
    cells += [f"{odds.swing:+z.2f}", f"{odds.rounds:.2f}", how, "; ".join(own)]
    return [" ".join(cell.split()) for cell in cells]


def _print_table(lines: list[list[str]]) -> None:
    """Rich takes far longer to lay out a long table than the battles take to solve."""
    headings = ["battle", "attack", "defend", "wins", "captures", "loses", "swing", "rounds", "method"]
    headings.append("with" * any(line[-1] for line in lines))
    widths = [min(WIDEST_COLUMN, max(map(len, column))) for column in zip(headings, *lines, strict=True)]
    shape = "  ".join(f"{{:{align}{width or ''}}}" for align, width in zip("<<<>>>>><<", widths, strict=True))
    print("Odds for the attacker")
    for line in (headings, *lines):
        print(shape.format(*line).rstrip())


def _print_json(rows: list[Row], results: list[Odds]) -> None:
    """A battle to a line. Each result is let go once it is printed, since spelt out they could fill the memory."""
    results.reverse()
    print('{"battles": [')
    for row in rows:
        battle = {"name": row.name, "attack": row.battle["attack"], "defend": row.battle["defend"]}
        print(f"  {json.dumps(battle | document(results.pop()))}{',' * bool(results)}")
    print("]}")


def run_batch(rules: Rules, file: str, keywords: dict[str, Any], as_json: bool) -> None:
    rows = read_battles(file)
    battles = [row.battle for row in rows]
    results = api.batch(rules._set_up, battles, keywords, lambda index: f"{file}: line {rows[index].line}")
    if as_json:
        _print_json(rows, results)
    else:
        _print_table([_line(row, keywords, odds) for row, odds in zip(rows, results, strict=True)])
