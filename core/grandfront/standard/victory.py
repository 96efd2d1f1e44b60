"""Winning by victory cities."""

from collections import Counter
from functools import partial

from grandfront.errors import RulesError
from grandfront.plugin import RulesBuilder, State
from grandfront.rules.world import Side, Space


def _cities(state: State) -> list[Space]:
    """Each is listed once for each of its points."""
    return [space for space in state.world.spaces for _ in range(space.points)]


def cities_held(state: State) -> Counter[Side]:
    """In points, of which most cities have one."""
    return Counter([owner.side for space in _cities(state) if (owner := state["owner", space])])


def _test(agreed: int, state: State) -> None:
    held = cities_held(state)
    winners = [(side, count) for side, count in held.most_common() if count >= (agreed or side.cities_to_win) > 0]
    if winners and [count for _, count in winners].count(winners[0][1]) == 1:
        side, count = winners[0]
        state["winner"] = side
        unit = "cities" if all(space.points == bool(space.city) for space in state.world.spaces) else "points"
        state.emit("victory", f"Victory for the {side}, with {count} victory {unit}.", side=side, cities=count)


def _terms(agreed: int, state: State) -> list[tuple[list[Space], dict[Side, int]]]:
    needed = {side: agreed or side.cities_to_win for side in state.world.contenders if agreed or side.cities_to_win}
    return [(_cities(state), needed)]


def _check_target(agreed: int, state: State) -> None:
    cities = len(_cities(state))
    if agreed > cities:
        raise RulesError(f"the option victory_cities is {agreed}, but the board has only {cities}")


def victory_cities(rules: RulesBuilder) -> None:
    agreed = rules.option("victory_cities")
    rules.on("set-up").add("victory-cities", partial(_check_target, agreed))
    rules.on("round-ends").add("victory-cities", partial(_test, agreed))
    rules.on("victory-terms").add("victory-cities", partial(_terms, agreed))
