"""What a rule tells a player about a choice before it is made, and the rehearsal that works most of it out."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from itertools import product
from typing import Any, NamedTuple

from grandfront.engine.dice import Supply
from grandfront.engine.events import Event
from grandfront.engine.state import State
from grandfront.errors import IllegalAction, OutOfDice, RulesError
from grandfront.rules.world import Power

MOST_PLAYS = 300  # enough for every way in which three dice can fall


@dataclass(frozen=True)
class Outcome:
    """Something that an action brings about: for certain, or with a `chance`, or on these `faces` of one die.

    A frontend asks again before an action that has a `grave` outcome, where one click would otherwise take it.
    """

    text: str
    chance: float | None = None
    _: KW_ONLY
    faces: tuple[int, ...] = ()
    grave: bool = False

    def __post_init__(self) -> None:
        if self.chance is not None and not 0 <= self.chance <= 1:
            raise RulesError(f"an Outcome takes a chance from 0 to 1, not {self.chance}")

    def to_json(self) -> dict[str, Any]:
        return {"text": self.text, "chance": self.chance, "faces": list(self.faces), "grave": self.grave}


@dataclass(frozen=True)
class Remark:
    """How a verb stands before anything is chosen: what is left of an allowance, or why something is `closed`."""

    text: str
    _: KW_ONLY
    closed: bool = False
    verb: str = ""

    def to_json(self) -> dict[str, Any]:
        return {"do": self.verb, "text": self.text, "closed": self.closed}


class Proposal(NamedTuple):
    """A legal action that a power is thinking of. `after` is a copy on which it was taken, with made-up dice."""

    power: Power
    verb: str
    order: Mapping[str, Any]
    after: State


class Rehearsal(NamedTuple):
    """`opening` are the events before any die is rolled. `falls` has the rest, for each way that the dice can fall.

    It is empty where there are too many ways to play them all; `first_roll` then says what is rolled.
    """

    opening: list[Event]
    falls: dict[tuple[int, ...], list[Event]]
    first_roll: OutOfDice | None


def rehearse(state: State, act: Callable[[State], object]) -> Rehearsal:
    """Do something on copies of a position, with each roll of the dice in turn. The game's own dice take no part."""
    faces, used = range(1, state.world.die + 1), state["supplied_dice_used"]
    waiting: list[tuple[int, ...]] = [()]
    falls: dict[tuple[int, ...], list[Event]] = {}
    opening: list[Event] = []
    first_roll, plays = None, 1
    while waiting:
        dice, copy = waiting.pop(), state.copy()
        copy.supply = Supply(None, bytes(dice), first=used)
        try:
            act(copy)
        except OutOfDice as roll:
            if not dice:
                opening, first_roll = copy.events, roll
            plays += len(faces) ** roll.missing
            if plays > MOST_PLAYS or roll.sides != len(faces):
                return Rehearsal(opening, {}, first_roll)
            waiting += [dice + more for more in product(reversed(faces), repeat=roll.missing)]
        except IllegalAction:  # a rule that refuses after it has rolled
            return Rehearsal(opening, {}, first_roll)
        else:
            if not dice:
                return Rehearsal(copy.events, {}, None)
            falls[dice] = copy.events[len(opening) :]
    return Rehearsal(opening, falls, first_roll)


def heard_by(power: Power, events: Iterable[Event]) -> list[Event]:
    """The events that tell a power something, apart from the dice themselves."""
    told = (event for event in events if event.text and event.kind != "roll")
    return [event for event in told if event.audience is None or power.name in event.audience]
