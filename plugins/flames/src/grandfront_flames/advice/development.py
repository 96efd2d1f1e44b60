"""Which techs and facilities a bot should pay for."""

from collections import Counter
from collections.abc import Iterator

from grandfront.plugin import Power, State, Tech, army_of
from grandfront_flames import conversions, facilities, research, transfers
from grandfront_flames.advice.worth import FAR, Hint, distances_to_front, strength
from grandfront_flames.common import facilities_of

_TURNS_OF_YIELD = 7  # what 1 PU a turn is worth
_NOVELTY = 6  # the worth of a tech that improves no unit, but opens something
_CENTRES, _CASH_FOR_A_CENTRE, _CASH_TO_SPARE = 2, 60, 30


def _gain(state: State, power: Power, tech: Tech) -> float:
    """About how many PUs a tech adds to the units on the board, and to a few more of each type."""
    after, owned = state.world.table(power, [*state.techs(power), tech]), army_of(state.units(owner=power))
    changed = [
        (old, new, owned.get(kind, 0))
        for kind, new in zip(state.world.unit_types, after, strict=True)
        if (old := state.stats(power, kind)) is not new
    ]
    gain = sum(
        (count + 1) * old.cost * (strength(new) / strength(old) - 1) for old, new, count in changed if strength(old)
    )
    return gain if gain > 0 else _NOVELTY


def _outlay(price: dict[object, int]) -> int:
    return max(1, next(iter(price.values()), 1))


def _techs(state: State, power: Power) -> Iterator[Hint]:
    for tech in research.open_techs(state, power):
        price = _outlay(research.price_of(state, power, tech))
        # Nothing else would ever save up for a dear tech, so one that can be had comes first.
        yield {"do": "research", "tech": tech.name}, _gain(state, power, tech) / min(price, 2)
    for tech in transfers.on_offer(state, power) if "receive" in _verbs(state) else ():
        yield {"do": "receive", "tech": tech.name}, FAR + _gain(state, power, tech)


def _verbs(state: State) -> list[str]:
    return [verb.name for verb in state.added_verbs("research")]


def _buildings(state: State, power: Power) -> Iterator[Hint]:
    front, owned = distances_to_front(state, power), Counter(u.type.like or u.type for u in facilities_of(state, power))
    for model in (kind for kind in state.world.unit_types if kind.domain == "fixed"):
        stats, sites = state.stats(power, model), facilities.sites(state, power, model)
        safe = [site for site in sites if (front.get(site) or FAR) > 1]
        if safe and stats.produces:
            site, worth = min(safe, key=lambda site: front.get(site) or FAR), _TURNS_OF_YIELD * 1.5
        elif safe and stats.rp_yield and owned[model] < _CENTRES and state.cash(power) >= _CASH_FOR_A_CENTRE:
            site, worth = max(safe, key=lambda site: state["value", site]), _TURNS_OF_YIELD
        elif safe and not owned[model] and not stats.rp_yield:
            site, worth = max(safe, key=lambda site: state["value", site]), _TURNS_OF_YIELD * 2
        else:
            continue
        yield (
            {"do": "build", "facility": model.name, "in": site.name},
            worth / _outlay(facilities.build_price(state, power, model)),
        )


def _upgrades(state: State, power: Power) -> Iterator[Hint]:
    front = distances_to_front(state, power)
    for unit in facilities.upgradable(state, power):
        stats, safety = unit.stats, min(front.get(unit.space) or FAR, 2) / 2
        worth = (
            _TURNS_OF_YIELD * safety * (stats.pu_per_level + 2 * stats.bomb_points_per_level) / max(1, stats.upgrade_eu)
        )
        yield {"do": "upgrade", "facility": unit.type.name, "in": unit.space.name}, worth


def hints(state: State, power: Power) -> Iterator[Hint]:
    verbs = _verbs(state)
    if "research" in verbs:
        yield from _techs(state, power)
    if "build" in verbs:
        yield from _buildings(state, power)
    if "upgrade" in verbs:
        yield from _upgrades(state, power)
    for unit in conversions.convertible(state, power) if "convert" in verbs else ():
        if state.cash(power) >= _CASH_TO_SPARE or not conversions.price_of(state, power, unit.type):
            yield {"do": "convert", "units": {unit.type.name: 1}, "in": unit.space.name}, 1
