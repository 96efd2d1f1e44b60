"""Rough measures of units and places."""

from typing import Any

from grandfront.plugin import Power, SpaceSet, State, Stats

Hint = tuple[str | dict[str, Any], float]
FAR = 1000
_OVERWHELMING = 3


def strength(stats: Stats) -> float:
    """Fire and hit points count alike, since an army's worth goes by their product."""
    fire = max(stats.land, stats.naval, stats.bombing) + stats.air / 2
    return (fire * stats.hit_points) ** 0.5


def value_for_money(stats: Stats) -> float:
    return strength(stats) / max(1, sum(stats.price.values()))


def own_land(state: State, power: Power) -> SpaceSet:
    return state.territories((*state.team(power), *(state.world.field(power, "shares_land_with") or ())))


def distances_to_front(state: State, power: Power) -> Any:
    enemy = state.territories(state.enemies(power))
    return state.world.distances(enemy, own_land(state, power) | enemy)


def needs_ships(state: State, power: Power) -> bool:
    """Whether the troops that can march from its capital far outnumber the enemy in the goals that they could reach."""
    if power.capital is None:
        return False
    enemies = state.enemies(power)
    mainland = state.world.distances(power.capital, own_land(state, power) | state.territories(enemies)).reached
    ours = sum(unit.space in mainland for unit in state.units_of(power, domain="land"))
    held = [unit.space for unit in state.units_of(enemies, domain="land") if unit.space in mainland]
    theirs = sum(bool(state.world.field(space, "goal")) for space in held)
    return _OVERWHELMING * theirs <= ours
