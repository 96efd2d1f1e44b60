"""What happened in each turn, as one viewer may know it, to paste into a forum or a mail."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from grandfront.descriptions.accounts import income_text, treasuries_json, treasury_title
from grandfront.engine.events import Event
from grandfront.play.view import View
from grandfront.rules.battle.compiler import FOUGHT_OUT
from grandfront.support import markdown
from grandfront.support.names import army_text, printable

if TYPE_CHECKING:
    from grandfront.play.game import Game


class _Line(NamedTuple):
    text: str
    in_battle: bool = False


def _losses(changes: dict[str, Counter[str]]) -> Iterator[_Line]:
    for power, change in changes.items():
        for deed, army in (("loses", -change), ("gains", +change)):
            if army:
                yield _Line(f"{power} {deed} {army_text(army)}.", True)


def _lines(events: Iterable[Event], dice: bool) -> Iterator[_Line]:
    """Without `dice`, the rounds of a battle are summed up as each power's losses."""
    in_battle, changes = False, dict[str, Counter[str]]()
    for event in events:
        if event.kind == "battle-end":
            yield from _losses(changes)
            changes.clear()
        if in_battle and not dice and event.kind == "units":
            changes.setdefault(event.data["power"], Counter()).update(event.data["change"])
        elif event.text and (dice or not in_battle or event.kind not in ("volley", "damage")):
            yield _Line(event.text, in_battle)
        if event.kind in ("battle", "battle-end"):
            in_battle = event.kind == "battle" and event.data["battle"] in FOUGHT_OUT
    yield from _losses(changes)


@dataclass
class TurnSummary:
    """One turn, which began with the action `first_step` and has reached `last_step`.

    `power` is None for what comes before the first turn, such as bids.
    """

    round: int
    power: str | None
    title: str
    first_step: int
    last_step: int
    _view_at: Callable[[int], View] = field(repr=False, compare=False)
    events: list[Event] = field(default_factory=list, repr=False)
    finished: bool = False

    @cached_property
    def view(self) -> View:
        """The position at the first decision after the turn, or as far as the turn has come."""
        return self._view_at(self.last_step)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"view": self.view, "_view_at": None}  # that would bring the whole game, seed and all

    @property
    def _heading(self) -> str:
        return self.title if self.finished else f"{self.title} (so far)"

    def _standings(self) -> tuple[list[str], list[list[object]]]:
        """A row for each treasury. Its income is told only where that is not simply the power's territory."""
        state, world, rows = self.view.state, self.view.state.world, list[list[object]]()
        for power in (power for power in world.turn_order if not state["out_of_play", power]):
            worth = sum(state["value", space] for space in state.territories(power))
            for treasury in treasuries_json(state, power):
                funds = [treasury["funds"].get(resource.name, 0) for resource in world.resources]
                is_plain = [part["amount"] for part in treasury["parts"]] == [worth] * bool(worth)
                income = "" if is_plain else f"{income_text(treasury)} ({treasury['text'] or 'nothing'})"
                rows.append([treasury_title(power, treasury), *funds, "" if treasury["name"] else worth, income])
        return ["Power", *map(str, world.resources), "Territory", "Income"], rows

    def to_text(self, *, dice: bool = False) -> str:
        """With `dice`, each battle is told round by round."""
        story = [f"{'    ' if line.in_battle else '  '}{line.text}" for line in _lines(self.events, dice)]
        (_, *money, _, _), rows = self._standings()
        standings = [
            f"  {power}: {', '.join(f'{n} {name}' for n, name in zip(cash, money, strict=True))}"
            + f"; territory {worth}" * (worth != "")
            + f"; income {income}" * bool(income)
            for power, *cash, worth, income in rows
        ]
        return "\n".join(map(printable, [self._heading, *story, "", "Standings", *standings, ""]))

    def __str__(self) -> str:
        return self.to_text()

    def to_markdown(self, *, dice: bool = False) -> str:
        story = [f"{'    ' * line.in_battle}- {markdown.line(line.text)}" for line in _lines(self.events, dice)]
        headings, rows = self._standings()
        kept = slice(None if any(row[-1] for row in rows) else -1)
        table = markdown.table(headings[kept], [row[kept] for row in rows])
        blocks = [f"## {markdown.inline(self._heading)}"], story, table
        return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"

    def to_svg(self) -> str:
        """The board after the turn, with an arrow for each move and a ring round each battle."""
        from grandfront.pictures.arrows import Story  # pictures need NumPy, which is slow to import
        from grandfront.pictures.svg import position_svg

        view, space = self.view, self.view.state.world.space
        routes = (event.data.get("route") for event in self.events if event.kind == "move")
        moves = [(space(route[0]), space(route[-1])) for route in routes if route and route[0] != route[-1]]
        battles = [space(event.data["space"]) for event in self.events if event.kind == "battle"]
        story = Story(self._heading, list(dict.fromkeys(moves)), list(dict.fromkeys(battles)))
        return position_svg(view.state, view._max_rounds, story=story)

    def _repr_markdown_(self) -> str:
        return self.to_markdown()


def _under_way(step: int, view_at: Callable[[int], View]) -> TurnSummary:
    """The turn that a game is in when its story starts."""
    state = view_at(step).state
    if state["phase"] in state.rules.opening_names:
        return TurnSummary(state["round"], None, "Before the first turn", step, step, view_at)
    title = f"Round {state['round']}: {' and '.join(map(str, state.movers))}"
    return TurnSummary(state["round"], state.team(state.power)[0].name, title, step, step, view_at)


def summarize(steps: Sequence[Sequence[Event]], view_at: Callable[[int], View], first: int = 0) -> list[TurnSummary]:
    """Split a game into turns. `steps` are the events of each step from `first` on, secret ones included.

    `view_at` gives the viewer's view after a step. Only what that viewer has heard is kept.
    """
    last = view_at(first + len(steps) - 1)
    turns: list[TurnSummary] = []
    if not any(event.kind == "turn" for event in steps[0]):
        turns.append(_under_way(first, view_at))
    for step, events in enumerate(steps, first):
        if turns:
            turns[-1].last_step = step
        for event in events:
            if event.kind == "turn":
                turns.append(TurnSummary(event.data["round"], event.data["power"], event.text, step, step, view_at))
            elif event.audience is None or last.power in event.audience:
                turns = turns or [TurnSummary(last.state["round"], None, "Before the first turn", step, step, view_at)]
                turns[-1].events.append(event)
    for turn in turns:
        turn.finished = turn is not turns[-1] or last.waiting_for is None
    return turns


class _Past:
    """Earlier views of a game. It keeps the last one of each turn that it passes, so that all take one walk back."""

    def __init__(self, game: "Game", power: str | None) -> None:
        self._power, self._marks = power, {game._length: game}

    def view_at(self, step: int) -> View:
        game = self._marks[min(mark for mark in list(self._marks) if mark >= step)].copy()
        while game._length > step:
            if any(event.kind == "turn" for event in game.events):
                self._marks[game._length] = game.copy()
            game.pop()
        return game.view(self._power)


def summaries_of(game: "Game", power: str | None) -> list[TurnSummary]:
    """The turns of a game that will not change, since it was started or opened."""
    steps, step = [game.events], game._last
    while step:
        steps.append(step.events)
        step = step.earlier
    return summarize(steps[::-1], _Past(game, power).view_at, len(game._opened_log))
