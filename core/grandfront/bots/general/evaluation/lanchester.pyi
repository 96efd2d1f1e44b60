from collections.abc import Mapping
from typing import Any, final

FORCE_FIELDS: tuple[str, ...]

@final
class UnitValues:
    def __init__(self, kinds: list[Mapping[str, Any]]) -> None: ...

def estimate(
    attackers: list[tuple[UnitValues, int, int]],
    defenders: list[tuple[UnitValues, int, int]],
    at_sea: bool,
    luck: float = ...,
) -> dict[str, float]: ...
