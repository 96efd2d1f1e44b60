"""Gives each space that a map lacks a small patch beside its neighbours."""

from collections.abc import Sequence
from math import ceil, sqrt
from typing import Any

import numpy as np

from grandfront.pictures.geometry import (
    Box,
    Outlines,
    Point,
    Points,
    blob,
    box_of,
    clip,
    depths,
    gap,
    picture_scale,
    whole,
)
from grandfront.rules.world import Space

_RADIUS = 23  # in a picture's units
_LEAST_RADIUS = 20  # in the map's own, which are whole numbers


def _enlarged(outlines: Outlines, factor: int) -> Outlines:
    def times(value: Any) -> Any:
        return list(map(times, value)) if isinstance(value, list) else value * factor

    spaces = {name: {key: times(shape[key]) for key in shape} for name, shape in outlines["spaces"].items()}
    return outlines | {key: times(outlines[key]) for key in ("width", "height", "scenery")} | {"spaces": spaces}


class _Patcher:
    def __init__(self, outlines: Outlines, radius: float) -> None:
        self.width, self.height, self.radius = outlines["width"], outlines["height"], radius
        self.shapes = dict(outlines["spaces"])
        self.boxes = {name: box_of(shape["rings"]) for name, shape in self.shapes.items()}
        self.patches: set[str] = set()

    def _spots_around(self, box: Box) -> Points:
        left, top, right, bottom = box
        radius, step = self.radius, max(0.4 * self.radius, sqrt((right - left) * (bottom - top)) / 20)
        xs, ys = (
            np.arange(max(low - 2 * radius, radius), min(high + 2 * radius, size - radius), step)[:200]
            for low, high, size in ((left, right, self.width), (top, bottom, self.height))
        )
        return np.array([(x, y) for x in xs for y in ys] or [((left + right) / 2, (top + bottom) / 2)])

    def best_spot(self, space: Space) -> Point:
        """A patch should touch its neighbours and nothing else, and leave room for everyone's stacks."""
        neighbours = [near.name for near in space.neighbours if near.name in self.shapes]
        # With no neighbour to go by, it goes along the southern edge, which is mostly empty sea.
        areas = [self.boxes[name] for name in neighbours[:8]] or [
            (0, self.height - self.radius, self.width, self.height)
        ]
        spots = np.concatenate(list(map(self._spots_around, areas)))
        costs = np.zeros(len(spots))
        searched = box_of([[spots.min(axis=0).tolist(), spots.max(axis=0).tolist()]])
        for name, shape in self.shapes.items():
            if name not in neighbours and gap(self.boxes[name], searched) > 3 * self.radius:
                continue
            from_centre = np.hypot(*(spots - shape["centre"]).T) / self.radius
            costs += 1e5 * (from_centre < 1.7) * (name in self.patches) + 1e4 * (from_centre < 1.4)
            costs += 60 * np.maximum(0, 3 - from_centre) * (name not in self.patches)
            if name in neighbours:
                apart = -depths(spots, shape["rings"]) / self.radius - 0.75
                costs += np.where(apart > 0, 300 + 30 * np.minimum(apart, 10), 0)
                continue
            margin, box = 1.15 * self.radius, np.array(self.boxes[name])
            if (near := ((spots > box[:2] - margin) & (spots < box[2:] + margin)).all(axis=1)).any():
                costs[near] += 200 * (depths(spots[near], shape["rings"]) > -margin)
        return spots[costs.argmin()].tolist()

    def add(self, name: str, spot: Point) -> None:
        patch = whole(blob(spot, self.radius, 0.8))
        box = box_of([patch])
        for host in (host for host, around in self.boxes.items() if gap(around, box) < 0):
            # What is drawn twice is a hole, so the patch shows whatever the order of drawing.
            covered = rings = self.shapes[host]["rings"]
            for (x, y), (to_x, to_y) in zip(patch, [*patch[1:], patch[0]], strict=True):
                covered = [clip(ring, (x, y), (to_y - y, x - to_x)) for ring in covered]
            holes = [whole(ring) for ring in covered if len(ring) > 2]
            self.shapes[host] = self.shapes[host] | {"rings": rings + holes}
        self.shapes[name], self.boxes[name] = {"rings": [patch], "centre": list(map(round, spot))}, box
        self.patches.add(name)


def patched(outlines: Outlines, spaces: Sequence[Space]) -> Outlines:
    radius = _RADIUS / picture_scale(outlines, len(spaces))
    if radius < _LEAST_RADIUS:
        return patched(_enlarged(outlines, ceil(_LEAST_RADIUS / radius) + 1), spaces)
    patcher = _Patcher(outlines, radius)
    missing = [space for space in spaces if space.name not in patcher.shapes]
    while missing:
        space = max(missing, key=lambda each: sum(near.name in patcher.shapes for near in each.neighbours))
        missing.remove(space)
        patcher.add(space.name, patcher.best_spot(space))
    return outlines | {"spaces": patcher.shapes}
