"""Marks what happened in a turn: an arrow for each way that units went, and a ring where they fought."""

from collections.abc import Iterator, Mapping, Sequence
from math import atan2, degrees, dist
from typing import NamedTuple

from grandfront.pictures.geometry import Point
from grandfront.pictures.markers import DARK, LIGHT, RED
from grandfront.pictures.markup import tag
from grandfront.rules.world import Space

_CLEARANCE = 30  # an arrow stops this far short of a centre, where the units are drawn


class Story(NamedTuple):
    heading: str
    moves: Sequence[tuple[Space, Space]]
    battles: Sequence[Space]


def _arrow(start: Point, end: Point, colour: str) -> str:
    length = max(_CLEARANCE, dist(start, end) - _CLEARANCE)
    turned = degrees(atan2(end[1] - start[1], end[0] - start[0]))
    shape = f"M0-1.5L{length - 14:.0f}-3v-6l14 9l-14 9v-6L0 1.5z"
    return tag("path", d=shape, fill=colour, transform=f"translate({start[0]:.0f} {start[1]:.0f}) rotate({turned:.0f})")


def arrows(story: Story, centres: Mapping[Space, Point], width: float) -> Iterator[str]:
    """Moves into a battle are red. One across the edge of the map leaves at one side and comes in at the other."""
    for start, end in story.moves:
        (x, y), (to_x, to_y), colour = centres[start], centres[end], RED if end in story.battles else LIGHT
        shift = 0 if abs(to_x - x) <= width / 2 else width if to_x < x else -width
        drawn = [_arrow((x - back, y), (to_x + shift - back, to_y), colour) for back in dict.fromkeys((0, shift))]
        yield tag("g", *drawn, data_from=start.name, data_to=end.name, stroke=DARK, stroke_width=0.8, opacity=0.9)
    for space in story.battles:
        x, y = centres[space]
        yield tag("circle", data_battle=space.name, cx=x, cy=y, r=44, fill="none", stroke=RED, stroke_width=5)
