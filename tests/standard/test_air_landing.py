"""Air landing, against brute force and against plans that are known to work."""

from collections import Counter
from itertools import product
from random import Random

import pytest

from editions import SECOND
from grandfront.standard.air import berth_search
from grandfront.standard.air.berth_search import Deck, best_berthing
from grandfront.testing import Scene

WORLD = SECOND.new_game(1).view().state.world
ZONES = list(WORLD.sea)
PACIFIC = [zone for zone in ZONES if int(zone.name[2:]) >= 38]


def most_saved(choices, room):
    """Try every berth for every aircraft."""
    if not choices:
        return 0
    seated = (1 + most_saved(choices[1:], room - Counter([zone])) for zone in choices[0] if room[zone])
    return max([most_saved(choices[1:], room), *seated])


def room_with(room, decks, places):
    return sum((Counter({zone: deck.berths}) for deck, zone in zip(decks, places, strict=True) if zone), Counter(room))


def steps_from(start, most, *, by_sea=False):
    steps = {start: 0}
    for step in range(1, most + 1):
        nearby = [near for space in steps for near in space.neighbours if not near.impassable]
        steps = {near: step for near in nearby if near.kind == "sea" or not by_sea} | steps
    return steps


@pytest.mark.parametrize("seed", range(6))
def test_the_search_saves_as_many_as_brute_force(seed):
    rng = Random(seed)
    for _ in range(25):
        zones = ZONES[: rng.randint(3, 6)]
        choices = [rng.sample(zones, rng.choice([1, 1, 2])) for _ in range(rng.randint(3, 7))]
        room, decks = {rng.choice(zones): rng.randint(0, 1)}, []
        for _ in range(rng.randint(1, 3)):
            reach = tuple(rng.sample(zones, rng.randint(1, 3)))
            decks.append(Deck(rng.choice([1, 2, 2, 3]), reach, rng.choice([reach[0], reach[0], None])))

        def is_allowed(places, decks=decks):
            built = [zone for deck, zone in zip(decks, places, strict=True) if zone and not deck.home]
            return len(built) == len(set(built))

        plans = filter(is_allowed, product(*((*deck.zones, None) for deck in decks)))
        best = max(most_saved(choices, room_with(room, decks, places)) for places in plans)
        found = best_berthing(choices, room, decks, lambda built: len(built) == len(set(built)))
        seated = Counter(zone for zone in found.aircraft if zone)
        assert (seated.total(), found.doubtful) == (best, 0)
        assert is_allowed(found.decks) and seated <= room_with(room, decks, found.decks)
        assert all(zone in (None, *near) for zone, near in zip(found.aircraft, choices, strict=True))
        assert all(zone in (None, *deck.zones) for zone, deck in zip(found.decks, decks, strict=True))


def test_twenty_carriers_cannot_each_save_two_of_forty_scattered_fighters():
    decks = [Deck(2, tuple(ZONES[number : number + 25]), ZONES[number]) for number in range(20)]
    found = best_berthing([[zone] for zone in ZONES[:5] + ZONES[:35]], {}, decks, lambda _: True)
    assert (found.aircraft.count(None), found.doubtful) == (40 - 5 * 2 - 15, 0)


def great_strike(seed, carriers):
    """Each carrier's fighters attack an island from which they can meet it again. Return the scene before they land."""
    rng, fleets, orders, targets = Random(seed), Counter(), [], set()
    while len(orders) < 2 * carriers:
        home = rng.choice(PACIFIC)
        meeting = rng.choice(list(steps_from(home, 2, by_sea=True)))
        out, back = steps_from(home, 4), steps_from(meeting, 4)
        if lands := [space for space in out if space.kind == "land" and out[space] + back.get(space, 9) == 4]:
            fleets[home] += 1
            for target in rng.choices(lands, k=2):
                targets.add(target)
                orders.append(f"move 1 fighter from {home} to {target}")
    units = {zone.name: f"USA: {count} carrier, {2 * count} fighter" for zone, count in fleets.items()}
    units |= {space.name: "Japan: 1 infantry" for space in targets}
    owners = {space.name: "Japan" for space in WORLD.land if not space.impassable} | {"Eastern United States": "USA"}
    rng.shuffle(orders)
    scene = Scene(SECOND, "USA", "combat-move", units, owners=owners, dice=[6] * 200).play(*orders, "done")
    while scene.decision.kind != "noncombat-move":
        scene.play("retreat" if scene.decision.kind == "retreat" else scene.decision.default)
    return scene


def fighters_after_the_turn(scene):
    while scene.game.decision and scene.decision.power == "USA":
        scene.play(scene.decision.default)
    state = scene.view.state
    return len(state.units(type=state.world.unit_type("fighter")))


@pytest.mark.parametrize(("seed", "carriers"), [(1, 6), (2, 10), (3, 12), (4, 20)])
def test_a_strike_that_can_land_is_allowed_and_the_defaults_lose_no_fighter(seed, carriers):
    assert fighters_after_the_turn(great_strike(seed, carriers)) == 2 * carriers


def test_past_the_limit_nothing_is_refused_or_destroyed(monkeypatch):
    monkeypatch.setattr(berth_search, "MOST_WORK", 30)
    scene = great_strike(2, 10)
    assert fighters_after_the_turn(scene) == 20
    assert any("too large to search" in event.text for event in scene.events)


def test_a_sixth_carrier_does_not_forbid_an_attack():
    fleets = {"SZ58": 1, "SZ57": 3, "SZ44": 1, "SZ61": 1}
    units = {zone: f"USA: {n} carrier, {2 * n} fighter" for zone, n in fleets.items()}
    units |= dict.fromkeys(("SZ52", "SZ60"), "Japan: 1 destroyer")
    units |= dict.fromkeys(("New Guinea", "Philippine Islands", "Wake Island"), "Japan: 1 infantry")
    scene = Scene(SECOND, "USA", "combat-move", units)
    scene.play("move 2 fighter from SZ44 to Philippine Islands", "move 2 fighter from SZ58 to SZ52")
    scene.play("move 1 fighter from SZ61 to New Guinea")
    assert scene.decision.allows("move 2 fighter from SZ57 to Wake Island")


def test_stranded_fighters_leave_each_other_the_berths_that_they_need():
    """Those from SZ26 could go to either carrier. Those from SZ41 can reach only SZ21."""
    units = dict.fromkeys(("SZ26", "SZ41"), "UK: 1 carrier, 2 fighter; Germany: 1 submarine")
    units |= dict.fromkeys(("SZ21", "SZ27"), "UK: 1 carrier")
    scene = Scene(SECOND, "Germany", "combat", units, dice=[1, 1]).until("noncombat-move")
    assert scene.at("SZ21") == scene.at("SZ27") == "UK: 2 fighter, 1 carrier"
