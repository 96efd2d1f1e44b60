"""A colour for each power: the traditional one for a familiar nation, and a distinct one for any other."""

import re
from collections.abc import Iterable
from colorsys import hls_to_rgb
from itertools import count
from typing import NamedTuple

# The hue, saturation and lightness of its land.
_TRADITIONAL = {
    "ussr|russia|russians|soviet union": (6, 42, 60),
    "german(y|s)": (215, 7, 60),
    "uk|britain|british|united kingdom": (38, 42, 66),
    "japan(ese)?": (29, 74, 61),
    "usa?|americans|united states": (88, 27, 57),
    "ital(y|ians)": (20, 26, 52),
    "france|french": (222, 48, 62),
    "chin(a|ese)": (285, 25, 65),
    "finland": (190, 25, 76),
    "r[ou]mania": (55, 55, 58),
    "neutrals?": (45, 28, 83),
}
_SPARE_HUES = (165, 330, 255, 62, 135, 305, 185, 350, 235, 110)
_PALE = 80


class Colours(NamedTuple):
    """Of a power's land, of its pieces, and of what is written on those."""

    land: str
    piece: str
    ink: str


def _hex(hue: float, saturation: float, lightness: float) -> str:
    return "#" + bytes(round(255 * part) for part in hls_to_rgb(hue / 360, lightness / 100, saturation / 100)).hex()


def _palette(hue: float, saturation: float, lightness: float) -> Colours:
    land = _hex(hue, saturation, lightness)
    if lightness > _PALE:  # darkened, the neutrals' parchment would pass for the British tan
        return Colours(land, "#f5f0e1", "#4a4233")
    return Colours(land, _hex(hue, min(saturation * 1.3, 85), min(lightness * 0.52, 33)), "#fffaf0")


UNOWNED = _palette(*_TRADITIONAL["neutrals?"])


def colours_of(powers: Iterable[str]) -> dict[str, Colours]:
    unclaimed, others, found = dict(_TRADITIONAL), count(), {}
    for name in powers:
        if familiar := next((pattern for pattern in unclaimed if re.fullmatch(pattern, name.lower())), None):
            found[name] = _palette(*unclaimed.pop(familiar))
        else:
            lap, place = divmod(next(others), len(_SPARE_HUES))
            found[name] = _palette(_SPARE_HUES[place] + 11 * lap, 38, (58, 73, 45)[lap % 3])
    return found
