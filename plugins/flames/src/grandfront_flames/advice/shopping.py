"""What a bot should buy: a mixed army, since each class has its own step in a battle."""

from collections import Counter
from collections.abc import Callable, Iterator

from grandfront.basegame import bought
from grandfront.plugin import Power, State, Stats, UnitType
from grandfront_flames.advice.logistics import unmanned
from grandfront_flames.advice.worth import Hint, needs_ships, value_for_money
from grandfront_flames.battles import ORIGINAL
from grandfront_flames.common import facilities_of
from grandfront_flames.production import barracks, barred, output

# Each class, and the share of the PUs that goes to it once the infantry is bought.
_ARMS: tuple[tuple[Callable[[Stats], bool], float], ...] = (
    (lambda stats: stats.tank_class, 0.35),
    (lambda stats: stats.artillery_class, 0.3),
    (lambda stats: stats.fighter_class, 0.15),
    (lambda stats: stats.domain == "air" and not stats.fighter_class, 0.2),
)
_WING, _RICH = 3, 4  # a raid needs so many bombers, which a power buys if it has so many times their price


def _best(state: State, power: Power, fits: Callable[[Stats], bool]) -> UnitType | None:
    """Of types that are nearly as good, the one that it has least of."""
    closed = barred(state, power)
    table = {kind: state.stats(power, kind) for kind in state.world.unit_types if kind not in closed}
    merits = {kind: value_for_money(stats) for kind, stats in table.items() if stats.cost and fits(stats)}
    good = [kind for kind in merits if merits[kind] >= 0.7 * max(merits.values())]
    return min(good, key=lambda kind: (len(state.units(owner=power, type=kind)) // 3, -merits[kind]), default=None)


def _basket(state: State, power: Power) -> Counter[UnitType]:
    funds = {resource: state.cash(power, resource) for resource in state.world.resources}
    basket = Counter[UnitType]()
    room = sum(output(state, site) for site in {unit.space for unit in facilities_of(state, power)})

    def buy(kind: UnitType | None) -> bool:
        price = state.stats(power, kind).price if kind else {}
        if kind is None or any(amount > funds[resource] for resource, amount in price.items()):
            return False
        basket[kind] += 1
        funds.update({resource: funds[resource] - amount for resource, amount in price.items()})
        return True

    if unmanned(state, power) and room:
        room -= buy(_best(state, power, lambda stats: stats.transport_class))
    if needs_ships(state, power):  # the bot knows best how many troops its ships can carry
        return basket
    bomber = _best(state, power, lambda stats: stats.bombing > stats.land)
    raids_in_wings = state.rules.game != ORIGINAL  # in Original, one bomber does harm alone
    if raids_in_wings and bomber and room and len(state.units_of(power, having="bombing")) < _WING:
        room -= state.cash(power) >= _RICH * state.stats(power, bomber).cost and buy(bomber)
    infantry = _best(state, power, lambda stats: stats.infantry_class)
    for _ in range(sum(barracks(state, power).values())):
        if not buy(infantry):
            break
    arms = {kind: share for fits, share in _ARMS if (kind := _best(state, power, fits))}
    spent = Counter(dict.fromkeys(arms, 0))
    for unit in state.units(owner=power):
        spent.update({kind: unit.stats.cost for kind in arms if _same_arm(unit.stats, state.stats(power, kind))})
    while room > 0 and (kind := next(filter(buy, sorted(arms, key=lambda kind: spent[kind] / arms[kind])), None)):
        spent[kind] += state.stats(power, kind).cost
        room -= 1
    return basket


def _same_arm(one: Stats, other: Stats) -> bool:
    return any(fits(one) and fits(other) for fits, _ in _ARMS)


def hints(state: State, power: Power) -> Iterator[Hint]:
    if not bought(state) and (basket := _basket(state, power)):
        yield {"do": "buy", "units": {kind.name: count for kind, count in basket.items()}}, basket.total()
