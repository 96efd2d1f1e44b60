"""The command line."""

import atexit
import gc
import json
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from grandfront.cli.arguments import parser
from grandfront.cli.terminal import guard_streams, guarded_streams
from grandfront.errors import GrandfrontError


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. Each prints for people, unless `--json` is given, and returns its JSON document.

    One whose document may be too large to hold prints it as it goes, and returns None.
    """
    if arguments is None:
        # The process ends with the command. Collecting every module's objects on the way out takes longer than `odds`.
        atexit.register(gc.freeze)
        guard_streams()  # for good, since a traceback is printed after this returns
    with guarded_streams():
        return _run(arguments)


def _run(arguments: Sequence[str] | None) -> int:
    args = parser().parse_args(arguments)
    try:
        # Only the module of the command is imported, which keeps `odds` quick to start.
        module, function = args.run.split(":")
        document = getattr(import_module(f"grandfront.cli.{module}"), function)(args)
        if args.json and document is not None:
            print(json.dumps(document, indent=2))
        sys.stdout.flush()
    except GrandfrontError as failure:
        print(f"grandfront: {failure}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\ngrandfront: interrupted", file=sys.stderr)
        return 130
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return getattr(args, "status", 0)  # a command that ran may still have bad news
