from collections.abc import Mapping
from typing import Any, final

from grandfront.engine.actions import Action
from grandfront.learning.picks import Picks
from grandfront.play.decision import Decision

@final
class OrderBuilder:
    key: str
    action: Action | None
    stack: int | None
    first_stack: int | None
    shown: dict[int, int]
    def __init__(self, picks: Picks, decision: Decision, stack: int | None = None) -> None: ...
    @property
    def picked(self) -> tuple[int, ...]: ...
    @property
    def offered(self) -> list[int]: ...
    def pick(self, pick: int) -> Action | None: ...
    def picks_for(self, given: str | Mapping[str, Any]) -> list[int]: ...
