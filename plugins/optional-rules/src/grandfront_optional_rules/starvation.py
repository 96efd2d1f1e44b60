"""Land forces that are surrounded starve."""

from collections.abc import Iterator

from grandfront.plugin import (
    Answer,
    Army,
    Number,
    Order,
    Phase,
    Power,
    Question,
    RulesBuilder,
    Space,
    State,
    Unit,
    Verb,
    army_of,
    army_text,
    select,
)

RULE = "starvation"


def surrounded(state: State, power: Power) -> list[Space]:
    """The territories with the power's troops from which no step leads out of the ring."""
    world, enemies = state.world, state.enemies(power)
    warships = (ship for ship in state.units_of(enemies, domain="sea") if not ship.stats.transport_class)
    ring = (state.spaces_where("owner", (*enemies, None)) & world.land) | world.set_of(ship.space for ship in warships)
    outside = world.set_of(world.spaces) - ring
    stacks = state.spaces_with(power, domain="land")
    steps = {space: world.distances(space, outside | world.set_of([space]), 1).reached for space in stacks}
    return [space for space, reached in steps.items() if not reached - world.set_of([space])]


def _troops(state: State, space: Space) -> list[Unit]:
    """The cheapest first."""
    troops = (unit for unit in state.units(space, state.power) if unit.type.domain == "land")
    return sorted(troops, key=lambda unit: sum(unit.stats.price.values()))


def _toll(state: State, space: Space) -> int:
    return len(_troops(state, space)) // max(1, state.world.numbers["units_per_starved"])


def _next_pocket(state: State) -> Space | None:
    pockets = surrounded(state, state.power)
    return next((space for space in pockets if not state["starved", space] and _toll(state, space)), None)


def _starve(state: State, _power: Power, order: Order) -> None:
    space = _next_pocket(state)
    assert space is not None
    units, toll = select(_troops(state, space), order["units"]), _toll(state, space)
    if units is None or len(units) != toll:
        reason = f"exactly {toll} of {army_text(army_of(_troops(state, space)))} in {space} must starve"
        raise state.refusal("wrong-count", RULE, reason)
    state["starved", space] = 1
    state.remove_units(units, "starved")


def _answers(state: State, _power: Power) -> Iterator[Answer]:
    if space := _next_pocket(state):
        toll = _toll(state, space)
        yield Answer({"units": Army(army_of(_troops(state, space)), total=Number(toll, toll))})


_LOSE = Verb("lose", "Choose the units that starve.", _starve, fields={"units": "army"}, answers=_answers)


class _Starvation(Phase):
    def decide(self, state: State) -> Question | None:
        while space := _next_pocket(state):
            troops, toll = _troops(state, space), _toll(state, space)
            usual = {"units": army_of(troops[:toll])}
            if len(army := army_of(troops)) > 1:
                prompt = f"{space} is surrounded: {toll} of {army_text(army)} must starve."
                return Question(state.power, "starvation", prompt, [_LOSE], {"do": "lose", **usual}, space)
            _starve(state, state.power, usual)
        return None


def starvation(rules: RulesBuilder) -> None:
    rules.declare_slot("starved", per=["space"], lasts="phase")
    rules.phases.add(RULE, _Starvation())
