"""The protocol's errors."""

from enum import IntEnum
from typing import Any

from grandfront.errors import GrandfrontError, IllegalAction


class Code(IntEnum):
    NOT_JSON = -32700
    NOT_A_REQUEST = -32600
    UNKNOWN_METHOD = -32601
    BAD_PARAMETER = -32602
    INTERNAL = -32603
    ILLEGAL_ACTION = -32001
    FORBIDDEN = -32002
    UNKNOWN_ID = -32003
    OUT_OF_DICE = -32004
    TOO_MANY = -32005
    STALE = -32006
    STORE = -32007


class Fault(GrandfrontError):
    def __init__(self, code: Code, message: str, data: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.code, self.data = code, data


def refusal_json(refusal: IllegalAction) -> dict[str, Any]:
    return {key: getattr(refusal, key) for key in ("code", "rule", "reason", "hint", "suggestions")}


def error_json(failure: GrandfrontError) -> dict[str, Any]:
    if isinstance(failure, IllegalAction):
        return {"code": Code.ILLEGAL_ACTION, "message": str(failure), "data": refusal_json(failure)}
    if isinstance(failure, Fault) and failure.data:
        return {"code": failure.code, "message": str(failure), "data": failure.data}
    error = {"code": failure.code if isinstance(failure, Fault) else Code.BAD_PARAMETER, "message": str(failure)}
    suggestions = getattr(failure, "suggestions", ())
    return error | ({"data": {"suggestions": suggestions}} if suggestions else {})
