"""`income` and `loss`: money that comes or goes in each income phase."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from grandfront.plugin import Income, Power, RulesBuilder, Space, SpaceSet, State, best_assignment
from grandfront.rules.battle.toml.selectors import Fault
from grandfront.rules.world import World
from grandfront.standard.effects.conditions import Present
from grandfront.standard.effects.effect import Amount, Effect


def amount_of(effect: Effect) -> Amount:
    return effect.does.get("income") or effect.does["loss"]


def _by_units_nearby(effect: Effect, state: State, power: Power, sites: SpaceSet) -> Counter[Space]:
    """Each unit counts once, for a territory that it is in or beside. A loss is made as great as it can be."""
    assert effect.per
    counted = effect.per[0]
    assert isinstance(counted, Present)
    amount, stands = amount_of(effect), Counter[Space]()
    spaces = counted.places.at(state, power) if counted.places else ~state.world.nowhere
    for unit in counted.forces.at(state, counted.by.at(state, power)):
        stands[unit.space] += unit.space in spaces
    points: list[list[Space]] = []
    for space, count in stands.items():
        if near := [site for site in (space, *space.neighbours) if site in sites]:
            points += [near] * amount.drawn(state, count // effect.per[1], 0, f"{effect.label} in {space}")
    if amount.sign > 0:
        return Counter(near[0] for near in points)
    return Counter(filter(None, best_assignment(points, {site: state["value", site] for site in sites})))


def _sums(effect: Effect, state: State, power: Power) -> Counter[Space | None]:
    amount, held = amount_of(effect), state.territories(power)
    if not effect.places:
        value = sum(state["value", space] for space in held) if amount.percent else 0
        return Counter({None: amount.drawn(state, effect.times(state, power), value, effect.label)})
    sites = effect.places.at(state, power) & held
    if effect.per:
        return Counter(dict(_by_units_nearby(effect, state, power, sites).items()))
    return Counter({site: amount.drawn(state, 1, state["value", site], effect.label) for site in sites})


def lines(effect: Effect, state: State, power: Power) -> Iterator[Income]:
    if effect.stands(state, power):
        sign, left = amount_of(effect).sign, effect.given.get("most")
        for space, amount in _sums(effect, state, power).items():
            amount = min(amount, state["value", space]) if space and sign < 0 else amount
            if left is not None:
                amount, left = min(amount, left), max(0, left - amount)
            if amount:
                yield Income(sign * amount, f"for {effect.label}", space=space)


def add_income(rules: RulesBuilder, effect: Effect, world: World) -> None:
    amount, key = amount_of(effect), "income" if "income" in effect.does else "loss"
    if effect.places and not effect.places.within - world.sea:
        raise Fault(("in",), "here it names the territories that pay; for sea zones, write `in` under `per` or `when`")
    if effect.places and effect.per and not isinstance(effect.per[0], Present):
        raise Fault(("per",), "beside `in` it counts units, and each territory there counts already; leave one out")
    if effect.places and effect.per and amount.percent:
        raise Fault((key,), "what each unit brings is a sum or dice, and no percentage")
    rules.on("rolled-income" if amount.dice else "income").add(effect.name, partial(lines, effect))
