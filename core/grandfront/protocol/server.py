"""Turns each message into a call, and whatever comes of that into a reply."""

import json
import math
import os
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from threading import Event, Thread
from typing import Any, Self

from grandfront.errors import GrandfrontError, OutOfDice
from grandfront.protocol import messages
from grandfront.protocol.faults import Code, Fault, error_json
from grandfront.protocol.lobby import Lobby
from grandfront.protocol.methods import LOCKING_ITSELF, METHODS
from grandfront.protocol.parameters import Parameters
from grandfront.protocol.real_dice import dice_fault
from grandfront.protocol.store import Store
from grandfront.support.names import Names, brief

_PARAMETERS = {name: Parameters(method) for name, method in METHODS.items()}
_TIDY_SECONDS = 30
_MOST_FOR_GUEST = 4 * 1024 * 1024
_ENCODER = json.JSONEncoder(separators=(",", ":"), allow_nan=False, default=str)


def _reply(request: Any, key: str, value: Any) -> str:
    return _ENCODER.encode({"jsonrpc": "2.0", "id": messages.id_of(request), key: value})


class Server:
    """It keeps any number of games, and may be called from any thread. Each game answers one request at a time.

    With a `store`, they are kept in that SQLite file, which the server has to itself until it is closed.
    """

    def __init__(self, store: str | os.PathLike[str] | None = None) -> None:
        self._lobby, self._closing = Lobby(Store(store)), Event()
        if store is not None:
            Thread(target=self._tidy, name="grandfront-store", daemon=True).start()

    def _tidy(self) -> None:
        while not self._closing.wait(_TIDY_SECONDS):
            self._lobby.unload_idle()

    def close(self) -> None:
        """Let go of the store. Nothing is lost if the process ends without this."""
        self._closing.set()
        self._lobby.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_failure: object) -> None:
        self.close()

    def __contains__(self, id: str) -> bool:
        """Whether a host or a seat has that id."""
        return id in self._lobby

    @contextmanager
    def watching(self, id: str, revision: int, notify: Callable[[], object]) -> Iterator[None]:
        """Have `notify` called after each change to a game, and at once if that is not at `revision`.

        It is called from the thread that made the change, so it must be quick, and must not raise.
        """
        table = self._lobby[id].table
        table.watchers.add(notify)
        try:
            if table.revision != revision:
                notify()
            yield
        finally:
            table.watchers.discard(notify)

    def handle(self, message: str | bytes, *, guest: bool = False) -> str | None:
        """The reply, as one line of ASCII; None if the message held only notifications.

        A `guest` may only use the id of a seat, and not to close it.
        """
        try:
            parsed = messages.parse(message)
        except Fault as fault:
            return _reply(None, "error", error_json(fault))
        if not isinstance(parsed, list):
            return self._answer(parsed, guest)
        replies, room = [], _MOST_FOR_GUEST if guest else math.inf
        for request in parsed:
            if room < 0:  # a short batch could ask for hundreds of megabytes
                problem = f"the replies to a guest's batch have passed {_MOST_FOR_GUEST >> 20} MB; send the rest again"
                replies.append(_reply(request, "error", error_json(Fault(Code.NOT_A_REQUEST, problem))))
            elif reply := self._answer(request, guest):
                replies.append(reply)
                room -= len(reply)
        return f"[{','.join(replies)}]" if replies else None

    def _answer(self, request: Any, guest: bool) -> str | None:
        try:
            messages.check_request(request)
        except Fault as fault:
            return _reply(request, "error", error_json(fault))
        try:
            reply = _reply(request, "result", self._call(request["method"], request.get("params"), guest))
        except GrandfrontError as failure:
            reply = _reply(request, "error", error_json(failure))
        except KeyboardInterrupt:
            raise
        except BaseException as failure:  # a plugin may even try to exit
            with suppress(OSError, ValueError):
                traceback.print_exc()
            # Its text is left out, since that could tell a seat a secret.
            problem = f"a fault in the engine or a plugin: {type(failure).__name__}"
            reply = _reply(request, "error", error_json(Fault(Code.INTERNAL, problem)))
        return reply if "id" in request else None

    def _call(self, name: str, params: Any, guest: bool) -> Any:
        if name not in METHODS:
            hint = Names("method", METHODS).hint(name)
            raise Fault(Code.UNKNOWN_METHOD, f"unknown method {brief(name)}.{hint}")
        lobby, given = self._lobby, _PARAMETERS[name].read(params)
        if guest and ("id" not in given or lobby[given["id"]].powers is None):
            raise Fault(Code.FORBIDDEN, "that needs the host's key; a guest may only use the id of a seat")
        if guest and name == "close":  # spectators share a seat
            raise Fault(Code.FORBIDDEN, "only the host can close a seat")
        with lobby.holding(given["id"]) if "id" in given and name not in LOCKING_ITSELF else nullcontext():
            try:
                return METHODS[name](lobby, **given)
            except OutOfDice as shortage:
                raise dice_fault(shortage, lobby[given["id"]] if "id" in given else None) from None
