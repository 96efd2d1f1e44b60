"""The income phase."""

from collections import Counter
from collections.abc import Iterator

from grandfront.plugin import Income, Phase, Power, State
from grandfront.rules.world import Resource


def from_territories(state: State, power: Power) -> Iterator[Income]:
    for space in state.territories(power):
        yield Income(state["value", space], "from its territories", space=space)


class Collection(Phase):
    def begin(self, state: State) -> None:
        power = state.power
        if state.first("paralysed", power):
            state.emit("no-income", f"{power} collects nothing.", power=power)
            return
        totals: Counter[tuple[str, Resource | None]] = Counter()
        for line in state.gather("income", power):
            totals[line.why, line.resource] += line.amount
        for (why, resource), amount in sorted(totals.items(), key=lambda total: total[1] < 0):
            state.earn(power, max(amount, -state.cash(power, resource)), why, resource)
