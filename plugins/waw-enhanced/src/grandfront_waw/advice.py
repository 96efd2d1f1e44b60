"""What a bot would not think of by itself: politics, special units, invasions and rail."""

from collections.abc import Callable, Iterator
from typing import Any
from zlib import crc32

from grandfront.basegame import Terrain, attackers_in, bought, defenders_in, steps_left
from grandfront.plugin import Advice, Power, Space, State, Unit, View, army_of
from grandfront_waw import assaults, battles, economy, france, influence, rail, war
from grandfront_waw.common import in_play, nation, place, team, units_named

Hint = tuple[str | dict[str, Any], float]

# The round from which each power goes to war with another, once the rules let it.
_WAR_PLANS = {
    ("Germany", "USSR"): 3,
    ("Japan", "Britain"): 3,
    ("Japan", "US"): 3,
    ("USSR", "Germany"): 1,
    ("US", "Germany"): 1,
    ("US", "Japan"): 1,
    ("Britain", "Japan"): 5,
}
_PREY = {
    "Germany": ("Poland", "Low Countries", "Balkans", "Norway"),
    "Italy": ("Balkans",),
    "USSR": ("East Poland", "Baltic States", "Persia"),
    "China": ("Tibet",),
}
_ELITE = ("ss_panzer", "panzergrenadier", "guards", "mechanized_infantry", "marine", "paratrooper")
# An attack is advised with this many times the defence, counting 1 for each unit besides its strength.
_SUPERIORITY = 1.5
_SPARE_CASH, _RESEARCH_CASH = 14, 40
_LARGE_ARMY = 45


def _coin(state: State, power: Power, what: str, one_in: int) -> bool:
    """The position stands in for a coin, so that games differ and a hint is given or withheld for a whole phase."""
    return crc32(f"{state['round']} {[*state.territories(power)]} {what}".encode()) % one_in == 0


def _order(verb: str, units: list[Unit], goal: Space) -> dict[str, Any]:
    army = {kind.name: count for kind, count in army_of(units).items()}
    return {"do": verb, "units": army, "from": units[0].space.name, "to": goal.name}


def _declarations(state: State, power: Power) -> Iterator[Hint]:
    for (declarer, target), first in _WAR_PLANS.items():
        ready = france.has_fallen(state) or (declarer, target) != ("Germany", "USSR")
        if power.name == declarer and state["round"] >= first and ready and not war.are_at_war(state, declarer, target):
            yield f"declare-war {target}", 30
    if power.name == "USSR" and not in_play(state, "Germany"):
        yield "declare-war Japan", 30


