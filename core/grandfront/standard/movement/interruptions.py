"""Moves that a rule may cut short, by destroying or stopping units on their way.

Whether an order is legal is judged as if nothing had met it. So a refusal never tells of a hidden danger, or saves a
unit from one, and whatever part of the order is left is carried out as far as it can be.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from grandfront.errors import IllegalAction
from grandfront.plugin import Order, Power, Space, State, Unit, UnitType
from grandfront.standard.movement.reports import move_text
from grandfront.standard.movement.steps import advance

Perform = Callable[[State, Power, Order], None]


@dataclass
class Journey:
    """An order that is being carried out. The state's memo holds it for that long."""

    is_rehearsal: bool = False  # nothing meets it
    is_cut: bool = False  # something has met it
    survived: set[Space] = field(default_factory=set)  # the spaces that some unit has entered, and lived


def perform_journey(perform: Perform, state: State, power: Power, order: Order) -> None:
    before, journey = state.lookback(), Journey()
    state.memo[Journey] = journey
    try:
        perform(state, power, order)
    except (IllegalAction, LookupError):  # the second, from a unit that is gone
        if not journey.is_cut:
            raise
    finally:
        del state.memo[Journey]
    if journey.is_cut:
        rehearsal = before.copy()
        rehearsal.memo[Journey] = Journey(is_rehearsal=True)
        perform(rehearsal, power, order)


def interruptible(perform: Perform) -> Perform:
    """For a verb that moves units."""

    def run(state: State, power: Power, order: Order) -> None:
        if state.rules.handlers["entering"] or state.rules.handlers["units-travelled"]:
            perform_journey(perform, state, power, order)
        else:
            perform(state, power, order)

    return run


def tell_of_travel(state: State, journey: Journey, units: list[Unit], stops: Sequence[Space]) -> None:
    if journey.is_rehearsal:
        return
    state.notify("units-travelled", units, stops)
    journey.is_cut |= not all(state.unit(unit.id) for unit in units)


def arrive(state: State, units: list[Unit], space: Space) -> None:
    """Tell the rules that units have entered a space."""
    journey, told = state.memo.get(Journey) or Journey(), len(state.events)
    if units and state.rules.handlers["entering"] and not journey.is_rehearsal:
        state.notify("entering", list(units), space)
        journey.is_cut |= len(state.events) > told


def meet_nothing(state: State) -> None:
    """For odds, which are not those of one roll of the dice."""
    if state.rules.handlers["entering"]:
        state.memo[Journey] = Journey(is_rehearsal=True)


def step_by_step(state: State, journey: Journey, units: list[Unit], stops: Sequence[Space], deed: str) -> None:
    """Take units from the first of the stops towards the last."""
    kinds, power, first_event = {unit: unit.type for unit in units}, units[0].owner, len(state.events)
    going, ended = units, dict.fromkeys(units, len(stops))
    for count, space in enumerate(stops[1:], 2):
        advance(state, going, [space])
        arrive(state, going, space)
        living = [unit for unit in going if state.unit(unit.id)]
        journey.survived.update([space] if living else [])
        for unit in going:
            stopped = unit in living and count < len(stops) and unit.type.domain != "air" and unit.has("halted")
            if stopped:
                unit.mark("committed")
            if stopped or unit not in living:
                ended[unit], journey.is_cut = count, True
        if not (going := [unit for unit in living if ended[unit] == len(stops)]):
            break
    # Each unit's move is told as far as it got, before whatever met it.
    story, parties = state.events[first_event:], dict[int, dict[Unit, UnitType]]()
    del state.events[first_event:]
    for unit, count in ended.items():
        parties.setdefault(count, {})[unit] = kinds[unit]
    for count, party in parties.items():
        army, ids, route = Counter(party.values()), [unit.id for unit in party], stops[:count]
        state.emit("move", move_text(power, army, route, deed), power=power, units=army, ids=ids, route=route)
    state.events += story
    for count, party in parties.items():
        if left := [unit for unit in party if state.unit(unit.id)]:
            tell_of_travel(state, journey, left, stops[:count])
