"""What reports are made of, whatever the command and whatever they are written as."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from grandfront.lab.reports.charts import Mark

Result = Mapping[str, Any]
INTERVALS = "Lines are 95% intervals."
MOST_CHANGES_SHOWN = 12


class Table(NamedTuple):
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]


class Bullets(NamedTuple):
    title: str
    rows: Sequence[str]


class Command(NamedTuple):
    """A line for a shell."""

    title: str
    line: str


Part = str | Table | Bullets | Command
Parts = Iterator[Part]
Figures = Iterator[tuple[str, str]]  # each name, and its SVG
Rows = Iterator[Sequence[object]]  # the first is the headings


def short_names(entries: Sequence[Result]) -> dict[str, Result]:
    """By id, without the source if all have the same one."""
    shared = len({entry["id"].partition(":")[0] for entry in entries}) == 1
    return {entry["id"].split(":", 1)[-1] if shared else entry["id"]: entry for entry in entries}


def games_text(count: int) -> str:
    return f"{count:,} game{'s' * (count != 1)}"


def basis(result: Result) -> str:
    if not result["bots"]:
        return f"No bots: a budget of {result['budget']} a side."
    each = " an arm" if "arms" in result else " a value" if "points" in result else ""
    size = f"{games_text(result['games'])}{each}, " if "games" in result else ""
    return f"Bot play ({', '.join(sorted(set(result['bots'].values())))}): {size}seed {result['seed']}."


def span(interval: Sequence[float] | None, form: str = "+z.1f", scale: float = 100) -> str:
    return " to ".join(f"{scale * end:{form}}" for end in interval) if interval else "unknown"


def percent(label: str, value: float, interval: Sequence[float], hollow: bool = False) -> Mark:
    return Mark(label, 100 * value, [100 * end for end in interval], hollow)


def changes(result: Result) -> Parts:
    lines = result["changes"]
    more = len(lines) - MOST_CHANGES_SHOWN
    yield Bullets("The change", [*lines[:MOST_CHANGES_SHOWN], f"and {more} more"] if more > 1 else lines)


def fine_print(result: Result) -> Parts:
    """What follows a verdict: how far it holds, and how to get it again."""
    yield Bullets("Warnings", result.get("warnings", ()))
    if result.get("command_line"):
        yield Command("The command", result["command_line"])


def offer_of_second_bot(result: Result) -> str:
    other = "general" if "greedy" in result["bots"].values() else "greedy"
    return f"To see whether another bot finds the same, add --second-bot {other}."


def agreement(opinion: Result) -> str:
    said = {"agree": "The bots agree.", "disagree": "The bots disagree."}
    return said.get(opinion["agreement"], "The games are too few to say whether the bots agree.")
