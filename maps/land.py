"""Shares out the land among the spaces."""

import numpy as np
import shapely
from shapely import Geometry, Polygon

from maps.atlas import Points
from maps.countries import Earth
from maps.projection import wander
from maps.recipe import SCENERY, WATER, Recipe, points
from maps.shapes import absorb_scraps, faces, join

SMALLEST_EXCLAVE = 150


def divide_land(earth: Earth, recipe: Recipe) -> dict[str, Geometry]:
    """The shape of each land space, of SCENERY and of WATER. Together they fill the frame."""
    frame = recipe.frame
    countries = earth.countries(recipe.tables["islands"])
    claims = recipe.claims()
    if unknown := {name for claim in claims for name in claim.countries} - earth.names - set(recipe.tables["islands"]):
        raise ValueError(f"{recipe.name}: no such countries: {sorted(unknown)}")
    outlines = [frame if claim.outline is None else _irregular(earth, claim.outline) for claim in claims]
    channels = [
        shapely.LineString(earth.project(points(channel["along"]))).buffer(channel["width"] / 2, quad_segs=3)
        for channel in recipe.tables["channels"].values()
    ]
    cells = faces(shape.boundary for shape in [frame, *outlines, *channels, *(piece for _, piece in countries)])
    cells = [cell for cell in cells if frame.contains(cell.representative_point())]
    x, y = shapely.get_coordinates(shapely.point_on_surface(cells)).T

    country = np.full(len(cells), WATER, dtype=object)
    for name, piece in [*countries, *((WATER, channel) for channel in channels)]:
        country[shapely.contains_xy(piece, x, y)] = name
    owners = np.where(country == WATER, WATER, SCENERY).astype(object)
    for claim, outline in zip(claims, outlines, strict=True):
        eligible = np.isin(country, list(claim.countries)) if claim.countries else country != WATER
        owners[eligible & shapely.contains_xy(outline, x, y)] = claim.space
    shapes = absorb_scraps(join(cells, owners), {WATER: SMALLEST_EXCLAVE})
    water = shapes.pop(WATER)
    return absorb_scraps(shapes, dict.fromkeys(shapes, SMALLEST_EXCLAVE)) | {WATER: water}


def _irregular(earth: Earth, outline: Points) -> Geometry:
    straight = Polygon(earth.project(outline)).segmentize(5)
    return shapely.make_valid(shapely.transform(straight, wander), method="structure")
