"""One terminal for people of opposing sides: it shows a side's secrets only while that side alone is looking."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TextIO

from grandfront import Event, Game
from grandfront.cli.narration import Narrator
from grandfront.cli.terminal import unguarded
from grandfront.engine.secrecy import has_secrets

_CLEAR = "\x1b[H\x1b[2J\x1b[3J"  # the last part clears what has scrolled away


def is_attended() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _forget_typed_lines() -> None:
    with suppress(ImportError):
        import readline  # importing it gives input() line editing and history

        readline.clear_history()


class Screen:
    """Unless there are secrets to keep between the people who play, it just tells them the story."""

    def __init__(self, out: TextIO, verbose: bool, humans: Sequence[str], game: Game) -> None:
        self.out, self._game = out, game
        self._narrator = Narrator(out, verbose, game, humans)
        self._sides = {name: game._state.world.power(name).side.name for name in humans}
        self._holder: str | None = None  # the side that has the screen to itself
        self._unseen: list[Event] = []  # the public events that the others have missed meanwhile
        self._waiting: dict[str, list[Event]] = {side: [] for side in self._sides.values()}
        if is_attended():
            _forget_typed_lines()

    @property
    def _is_guarded(self) -> bool:
        state = self._game._state
        holds_secrets = any(state["secrets_held", power] for power in state.world.powers)
        return len(self._waiting) > 1 and (holds_secrets or has_secrets(state.rules))

    @property
    def is_shared(self) -> bool:
        """Whether opponents are watching, so that only what is public may be shown."""
        return self._holder is None and self._is_guarded

    def is_for(self, power: str) -> bool:
        return not self._is_guarded or self._holder == self._sides[power]

    def tell(self, events: Iterable[Event]) -> None:
        for event in events:
            if event.kind == "battle" or (
                event.kind == "turn" and self._sides.get(event.data["power"]) != self._holder
            ):
                self.share()
            if event.audience is None or len(self._waiting) == 1:
                self._narrator.tell([event])
                self._unseen += [event] if self._holder else []
                continue
            for side in {self._sides[power] for power in event.audience if power in self._sides}:
                self._waiting[side].append(event)
            if self._holder:
                self._tell_secrets(self._holder)

    def share(self) -> None:
        """Wipe what one side has seen, and tell everyone the public part of it."""
        if self._holder and is_attended():
            _forget_typed_lines()
            print(_CLEAR * self.out.isatty(), end="", file=unguarded(self.out))
            self._narrator.tell(self._unseen)
        self._holder, self._unseen = None, []

    def make_ready(self) -> None:
        """For the person who must decide. A battle is fought in front of both sides."""
        assert self._game.decision is not None
        power = self._game.decision.power
        side = self._sides[power]
        if not (self._is_guarded or self._waiting[side]):
            return
        if self._game._state["battle_kind"] and self._game._public_decision():
            self.share()
            return
        if side != self._holder:
            self.share()
            if is_attended():
                print(f"\nHand the screen to {power}, and press Enter. ", end="", file=self.out, flush=True)
                sys.stdin.readline()
            self._holder = side
        self._tell_secrets(side)

    def _tell_secrets(self, side: str) -> None:
        self._narrator.tell(self._waiting[side])
        self._waiting[side].clear()
