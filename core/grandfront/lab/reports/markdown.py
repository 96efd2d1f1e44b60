"""A result as Markdown, to post on a forum."""

from grandfront.lab.reports.parts import Bullets, Command, Part, Result
from grandfront.lab.reports.summary import summary_of, title_of
from grandfront.support.markdown import inline, line, table
from grandfront.support.names import printable


def _block(part: Part) -> str:
    if isinstance(part, str):
        return line(part)
    if isinstance(part, Command):
        lines = [f"    {printable(part.line)}"]  # unlike a fence, nothing in the line can end it
    elif isinstance(part, Bullets):
        lines = [f"- {line(row)}" for row in part.rows]
    else:
        lines = table(part.headings, part.rows)
    return "\n".join([f"**{inline(part.title)}**", "", *lines])


def markdown_of(result: Result) -> str:
    return "\n\n".join([f"# {inline(title_of(result))}", *map(_block, summary_of(result))]) + "\n"
