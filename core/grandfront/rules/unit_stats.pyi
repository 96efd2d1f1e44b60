from collections.abc import Mapping
from typing import Any

DOMAINS: tuple[str, ...]

class Stats:
    name: str
    domain: str
    price: Mapping[Any, int]
    def __init__(self, values: Mapping[str, Any]) -> None: ...
    def __getattr__(self, name: str) -> Any: ...
