"""Turns a view of the game into the general's theatre."""

from collections.abc import Sequence
from typing import Any

from grandfront.bots.general import weights
from grandfront.bots.general.ratings import rosters
from grandfront.bots.general.theatre import RELATIONS, Atlas, Theatre
from grandfront.kernels.troops import STOPPED
from grandfront.plugin import Power, SpaceSet, State
from grandfront.standard.factories import Line
from grandfront.standard.terrain import Terrain
from grandfront.standard.victory import cities_held

Prize = tuple[int, float, float, float]  # the index of a space, and its prize, spoils and decisive worth


def _relations(state: State, terrain: Terrain) -> list[int]:
    order = state.world.turn_order
    later = order[order.index(state.power) + 1 :] if state.power else order
    names = (
        ("next enemy" if power in later else "enemy")
        if power in terrain.enemies
        else ("friend" if power in terrain.friends else "neutral")
        for power in state.world.powers
    )
    return list(map(RELATIONS.index, names))


def _cities(state: State, terrain: Terrain) -> list[Prize]:
    """A city is worth more the nearer its capture would bring a side to winning."""
    held, side = cities_held(state), terrain.power.side
    agreed = state.rules.selection.options.get(f"{state.rules.game}:victory_cities")
    needed = {each: agreed or each.cities_to_win for each in state.world.contenders if state.rules.uses("victory-cities")}
    short = {each: count - held[each] for each, count in needed.items() if count}
    ours = short.get(side, len(state.world.spaces))
    theirs = min((count for each, count in short.items() if each is not side), default=len(state.world.spaces))
    prizes: list[Prize] = []
    for space in (space for space in state.world.spaces if space.city):
        if space in terrain.friendly:
            nearest = max(1, min(theirs, ours + 1))
        else:
            nearest = max(1, min(ours, theirs + 1))
        decisive = {1: weights.VICTORY, 2: weights.NEAR_VICTORY}.get(nearest, 0)
        prizes.append((space.index, weights.CITY + weights.CITY_AT_STAKE / nearest**2, 0, decisive))
    return prizes


def _prizes(state: State, terrain: Terrain) -> list[Prize]:
    prizes = _cities(state, terrain)
    for power in state.world.powers:
        if power.capital:
            held = state["owner", power.capital] is power
            plunder = state.cash(power) if held and power not in terrain.friends else 0
            prizes.append((power.capital.index, weights.CAPITAL / 2, (weights.CAPITAL / 2 + plunder) * held, 0))
    for site in state.spaces_with(state.world.powers, having="produces"):
        prizes.append((site.index, weights.FACTORY * state["value", site], 0, 0))
    return prizes


def _objective(state: State, terrain: Terrain) -> int:
    """The capital of another side that is nearest to all of ours. Allies agree on it, and so they concentrate."""
    world, side = state.world, terrain.power.side
    key = "capitals by nearness", side
    if key not in state.rules.memo:
        ours = [world.distances(p.capital, world.passable) for p in world.powers if p.side is side and p.capital]
        theirs = [p.capital for p in world.powers if p.side is not side and not p.side.neutral and p.capital]
        state.rules.memo[key] = sorted(theirs, key=lambda capital: sum(steps.get(capital) or 0 for steps in ours))
    return next((capital.index for capital in state.rules.memo[key] if capital not in terrain.friendly), -1)


def _profiles(state: State, terrain: Terrain, combat: bool) -> list[Any]:
    """For each type that the power has: where it may step, go on from and stop, in each kind of move."""
    world = state.world
    found: list[Any] = [None] * len(world.unit_types)
    shared: dict[tuple[Any, ...], Any] = {}
    bespoke = bool(terrain.bans or state.rules.handlers["transit"])
    for kind in {unit.type for unit in state.units(owner=terrain.power)}:
        stats = state.stats(terrain.power, kind)
        key = (stats,) if bespoke else (stats.domain, stats.blitz, stats.passes, stats.lurks, stats.carrier_based)
        if key not in shared:
            ends = terrain.friendly | terrain.transit(stats) if stats.domain == "land" else world.sea
            if stats.domain == "air":
                ends = terrain.airfields | world.sea if stats.carrier_based else terrain.airfields
            elif not stats.lurks:
                ends -= terrain.blocked
            shared[key] = [
                (*terrain.profile(stats, fights)[:2], terrain.allowed(goals, stats, fights, None))
                for fights, goals in ((combat, terrain.passable), (False, ends))
            ]
        found[kind.index] = shared[key]
    return found


class Staff:
    """Keeps what one briefing may pass to the next."""

    def __init__(self) -> None:
        self._atlas: Atlas | None = None

    def brief(
        self, state: State, power: Power, lines: Sequence[Line], *, combat: bool = False, moving: bool = True
    ) -> Theatre:
        world, terrain = state.world, Terrain(state, power)
        if self._atlas is None or not self._atlas.fits(world.graph, terrain.passable):
            self._atlas = Atlas(world.graph, terrain.passable)
        rivals = state.territories(tuple(p for p in world.powers if not p.side.neutral and p.side is not power.side))
        targets = terrain.hostile | (terrain.defended & world.sea) if combat else world.nowhere
        sets = (
            world.sea,
            terrain.friendly,
            terrain.hostile,
            rivals - terrain.friendly - terrain.hostile,
            terrain.airfields,
            terrain.blocked,
            targets,
            _open_land(state, terrain),
        )
        profiles = _profiles(state, terrain, combat) if moving else [None] * len(world.unit_types)
        theatre = Theatre(
            self._atlas,
            weights.WEIGHTS,
            rosters(state),
            _relations(state, terrain),
            power.index,
            _objective(state, terrain),
            combat,
            sets,
            state.raw("value"),
            profiles,
            terrain.closed_borders,
        )
        theatre.appraise(_prizes(state, terrain))
        kinds = world.unit_types
        theatre.open_lines([(line.site.index, line.room, bytes(k in line.kinds for k in kinds)) for line in lines])
        pinned = {unit.id for unit in state.gather("stationed", power)}
        theatre.muster(state, state.layout.mask(*STOPPED), state.layout.mask("submerged"), moving, pinned)
        return theatre


def _open_land(state: State, terrain: Terrain) -> SpaceSet:
    """Where its ordinary troops may march: an ally's land may be closed to them."""
    troops = state.units_of(terrain.power, having="attack", domain="land") if terrain.bans else ()
    if not troops:
        return terrain.land
    allied = terrain.friendly - state.territories(terrain.power)
    return terrain.land - (allied - terrain.profile(troops[0].stats, False).enter - terrain.infiltrated)
