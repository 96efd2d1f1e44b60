"""Small things that most rules need."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from grandfront.basegame import steps_left
from grandfront.plugin import (
    Answer,
    OneOf,
    Order,
    Power,
    Remark,
    RulesBuilder,
    Space,
    SpaceSet,
    State,
    Unit,
    Verb,
    army_of,
    army_text,
)

TRIP = {"units": "army", "from": "space", "to": "space"}
MUST_LAND = "All aircraft must keep a place to land."


class Objection(NamedTuple):
    """Why something may not be done, in the terms of a refusal."""

    code: str
    rule: str
    reason: str

    @property
    def note(self) -> Remark:
        return Remark(f"{self.reason[0].upper()}{self.reason[1:]}.", closed=True)


def refuse(state: State, objection: Objection | None) -> None:
    if objection:
        raise state.refusal(*objection)


def choice_verb(
    name: str,
    summary: str,
    kind: str,
    candidates: Callable[[State, Power], Iterable[Any]],
    objection: Callable[[State, Power, Any], Objection | None],
    act: Callable[[State, Power, Any], None],
    key: str = "",
    *,
    preview: Callable[[State, Power, Any], Iterable[str]] | None = None,
    explains: bool = False,
) -> Verb:
    """A verb that names one space or power. `candidates` holds all that `objection` could let through.

    One that `explains` lists the objection to each of the others.
    """
    key = key or kind

    def perform(state: State, power: Power, order: Order) -> None:
        refuse(state, objection(state, power, order[key]))
        act(state, power, order[key])

    def answers(state: State, power: Power) -> Iterator[Answer]:
        yield Answer(
            {key: OneOf(lambda: [each for each in candidates(state, power) if not objection(state, power, each)])}
        )

    def notes(state: State, power: Power) -> Iterator[Remark]:
        found = (objection(state, power, each) for each in candidates(state, power)) if explains else ()
        return (each.note for each in dict.fromkeys(found) if each)

    def outcomes(state: State, power: Power, order: Order) -> Iterable[str]:
        return preview(state, power, order[key]) if preview else ()

    return Verb(name, summary, perform, fields={key: kind}, answers=answers, preview=outcomes, notes=notes)


def plain_verb(
    name: str,
    summary: str,
    objection: Callable[[State, Power], Objection | None],
    act: Callable[[State, Power], None],
    whose: str,
) -> Verb:
    """A verb with no fields. The power `whose` it is is told why it is not on offer."""

    def notes(state: State, power: Power) -> Iterator[Remark]:
        if power is nation(state, whose) and (found := objection(state, power)):
            yield found.note

    def perform(state: State, power: Power, _order: Order) -> None:
        refuse(state, objection(state, power))
        act(state, power)

    return Verb(
        name, summary, perform, answers=lambda state, power: [] if objection(state, power) else [Answer()], notes=notes
    )


def handler(event: str, name: str, function: Callable[..., Any], **where: Any) -> Callable[[RulesBuilder], None]:
    """The whole of a rule that only handles one event."""
    return lambda rules: rules.on(event).add(name, function, **where)


def at_turn_end(rules: RulesBuilder, name: str, function: Callable[[State], None]) -> None:
    """What changes hands then must do so before aircraft are checked for a place to land."""
    rules.on("turn-ends").add(name, function, before="unlanded-aircraft")


def nation(state: State, name: str) -> Power:
    return state.world.power(name)


def place(state: State, name: str) -> Space:
    return state.world.space(name)


def capital(state: State, name: str) -> Space:
    return nation(state, name).capital or place(state, name)


def only(state: State, *spaces: Space) -> SpaceSet:
    return state.world.set_of(spaces)


def number(state: State, name: str) -> int:
    return state.world.numbers[name]


def rule_of(state: State, name: str, usual: str) -> str:
    """The rule to blame for one of the game's numbers."""
    return state.world.set_by("numbers", name) or usual


def percent(state: State, amount: int, name: str, *, up: bool = False) -> int:
    return (amount * number(state, name) + 99 * up) // 100


def in_play(state: State, name: str) -> Power | None:
    power = nation(state, name)
    return None if state["out_of_play", power] else power


def team(state: State, name: str) -> tuple[Power, ...]:
    return state.team(nation(state, name))


def side_of(state: State, name: str) -> tuple[Power, ...]:
    side = nation(state, name).side
    return tuple(power for power in state.world.powers if power.side is side)


def axis(state: State) -> tuple[Power, ...]:
    return side_of(state, "Germany")


def allies(state: State) -> tuple[Power, ...]:
    return side_of(state, "Britain")


def western(state: State) -> tuple[Power, ...]:
    """The Allies but for the USSR."""
    return (*team(state, "Britain"), *team(state, "US"))


@lru_cache(maxsize=16)
def _homelands(world: Any, names: tuple[str, ...]) -> SpaceSet:
    powers = [world.power(name) for name in names]
    return world.set_of(space for space in world.land if space.original_owner in powers)


def once_held_by(state: State, *names: str) -> SpaceSet:
    """The territories whose original owner is one of these."""
    return _homelands(state.world, names)


def beside(state: State, spaces: SpaceSet) -> SpaceSet:
    """The spaces and their neighbours."""
    return state.world.distances(spaces, state.world.passable, 1).reached


def units_named(state: State, name: str, space: Space | None = None, owner: Power | None = None) -> list[Unit]:
    return state.units(space, owner, type=state.world.unit_type(name))


def appraisal(state: State, space: Space) -> str:
    army = army_of(state.units(space))
    worth = f" is worth {state['value', space]}, and" if space.kind == "land" else ""
    return f"{space}{worth} holds {army_text(army) if army else 'no units'}."


def transfer(state: State, payer: Power, payee: Power, amount: int, why: str) -> None:
    """As far as the treasury goes."""
    amount = min(amount, state.cash(payer))
    state.pay(payer, amount, f"to {payee} {why}")
    state.earn(payee, amount, f"from {payer} {why}")


def roll(state: State, purpose: str, space: Space | None = None) -> int:
    return state.roll(1, purpose, space)[0]


def strike_aircraft(state: State, power: Power, space: Space | None = None) -> list[Unit]:
    """The power's aircraft that can attack, and may still make a combat move."""
    units = state.units(space, power)
    return [unit for unit in units if unit.type.domain == "air" and unit.stats.attack and steps_left(unit, True)]
