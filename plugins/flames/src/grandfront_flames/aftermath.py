"""What follows a battle: the retreat from a stand-off, healing, liberation, no man's land and victory."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from grandfront.basegame import retreat_routes
from grandfront.plugin import (
    Answer,
    BattleResult,
    OneOf,
    Order,
    Phase,
    Power,
    Question,
    RulesBuilder,
    Space,
    State,
    Unit,
    Units,
    Verb,
    army_of,
    army_text,
    can_be_hit,
    can_hit,
    hand_over,
)
from grandfront_flames.common import listing


def _heal(state: State) -> None:
    for unit in state.units():
        unit.damage = 0


def configure(rules: RulesBuilder) -> None:
    rules.declare_slot("heir", per=["power"], holds="power")
    rules.on("turn-ends").add("healing", _heal, first=True)


def _repulsed(state: State) -> list[Unit]:
    return list(filter(None, (state.unit(number) for (number,) in state.rows("repulsed"))))


def _ways_back(state: State) -> list[Space]:
    units = _repulsed(state)
    return retreat_routes(state, units[0].space, units) if units else []


def _fall_back(state: State, power: Power, order: Order) -> None:
    units, ways, goal = _repulsed(state), _ways_back(state), order["to"]
    if goal not in ways:
        raise state.refusal("bad-retreat", "retreat", f"the retreat must go to {listing(ways, 'or')}")
    text = f"{power} must retreat {army_text(army_of(units))} to {goal}."
    state.emit("retreat", text, power=power, space=units[0].space, to=goal, units=army_of(units))
    for unit in units:
        unit.mark("retreated")
        state.relocate(unit, goal)
    state.set_rows("repulsed", ())


def _answers(state: State, _power: Power) -> Iterator[Answer]:
    yield Answer({"to": OneOf(_ways_back(state))})


_RETREAT = Verb("retreat", "Go back the way that a unit came.", _fall_back, fields={"to": "space"}, answers=_answers)


def _note_stand_off(state: State, result: BattleResult) -> None:
    if result.kind != "raid" and result.defenders:
        free = [unit for unit in result.attackers if unit.type.domain != "air" and not unit.has("landed")]
        state.set_rows("repulsed", [(unit.id,) for unit in free])


def _fall_back_by_default(state: State) -> None:
    if ways := _ways_back(state):
        _fall_back(state, state.power, {"to": ways[0]})
    state.set_rows("repulsed", ())


@dataclass(frozen=True)
class _Combat(Phase):
    battles: Phase
    joint = True

    def decide(self, state: State) -> Question | None:
        ways = _ways_back(state) if state.rows("repulsed") else []
        if len(ways) > 1:
            space = _repulsed(state)[0].space
            prompt = f"Neither side can hurt the other in {space}, so the attacker must retreat."
            return Question(state.power, "stand-off", prompt, [_RETREAT], {"do": "retreat", "to": ways[0]}, space)
        _fall_back_by_default(state)
        return self.battles.decide(state)


def stand_offs(rules: RulesBuilder) -> None:
    rules.declare_list("repulsed", ["number"], lasts="phase")
    rules.on("battle-ends").add("stand-off", _note_stand_off)
    rules.on("odds-approach").add("stand-off", lambda state, _space, _raid: _fall_back_by_default(state), first=True)
    rules.phases.replace("combat", _Combat(rules.phases["combat"]))
    for battle in (battle for battle in map(rules.battle, ("land", "sea")) if "retreat" in battle):
        step = battle["retreat"]  # in a stand-off there is no choice to offer
        battle.replace("retreat", replace(step, when=step.when & (can_hit() | can_be_hit(Units()))))


def _starting_owner(state: State, conqueror: Power, space: Space) -> Power:
    first = space.original_owner and (state["heir", space.original_owner] or space.original_owner)
    return first if first in state.friends(conqueror) and not state["out_of_play", first] else conqueror


def liberation(rules: RulesBuilder) -> None:
    rules.on("captor").add("liberation", _starting_owner)


def _lay_waste(state: State, result: BattleResult) -> None:
    if result.kind == "land" and not any(unit.stats.casualty for unit in result.survivors):
        hand_over(state, [result.space], None, "as no man's land", keeping=state.units(result.space))


def _claim_facilities(state: State, space: Space, _conqueror: Power, _loser: Power | None) -> None:
    owner = state["owner", space]
    left = [unit for unit in state.units(space) if unit.stats.captured and unit.owner is not owner]
    state.transform(left, owner=owner)


def no_mans_land(rules: RulesBuilder) -> None:
    rules.on("battle-ends").add("no-mans-land", _lay_waste)
    rules.on("captured").add("facilities", _claim_facilities, first=True)


def _goals(state: State) -> list[Space]:
    return [space for space in state.world.land if state.world.field(space, "goal")]


def _terms(state: State) -> list[tuple[list[Space], dict[Any, int]]]:
    goals = _goals(state)
    return [(goals, dict.fromkeys(state.world.contenders, len(goals)))]


def _check_victory(state: State) -> None:
    owners = [state["owner", space] for space in _goals(state)]
    sides = {owner and owner.side for owner in owners}
    if len(sides) == 1 and (side := sides.pop()):
        state["winner"] = side
        state.emit("victory", f"Victory for the {side}, who hold all of Europe and mainland Asia.", side=side)


def victory(rules: RulesBuilder) -> None:
    rules.on("round-ends").add("victory", _check_victory)
    rules.on("victory-terms").add("victory", _terms)
