"""A result as one HTML page, which loads nothing else."""

from collections.abc import Iterable
from html import escape

from grandfront.lab.reports.parts import Bullets, Command, Part, Result, Table
from grandfront.lab.reports.summary import figures_of, summary_of, title_of
from grandfront.support.names import printable

_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.5 sans-serif; color: #222; background: #fff; max-width: 860px; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.5em; line-height: 1.25 }
h2 { font-size: 1em; margin: 1.2em 0 .3em }
h1, p, li, pre { overflow-wrap: anywhere }
ul { margin-top: 0 }
pre { white-space: pre-wrap; background: #f4f4f4; margin-top: 0; padding: .5em 1em }
.note { background: #f3f0e6; padding: .5em 1em }
section { overflow-x: auto; margin: 1.5em 0 }
table { border-collapse: collapse; width: 100%; font-size: 14px; font-variant-numeric: tabular-nums }
caption { font-weight: bold; text-align: left; padding: .4em 0 }
th, td { text-align: left; padding: .25em .8em .25em 0; border-bottom: 1px solid #e3e3e3 }
td:not(:last-child) { white-space: nowrap }
svg { display: block; max-width: 100%; height: auto; margin: 1.5em 0 }
</style>"""


def _escaped(text: object) -> str:
    return escape(printable(text))


def _row(tag: str, cells: Iterable[object]) -> str:
    return f"<tr>{''.join(f'<{tag}>{_escaped(cell)}</{tag}>' for cell in cells)}</tr>\n"


def _html(part: Part) -> str:
    if isinstance(part, str):
        return f"<p>{_escaped(part)}</p>"
    if isinstance(part, Command):
        return f"<h2>{_escaped(part.title)}</h2><pre>{_escaped(part.line)}</pre>"
    if isinstance(part, Bullets):
        return f"<h2>{_escaped(part.title)}</h2><ul>{''.join(f'<li>{_escaped(line)}</li>' for line in part.rows)}</ul>"
    rows = "".join([_row("th", part.headings), *(_row("td", row) for row in part.rows)])
    return f"<section><table><caption>{_escaped(part.title)}</caption>\n{rows}</table></section>"


def page_of(result: Result) -> str:
    """The findings in words come first, then the main chart, the tables and the other charts."""
    title, parts, charts = _escaped(title_of(result)), summary_of(result), list(figures_of(result).values())
    first = next((at for at, part in enumerate(parts) if isinstance(part, Table)), len(parts))
    top, note = (
        [_HEAD, f"<title>{title}</title>", f"<h1>{title}</h1>"],
        f'<p class="note">{_escaped(result["note"])}</p>',
    )
    last = max((at + 1 for at, part in enumerate(parts) if isinstance(part, Table)), default=first)
    texts = list(map(_html, parts))
    body = [*texts[:first], note, *charts[:1], *texts[first:last], *charts[1:], *texts[last:]]
    return "\n".join([*top, *body, "</html>\n"])
