"""Income, and the transports that it depends on."""

from collections.abc import Iterator

from grandfront.plugin import Income, Phase, Power, RulesBuilder, Space, SpaceSet, State, Unit
from grandfront_flames.common import facilities_of, transports_in


def _yields(state: State, power: Power) -> Iterator[Income]:
    world = state.world
    paying = state.refine("paying", state.territories(power), power)
    for space in paying:
        yield Income(state["value", space], "from its territories")
        if space.original_owner is power:
            yield Income(world.field(space, "manpower") or 0, "from its homeland", resource=world.resource("MP"))
    for stats in (unit.stats for unit in facilities_of(state, power)):
        yield Income(stats.pu_yield + stats.pu_per_level * stats.level, "from its facilities")
        for resource in world.resources[1:]:
            yield Income(getattr(stats, f"{resource}_yield".lower(), 0), "from its facilities", resource=resource)


def _income(state: State, power: Power) -> list[Income]:
    return state.refine("levies", state.gather("yields", power), power)


def configure(rules: RulesBuilder) -> None:
    rules.on("yields").add("holdings", _yields)
    rules.on("income").replace("territories", _income)


def _penalty(state: State, lines: list[Income], power: Power) -> list[Income]:
    """The last penalty of the table holds from then on."""
    penalties = state.world.field(power, "penalties") or [0]
    gross = sum(line.amount for line in lines if line.resource is None)
    return [*lines, Income(-min(gross, penalties[min(state["round"], len(penalties) - 1)]), "as its income penalty")]


def income_penalty(rules: RulesBuilder) -> None:
    rules.on("levies").add("income-penalty", _penalty)


def lanes(state: State, power: Power, key: str) -> dict[Space, tuple[Space, ...]]:
    """The power's "convoy" or "food" territories, each with its zones."""
    return {space: zones for space in state.territories(power) if (zones := state.world.field(space, key))}


def _connected(state: State, spaces: SpaceSet, power: Power) -> SpaceSet:
    for space, zones in lanes(state, power, "convoy").items():
        coast = state.world.field(space, "convoy_coast") or space
        if state["owner", coast] is not power or not all(transports_in(state, zone, power) for zone in zones):
            spaces -= state.world.set_of([space])
    return spaces


def vital_zones(state: State, power: Power) -> list[Space]:
    """Where a transport earns or saves something."""
    keys = [key for key, rule in (("food", "food"), ("convoy", "convoys")) if state.rules.uses(rule)]
    needs = ((space, zones) for key in keys for space, zones in lanes(state, power, key).items())
    return list(dict.fromkeys(zone for space, zones in needs if state["value", space] for zone in zones))


def stationed(state: State, power: Power) -> Iterator[Unit]:
    """One transport in each vital zone: the emptiest."""
    for zone in vital_zones(state, power):
        if ships := transports_in(state, zone, power):
            yield min(ships, key=lambda ship: len(state.units(aboard=ship)))


def convoys(rules: RulesBuilder) -> None:
    rules.on("paying").add("convoys", _connected)


class _Food(Phase):
    def begin(self, state: State) -> None:
        power, numbers = state.power, state.world.numbers
        for space, zones in lanes(state, power, "food").items():
            empty = sum(not transports_in(state, zone, power) for zone in zones)
            if (lost := min(empty * numbers["food_loss"], state["value", space] - numbers["food_floor"])) > 0:
                state["value", space] -= lost
                text = f"For want of food transports, the value of {space} falls to {state['value', space]}."
                state.emit("value", text, space=space, change=-lost)


def food(before: str | None, rules: RulesBuilder) -> None:
    rules.phases.add("food", _Food(), before=before)
