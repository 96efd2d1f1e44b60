"""What cities and capitals are worth, as the game stands."""

from typing import Any

from grandfront.bots.general.weights import WEIGHTS
from grandfront.plugin import Space, State
from grandfront.rules.world import FAR, Side
from grandfront.standard.terrain import Terrain

Prize = tuple[int, float, float, float]  # the index of a space, and its prize, spoils and decisive worth


def _victory_terms(state: State) -> tuple[list[Space], dict[Side, int]]:
    """The cities, and how many each side needs if it can win by them."""
    rules, world = state.rules, state.world
    if "victory terms" not in rules.memo:
        agreed: Any = rules.selection.options.get(f"{rules.base}:victory_cities")
        sides = world.contenders if rules.uses("victory-cities") else ()
        needed = {side: count for side in sides if (count := agreed or side.cities_to_win)}
        rules.memo["victory terms"] = [space for space in world.spaces if space.city], needed
    return rules.memo["victory terms"]


def _growth(state: State) -> float:
    """Armies grow from round to round. If what they fight for did not, nobody would risk one."""
    return 1 + WEIGHTS["impatience"] * (state["round"] - 1)


def _cities(terrain: Terrain) -> list[Prize]:
    """A city is worth more the nearer that it would bring a side to winning."""
    state, side = terrain.state, terrain.power.side
    cities, needed = _victory_terms(state)
    holders = [(owner := state["owner", city]) and owner.side for city in cities]
    ours, theirs = needed.get(side, FAR) - holders.count(side), FAR
    for other, count in needed.items():
        if other is not side:
            theirs = min(theirs, count - holders.count(other))
    worths, growth = [], _growth(state)
    for short in (min(ours, theirs + 1), min(theirs, ours + 1)):  # to take one, and to keep one
        decisive = WEIGHTS["victory"] if short <= 1 else WEIGHTS["near_victory"] * (short == 2)
        prize = WEIGHTS["city"] + WEIGHTS["city_at_stake"] / max(1, short) ** 2
        worths.append((prize * growth, 0, decisive * growth))
    return [(city.index, *worths[holder is side]) for city, holder in zip(cities, holders, strict=True)]


def prizes(terrain: Terrain) -> list[Prize]:
    state, found, half = terrain.state, _cities(terrain), WEIGHTS["capital"] / 2 * _growth(terrain.state)
    for power in state.world.powers:
        if power.capital:
            plunder = 0 if power in terrain.friends else state.cash(power)
            found.append((power.capital.index, half, (half + plunder) * (state["owner", power.capital] is power), 0))
    return found


def rough_prize(state: State, space: Space) -> float:
    """For choices within a battle."""
    capital = any(power.capital is space for power in state.world.powers)
    prize = 4 * WEIGHTS["city"] * bool(space.city) + WEIGHTS["capital"] * capital
    return 2 * state["value", space] + prize * _growth(state)


def main_objective(terrain: Terrain) -> int:
    """The capital of another side that is nearest to all of ours, or -1. Allies agree on it, so they concentrate."""
    world, side, memo = terrain.world, terrain.power.side, terrain.state.rules.memo
    key = "capitals by nearness", side
    if key not in memo:
        ours = [world.distances(p.capital, world.passable) for p in world.powers if p.side is side and p.capital]
        theirs = [p.capital for p in world.powers if p.side is not side and not p.side.neutral and p.capital]
        memo[key] = sorted(theirs, key=lambda capital: sum(steps.get(capital) or 0 for steps in ours))
    return next((capital.index for capital in memo[key] if capital not in terrain.friendly), -1)
