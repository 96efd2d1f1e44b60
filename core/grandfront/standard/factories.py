"""What the mover's factories can still turn out this turn."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from grandfront.kernels.situation import filled_keys
from grandfront.kernels.troops import once
from grandfront.plugin import Power, Space, SpaceSet, State, UnitType, best_assignment
from grandfront.standard.limits import Limit, tightest

_ROOM = itemgetter(1)


@lru_cache(maxsize=64)
def _mobile(kinds: tuple[UnitType, ...]) -> frozenset[UnitType]:
    return frozenset(kind for kind in kinds if kind.domain != "fixed")


@lru_cache(maxsize=64)
def _has_ships(kinds: frozenset[UnitType]) -> bool:
    return any(kind.domain == "sea" for kind in kinds)


class Line(NamedTuple):
    """A territory's allowance for a turn: `room` units of these kinds. Ships appear in the zones beside it."""

    site: Space
    room: int
    kinds: frozenset[UnitType]
    rule: str = "placement"

    @property
    def launches(self) -> bool:
        return _has_ships(self.kinds)


def homeland(state: State, power: Power) -> SpaceSet:
    """Territories that the power has controlled since the turn began."""
    held = state.territories(power) & state.territories(power, at_start=True)
    if state["impulses_played"]:
        return state.world.set_of(space for space in held if not state["taken_this_turn", space])
    return held


def bought(state: State) -> list[UnitType]:
    """The units that wait to be placed, one entry each."""
    waiting = []
    for (kind,) in filled_keys(state, "bought"):
        waiting += [kind] * state["bought", kind]
    return waiting


def set_purchases_aside(state: State, earlier: Power) -> None:
    """In a shared turn, "bought" is always that of the power that is acting."""
    for kind in state.world.unit_types:
        state["bought_by_partner", earlier, kind] = state["bought", kind]
        state["bought", kind], state["bought_by_partner", state.power, kind] = (
            state["bought_by_partner", state.power, kind],
            0,
        )


def _coastal_zones(site: Space) -> list[Space]:
    return [near for near in site.neighbours if near.kind == "sea" and not near.impassable]


class Factories:
    """A zone may border two factories, so which line built each new unit is left open and solved as a matching.

    Make a new one after changing the state.
    """

    def __init__(self, state: State) -> None:
        self._state = state
        power, held = state.power, homeland(state, state.power)
        sites = state.spaces_with(power, having="produces", without=("new",)) & held
        output = [(site, state.refine("factory-output", state["value", site], site)) for site in sites]
        output.sort(key=_ROOM, reverse=True)
        self.output: dict[Space, int] = dict(output)
        mobile = _mobile(state.world.unit_types)
        lines = [Line(site, room, mobile) for site, room in output]
        # A depot is a territory with no factory that may still place some types, up to its value.
        depots: dict[Space, set[UnitType]] = {}
        for site, kind in state.gather("depots", power):
            if site in held and site not in self.output and kind.domain != "sea":
                depots.setdefault(site, set()).add(kind)
        for site, kinds in depots.items():
            lines.append(Line(site, state["value", site], frozenset(kinds)))
        self.lines: list[Line] = state.refine("production-lines", lines, power)
        self._limits: dict[UnitType, list[Limit]] = {}

    @once
    def ports(self) -> list[Space]:
        return [site for site in self.output if any(near.kind == "sea" for near in site.neighbours)]

    @once
    def _built(self) -> list[list[Line]]:
        """For each new unit, the lines that could have built it."""
        built, choices = [], {}
        for unit in self._state.units(owner=self._state.power, flag="new"):
            if (kind := unit.type).domain != "fixed":
                new = unit.came_from or unit.space, kind
                if new not in choices:
                    choices[new] = self.serving(*new)
                built.append(choices[new])
        return built

    @once
    def _room(self) -> dict[Line, int]:
        return {line: line.room for line in self.lines}

    def serving(self, space: Space, kind: UnitType | None = None) -> list[Line]:
        """The lines that could put such a unit in a space, whatever limits there are."""
        if space.kind == "sea":
            lines = [line for line in self.lines if line.site in space.neighbours and line.launches]
            return [line for line in lines if kind is None or kind in line.kinds]
        return [line for line in self.lines if line.site is space and (kind is None or kind in line.kinds)]

    def limit(self, kind: UnitType, space: Space) -> Limit:
        """The tightest limit on further such units in a space, or from it."""
        if kind not in self._limits:
            self._limits[kind] = self._state.gather("placement-limits", self._state.power, kind)
        return tightest(self._limits[kind], space)

    def open_lines(self, space: Space, kind: UnitType) -> list[Line]:
        lines = self.serving(space, kind) if self.limit(kind, space).most else []
        return [line for line in lines if self.limit(kind, line.site).most]

    def harbours(self, site: Space, kind: UnitType) -> list[Space]:
        return [zone for zone in self.zones() if site in zone.neighbours and self.limit(kind, zone).most]

    def able(self, kind: UnitType, *, limited: bool = True) -> list[Line]:
        lines = [line for line in self.lines if kind in line.kinds]
        if kind.domain == "sea":
            lines = [
                line for line in lines if (self.harbours(line.site, kind) if limited else _coastal_zones(line.site))
            ]
        return [line for line in lines if self.limit(kind, line.site).most] if limited else lines

    def _suits_all(self, wanted: Sequence[Sequence[Line]]) -> bool:
        """Whether each unit can have its first choice, as it most often can. Then no matching is needed."""
        firsts = [lines[0] for lines in wanted if lines]
        return len(firsts) == len(wanted) and all(firsts.count(line) <= line.room for line in self.lines)

    def assign(self, wanted: Iterable[Sequence[Line]]) -> list[Line | None]:
        """A line for each further unit, from its choices, or None."""
        return best_assignment([*self._built, *wanted], self._room)[len(self._built) :]

    def overdrawn(self) -> bool:
        return not self._suits_all(self._built) and None in best_assignment(self._built, self._room)

    def room(self, lines: Sequence[Line], most: int) -> int:
        if self._suits_all([*self._built, *[lines] * most]):
            return most
        return most - self.assign([lines] * most).count(None)

    def zones(self) -> list[Space]:
        return self._zones

    @once
    def _zones(self) -> list[Space]:
        return list(dict.fromkeys(zone for line in self.lines if line.launches for zone in _coastal_zones(line.site)))


def built_on(state: State, power: Power, kind: UnitType) -> SpaceSet:
    """Where there is no room for another fixed unit: one of a type to a space, and one that produces."""
    taken = state.world.set_of(unit.space for unit in state.units(type=kind))
    if state.stats(power, kind).produces:
        taken |= state.spaces_with(state.world.powers, having="produces")
    return taken


def building_sites(state: State, kind: UnitType) -> list[Space]:
    """Where a fixed unit may go, best first."""
    power = state.power
    taken = built_on(state, power, kind)
    for limit in state.gather("placement-limits", power, kind):
        if not limit.most:
            taken |= state.world.land if limit.spaces is None else limit.spaces
    sites = (space for space in homeland(state, power) - taken if state["value", space] >= 1)
    return sorted(sites, key=lambda space: -state["value", space])
