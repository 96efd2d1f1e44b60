"""Mobile factories: moving levels from one IC to another."""

from collections import Counter
from collections.abc import Iterator

from grandfront.plugin import Answer, Number, Order, Power, RulesBuilder, Space, State, Unit, UnitType, Verb

RULE, TECH = "mobile-factories", "mobile_factories"


def cities(state: State, power: Power, space: Space | None = None) -> list[Unit]:
    units = (unit for unit in state.units(space, power) if unit.type.like is state.world.unit_type("ic"))
    return [unit for unit in units if state["owner", unit.space] is power]


def _above(state: State, kind: UnitType) -> UnitType | None:
    return next((each for each in state.world.unit_types if each.reduces_to is kind), None)


def spare_levels(state: State, unit: Unit) -> int:
    taken = Counter(state.rows("evacuated"))[unit.id,]
    return min(unit.stats.level, state.world.numbers["levels_evacuated"] - taken)


def _headroom(state: State, unit: Unit) -> int:
    levels = (state.stats(unit.owner, kind).level for kind in state.world.unit_types if kind.like is unit.type.like)
    return max(levels) - unit.stats.level


def _evacuate(state: State, power: Power, order: Order) -> None:
    start, goal, levels, named = order["from"], order["to"], order["levels"], order["using"] or ()
    if not state.has_tech(power, TECH):
        raise state.refusal("needs-tech", RULE, f"{power} has not researched {TECH}")
    if not levels:
        raise state.refusal("nothing-to-do", RULE, "name 1 or more levels")
    if strays := set(named) - {unit.id for space in (start, goal) for unit in cities(state, power, space)}:
        raise state.refusal("no-such-unit", RULE, f"unit #{min(strays)} is not an IC of {power} in {start} or {goal}")
    sources, targets = (cities(state, power, space) for space in (start, goal))
    sources, targets = ([unit for unit in units if unit.id in named] or units for units in (sources, targets))
    for _ in range(levels):
        source = max((unit for unit in sources if spare_levels(state, unit)), key=_level, default=None)
        if source is None:
            most = state.world.numbers["levels_evacuated"]
            reason = f"the ICs of {power} in {start} cannot give up {levels}: each gives at most {most} in a turn"
            raise state.refusal("over-limit", RULE, reason)
        able = (unit for unit in targets if unit.id != source.id and _headroom(state, unit))
        if (target := min(able, key=_level, default=None)) is None:
            raise state.refusal("over-cap", RULE, f"no other IC of {power} in {goal} can take {levels} more")
        state.set_rows("evacuated", [*state.rows("evacuated"), (source.id,)])
        state.transform([source], into=source.type.reduces_to)
        state.transform([target], into=_above(state, target.type))


def _level(unit: Unit) -> int:
    return unit.stats.level


def _answers(state: State, power: Power) -> Iterator[Answer]:
    units = cities(state, power) if state.has_tech(power, TECH) else []
    spaces = dict.fromkeys(unit.space for unit in units)
    for start in spaces:
        spare = sum(spare_levels(state, unit) for unit in units if unit.space is start)
        for goal in (space for space in spaces if space is not start):
            room = sum(_headroom(state, unit) for unit in units if unit.space is goal)
            yield Answer({"levels": Number(1, min(spare, room)), "from": start, "to": goal})
        here = sorted((unit for unit in units if unit.space is start), key=_level)
        if here[1:] and spare_levels(state, here[-1]) and _headroom(state, here[0]):
            yield Answer({"levels": Number(1, 1), "from": start, "to": start})


def mobile_factories(rules: RulesBuilder) -> None:
    rules.declare_list("evacuated", ["number"], lasts="turn")
    fields = {"levels": "number", "from": "space", "to": "space", "using": "ids?"}
    summary = "Move levels from the ICs of one territory to those of another."
    rules.verbs("research").add("evacuate", Verb("evacuate", summary, _evacuate, fields=fields, answers=_answers))
