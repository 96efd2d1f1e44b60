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
    if not all(map(find_spec, ("starlette", "uvicorn", "platformdirs"))):
        raise GrandfrontError('the browser board needs the extra `web`: in a clone, run pip install ".[web]"')
    from grandfront_web.access import Site
    from grandfront_web.server import run

    def announce(site: Site, store: Path, key_file: Path) -> None:
        if args.json:
            shared = {"public_url": site.friends_url, "key_file": str(key_file)} if site.is_shared else {}
            print(json.dumps({"url": site.url, "store": str(store)} | shared))
        else:
            print(f"The board is at {site.url} (Ctrl-C stops it).\nGames are kept in {store}.")
        if site.is_shared and not args.json:
            print(f"Friends reach it at {site.friends_url}, by the links under Players in a game.")
            # The key is not printed, since output is often kept as a log.
            print(f"The page will ask for the host's key, which is in {key_file}.")
        sys.stdout.flush()
        if args.open:
            import webbrowser

            webbrowser.open(site.url)

    run(args.host, port, args.store, args.public_url, announce)


def build_c(args: Namespace) -> dict[str, Any]:
    from grandfront_c.library import build

    library, header = build(Path(args.out))
    if not args.json:
        print(f"Built {library} and {header}")
    return {"library": str(library), "header": str(header), "python": sys.executable}
