"""The board as one power meets it: what is friendly, what is hostile, and how each kind of unit may cross it."""

from functools import cached_property
from typing import NamedTuple

from grandfront.kernels.graph import Distances
from grandfront.plugin import Power, Space, SpaceSet, State, Unit
from grandfront.rules.world import Stats

FAR = 1 << 20
STOPPED = ("halted", "committed")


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


def allowance(stats: Stats, combat: bool) -> int:
    return stats.move + (stats.combat_extra if combat else stats.noncombat_extra)


def steps_left(unit: Unit, combat: bool) -> int:
    if unit.aboard or unit.has(*STOPPED):
        return 0
    return max(0, allowance(unit.stats, combat) - unit.moved)


def within(distances: Distances, space: Space, steps: int) -> bool:
    distance = distances.get(space)
    return distance is not None and distance <= steps


class Terrain:
    """Each set is worked out once, so make a new Terrain after changing the state."""

    def __init__(self, state: State, power: Power) -> None:
        self.state, self.world, self.power = state, state.world, power
        self.friends, self.enemies = state.friends(power), state.enemies(power)

    @cached_property
    def passable(self) -> SpaceSet:
        return self.state.refine("passable", self.world.passable, self.power)

    @cached_property
    def land(self) -> SpaceSet:
        return self.passable - self.world.sea

    def element(self, domain: str) -> SpaceSet:
        return {"air": self.passable, "sea": self.world.sea}.get(domain, self.land)

    def flights(self, start: Space | SpaceSet, steps: int = FAR) -> Distances:
        """Distances by air."""
        return self.world.graph.search(start, steps, self.passable, self.passable)

    @cached_property
    def friendly(self) -> SpaceSet:
        return self.state.territories(self.friends)

    @cached_property
    def hostile(self) -> SpaceSet:
        """Territories that may be captured: the enemy's, and any that nobody controls."""
        return self.state.spaces_where("owner", (*self.enemies, None)) & self.land

    @cached_property
    def airfields(self) -> SpaceSet:
        """Territories that have been friendly since the power's turn began."""
        if self.power is not self.state.power or self.state["phase"] is None:
            return self.friendly
        return self.friendly & self.state.territories(self.friends, at_start=True)

    @cached_property
    def contested(self) -> SpaceSet:
        """Territories that are hostile, or were until this turn."""
        return self.hostile | (self.friendly - self.airfields)

    @cached_property
    def occupied(self) -> SpaceSet:
        """Spaces with any enemy unit."""
        return self.state.spaces_with(self.enemies, without=["submerged"])

    @cached_property
    def defended(self) -> SpaceSet:
        """Spaces with an enemy unit that can be hit."""
        return self.state.spaces_with(self.enemies, having="casualty", without=["submerged"])

    @cached_property
    def blocked(self) -> SpaceSet:
        """Hostile sea zones."""
        return self.state.spaces_with(self.enemies, having="blocks", domain="sea", without=["submerged"])

    @cached_property
    def attacked(self) -> SpaceSet:
        """Spaces where the power has a unit that could hit a defender."""
        return self.state.spaces_with(self.power, having="attack") & self.defended

    @cached_property
    def watched(self) -> SpaceSet:
        """Territories whose guns may fire at aircraft that cross them in this phase."""
        return self.state.refine("watched", self.state.spaces_with(self.enemies, having="flyover"), self.power)

    @cached_property
    def raid_targets(self) -> SpaceSet:
        return self.state.refine("raid-targets", self.world.nowhere, self.power)

    @cached_property
    def homeward(self) -> Distances:
        """Distances by air to the nearest airfield."""
        return self.flights(self.airfields)

    @cached_property
    def barriers(self) -> list[Barrier]:
        return [Barrier(*found) for found in self.state.gather("closed-borders", self.power)]

    def beside(self, spaces: SpaceSet) -> SpaceSet:
        """The spaces and their neighbours."""
        return self.flights(spaces, 1).reached

    def profile(self, stats: Stats, combat: bool) -> Profile:
        world = self.world
        if stats.domain == "air":
            return Profile(self.passable, self.passable, world.nowhere if stats.evades_aa else self.watched)
        if stats.domain == "sea":
            stops = self.state.spaces_with(self.enemies, having="detects") if stats.passes else self.blocked
            enter = world.sea if combat or stats.lurks else world.sea - (stops & self.blocked)
            closed = tuple((barrier.one, barrier.other) for barrier in self.barriers)
            return Profile(enter, world.sea - stops, self.blocked, closed)
        if not combat:
            return Profile(self.friendly, self.friendly, world.nowhere)
        empty = self.contested - self.occupied if stats.blitz else world.nowhere
        # Of two equal routes a tank takes the one that captures something.
        return Profile(self.friendly | self.hostile, self.airfields | empty, self.airfields)

    def search(self, start: Space, steps: int, profile: Profile) -> Distances:
        return self.world.graph.search(start, steps, profile.enter, profile.through, profile.closed)
