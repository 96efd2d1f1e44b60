"""Every error that input can cause."""

from collections.abc import Iterable
from typing import Any


class GrandfrontError(Exception):
    """Bad input. The message names the cause, and nothing was changed."""


class RulesError(GrandfrontError):
    """A ruleset cannot be assembled: a bad file or option, a clash of rules, or a broken plugin."""


class UnknownName(GrandfrontError):
    """A name matches nothing, or more than one thing."""

    def __init__(self, message: str, suggestions: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.suggestions = tuple(suggestions)


class IllegalAction(GrandfrontError):
    """An action was refused. `code` says why in a word, and `rule` is `source:name`.

    A reason may end with "; write: " and an action. That is advice for those who type, and is kept apart as `hint`.
    """

    def __init__(self, code: str, rule: str, reason: str, suggestions: Iterable[str] = ()) -> None:
        super().__init__(code, rule, reason)
        self.code, self.rule = code, rule
        self.reason, _, self.hint = str(reason).partition("; write: ")
        self.suggestions = tuple(suggestions)

    def __str__(self) -> str:
        advice = f"; write: {self.hint}" if self.hint else ""
        return f"[{self.code}] {self.reason}{advice} (rule {self.rule})"


class IdleKeyword(GrandfrontError):
    """A keyword of the odds would change nothing under these rules."""


class SaveError(GrandfrontError):
    """A save cannot be written, read or verified."""


class OutOfDice(GrandfrontError):
    """The supplied dice ran out. Add `missing` more, and push the action again.

    `power` rolls `count` dice of `sides` sides in `space`, for `purpose`. In a battle, `shots` says whose dice they are
    and what each must not exceed, in their order. `events` are what the action had brought about before this roll.
    """

    FIELDS = ("power", "count", "missing", "sides", "space", "purpose", "side", "round", "shots")

    def __init__(self, count: int, missing: int, sides: int) -> None:
        super().__init__(count, missing, sides)
        self.count, self.missing, self.sides = count, missing, sides
        self.power: str | None = None
        self.space: str | None = None
        self.purpose = ""
        self.side: str | None = None
        self.round: int | None = None
        self.shots: list[dict[str, Any]] = []
        self.events: tuple[Any, ...] = ()
        self.action: Any = None  # the one to push again

    def __str__(self) -> str:
        text = f"the next roll needs {self.count} dice, and {self.count - self.missing} of those supplied are left"
        place = f" in {self.space}" if self.space else ""
        return f"{text}: {self.power} rolls for {self.purpose}{place}" if self.power else text

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.FIELDS}
