"""The steps of a battle that a player may take or leave: setting units apart, taking them out, and retreating."""

from collections.abc import Iterator
from typing import Any

from grandfront.engine.actions import action
from grandfront.engine.answers import Answer, Army, Number, OneOf
from grandfront.engine.battle.board_battle import BoardBattle
from grandfront.engine.questions import Order, Question, Verb
from grandfront.engine.state import State
from grandfront.engine.units import army_of, select
from grandfront.kernels.position.buffer import Unit
from grandfront.rules.battle.steps import Condition
from grandfront.rules.builder import Entry
from grandfront.rules.world import Power, Space
from grandfront.support.names import army_text


def _eligible(field: BoardBattle) -> dict[Unit, int]:
    """In the order in which the default takes them."""
    cells = [cell for cell, _ in field.stepper.moves()]
    if getattr(_step(field).item, "by", None) == "enemy":
        cells.sort(key=lambda cell: field.compiled.firers_order(field.cells[cell]))
    return {unit: cell for cell in cells for unit in field.members[cell]}


def _step(field: BoardBattle) -> Entry[Any]:
    assert field.op.entry is not None
    return field.op.entry


def _apply(field: BoardBattle, units: list[Unit]) -> None:
    cells = _eligible(field)
    for unit in units:
        field.change(unit, cells[unit], field.stepper.shift_one(cells[unit]))
    field.pause(answered=True)


def _stay(state: State, _power: Power, _order: Order) -> None:
    state["battle_answered"] = 1


STAY = Verb("stay", "Fight on.", _stay)


def ask_to_leave(field: BoardBattle) -> Question | None:
    units, verb = list(_eligible(field)), _step(field).item.verb
    if not units:
        return None
    summary = "Take these units out of the battle; all that may go, if none is named."
    leave = Verb(verb, summary, _leave, fields={"units": "army?", "using": "ids?"}, answers=_leave_answers)
    prompt = f"{army_text(army_of(units))} in {field.space} may {verb}."
    return Question(field.commander(units), verb, prompt, [leave, STAY], "stay", field.space)


def _leave_answers(state: State, _power: Power) -> Iterator[Answer]:
    yield Answer({"units": Army(army_of(_eligible(BoardBattle(state))))})


def _take_part(field: BoardBattle, power: Power, order: Order, kind: str, most: int | None = None) -> list[Unit]:
    """Apply the step to the units of an order: all that may, if it names none."""
    step, named, free = _step(field), order["using"] or (), list(_eligible(field))
    army = order["units"] or army_of([unit for unit in free if not named or unit.id in named][:most])
    units, verb = select(free, army, named), step.item.verb
    if units is None or len(units) > (len(free) if most is None else most):
        reason = f"only {'' if most is None else f'{most} of '}{army_text(army_of(free))} may {verb}"
        raise field.state.refusal("not-enough-units", step.author.name, reason)
    _apply(field, units)
    by_enemy = getattr(step.item, "by", None) == "enemy"
    text = f"{power} picks {army_text(army)}." if by_enemy else f"{power} has {army_text(army)} {verb}."
    field.state.emit(kind, text, power=power, space=field.space, units=army, how=verb)
    return units


def _leave(state: State, power: Power, order: Order) -> None:
    field = BoardBattle(state)
    flag = _step(field).item.flag
    for unit in _take_part(field, power, order, "leave"):
        unit.mark(*filter(None, [flag]))


def _most(field: BoardBattle) -> int | None:
    most = _step(field).item.most
    return field.stepper.allowed_picks() if isinstance(most, Condition) else most


def _choose(state: State, power: Power, order: Order) -> None:
    field = BoardBattle(state)
    _take_part(field, power, {"units": None, "using": None, **order}, "choice", _most(field))


def _choose_answers(state: State, _power: Power) -> Iterator[Answer]:
    field = BoardBattle(state)
    units, most = _eligible(field), _most(field)
    yield Answer({"units": Army(army_of(units), total=Number(1, len(units) if most is None else most))})


def ask_to_choose(field: BoardBattle) -> Question | None:
    units, step = list(_eligible(field)), _step(field).item
    if not units:
        return None
    choose = Verb(step.verb, step.summary, _choose, fields={"units": "army?", "using": "ids?"}, answers=_choose_answers)
    usual = units[: field.stepper.usual_picks()]
    default = action(step.verb, {} if step.whole else {"units": army_of(usual)}) if usual else "hold"
    prompt = f"{army_text(army_of(units))} in {field.space}: {step.summary}"
    verbs = [
        Verb(step.verb, step.summary, _choose) if step.whole else choose,
        Verb("hold", "None of them does so.", _stay),
    ]
    chooser = field.commander((field.present(1 - field.op.side) if step.by == "enemy" else None) or units)
    return Question(chooser, step.verb, prompt, verbs, default, field.space)


def _routes(field: BoardBattle) -> list[Space]:
    """Where the retreat may go. Aircraft need no route: they break off, and land later."""
    grounded = any(unit.type.domain != "air" for unit in _eligible(field))
    return [space for (space,) in field.state.rows("battle_routes")] if grounded else []


def ask_to_retreat(field: BoardBattle) -> Question | None:
    units = list(_eligible(field))
    if not units:
        return None
    forces = " against ".join(army_text(army_of(field.present(side))) for side in (0, 1))
    prompt = f"{field.space} after round {field.stepper.round}: {forces}. Retreat?"
    return Question(field.commander(units), "retreat", prompt, _RETREAT_VERBS, "stay", field.space)


def ask_after_stalemate(field: BoardBattle) -> Question | None:
    """Aircraft leave in any case, so only ships and troops have a choice."""
    return ask_to_retreat(field) if _routes(field) else None


def _retreat_answers(state: State, _power: Power) -> Iterator[Answer]:
    routes = _routes(BoardBattle(state))
    yield Answer({"to": OneOf(routes)} if routes else {})


def _retreat(state: State, power: Power, order: Order) -> None:
    field = BoardBattle(state)
    routes, units = _routes(field), list(_eligible(field))
    goal = order["to"] or (routes[0] if len(routes) == 1 else None)
    if goal not in routes and (routes or goal):
        reason = f"the retreat must go to {' or '.join(map(str, routes))}"
        if not routes:
            reason = "only aircraft can break off here, and they name no space: they land later"
        raise state.refusal("bad-retreat", _step(field).author.name, reason)
    _apply(field, units)
    troops = [unit for unit in units if goal and unit.type.domain != "air"]
    aircraft = [unit for unit in units if not goal or unit.type.domain == "air"]
    for unit in units:
        unit.mark("retreated")
        if goal and unit.type.domain != "air":
            state.relocate(unit, goal)
    # Aircraft stay over the battle until they land, so they are told of apart.
    for party, to in ((troops, goal), (aircraft, None)):
        if army := army_of(party):
            text = f"{power} retreats {army_text(army)}{f' to {to}' if to else ''}."
            state.emit("retreat", text, power=power, space=field.space, to=to, units=army)


RETREAT = Verb(
    "retreat", "Pull out every unit that can leave.", _retreat, fields={"to": "space?"}, answers=_retreat_answers
)
_RETREAT_VERBS = RETREAT, STAY
