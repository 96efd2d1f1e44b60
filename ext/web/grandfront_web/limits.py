"""How much one caller may ask of a shared board. A caller is a network address, with the id that it uses."""

import asyncio
import math
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from weakref import WeakValueDictionary

from starlette.exceptions import HTTPException

GUEST_BYTES = 256 * 1024
BODY_SECONDS = 30
PER_SECOND, BURST = 40, 400
BYTES_PER_REQUEST = 2048  # a larger one counts as several, so a batch is no way round the rate
AT_ONCE, MOST_PENDING = 2, 100
_MOST_CALLERS = 10_000


def _too_many(seconds: float) -> HTTPException:
    return HTTPException(429, "Too many requests. Try again shortly.", {"Retry-After": str(math.ceil(seconds))})


class Limits:
    """Only the event loop uses it."""

    def __init__(self) -> None:
        self._paid_until: dict[str, float] = {}  # the caller that was seen last comes last
        self._pending: Counter[str] = Counter()
        self._lanes: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    def charge(self, caller: str, requests: float) -> None:
        """The generic cell rate algorithm: each request takes up time, and a caller may run a burst ahead."""
        now = time.monotonic()
        until = max(now, self._paid_until.get(caller, now)) + requests / PER_SECOND
        if (excess := until - now - BURST / PER_SECOND) > 0:
            raise _too_many(excess)
        self._paid_until.pop(caller, None)
        self._paid_until[caller] = until
        if len(self._paid_until) > _MOST_CALLERS:
            del self._paid_until[next(iter(self._paid_until))]

    @contextmanager
    def pending(self, caller: str) -> Iterator[None]:
        """Count a request that is not yet answered."""
        if self._pending[caller] >= MOST_PENDING:
            raise _too_many(1)
        self._pending[caller] += 1
        try:
            yield
        finally:
            self._pending[caller] -= 1
            if not self._pending[caller]:
                del self._pending[caller]

    @asynccontextmanager
    async def lane(self, caller: str) -> AsyncIterator[None]:
        """A caller's slow requests queue here, and so cannot take every thread."""
        async with self._lanes.setdefault(caller, asyncio.Semaphore(AT_ONCE)):
            yield
