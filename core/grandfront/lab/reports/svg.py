"""Draws charts as SVG text."""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from math import ceil, floor, log10
from typing import NamedTuple

WIDTH, MARGIN, TOP, ROW = 760, 20, 52, 24
LETTER = 7  # about the width of one, in pixels
LONGEST_LABEL = 44
INK, FAINT, GRID, PALE = "#222", "#666", "#e3e3e3", "#a9c2d6"
COLOURS = (
    *("#2f6690", "#b5442e", "#3a8a5c", "#c98a1b", "#7a5195", "#1b9aaa"),
    *("#8a8a8a", "#c2569b", "#111111", "#9bbb2e", "#7fb8ef", "#6b4423"),
)


class Mark(NamedTuple):
    """A row of a chart. Without an interval it is a bar. A `hollow` one is drawn lighter."""

    label: str
    value: float
    interval: Sequence[float] | None = None
    hollow: bool = False


def safe(text: object) -> str:
    """Text for HTML or XML, which allows no control characters."""
    return escape("".join(letter if letter.isprintable() else " " for letter in str(text)))


def _short(label: str) -> str:
    return label if len(label) <= LONGEST_LABEL else f"{label[: LONGEST_LABEL - 1]}…"


def _text(x: float, y: float, text: object, anchor: str = "start", style: str = f'fill="{INK}"') -> str:
    return f'<text x="{x:.1f}" y="{y + 4:.1f}" text-anchor="{anchor}" {style}>{safe(text)}</text>'


def _line(x1: float, y1: float, x2: float, y2: float, colour: str = GRID, width: float = 1) -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{colour}" stroke-width="{width}"/>'


def _axis(
    values: Sequence[float], start: float, end: float, finest: float = 0
) -> tuple[list[float], Callable[[float], float]]:
    """Round ticks that span the values, and where a value falls between two pixels."""
    low, high = min(values), max(values)
    rough = max((high - low) / 7, finest) or 1
    step = next(step for times in (1, 2, 5, 10) if (step := times * 10.0 ** floor(log10(rough))) >= rough)
    first = floor(low / step)
    ticks = [round(step * n, 9) for n in range(first, max(ceil(high / step), first + 1) + 1)]
    return ticks, lambda value: start + (end - start) * (value - ticks[0]) / (ticks[-1] - ticks[0])


def _chart(title: str, axis: str, caption: str, bottom: float, middle: float, parts: list[str]) -> str:
    height = bottom + 68
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" height="{height}"'
            f' role="img" font-family="sans-serif" font-size="12"><title>{safe(title)}</title>',
            f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>',
            _text(MARGIN, 22, title, style=f'fill="{INK}" font-size="15" font-weight="bold"'),
            *parts,
            _text(middle, bottom + 32, axis, "middle"),
            _text(MARGIN, bottom + 54, caption, style=f'fill="{FAINT}" font-size="11"'),
            "</svg>\n",
        ]
    )


def rows(title: str, axis: str, caption: str, marks: Sequence[Mark], form: str, origin: float = 0) -> str:
    """A row for each mark, with its value written in the format `form`."""
    left = MARGIN + 10 + LETTER * max(len(_short(mark.label)) for mark in marks)
    right, bottom = WIDTH - MARGIN - 64, TOP + ROW * len(marks)
    ticks, x = _axis([origin, *(end for mark in marks for end in (mark.value, *(mark.interval or ())))], left, right)
    parts = []
    for tick in ticks:
        parts += [_line(x(tick), TOP, x(tick), bottom), _text(x(tick), bottom + 12, f"{tick:g}", "middle")]
    parts.append(_line(x(origin), TOP, x(origin), bottom, FAINT))
    for number, mark in enumerate(marks):
        y, colour = TOP + ROW * (number + 0.5), COLOURS[0]
        parts += [
            _text(left - 10, y, _short(mark.label), "end"),
            _text(WIDTH - MARGIN, y, f"{mark.value:{form}}", "end"),
        ]
        if mark.interval is None:
            parts.append(_line(x(origin), y, x(mark.value), y, PALE if mark.hollow else colour, 14))
        else:
            paint = f'fill="{"#fff" if mark.hollow else colour}" stroke="{colour}" stroke-width="1.5"'
            parts.append(_line(x(mark.interval[0]), y, x(mark.interval[1]), y, colour, 2))
            parts.append(f'<circle cx="{x(mark.value):.1f}" cy="{y:.1f}" r="4" {paint}/>')
    return _chart(title, axis, caption, bottom, (left + right) / 2, parts)


def curves(
    title: str, caption: str, series: Mapping[str, Sequence[float]], dashed: Mapping[str, Sequence[float]]
) -> str:
    """A line for each series, by round. One of the same name in `dashed` shares its colour."""
    names, every = list({**series, **dashed}), [*series.values(), *dashed.values()]
    left, right = MARGIN + 36, WIDTH - MARGIN - 44 - LETTER * max(len(_short(name)) for name in names)
    bottom = TOP + max(250, 18 * len(names))
    rounds, x = _axis([0, *map(len, every)], left, right, 1)
    levels, y = _axis([0, *(value for curve in every for value in curve)], bottom, TOP)
    parts = [_text(x(tick), bottom + 12, f"{tick:g}", "middle") for tick in rounds]
    for tick in levels:
        parts += [_line(left, y(tick), right, y(tick)), _text(left - 8, y(tick), f"{tick:g}", "end")]
    for number, name in enumerate(names):
        colour, row = COLOURS[number % len(COLOURS)], TOP + 18 * number
        parts += [_line(right + 16, row, right + 34, row, colour, 3), _text(right + 40, row, _short(name))]
        for curve, style in ((series.get(name), ""), (dashed.get(name), ' stroke-dasharray="5 5"')):
            if curve:
                # The first point comes twice, so that a curve of one round shows as a dot.
                points = " ".join(f"{x(n):.1f},{y(value):.1f}" for n, value in [(1, curve[0]), *enumerate(curve, 1)])
                paint = f'fill="none" stroke="{colour}" stroke-width="2" stroke-linecap="round"{style}'
                parts.append(f'<polyline points="{points}" {paint}/>')
    return _chart(title, "Round", caption, bottom, (left + right) / 2, parts)
