"""Places spaces so that distance on the page follows distance in moves.

Lengths are in steps, the distance between neighbours. A `period` is the way round a board that wraps, or else 0.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array
from scipy.sparse.csgraph import shortest_path
from scipy.spatial import KDTree

from grandfront.pictures.geometry import Points

_ELBOW_ROOM = 0.75
_MOST_PIVOTS = 200  # on a larger board, these spaces speak for all that are far away
_NEAR_STEPS = 5
_MOST_PAIRS = 1_000_000


class Placed(NamedTuple):
    at: Points
    period: float


class _Pairs(NamedTuple):
    """`one` should be so many `steps` from `other`, which stands for that many `spaces`."""

    one: NDArray[Any]
    other: NDArray[Any]
    steps: Points
    spaces: Points


def short_way(dx: Any, period: float) -> Any:
    return dx - period * np.floor(dx / period + 0.5) if period else dx


def tree_of(placed: Placed) -> KDTree:
    """For finding what is near, across the edge of the map too."""
    at, period = placed
    return KDTree(np.c_[at[:, 0] % period % period, at[:, 1]], boxsize=np.array([period, 0])) if period else KDTree(at)


def _pairs(links: csr_array, pivots: NDArray[Any], apart: Points) -> _Pairs:
    size, found, steps = apart.shape[1], [], 0
    reached = eye_array(size, format="csr")
    while len(pivots) < size and steps < _NEAR_STEPS and (not steps or (reached @ links.sum(1)).sum() < _MOST_PAIRS):
        further, steps = ((reached + reached @ links) > 0).astype(float), steps + 1
        one, other = (further - reached).nonzero()
        found.append((one, other, np.full(len(one), float(steps)), np.ones(len(one))))
        reached = further
    pivot, one = np.nonzero(apart > steps)
    found.append((one, pivots[pivot], apart[pivot, one], np.full(len(one), size / len(pivots))))
    return _Pairs(*map(np.concatenate, zip(*found, strict=True)))


def _main_axes(pivots: NDArray[Any], apart: Points) -> Points:
    """Classical scaling, from the pivots. It gives a first picture that is not twisted."""
    squares = apart**2 - (apart[:, pivots] ** 2).mean(axis=1, keepdims=True)
    among = squares[:, pivots]
    sizes, vectors = np.linalg.eigh((among.mean(axis=0) - among) / 2)
    # The noise parts spaces that have the same neighbours.
    axes = np.random.default_rng(0).uniform(-0.1, 0.1, (3, apart.shape[1]))
    for axis, size, vector in zip(axes, sizes[::-1], vectors.T[::-1], strict=False):
        if size > 1e-3:
            axis -= np.copysign(0.5, vector[0]) * (vector @ squares) / np.sqrt(size)
    return axes


def _unrolled(east: Points, north: Points, up: Points, links: csr_array) -> Placed:
    """If two axes show a ring, the angle round it is the longitude."""
    turns = np.arctan2(north, east) / (2 * np.pi)
    one, other = links.nonzero()
    # A border in no special direction spans 2/π of a step from east to west.
    period = 2 / np.pi / np.abs(short_way(turns[one] - turns[other], 1)).mean()
    return Placed(np.c_[turns * period, up], period)


def _relaxed(placed: Placed, pairs: _Pairs, falloff: int) -> tuple[Placed, float]:
    """Stress majorization: each space moves to where the others want it, and near ones count most.

    The strain that is left comes second.
    """
    (one, other, steps, spaces), (x, y) = pairs, placed.at.T.copy()
    weights = spaces * steps**-falloff
    pace = 0.7 / np.bincount(one, weights)  # all move at once, so a whole stride would overshoot
    for _ in range(int(np.clip(4e6 / len(one), 20, 200))):
        dx, dy = short_way(x[one] - x[other], placed.period), y[one] - y[other]
        length = np.sqrt(dx * dx + dy * dy) + 1e-9
        pull = weights * (steps / length - 1)
        x += pace * np.bincount(one, pull * dx)
        y += pace * np.bincount(one, pull * dy)
    return Placed(np.c_[x, y], placed.period), float(weights @ (steps - length) ** 2)


def _spread(placed: Placed) -> Placed:
    """Grow a crowded picture, and push apart spaces that still lie on each other."""
    tree = tree_of(placed)
    scale = max(1.0, _ELBOW_ROOM / max(float(np.median(np.asarray(tree.query(tree.data, [2])[0]))), 1e-3))
    at, period = placed.at * scale, placed.period * scale
    for _ in range(20):
        one, other = tree_of(Placed(at, period)).query_pairs(_ELBOW_ROOM, output_type="ndarray").T
        dx, dy = short_way(at[one, 0] - at[other, 0], period), at[one, 1] - at[other, 1]
        angle = np.arctan2(dy, dx)
        push = (_ELBOW_ROOM - np.hypot(dx, dy))[:, None] / 2 * np.c_[np.cos(angle), np.sin(angle)]
        np.add.at(at, one, push)
        np.add.at(at, other, -push)
    return Placed(at, period)


def _coiled(at: Points) -> Points:
    """A long thin board would be a thread across the page, so it is wound into a spiral."""
    (x, y), (across, down) = (at - at.min(axis=0)).T, np.ptp(at, axis=0)
    pitch = down + 2
    if across < 10 * pitch:
        return at
    angle = np.sqrt(4 * np.pi * x / pitch + 100)
    radius = pitch * angle / (2 * np.pi) + y
    return np.c_[radius * np.cos(angle), radius * np.sin(angle)]


def place(links: csr_array, may_wrap: bool) -> Placed:
    """For spaces that are all connected. They are tried flat and perhaps as a cylinder, and the best is finished."""
    size = links.shape[0]
    if size == 1:
        return Placed(np.zeros((1, 2)), 0)
    pivots = np.sort(np.random.default_rng(0).permutation(size)[:_MOST_PIVOTS])
    apart = shortest_path(links, unweighted=True, indices=pivots)
    pairs, (first, second, third) = _pairs(links, pivots, apart), _main_axes(pivots, apart)
    cylinders = [_unrolled(first, second, third, links), _unrolled(first, third, second, links)] if may_wrap else []
    tries = [Placed(np.c_[first, second], 0), *(each for each in cylinders if each.period > 6)]
    # A strip lies as well on a cylinder as on a plane, so a cylinder has to be clearly better.
    best, _ = min(
        (_relaxed(each, pairs, 1) for each in tries),
        key=lambda tried: 1.2 * tried[1] + 0.05 * size if tried[0].period else tried[1],
    )
    at, period = _spread(_relaxed(best, pairs, 3)[0])
    return Placed(at if period else _coiled(at), period)
