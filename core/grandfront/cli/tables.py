"""Tables for the terminal."""

import sys
from collections.abc import Iterable, Sequence
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from grandfront.cli.terminal import escaped, unguarded

PIPED_WIDTH = 160


def print_table(
    title: str, headings: Sequence[str], rows: Iterable[Sequence[object]], file: TextIO | None = None
) -> None:
    """Cells are plain text, so a name from a user's file is never read as markup."""
    table = Table(
        title=Text(escaped(title), style="bold"),
        title_justify="left",
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
    )
    cells = [[Text(escaped(str(cell))) for cell in row] for row in rows]
    for number, heading in enumerate(headings):
        widest = max((len(row[number]) for row in cells), default=0)
        table.add_column(Text(escaped(heading)), overflow="fold", no_wrap=number == 0 and widest <= 40)
    for row in cells:
        table.add_row(*row)
    file = unguarded(file or sys.stdout)  # the table's own styles are escape sequences
    console = Console(file=file)
    if not console.is_terminal:
        console.width = PIPED_WIDTH
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()), end="\n\n", file=file)
