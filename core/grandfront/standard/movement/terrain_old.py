"""The board as one power meets it: what is friendly, what is hostile, and how each kind of unit may cross it."""

from collections.abc import Iterable
from typing import NamedTuple

from grandfront.kernels.graph.search import Distances
from grandfront.standard.movement.terrain import Ground
from grandfront.standard.movement.terrain import Profile as Profile
from grandfront.engine.units import STOPPED as STOPPED
from grandfront.engine.units import allowance as allowance
from grandfront.engine.units import is_freight as is_freight
from grandfront.engine.units import once
from grandfront.engine.units import steps_left as steps_left
from grandfront.engine.units import within as within
from grandfront.plugin import Space, SpaceSet
from grandfront.rules.world import Stats
from grandfront.standard.constraints import Ban


class Barrier(NamedTuple):
    """A border that ships may not cross."""

    one: Space
    other: Space
    rule: str
    reason: str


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

    def element(self, domain: str) -> SpaceSet:
        return {"air": self.passable, "sea": self.world.sea}.get(domain, self.land)

    @once
    def attacked(self) -> SpaceSet:
        """Spaces where the power, or a partner in its turn, has a unit that could hit a defender."""
        return (
            self.state.spaces_with(self.state.movers if self.on_turn else self.power, having="attack") & self.defended
        )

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
    def coasts(self) -> SpaceSet:
        """The contested territories and their neighbours."""
        return self.beside(self.contested)

    def beside(self, spaces: SpaceSet) -> SpaceSet:
        """The spaces and their neighbours."""
        return self.flights(spaces, 1).reached

    def search(self, start: Space, steps: int, profile: Profile) -> Distances:
        return self.world.graph.search(start, steps, profile.enter, profile.through, profile.closed)
