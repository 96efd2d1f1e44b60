"""Checks a request's parameters against the signature of its method."""

import inspect
import json
from collections.abc import Callable
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

from grandfront.errors import GrandfrontError
from grandfront.odds.options import check_keywords
from grandfront.support.names import brief

_IN_WORDS = {
    str: "text",
    int: "a whole number",
    float: "a fraction",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


def _json_types(annotation: Any) -> list[type]:
    members = get_args(annotation) if isinstance(annotation, UnionType) else [annotation]
    return [get_origin(member) or member for member in members if member is not NoneType]


class Parameters:
    """Only the outer type of a value is checked here. The engine reads what is inside, as it does for Python."""

    def __init__(self, method: Callable[..., Any]) -> None:
        declared = inspect.signature(method).parameters.values()
        named = [each for each in declared if each.kind is each.KEYWORD_ONLY]
        self.types = {each.name: _json_types(each.annotation) for each in named}
        self.required = [each.name for each in named if each.default is each.empty]
        self._takes_others = any(each.kind is each.VAR_KEYWORD for each in declared)

    def read(self, params: Any) -> dict[str, Any]:
        """A null is as good as leaving a parameter out."""
        if params and not isinstance(params, dict):
            raise GrandfrontError("give the parameters by name, as an object")
        if not self._takes_others:
            check_keywords(params or {}, self.types, "parameter")
        given = {name: value for name, value in (params or {}).items() if value is not None}
        for name in self.required:
            if name not in given:
                raise GrandfrontError(f"the parameter {name} is missing")
        for name, value in given.items():
            if name in self.types and type(value) not in self.types[name]:
                expected = " or ".join(_IN_WORDS[each] for each in self.types[name])
                shown = json.dumps(value) if isinstance(value, bool) else brief(value)
                raise GrandfrontError(f"the parameter {name} must be {expected}, not {shown}")
        return given
