"""Whether all of the mover's aircraft can land at once: a matching, over the places where carriers might go."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from grandfront.kernels.ground import out_of_reach
from grandfront.plugin import Space, SpaceSet, State, Unit, best_assignment
from grandfront.standard.carriers import all_can_land, free_berths, own_room, shipmates
from grandfront.standard.reports import whereabouts
from grandfront.standard.terrain import Terrain, steps_left

# The search stops here with the best plan so far. Real fleets need a few dozen tries.
MOST_TRIES = 2000


class Promise(NamedTuple):
    """Carriers that are bought but not placed: the berths of each, and whether they could appear in given zones."""

    berths: Sequence[int]
    zones: SpaceSet
    fits: Callable[[Sequence[Space]], bool]


class Deck(NamedTuple):
    """Berths that are not yet tied to a zone. `carrier` is None for a promised one."""

    carrier: Unit | None
    berths: int
    zones: Sequence[Space]


@dataclass(slots=True)
class Plan:
    lost: list[Unit]
    berthed: dict[Unit, Space]
    voyages: dict[Unit, Space]
    promised: list[Space]


def will_fight(terrain: Terrain, zone: Space) -> bool:
    """Whether a battle in a zone is certain. Aircraft that flew there have no other reason to be there."""
    if zone in terrain.blocked or terrain.state["stance", zone] == "fight":
        return True
    own = terrain.state.units(zone, terrain.power) if zone in terrain.defended else ()
    return any(unit.type.domain == "air" and unit.moved for unit in own)


def carrier_range(terrain: Terrain, carrier: Unit, combat: bool) -> SpaceSet:
    """Where a carrier can be after the noncombat move, supposing during the combat move that every attack succeeds."""
    if combat and (carrier.moved or will_fight(terrain, carrier.space)):
        return terrain.world.set_of([carrier.space])
    profile = terrain.profile(carrier.stats, False)
    cleared = terrain.attacked & terrain.world.sea if combat else terrain.world.nowhere
    profile = profile._replace(enter=profile.enter | cleared, through=profile.through | cleared)
    reached = terrain.search(carrier.space, steps_left(carrier, False), profile).reached
    if carrier.stats.passes and not carrier.stats.lurks:  # it may sail through the enemy, but not stay there
        return reached - (terrain.blocked - cleared - terrain.world.set_of([carrier.space]))
    return reached


def berth_zones(terrain: Terrain, combat: bool) -> SpaceSet:
    """Every zone in which there is, or may yet be, a carrier of the side."""
    state = terrain.state
    zones = state.spaces_with(shipmates(state, terrain.power), having="berths")
    for carrier in state.units_of(terrain.power, having="berths"):
        zones |= carrier_range(terrain, carrier, combat)
    promise = state.first("promised-berths", terrain.power)
    return zones | promise.zones if promise else zones


class _Search:
    def __init__(self, choices: list[list[Space]], decks: list[Deck], promise: Promise | None) -> None:
        self.choices, self.decks, self.promise = choices, decks, promise
        self.best: list[Space | None] = [None] * len(choices)
        self.best_places: list[Space | None] = [None] * len(decks)
        self.best_lost, self.tries = len(choices) + 1, 0

    def run(self, room: dict[Space, int], places: list[Space | None]) -> None:
        """Place the next deck, unless more aircraft are lost than in the best plan even with each deck everywhere."""
        self.tries += 1
        hoped = room.copy()
        for deck in self.decks[len(places) :]:
            hoped |= {zone: hoped.get(zone, 0) + deck.berths for zone in deck.zones}
        given = best_assignment(self.choices, hoped)
        unplaced = sum(deck.berths for deck in self.decks[len(places) :])
        lost = max(given.count(None), best_assignment(self.choices, room).count(None) - unplaced)
        if lost >= self.best_lost:
            return
        if len(places) == len(self.decks):
            self.best, self.best_places, self.best_lost = given, places, lost
            return
        deck = self.decks[len(places)]
        for zone in (*deck.zones, None):
            if self.best_lost <= lost or (self.tries > MOST_TRIES and self.best_lost <= len(self.choices)):
                return
            if zone is None:
                self.run(room, [*places, None])
            elif deck.carrier or self._fits([*places, zone]):
                self.run(room | {zone: room.get(zone, 0) + deck.berths}, [*places, zone])

    def _fits(self, places: list[Space | None]) -> bool:
        zones = [zone for deck, zone in zip(self.decks, places, strict=False) if zone and deck.carrier is None]
        return self.promise is not None and self.promise.fits(zones)


def plan_landings(state: State, *, combat: bool = False, moving: bool = True, sparing: bool = True) -> Plan:
    """The way to save the most aircraft. Without `moving`, every unit stays where it is.

    While `sparing`, aircraft on an attack that needs no return are left out.
    """
    terrain, plan = Terrain(state, state.power), Plan([], {}, {}, [])
    seekers: dict[Unit, int] = {}
    # Those with the least range left have the first claim to a berth.
    for unit, steps in out_of_reach(terrain, combat, moving):
        if combat and sparing and unit.space in terrain.no_return:
            continue
        if unit.has("committed") and unit.space in terrain.friendly:  # it has just changed hands, with its airfield
            continue
        if unit.stats.carrier_based:
            seekers[unit] = steps
        else:
            plan.lost.append(unit)
    if seekers:
        _berth(terrain, seekers, plan, combat, moving)
    return plan


def _berth(terrain: Terrain, seekers: dict[Unit, int], plan: Plan, combat: bool, moving: bool) -> None:
    state, power = terrain.state, terrain.power
    lie_in = terrain.world.set_of([unit.space for unit in seekers])
    if not lie_in - terrain.world.sea and all(free_berths(state, zone, power) >= 0 for zone in lie_in):
        plan.berthed = {unit: unit.space for unit in seekers}  # each is over a deck with room for it
        return
    decked = state.spaces_with(shipmates(state, power), having="berths")
    room = {zone: free_berths(state, zone, power) for zone in decked}
    for unit in state.units_of(power, domain="air"):
        if unit.space in room and not unit.aboard:
            room[unit.space] += 1
    choices = []
    for unit, steps in seekers.items():
        near = terrain.flights(unit.space, steps)
        choices.append(sorted(near.reached & terrain.world.sea, key=near.__getitem__))
    given = best_assignment(choices, room)
    if None in given:
        wanted = terrain.world.set_of(zone for zones in choices for zone in zones)
        decks = []
        for carrier in state.units_of(power, having="berths") if moving else ():
            zones = sorted(carrier_range(terrain, carrier, combat) & wanted, key=lambda zone: zone is not carrier.space)
            if berths := own_room(state, carrier) if zones else 0:
                room[carrier.space] = room.get(carrier.space, 0) - berths
                decks.append(Deck(carrier, berths, zones))
        if promise := state.first("promised-berths", power):
            decks += [Deck(None, berths, list(promise.zones & wanted)) for berths in promise.berths]
        search = _Search(choices, decks, promise)
        search.run({zone: berths for zone, berths in room.items() if berths > 0}, [])
        given = search.best
        for deck, zone in zip(decks, search.best_places, strict=True):
            if zone is None or zone not in given:
                continue
            if deck.carrier is None:
                plan.promised.append(zone)
            elif zone is not deck.carrier.space:
                plan.voyages[deck.carrier] = zone
    plan.berthed = {unit: zone for unit, zone in zip(seekers, given, strict=True) if zone}
    plan.lost += [unit for unit in seekers if unit not in plan.berthed]


def lost_aircraft(state: State, combat: bool, moving: bool) -> list[Unit]:
    return [] if all_can_land(state, combat, moving) else plan_landings(state, combat=combat, moving=moving).lost


def check_landings(before: State, after: State, *, combat: bool = False, moving: bool = True) -> None:
    """Refuse an action that leaves more aircraft with nowhere to land than there were."""
    lost = lost_aircraft(after, combat, moving)
    if lost and len(lost) > len(lost_aircraft(before, combat, moving)):
        raise after.refusal("no-landing", "air-landing", f"{whereabouts(lost)} would have nowhere to land")


def doomed_aircraft(state: State) -> list[Unit]:
    """Those of the mover that could not land, even if its carriers came to meet them."""
    return plan_landings(state, combat=True, sparing=False).lost


def crash_unlanded(state: State) -> None:
    state.remove_units(lost_aircraft(state, False, False), "nowhere to land")
