"""Natural Earth's country outlines, from the npm package `world-atlas`."""

import hashlib
import json
import subprocess
import tarfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]

VERSION = "2.0.2"
SHA256 = "032e7765f2ce00edaeafec23ff22bc3b77e42987c257da944cc585b452c05b97"
# The world is cut open at the Bering Strait, where the cut crosses no mainland.
WESTERN_EDGE = -168.5


def fetch(cache: Path) -> Path:
    archive = cache / f"world-atlas-{VERSION}.tgz"
    if not archive.exists():
        cache.mkdir(parents=True, exist_ok=True)
        subprocess.run(["npm", "pack", "--silent", f"world-atlas@{VERSION}"], cwd=cache, check=True)
    if hashlib.sha256(archive.read_bytes()).hexdigest() != SHA256:
        raise ValueError(f"{archive} is not world-atlas {VERSION}; delete it to fetch it again")
    return archive


class Atlas:
    """One TopoJSON file. Neighbours share their arcs, so a border reshaped arc by arc still fits on both sides."""

    def __init__(self, archive: Path, scale: str) -> None:
        with tarfile.open(archive) as package:
            file = package.extractfile(f"package/countries-{scale}.json")
            assert file is not None
            topology = json.load(file)
        transform = topology["transform"]
        self._arcs = [np.cumsum(arc, axis=0) * transform["scale"] + transform["translate"] for arc in topology["arcs"]]
        for arc in self._arcs:
            arc[arc[:, 0] < WESTERN_EDGE, 0] += 360
        self._countries = topology["objects"]["countries"]["geometries"]

    def shores(self, reshape: Callable[[Points], Points] = lambda arc: arc) -> list[tuple[str, Points]]:
        """The outer ring of each piece of each country, in degrees unless `reshape` says otherwise."""
        reshaped = [reshape(arc) for arc in self._arcs]
        shores = []
        for country in self._countries:
            pieces = country["arcs"] if country["type"] == "MultiPolygon" else [country["arcs"]]
            for outer, *_ in pieces:
                straddles_the_cut = np.ptp(_ring(self._arcs, outer)[:, 0]) > 300
                if not straddles_the_cut:
                    shores.append((country["properties"]["name"], _ring(reshaped, outer)))
        return shores


def _ring(arcs: list[Points], numbers: list[int]) -> Points:
    return np.concatenate([arcs[number] if number >= 0 else arcs[~number][::-1] for number in numbers])
