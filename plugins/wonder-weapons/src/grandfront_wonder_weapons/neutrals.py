"""Annexing neutrals."""

from collections.abc import Iterator

from grandfront.plugin import Answer, OneOf, Order, Power, RulesBuilder, Space, SpaceSet, State, Verb

_WILDERNESS = ("Himalaya", "Sahara")


def _objection(state: State, power: Power, space: Space) -> str:
    if not state.has_tech(power, "railroad-grid"):
        return f"{power} does not have the railroad grid"
    if not space.impassable or space.kind != "land" or space.name in _WILDERNESS or state["owner", space]:
        return f"{space} is not a neutral country"
    for near in space.neighbours:
        if state["owner", near] in state.enemies(power):
            return f"{space} borders {near}, which the enemy holds"
    # A neutral with no owner when the turn began was annexed in this phase, and opens no other yet.
    held = (near for near in space.neighbours if state["owner", near] is power)
    if all(near.impassable and state["owner_at_start", near] is None for near in held):
        return f"{space} bordered no territory of {power} when this phase began"
    return ""


def open_neutrals(state: State, power: Power) -> list[Space]:
    return [space for space in state.world.spaces if space.impassable and not _objection(state, power, space)]


def _annex(state: State, power: Power, order: Order) -> None:
    space = order["in"]
    if objection := _objection(state, power, space):
        raise state.refusal("cannot-annex", "wonder-weapons:railroad-grid-b", objection)
    state["owner", space], state["value", space] = power, state.world.numbers["neutral_value"]
    state.emit("capture", f"{power} annexes {space}.", space=space, power=power, loser=None)
    for unit in state.add_units({state.world.unit_type("infantry"): 1}, power, space):
        unit.mark("halted")


def _answers(state: State, power: Power) -> Iterator[Answer]:
    yield Answer({"in": OneOf(lambda: open_neutrals(state, power))})


def _with_annexed(state: State, passable: SpaceSet, power: Power) -> SpaceSet:
    owners = state.world.powers if state.has_tech(power, "railroad-grid") else state.friends(power)
    return passable | state.territories(owners)


def annexation(rules: RulesBuilder) -> None:
    verb = Verb("annex", "Take over a neutral country.", _annex, fields={"in": "space"}, answers=_answers)
    rules.verbs("noncombat-move").add("annex", verb)
    rules.on("passable").add("annexed", _with_annexed)
