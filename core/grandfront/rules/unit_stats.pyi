from collections.abc import Mapping
from typing import Any

DOMAINS: tuple[str, ...]

class Stats:
    name: str
    domain: str
    price: Mapping[Any, int]
    _changes: frozenset[str]
    def __init__(self, values: Mapping[str, Any], changes: frozenset[str] = ...) -> None: ...
    def __getattr__(self, name: str) -> Any: ...
