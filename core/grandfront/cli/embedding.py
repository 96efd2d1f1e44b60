"""`serve`, `web` and `build-c`."""

import json
import sys
from argparse import Namespace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from grandfront import GrandfrontError
from grandfront.support.names import whole_number


def serve(args: Namespace) -> None:
    from grandfront.protocol import schema, stdio

    if args.schema and args.store is not None:
        raise GrandfrontError("--store goes with --stdio, not with --schema")
    if args.schema:
        print(json.dumps(schema(), indent=2))
    else:
        stdio.serve(args.store)


def web(args: Namespace) -> None:
    port = whole_number(args.port, "--port", 0, 65535)
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise GrandfrontError('the browser board needs the extra `web`: in a clone, run pip install ".[web]"')
    from grandfront_web.server import run

    def announce(url: str) -> None:
        print(json.dumps({"url": url}) if args.json else f"The board is at {url} (Ctrl-C stops it).")
        sys.stdout.flush()
        if args.open:
            import webbrowser

            webbrowser.open(url)

    run(port, announce)


def build_c(args: Namespace) -> dict[str, Any]:
    from grandfront_c.library import build

    library, header = build(Path(args.out))
    if not args.json:
        print(f"Built {library} and {header}")
    return {"library": str(library), "header": str(header), "python": sys.executable}
