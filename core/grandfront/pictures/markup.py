"""Writes SVG, in which the names that users chose stay text."""

from collections.abc import Iterable
from html import escape
from itertools import groupby, pairwise

from grandfront.pictures.geometry import Ring


def as_text(text: object) -> str:
    """XML has no way to write a control character."""
    return escape("".join(letter if letter.isprintable() or letter == "\n" else "\ufffd" for letter in str(text)))


def tag(name: str, *content: str, **attributes: object) -> str:
    """`content` is markup already. An attribute that is None is left out."""
    written = "".join(
        f' {key.replace("_", "-")}="{f"{round(value, 2):g}" if isinstance(value, float) else escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{''.join(content)}</{name}>" if content else f"<{name}{written}/>"


def text_width(text: str, size: float) -> float:
    """A generous guess, since the font is the viewer's."""
    return size * sum(0.66 if ord(letter) < 0x2E80 else 1 for letter in text)


def path_of(rings: Iterable[Ring], scale: float) -> str:
    """To the nearest unit of the picture."""
    path = ""
    for ring in rings:
        points = [point for point, _ in groupby((round(x * scale), round(y * scale)) for x, y in ring)]
        if len(points) > 2:
            steps = " ".join(f"{to_x - x} {to_y - y}" for (x, y), (to_x, to_y) in pairwise(points))
            path += f"M{points[0][0]} {points[0][1]}l{steps}z".replace(" -", "-")
    return path
