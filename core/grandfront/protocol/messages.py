"""Reads a message as JSON-RPC 2.0."""

import json
import math
from typing import Any, NoReturn

from grandfront.protocol.faults import Code, Fault
from grandfront.support.names import brief
from grandfront.support.size_limits import MOST_DEPTH, is_too_deep

MOST_BYTES = 16 * 1024 * 1024
MOST_IN_BATCH = 1000


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number")


_DECODER = json.JSONDecoder(parse_constant=_refuse_constant)


def parse(message: str | bytes) -> Any:
    """One request, or a list of them, still unchecked."""
    raw = message.encode(errors="surrogatepass") if isinstance(message, str) else message
    if len(raw) > MOST_BYTES:
        raise Fault(Code.NOT_A_REQUEST, f"the message is larger than {MOST_BYTES >> 20} MB")
    try:
        text = raw.decode().removeprefix("\ufeff")
        if is_too_deep(text):
            raise Fault(Code.NOT_A_REQUEST, f"the message is nested more than {MOST_DEPTH} levels deep")
        parsed = _DECODER.decode(text)
    except UnicodeDecodeError:
        raise Fault(Code.NOT_JSON, "the message is not UTF-8 text") from None
    except ValueError as failure:
        raise Fault(Code.NOT_JSON, f"the message is not valid JSON: {failure}") from None
    if isinstance(parsed, list) and not 1 <= len(parsed) <= MOST_IN_BATCH:
        raise Fault(Code.NOT_A_REQUEST, f"a batch holds from 1 to {MOST_IN_BATCH:,} requests")
    return parsed


def id_of(request: Any) -> str | int | float | None:
    """What a reply echoes: null unless the request has a proper id."""
    found = request.get("id") if isinstance(request, dict) else None
    return found if type(found) in (str, int) or (type(found) is float and math.isfinite(found)) else None


def check_request(request: Any) -> None:
    if not isinstance(request, dict):
        problem = f"a request is an object, not {brief(request)}"
    elif request.get("jsonrpc") != "2.0":
        problem = 'a request needs "jsonrpc": "2.0"'
    elif not isinstance(request.get("method"), str):
        problem = "a request needs a method, as text"
    elif request.get("id") is not id_of(request):
        problem = "a request's id is text, a number or null"
    elif unknown := request.keys() - {"jsonrpc", "id", "method", "params"}:
        problem = f"a request has no key {brief(min(unknown))}; parameters go inside params"
    elif not isinstance(request.get("params"), dict | list | None):
        problem = "params is an object"
    else:
        return
    raise Fault(Code.NOT_A_REQUEST, problem)
