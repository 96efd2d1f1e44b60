"""The board as one power meets it: what is friendly, what is hostile, and how each kind of unit may cross it."""

from collections.abc import Iterable
from typing import NamedTuple

from grandfront.kernels.graph import Distances
from grandfront.kernels.ground import Ground
from grandfront.kernels.troops import STOPPED as STOPPED
from grandfront.kernels.troops import allowance as allowance
from grandfront.kernels.troops import once
from grandfront.kernels.troops import steps_left as steps_left
from grandfront.kernels.troops import within as within
from grandfront.plugin import Power, Space, SpaceSet, State, Unit
from grandfront.rules.world import Stats
from grandfront.standard.limits import Ban


class Barrier(NamedTuple):
    """A border that ships may not cross."""

    one: Space
    other: Space
    rule: str
    reason: str


class Profile(NamedTuple):
    """Where a unit may go, which spaces do not end its move, and which it would rather not cross."""

    enter: SpaceSet
    through: SpaceSet
    avoid: SpaceSet
    closed: tuple[tuple[Space, Space], ...] = ()


def follows_blitz(stats: Stats) -> bool:
    return getattr(stats, "follows_blitz", False)


def shipmates(state: State, power: Power) -> tuple[Power, ...]:
    """The powers whose ships may carry a power's units."""
    friends = state.friends(power)
    return state.refine("shipmates", friends, power) if state.rules.handlers["shipmates"] else friends


def is_freight(unit: Unit) -> bool:
    """Whether it is in a ship's hold, and not on its deck."""
    ship = unit.aboard
    return ship is not None and ship.type.domain == "sea" and (unit.type.domain == "land" or not ship.stats.berths)


class Terrain(Ground):
    """Each set is worked out once, so make a new Terrain after changing the state. The plainest are in `Ground`."""

    def _less(self, spaces: SpaceSet, bans: Iterable[Ban]) -> SpaceSet:
        for ban in bans:
            spaces -= ban.spaces
        return spaces

    def allowed(self, goals: SpaceSet, stats: Stats, combat: bool, start: Space | None) -> SpaceSet:
        """Those of the goals in which no ban forbids such a unit's move to end."""
        return self._less(goals, (ban for ban in self.bans if ban.binds(stats, combat, start))) if self.bans else goals

    def check(self, stats: Stats, combat: bool, start: Space, goal: Space, via: Iterable[Space] = ()) -> None:
        """Refuse a move that a ban forbids."""
        for ban in self.bans:
            if not ban.binds(stats, combat, start):
                continue
            crossed = via if ban.is_total or (ban.crossing and stats.domain != "air") else ()
            for space in (space for space in (*crossed, goal) if space in ban.spaces):
                raise self.state.refusal("forbidden", ban.rule, ban.reason.replace("{space}", space.name))

    def transit(self, stats: Stats) -> SpaceSet:
        """Land that is not friendly, but that such a unit may enter as if it were."""
        return self.state.refine("transit", self.world.nowhere, self.power, stats)

    def element(self, domain: str) -> SpaceSet:
        return {"air": self.passable, "sea": self.world.sea}.get(domain, self.land)

    @once
    def attacked(self) -> SpaceSet:
        """Spaces where the power, or a partner in its turn, has a unit that could hit a defender."""
        return (
            self.state.spaces_with(self.state.movers if self.on_turn else self.power, having="attack") & self.defended
        )

    @once
    def watched(self) -> SpaceSet:
        """Territories whose guns may fire at aircraft that cross them in this phase."""
        return self.state.refine("watched", self.state.spaces_with(self.enemies, having="flyover"), self.power)

    @once
    def raid_targets(self) -> SpaceSet:
        return self.state.refine("raid-targets", self.world.nowhere, self.power)

    @once
    def no_return(self) -> SpaceSet:
        """Where aircraft may attack with no place to land afterwards."""
        return self.state.refine("no-return", self.world.nowhere, self.power)

    @once
    def barriers(self) -> list[Barrier]:
        return [Barrier(*found) for found in self.state.gather("closed-borders", self.power)]

    @once
    def closed_borders(self) -> tuple[tuple[Space, Space], ...]:
        return tuple([(barrier.one, barrier.other) for barrier in self.barriers])

    @once
    def coasts(self) -> SpaceSet:
        """The contested territories and their neighbours."""
        return self.beside(self.contested)

    def beside(self, spaces: SpaceSet) -> SpaceSet:
        """The spaces and their neighbours."""
        return self.flights(spaces, 1).reached

    def profile(self, stats: Stats, combat: bool) -> Profile:
        if stats.domain == "air":
            return Profile(self.passable, self.passable, self.world.nowhere if stats.evades_aa else self.watched)
        profile = self._surface_profile(stats, combat)
        if self.bans and (closed := [ban for ban in self.bans if ban.crossing and ban.binds(stats, combat, None)]):
            return profile._replace(
                enter=self._less(profile.enter, closed), through=self._less(profile.through, closed)
            )
        return profile

    def _surface_profile(self, stats: Stats, combat: bool) -> Profile:
        world = self.world
        if stats.domain == "sea":
            stops = self.state.spaces_with(self.enemies_at_sea, having="detects") if stats.passes else self.blocked
            enter = world.sea if combat or stats.lurks else world.sea - (stops & self.blocked)
            return Profile(enter, world.sea - stops, self.blocked, self.closed_borders)
        transit = self.transit(stats)
        if not combat:
            open_land = (self.friendly - self.infiltrated) | transit
            return Profile(open_land, open_land, world.nowhere)
        empty = self.contested if stats.blitz else self.friendly if follows_blitz(stats) else world.nowhere
        through = (self.held - self.infiltrated) | (empty - self.obstructed) | transit
        # Of two equal routes a tank takes the one that captures something.
        return Profile(self.friendly | self.hostile | transit, through, self.held | transit)

    def search(self, start: Space, steps: int, profile: Profile) -> Distances:
        return self.world.graph.search(start, steps, profile.enter, profile.through, profile.closed)
