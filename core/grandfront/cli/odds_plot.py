"""Draws odds to a file."""

from collections.abc import Callable, Mapping
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from grandfront import GrandfrontError, Odds
from grandfront.cli.odds_text import FAINT, distributions, method, outcomes
from grandfront.rules.files import write_atomically
from grandfront.rules.names import brief

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = ("png", "svg", "pdf")
ATTACKER, DEFENDER, NEITHER = "#b5442e", "#2f6690", "#8a8a8a"


def plotter(file: str) -> Callable[[Odds, str], None]:
    """Whatever would stop the plot is found here, before the battle is solved."""
    path = Path(file)
    kind = path.suffix[1:].lower()
    if kind not in FORMATS:
        raise GrandfrontError(f"--plot writes .png, .svg or .pdf, not {brief(file)}")
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise GrandfrontError('--plot needs matplotlib: pip install ".[plot]" in the project\'s folder') from None
    return partial(_plot, path, kind)


def _histogram(axes: "Axes", title: str, chances: Mapping[int, float], colour: str) -> None:
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    tallest = max(chances.values())
    shown = {value: chance for value, chance in chances.items() if chance >= FAINT * tallest}
    # An outline keeps a bar in sight when there are more bars than pixels.
    axes.bar(list(shown), list(shown.values()), color=colour, edgecolor=colour, linewidth=0.8)
    axes.set(xlabel=title, xlim=(min(shown) - 1, max(shown) + 1))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _plot(path: Path, kind: str, odds: Odds, title: str) -> None:
    from textwrap import fill

    from matplotlib.figure import Figure

    figure = Figure(figsize=(12, 4.2), layout="constrained")
    figure.suptitle(fill(title, 120, max_lines=3), parse_math=False)
    figure.supxlabel(f"Swing {odds.swing:+z.2f}. {method(odds)}", fontsize="medium")
    table, *histograms = figure.subplots(1, 3)
    chances = outcomes(odds)
    colours = [ATTACKER if name.startswith(("Attacker w", " ", "Bombs")) else NEITHER for name in chances]
    colours = [
        DEFENDER if name.startswith(("Defender", "Raid")) else c for name, c in zip(chances, colours, strict=True)
    ]
    bars = table.barh([name.strip() for name in chances], list(chances.values()), color=colours)
    table.bar_label(bars, [f"{chance:.1%}" for chance in chances.values()], padding=3)
    table.set(xlim=(0, 1.2), xticks=[])
    table.invert_yaxis()
    table.spines["bottom"].set_visible(False)
    for axes, (name, spread), colour in zip(histograms, distributions(odds).items(), (ATTACKER, DEFENDER), strict=True):
        _histogram(axes, name, spread, colour)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    drawn = BytesIO()
    figure.savefig(drawn, format=kind, dpi=110)
    write_atomically(path, drawn.getvalue(), GrandfrontError)
