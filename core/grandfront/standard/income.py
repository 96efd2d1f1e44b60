"""The income phase."""

from collections import Counter
from collections.abc import Iterator

from grandfront.plugin import Income, Phase, Power, Space, State
from grandfront.rules.world import Resource


def from_territories(state: State, power: Power) -> Iterator[Income]:
    for space in state.territories(power):
        yield Income(state["value", space], "from its territories", space=space)


class Collection(Phase):
    def decide(self, state: State) -> None:
        power = state.power
        if state.first("paralysed", power):
            state.emit("no-income", f"{power} collects nothing.", power=power)
            return
        totals: Counter[tuple[str, Resource | None]] = Counter()
        yields: Counter[tuple[Space | None, Resource | None]] = Counter()
        for line in sorted(state.gather("income", power), key=lambda line: line.amount < 0):
            amount = max(line.amount, -yields[line.space, line.resource]) if line.space else line.amount
            yields[line.space, line.resource] += amount
            totals[line.why, line.resource] += amount
        before = state.cash(power)
        for (why, resource), amount in totals.items():
            state.earn(power, max(amount, -state.cash(power, resource)), why, resource)
        state.emit("income", "", power=power, amount=state.cash(power) - before)
