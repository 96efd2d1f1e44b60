"""What the board answers: the page, the protocol at /rpc, news of a game at /wait, and who is asking at /site."""

import asyncio
import json
import re
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from functools import partial
from importlib.resources import files

from anyio import CapacityLimiter, to_thread
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from grandfront import GrandfrontError
from grandfront.protocol import MOST_BYTES, Server
from grandfront_web.access import Site
from grandfront_web.limits import BODY_SECONDS, BYTES_PER_REQUEST, GUEST_BYTES, Limits

_MEDIA = {
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
    "json": "application/json",
    "svg": "image/svg+xml",
}
_WAIT_SECONDS = 25  # proxies give up on a quiet request after 30 or 60
_THREADS = 128
_FILE_COST = 0.2  # in requests; the page has some 70 files
_IDS = re.compile(rb'"id"\s*:\s*"([\w-]{16,64})"')


def _caller(request: Request, id: str | None = None) -> str:
    """Spectators share an id, and a household an address."""
    return f"{id} at {request.client and request.client.host}"


class Board:
    def __init__(self, server: Server, site: Site) -> None:
        self._server, self._site, self._limits = server, site, Limits()
        self._threads = CapacityLimiter(_THREADS)
        self._waits: set[asyncio.Event] = set()

    def routes(self) -> list[Route]:
        posts = [Route("/rpc", self._rpc, methods=["POST"]), Route("/wait", self._wait, methods=["POST"])]
        return [*posts, Route("/site", self._about), *self._page_routes()]

    def end_waits(self) -> None:
        for wait in self._waits:
            wait.set()

    def _page_routes(self, folder: str = "") -> list[Route]:
        """A route for each file of the page, so that no request's text ever becomes a path."""
        routes = []
        for entry in files("grandfront_web").joinpath(f"static{folder}").iterdir():
            if entry.is_dir():
                routes += self._page_routes(f"{folder}/{entry.name}")
            elif media := _MEDIA.get(entry.name.rpartition(".")[2]):
                url, send = f"{folder}/{entry.name}", partial(self._file, entry.read_bytes, media)
                routes += [Route(each, send) for each in {url, url.removesuffix("index.html")}]
        return routes

    def _charge(self, request: Request, cost: float, id: str | None = None) -> str:
        """The caller, if it is within its rate."""
        caller = _caller(request, id)
        if not self._site.is_host(request.headers):
            self._limits.charge(caller, cost)
        return caller

    async def _file(self, content: Callable[[], bytes], media: str, request: Request) -> Response:
        self._charge(request, _FILE_COST)
        return Response(content(), media_type=media)

    async def _about(self, request: Request) -> Response:
        self._charge(request, 1)
        site = self._site
        if not site.is_host(request.headers):
            return JSONResponse({"host": False})
        return JSONResponse(
            {"host": True, "shared": site.is_shared, "public_url": site.public_url, "url": site.friends_url}
        )

    async def _body(self, request: Request) -> bytes:
        # A form on another site cannot send this type.
        if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            raise HTTPException(415, "The Content-Type must be application/json.")
        body, is_host = bytearray(), self._site.is_host(request.headers)
        most = MOST_BYTES if is_host else GUEST_BYTES
        try:
            async with asyncio.timeout(BODY_SECONDS), AsyncExitStack() as sending:
                if not is_host:
                    sending.enter_context(self._limits.pending(f"sending {_caller(request)}"))
                async for chunk in request.stream():
                    # Just enough is kept to be refused as too large.
                    body += chunk[: most + 1 - len(body)]
                    if len(body) > most and not is_host:
                        self._charge(request, len(body) / BYTES_PER_REQUEST)
                        raise HTTPException(413, f"Without the host's key, a message may hold {most >> 10} KB.")
        except TimeoutError:
            raise HTTPException(408, "The message took too long to arrive.") from None
        except ClientDisconnect:
            raise HTTPException(400) from None
        return bytes(body)

    async def _rpc(self, request: Request) -> Response:
        body, is_guest = await self._body(request), not self._site.is_host(request.headers)
        # This only picks the queue, without parsing in the event loop. The server decides what an id may do.
        named = (found[1].decode() for found in _IDS.finditer(body, 0, GUEST_BYTES))
        id = next((each for each in named if each in self._server), None)
        caller = self._charge(request, 1 + len(body) // BYTES_PER_REQUEST, id)
        async with AsyncExitStack() as turn:
            if is_guest:
                turn.enter_context(self._limits.pending(caller))
            if is_guest or id:
                await turn.enter_async_context(self._limits.lane(f"{id or caller} {is_guest}"))
            reply = await to_thread.run_sync(partial(self._server.handle, body, guest=is_guest), limiter=self._threads)
        return Response(status_code=204) if reply is None else Response(reply, media_type="application/json")

    async def _wait(self, request: Request) -> Response:
        """Answers once the game has changed or is gone, or else after a while. It holds no thread."""
        asked = None
        with suppress(ValueError, RecursionError):
            asked = json.loads(await self._body(request))
        id, revision = (asked.get("id"), asked.get("revision")) if isinstance(asked, dict) else (None, None)
        caller = self._charge(request, 1, id if isinstance(id, str) and id in self._server else None)
        if not isinstance(id, str) or type(revision) is not int:
            raise HTTPException(400, 'Send {"id": TEXT, "revision": NUMBER}.')
        changed, loop = asyncio.Event(), asyncio.get_running_loop()

        def notify() -> None:
            with suppress(RuntimeError):  # the server has stopped
                loop.call_soon_threadsafe(changed.set)

        self._waits.add(changed)
        hanging_up = asyncio.ensure_future(request.receive())
        hanging_up.add_done_callback(lambda _: changed.set())
        try:
            with self._limits.pending(f"waiting {caller}"), self._server.watching(id, revision, notify):
                await asyncio.wait_for(changed.wait(), _WAIT_SECONDS)
        except TimeoutError:
            return JSONResponse({"changed": False})
        except GrandfrontError:  # no game has that id, which the caller's next request will be told
            pass
        finally:
            self._waits.discard(changed)
            hanging_up.cancel()
        return JSONResponse({"changed": True})
