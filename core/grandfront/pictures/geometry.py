"""Rings of points, and how deep a point lies in them. Rings fill even-odd, so one inside another is a hole."""

from collections.abc import Iterable, Sequence
from math import cos, pi, sin, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

Point = Sequence[float]
Ring = Sequence[Point]
Points = NDArray[np.float64]
Box = tuple[float, float, float, float]  # left, top, right, bottom
Outlines = dict[str, Any]  # as the protocol's `describe` gives them

# In a picture's units, for which names and stacks are sized.
_AREA_OF_A_SPACE = 36_000
_GRID = np.arange(1, 14) / 14


def picture_scale(outlines: Outlines, spaces: int) -> float:
    """What takes a map's own units to a picture's."""
    return sqrt(_AREA_OF_A_SPACE * spaces / (outlines["width"] * outlines["height"]))


def box_of(rings: Iterable[Ring]) -> Box:
    xs, ys = zip(*(point for ring in rings for point in ring), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def gap(one: Box, other: Box) -> float:
    """Between two boxes; negative if they overlap."""
    return max(one[0] - other[2], other[0] - one[2], one[1] - other[3], other[1] - one[3])


def whole(ring: Ring | Points) -> list[list[int]]:
    return np.rint(ring).astype(int).tolist()


def blob(centre: Point, radius: float, flatness: float = 1, corners: int = 16) -> list[Point]:
    angles = (1 + 2 * pi * number / corners for number in range(corners))
    return [(centre[0] + radius * cos(angle), centre[1] + radius * flatness * sin(angle)) for angle in angles]


def clip(ring: Ring, through: Point, outward: Point) -> list[Point]:
    """The part of a ring behind the line that passes through a point and faces outward."""
    beyond = [(x - through[0]) * outward[0] + (y - through[1]) * outward[1] for x, y in ring]
    kept: list[Point] = []
    for number, (end, here) in enumerate(zip(ring, beyond, strict=True)):
        start, before = ring[number - 1], beyond[number - 1]
        if (before <= 0) != (here <= 0):
            share = before / (before - here)
            kept.append((start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share))
        if here <= 0:
            kept.append(end)
    return kept


def depths(points: Points, rings: Iterable[Ring]) -> Points:
    """How far each point is inside a shape; negative outside it."""
    least, inside = np.full(len(points), np.inf), np.zeros(len(points), bool)
    for ring in rings:
        ends = np.asarray(ring, float)
        starts = np.roll(ends, 1, axis=0)
        for first in range(0, len(ends), 1000):  # which bounds the memory
            (x0, y0), (x1, y1) = starts[first : first + 1000].T, ends[first : first + 1000].T
            dx, dy, px, py = x1 - x0, y1 - y0, points[:, :1] - x0, points[:, 1:] - y0
            crossed = ((py < 0) != (py < dy)) & ((px * dy < dx * py) == (dy > 0))
            inside ^= crossed.sum(axis=1) % 2 == 1
            along = np.clip((px * dx + py * dy) / np.maximum(dx * dx + dy * dy, 1e-12), 0, 1)
            least = np.minimum(least, np.hypot(px - along * dx, py - along * dy).min(axis=1))
    return np.where(inside, least, -least)


def roomiest(rings: Sequence[Ring], covered_by: Iterable[Sequence[Ring]] = ()) -> Points:
    """A point well inside a shape, and clear of the shapes that are drawn over it."""
    boxes = sorted((box_of([ring]) for ring in rings), key=lambda box: (box[0] - box[2]) * (box[3] - box[1]))
    points = np.array(
        [
            (x, y)
            for left, top, right, bottom in boxes[:4]
            for x in left + (right - left) * _GRID
            for y in top + (bottom - top) * _GRID
        ]
    )
    room = np.min([depths(points, rings), *(-depths(points, other) for other in covered_by)], axis=0)
    return points[room.argmax()]
