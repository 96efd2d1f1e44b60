"""Draws charts with matplotlib, as SVG text that loads nothing else and is the same on every run."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from io import StringIO
from itertools import cycle
from math import nan
from typing import TYPE_CHECKING, Any, NamedTuple

from grandfront.support.names import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LONGEST_LABEL = 44
PALE = "#a9c2d6"
COLOURS = (
    *("#2f6690", "#b5442e", "#3a8a5c", "#c98a1b", "#7a5195", "#1b9aaa"),
    *("#8a8a8a", "#c2569b", "#111111", "#9bbb2e", "#7fb8ef", "#6b4423"),
)
_STYLE: dict[str, Any] = {
    "text.parse_math": False,  # a name with dollar signs is not a formula
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "grandfront",  # ids would otherwise be random
    "font.size": 9,
    "axes.axisbelow": True,
    "grid.color": "#e3e3e3",
    **{f"axes.spines.{edge}": False for edge in ("left", "right", "top")},
    "ytick.major.size": 0,
}


class Mark(NamedTuple):
    """A row of a chart. Without an interval it is a bar. A `hollow` one is drawn lighter."""

    label: str
    value: float
    interval: Sequence[float] | None = None
    hollow: bool = False


class Curve(NamedTuple):
    values: Sequence[float]
    intervals: Sequence[Sequence[float]] = ()


def _short(label: str) -> str:
    return printable(label if len(label) <= LONGEST_LABEL else f"{label[: LONGEST_LABEL - 1]}…")


def _chart(title: str, axis: str, caption: str, inches: float, draw: Callable[["Axes"], None]) -> str:
    from matplotlib import style
    from matplotlib.figure import Figure

    title, svg = printable(title), StringIO()
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")  # the viewer draws
        figure = Figure(figsize=(8, 1.2 + inches), layout="constrained")
        figure.suptitle(title, x=0.01, ha="left", weight="bold", wrap=True)
        figure.supxlabel(printable(caption), x=0.01, ha="left", size="small", color="#666", wrap=True)
        draw(figure.add_subplot(xlabel=printable(axis)))
        metadata = dict.fromkeys(("Creator", "Date", "Format", "Type")) | {"Title": title}
        figure.savefig(svg, format="svg", metadata=metadata)
    return "<svg" + svg.getvalue().partition("<svg")[2]  # with no XML prolog, it can also stand in a page


def _legend(axes: "Axes", names: Sequence[str]) -> None:
    """For the lines that were drawn first."""
    axes.legend(axes.lines[: len(names)], map(_short, names), loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def row_chart(title: str, axis: str, caption: str, marks: Sequence[Mark], form: str, origin: float = 0) -> str:
    """A row for each mark, with its value written in the format `form`."""

    def draw(axes: "Axes") -> None:
        for row, (_, value, interval, hollow) in enumerate(marks):
            if interval is None:
                axes.barh(row, value - origin, 0.6, origin, color=PALE if hollow else COLOURS[0])
            else:
                axes.plot(interval, [row, row], color=COLOURS[0])
                axes.plot(value, row, "o", color=COLOURS[0], markerfacecolor="white" if hollow else COLOURS[0])
        axes.axvline(origin, color="#666", linewidth=0.8, zorder=1)
        axes.grid(axis="x")
        axes.set_ylim(len(marks) - 0.5, -0.5)
        axes.set_yticks(range(len(marks)), [_short(mark.label) for mark in marks])
        axes.secondary_yaxis("right").set_ticks(range(len(marks)), [f"{mark.value:{form}}" for mark in marks])

    return _chart(title, axis, caption, 0.25 * len(marks), draw)


def line_chart(
    title: str, caption: str, series: Mapping[str, Sequence[float]], dashed: Mapping[str, Sequence[float]]
) -> str:
    """A line for each series, by round. One of the same name in `dashed` shares its colour."""
    names = list({**series, **dashed})

    def draw(axes: "Axes") -> None:
        for line, curves in (("-", series), ("--", dashed)):
            for number, curve in enumerate(curves.get(name, ()) for name in names):
                colour, marker = COLOURS[number % len(COLOURS)], "o" if len(curve) == 1 else ""
                axes.plot(range(1, len(curve) + 1), curve, linestyle=line, color=colour, marker=marker)
        _legend(axes, names)
        axes.grid(axis="y")
        axes.update_datalim([(0, 0)])
        axes.locator_params("x", integer=True)

    return _chart(title, "Round", caption, max(2.6, 0.2 * len(names)), draw)


def curve_chart(
    title: str,
    axis: str,
    caption: str,
    places: Sequence[Any],
    curves: Mapping[str, Curve],
    level: float = 0,
    joined: bool = True,
) -> str:
    """Values against `places`, which are numbers or names, with a rule across at `level`."""
    named = isinstance(places[0], str)
    x = range(len(places)) if named else places
    order = sorted(range(len(x)), key=x.__getitem__)

    def draw(axes: "Axes") -> None:
        for colour, (values, intervals) in zip(cycle(COLOURS), curves.values()):
            axes.plot(
                [x[at] for at in order],
                [values[at] for at in order],
                "o-" if joined else "o",
                color=colour,
                markersize=4,
            )
            if intervals:
                axes.vlines(x, *zip(*intervals, strict=True), color=colour, linewidth=0.8)
        _legend(axes, list(curves))
        axes.axhline(level, color="#666", linewidth=0.8, zorder=1)
        axes.grid(axis="y")
        if named:
            axes.set_xticks(x, map(_short, places))
        else:
            axes.locator_params("x", integer=all(isinstance(place, int) for place in places))

    return _chart(title, axis, caption, max(2.6, 0.2 * len(curves)), draw)


def heat_map(
    title: str,
    axis: str,
    caption: str,
    rows: Sequence[str],
    columns: Sequence[str],
    shares: Sequence[Sequence[float | None]],
) -> str:
    """Percentages, from red through white at 50 to blue. Each is written in its cell too."""

    def draw(axes: "Axes") -> None:
        cells = [[nan if value is None else value for value in row] for row in shares]
        axes.pcolor(cells, cmap="RdBu", vmin=-15, vmax=115, edgecolors="white")
        for y, row in enumerate(shares):
            for x, value in ((x, value) for x, value in enumerate(row) if value is not None):
                colour = "white" if abs(value - 50) > 38 else "black"
                axes.text(x + 0.5, y + 0.5, f"{value:.0f}", ha="center", va="center", color=colour)
        axes.set_xticks([x + 0.5 for x in range(len(columns))], map(_short, columns), rotation=30, ha="right")
        axes.set_yticks([y + 0.5 for y in range(len(rows))], map(_short, rows))
        axes.invert_yaxis()

    return _chart(title, axis, caption, 0.6 + 0.35 * len(rows), draw)
