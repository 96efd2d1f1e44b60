"""Who may reach the board: where it listens, which pages may call it, and the host's key."""

import os
import re
import secrets
import socket
from dataclasses import dataclass, field
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from grandfront import GrandfrontError

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_FROM_A_PROXY = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


def read_public_url(text: str) -> str:
    """As a browser would write it, with a slash at its end."""
    problem = GrandfrontError(f"--public-url is an address such as https://example.org/, not {text!r}")
    try:
        url = urlsplit(text)
        port, name = url.port, (url.hostname or "").encode("idna").decode()
    except ValueError:
        raise problem from None
    if url.scheme not in ("http", "https") or not name or url.query or url.fragment or url.username or " " in text:
        raise problem
    usual = 443 if url.scheme == "https" else 80
    return f"{url.scheme}://{_authority(name, port or usual, usual)}{url.path.rstrip('/')}/"


def _authority(name: str, port: int, usual: int = 80) -> str:
    return (f"[{name}]" if ":" in name else name) + f":{port}" * (port != usual)


def host_key(path: Path) -> str:
    """The key in a file, which is made if it is missing."""
    try:
        if not path.exists():
            with open(path, "x", encoding="ascii", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                print(secrets.token_urlsafe(32), file=file)
        key = path.read_text(encoding="ascii", errors="replace").strip()
    except OSError as failure:
        raise GrandfrontError(f"cannot use the key file {path}: {failure.strerror}") from None
    if not re.fullmatch(r"[\w-]{43,}", key, re.ASCII):
        raise GrandfrontError(f"{path} does not hold a key; delete it, and a new one will be made")
    return key


@dataclass(frozen=True)
class Site:
    """Where the board is. If it `is_shared`, others can reach it, and only whoever has the `key` is the host."""

    address: str
    port: int
    public_url: str | None = None
    key: str = field(default="", repr=False)

    @property
    def is_shared(self) -> bool:
        return self.public_url is not None or not ip_address(self.address).is_loopback

    @property
    def url(self) -> str:
        """For a browser on this computer."""
        name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.address, self.address)
        return f"http://{_authority(name, self.port)}/"

    @property
    def friends_url(self) -> str:
        if self.public_url is None and ip_address(self.address).is_unspecified:
            return f"http://{_authority(socket.gethostname(), self.port)}/"
        return self.public_url or self.url

    def is_host(self, headers: Headers) -> bool:
        shown = headers.get("authorization", "").encode()
        return not self.is_shared or (bool(self.key) and secrets.compare_digest(shown, f"Bearer {self.key}".encode()))

    def objection(self, headers: Headers) -> str | None:
        """Another site can make a browser send requests here, and by rebinding its own name can read the replies.

        A shared board may go by any name, since it gives nothing to a page that has no key.
        """
        host = ",".join(headers.getlist("host")).lower()
        if not self.is_shared:
            names = {_authority(name, self.port, usual) for name in (self.address, "localhost") for usual in (0, 80)}
            if any(name in headers for name in _FROM_A_PROXY):
                return "Behind a proxy, start the board with --public-url."
            if host not in names:
                return f"The Host must be {' or '.join(sorted(names))}."
        ours = {f"http://{host}", "/".join(self.friends_url.split("/")[:3])}
        if any(origin.lower() not in ours for origin in headers.getlist("origin")):
            return "The Origin must be the board's own."
        return None


class OnlyOurPage:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        objection = self._site.objection(Headers(scope=scope))
        await (PlainTextResponse(objection, 403) if objection else self._app)(scope, receive, send_with_headers)
