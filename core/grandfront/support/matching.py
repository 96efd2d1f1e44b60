"""Bipartite matching with capacities."""

from collections import deque
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

Place = TypeVar("Place", bound=Hashable)


def best_assignment(choices: Sequence[Iterable[Place]], room: Mapping[Place, int]) -> list[Place | None]:
    """Give as many claimants as possible one of their `choices`, with at most `room[place]` in each place.

    Earlier claimants and earlier choices are preferred. A claimant that is left out gets None.
    """
    is_open = {place for place, most in room.items() if most > 0}.__contains__
    options = [list(filter(is_open, places)) for places in choices]
    given: list[Place | None] = [None] * len(options)
    holders: dict[Place, list[int]] = {place: [] for place in room}
    for claimant in range(len(options)):
        if (own := options[claimant]) and len(holders[own[0]]) < room[own[0]]:  # as most do, it gets its first choice
            holders[own[0]].append(claimant)
            given[claimant] = own[0]
            continue
        # Breadth first through full places, for a chain of holders who can each move on.
        wanted_by: dict[Place, int] = dict.fromkeys(options[claimant], claimant)
        queue = deque(wanted_by)
        while queue and len(holders[queue[0]]) >= room[queue[0]]:
            for holder in holders[queue.popleft()]:
                fresh = [place for place in options[holder] if place not in wanted_by]
                wanted_by.update(dict.fromkeys(fresh, holder))
                queue.extend(fresh)
        place = queue[0] if queue else None
        while place is not None:
            mover = wanted_by[place]
            holders[place].append(mover)
            given[mover], place = place, given[mover]
            if place is not None:
                holders[place].remove(mover)
    return given
