"""Defending aircraft that lost their carrier or their territory get one step to find another."""

from collections.abc import Iterator, Mapping

from grandfront.play.actions import action
from grandfront.play.state import army_of, select
from grandfront.plugin import Answer, Army, Number, Order, Phase, Power, Question, Space, State, Unit, UnitType, Verb
from grandfront.rules.names import army_text
from grandfront.standard.carriers import first_stranded, free_berths
from grandfront.standard.reports import report_move


def _havens(state: State, units: list[Unit]) -> dict[Space, int]:
    """Each place that they may go, territories first, and how many it takes."""
    space, owner = units[0].space, units[0].owner
    room = {near: len(units) for near in space.neighbours if state["owner", near] in state.friends(owner)}
    for zone in space.neighbours if all(unit.stats.carrier_based for unit in units) else ():
        if zone.kind == "sea" and free_berths(state, zone, owner) > 0:
            room[zone] = min(len(units), free_berths(state, zone, owner))
    return state.refine("havens", room, space, owner)


def _divert(state: State, army: Mapping[UnitType, int], goal: Space) -> None:
    units = first_stranded(state)
    havens, start, owner = _havens(state, units), units[0].space, units[0].owner
    going = select(units, army)
    if going is None:
        raise state.refusal("not-enough-units", "air-landing", f"only {army_text(army_of(units))} is stranded")
    if len(going) > havens.get(goal, 0):
        places = ", ".join(f"{room} in {space}" for space, room in havens.items())
        raise state.refusal("no-landing", "air-landing", f"they cannot land in {goal}; there is room for {places}")
    for unit in going:
        unit.space = goal
    text = f"{owner} flies {army_text(army)} from {start} to {goal}."
    report_move(state, owner, going, [start, goal], text)


def _land(state: State, _power: Power, order: Order) -> None:
    _divert(state, order["units"], order["to"])


def _answers(state: State, _power: Power) -> Iterator[Answer]:
    units = first_stranded(state)
    for space, room in _havens(state, units).items():
        yield Answer({"units": Army(army_of(units), total=Number(1, room)), "to": space})


LAND = Verb("land", "Fly stranded aircraft one step.", _land, fields={"units": "army", "to": "space"}, answers=_answers)


class Stranded(Phase):
    def decide(self, state: State) -> Question | None:
        while units := first_stranded(state):
            havens = _havens(state, units)
            if not havens:
                state.remove_units(units, "nowhere to land")
                continue
            goal, room = next(iter(havens.items()))
            if len(havens) > 1:
                prompt = f"{army_text(army_of(units))} in {units[0].space} must land one step away."
                default = action("land", {"units": army_of(units[:room]), "to": goal})
                return Question(units[0].owner, "stranded", prompt, [LAND], default, units[0].space)
            _divert(state, army_of(units[:room]), goal)
        return None
