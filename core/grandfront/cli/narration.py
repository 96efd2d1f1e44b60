"""Tells a game's events as a story."""

from collections.abc import Iterable, Sequence
from typing import TextIO

from grandfront import Event, Game

# Left out of the story of bots' turns, unless it is to be told in full.
_DETAILS = ("move", "volley", "damage")


class Narrator:
    """`audience` are the powers that people play: they hear their own secrets, and every detail."""

    def __init__(self, file: TextIO | None, verbose: bool, game: Game, audience: Sequence[str] = ()) -> None:
        self._public = game.view()
        self._file, self._verbose, self._audience = file, verbose, set(audience)
        self._in_battle = False

    def tell(self, events: Iterable[Event]) -> None:
        for event in events if self._file else ():
            if event.kind in ("battle", "battle-end", "turn"):
                self._in_battle = event.kind == "battle" and event.data["battle"] in ("land", "sea")
            secret = event.audience is not None and self._audience.isdisjoint(event.audience)
            detail = event.kind in _DETAILS or (self._in_battle and event.kind == "units")
            if event.text and not secret and (self._verbose or self._audience or not detail):
                margin = "\n" if event.kind in ("turn", "victory") else "    " if self._in_battle and detail else "  "
                if great := self._public.headline(event):
                    print(f"  *** {great} ***", file=self._file)
                print(margin + event.text, file=self._file)


def verdict(game: Game) -> str:
    if game.winner:
        return f"Winner: {game.winner}, in round {game.round}."
    lead = f"the {game.leader} lead" if game.leader else "the sides are level"
    return f"{'Stopped in' if game.decision else 'Unfinished after'} round {game.round}; {lead} in territory."
