"""The income phase."""

from collections import defaultdict
from dataclasses import replace
from functools import lru_cache

from grandfront.errors import RulesError
from grandfront.plugin import Income, Phase, Power, Space, State
from grandfront.rules.world import Resource, World
from grandfront.standard.economy.treasuries import opened, treasuries_of, treasury_of
from grandfront.support.names import brief


@lru_cache(maxsize=1024)
def _yield_of(space: Space, value: int) -> Income:
    return Income(value, "from its territories", space=space)


def from_territories(state: State, power: Power) -> list[Income]:
    return [_yield_of(space, state["value", space]) for space in state.territories(power)]


def _standardised(line: Income, world: World) -> Income:
    """Lines are netted by space and resource, so each must have one spelling. The main resource's is None."""
    if not isinstance(line, Income):
        raise RulesError(f"a handler of the event income must yield Income lines, not {brief(line)}")
    if line.resource is None and (line.space is None or type(line.space) is Space):
        return line
    space = None if line.space is None else world.space(line.space)
    resource = world.resources[0] if line.resource is None else world.resource(line.resource)
    return replace(line, space=space, resource=resource if resource.index else None)


def _totals(lines: list[Income]) -> dict[tuple[str, Resource | None], int]:
    """By reason and resource. Gains come first, since the losses on a space take no more than it yields."""
    totals: dict[tuple[str, Resource | None], int] = defaultdict(int)
    yields: dict[tuple[Space | None, Resource | None], int] = defaultdict(int)
    losses = [line for line in lines if line.amount < 0]
    for line in lines:
        if line.amount >= 0:
            totals[line.why, line.resource] += line.amount
            if losses:
                yields[line.space, line.resource] += line.amount
    for line in losses:
        amount = max(line.amount, -yields[line.space, line.resource]) if line.space else line.amount
        yields[line.space, line.resource] += amount
        totals[line.why, line.resource] += amount
    return totals


class Collection(Phase):
    def decide(self, state: State) -> None:
        power, lines, others = state.power, list[Income](), treasuries_of(state, state.power)
        for treasury in (None, *others):
            with opened(state, power, treasury):
                if state.first("paralysed", power):
                    where = f" for {treasury.name}" if treasury else ""
                    state.emit("no-income", f"{power} collects nothing{where}.", power=power)
                    continue
                lines = lines or state.gather("income", power) + state.gather("rolled-income", power)
                own = [_standardised(line, state.world) for line in lines]
                if others:
                    own = [line for line in own if treasury_of(state, power, line.space) is treasury]
                _collect(state, power, own)


def _collect(state: State, power: Power, lines: list[Income]) -> None:
    before = state.cash(power)
    for (why, resource), amount in _totals(lines).items():
        state.earn(power, max(amount, -state.cash(power, resource)), why, resource)
    state.emit("income", "", power=power, amount=state.cash(power) - before)
