"""Where the rules have four spaces meet at a corner, draws the corner."""

import itertools

import shapely
from shapely import Geometry, Point

from maps.recipe import Recipe
from maps.shapes import GRID, faces, join

LONGEST_PINCH = 40


def pinch_corners(land: dict[str, Geometry], recipe: Recipe) -> dict[str, Geometry]:
    """Shrink to a point each short border that the rules do not have. A long one is a fault of the recipe."""
    for one, other in itertools.combinations(sorted(set(land) & set(recipe.neighbours)), 2):
        if other not in recipe.neighbours[one] and land[one].intersects(land[other]):
            border = land[one].boundary.intersection(land[other].boundary)
            reach = shapely.minimum_bounding_radius(border)
            if border.length > 0 and reach < LONGEST_PINCH / 2:
                land = _pinch(land, shapely.set_precision(border.envelope.centroid, GRID), reach * 1.3 + 6)
    return land


def _pinch(land: dict[str, Geometry], centre: Point, radius: float) -> dict[str, Geometry]:
    """Cut a disc like a cake: each slice goes to whoever holds its rim."""
    disc = centre.buffer(radius)
    near = {name: shape for name, shape in land.items() if shape.intersects(disc)}
    borders = [shape.boundary for shape in near.values()]
    crossings = shapely.get_coordinates(shapely.intersection(borders, disc.boundary))
    spokes = [shapely.LineString([centre, centre.coords[0] + (each - centre.coords[0]) * 1.05]) for each in crossings]
    cells, owners = [], []
    for cell in faces([*borders, disc.boundary, *spokes]):
        probe = cell.representative_point()
        if (distance := probe.distance(centre)) < radius:
            x, y = (probe.x - centre.x) * radius / distance, (probe.y - centre.y) * radius / distance
            probe = Point(centre.x + x, centre.y + y)
        if owner := next((name for name, shape in near.items() if shape.intersects(probe)), None):
            cells.append(cell)
            owners.append(owner)
    return land | join(cells, owners)
