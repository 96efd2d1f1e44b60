"""Runs the board: opens its port and its store, and serves until it is interrupted."""

import socket
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import uvicorn
from platformdirs import user_data_path
from starlette.applications import Starlette

from grandfront import GrandfrontError
from grandfront.protocol import Server
from grandfront_web.access import OnlyOurPage, Site, host_key, read_public_url
from grandfront_web.routes import Board

_SWITCH_SECONDS = 0.0005


class _WebServer(uvicorn.Server):
    def __init__(self, board: Board, site: Site) -> None:
        app = OnlyOurPage(Starlette(routes=board.routes()), site)
        super().__init__(
            uvicorn.Config(app, log_level="warning", lifespan="off", ws="none", timeout_graceful_shutdown=2)
        )
        self._board = board

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._board.end_waits()
        await super().shutdown(sockets)


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, ValueError, TypeError) as failure:
        cause = getattr(failure, "strerror", None) or failure
        raise GrandfrontError(f"cannot listen on port {port} of {host}: {cause}; check --host and --port") from None
    # Without it each reply waits 40 ms for an acknowledgement. Connections inherit it.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _default_store() -> Path:
    try:
        return user_data_path("grandfront", appauthor=False, ensure_exists=True) / "games.sqlite"
    except OSError as failure:
        raise GrandfrontError(f"cannot make {failure.filename}: {failure.strerror}; give --store FILE") from None


def run(
    host: str, port: int, store: str | None, public_url: str | None, announce: Callable[[Site, Path, Path], None]
) -> None:
    """`announce` is given the site, the store and the key's file, once a browser could connect."""
    if not host.strip():  # a socket would take it for every address
        raise GrandfrontError("--host needs an address, such as 0.0.0.0")
    public_url = None if public_url is None else read_public_url(public_url)
    with _listen(host, port) as listener, Server(path := _default_store() if store is None else Path(store)) as server:
        address, port = listener.getsockname()[:2]
        site, key_file = Site(address, port, public_url), Path(f"{path}.key")
        if site.is_shared:
            site = replace(site, key=host_key(key_file))
        # A quick request gives up the interpreter dozens of times, and waits this long to get it back from a slow one.
        sys.setswitchinterval(_SWITCH_SECONDS)
        web_server = _WebServer(Board(server, site), site)
        announce(site, path, key_file)
        web_server.run([listener])
