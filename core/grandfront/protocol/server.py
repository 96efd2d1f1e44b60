"""Turns each message into a call, and whatever comes of that into a reply."""

import json
import traceback
from contextlib import suppress
from threading import RLock
from typing import Any

from grandfront.errors import GrandfrontError
from grandfront.protocol import messages
from grandfront.protocol.faults import Code, Fault, error_json
from grandfront.protocol.lobby import Lobby
from grandfront.protocol.methods import METHODS
from grandfront.protocol.parameters import Parameters
from grandfront.support.names import Names, brief

_PARAMETERS = {name: Parameters(method) for name, method in METHODS.items()}
_ENCODER = json.JSONEncoder(separators=(",", ":"), allow_nan=False, default=str)


def _reply(request: Any, key: str, value: Any) -> str:
    return _ENCODER.encode({"jsonrpc": "2.0", "id": messages.id_of(request), key: value})


class Server:
    """It keeps any number of games, and may be called from any thread."""

    def __init__(self) -> None:
        self._lobby, self._lock = Lobby(), RLock()

    def handle(self, message: str | bytes) -> str | None:
        """The reply, as one line of ASCII; None if the message held only notifications."""
        try:
            parsed = messages.parse(message)
        except Fault as fault:
            return _reply(None, "error", error_json(fault))
        with self._lock:
            if not isinstance(parsed, list):
                return self._answer(parsed)
            replies = [reply for request in parsed if (reply := self._answer(request))]
        return f"[{','.join(replies)}]" if replies else None

    def _answer(self, request: Any) -> str | None:
        try:
            messages.check_request(request)
        except Fault as fault:
            return _reply(request, "error", error_json(fault))
        try:
            reply = _reply(request, "result", self._call(request["method"], request.get("params")))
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

    def _call(self, name: str, params: Any) -> Any:
        if name not in METHODS:
            hint = Names("method", METHODS).hint(name)
            raise Fault(Code.UNKNOWN_METHOD, f"unknown method {brief(name)}.{hint}")
        return METHODS[name](self._lobby, **_PARAMETERS[name].read(params))
