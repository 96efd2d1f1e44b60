"""What the host of a game and its seats may see and do."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from grandfront.engine.actions import Action, Edit
from grandfront.engine.events import Event
from grandfront.engine.headlines import headline
from grandfront.engine.secrecy import has_secrets, known_to
from grandfront.errors import GrandfrontError
from grandfront.lab.seats import DEFAULT_BOT
from grandfront.play.decision import Decision
from grandfront.play.game import Game
from grandfront.play.view import View
from grandfront.protocol.faults import Code, Fault
from grandfront.protocol.table import Table
from grandfront.support.names import brief

# Actions that are taken in plain sight under any rules.
_PUBLIC_VERBS = ("buy", "move", "raid", "fight", "lose", "stay", "retreat", "submerge", "land", "place", "done")


def event_json(event: Event) -> dict[str, Any]:
    return event.to_json() | ({} if event.audience is None else {"audience": event.audience})


@dataclass(frozen=True)
class Handle:
    """What an `id` stands for. `powers` is None for the host."""

    table: Table
    powers: tuple[str, ...] | None = None

    @property
    def game(self) -> Game:
        return self.table.history.game

    def holds(self, power: str | None) -> bool:
        return self.powers is None or power in self.powers

    def as_host(self, deed: str) -> Table:
        if self.powers is not None:
            raise Fault(Code.FORBIDDEN, f"a seat cannot {deed}; only the host can")
        return self.table

    def check_revision(self, revision: int | None) -> None:
        """It comes before any other refusal, so that a request which is sent again is known for what it is."""
        if revision is not None and revision != (now := self.table.history.revision):
            raise Fault(Code.STALE, f"the game has moved on: its revision is {now}, not {brief(revision)}")

    def bot_to_play(self, name: str | None) -> tuple[str, str]:
        """The power that must answer, and its bot. Any player may prompt a bot that the host has seated."""
        pending = self.game.decision
        seated = self.table.history.settings.bots.get(pending.power) if pending else None
        if pending and seated and self.powers and name is None:
            return pending.power, seated
        return self.own_decision().power, (seated or DEFAULT_BOT) if name is None else name

    def own_decision(self) -> Decision:
        decision = self.game.decision
        if decision is None:
            raise self.game._state.refusal("game-over", "turn-sequence", "the game is over")
        if not self.holds(decision.power):
            raise Fault(Code.FORBIDDEN, f"{decision.power} must answer, and this seat does not play it")
        return decision

    def view(self, game: Game, power: str | None = None) -> View:
        if power is not None:
            power = self.table.world.power(power).name
            if not self.holds(power):
                raise Fault(Code.FORBIDDEN, f"this seat does not play {power}, so it cannot see that view")
        elif self.powers:
            wanted = (game.decision.power if game.decision else None, game._state.power.name)
            power = next((each for each in wanted if each in self.powers), self.powers[0])
        return game.view(power)

    def knowledge(self) -> Game | View:
        """What reach and odds are worked out from."""
        return self.game if self.powers is None else self.view(self.game)

    def heard(self, events: Iterable[Event]) -> list[dict[str, Any]]:
        state = known_to(self.game._state, None)
        return [
            event_json(event) | ({"headline": great} if (great := headline(state, event)) else {})
            for event in events
            if event.audience is None or any(map(self.holds, event.audience))
        ]

    def read(self, logged: Action) -> str:
        """An action of a log that cannot be replayed, so that nobody knows whose it was or who heard of it."""
        if self.powers is not None and isinstance(logged, Edit):
            return "(an edit by the host)"
        if self.powers is not None and has_secrets(self.game._state.rules) and logged.get("do") not in _PUBLIC_VERBS:
            return "(an action that may be secret)"
        return str(logged) if isinstance(logged.get("do"), str) else brief(logged)

    def step_to_undo(self) -> int:
        """The last step that this handle may take back, with all that followed it."""
        history = self.table.history
        if not history.step:
            raise GrandfrontError("there is no action to undo")
        history.check_reachable(history.step - 1)
        if self.powers is None:
            return history.step
        if history.settings.free_undo:
            for step in range(history.step, 0, -1):
                record = history.record(step)
                if isinstance(record.action, Edit):
                    raise Fault(Code.FORBIDDEN, "the position has been edited since; only the host can undo that")
                if self.holds(record.power):
                    return step
            raise Fault(Code.FORBIDDEN, "this seat has no action to undo")
        last = history.record(history.step)
        if not self.holds(last.power):
            raise Fault(Code.FORBIDDEN, "the last action was not this seat's, so it cannot undo that")
        if last.settled:
            raise Fault(Code.FORBIDDEN, f"{last.settled}, so the action cannot be undone")
        return history.step
