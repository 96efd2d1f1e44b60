"""Shows how far a run has come, on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

BAR_SECONDS = 0.1
LINE_SECONDS = 15


@contextmanager
def progress_of(title: str, total: int, shown: bool) -> Iterator[Callable[[int], None]]:
    """A bar at a terminal, and otherwise a line now and then. Call what it gives with the number done."""
    if not shown:
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    live, last = sys.stderr.isatty(), monotonic()
    # With a thread to refresh it, the bar could hold a lock while workers are forked.
    # It is drawn with escape sequences, which the command line keeps out of `sys.stderr`.
    console = Console(file=sys.__stderr__)
    bar = Progress(
        *columns, console=console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
    )
    task = bar.add_task(title, total=total)

    def show(done: int) -> None:
        nonlocal last
        if monotonic() - last >= (BAR_SECONDS if live else LINE_SECONDS):
            last = monotonic()
            if live:
                bar.update(task, completed=done, refresh=True)
            else:
                print(f"{title}: {done} of {total}", file=sys.stderr, flush=True)

    if live:
        with bar:
            yield show
    else:
        yield show
