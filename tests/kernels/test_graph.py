from itertools import combinations, pairwise
from random import Random

import pytest

from grandfront.kernels.graph.search import Graph
from grandfront.kernels.graph.space_set import SpaceSet
from grandfront.kernels.support.item import Item
from grandfront.standard.movement.route import Trip, find_route


def random_board(seed):
    rng = Random(seed)
    spaces = tuple(Item(index, f"S{index}") for index in range(rng.choice([5, 64, 150])))
    borders = {pair for pair in combinations(spaces, 2) if rng.random() < 4 / len(spaces)}
    near = {one: [other for other in spaces if (one, other) in borders or (other, one) in borders] for one in spaces}
    enter, through, avoid = ({space for space in spaces if rng.random() < share} for share in (0.9, 0.8, 0.4))
    closed = [(one, other) for one in spaces for other in near[one] if rng.random() < 0.05]
    return spaces, near, enter, through, avoid, closed


def walks(near, walk, limit, enter, through, closed):
    """Every legal walk, by brute force."""
    yield walk
    here = walk[-1]
    if len(walk) <= limit and (len(walk) == 1 or here in through):
        for there in near[here]:
            if there in enter and there not in walk and (here, there) not in closed and (there, here) not in closed:
                yield from walks(near, [*walk, there], limit, enter, through, closed)


@pytest.mark.parametrize("seed", range(25))
def test_ranges_and_paths_match_brute_force(seed):
    spaces, near, enter, through, avoid, closed = random_board(seed)
    graph, start, limit = Graph(spaces, near.values()), spaces[0], seed % 5
    sets = [SpaceSet(spaces, members) for members in (enter, through, avoid)]
    legal = list(walks(near, [start], limit, enter, through, closed))
    found = graph.search(start, limit, *sets[:2], closed)

    def cost(walk):
        return sum(space in avoid for space in walk[1:-1]), len(walk)

    for goal in spaces:
        ways = [walk for walk in legal if walk[-1] is goal]
        assert found.get(goal) == min((len(walk) - 1 for walk in ways), default=None)
        assert (goal in found.reached) == bool(ways)
        path = [] if goal is start else find_route(graph, Trip(start, goal, (), (), False), limit, *sets, closed)
        assert (path is None) == (not ways)
        if ways:
            assert all(there in near[here] for here, there in pairwise([start, *path]))
            assert cost([start, *path]) == min(map(cost, ways))


@pytest.mark.parametrize("size", [1, 63, 64, 65, 300])
def test_the_complement_of_a_set_holds_the_other_spaces(size):
    spaces = tuple(Item(index, f"S{index}") for index in range(size))
    assert list(~SpaceSet(spaces, spaces[1::2])) == list(spaces[::2])
