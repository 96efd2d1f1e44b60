"""The protocol on standard input and output, one message a line."""

import os
import sys
from collections.abc import Iterator
from typing import BinaryIO

from grandfront.protocol.messages import MOST_BYTES
from grandfront.protocol.server import Server


def _messages(source: BinaryIO) -> Iterator[bytes]:
    """Of a line that is too long, only enough is kept for it to be refused."""
    longest = MOST_BYTES + len(b"\r\n")
    while line := source.readline(longest):
        if len(line) == longest and not line.endswith(b"\n"):
            while (rest := source.readline(longest)) and not rest.endswith(b"\n"):
                pass
            yield line
        elif not line.isspace():
            yield line.rstrip(b"\r\n")


def serve(store: str | None = None) -> None:
    """Answer until the input ends."""
    sys.stdout.flush()
    with Server(store) as server, os.fdopen(os.dup(sys.stdout.fileno()), "wb") as replies:
        # Whatever a plugin prints, from Python or from C, would otherwise land among the replies.
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        for message in _messages(sys.stdin.buffer):
            if (reply := server.handle(message)) is not None:
                replies.write(reply.encode() + b"\n")
                replies.flush()
