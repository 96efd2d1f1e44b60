"""Submarines raid income."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from grandfront.plugin import Income, Power, RulesBuilder, Space, State, best_assignment


def _losses(state: State, power: Power, per_territory: bool) -> Counter[Space]:
    held = state.territories(power)
    submarines = state.units_of(state.enemies(power), having="raids_income")
    coasts = [[space for space in unit.space.neighbours if space in held] for unit in submarines]
    worth = Counter({space: state["value", space] for space in held})
    if per_territory:
        return Counter(space for coast in coasts for space in coast)
    return Counter(filter(None, best_assignment(coasts, worth)))


def _income(per_territory: bool, state: State, power: Power) -> Iterator[Income]:
    for space, loss in _losses(state, power, per_territory).items():
        yield Income(-loss, "to enemy submarines", space=space)


def raiding(rules: RulesBuilder) -> None:
    rules.on("income").add("sub-raiding", partial(_income, rules.option("per_territory")))
