"""A result as Markdown, to post on a forum."""

import re
from collections.abc import Iterable

from grandfront.lab.reports.charts import printable
from grandfront.lab.reports.parts import Bullets, Command, Part, Result
from grandfront.lab.reports.summary import summary_of, title_of

# What would begin a style, a link, a tag, a formula or a mention. Inside a word, an underscore begins nothing.
_MARKUP = re.compile(r"[\\`*\[\]<>|#~&$@]|(?<![^\W_])_|_(?![^\W_])|(?<=\w):(?=//)|(?<=\bwww)\.")
_LIST_MARK = re.compile(r"^(\d*)([-+=.)])")


def _text(text: object) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text).strip())


def _line(text: str) -> str:
    return _LIST_MARK.sub(r"\1\\\2", _text(text))


def _row(cells: Iterable[object]) -> str:
    return f"| {' | '.join(map(_text, cells))} |"


def _block(part: Part) -> str:
    if isinstance(part, str):
        return _line(part)
    if isinstance(part, Command):
        lines = [f"    {printable(part.line)}"]  # unlike a fence, nothing in the line can end it
    elif isinstance(part, Bullets):
        lines = [f"- {_line(line)}" for line in part.rows]
    else:
        lines = [_row(part.headings), _row("---" for _ in part.headings), *map(_row, part.rows)]
    return "\n".join([f"**{_text(part.title)}**", "", *lines])


def markdown_of(result: Result) -> str:
    return "\n\n".join([f"# {_text(title_of(result))}", *map(_block, summary_of(result))]) + "\n"
