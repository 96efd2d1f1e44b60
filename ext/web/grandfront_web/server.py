"""Serves the page, and the protocol at /rpc, to a browser on this computer."""

import socket
from collections.abc import Callable
from importlib.resources import files

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from grandfront import GrandfrontError
from grandfront.protocol import MOST_BYTES, Server

_LOOPBACK = "127.0.0.1"
_NAMES = (_LOOPBACK, "localhost")
_MEDIA = {
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
    "json": "application/json",
    "svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class _OnlyOurPage:
    """Another site can make a browser send requests here, and by rebinding its own name can read the replies."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._hosts = {f"{name}:{port}" for name in _NAMES} | set(_NAMES if port == 80 else ())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers, app = Headers(scope=scope), self._app
        host = ",".join(headers.getlist("host")).lower()
        if host not in self._hosts:
            app = PlainTextResponse(f"The Host must be {' or '.join(sorted(self._hosts))}.", 403)
        elif any(origin.lower() != f"http://{host}" for origin in headers.getlist("origin")):
            app = PlainTextResponse("The Origin must be the board's own.", 403)
        await app(scope, receive, send_with_headers)


def _page_routes(folder: str = "") -> list[Route]:
    """A route for each file of the page, so that no request's text ever becomes a path."""

    def route(url: str, content: Callable[[], bytes], media: str) -> Route:
        return Route(url, lambda _: Response(content(), media_type=media))

    routes = []
    for entry in files("grandfront_web").joinpath(f"static{folder}").iterdir():
        if entry.is_dir():
            routes += _page_routes(f"{folder}/{entry.name}")
        elif media := _MEDIA.get(entry.name.rpartition(".")[2]):
            url = f"{folder}/{entry.name}"
            routes += [route(each, entry.read_bytes, media) for each in {url, url.removesuffix("index.html")}]
    return routes


def _application(port: int) -> ASGIApp:
    server = Server()

    async def rpc(request: Request) -> Response:
        # A form on another site cannot send this type.
        if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            return PlainTextResponse("The Content-Type must be application/json.", 415)
        body = bytearray()
        try:
            async for chunk in request.stream():
                # Just enough is kept to be refused as too large. The rest is read, or the sender would miss the reply.
                body += chunk[: MOST_BYTES + 1 - len(body)]
        except ClientDisconnect:
            return Response(status_code=400)
        reply = await run_in_threadpool(server.handle, bytes(body))
        return Response(status_code=204) if reply is None else Response(reply, media_type="application/json")

    return _OnlyOurPage(Starlette(routes=[Route("/rpc", rpc, methods=["POST"]), *_page_routes()]), port)


def run(port: int, announce: Callable[[str], None]) -> None:
    """Serve until interrupted. `announce` is given the address, once a browser could connect."""
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as failure:
        raise GrandfrontError(f"cannot listen on port {port}: {failure.strerror}; choose another with --port") from None
    with listener:
        # Without it each reply waits 40 ms for an acknowledgement. Connections inherit it.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port = listener.getsockname()[1]
        config = uvicorn.Config(
            _application(port), log_level="warning", lifespan="off", ws="none", timeout_graceful_shutdown=2
        )
        announce(f"http://{_LOOPBACK}:{port}/")
        uvicorn.Server(config).run([listener])
