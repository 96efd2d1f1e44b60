"""The choices to leave a battle alive: unit by unit, or in a retreat."""

from collections.abc import Iterator

from grandfront.kernels.position import Unit
from grandfront.play.answers import Answer, Army, OneOf
from grandfront.play.field import Field
from grandfront.play.questions import Order, Question, Verb
from grandfront.play.state import State, army_of
from grandfront.rules.builder import Entry
from grandfront.rules.names import army_text
from grandfront.rules.steps import Leave
from grandfront.rules.world import Power, Space


def _free_to_go(field: Field) -> dict[Unit, int]:
    return {unit: cell for cell, _ in field.played.moves() for unit in field.members[cell]}


def _step(field: Field) -> Entry[Leave]:
    assert field.op.entry is not None
    return field.op.entry


def _withdraw(field: Field, units: list[Unit]) -> None:
    cells = _free_to_go(field)
    for unit in units:
        field.change(unit, cells[unit], field.played.withdraw(cells[unit]))
    field.pause(answered=True)


def _stay(state: State, _power: Power, _order: Order) -> None:
    state["battle_answered"] = 1


STAY = Verb("stay", "Fight on.", _stay)


def ask_to_leave(field: Field) -> Question | None:
    units, verb = list(_free_to_go(field)), _step(field).item.verb
    if not units:
        return None
    summary = "Take these units out of the battle; all that may go, if none is named."
    leave = Verb(verb, summary, _leave, fields={"units": "army?", "using": "ids?"}, answers=_leave_answers)
    prompt = f"{army_text(army_of(units))} in {field.space} may {verb}."
    return Question(field.commander(units), verb, prompt, [leave, STAY], "stay", field.space)


def _leave_answers(state: State, _power: Power) -> Iterator[Answer]:
    yield Answer({"units": Army(army_of(_free_to_go(Field(state))))})


def _leave(state: State, power: Power, order: Order) -> None:
    field = Field(state)
    step, named = _step(field), order["using"] or ()
    free = sorted(_free_to_go(field), key=lambda unit: unit.id not in named)
    army = order["units"] or army_of(unit for unit in free if not named or unit.id in named)
    going = [unit for kind, count in army.items() for unit in [each for each in free if each.type is kind][:count]]
    if len(going) < sum(army.values()) or not {unit.id for unit in going}.issuperset(named):
        reason = f"only {army_text(army_of(free))} may {step.item.verb}"
        raise state.refusal("not-enough-units", step.author.name, reason)
    _withdraw(field, going)
    for unit in going if step.item.flag else ():
        unit.mark(step.item.flag or "")
    text = f"{power} has {army_text(army)} {step.item.verb}."
    state.emit("leave", text, power=power, space=field.space, units=army, how=step.item.verb)


def _routes(field: Field) -> list[Space]:
    """Where the retreat may go. Aircraft need no route: they break off, and land later."""
    grounded = any(unit.type.domain != "air" for unit in _free_to_go(field))
    return [space for (space,) in field.state.rows("battle_routes")] if grounded else []


def ask_to_retreat(field: Field) -> Question | None:
    units = list(_free_to_go(field))
    if not units:
        return None
    forces = " against ".join(army_text(army_of(field.present(side))) for side in (0, 1))
    prompt = f"{field.space} after round {field.played.round}: {forces}. Retreat?"
    return Question(field.commander(units), "retreat", prompt, [RETREAT, STAY], "stay", field.space)


def _retreat_answers(state: State, _power: Power) -> Iterator[Answer]:
    routes = _routes(Field(state))
    yield Answer({"to": OneOf(routes)} if routes else {})


def _retreat(state: State, power: Power, order: Order) -> None:
    field = Field(state)
    routes, units = _routes(field), list(_free_to_go(field))
    goal = order["to"] or (routes[0] if len(routes) == 1 else None)
    if goal not in routes and (routes or goal):
        reason = f"the retreat must go to {' or '.join(map(str, routes))}"
        if not routes:
            reason = "only aircraft can break off here, and they name no space: they land later"
        raise state.refusal("bad-retreat", _step(field).author.name, reason)
    _withdraw(field, units)
    for unit in units:
        unit.mark("retreated")
        if goal and unit.type.domain != "air":
            state.relocate(unit, goal)
    text = f"{power} retreats {army_text(army_of(units))}{f' to {goal}' if goal else ''}."
    state.emit("retreat", text, power=power, space=field.space, to=goal, units=army_of(units))


RETREAT = Verb(
    "retreat", "Pull out every unit that can leave.", _retreat, fields={"to": "space?"}, answers=_retreat_answers
)
