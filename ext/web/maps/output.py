"""The JSON files that the page fetches."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from shapely import Geometry, affinity

from maps.recipe import SCENERY, Recipe
from maps.shapes import GRID, pieces

CREDIT = "Coastlines and borders made with Natural Earth"


def write_map(folder: Path, recipe: Recipe, shapes: dict[str, Geometry]) -> None:
    # This drops the points that cutting has left along straight lines, from both sides of a border alike.
    shapes = dict(zip(shapes, shapely.coverage_simplify(list(shapes.values()), 0.5), strict=True))
    left, top, right, bottom = map(int, recipe.frame.bounds)
    shapes = {name: affinity.translate(shape, -left, -top) for name, shape in shapes.items()}
    head = {"width": right - left, "height": bottom - top, "wraps": True, "credit": CREDIT}
    head["scenery"] = svg_path(shapes[SCENERY])
    spaces = {name: _space(shapes[name]) for name in sorted(recipe.neighbours) if name in shapes}
    text = f'{_compact(head)[:-1]},\n"spaces":{_one_a_line(spaces)}}}\n'
    (folder / f"{recipe.name}.json").write_text(text, encoding="utf-8")


def write_index(folder: Path, recipes: list[Recipe]) -> None:
    """For each map, its spaces and their borders, by which the page knows a board. Numbers index `spaces`."""
    index = {}
    for recipe in recipes:
        names = sorted(recipe.neighbours)
        index[f"{recipe.name}.json"] = {
            "spaces": names,
            "seas": sorted(map(names.index, recipe.seas)),
            "neighbours": [sorted(map(names.index, recipe.neighbours[name])) for name in names],
        }
    (folder / "index.json").write_text(_one_a_line(index) + "\n", encoding="utf-8")


def svg_path(shape: Geometry) -> str:
    """Each ring is `M x y l dx dy ... z`."""
    path = ""
    for ring in shapely.get_rings(pieces(shapely.normalize(shape))):
        corners = np.round(shapely.get_coordinates(ring)[:-1] / GRID)
        path += f"M{_numbers(corners[0])}l{_numbers(np.diff(corners, axis=0).ravel())}z"
    return path


def _space(shape: Geometry) -> dict[str, Any]:
    circle = shapely.maximum_inscribed_circle(shape, 0.2)
    return {"anchor": [round(each, 1) for each in circle.coords[0]], "radius": round(circle.length, 1)} | {
        "path": svg_path(shape)
    }


def _numbers(steps: Any) -> str:
    return " ".join(f"{int(step) * GRID:.1f}".removesuffix(".0") for step in steps).replace(" -", "-")


def _compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def _one_a_line(table: dict[str, Any]) -> str:
    return "{\n" + ",\n".join(f"{_compact(key)}:{_compact(value)}" for key, value in table.items()) + "\n}"
