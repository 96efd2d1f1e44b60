"""A small position to test a rule in."""

from collections.abc import Iterable, Mapping
from typing import Any

from grandfront import Decision, Event, IllegalAction, Rules, View
from grandfront.support.names import army_text

MOST_DEFAULTS = 2000


class Scene:
    """An empty board, but for `units`, such as {"SZ6": "UK: 1 destroyer; Germany: 2 submarines"}, at a power's phase.

    Territories keep their usual owners unless `owners` says otherwise. `dice` come first, and then those of seed 0.
    """

    def __init__(
        self,
        rules: Rules,
        power: str,
        phase: str,
        units: Mapping[str, str],
        *,
        dice: Iterable[int] = (),
        owners: Mapping[str, str] | None = None,
        cash: Mapping[str, int] | None = None,
        stock: Mapping[str, Mapping[str, int]] | None = None,
        techs: Mapping[str, Iterable[str]] | None = None,
        secret_techs: Mapping[str, Iterable[str]] | None = None,
        state: Mapping[str, Any] | None = None,
        round: int = 1,
    ) -> None:
        spaces: dict[str, dict[str, Any]] = {space: {"owner": owner} for space, owner in (owners or {}).items()}
        for space, armies in units.items():
            spaces.setdefault(space, {})["units"] = dict(army.split(":") for army in armies.split(";"))
        powers: dict[str, dict[str, Any]] = {name: {"cash": amount} for name, amount in (cash or {}).items()}
        for name, amounts in (stock or {}).items():
            powers.setdefault(name, {})["stock"] = amounts
        for key, given in (("techs", techs), ("secret_techs", secret_techs)):
            for name, held in (given or {}).items():
                powers.setdefault(name, {})[key] = list(held)
        position = {"clear": True, "power": power, "phase": phase, "spaces": spaces, "powers": powers}
        self.game = rules.new_game(0, position=position | {"state": state or {}, "round": round}, dice=dice)
        self.events: list[Event] = list(self.game.events)

    @property
    def decision(self) -> Decision:
        if self.game.decision is None:
            raise AssertionError("the game is over")
        return self.game.decision

    @property
    def view(self) -> View:
        """What a spectator sees."""
        return self.game.view()

    def play(self, *actions: str | Mapping[str, Any]) -> "Scene":
        for action in actions:
            self.events += self.game.push(action)
        return self

    def until(self, kind: str, power: str | None = None) -> "Scene":
        """Take the defaults until a decision of this kind is due, from any power or from the one named."""
        for _ in range(MOST_DEFAULTS):
            if self.decision.kind == kind and power in (None, self.decision.power):
                return self
            self.play(self.decision.default)
        raise AssertionError(f"no {kind} decision comes")

    def refuses(self, action: str | Mapping[str, Any]) -> IllegalAction:
        """Assert that an action is refused by a rule and changes nothing, and return the refusal."""
        before = self.game.digest()
        try:
            self.game.push(action)
        except IllegalAction as refusal:
            if refusal.code in ("unknown-name", "unreadable"):
                raise
            if self.game.digest() != before:
                raise AssertionError(f"the refusal of {action!r} changed the game") from refusal
            return refusal
        raise AssertionError(f"{action!r} was accepted")

    def at(self, space: str) -> str:
        """The units in a space, in the form that `units` takes, with types in the order of the unit table."""
        return "; ".join(f"{power}: {army_text(army)}" for power, army in self.view.units(space).items())

    def rolls(self, step: str | None = None, side: str | None = None) -> list[list[int]]:
        """The dice of each volley so far, or of those of one step or side."""
        volleys = (event.data for event in self.events if event.kind == "volley")
        return [each["dice"] for each in volleys if step in (None, each["step"]) and side in (None, each["side"])]