def _politics(state: State, power: Power) -> Iterator[Hint]:
    yield from _declarations(state, power)
    for space, courtship in influence.courtships(state, power).items():
        if not courtship.unmet and (not courtship.fee or state.cash(power) >= courtship.fee + _SPARE_CASH):
            yield {"do": "influence", "space": space.name}, space.value
    lends = state.rules.uses("lend-lease") and not state["lent", power]
    if lends and (amount := min(economy.lendable(state, power), state.cash(power) // 4)) > 1:
        for name, worth in (("France", 3), ("USSR", 4), ("Britain", 2), ("China", 1)):
            yield f"lend {amount} to {name}", worth
    yield "plot", 1


def _faces_only_islands(state: State, power: Power) -> bool:
    cities = [space for space in state.territories(state.enemies(power)) if space.city]
    islands = all(near.kind == "sea" or not near.value for space in cities for near in space.neighbours)
    return bool(cities) and islands and len(state.units_of(power, having="attack", domain="land")) > _LARGE_ARMY


def _purchases(state: State, power: Power) -> Iterator[Hint]:
    waiting, cash = [kind.name for kind in bought(state)], state.cash(power)
    if cash >= _RESEARCH_CASH and _coin(state, power, "research", 3):
        yield "research 1", 9
    for unit in units_named(state, "bomber", owner=power) if cash >= _SPARE_CASH else ():
        yield {"do": "supply", "in": unit.space.name}, 6
    yield "buy 1 partisan", 5
    if _faces_only_islands(state, power):  # more troops could not be shipped, so the war must be won from the air
        yield "buy 1 bomber", 4
    lifts = any(state.units_of(power, having="lifts"))
    for name in _ELITE if cash >= _SPARE_CASH else ():
        if name not in waiting and (name != "paratrooper" or (lifts and not units_named(state, name, owner=power))):
            yield f"buy 1 {name}", 2
    if cash >= 2 * _SPARE_CASH and not waiting and _coin(state, power, "pen", 4) and not units_named(state, "pen"):
        yield "buy 1 pen", 3


def _storm(state: State, power: Power, space: Space) -> list[list[Unit]] | None:
    """The parties that must still go in for a safe attack, or None if there are too few."""
    defence = sum(unit.stats.defence + 1 for unit in state.units(space) if unit.owner is state["owner", space])
    lack = _SUPERIORITY * defence - sum(unit.stats.attack + 1 for unit in attackers_in(state, space)) + 1
    parties: dict[Space, list[Unit]] = {}
    near = [unit for start in space.neighbours if start.kind == "land" for unit in state.units(start, power)]
    ready = [unit for unit in near if unit.stats.attack and not unit.moved and steps_left(unit, True)]
    for unit in sorted(
        ready, key=lambda unit: (unit.space is power.capital, unit.type.domain == "air", unit.stats.cost)
    ):
        if lack > 0:
            parties.setdefault(unit.space, []).append(unit)
            lack -= unit.stats.attack + 1
    return None if lack > 0 else list(parties.values())


def _invasions(state: State, power: Power) -> Iterator[Hint]:
    for space in filter(None, map(state.world.space.get, _PREY.get(power.name, ()))):
        owner, opened = state["owner", space], state["opened", space]
        # Until France has fallen, Germany can spare nothing for any neutral but Poland.
        busy = power.name == "Germany" and not france.has_fallen(state) and space is not place(state, "Poland")
        if owner and owner.side.neutral and not busy and (parties := _storm(state, power, space)) is not None:
            if not opened:
                yield {"do": "invade", "space": space.name}, 10 + space.value
            for party in parties if opened else ():
                yield _order("move", party, space), 20


def _air_missions(state: State, power: Power) -> Iterator[Hint]:
    terrain = Terrain(state, power)
    for unit in battles.AIRLIFT.troops(state, power, True):
        for space in battles.AIRLIFT.goals(terrain, unit.stats, unit.space, True) & terrain.hostile - terrain.defended:
            if not attackers_in(state, space):
                yield _order("drop", [unit], space), 2 + state["value", space]
    for unit in assaults.pilots(state, power) if state.rules.uses("kamikaze") else ():
        for zone in (space for space in assaults.dive_targets(state, power, unit) if space.kind == "sea"):
            prizes = [ship.stats.cost for ship in defenders_in(state, zone) if ship.stats.hit_points == 1]
            if max(prizes, default=0) >= 1.5 * unit.stats.cost and not units_named(state, "kamikaze", zone):
                yield _order("kamikaze", [unit], zone), 3


def _combat_move(state: State, power: Power) -> Iterator[Hint]:
    yield from _declarations(state, power)
    if war.are_at_war(state, "Japan", "US"):
        yield "sneak-attack", 25
    yield from _invasions(state, power)
    yield from _air_missions(state, power)


def _rail(state: State, power: Power) -> Iterator[Hint]:
    if not state.rules.uses("rail") or rail.trains_left(state, power) <= 0:
        return
    terrain, world = Terrain(state, power), state.world
    foes = tuple(enemy for enemy in terrain.enemies if not enemy.side.neutral)
    if power in (*team(state, "Germany"), nation(state, "USSR")) and france.has_fallen(state):
        foes = (*foes, nation(state, "Germany" if power.name == "USSR" else "USSR"))
    front = world.distances(state.territories(foes), world.land)
    for unit in {(unit.space, unit.type): unit for unit in rail.passengers(state, power) if unit.stats.attack}.values():
        ends = [space for space in rail.stations(terrain, unit.stats, unit.space) if front.get(space)]
        goal = min(ends, key=lambda space: (front[space], -len(state.units(space))), default=None)
        if goal and (gain := (front.get(unit.space) or 0) - front[goal]) > unit.stats.move:
            yield _order("rail", [unit], goal), gain


def _repairs(state: State, power: Power) -> Iterator[Hint]:
    for ship in units_named(state, "damaged_battleship", owner=power):
        yield {"do": "repair", "in": ship.space.name}, 10
    for band in units_named(state, "partisan", owner=power):
        yield {"do": "place", "units": {"partisan": 1}, "in": band.space.name}, 3


def _banzai(state: State, _power: Power) -> Iterator[Hint]:
    yield "banzai", sum(unit.stats.foot for unit in attackers_in(state, state["front"])) - 2


def _block(state: State, power: Power) -> Iterator[Hint]:
    yield "block", state.cash(power) - 2 * _SPARE_CASH


_HINTS: dict[str, Callable[[State, Power], Iterator[Hint]]] = {
    "politics": _politics,
    "purchase": _purchases,
    "combat-move": _combat_move,
    "noncombat-move": _rail,
    "placement": _repairs,
    "banzai": _banzai,
    "block": _block,
}


def advise(view: View) -> Iterator[Advice]:
    decision = view.decision
    if decision is not None and decision.kind in _HINTS:
        for action, worth in _HINTS[decision.kind](view.state, view.state.world.power(view.power)):
            if worth > 0 and decision.allows(action):
                yield Advice(action, worth, first=True)
