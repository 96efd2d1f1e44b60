"""Writes users' text into Markdown so that it stays text."""

import re
from collections.abc import Iterable

from grandfront.support.names import printable

# What would begin a style, a link, a tag, a formula or a mention. Inside a word, an underscore begins nothing.
_MARKUP = re.compile(r"[\\`*\[\]<>|#~&$@]|(?<![^\W_])_|_(?![^\W_])|(?<=\w):(?=//)|(?<=\bwww)\.")
_LIST_MARK = re.compile(r"^(\d*)([-+=.)])")


def inline(text: object) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text).strip())


def line(text: str) -> str:
    return _LIST_MARK.sub(r"\1\\\2", inline(text))


def table(headings: Iterable[object], rows: Iterable[Iterable[object]]) -> list[str]:
    top = list(headings)
    lines: list[Iterable[object]] = [top, ["---"] * len(top), *rows]
    return [f"| {' | '.join(map(inline, cells))} |" for cells in lines]
