"""What happened, for narration and animation."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from grandfront.kernels.sets import Item


def plain(value: Any) -> Any:
    """A value as JSON holds it, with names in place of spaces, powers and the like."""
    if isinstance(value, Item):
        return value.name
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, (dict, Mapping)):  # the first is far quicker to test for
        return {plain(key): plain(member) for key, member in value.items()}
    return [plain(member) for member in value]


@dataclass(frozen=True, slots=True)
class Event:
    """`text` is empty where another event tells the story. `audience` is None unless the event is secret."""

    kind: str
    text: str
    data: Mapping[str, Any]
    audience: tuple[str, ...] | None = None

    def __str__(self) -> str:
        return self.text

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "text": self.text, **self.data}
