"""The income phase."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from grandfront.plugin import Income, Phase, Power, Space, State
from grandfront.rules.world import Resource


@lru_cache(maxsize=1024)
def _yield_of(space: Space, value: int) -> Income:
    return Income(value, "from its territories", space=space)


def from_territories(state: State, power: Power) -> Iterator[Income]:
    for space in state.territories(power):
        yield _yield_of(space, state["value", space])


class Collection(Phase):
    def decide(self, state: State) -> None:
        power = state.power
        if state.first("paralysed", power):
            state.emit("no-income", f"{power} collects nothing.", power=power)
            return
        totals: dict[tuple[str, Resource | None], int] = defaultdict(int)
        yields: dict[tuple[Space | None, Resource | None], int] = defaultdict(int)
        for line in sorted(state.gather("income", power), key=lambda line: line.amount < 0):
            amount = max(line.amount, -yields[line.space, line.resource]) if line.space else line.amount
            yields[line.space, line.resource] += amount
            totals[line.why, line.resource] += amount
        before = state.cash(power)
        for (why, resource), amount in totals.items():
            state.earn(power, max(amount, -state.cash(power, resource)), why, resource)
        state.emit("income", "", power=power, amount=state.cash(power) - before)
