"""The listed destinations, `reach` and what `push` accepts agree, at positions of seeded games."""

from collections import Counter, defaultdict
from random import Random

import pytest

import grandfront
from grandfront import IllegalAction
from grandfront.bots import make_bot
from grandfront.testing import Scene

GAMES = [
    ("1942", [], {"closed_straits": True}),
    ("revised", ["wonder-weapons"], {}),
    ("waw", ["waw-enhanced"], {}),
    ("flames-advanced", ["optional-units"], {}),
]
POSITIONS, STACKS = 20, 4  # in each game, and at each position
PHASES = {"combat-move": "combat", "noncombat-move": "noncombat"}


def listed_goals(answers):
    """By start and unit type, then by verb and waypoints, the goals."""
    found = defaultdict(lambda: defaultdict(set))
    for answer in (answer for answer in answers if answer["do"] in ("move", "raid")):
        fields = answer["fields"]
        via = tuple(fields["via"]["choices"][0]) if "via" in fields else ()
        for kind in fields["units"]["most"]:
            found[fields["from"]["choices"][0], kind][answer["do"], via] |= set(fields["to"]["choices"])
    return found


def refusal(game, kind, start, goal, via=()):
    order = {"do": "move", "units": {kind: 1}, "from": start, "to": goal} | ({"via": list(via)} if via else {})
    try:
        game.copy().push(order)
    except IllegalAction as error:
        return error.code
    return None


def check_stack(game, units, listed):
    """Return how many orders were accepted."""
    world, kind, start, stats = game.view().state.world, units[0].type, units[0].space, units[0].stats
    # Troops that go to sea board a transport, which is no part of their own range.
    element = {space.name for space in world.spaces if kind.domain != "land" or space.kind == "land"}
    moves = {via: goals & element for (verb, via), goals in listed.items() if verb == "move"}
    # As the answers' caveat says, aircraft may have to share a place to land.
    excused = {None, "no-landing"} if kind.domain == "air" or stats.berths else {None}
    for via, goals in moves.items():
        assert {refusal(game, kind.name, start.name, goal, via) for goal in goals} <= excused, (kind, start, via)

    beyond = stats.move + max(stats.combat_extra, stats.noncombat_extra) + 1
    near = {space.name for space in world.distances(start, world.set_of(world.spaces), beyond).reached} & element
    accepted = {goal for goal in near if refusal(game, kind.name, start.name, goal) is None}
    every_goal = set().union(*moves.values())
    assert accepted <= every_goal, (kind, start)

    if not any(unit.moved or unit.aboard or unit.has("halted", "committed") for unit in units):
        reach = game.reach(start.name, kind.name, phase=PHASES[game.decision.kind], power=game.decision.power)
        raids = listed["raid", ()] if stats.raid_dice else set()
        assert set(reach) == (every_goal | raids) - {start.name}, (kind, start)
    return len(accepted)


@pytest.mark.parametrize(("name", "variants", "options"), GAMES, ids=[game[0] for game in GAMES])
def test_listing_reach_and_push_agree(name, variants, options):
    game, rng = grandfront.load(name, variants, options=options).new_game(seed=1), Random(1)
    bots, accepted, checked = defaultdict(lambda: make_bot("general")), Counter(), 0
    while checked < POSITIONS:
        decision, state = game.decision, game.view().state
        if decision.kind in PHASES and rng.random() < 0.1:
            listed, stacks = listed_goals(decision.answers), defaultdict(list)
            for unit in state.units(owner=state.power):
                if unit.type.domain != "land" or unit.space.kind == "land":
                    stacks[unit.space.name, unit.type.name].append(unit)
            for key in rng.sample(list(stacks), min(STACKS, len(stacks))):
                accepted[stacks[key][0].type.domain] += check_stack(game, stacks[key], listed[key])
            checked += 1
        game.push(bots[decision.power].choose(game.view(decision.power), rng))
    assert all(accepted[domain] for domain in ("land", "sea", "air"))


def test_an_order_takes_the_ship_that_has_a_reason_to_go():
    """A transport may pause in SZ7 on its way to a hostile coast, but only with a step to spare."""
    scene = Scene(grandfront.load("1942"), "USA", "combat-move", {"SZ1": "USA: 1 transport", "SZ2": "USA: 1 transport"})
    scene.play("move 1 transport from SZ1 to SZ2")
    assert scene.refuses("move 2 transports from SZ2 to SZ7").code == "no-attack"
    assert scene.play("move 1 transport from SZ2 to SZ7").at("SZ7") == "USA: 1 transport"
