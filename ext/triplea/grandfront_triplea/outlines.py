"""Finds a map's outlines beside the game, and thins them out."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from grandfront import GrandfrontError
from grandfront_triplea.document import Document
from grandfront_triplea.markup import read_text

MOST_POINTS = 2_000_000
MOST_KEPT = 500_000
_MOST_FOLDERS = 20
_TOLERANCE = 1.0  # pixels
_STRETCH = 200  # points thinned at a time, which bounds the work on a ring that doubles back

Point = tuple[int, int]
_POINT = re.compile(r"\( *(-?[0-9]{1,5}) *, *(-?[0-9]{1,5}) *\)")


def _folders(game: Path) -> Iterator[tuple[Path, float]]:
    """Where the outlines may be, and the share of the spaces that they must cover to be this game's."""
    here = game.absolute().parent
    yield here, 0.75
    yield here.parent, 0.75  # map/games/x.xml goes with map/polygons.txt
    yield from ((found.parent, 1) for found in sorted(here.glob("*/polygons.txt"))[:_MOST_FOLDERS])


def _lines(path: Path, opener: str, names: Collection[str]) -> dict[str, tuple[int, str]]:
    """For each of these spaces, its line's number and what follows its name."""
    found = {}
    for number, line in enumerate(read_text(path).splitlines() if path.is_file() else (), 1):
        # A name may have brackets of its own, and a centre is the last thing on its line.
        name, _, rest = line.partition(opener) if opener == "<" else line.rpartition(opener)
        if (name := " ".join(name.split()).replace('"', "'")) in names:
            found[name] = number, opener + rest
    return found


def _points(text: str, least: int, path: Path, line: int) -> list[Point]:
    points = [(int(x), int(y)) for x, y in _POINT.findall(text)]
    if len(points) < least or _POINT.sub("", text).strip("<> \t"):
        raise GrandfrontError(f"{path.name}: line {line}: expected points such as (10,20)")
    return points


def _thinned(points: list[Point]) -> list[Point]:
    """Douglas and Peucker's method: keep the point furthest from each chord, while it is out of tolerance."""
    kept = sorted({*range(0, len(points), _STRETCH), len(points) - 1})
    chords = list(pairwise(kept))
    while chords:
        first, last = chords.pop()
        (x0, y0), (x1, y1) = points[first], points[last]
        length = ((x1 - x0) ** 2 + (y1 - y0) ** 2) ** 0.5
        gaps = [
            abs((x - x0) * (y1 - y0) - (y - y0) * (x1 - x0)) / length if length > 2 else abs(x - x0) + abs(y - y0)
            for x, y in points[first + 1 : last]
        ]
        if gaps and max(gaps) > _TOLERANCE:
            furthest = first + 1 + gaps.index(max(gaps))
            kept.append(furthest)
            chords += [(first, furthest), (furthest, last)]
    return [points[index] for index in sorted(kept)] if len(kept) > 3 else points


def _frame(folder: Path, points: list[Point]) -> dict[str, Any]:
    file = folder / "map.properties"
    text = read_text(file) if file.is_file() else ""
    settings = dict(re.findall(r"(?m)^[ \t]*map\.(\w+)[ \t]*=[ \t]*(\w+)", text))
    frame: dict[str, Any] = {}
    for axis, key in enumerate(("width", "height")):
        stated = re.fullmatch(r"[1-9][0-9]{0,4}", settings.get(key, ""))
        frame[key] = int(stated[0]) if stated else max(1, *(point[axis] for point in points))
    return frame | {"wraps": settings.get("scrollWrapX", "true").lower() != "false"}


def _read(folder: Path, lines: dict[str, tuple[int, str]]) -> dict[str, Any]:
    polygons, centres = folder / "polygons.txt", folder / "centers.txt"
    if sum(text.count("(") for _, text in lines.values()) > MOST_POINTS:
        raise GrandfrontError(f"{polygons.name}: there may be at most {MOST_POINTS:,} points")
    spaces: dict[str, dict[str, Any]] = {}
    everywhere: list[Point] = []
    for name, (line, text) in lines.items():
        rings = [_points(ring, 1, polygons, line) for ring in text.split("<")[1:]]
        if rings := [_thinned(ring) for ring in rings if len(ring) > 2]:
            spaces[name] = {"rings": [" ".join(f"{x},{y}" for x, y in ring) for ring in rings]}
            everywhere += [point for ring in rings for point in ring]
    if not 0 < len(everywhere) <= MOST_KEPT:
        raise GrandfrontError(f"{polygons.name}: it must have from 3 to {MOST_KEPT:,} corners")
    for name, (line, text) in _lines(centres, "(", spaces).items():
        spaces[name]["centre"] = "{},{}".format(*_points(text, 1, centres, line)[0])
    return _frame(folder, everywhere) | {"spaces": spaces}


def find_outlines(document: Document, game: Path) -> dict[str, Any] | None:
    """A game plays as well without them, so outlines that cannot be read are only reported."""
    names = document.territories
    for folder, share in _folders(game):
        try:
            lines = _lines(folder / "polygons.txt", "<", names)
            if len(lines) >= share * len(names):
                outlines = _read(folder, lines)
                for name in (name for name in names if name not in outlines["spaces"]):
                    document.note("Spaces with no outline", name)
                return outlines
            if lines and share < 1:
                document.note(f"Outlines are not taken from a polygons.txt that has only {len(lines)} of the spaces")
        except (GrandfrontError, OSError) as failure:
            document.note(f"Outlines are not taken from {str(failure).removeprefix(f'{folder}/')}")
    return None
