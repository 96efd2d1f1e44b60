"""Keeps control characters off the terminal. Files come from anyone, and commands print what is in them."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO, cast

# All but tab and the ends of lines; and the marks that reorder text.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")


def escaped(text: str) -> str:
    """With each control character spelt as TOML and JSON spell it."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


class _Guarded:
    """A text stream that escapes whatever is written to it."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def write(self, text: str) -> int:
        self.stream.write(escaped(text))
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


def unguarded(stream: TextIO) -> TextIO:
    """For styled text, whose parts the caller has escaped."""
    return cast(Any, stream).stream if isinstance(cast(Any, stream), _Guarded) else stream


def _guarded(stream: TextIO) -> TextIO:
    if hasattr(stream, "reconfigure"):
        stream.reconfigure(errors="replace")
    return stream and cast(TextIO, _Guarded(unguarded(stream)))


def guard_streams() -> None:
    """For the rest of the process."""
    os.environ["PYTHON_COLORS"] = "0"  # the colours of tracebacks and of argparse would be escaped too
    sys.stdout, sys.stderr = _guarded(sys.stdout), _guarded(sys.stderr)


@contextmanager
def guarded_streams() -> Iterator[None]:
    with redirect_stdout(_guarded(sys.stdout)), redirect_stderr(_guarded(sys.stderr)):
        yield
