"""Stops a bot that never answers."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

TICK_SECONDS = 1.0
MOST_TICKS = 60  # counted one by one, so that a run may be suspended for any time


class NoAnswer(BaseException):
    """It is no Exception, so that a bot does not catch it by accident."""


@contextmanager
def watchdog(progress: Callable[[], int]) -> Iterator[None]:
    """Raise NoAnswer once `progress` has stood still for too long. Only a main thread with a free alarm can."""
    if not (
        hasattr(signal, "setitimer")
        and threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGALRM) == signal.SIG_DFL
    ):
        yield
        return
    seen, ticks = progress(), 0

    def tick(*_: object) -> None:
        nonlocal seen, ticks
        seen, ticks = progress(), ticks + 1 if progress() == seen else 0
        if ticks >= MOST_TICKS:
            raise NoAnswer(f"gave no answer in {MOST_TICKS * TICK_SECONDS:g} seconds")

    signal.signal(signal.SIGALRM, tick)
    signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS, TICK_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
