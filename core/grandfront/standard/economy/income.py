"""The income phase."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

from grandfront.engine.notes import Account
from grandfront.errors import RulesError
from grandfront.plugin import Income, Phase, Power, Space, State
from grandfront.rules.world import Resource, World
from grandfront.standard.economy.treasuries import Treasury, close_treasuries, opened, treasuries_of, treasury_of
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


def _all_lines(state: State, power: Power) -> list[Income]:
    return state.gather("income", power) + state.gather("rolled-income", power)


def _sure_lines(state: State, power: Power) -> list[Income]:
    """Not those that came of dice, which would be made up."""
    lines = []
    for entry in state.rules.handlers["income"]:
        trial = state.copy()
        trial.has_drawn = False
        own = list(entry.item(trial, power))
        lines += [] if trial.has_drawn else own
    return lines


def _dues(
    state: State, power: Power, gather: Callable[[State, Power], list[Income]]
) -> Iterator[tuple[Treasury | None, list[Income] | None]]:
    """Each treasury, while it is open, with its lines; or with None if it collects nothing."""
    lines, others = list[Income](), treasuries_of(state, power)
    for treasury in (None, *others):
        with opened(state, power, treasury):
            if state.first("paralysed", power):
                yield treasury, None
                continue
            lines = lines or gather(state, power)
            own = [_standardised(line, state.world) for line in lines]
            if others:
                own = [line for line in own if treasury_of(state, power, line.space) is treasury]
            yield treasury, own


def _pay(state: State, power: Power, lines: list[Income]) -> dict[tuple[str, Resource | None], int]:
    """What was paid, since a loss takes no more than there is."""
    totals = _totals(lines)
    for (why, resource), amount in totals.items():
        totals[why, resource] = paid = max(amount, -state.cash(power, resource))
        state.earn(power, paid, why, resource)
    return totals


class Collection(Phase):
    def decide(self, state: State) -> None:
        power = state.power
        for treasury, lines in _dues(state, power, _all_lines):
            if lines is None:
                where = f" for {treasury.name}" if treasury else ""
                state.emit("no-income", f"{power} collects nothing{where}.", power=power)
                continue
            before = state.cash(power)
            _pay(state, power, lines)
            state.emit("income", "", power=power, amount=state.cash(power) - before)


def _has_collected(state: State, power: Power) -> bool:
    """In this round."""
    phases, order = list(state.rules.phase), state.world.turn_order
    if state["phase"] in (None, *state.rules.opening_names) or "income" not in phases:
        return False
    if power in state.team(state.power):
        return phases.index(state["phase"]) > phases.index("income")
    return order.index(state.team(power)[0]) < order.index(state.team(state.power)[0])


def at_next_income(state: State, power: Power) -> State:
    """A copy of the position, with nothing changed but that the power's next income phase has come."""
    later = state.copy()
    close_treasuries(later)
    later["round"], later["turn"] = state["round"] + _has_collected(state, power), power
    if "income" in state.rules.phase:
        later["phase"] = "income"
    return later


def accounts(state: State, power: Power) -> Iterator[Account]:
    """The power collects on a copy of the position, so that what is shown is what would be paid."""
    state = at_next_income(state, power)
    for treasury, lines in _dues(state, power, _sure_lines):
        resources = state.world.resources[: 1 if treasury else None]
        funds = {resource: state.cash(power, resource) for resource in resources}
        paid = [Income(n, why, resource=resource) for (why, resource), n in _pay(state, power, lines or []).items()]
        yield Account(treasury.name if treasury else "", funds, None if lines is None else paid)
