"""What happened, for narration and animation."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from grandfront.engine.events import plain as plain


@dataclass(frozen=True, slots=True)
class Event:
    """`text` is empty where another event tells the story. `audience` is None unless the event is secret.

    `data` is only to be read: the game keeps it, out of sight of the cycle collector.
    """

    kind: str
    text: str
    data: Mapping[str, Any]
    audience: tuple[str, ...] | None = None

    def __str__(self) -> str:
        return self.text

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "text": self.text, **self.data}
