"""Plays a game, and counts the uses of its rules."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from grandfront import Event, Game, Rules


class Watch:
    """Make one for each ruleset. It follows one game at a time."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.rule_uses: Counter[str] = Counter()
        self.tech_uses: Counter[str] = Counter()

    def new_game(self, seed: int | None = None, **keywords: Any) -> Game:
        """`Rules.new_game`. The counts start again."""
        self.rule_uses, self.tech_uses = Counter(), Counter()
        return self._rules.new_game(seed, **keywords)

    def push(self, game: Game, action: str | Mapping[str, Any]) -> list[Event]:
        """`Game.push`. A refused action counts nothing."""
        events = game.push(action)
        fired = (event.data["rule"] for event in events if event.kind == "volley")
        self.rule_uses.update(filter(self._rules._ruleset.enabled.__contains__, fired))
        return events
