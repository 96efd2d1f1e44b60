"""What the general means to do next, and what to fall back on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from grandfront.play.decision import Decision
from grandfront.plugin import State


@dataclass(slots=True)
class Attempt:
    """An action, and what to try if the rules refuse it."""

    action: Any
    otherwise: Iterable["Attempt"] = ()


class ActionQueue:
    """A stack of iterators of attempts. The last is drawn from first."""

    def __init__(self, most_extras: int) -> None:
        self.stack: list[Iterator[Attempt]] = []
        self.refusals = self.extras_left = 0
        self.turn: tuple[Any, ...] = ()
        self._most_extras = most_extras
        self._phase: str | None = None
        self._asked: tuple[str, ...] = ()  # the power, and the kind of decision
        self._left: dict[tuple[str, ...], int] = {}  # for each of those in this phase, its extras

    def moves_on(self, state: State, decision: Decision) -> bool:
        """False for as long as one power is asked one kind of question in one phase."""
        turn, phase, asked = (state.rules, state["round"], state.power), state["phase"], (decision.power, decision.kind)
        if turn != self.turn or phase != self._phase:
            self.turn, self._phase = turn, phase
            self._left.clear()
        elif asked == self._asked:
            return False
        else:  # an extra may ask a further question, and the count must outlast that
            self._left[self._asked] = self.extras_left
        self._asked, self.extras_left = asked, self._left.get(asked, self._most_extras)
        return True

    def next_action(self, decision: Decision) -> Any:
        """The first that the rules allow, or else the default."""
        while self.stack:
            attempt = next(self.stack[-1], None)
            if attempt is None:
                self.stack.pop()
            elif decision.allows(attempt.action):
                return attempt.action
            else:
                self.refusals += 1
                self.stack.append(iter(attempt.otherwise))
        return decision.default
