"""A position keeps the sets of spaces that a `Terrain` has worked out. No change may leave one stale."""

from random import Random

import pytest

from editions import REVISED
from grandfront.basegame import Terrain
from grandfront.plugin import set_relation


def by_hand(state, power):
    friends, enemies = state.friends(power), state.enemies(power)
    foes = [unit for unit in state.units() if unit.owner in enemies and not (unit.aboard or unit.has("submerged"))]
    return {
        "friendly": {space for space in state.world.spaces if state["owner", space] in friends},
        "occupied": {unit.space for unit in foes},
        "defended": {unit.space for unit in foes if unit.stats.casualty},
        "blocked": {unit.space for unit in foes if unit.stats.blocks and unit.type.domain == "sea"},
    }


def changes(state, rng):
    world, unit = state.world, rng.choice(state.units())
    land, power = rng.choice(list(world.land)), rng.choice(world.powers)
    other = rng.choice([each for each in world.powers if each is not power])
    goal = rng.choice(list(world.sea)) if unit.type.domain == "sea" else land
    return [
        lambda: state.relocate(unit, goal),
        lambda: setattr(unit, "space", goal),
        lambda: setattr(unit, "owner", power),
        lambda: unit.mark("submerged"),
        lambda: unit.unmark("submerged"),
        lambda: state.remove_units([unit]),
        lambda: state.add_units({unit.type: 1}, power, goal),
        lambda: state.__setitem__(("owner", land), power),
        lambda: set_relation(state, power, other, rng.choice(["allied", "neutral", "war"])),
    ]


@pytest.mark.parametrize("seed", range(4))
def test_a_new_terrain_sees_every_change(seed):
    rng, state = Random(seed), REVISED.new_game(seed).view().state.copy()
    power = state.world.powers[seed]
    for _ in range(300):
        rng.choice(changes(state, rng))()
        state = state.copy() if rng.random() < 0.3 else state
        terrain, expected = Terrain(state, power), by_hand(state, power)
        assert {name: set(getattr(terrain, name)) for name in expected} == expected
