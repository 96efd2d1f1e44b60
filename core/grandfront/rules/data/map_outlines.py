"""The shapes of a board's spaces, for a frontend to draw. No rule reads them."""

import re
from typing import Any

from grandfront.errors import RulesError
from grandfront.rules.data import schema
from grandfront.support.names import Names, brief

MOST_POINTS = 1_000_000
_POINT = re.compile(r"(-?[0-9]{1,6}),(-?[0-9]{1,6})")


def _points(value: Any) -> list[list[int]]:
    words = " ".join(schema.text(value).split()).replace(" ,", ",").replace(", ", ",").split()
    points = []
    for word in words:
        if not (point := _POINT.fullmatch(word)):
            raise RulesError(f'expected points in whole numbers, as "0,0 40,0 40,30", got {brief(word)}')
        points.append([int(point[1]), int(point[2])])
    return points


def _rings(value: Any) -> list[list[list[int]]]:
    rings = list(map(_points, schema.texts(value)))
    if not rings or min(map(len, rings)) < 3:
        raise RulesError("a space needs one ring or more, each of at least three points")
    return rings


def _centre(value: Any) -> list[int]:
    points = _points(value)
    if len(points) != 1:
        raise RulesError(f'expected one point, as "20,15", got {brief(value)}')
    return points[0]


def read_outlines(
    given: Any, spaces: Names[str], label: str, prefix: schema.Path = (), *, partial: bool = False
) -> dict[str, Any]:
    """In the form that the protocol's `describe` gives. If `partial`, they may be only `spaces`, for another map."""
    path = (*prefix, "outlines")
    if str(given).count(",") > MOST_POINTS:
        raise RulesError(f"{label}: {schema.dotted(path)}: there may be at most {MOST_POINTS:,} points")
    size, space = schema.number(1, 999_999), schema.Fields(rings=_rings, centre=_centre)
    shape = schema.Fields(
        width=size,
        height=size,
        wraps=schema.boolean,
        credit=schema.text,
        scenery=lambda value: _rings(value) if value != [] else [],
        spaces=schema.Each(lambda typed, _: spaces(typed), space),
    )
    outlines = schema.checked(given, shape, label, path)
    needed = ("spaces",) if partial and outlines.keys() <= {"spaces"} else ("width", "height", "spaces")
    missing: list[schema.Path] = [(key,) for key in needed if key not in outlines]
    missing += [("spaces", name, "rings") for name, entry in outlines.get("spaces", {}).items() if "rings" not in entry]
    if missing:
        raise RulesError(f"{label}: the key {schema.dotted((*path, *missing[0]))} is missing")
    shapes = {name: {"centre": None} | entry for name, entry in outlines["spaces"].items()}
    return {"wraps": False, "credit": "", "scenery": []} | outlines | {"spaces": shapes}
