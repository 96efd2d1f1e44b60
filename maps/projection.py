"""From degrees to map units: Miller's projection, stretched like a rubber sheet to meet a list of pins."""

import numpy as np

from maps.atlas import Points


class Projection:
    """A thin-plate spline, which is the least bent sheet that passes through every pin."""

    def __init__(self, degrees: Points, units: Points) -> None:
        self._pins = _miller(degrees)
        terms = self._terms(self._pins)
        system = np.vstack([terms, np.hstack([terms[:, -3:].T, np.zeros((3, 3))])])
        self._weights = np.linalg.solve(system, np.vstack([units, np.zeros((3, 2))]))

    def __call__(self, degrees: Points) -> Points:
        # Rounding hides the last bits, which differ between builds of the linear algebra library.
        return np.round(self._terms(_miller(degrees)) @ self._weights, 3)

    def _terms(self, points: Points) -> Points:
        squared = ((points[:, None] - self._pins[None]) ** 2).sum(axis=2)
        return np.column_stack([squared * np.log(np.maximum(squared, 1e-12)), np.ones(len(points)), points])


def _miller(degrees: Points) -> Points:
    longitude, latitude = np.radians(degrees).T
    return np.column_stack([longitude, 1.25 * np.arcsinh(np.tan(0.8 * latitude))])


def wander(points: Points) -> Points:
    """Make ruled lines irregular. The shift depends only on the place, so lines that met still meet."""
    shifted = points.copy()
    for turn, (wavelength, height) in enumerate([(170, 3.6), (113, 2.8), (71, 2.2), (47, 1.5), (29, 1.1), (17, 0.7)]):
        for axis in (0, 1):
            angle = 2.4 * turn + 1.3 * axis + 0.5
            along = points @ np.array([np.cos(angle), np.sin(angle)])
            shifted[:, axis] += height * np.sin(2 * np.pi * along / wavelength + turn)
    return np.round(shifted, 3)
