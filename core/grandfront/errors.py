"""Every error that input can cause."""

from collections.abc import Iterable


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
    """An action was refused. `code` says why in a word, and `rule` is `source:name`."""

    def __init__(self, code: str, rule: str, reason: str, suggestions: Iterable[str] = ()) -> None:
        super().__init__(code, rule, reason)
        self.code, self.rule, self.reason = code, rule, reason
        self.suggestions = tuple(suggestions)

    def __str__(self) -> str:
        return f"[{self.code}] {self.reason} (rule {self.rule})"


class IdleKeyword(GrandfrontError):
    """A keyword of the odds would change nothing under these rules."""


class SaveError(GrandfrontError):
    """A save cannot be written, read or verified."""


class OutOfDice(GrandfrontError):
    """The supplied dice ran out. Add more and push the action again."""
