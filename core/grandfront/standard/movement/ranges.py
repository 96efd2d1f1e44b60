"""Describes each kind of move to the kernel that answers `reach`."""

from collections.abc import Callable
from functools import partial

from grandfront.kernels.graph.reach import Atlas, Range
from grandfront.plugin import Power, Space, SpaceSet, State, UnitType
from grandfront.rules.unit_stats import Stats
from grandfront.standard.movement.combat_purpose import sea_goals
from grandfront.standard.movement.destinations import blitzes, land_goals, noncombat_ends, round_trips, way_home
from grandfront.standard.movement.steps import STOPPED, allowance
from grandfront.standard.movement.terrain import Profile, Terrain

Ends = SpaceSet | Callable[[Space, int], SpaceSet]


def _either_phase(terrain: Terrain, stats: Stats, start: Space, steps: int) -> SpaceSet:
    """A unit with extra steps in one phase may use them only as that phase allows."""
    fighting, peaceful = (
        terrain.search(start, min(steps, allowance(stats, combat)), terrain.profile(stats, combat)).reached
        for combat in (True, False)
    )
    return fighting | peaceful


def _surface_attacks(terrain: Terrain, stats: Stats, start: Space, steps: int) -> SpaceSet:
    if not stats.combat_move:
        ends = terrain.world.nowhere
    elif stats.domain == "sea":
        ends = sea_goals(terrain, stats, start, steps, start in terrain.occupied)
    else:
        ends = land_goals(terrain, start)
    for onward in blitzes(terrain, stats, start, steps).values():
        ends |= onward
    if stats.raid_dice:
        out = terrain.search(start, steps, terrain.profile(stats, True))
        ends |= round_trips(terrain, stats, out, steps, terrain.raid_targets)
    return ends


def _unbanned(terrain: Terrain, stats: Stats, combat: bool, ends: Ends, start: Space, steps: int) -> SpaceSet:
    return terrain.allowed(ends if isinstance(ends, SpaceSet) else ends(start, steps), stats, combat, start)


def _attacks_by_air(terrain: Terrain, stats: Stats, targets: SpaceSet, start: Space, steps: int) -> SpaceSet:
    return round_trips(terrain, stats, terrain.flights(start, steps), steps, targets)


class Ranges:
    """With no phase, a range holds every space that the unit could get to, whether or not it may stay there."""

    def __init__(self, state: State, atlas: Atlas) -> None:
        self._state, self._atlas = state, atlas
        self._terrains: dict[Power, Terrain] = {}

    def __call__(self, power: Power, kind: UnitType, combat: bool | None) -> Range:
        state, stats, flies = self._state, self._state.stats(power, kind), kind.domain == "air"
        if power not in self._terrains:
            self._terrains[power] = Terrain(state, power)
        terrain = self._terrains[power]
        if flies:
            profile = Profile(terrain.passable, terrain.airspace, state.world.nowhere)  # guns do not limit a range
        else:
            profile = terrain.profile(stats, stats.combat_move if combat is None else combat)
        enter, through, _, closed = profile
        ends: Ends
        home = None
        if combat is None:
            ends = enter if stats.combat_extra == stats.noncombat_extra else partial(_either_phase, terrain, stats)
        elif not combat:
            ends = noncombat_ends(terrain, stats)
        elif flies:
            ends, home = terrain.defended if stats.combat_move else state.world.nowhere, way_home(terrain, stats)
            ends = ends | terrain.raid_targets if stats.raid_dice else ends
            if terrain.bans or terrain.no_return or enter is not through:  # the kernel's round trips know of none
                ends, home = partial(_attacks_by_air, terrain, stats, ends), None
        else:
            ends = partial(_surface_attacks, terrain, stats)
        if terrain.bans and combat is not None:
            ends = partial(_unbanned, terrain, stats, combat, ends)
        steps = max(allowance(stats, True), allowance(stats, False)) if combat is None else allowance(stats, combat)
        # An aircraft that has fought, or rides a carrier, still has the rest of its range to land with.
        stopped_by = None if flies and not combat else state.layout.mask(*STOPPED)
        starts = terrain.element(kind.domain)
        if terrain.bans or kind.domain == "sea":
            starts |= state.world.set_of(unit.space for unit in state.units(owner=power, type=kind) if not unit.aboard)
        unhindered = flies and enter is through
        return Range(self._atlas, steps, stopped_by, starts, enter, through, closed, ends, home, flies=unhindered)
