"""A map for a board that has none.

Each space takes the ground nearest to its place. Where two meet that are not neighbours, a gap is left between them.
"""

from collections.abc import Sequence
from math import ceil, hypot, pi, sqrt
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from grandfront.pictures.geometry import Outlines, Point, Points, Ring, blob, clip, depths, roomiest, whole
from grandfront.pictures.placing import Placed, place, short_way, tree_of
from grandfront.rules.world import Space

_STEP = 1000  # the map's units between neighbours. Other lengths here are in such steps
_REACH = 0.95  # how far a space extends with nothing in its way
_GAP = 0.06
_MOST_RIVALS = 40  # for one space's ground


def _islands(sea: Space) -> list[Space]:
    """Land that borders nothing but one sea zone is drawn inside the zone, which has room for two."""
    return [near for near in sea.neighbours if (sea.kind, near.kind, len(near.neighbours)) == ("sea", "land", 1)][:2]


def _sites(spaces: Sequence[Space]) -> tuple[Placed, float, float]:
    """The separate parts of a board lie side by side, in rows. One that wraps comes first, and fills its row."""
    numbers = {space: number for number, space in enumerate(spaces)}
    borders = [(numbers[space], numbers[near]) for space in spaces for near in space.neighbours if near in numbers]
    one, other = np.array(borders, np.int32).reshape(-1, 2).T
    links = csr_array((np.ones(len(borders)), (one, other)), shape=(len(spaces), len(spaces)))
    count, labels = connected_components(links, directed=False)
    groups = sorted((np.flatnonzero(labels == label) for label in range(count)), key=len, reverse=True)
    parts = [place(links[members][:, members], len(members) > max(20, len(spaces) / 2)) for members in groups]
    margin, period = _REACH + 0.2, parts[0].period
    sizes = [np.ptp(part.at, axis=0) + 2 * margin for part in parts]
    row = period or sqrt(2.5 * sum(wide * high for wide, high in sizes))
    sites, x, y, across, down = np.zeros((len(spaces), 2)), 0.0, 0.0, 1.0, 1.0
    for members, part, (wide, high) in zip(groups, parts, sizes, strict=True):
        if x and x + wide > row:
            x, y = 0, down
        sites[members] = part.at - part.at.min(axis=0) + (x + margin, y + margin)
        x += part.period or wide
        across, down = max(across, x), max(down, y + high)
    if period:
        sites[:, 0] %= period
    return Placed(sites, period), period or across, down


def _cell(site: Point, others: Sequence[tuple[Point, bool]], period: float) -> Ring:
    cell = blob(site, _REACH)
    for (x, y), is_neighbour in others:
        dx, dy = float(short_way(x - site[0], period)), y - site[1]
        share = 0.5 if is_neighbour else max(0.25, 0.5 - _GAP / (hypot(dx, dy) or 1))
        cell = clip(cell, (site[0] + dx * share, site[1] + dy * share), (dx, dy))
    return cell


def _subdivided(ring: Ring, length: float) -> Points:
    points = []
    for (x, y), (to_x, to_y) in zip(ring, [*ring[1:], ring[0]], strict=True):
        parts = ceil(hypot(to_x - x, to_y - y) / length)
        points += [(x + (to_x - x) * part / parts, y + (to_y - y) * part / parts) for part in range(parts)]
    return np.array(points)


def _wandering(points: Points, period: float) -> list[list[int]]:
    """In the map's units. The shift depends only on the place, so both sides of a border bend alike."""
    x, y = points.T

    def ripple(east: float, south: float) -> Points:
        return np.sin(x * (round(east * period / (2 * pi)) * 2 * pi / period if period else east) + y * south)

    def wave(east: float, south: float) -> Points:
        return 0.05 * ripple(east, south) + 0.018 * ripple(2.7 * east, -2.7 * south)

    return whole(_STEP * np.c_[x + wave(1.3, 3.1), y + wave(3.1, -1.3)])


def automatic_layout(board: Sequence[Space]) -> Outlines:
    inside = {island for space in board for island in _islands(space)}
    spaces = [space for space in board if space not in inside]
    placed, across, down = _sites(spaces)
    sites, period, tree = placed.at.tolist(), placed.period, tree_of(placed)
    width, shapes = round(across * _STEP), dict[str, Any]()

    def draw(space: Space, rings: Sequence[Ring], centre: Point) -> None:
        # A space that hangs over one edge of the map is drawn at the other edge too.
        laps = (0, -period, period) if period else (0,)
        moved = [np.add(_subdivided(ring, 0.1), (lap, 0)) for ring in rings for lap in laps]
        shown = [ring for ring in moved if ring[:, 0].max() > -0.1 and ring[:, 0].min() < across + 0.1]
        ((x, y),) = _wandering(np.array([centre]), period)
        shapes[space.name] = {"rings": [_wandering(ring, period) for ring in shown], "centre": [x % width, y]}

    _, nearest = tree.query(tree.data, _MOST_RIVALS, distance_upper_bound=2 * (_REACH + _GAP))
    for number, (space, rivals) in enumerate(zip(spaces, np.asarray(nearest).tolist(), strict=True)):
        others = [(sites[at], spaces[at] in space.neighbours) for at in rivals if at not in (number, len(spaces))]
        cell = _cell(sites[number], others, period)
        centre, shores = roomiest([cell]).tolist(), []
        if islands := _islands(space):
            room = float(depths(np.array([centre]), [cell])[0])
            centre, *seats = blob(centre, 0.53 * room, corners=len(islands) + 1)
            for island, seat in zip(islands, seats, strict=True):
                shores.append(blob(seat, 0.41 * room, 0.9))
                draw(island, shores[-1:], seat)
        draw(space, [cell, *shores], centre)
    frame = {"width": width, "height": round(down * _STEP), "wraps": bool(period), "automatic": True}
    return frame | {"credit": "This board has no map, so its layout is automatic.", "scenery": [], "spaces": shapes}
