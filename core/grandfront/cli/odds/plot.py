"""Draws odds to a file."""

import os
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from grandfront import GrandfrontError, Odds
from grandfront.cli.odds.text import FAINT, distributions, without_tails
from grandfront.odds.result import mean
from grandfront.odds.wording import losses, method, outcomes
from grandfront.support.files import write_atomically
from grandfront.support.names import brief

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = ("png", "svg", "pdf")
ATTACKER, DEFENDER, NEITHER = "#b5442e", "#2f6690", "#8a8a8a"
COLOURS = dict.fromkeys(("Attacker wins", "Attacker captures", "Bombs fall"), ATTACKER) | dict.fromkeys(
    ("Defender wins", "Raid is stopped"), DEFENDER
)
MOST_BARS = 50
LEAST_ROOM = 5  # in bars, so that a lone one does not fill its panel


def plotter(file: str) -> Callable[[Odds, str], None]:
    """Whatever would stop the plot is found here, before the battle is solved."""
    path = Path(file)
    kind = path.suffix[1:].lower()
    if kind not in FORMATS:
        raise GrandfrontError(f"--plot writes .png, .svg or .pdf, not {brief(file)}")
    if not os.path.isdir(path.parent):
        raise GrandfrontError(f"cannot write {file}: there is no folder {path.parent}")
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise GrandfrontError('--plot needs matplotlib: pip install ".[plot]" in the project\'s folder') from None
    return partial(_plot, path, kind)


def _histogram(axes: "Axes", title: str, chances: Mapping[int, float], colour: str) -> None:
    from matplotlib.ticker import MaxNLocator

    values = without_tails(list(chances), chances, FAINT)
    notes = [f"none: {chances[0]:.1%}"] if values[0] == 0 else []
    width = -(-(values[-1] - values[0] + 1) // MOST_BARS)
    if width > 1:
        notes.append(f"each bar spans {width}")
    bars: dict[float, float] = defaultdict(float)
    for value in values:
        bars[value - value % width + (width - 1) / 2] += chances[value]
    axes.bar(list(bars), list(bars.values()), 0.85 * width, color=colour)
    low = max(0, min(bars) - max(0, LEAST_ROOM - 1 - (max(bars) - min(bars))) // 2)
    axes.set(xlabel="; ".join(notes), xlim=(low - 0.7 * width, max(max(bars), low + LEAST_ROOM - 1) + 0.7 * width))
    axes.set_title(f"{title}: {mean(chances):.1f} on average", fontsize="medium")
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(lambda chance, _: f"{100 * chance:g}%")


def _outcomes(axes: "Axes", odds: Odds) -> None:
    chances = {name.replace("  and", "Attacker"): chance for name, chance in outcomes(odds).items()}
    bars = axes.barh(list(chances), list(chances.values()), color=[COLOURS.get(name, NEITHER) for name in chances])
    axes.bar_label(bars, [f"{chance:.1%}" for chance in chances.values()], padding=3)
    axes.set(xlim=(0, 1.25), xticks=[], ylim=(max(len(chances), LEAST_ROOM) - 0.5, -0.5))
    axes.spines["bottom"].set_visible(False)


def _plot(path: Path, kind: str, odds: Odds, title: str) -> None:
    from textwrap import fill

    from matplotlib.figure import Figure

    figure = Figure(figsize=(12, 4.6), layout="constrained")
    figure.suptitle(fill(title, 120, max_lines=3), parse_math=False)
    stages = ", ".join(f"{stage.captures if odds.captures else stage.attacker_wins:.1%}" for stage in odds.waves)
    notes = [f"{'Captured' if odds.captures else 'Won'} after each wave: {stages}."] * bool(stages)
    notes += [f"{losses(odds)}.", method(odds)]
    figure.supxlabel("\n".join(fill(note, 150) for note in notes), fontsize="medium")
    table, *histograms = figure.subplots(1, 3)
    _outcomes(table, odds)
    colours = ATTACKER, ATTACKER if odds.damage else DEFENDER
    for axes, (name, spread), colour in zip(histograms, distributions(odds).items(), colours, strict=True):
        _histogram(axes, name, spread, colour)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    drawn = BytesIO()
    figure.savefig(drawn, format=kind, dpi=110)
    write_atomically(path, drawn.getvalue(), GrandfrontError)
